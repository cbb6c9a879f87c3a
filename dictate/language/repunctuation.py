"""Written words with other marks or another case: the errors that no sound tells apart."""

import functools
from collections.abc import Iterator, Sequence

import regex

from dictate.language import written
from dictate.language.pieces import CLOSING, FINAL, STOPS, has_quote, render_closing
from dictate.language.schema import Language

Change = tuple[int, int, tuple[str, ...]]  # the words from one place up to another, and what replaces them

_TOKEN = regex.compile(r"\w+(?:['-]\w+)*|\S")
_SHAPES = str.maketrans({"’": "'", **dict.fromkeys("«»“”„", '"')})
_QUOTE = '"'


@functools.lru_cache(maxsize=4096)
def words_and_marks(text: str) -> tuple[str, ...]:
    """Split a text, keeping its case. Apostrophes and quotation marks each get one shape."""
    return tuple(_TOKEN.findall(text.translate(_SHAPES).replace("...", "…")))


def in_house_style(word: str, rules: Language) -> str:
    """Give the marks round a word the language's shapes and spaces."""
    front, core, back = written.parts(word)
    if words_and_marks(front) == (_QUOTE,):
        front = rules.typography.open_quote or front
    marks = "".join(back.split())
    if core and all(mark in CLOSING or has_quote(mark) for mark in marks):
        back = render_closing(marks, rules)
    return front + core + back


def other_cases(word: str) -> Iterator[str]:
    """Propose a word with and without a capital. An elided article in front of it stays as it is."""
    front, core, back = written.parts(word)
    elided, rest = written.elision(core)
    for other in (written.capitalised(rest), rest.capitalize(), rest.lower()):
        yield front + elided + other + back
    if elided:
        yield front + elided[0].swapcase() + elided[1:] + rest + back


def other_marks(words: Sequence[str], at: int, source: str, rules: Language) -> Iterator[Change]:
    """Propose other marks after word `at`: a comma, a full stop, none, or one that the source has."""
    for stop in ("", ",", ".", *(mark for mark in ":;?!" if mark in source)):
        yield with_stop(words, at, stop, rules)
    if has_quote(source) or has_quote(words[at]):
        yield from _other_quotes(words, at, rules)


def with_stop(words: Sequence[str], at: int, stop: str, rules: Language) -> Change:
    """Put `stop` in place of those after word `at`, and give the next word the case that it then needs."""
    front, core, back = written.parts(words[at])
    old = "".join(mark for mark in back if mark in STOPS)
    first = min((back.index(mark) for mark in old), default=len(back))
    kept = regex.sub(rf"\s*[{regex.escape(STOPS)}]", "", back[first:])
    new = [front + core + back[:first].rstrip() + render_closing(stop, rules) + kept]
    ended, ends = (any(mark in FINAL for mark in marks) for marks in (old, stop))
    if ended != ends and at + 1 < len(words):
        next_front, following, next_back = written.parts(words[at + 1])
        recased = written.capitalised(following) if ends else written.uncapitalised(following)
        new.append(next_front + recased + next_back)
    return at, at + len(new), tuple(new)


def without(words: Sequence[str], start: int, end: int) -> Iterator[Change]:
    """Propose deleting some words. Their neighbours take over a sentence's capital and its marks."""
    front, first, _ = written.parts(words[start])
    back = written.parts(words[end - 1])[2]
    if written.opens_sentence(words, start) and end < len(words) and not written.opens_sentence(words, end):
        following = written.capitalised(words[end]) if first[:1].isupper() else words[end]
        yield start, end + 1, (front + following,)
        return
    if back and start and not written.opens_sentence(words, start):
        previous_front, previous, _ = written.parts(words[start - 1])
        yield start - 1, end, (previous_front + previous + back,)
    if back in ("", ",") or written.opens_sentence(words, start):
        yield start, end, ()


def _other_quotes(words: Sequence[str], at: int, rules: Language) -> Iterator[Change]:
    """Open or close a quotation on either side of word `at`, or take its marks off."""
    front, core, back = written.parts(words[at])
    opening, closing = rules.typography.open_quote or _QUOTE, render_closing(_QUOTE, rules)
    if has_quote(front):
        yield at, at + 1, (core + back,)
    else:
        yield at, at + 1, (opening + words[at],)
    if has_quote(back):
        yield at, at + 1, (front + core + regex.sub(r'\s*["“”»]', "", back),)
    else:
        yield at, at + 1, (words[at] + closing,)
        yield at, at + 1, (front + core + closing + back,)
    if at + 1 < len(words) and not has_quote(written.parts(words[at + 1])[0]):
        yield at, at + 2, (words[at], opening + words[at + 1])
