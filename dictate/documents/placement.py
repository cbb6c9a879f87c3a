"""Placing the tags that the translator left out, from a word alignment that needs no model.

Names, numbers, cognates and punctuation anchor the two sentences to each other, and the words between
anchors are aligned in proportion.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from dictate.documents import tags

_TOKEN = re.compile(rf"{tags.MARK.pattern}|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+['’]?|\S")
_COGNATE = 66  # percent of shared letters
_DRIFT = 40  # percent lost by a match at the other end of the sentence
_MAX_TOKENS = 500  # past this, alignment is by proportion alone


@dataclass(frozen=True)
class _Word:
    text: str  # without case or accents
    start: int
    end: int


def place(source: str, target: str, translate: Callable[[str], str] | None = None) -> str:
    """The target with the source's missing marks. `translate` helps to find a tagged phrase that moved."""
    absent = tags.missing(source, target)
    ours, theirs = _words(source), _words(target)
    if not absent or not ours or not theirs:
        return target
    links = _links(ours, theirs)
    inserts: list[tuple[int, int, str]] = []  # offset in the target, order at that offset, text
    spans: dict[str, tuple[int, int]] = {}
    for mark in absent:
        at = source.index(mark)
        index = sum(word.start < at for word in ours)
        partner = f"⟦{tags.number(mark)}⟧" if tags.closes(mark) else tags.closer(mark)
        if tags.opens(mark) and partner in absent:
            inside = range(index, sum(word.start < source.index(partner) for word in ours))
            if inside:
                gloss = translate(tags.strip(source[at : source.index(partner)])) if translate else ""
                spans[partner] = first, last = _span(inside, gloss, ours, theirs, links)
                inserts.append((theirs[first].start, len(source) + at, mark))
                continue
        if mark in spans:
            inserts.append((theirs[spans[mark][1]].end, at, mark))
            continue
        gap = _project(index, links, len(ours), len(theirs))
        if tags.closes(mark) and partner in target:
            gap = max(gap, min(len(theirs), 1 + sum(word.start < target.index(partner) for word in theirs)))
        before, after = source[:at][-1:], source[at + len(mark) :][:1]
        if gap == len(theirs) or (gap and not before.isspace() and not tags.opens(mark)):
            inserts.append((theirs[gap - 1].end, at, " " * before.isspace() + mark))
        else:
            inserts.append((theirs[gap].start, len(source) + at, mark + " " * after.isspace()))
    for offset, _, text in sorted(inserts, reverse=True):
        target = target[:offset] + text + target[offset:]
    return tags.repair(source, target, tags.marks(target))


def _words(text: str) -> list[_Word]:
    return [_Word(folded(m[0]), *m.span()) for m in _TOKEN.finditer(text) if not tags.MARK.fullmatch(m[0])]


def folded(text: str) -> str:
    """Lower case without accents."""
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


def likeness(one: str, other: str) -> float:
    """How surely two folded words of different languages are the same word, in percent; else zero."""
    if one == other:
        return 100 if len(one) > 2 or not one.isalpha() else 0
    return fuzz.ratio(one, other, score_cutoff=_COGNATE) if min(len(one), len(other)) > 3 else 0


def _links(ours: list[_Word], theirs: list[_Word]) -> dict[int, int]:
    """Source words linked one to one with target words, the surest first."""
    if len(ours) + len(theirs) > _MAX_TOKENS:
        return {}
    candidates = [
        (score - _DRIFT * abs((i + 1) / len(ours) - (j + 1) / len(theirs)), i, j)
        for i, one in enumerate(ours)
        for j, other in enumerate(theirs)
        if (score := likeness(one.text, other.text))
    ]
    links: dict[int, int] = {}
    for _, i, j in sorted(candidates, reverse=True):
        if i not in links and j not in links.values():
            links[i] = j
    return links


def _project(gap: int, links: dict[int, int], ours: int, theirs: int) -> int:
    """The gap between target words that answers to the gap before source word number `gap`."""
    if gap in (0, ours):
        return theirs if gap else 0
    left = max(((i + 1, j + 1) for i, j in links.items() if i < gap), default=(0, 0))
    right = min(((i, j) for i, j in links.items() if i >= gap and j >= left[1]), default=(ours, theirs))
    if gap == left[0]:
        return left[1]
    return round(left[1] + (right[1] - left[1]) * (gap - left[0]) / (right[0] - left[0]))


def _span(
    inside: range, gloss: str, ours: list[_Word], theirs: list[_Word], links: dict[int, int]
) -> tuple[int, int]:
    """The first and last target word of a tagged phrase."""
    start, stop = (_project(gap, links, len(ours), len(theirs)) for gap in (inside.start, inside.stop))
    if len(inside) == len(ours):
        return 0, len(theirs) - 1
    if glossed := [word.text for word in _words(gloss) if word.text[0].isalnum()]:
        phrase = " ".join(glossed)
        score, _, first, last = max(
            (
                fuzz.ratio(phrase, " ".join(w.text for w in theirs[i : i + size])),
                -abs(i - start),
                i,
                i + size - 1,
            )
            for size in range(max(1, len(glossed) - 1), len(glossed) + 2)
            for i in range(max(1, len(theirs) - size + 1))
        )
        if score >= _COGNATE:
            return first, min(last, len(theirs) - 1)
    linked = sorted(links[i] for i in inside if i in links)
    if linked and (len(linked) == len(inside) or not start <= linked[0] <= linked[-1] < stop):
        return linked[0], linked[-1]
    last_word = max((j for j, word in enumerate(theirs) if word.text[0].isalnum()), default=0)
    first = min(start, last_word)
    return first, max(first, stop - 1)
