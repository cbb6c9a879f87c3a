"""Keeping the warnings up to date behind the screen, and what the translator does with them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dictate.errors import InputError
from dictate.resources.findings import Finding
from dictate.workbench.editing.aids import Aids
from dictate.workbench.editing.editor import Editor
from dictate.workbench.events import EDITS, Kind
from dictate.workbench.library import LANE
from dictate.workbench.revision.checking import Case, cases, standing
from dictate.workbench.segment import Segment

_BATCH = 25  # segments checked at a time, since lookups wait in the same lane


class _Result(NamedTuple):
    case: Case
    edition: int  # of the glossary and the dictionary
    findings: list[Finding]


_Checked = dict[int, _Result]  # by segment id


class Warnings:
    def __init__(self, editor: Editor, aids: Aids) -> None:
        self._editor, self._aids, self._job = editor, aids, editor.job
        self.announces = True  # notices name a segment by its number, which not every front end shows
        self._checked: _Checked = {}
        self._edition = 0
        self._seen = len(self._job.events)
        self._due, self._running = True, False
        # The draft being written, and its warnings' kinds. It gets no new kind until it is left or confirmed.
        self._draft: tuple[int, set[str]] | None = None
        self._announced: tuple[int, str] | None = None  # a segment just confirmed, and its notice's ending

    @property
    def complete(self) -> bool:
        return not (self._due or self._running)

    def of(self, segment: Segment) -> list[Finding]:
        if segment.locked or not segment.target.strip():
            return []
        found = standing(segment, self._findings(segment))
        if self._draft and self._draft[0] == segment.id:
            return [each for each in found if each.kind in self._draft[1] or each in segment.remarks]
        return found

    def follow(self) -> None:
        """Check again whatever the latest events may have changed."""
        segment, events = self._editor.segment, self._job.events[self._seen :]
        self._seen = len(self._job.events)
        edited = {event.segment for event in events if event.kind in EDITS}
        if self._draft and (self._draft[0] != segment.id or segment.confirmed):
            self.look_now()
        if segment.id in edited and not segment.confirmed and not self._draft:
            earlier = self._findings(segment)
            self._draft = segment.id, {finding.kind for finding in earlier}
        quiet_draft = self._draft is not None and not self._draft[1] and edited <= {segment.id}
        if (edited and not quiet_draft) or any(event.kind is Kind.CONFIRM for event in events):
            self._due = True
        if self._due and not self._running:
            self._due, self._running = False, True
            first = self._announced[0] if self._announced else segment.id
            self._aids.tasks.run(LANE, partial(self._check, list(self._job.segments), first), self._store)

    def look_now(self) -> None:
        """Show every warning of the draft that is being written."""
        self._draft, self._due = None, True

    def refresh(self) -> None:
        """Check everything again, as after a change to the glossary."""
        self._edition += 1
        self._due = True

    def announce(self, ending: str = "") -> None:
        """Tell the current segment's warnings in a notice, once they are known."""
        self._announced = self._editor.segment.id, ending

    def go_to_next(self) -> None:
        """Select the words of the next warning, going round the end of the document."""
        editor, segments = self._editor, self._job.segments
        self.look_now()
        if editor.selected:
            later = [span for span in self.spans(editor.segment) if span[0] > editor.selection[0]]
            if later:
                editor.select(*later[0])
                return
        order = ((editor.index + step) % len(segments) for step in range(1, len(segments) + 1))
        index = next((at for at in order if self.of(segments[at])), None)
        if index is None:
            raise InputError("No warning is open." if self._checked else "Nothing has been checked yet.")
        editor.go(index)
        self.select_first()

    def select_first(self) -> None:
        if spans := self.spans(self._editor.segment):
            self._editor.select(*spans[0])

    def dismiss(self) -> None:
        """Dismiss the warning whose words are selected, or else the segment's first."""
        editor, segment = self._editor, self._editor.segment
        if not (found := self.of(segment)):
            raise InputError("This segment has no warning to dismiss.")
        chosen = next((each for each in found if each.locate(segment.target) == editor.selection), found[0])
        editor.remember()
        self._job.put(replace(segment, dismissed=(*segment.dismissed, chosen.message)))
        editor.tell(f"Dismissed: {chosen.message} Ctrl+Z brings it back.")

    def add_remarks(self, segment: Segment, remarks: Iterable[Finding]) -> None:
        """Keep what a model has against a segment, and tell what is new."""
        new = [each for each in remarks if each not in segment.remarks]
        self._job.put(replace(segment, remarks=(*segment.remarks, *new)))
        self._tell(segment.id, [each for each in new if each.message not in segment.dismissed])

    def spans(self, segment: Segment) -> list[tuple[int, int]]:
        return sorted(filter(None, (finding.locate(segment.target) for finding in self.of(segment))))

    def _findings(self, segment: Segment) -> list[Finding]:
        return self._checked[segment.id].findings if segment.id in self._checked else []

    def _check(self, segments: list[Segment], first: int) -> tuple[_Checked, bool]:
        """Check a batch of what has changed, in the background. Also tells whether more is waiting."""
        edition, checked = self._edition, self._checked
        try:
            changed = [
                (segment.id, case)
                for segment, case in cases(segments, self._job.document)
                if (checked[segment.id][:2] != (case, edition) if segment.id in checked else segment.target)
            ]
            changed.sort(key=lambda pair: (pair[0] != first, pair[0] not in checked))
            batch = {}
            for key, case in changed[:_BATCH]:
                findings = case.findings(self._aids.library.checker) if case.target.strip() else []
                batch[key] = _Result(case, edition, findings)
        except Exception:
            self._running = False
            raise
        return batch, len(changed) > _BATCH

    def _store(self, result: tuple[_Checked, bool]) -> None:
        batch, more = result
        self._checked.update(batch)
        self._due, self._running = self._due or more, False
        if self._announced and (index := self._job.position.get(self._announced[0])) is not None:
            (key, ending), segment = self._announced, self._job.segments[index]
            if key in self._checked and self._checked[key].case.target == segment.target:
                self._announced = None
                self._tell(key, self.of(segment), ending)

    def _tell(self, segment: int, findings: list[Finding], ending: str = "") -> None:
        if findings and self.announces:
            messages = " ".join(finding.message for finding in findings)
            self._editor.tell(f"Segment {self._job.position[segment] + 1}: {messages} {ending}".strip())
