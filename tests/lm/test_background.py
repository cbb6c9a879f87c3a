import gzip
import math

import kenlm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.cli import main
from lm.background import Background
from lm.kneser_ney import write_arpa
from lm.model import END, UNKNOWN, score_words

ARPA = """\\data\\
ngram 1=5
ngram 2=1

\\1-grams:
-1\t<unk>
-99\t<s>\t-0.5
-0.5\t</s>
-0.7\tl'\t-0.2
-0.6\teau

\\2-grams:
-0.1\tl' eau

\\end\\
"""


def built(folder, sentences, order=3):
    path = folder / "model.arpa"
    with path.open("w", encoding="utf-8") as out:
        write_arpa(sentences, out, order)
    return path


@given(
    st.lists(st.lists(st.sampled_from("aaabbcdéfg"), min_size=1, max_size=7), min_size=1, max_size=40),
    st.lists(st.sampled_from("abcz"), max_size=5),
    st.integers(2, 6),
)
def test_distributions_sum_to_one_and_agree_with_kenlm(tmp_path_factory, sentences, history, order):
    path = built(tmp_path_factory.mktemp("lm"), sentences, order)
    model = Background(path)
    _, state = score_words(model, history)
    vocabulary = {word for sentence in sentences for word in sentence} | {END, UNKNOWN}
    assert sum(math.exp(model.score(state, word)[0]) for word in vocabulary) == pytest.approx(1, abs=1e-4)
    theirs = kenlm.Model(str(path)).score(" ".join(history)) * math.log(10)
    assert score_words(model, [*history, END])[0] == pytest.approx(theirs, abs=1e-4)


def test_a_word_seen_after_many_others_is_likelier_somewhere_new(tmp_path):
    model = Background(built(tmp_path, [["san", "francisco"]] * 9 + [[word, "cat"] for word in "abc"]))
    assert score_words(model, ["new", "cat"])[0] > score_words(model, ["new", "francisco"])[0]
    assert "cat" in model and "new" not in model


def test_probabilities_match_a_worked_example(tmp_path):
    model = Background(built(tmp_path, [["a", "b"], ["b"]], order=2))
    unigram = (2 - 1) / 4 + (0.5 + 1 + 0.5) / 4 / 4  # b follows 2 of 4 bigram types; 4 words share the rest
    assert math.exp(model.score(model.start(), "b")[0]) == pytest.approx((1 - 0.5) / 2 + 0.5 * unigram, 1e-5)


@pytest.mark.parametrize(
    "data",
    [
        ARPA.encode(),
        ARPA.replace("\t", "  ").encode(),
        ARPA.replace("\n", "\r\n").encode("utf-8-sig"),
        ARPA.encode("utf-16"),
        gzip.compress(ARPA.encode()),
        ("Made by a toolkit\n" + ARPA.replace("\n\n", "\n")).encode(),
        ARPA.replace("-1\t<unk>\n", "").replace("1=5", "1=4").encode(),
        ARPA.replace("l'", "L'").replace("eau", "EAU").encode(),
    ],
    ids=["clean", "spaces", "windows", "utf-16", "gzip", "preamble", "no-unk", "capitals"],
)
def test_users_files_load_in_silence(tmp_path, capfd, data):
    (tmp_path / "m").write_bytes(data)
    model = Background(tmp_path / "m")
    assert score_words(model, ["l'eau"])[0] == pytest.approx((-0.5 - 0.7 - 0.1) * math.log(10))
    assert capfd.readouterr() == ("", "")


def test_a_model_of_unigrams_loads(tmp_path):
    (tmp_path / "m").write_text("\\data\\\nngram 1=2\n\\1-grams:\n-0.3 a\n-0.4 b\n\\end\\\n")
    assert score_words(Background(tmp_path / "m"), "ab")[0] == pytest.approx(-0.7 * math.log(10))


@pytest.mark.parametrize(
    "data", [None, b"", b"Some prose.", b"\x80\x81", b"mmap lm http", ARPA[:70].encode()]
)
def test_a_bad_file_gets_one_line(tmp_path, data):
    if data is not None:
        (tmp_path / "bad.arpa").write_bytes(data)
    with pytest.raises(ValueError, match=r"^Cannot load the language model \S*bad.arpa \(.+\)\. Give .*$"):
        Background(tmp_path / "bad.arpa")


def test_the_command_builds_a_model_of_sentences(tmp_path, capsys):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("M. Roy boit l’eau. L'été finit !\r\n\r\n", encoding="utf-16")
    assert main(["lm", "build", str(corpus), "--to", "fr"]) == 0
    text = (tmp_path / "corpus.arpa").read_text(encoding="utf-8")
    assert "\t<s> m roy\n" in text and "\tboit l'eau </s>\n" in text and "\t<s> l'été finit\n" in text
    assert main(["lm", "build", str(corpus), "-o", str(corpus)]) == 1
    assert main(["lm", "build", str(tmp_path / "absent.txt")]) == 1
    assert "absent.txt" in capsys.readouterr().err
    corpus.write_text("...")
    assert main(["lm", "build", str(corpus)]) == 1
    assert "holds no words" in capsys.readouterr().err
    assert (tmp_path / "corpus.arpa").read_text(encoding="utf-8") == text
