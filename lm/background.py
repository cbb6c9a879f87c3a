"""A background or domain model in an ARPA or binary file, queried through KenLM."""

import functools
import gzip
import io
import math
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import kenlm

from lm.model import END, UNKNOWN

_LN_10 = math.log(10)
_UNKNOWN_LOG10 = -7  # for a model without <unk>, in place of KenLM's -100
_SECTION = re.compile(r"\\(\d+)-grams:")
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")


class Background:
    """Words are looked up as the model spells them: in capitals, say, or with l' as a word of its own."""

    def __init__(self, path: Path) -> None:
        try:
            self._model = _load(path)
        except (OSError, EOFError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error).rpartition("Exception")[2].strip(" .:()")
            raise ValueError(
                f"Cannot load the language model {path} ({' '.join(cause.split())[:160]}). "
                "Give a complete ARPA file of order 6 or less, or a KenLM binary."
            ) from None
        self._spelling = functools.lru_cache(maxsize=100_000)(self._find)

    def start(self) -> kenlm.State:
        state = kenlm.State()
        self._model.BeginSentenceWrite(state)
        return state

    def score(self, state: kenlm.State, word: str) -> tuple[float, kenlm.State]:
        total = 0.0
        for part in self._spelling(word) or (UNKNOWN,):
            before, state = state, kenlm.State()
            total += self._model.BaseScore(before, part, state)
        return total * _LN_10, state

    def __contains__(self, word: str) -> bool:
        return bool(self._spelling(word))

    def _find(self, word: str) -> tuple[str, ...]:
        for form in (word, word.replace("'", "’"), word.capitalize(), word.upper()):
            if form in self._model:
                return (form,)
        head, apostrophe, tail = word.partition("'")
        if head and tail and (first := self._find(head + apostrophe)) and (rest := self._find(tail)):
            return first + rest
        return ()


def _load(path: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    with path.open("rb") as file:
        if file.read(7) == b"mmap lm":
            return kenlm.Model(str(path), config)
    specials = _special_words(path)
    if len(specials) == 3:
        try:
            return kenlm.Model(str(path), config)
        except (OSError, UnicodeError):
            pass  # KenLM is strict about the layout; the tidy copy's error is the one to report
    with tempfile.TemporaryDirectory() as folder:
        tidy = Path(folder, "tidy.arpa")
        with tidy.open("w", encoding="utf-8", newline="\n") as out:
            out.writelines(f"{line}\n" for line in _tidied(path, specials))
        return kenlm.Model(str(tidy), config)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The fields of each line from \\data\\ on, with the length of its section's n-grams."""
    with path.open("rb") as file:
        magic = file.peek(2)[:2]
        encoding = "utf-16" if magic in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        lines = io.TextIOWrapper(gzip.GzipFile(fileobj=file) if magic == b"\x1f\x8b" else file, encoding)
        try:
            if not any(line.strip() == "\\data\\" for line in lines):
                raise ValueError("it has no \\data\\ line")
            length = 0
            for line in lines:
                if section := _SECTION.match(line):
                    length = int(section[1])
                if fields := re.findall(r"[^ \t\n]+", line):
                    yield length, fields
        except UnicodeError:
            raise ValueError("it is not UTF-8 text") from None


def _special_words(path: Path) -> set[str]:
    found = set()
    for length, fields in _rows(path):
        if length > 1:
            break
        found |= {word.lower() for word in fields[1:2]} & {UNKNOWN, "<s>", END}
    return found


def _tidied(path: Path, specials: set[str]) -> Iterator[str]:
    """The file as KenLM wants it: with tabs, with the special words, and with at least one bigram."""
    missing = sorted({UNKNOWN, "<s>", END} - specials)
    order = 0
    yield "\\data\\"
    for length, fields in _rows(path):
        if not length and (count := _COUNT.fullmatch(" ".join(fields))):
            order = int(count[1])
            yield f"ngram {order}={int(count[2]) + len(missing) * (order == 1)}"
        elif fields[0] == "\\1-grams:":
            yield from ["ngram 2=1"] * (order == 1)
            yield "\n\\1-grams:"
            yield from (f"{_UNKNOWN_LOG10}\t{word}" for word in missing)
        elif fields[0] == "\\end\\":
            yield from ["\n\\2-grams:\n-99\t<s> <s>"] * (order == 1)
            yield "\n\\end\\"
        elif fields[0].startswith("\\"):
            yield "\n" + fields[0]
        elif length:
            backoff = fields[length + 1 :] if length < order else []
            yield "\t".join([fields[0], " ".join(fields[1 : length + 1]), *backoff])
