"""Which units hold which words.

A word's unit numbers are stored as arrays, so that a lookup can count the shared words of every unit at
once. SQLite's own full-text index hands out one row at a time, which is too slow for common words.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dictate.evidence.shelf import Shelf, words

BLOCK = 16_384  # units to a row, so that a confirmation rewrites little
Ids = NDArray[np.uint32]
Numbered = tuple[int, str, str]  # id, source, target
_ID = np.dtype("<u4")


def in_target(stem: str) -> str:
    """The index's name for a word of the target. A word of the source goes by its stem alone."""
    return ">" + stem


def of_length(count: int) -> str:
    """The index's name for the sources with so many different words."""
    return f"#{count}"


class Postings:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def units(self, word: str) -> Ids:
        with self._shelf.reading() as db:
            rows = db.execute("SELECT units FROM posting WHERE word = ?", (word,)).fetchall()
        return np.frombuffer(b"".join(row[0] for row in rows), _ID)

    def units_with(self, names: Iterable[str]) -> Ids:
        """The units that have all these words."""
        found, *others = sorted(map(self.units, set(names)), key=len) or [np.empty(0, _ID)]
        for other in others:
            found = found[np.isin(found, other)]
        return found

    def add(self, db: sqlite3.Connection, units: Sequence[Numbered]) -> None:
        """Index units that all belong to one block."""
        db.executemany(
            "INSERT INTO posting VALUES (?, ?, ?)"
            " ON CONFLICT (word, block) DO UPDATE SET units = CAST(units || excluded.units AS BLOB)",
            (
                (word, units[0][0] // BLOCK, np.array(ids, _ID).tobytes())
                for word, ids in self._entries(units)
            ),
        )

    def remove(self, db: sqlite3.Connection, unit: Numbered) -> None:
        for word, _ in self._entries([unit]):
            where = (word, unit[0] // BLOCK)
            for (blob,) in db.execute(
                "DELETE FROM posting WHERE word = ? AND block = ? RETURNING units", where
            ).fetchall():
                ids = np.frombuffer(blob, _ID)
                if rest := ids[ids != unit[0]].tobytes():
                    db.execute("INSERT INTO posting VALUES (?, ?, ?)", (*where, rest))

    def _entries(self, units: Sequence[Numbered]) -> list[tuple[str, list[int]]]:
        entries: dict[str, list[int]] = defaultdict(list)
        for side, stems, named in (
            (1, self._shelf.source_stems, str),
            (2, self._shelf.target_stems, in_target),
        ):
            texts = [words(str(unit[side])) for unit in units]
            vocabulary = list(set().union(*texts))
            name_of = dict(zip(vocabulary, map(named, stems.of_words(vocabulary)), strict=True)).__getitem__
            for (number, _, _), text in zip(units, texts, strict=True):
                names = set(map(name_of, text))
                if side == 1:
                    names.add(of_length(len(names)))
                for name in names:
                    entries[name].append(number)
        return sorted(entries.items())
