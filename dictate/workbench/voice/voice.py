"""What an utterance does: it is a command, or it is dictation."""

from typing import Any

from dictate.audio.samples import RATE
from dictate.documents import tags
from dictate.errors import InputError
from dictate.language.commands import ITEM_KINDS, Action, Command, parse_command
from dictate.language.sound import sound
from dictate.language.tokens import tokenize
from dictate.speech.protocol import Utterance
from dictate.workbench.bench import Workbench
from dictate.workbench.editing.inserting import insert, insert_item
from dictate.workbench.editing.tagging import place_tag
from dictate.workbench.editing.words import Motion, core, masked, with_a_space, words_of
from dictate.workbench.events import Kind
from dictate.workbench.jobfile import Spoken
from dictate.workbench.voice.dictation import Dictation

# Continuous mode. Shares of the expected length, in words:
NEARLY_ALL = 0.7  # enough, if the last word is also an expected last word
ALL = 1.0


class Voice:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._editor = bench, bench.editor
        self.dictation = Dictation(bench.editor, bench.aids)
        self._left: int | None = None  # the id of the segment that continuous mode has just moved on from
        self._written_at = -1  # the editor's step at which the last utterance was written at the cursor

    def hear(self, said: Utterance, segment: int | None = None, *, at_end: bool = False) -> None:
        """Record an utterance in the job, and obey it or write it.

        When the speech began, `segment` was the current one's id, and the cursor was `at_end` or not."""
        bench, editor, job = self._bench, self._editor, self._bench.job
        if not (said.recognition.words or said.recognition.dropped):
            return
        index = job.position.get(segment or 0, editor.index)
        command, index = self._parse(said.recognition.text, index)
        seconds, action = len(said.audio) / RATE, command.action.value if command else ""
        spoken = Spoken(0, job.segments[index].id, seconds, said.context, said.recognition, action)
        utterance = job.record(spoken, said.audio if bench.preferences.keep_audio else None)
        self._written_at = -1
        editor.log(Kind.SPEECH, ago=seconds, utterance=utterance)
        if command:
            editor.go(index)
            self._obey(command)
        elif index != editor.index:
            with editor.visiting(index):
                self.dictation.add(said, utterance)
            if said.recognition.words:
                editor.tell(f"Your last words went into segment {index + 1}. Check it and confirm it.")
        elif at_end and not editor.at_end:
            with editor.appending():
                self.dictation.add(said, utterance)
        else:
            self.dictation.add(said, utterance)
            if said.recognition.words:
                self._written_at = editor.steps

    def move_on_if_complete(self) -> None:
        """In continuous mode, confirm a translation that the last burst completed. Call it after the join."""
        bench, editor = self._bench, self._editor
        if bench.preferences.continuous and self._written_at == editor.steps and self._sounds_complete():
            self._left = editor.segment.id
            editor.seal()
            bench.confirm()

    def warm(self) -> None:
        """Load the language's rules, so that the first utterance need not wait for them."""
        parse_command("a", self._bench.job.info.target_language)

    def asks_for(self, said: Utterance, action: Action) -> bool:
        """Tell whether an utterance has the form of a command that names no words."""
        command = parse_command(said.recognition.text, self._bench.job.info.target_language)
        return command is not None and command.action is action

    def _parse(self, heard: str, index: int) -> tuple[Command | None, int]:
        """Find the command, and the segment that it is about. After continuous mode has moved on, a
        correction is still about the sentence that was just spoken."""
        job, editor = self._bench.job, self._editor
        language, left = job.info.target_language, job.position.get(self._left or 0)
        if left is not None and left != index and not editor.recognised(0, len(editor.segment.target)):
            command = parse_command(heard, language, masked(job.segments[left].target, " "))
            if command and (command.span or command.action is Action.SCRATCH):
                return command, left
        text = masked(job.segments[index].target, " ")
        with editor.visiting(index):
            command = parse_command(
                heard,
                language,
                text,
                editor.cursor,
                self._bench.aids.known,
                source=tags.strip(editor.segment.source),
                source_language=job.info.source_language,
            )
        return command, index

    def _obey(self, command: Command) -> None:
        bench, editor = self._bench, self._editor
        match command.action:
            case Action.NEXT | Action.PREVIOUS:
                self._left = None
                editor.go(editor.index + (1 if command.action is Action.NEXT else -1))
            case Action.CONFIRM:
                bench.confirm()
            case Action.UNDO:
                editor.undo()
            case Action.REDO:
                editor.redo()
            case Action.RESTORE:
                bench.put_back()
            case Action.PAUSE:
                bench.pause()
            case Action.RESUME:
                editor.tell("The clock is already running.")
            case Action.END:
                editor.move(Motion.END)
            case Action.TAG:
                place_tag(editor, command.number or None, Kind.COMMAND)
            case Action.TAG_AROUND:
                editor.select(*self._named(command))
                place_tag(editor, command.number or None, Kind.COMMAND)
                editor.rest()
            case Action.GO_TO:
                if command.number > len(bench.job.segments):
                    raise InputError(f"There is no segment {command.number}.")
                self._left = None
                editor.go(command.number - 1)
            case Action.TAKE_MATCH:
                self._take_match(command.number or 1)
            case Action.MACRO:
                insert(editor, command.macro, editor.selection, Kind.COMMAND, "macro")
            case action if action in ITEM_KINDS:
                insert_item(editor, ITEM_KINDS[action], Kind.COMMAND)
            case Action.CHOOSE:
                if not bench.corrector.numbered:
                    bench.corrector.list_suggestions()
                bench.corrector.pick(command.number)
                editor.rest()
            case Action.CORRECT if not command.span and (bench.corrector.choices or not editor.selected):
                bench.corrector.next_doubt()
            case Action.SELECT | Action.CORRECT:
                editor.select(*self._named(command))
                bench.corrector.list_choices()
            case Action.SCRATCH if not editor.selected and self.dictation.scratch():
                pass
            case _:
                self._edit(command)

    def _take_match(self, number: int) -> None:
        bench = self._bench
        matches = [
            at for at, each in enumerate(bench.aids.suggestions, 1) if each.match or each.label.endswith("%")
        ]
        if number > len(matches):
            raise InputError("The memory has no such match for this segment.")
        bench.corrector.list_suggestions()
        bench.corrector.pick(matches[number - 1])
        self._editor.rest()

    def _edit(self, command: Command) -> None:
        editor, action, words = self._editor, command.action, self._respelt(command)
        target = editor.segment.target
        start, end = editor.selection if action is Action.SPELL else self._named(command)
        fix = editor.recognised(start - 1, end + 1) if end > start else editor.owed > 0
        fields: dict[str, Any] = {"fix": fix, "detail": action.value}
        match action:
            case Action.DELETE | Action.SCRATCH:
                editor.splice(Kind.COMMAND, *with_a_space(target, start, end), "", **fields)
                if not target[end:].strip(".!?… "):
                    return  # what is said next takes the place of what was deleted
            case Action.CAPITALISE | Action.LOWERCASE:
                text = target[start:end].lower()
                if action is Action.CAPITALISE:
                    text = " ".join(_capitalised(word) for word in target[start:end].split(" "))
                editor.splice(Kind.COMMAND, start, end, text, **fields)
            case Action.SPELL:
                spelt = (
                    _capitalised(command.text)
                    if target[start : start + 1].isupper() and end > start
                    else command.text
                )
                if end > start:
                    editor.splice(Kind.COMMAND, start, end, spelt, **fields)
                else:
                    self.dictation.insert([spelt], start, end, **fields)
            case Action.REPLACE:
                self.dictation.insert(words, start, end, **fields)
            case _:
                at = start if action is Action.INSERT_BEFORE else end
                if not words:
                    editor.select(at, at)
                    return
                self.dictation.insert(words, at, at, **fields)
        editor.rest()

    def _respelt(self, command: Command) -> list[str]:
        """Choose among the homophones of a command's new words, which are heard out of context.
        One that the MT has, and the text lacks, is the likeliest."""
        language, present = self._editor.job.info.target_language, tokenize(self._editor.segment.target)
        expected = tokenize(" ".join(self._bench.aids.translations))
        missing = {sound(word, language): word for word in reversed(expected) if word not in present}
        return [
            word if word in expected or not word.islower() else missing.get(sound(word, language), word)
            for word in command.text.split()
        ]

    def _named(self, command: Command) -> tuple[int, int]:
        """Find the words that a command names. "That" is the selection, the last burst or the last word."""
        editor, target = self._editor, self._editor.segment.target
        if command.span or editor.selected:
            return command.span or editor.selection
        burst = self.dictation.latest()
        if burst and command.action in (Action.SELECT, Action.DELETE):
            return core(target, *burst)
        if words := words_of(target[: editor.cursor]):
            return core(target, words[-1].start, words[-1].end)
        raise InputError("There are no words here for that command.")

    def _sounds_complete(self) -> bool:
        editor = self._editor
        if editor.last is not Kind.DICTATE or not editor.at_end:
            return False
        words = tokenize(tags.strip(editor.segment.target))
        expected = [
            tokenize(text) for text in self._bench.aids.translations or [tags.strip(editor.segment.source)]
        ]
        endings = {word for text in expected for word in text[-1:]}
        share = NEARLY_ALL if endings.intersection(words[-1:]) else ALL
        return len(words) >= share * len(expected[0])


def _capitalised(word: str) -> str:
    """Capitalise a word, but not the elided article of "l’europe"."""
    head, apostrophe, tail = word.replace("'", "’").partition("’")
    at = len(head) + 1 if apostrophe and len(head) == 1 and len(tail) > 2 else 0
    return word[:at] + word[at : at + 1].upper() + word[at + 1 :]
