"""The revision view's list: the segments that pass a filter, and moving among them."""

import bisect
import enum
import functools

from dictate.documents import tags
from dictate.errors import InputError
from dictate.workbench.bench import Workbench
from dictate.workbench.editing.doubts import uncertain
from dictate.workbench.revision import notes
from dictate.workbench.segment import Heard, Segment


class Filter(enum.StrEnum):
    ALL = "All"
    WARNINGS = "Warnings"
    DOUBTS = "Doubts"
    UNCONFIRMED = "Unconfirmed"
    UNREVISED = "To revise"
    REVISED = "Revised"
    NOTES = "Notes"


class Listing:
    """The editor's segment is the list's cursor, so time and keys count as they do on the main screen."""

    def __init__(self, bench: Workbench) -> None:
        self.filter, self.text = Filter.ALL, ""
        self._bench, self._editor = bench, bench.editor

    def doubts(self, segment: Segment) -> list[Heard]:
        """List the doubtful words that nobody changed. Confirming hid their marks, and revising ends them."""
        return [] if segment.revised else uncertain(segment, self._bench.preferences.doubt)

    def positions(self, wanted: Filter | None = None) -> list[int]:
        chosen, words = wanted or self.filter, _searchable(self.text)
        passing = (at for at, segment in enumerate(self._bench.job.segments) if self._passes(segment, chosen))
        return [at for at in passing if not words or words in self._text_of(self._bench.job.segments[at])]

    @property
    def has_cursor(self) -> bool:
        return self._editor.index in self.positions()

    def choose(self, wanted: Filter, text: str) -> None:
        self.filter, self.text = wanted, text
        self.move(0)

    def move(self, steps: int) -> None:
        """Go so many listed segments on. From one that has left the list, the next counts as the first."""
        if not (positions := self.positions()):
            return
        place = bisect.bisect_left(positions, self._editor.index)
        if steps > 0 and self._editor.index not in positions:
            steps -= 1
        self._editor.go(positions[min(max(place + steps, 0), len(positions) - 1)])

    def next_finding(self) -> None:
        """Go to the next listed segment that has a warning, round the end of the list."""
        segments, index = self._bench.job.segments, self._editor.index
        found = [at for at in self.positions() if self._bench.warnings.of(segments[at])]
        if not found:
            raise InputError("No segment in this list has a warning.")
        self._editor.go(next((at for at in found if at > index), found[0]))

    def toggle_revised(self) -> None:
        """Mark the segment as revised, confirming it if need be, and go on. On a revised one, undo that."""
        if self._editor.segment.revised:
            notes.mark_revised(self._editor, revised=False)
            self.move(0)
            return
        if not self._editor.segment.confirmed:
            self._bench.confirm_in_place()
        notes.mark_revised(self._editor, revised=True)
        self.move(1)

    def _passes(self, segment: Segment, wanted: Filter) -> bool:
        match wanted:
            case Filter.WARNINGS:
                return bool(self._bench.warnings.of(segment))
            case Filter.DOUBTS:
                return bool(self.doubts(segment))
            case Filter.UNCONFIRMED:
                return segment.needs_work
            case Filter.UNREVISED:
                return segment.confirmed and not (segment.revised or segment.locked)
            case Filter.REVISED:
                return segment.revised
            case Filter.NOTES:
                return bool(segment.notes)
        return True

    def _text_of(self, segment: Segment) -> str:
        warnings = (f"{each.kind} {each.message}" for each in self._bench.warnings.of(segment))
        texts = (segment.source, segment.target, *warnings, *map(notes.label, segment.notes))
        return "\n".join(map(_searchable, texts))


@functools.lru_cache(maxsize=50_000)
def _searchable(text: str) -> str:
    """Case, accents, tags and the shapes of apostrophes and spaces make no difference."""
    from dictate.documents.alignment import plain  # its library would delay the first screen

    return " ".join(plain(tags.strip(text)).replace("’", "'").split())
