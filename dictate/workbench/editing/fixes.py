"""The likeliest fixes in the current segment, each with a digit that takes it."""

from functools import partial

import regex

from dictate.workbench.editing.aids import Aids
from dictate.workbench.editing.editor import Editor
from dictate.workbench.editing.labels import surviving
from dictate.workbench.editing.offering import CHOICES, Offers
from dictate.workbench.events import Kind, Origin
from dictate.workbench.segment import Option

_PLAUSIBLE = 0.007  # the probability from which a fix is shown without being asked for
# A letter, a closing mark, a quotation mark that ends a word, or a comma or colon that is not in a number
_NO_DIGIT_FOLLOWS = regex.compile(r'(?:[\p{L}\p{M}\p{Pe}\p{Pf}.;?!…]|\S["“]|\D[,:])$')
_NOT_BY_HAND = (Kind.DICTATE, Kind.COMMAND, Kind.PICK)


class LikelyFixes:
    def __init__(self, editor: Editor, aids: Aids) -> None:
        self._editor, self._aids = editor, aids
        self._found: dict[int, Option] = {}
        self._asked: tuple[int, str] | None = None  # the segment and the translation that they are for
        self._has_gaps = False  # a fix has been taken, which leaves room for others
        self._dismissed = -1  # the editor's step at which they were closed
        self._unbidden = False  # whether the screen shows them after dictation

    @property
    def numbered(self) -> dict[int, Option]:
        return self._found if self._asked == self._here else {}

    @property
    def shown(self) -> dict[int, Option]:
        """The plausible ones, while nobody would type a digit: right after dictated or picked words."""
        if not (self._unbidden and self._is_at_rest()):
            return {}
        return {number: fix for number, fix in self.numbered.items() if fix.probability >= _PLAUSIBLE}

    def offer(self) -> None:
        """Show them unasked, if the text has just been dictated. Call it when no more words are coming."""
        self._unbidden = True
        if self._is_at_rest() and (self._asked != self._here or self._has_gaps):
            self.find()

    def find(self) -> None:
        """Seek them. Those that are already listed keep their numbers, which may have been read."""
        segment = self._editor.segment
        self._found, self._asked, self._has_gaps = self.numbered, self._here, False
        if Origin.DICTATED in segment.origins:
            work, then = Offers(segment, self._aids).likely_fixes, partial(self._receive, self._here)
            self._aids.tasks.run("fixes", work, then, latest="fixes")

    def dismiss(self) -> None:
        self._dismissed = self._editor.steps

    def follow(self, before: str, change: Option) -> None:
        """Keep the fixes that a change of the text does not touch."""
        if self._found and self._asked == (self._editor.segment.id, before):
            self._found, self._asked = surviving(self._found, change), self._here
            self._has_gaps = True

    @property
    def _here(self) -> tuple[int, str]:
        return self._editor.segment.id, self._editor.segment.target

    def _is_at_rest(self) -> bool:
        editor, segment = self._editor, self._editor.segment
        if segment.confirmed or self._dismissed == editor.steps or editor.last not in _NOT_BY_HAND:
            return False
        return not editor.selected and bool(_NO_DIGIT_FOLLOWS.search(segment.target[: editor.cursor]))

    def _receive(self, asked: tuple[int, str], fixes: list[Option]) -> None:
        if asked != self._asked:
            return
        listed = {(fix.start, fix.end, fix.text) for fix in self._found.values()}
        free = [number for number in range(1, CHOICES + 1) if number not in self._found]
        new = [fix for fix in fixes if (fix.start, fix.end, fix.text) not in listed][: len(free)]
        new.sort(key=lambda fix: (fix.probability < _PLAUSIBLE, fix.start))
        self._found = dict(sorted((self._found | dict(zip(free, new, strict=False))).items()))
