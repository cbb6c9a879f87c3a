"""Repeating each change to the current row in the other program, or refusing it."""

from collections.abc import Hashable
from functools import partial

from dictate.desktop.interface import Desktop
from dictate.errors import InputError
from dictate.workbench.anywhere.typist import Keystrokes, Mirror, Outcome, Typist
from dictate.workbench.bench import Workbench
from dictate.workbench.events import EDITS, Event, Kind

MOVED = "You have typed, clicked or changed window since, so the last dictation was left as it is."
INTERRUPTED = "The cursor moved during a correction. Check the end of the last dictation."
_CLOSING_MARK = 3  # characters that new words may take off the end, such as a pause's full stop


class Output:
    def __init__(self, bench: Workbench, desktop: Desktop, typist: Typist) -> None:
        self.window: Hashable = None  # that had the focus when the speech now being written began
        self.waiting = ""  # dictated text that could not be typed
        self._bench, self._editor, self._desktop, self._typist = bench, bench.editor, desktop, typist
        self._mirror, self._row = Mirror(), bench.editor.index
        self._seen = len(bench.job.events)

    def open_row(self) -> None:
        """Take the editor's row as it now is, with nothing to type."""
        self._row = self._editor.index
        self._mirror.open_row(self._editor.segment.target)
        self._seen = len(self._bench.job.events)

    def is_in_reach(self) -> bool:
        """Tell whether the other program's cursor still stands after the last dictation."""
        return self._mirror.caret == self._typist.caret(self._desktop.focus())

    def require_reach(self) -> None:
        if not self.is_in_reach():
            raise InputError(MOVED)

    def follow(self) -> None:
        """Type what the last intent changed."""
        self._editor.go(self._row)  # a command cannot move to a row that is no longer at the cursor
        events = self._bench.job.events
        edits, self._seen = [event for event in events[self._seen :] if event.kind in EDITS], len(events)
        target = self._editor.segment.target
        if target == self._mirror.target:
            return
        if any(map(self._adds_words, edits)):
            self._send(self._mirror.become(target, self._typist.caret(self.window), dictated=True))
        elif self._mirror.can_become(target, caret := self._typist.caret(self._desktop.focus())):
            self._send(self._mirror.become(target, caret, dictated=False))
        else:
            self._refuse({event.kind for event in edits})

    def type_waiting(self) -> None:
        """Type the waiting text at the cursor, or else the last dictation once more."""
        if not (text := self.waiting or self._editor.segment.target):
            raise InputError("There is no text to type.")
        self.waiting = ""
        self._typist.touch()
        caret = self._typist.caret(self._desktop.focus())
        self._send(Keystrokes(caret, "", text, dictated=True))

    def _adds_words(self, event: Event) -> bool:
        return event.kind is Kind.DICTATE and event.at >= len(self._mirror.target) - _CLOSING_MARK

    def _refuse(self, kinds: set[Kind]) -> None:
        """Take back a correction that is out of reach. The recogniser's own second thoughts pass unsaid."""
        if kinds - {Kind.AUTO}:
            (self._editor.redo if Kind.UNDO in kinds else self._editor.undo)()
            self._editor.rest()
            self._editor.tell(MOVED)
        self.open_row()

    def _send(self, keys: Keystrokes) -> None:
        self._bench.aids.tasks.run("typing", lambda: self._typist.send(keys), partial(self._sent, keys))

    def _sent(self, keys: Keystrokes, outcome: Outcome) -> None:
        if outcome.untyped:
            gap = " " if self.waiting and outcome.untyped[0].strip() else ""
            self.waiting = f"{self.waiting}{gap}{outcome.untyped}"
        if not (outcome.complete or keys.dictated):
            self._editor.tell(INTERRUPTED)
