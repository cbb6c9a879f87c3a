"""Running text: paragraphs cut into sentences, and put together again."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dictate.documents.inline import Code, Piece, Unit, has_text, joined, partners
from dictate.language.sentences import split_sentences

_WRAP = re.compile(r"[ \t]*\n[ \t]*")


class Paragraph:
    """Sentences, and the spaces and codes between them, which the translator need not see.

    Without a language the whole text is one unit.
    """

    def __init__(self, pieces: Sequence[Piece], language: str | None, notes: tuple[str, ...] = ()) -> None:
        self.units: list[Unit] = []
        self._originals: list[list[Piece]] = []
        self._gaps: list[list[Piece]] = [[]]  # one before each unit, and one after the last
        for chunk in _chunks(joined(pieces), language):
            before, body, after = _trimmed(chunk) if has_text(chunk) else (chunk, [], [])
            self._gaps[-1] += before
            if body:
                if self.units and all(isinstance(piece, str) for piece in self._gaps[-1]):
                    self.units[-1].joiner = " " if self._gaps[-1] else ""
                source = [_WRAP.sub(" ", p) if isinstance(p, str) and "\n" in p else p for p in body]
                self.units.append(Unit(source, notes=notes, paragraph=id(self)))
                self._originals.append(body)
                self._gaps.append(after)

    @property
    def changed(self) -> bool:
        return any(unit.new is not None for unit in self.units)

    def translated(self) -> list[Piece]:
        out: list[Piece] = []
        for gap, unit, original in zip(self._gaps, self.units, self._originals, strict=False):
            if unit.new != []:
                out += gap + (unit.new or original)
        return joined(out + self._gaps[-1])


def _chunks(pieces: list[Piece], language: str | None) -> Iterator[list[Piece]]:
    """Each sentence with what trails it. A code that opens between two sentences goes with the second."""
    plain = "".join(piece if isinstance(piece, str) else piece.stands_for for piece in pieces)
    spans = split_sentences(plain, language) if language else []
    gaps = deque((first[1], second[0]) for first, second in pairwise(spans))
    chunk: list[Piece] = []
    at = 0
    for piece in pieces:
        if isinstance(piece, Code):
            if gaps and at >= gaps[0][0] and (piece.kind == "open" or piece.stands_for.strip()):
                yield chunk
                chunk = []
                gaps.popleft()
            chunk.append(piece)
            at += len(piece.stands_for)
            continue
        done = 0
        while gaps and gaps[0][1] < at + len(piece):
            cut = gaps.popleft()[1] - at
            yield joined([*chunk, piece[done:cut]])
            chunk, done = [], cut
        chunk.append(piece[done:])
        at += len(piece)
    yield chunk


def _trimmed(chunk: list[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """What leads, the sentence, and what trails. A pair around the whole sentence stays outside it."""
    pairs = partners(chunk)
    before: list[Piece] = []
    after: list[Piece] = []
    body = deque(chunk)

    def outside(piece: Piece) -> bool:
        if isinstance(piece, str):
            return piece.isspace()
        return piece.stands_for.isspace() if piece.kind == "alone" else piece not in pairs

    while True:
        first, last = body[0], body[-1]
        if outside(first):
            before.append(body.popleft())
        elif outside(last):
            after.insert(0, body.pop())
        elif isinstance(first, Code) and pairs.get(first) is last:
            before.append(body.popleft())
            after.insert(0, body.pop())
        else:
            break
    if isinstance(first, str):
        text = body[0] = first.lstrip()
        before.append(first.removesuffix(text))
    end = max(i for i, piece in enumerate(body) if isinstance(piece, str) or piece.kind != "close")
    if isinstance(last := body[end], str):
        text = body[end] = last.rstrip()
        after.insert(0, last.removeprefix(text))
    return joined(before), joined(body), joined(after)
