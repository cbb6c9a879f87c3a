"""Doubtful words, their alternatives, and the second search that follows a fix."""

from functools import partial

from dictate.errors import InputError
from dictate.workbench.editing.aids import Aids
from dictate.workbench.editing.doubts import doubtful
from dictate.workbench.editing.editor import Editor
from dictate.workbench.editing.fixes import LikelyFixes
from dictate.workbench.editing.labels import Label, key_for, labelled, surviving
from dictate.workbench.editing.offering import Offers
from dictate.workbench.editing.words import core
from dictate.workbench.events import Kind, Origin
from dictate.workbench.segment import Heard, Option, Reversal, Segment


class Corrector:
    def __init__(self, editor: Editor, aids: Aids, threshold: float) -> None:
        self._editor, self._aids, self._threshold = editor, aids, threshold
        self._choices: list[Option] = []
        self.suggesting = False  # the choices are whole translations
        self._listed = -1  # the editor's step at which they were opened
        self._labels: dict[str, Label] = {}
        self.likely = LikelyFixes(editor, aids)
        self.ghost = ""  # the completion that has labels too
        self._labelled = -1  # the same for the labels
        self._jumped = -1  # and for a list that a label opened
        self._seen = len(editor.job.events)
        self._fixed: int | None = None  # the id of the segment whose rest awaits a second search

    @property
    def doubts(self) -> list[Heard]:
        return doubtful(self._editor.segment, self._threshold)

    @property
    def reversals(self) -> list[Reversal]:
        """What `put_back` would take in turn: at the cursor, then changes, then the least certain drops."""
        editor = self._editor
        start, end = editor.selection

        def rank(reversal: Reversal) -> tuple[bool, bool, float, int]:
            pointed_at = not editor.at_end and reversal.start <= end and reversal.end >= start
            return not pointed_at, bool(reversal.dropped), reversal.confidence, -reversal.start

        return [] if editor.segment.confirmed else sorted(editor.segment.reversals, key=rank)

    def put_back(self) -> None:
        """Restore a wording that a later hearing changed, or words that were left out."""
        if not (reversals := self.reversals):
            raise InputError("Nothing here was changed or left out by the recogniser.")
        editor, first = self._editor, reversals[0]
        was_at_end = editor.at_end
        editor.splice(Kind.PICK, first.start, first.end, first.text, fix=True, detail="back")
        editor.owed = 0
        if was_at_end:
            editor.rest()

    @property
    def choices(self) -> list[Option]:
        """The open list. Any step but picking or replaying closes it."""
        return self._choices if self._listed == self._editor.steps else []

    @property
    def labels(self) -> dict[str, Label]:
        """The keys that `jump` takes now."""
        return self._labels if self._labelled == self._editor.steps else {}

    @property
    def fixes(self) -> dict[int, Option]:
        """The likeliest fixes, by their numbers: all with the labels, or else the plausible ones."""
        return self.likely.numbered if self.labels else self.likely.shown

    @property
    def numbered(self) -> dict[int, Option]:
        """What each digit picks now."""
        return self.fixes or dict(enumerate(self.choices, 1))

    def show_labels(self, ghost: str = "") -> None:
        """Label every word, those of a completion at the end included, and list the likeliest fixes."""
        editor, segment = self._editor, self._editor.segment
        self.ghost = ghost if editor.at_end else ""
        editor.require_unlocked()
        if not (labels := labelled(segment.target + self.ghost, editor.cursor)):
            raise InputError("There is no word here to correct.")
        editor.log(Kind.CURSOR, at=editor.cursor, fix=editor.recognised(0, len(segment.target)))
        self._labels, self._labelled = labels, editor.steps
        if not self.ghost:
            self.likely.find()

    def jump(self, key: str) -> None:
        """List a word's alternatives or, if it is in the completion, take the completion that far."""
        if (key := key_for(key)) not in self.labels:
            raise InputError(f"No word has the label {key}. Esc hides the labels.")
        label, typed = self.labels[key], len(self._editor.segment.target)
        if label.end <= typed:
            self._visit(label)
            self._jumped = self._editor.steps
            return
        rest = self.ghost[label.end - typed :]
        taken = self.ghost[: label.end - typed] + "".join(rest.partition(" ")[:2])
        self._editor.splice(Kind.ACCEPT, typed, typed, taken, Origin.COMPLETED, detail="words")

    def next_doubt(self) -> None:
        start, end = self._editor.selection
        stops = self._stops()
        self._visit(next((word for word in stops if word.start >= end and word.end > start), stops[0]))

    def previous_doubt(self) -> None:
        stops = self._stops()
        self._visit(next((word for word in stops[::-1] if word.start < self._editor.selection[0]), stops[-1]))

    def list_choices(self) -> None:
        """Open the alternatives for the selection, or else for the word at the cursor."""
        editor, offers = self._editor, Offers(self._editor.segment, self._aids)
        editor.require_unlocked()
        if not offers.words:
            raise InputError("There is no word here to correct.")
        if not editor.selected:
            word = offers.words[offers.word_at(editor.cursor)]
            editor.anchor, editor.cursor = core(editor.segment.target, word.start, word.end)
        self._open(offers.for_word(editor.selection[0]))

    def options_at(self, position: int) -> list[Option]:
        """List the alternatives of the word at a position, best first."""
        return Offers(self._editor.segment, self._aids).for_word(position)

    def list_suggestions(self) -> None:
        """Open the memory's and the MT's whole translations as choices."""
        if not (suggestions := self._aids.suggestions):
            raise InputError("There is no suggestion for this segment yet.")
        self._open([Option(0, len(self._editor.segment.target), each.text) for each in suggestions])
        self.suggesting = True

    def pick(self, number: int) -> None:
        """Take choice or fix `number`, counted from one. If the labels led to it, they come back."""
        if number not in self.numbered:
            raise InputError(f"There is no choice {number}.")
        editor, choice = self._editor, self.numbered[number]
        before, by_label = editor.segment.target, editor.steps in (self._labelled, self._jumped)
        origin = Origin.AUTOMATIC if self.suggesting and not self.fixes else Origin.COMPLETED
        fix, unbidden = editor.recognised(choice.start - 1, choice.end + 1), bool(self.likely.shown)
        editor.splice(Kind.PICK, choice.start, choice.end, choice.text, origin, fix=fix, detail=str(number))
        if by_label:
            self._labelled, self.ghost = editor.steps, ""
        elif unbidden:
            editor.rest()
        self._keep_keys(before, choice)

    def close(self) -> None:
        self._listed = self._labelled = self._jumped = -1
        self.likely.dismiss()

    def follow(self) -> None:
        """Search the rest of the segment again once a fix is complete."""
        editor, events = self._editor, self._editor.job.events
        for event in events[self._seen :]:
            if event.fix and (event.text or event.removed) and event.kind is not Kind.UNDO:
                self._fixed = event.segment
        self._seen = len(events)
        segment = editor.segment
        if self._fixed is None or editor.last is Kind.TYPE or editor.owed:
            return
        fixed, self._fixed = self._fixed, None
        offers = Offers(segment, self._aids)
        certain = sum(word.start < segment.passed for word in offers.words)
        if fixed == segment.id and certain < len(offers.words) and not segment.confirmed:
            work = partial(offers.revisions, certain)
            self._aids.tasks.run("improve", work, partial(self._revise, segment), latest="revise")

    def _keep_keys(self, before: str, change: Option) -> None:
        """Follow a change of the text. Other fixes and words keep their keys, which may have been read."""
        self.likely.follow(before, change)
        self._labels = labelled(self._editor.segment.target, change.start, surviving(self._labels, change))

    def _stops(self) -> list[Heard]:
        if not (doubts := self.doubts):
            raise InputError("No word is doubtful. Ctrl+B reaches any word.")
        return doubts

    def _visit(self, word: Heard | Label) -> None:
        self._editor.anchor, self._editor.cursor = word.start, word.end
        self.list_choices()

    def _open(self, choices: list[Option]) -> None:
        editor = self._editor
        start, end = editor.selection
        editor.owed, self.suggesting = 0, False
        editor.pass_to(end if editor.selected else 0)
        editor.log(Kind.LIST, at=start, fix=editor.recognised(start - 1, end + 1))
        self._choices, self._listed = choices, editor.steps
        if not choices:
            editor.tell("No alternatives for this word. Type over it, or say it again.")

    def _revise(self, asked: Segment, options: list[Option]) -> None:
        editor, segment = self._editor, self._editor.segment
        if (segment.id, segment.target) != (asked.id, asked.target) or segment.confirmed:
            return
        editor.seal()
        first = max([segment.passed, *(choice.end for choice in self.choices)])
        last = len(segment.target)
        for option in sorted(options, key=lambda each: -each.start):
            untouched = set(segment.origins[option.start : option.end + 1]) <= {Origin.DICTATED}
            if first <= option.start and option.end <= last and untouched:
                self._change(option)
                last = option.start

    def _change(self, option: Option) -> None:
        """Apply a revision. The new words keep the audio of the old, and offer them back."""
        editor, old = self._editor, self._editor.segment
        start, end = option.start, option.start + len(option.text)
        editor.splice(Kind.AUTO, start, option.end, option.text, Origin.DICTATED, fix=False, detail="revise")
        self._keep_keys(old.target, option)
        gone = [word for word in old.heard if option.start <= word.start < option.end]
        if gone and option.text:
            seconds = gone[0].seconds[0], gone[-1].seconds[1]
            word = Heard(
                *core(editor.segment.target, start, end), option.probability, gone[0].utterance, seconds
            )
            back = Option(start, end, old.target[option.start : option.end], 1 - option.probability)
            editor.job.put(editor.segment.hearing([word], [back]))
