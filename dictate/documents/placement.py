"""Placing the tags that the translator left out."""

from collections.abc import Callable

from rapidfuzz import fuzz

from dictate.documents import tags
from dictate.documents.alignment import COGNATE, Alignment, Token, tokens


def place(source: str, target: str, translate: Callable[[str], str] | None = None) -> str:
    """The target with the source's missing marks. `translate` helps to find a tagged phrase that moved."""
    absent = tags.missing(source, target)
    if not absent or not tags.strip(target).strip():
        return target
    alignment = Alignment(source, target)
    ours, theirs = alignment.source, alignment.target
    inserts: list[tuple[int, int, str]] = []  # offset in the target, order at that offset, text
    ends: dict[str, int] = {}
    for mark in absent:
        at = source.index(mark)
        index = _count_before(ours, at)
        partner = f"⟦{tags.number(mark)}⟧" if tags.closes(mark) else tags.closer(mark)
        if tags.opens(mark) and partner in absent:
            stop = source.index(partner)
            if inside := range(index, _count_before(ours, stop)):
                gloss = translate(tags.strip(source[at:stop])) if translate else ""
                first, last = _span(inside, gloss, alignment)
                inserts.append((theirs[first].start, len(source) + at, mark))
                ends[partner] = theirs[last].end
                continue
        if mark in ends:
            inserts.append((ends[mark], at, mark))
            continue
        gap = alignment.project(index)
        if tags.closes(mark) and partner in target:
            gap = max(gap, min(len(theirs), 1 + _count_before(theirs, target.index(partner))))
        before, after = source[:at][-1:].isspace(), source[at + len(mark) :][:1].isspace()
        if gap == len(theirs) or (gap and not before and not tags.opens(mark)):
            inserts.append((theirs[gap - 1].end, at, " " * before + mark))
        else:
            inserts.append((theirs[gap].start, len(source) + at, mark + " " * after))
    for offset, _, text in sorted(inserts, reverse=True):
        target = target[:offset] + text + target[offset:]
    return tags.repair(source, target, tags.marks(target))


def _count_before(words: list[Token], offset: int) -> int:
    return sum(word.start < offset for word in words)


def _span(inside: range, gloss: str, alignment: Alignment) -> tuple[int, int]:
    """The first and last target token of a tagged phrase."""
    start, stop = alignment.project(inside.start), alignment.project(inside.stop)
    if len(inside) == len(alignment.source):
        return start, stop - 1
    if found := _find(gloss, alignment.target, start):
        return found
    linked = sorted(alignment.links[i] for i in inside if i in alignment.links)
    if linked and (len(linked) == len(inside) or not start <= linked[0] <= linked[-1] < stop):
        return linked[0], linked[-1]
    first = min(start, max((j for j, token in enumerate(alignment.target) if token.is_word), default=0))
    return first, max(first, stop - 1)


def _find(phrase: str, target: list[Token], near: int) -> tuple[int, int] | None:
    words = [token.plain for token in tokens(phrase) if token.is_word]
    windows = [
        (
            fuzz.ratio(" ".join(words), " ".join(t.plain for t in target[i : i + size])),
            -abs(i - near),
            i,
            size,
        )
        for size in range(max(1, len(words) - 1), len(words) + 2)
        for i in range(len(target) - size + 1)
    ]
    score, _, first, size = max(windows, default=(0, 0, 0, 0))
    return (first, first + size - 1) if score >= COGNATE else None
