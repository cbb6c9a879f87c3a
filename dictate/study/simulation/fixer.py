"""A simulated translator who corrects recognised text with the workbench's keys."""

from collections.abc import Callable, Sequence
from functools import partial

from dictate.audio.samples import Samples
from dictate.evidence.context import Context
from dictate.speech.protocol import Burst, Utterance
from dictate.speech.results import Recognition
from dictate.speech.service import ModelService
from dictate.study.manifest import Row
from dictate.study.simulation.keystrokes import Fix, Key, fewest_keys
from dictate.study.simulation.stretches import all_stretches
from dictate.study.simulation.translator import SimulatedTranslator
from dictate.workbench.editing.labels import Label
from dictate.workbench.editing.words import Motion
from dictate.workbench.preferences import Preferences
from dictate.workbench.segment import HearingStage, Option
from dictate.workbench.voice.voice import Voice

Press = Callable[[], object]
_REACHING = 2  # keys that reach any word
_WORTH_A_LOOK = 4  # keys that a fix would take by hand, from which the list of alternatives is opened


class Fixer(SimulatedTranslator):
    """It sees what the screen shows: the marks, the lower pane, and a list once it has opened it."""

    def __init__(self, service: ModelService, rows: Sequence[Row], *, learning: bool) -> None:
        preferences = Preferences(prefill=False, keep_audio=False, proofread=False)
        super().__init__(service, rows, preferences, learning)
        self.reference = ""
        self._voice = Voice(self.bench)
        self._has_looked = False  # at this segment's likeliest fixes
        if self.bench.library.checker.warm():
            self.bench.library.is_word = self.bench.library.checker.is_word

    def dictate(self, index: int, row: Row, audio: Samples) -> tuple[Context, Recognition]:
        """Say a row's translation, and wait for it to settle. Returns the context and the last hearing."""
        self.arrive(index, row)
        self.reference, self._has_looked = row.reference, False
        context, dictation = self.bench.aids.context(), self._voice.dictation
        first, settled = self.hearings(audio, context)
        self._voice.hear(Utterance(context, audio, first))
        if settled is not first and (run := dictation.provisional(self.editor.segment)):
            dictation.rehear(run, settled, HearingStage.SETTLE)
        self.bench.settle()
        self.bench.corrector.likely.offer()
        return context, settled

    def press(self, intent: Press, *, navigation: bool = False) -> None:
        super().press(intent, navigation=navigation)
        self.bench.corrector.likely.offer()  # as a session does

    def hearings(self, audio: Samples, context: Context) -> tuple[Recognition, Recognition]:
        """Return the first hearing and the settled one. With one pass, they are the same."""
        service = self.service
        first = service.recognise(audio, context)
        settled = service.settle([Burst(audio, first)], context) if service.load_second_pass() else None
        return first, settled or first

    def wrong(self, text: str) -> list[Fix]:
        return all_stretches(text, self.reference, self.language)

    def is_offered(self, fix: Fix) -> bool:
        """Whether the whole fix is among the first five at the stretch's first word. No key is used."""
        text = self.text
        options = self.timed(lambda: self.bench.corrector.options_at(self.word_position(fix)))
        return any(self._left(self._after(option)) <= self._left(fix.applied(text)) for option in options[:5])

    def correct(self) -> None:
        for _ in range(4 * len(self.reference)):  # a few rounds gain a key, unless a second search undoes it
            if not (fixes := self.wrong(self.text)):
                break
            if not self._take_what_is_shown():
                self._fix_the_nearest(fixes)
        self.bench.corrector.close()  # as confirming does

    def _take_what_is_shown(self) -> bool:
        """Take a fix from the lower pane, if one there saves keys."""
        corrector = self.bench.corrector
        shown: list[tuple[Option, Press]] = [
            (fix, partial(corrector.pick, number)) for number, fix in corrector.fixes.items()
        ]
        if not (corrector.choices or (corrector.labels and corrector.fixes)):
            shown += [(Option(x.start, x.end, x.text), corrector.put_back) for x in corrector.reversals[:1]]
        if not shown:
            return False
        option, press = min(shown, key=lambda pair: self._to_go(self._after(pair[0])))
        if self._to_go(self._after(option)) + 1 >= self._to_go(self.text):
            return False
        self.press(press)
        return True

    def _fix_the_nearest(self, fixes: list[Fix]) -> None:
        corrector, text = self.bench.corrector, self.text
        fix, presses = min(((fix, self._approach(fix)) for fix in fixes), key=lambda way: len(way[1]))
        several = len(fixes) > 1 and bool(presses) and not (self._has_looked or corrector.fixes)
        if not corrector.labels and (several or corrector.show_labels in presses):
            self.press(corrector.show_labels, navigation=True)
            self._has_looked = True
            return
        for press in presses:
            self.press(press, navigation=True)
        if self.text != text:
            return
        if not corrector.choices and len(self._keys_for(fix)) >= _WORTH_A_LOOK and text.strip():
            self.press(corrector.list_choices)
        left = [1 + self._to_go(self._after(option)) for option in corrector.choices]
        if left and min(left) <= len(self._keys_for(fix)) + self._to_go(fix.applied(text)):
            self.press(partial(corrector.pick, left.index(min(left)) + 1))
        elif self.text == text:
            self._by_hand(fix)

    def _after(self, option: Option) -> str:
        return Fix(option.start, option.end, option.text).applied(self.text)

    def _left(self, text: str) -> int:
        """The keys that remain, without the moves between stretches."""
        return sum(len(fewest_keys(text, fix.end, [fix])) for fix in self.wrong(text))

    def _to_go(self, text: str) -> int:
        """The keys that remain, with those that reach each stretch."""
        return self._left(text) + _REACHING * len(self.wrong(text))

    def _approach(self, fix: Fix) -> list[Press]:
        """The keys that reach a stretch: from mark to mark, or by its label. None if it is at hand."""
        corrector, editor = self.bench.corrector, self.editor
        if len(self._keys_for(fix)) <= _REACHING:
            return []
        if corrector.labels:
            return [partial(self._jump, fix)]
        behind, passed = (sum(word.start < edge for word in corrector.doubts) for edge in editor.selection)
        for press, n in ((corrector.next_doubt, passed), (corrector.previous_doubt, behind - 1)):
            word = corrector.doubts[n % len(corrector.doubts)] if corrector.doubts else None
            if word and word.start <= self.word_position(fix) <= word.end:
                return [press]
        if fix.start <= editor.cursor <= fix.end:
            return []
        return [corrector.show_labels, partial(self._jump, fix)]

    def word_position(self, fix: Fix) -> int:
        """Where the word is that a fix belongs to. A mark belongs to the word in front of it."""
        text = self.text
        old = text[fix.start : fix.end].strip()
        if not (old or fix.text).strip()[:1].isalnum() and fix.start:
            return len(text[: fix.start].rstrip())
        return fix.start + 1 if text.startswith(" ", fix.start) else fix.start

    def _jump(self, fix: Fix) -> None:
        labels, at = self.bench.corrector.labels, self.word_position(fix)

        def distance(label: Label) -> int:
            return max(label.start - at, at - label.end, 0)

        self.bench.corrector.jump(min(labels, key=lambda key: distance(labels[key])))

    def _keys_for(self, fix: Fix) -> list[Key]:
        """Plan to edit the stretch, or to delete or type over the selected word if that is quicker."""
        editor, text = self.editor, self.text
        if not editor.selected:
            return fewest_keys(text, editor.cursor, [fix])
        ends = zip((Motion.LEFT, Motion.RIGHT), editor.selection, strict=True)
        ways: list[list[Key]] = [[("move", motion), *fewest_keys(text, at, [fix])] for motion, at in ends]
        start, end = editor.selection
        if fix.start <= start and end <= fix.end:
            rest = Fix(fix.start, fix.end - (end - start), fix.text)
            ways.append([("delete", Motion.LEFT), *fewest_keys(text[:start] + text[end:], start, [rest])])
        if fix.start == start and end <= fix.end and fix.text:
            typed = Fix(start, end, fix.text[0]).applied(text)
            rest = Fix(start + 1, fix.end - (end - start) + 1, fix.text[1:])
            ways.append([("type", fix.text[0]), *fewest_keys(typed, start + 1, [rest])])
        return min(ways, key=len)

    def _by_hand(self, fix: Fix) -> None:
        """Press the planned keys. The ghost finishes words."""
        editor, autocomplete, keys = self.editor, self.bench.autocomplete, self._keys_for(fix)
        corrector = self.bench.corrector
        if keys[0][0] == "type" and (corrector.labels or str(keys[0][1]) in map(str, corrector.numbered)):
            self.press(corrector.close)  # or the character would be taken for a choice
        while keys:
            ghost = autocomplete.ghost if editor.cursor < len(self.text) else ""
            if len(ghost) > 1 and keys[: len(ghost)] == [("type", character) for character in ghost]:
                self.press(autocomplete.accept)
                del keys[: len(ghost)]
            else:
                self.strike(keys.pop(0))
