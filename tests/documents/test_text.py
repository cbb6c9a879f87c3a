import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dictate import safefile
from dictate.documents import tags
from dictate.documents.document import read
from dictate.documents.export import export
from dictate.documents.model import Target
from dictate.errors import InputError
from dictate.textfile import read_text
from tests.documents.roundtrip import document, sources, translate

TEXT = """The café’s report

Mr. Smith opened the café in the middle of
March and closed it soon after, in early
June. It failed.

- first item
- second item

12 High Street
London
"""
SENTENCES = [
    "The café’s report",
    "Mr. Smith opened the café in the middle of March and closed it soon after, in early June.",
    "It failed.",
    "first item",
    "second item",
    "12 High Street",
    "London",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_however_it_was_saved(tmp_path, encoding, newline):
    found = document(tmp_path, "a.txt", TEXT.replace("\n", newline).encode(encoding))
    assert sources(found) == SENTENCES
    assert translate(found, *SENTENCES).read_bytes() == found.data
    written = translate(found, "Łódź").read_bytes().decode(encoding.replace("cp1252", "utf-8"))
    assert written == TEXT.replace(SENTENCES[0], "Łódź").replace("\n", newline)


def test_decomposed_accents(tmp_path):
    assert sources(document(tmp_path, "a.txt", unicodedata.normalize("NFD", TEXT))) == SENTENCES


@pytest.mark.parametrize("text", ["café", "niño;child", "naïve résumé", "5 °C", "It is\xa0here."])
def test_short_windows_files(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    "data",
    [
        "Привет, мир. Это тест.".encode("cp1251"),
        "Příliš žluťoučký kůň úpěl ďábelské ódy.".encode("cp1250"),
        "Die Männer wären früher da.".encode("mac_roman"),
        "これはテストです。".encode("shift_jis"),
        "été là".encode()[:-1],
        "été".encode("utf-16")[:-1],
        "été là où ".encode() + "été".encode("cp1252"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1",
        b"",
        b" \n\n",
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(tmp_path, data):
    with pytest.raises(InputError, match=r"bad\.txt"):
        document(tmp_path, "bad.txt", data)


@pytest.mark.parametrize("suffix", ["docx", "xlf", "po", "srt", "pdf"])
def test_a_mislabelled_file_is_named(tmp_path, suffix):
    with pytest.raises(InputError, match=f"wrong.{suffix}"):
        document(tmp_path, f"wrong.{suffix}", "Just a sentence.")


@pytest.mark.parametrize(
    "content", [b"%PDF-1.4\n1 0 obj", rb"{\rtf1\ansi Hello}", b'<?xml version="1.0"?><xliff/>']
)
def test_another_format_does_not_pass_for_text(tmp_path, content):
    with pytest.raises(InputError, match=r"wrong\.txt"):
        document(tmp_path, "wrong.txt", content)


def test_text_that_looks_like_a_tag_stays_text(tmp_path):
    found = document(tmp_path, "a.txt", "Use {1}, <b> and ⟦7⟧ here.")
    assert sources(found) == ["Use {1}, <b> and ⟦1/⟧ here."]
    assert translate(found, "Ici ⟦1/⟧, {1} et <b>.").read_text() == "Ici ⟦7⟧, {1} et <b>."


def test_merged_segments(tmp_path):
    found = document(tmp_path, "a.md", "One **is**. Two *are*. Three.\n\nFour.")
    first, second, third, _ = found.segments
    assert tags.join(first.source, first.joiner, second.source) == "One ⟦1⟧is⟦/1⟧. Two ⟦2⟧are⟦/2⟧."
    assert third.joiner is None
    out = translate(found, Target("⟦2⟧Deux⟦/2⟧ et ⟦1⟧un⟦/1⟧.", covers=2), "", "Trois.")
    assert out.read_text() == "*Deux* et **un**. Trois.\n\nFour."


@pytest.mark.parametrize("kind", ["source", "text", "xliff", "tmx"])
def test_the_source_is_never_overwritten(tmp_path, kind):
    found = document(tmp_path, "a.txt", "Hello.")
    (tmp_path / "link.txt").hardlink_to(found.path)
    with pytest.raises(InputError, match="never overwritten"):
        export(found, tmp_path / "link.txt", {"1": Target("Salut.", True)}, "en", "fr", kind)
    assert found.path.read_text() == "Hello."


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="out"), safefile.replacing(tmp_path / "out") as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_export_in_other_formats(tmp_path):
    found = document(tmp_path, "a.md", "A **big** & bad dog. It barks.\n\nThe end.")
    targets = {"1": Target("Un ⟦1⟧gros⟦/1⟧ chien <3.", True), "2": Target("Il aboie.")}
    for name in ("o.xlf", "o.txt", "o.tmx"):
        export(found, tmp_path / name, targets, "en", "fr")
    again = read(tmp_path / "o.xlf")
    assert sources(again) == sources(found)
    assert [(s.target, s.status) for s in again.segments] == [
        (targets["1"].text, "confirmed"),
        ("Il aboie.", "draft"),
        ("", "new"),
    ]
    assert (tmp_path / "o.txt").read_text() == "Un gros chien <3. Il aboie.\n\nThe end.\n"
    assert (tmp_path / "o.tmx").read_text().count("<tu>") == 1
    with pytest.raises(InputError, match="cannot be turned into"):
        export(found, tmp_path / "o.docx", targets, "en", "fr")


MARKDOWN = """---
title: kept
---
# The *big* title #

> See [the guide](http://x.org/a_(b) "T") and
> `a*b`. Use snake_case, 2 \\* 3 &amp; ![a cat](c.png).

1. [ ] ***All bold. Two sentences.***
   - nested item[^1]

| Name | Use |
|------|-----|
| Name | a \\| b |

```
Code stays. As it is.
```

<p align="center">Some <b>HTML</b> text.</p>

[^1]: A note here.
"""


def test_markdown(tmp_path):
    found = document(tmp_path, "a.md", MARKDOWN)
    assert sources(found) == [
        "The ⟦1⟧big⟦/1⟧ title",
        "See ⟦1⟧the guide⟦/1⟧ and ⟦2/⟧.",
        "Use snake_case, 2 * 3 & ⟦1⟧a cat⟦/1⟧.",
        "All bold.",
        "Two sentences.",
        "nested item⟦1/⟧",
        "Name",
        "Use",
        "Name",
        "a | b",
        "Some ⟦1⟧HTML⟦/1⟧ text.",
        "A note here.",
    ]
    out = translate(found, *map(str.upper, sources(found)))
    assert sources(read(out)) == [source.upper() for source in sources(found)]
    for kept in ("title: kept", "# THE *BIG* TITLE #", '(http://x.org/a_(b) "T") AND `a*b`', "Code stays."):
        assert kept in out.read_text()


@pytest.mark.parametrize(
    ("target", "html"),
    [
        ("un⟦1⟧ gros ⟦/1⟧mot", "un <strong>gros</strong> mot"),
        ("1. *pas* <b> [x](y) ⟦1⟧a⟦/1⟧", "1. *pas* &lt;b&gt; [x](y) <strong>a</strong>"),
        ("# ⟦1⟧a⟦/1⟧\n\n- b", "# <strong>a</strong>\n- b"),
        ("rien ⟦1⟧⟦/1⟧ici", "rien ici"),
    ],
)
def test_a_translation_is_never_read_as_markdown(tmp_path, target, html):
    out = translate(document(tmp_path, "a.md", "a **big** word"), target)
    assert MarkdownIt().render(out.read_text()) == f"<p>{html}</p>\n"


@given(
    st.sampled_from(["txt", "md"]),
    st.lists(
        st.sampled_from([*"*_`[]()<>#|-\\&\n\n \t\xa0", "**", "> ", "Go on. ", "word", "<b>", "</b>", "⟦1⟧"])
    ),
)
def test_any_text_comes_back_with_every_translation(tmp_path_factory, suffix, parts):
    found = document(tmp_path_factory.mktemp("any"), f"a.{suffix}", "Start.\n\n" + "".join(parts))
    assert translate(found, *sources(found)).read_bytes() == found.data
    written = translate(found, *(f"{source} Q" for source in sources(found))).read_text()
    assert written.count("Q") == len(found.segments)
    assert written.count("word") == parts.count("word")


SRT = """1
00:00:01,000 --> 00:00:02,000

2
00:00:02,000 --> 00:00:04,000 X1:10
{\\an8}<i>A line that is
folded. And more.</i>

3
00:00:04,000 --> 00:00:05,000
- Who?
- <b>Me</b>.
"""


def test_subtitles(tmp_path):
    found = document(tmp_path, "a.srt", SRT)
    assert sources(found) == ["A line that is folded. And more.", "- Who?⟦1/⟧- ⟦2⟧Me⟦/2⟧."]
    out = translate(
        found, "Une ligne assez longue pour être pliée. Et la suite.", "- Qui ?\n\n⟦1/⟧- ⟦2⟧Moi⟦/2⟧."
    )
    expected = SRT.replace(
        "A line that is\nfolded. And more.", "Une ligne assez longue\npour être pliée. Et la suite."
    )
    assert out.read_text() == expected.replace("Who?", "Qui ?").replace("Me", "Moi")


def test_truncated_subtitles(tmp_path):
    with pytest.raises(InputError, match="line 10"):
        document(tmp_path, "a.srt", SRT[: SRT.index("--> 00:00:05")])
