"""A sitting of `dictate anywhere`: the session, the global keys, and the ways of learning the source."""

import threading
import time
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, cast

from dictate.desktop.interface import DIGITS, ESCAPE, FUNCTION_KEYS, Desktop
from dictate.errors import InputError, ModelError, explained
from dictate.speech.protocol import Models
from dictate.workbench.anywhere import rows
from dictate.workbench.anywhere.following import Following
from dictate.workbench.anywhere.output import Output
from dictate.workbench.anywhere.routing import InterceptedModels
from dictate.workbench.anywhere.sources import LONGEST, Sources
from dictate.workbench.anywhere.typist import Typist
from dictate.workbench.bench import Workbench
from dictate.workbench.events import Kind
from dictate.workbench.following import UNAIDED
from dictate.workbench.job.job import Job
from dictate.workbench.library import Library
from dictate.workbench.preferences import Preferences
from dictate.workbench.session import Intent, Session
from dictate.workbench.tasks import Threads
from dictate.workbench.voice.speech_input import AudioSource, SpeechInput, microphone

if TYPE_CHECKING:
    from dictate.resources.resources import Resources

HOLD_S = 0.5  # the talk key is being held, not tapped, from this long on
_CHORD = 3  # keys after a dictation that may only confirm it and move on; more are a correction
_LOGGED_S = 1.0  # between two notes that keys were pressed, so that the log holds no rhythm of typing
_RECALLED = 3  # rows whose second hearings stay on show
_MT_S = 60.0  # that a tool is kept waiting for a translation


@dataclass(frozen=True)
class Hotkeys:
    """The `[anywhere]` table of the settings file."""

    talk: str = "f9"
    source: str = "f8"
    doubt: str = "f7"
    insert: str = "f10"

    @property
    def names(self) -> tuple[str, ...]:
        return astuple(self)

    def check(self) -> None:
        keys = self.names
        if len(set(keys)) < len(keys) or not set(keys) <= set(FUNCTION_KEYS):
            raise InputError("The [anywhere] settings need four different keys, from f1 to f20.")


class Sitting:
    """A front end drives it as it would a `Session`. The desktop must already capture the hotkeys."""

    def __init__(
        self,
        job: Job,
        resources: Callable[[], "Resources"],
        models: Models,
        preferences: Preferences,
        desktop: Desktop,
        sources: Sources,
        hotkeys: Hotkeys,
        audio: Callable[[SpeechInput], AudioSource] = microphone,
    ) -> None:
        self.hotkeys, self._desktop, self._watched = hotkeys, desktop, sources.watched
        self.models, self._tasks = InterceptedModels(models), Threads()
        preferences = replace(preferences, speech=True, listen=False, continuous=False)
        preferences = replace(preferences, prefill=False, completions=0, proofread=False)  # an editor's aids
        self.bench = Workbench(job, Library(resources), cast(Models, self.models), preferences, self._tasks)
        self.session = Session(self.bench, self._tasks, audio)
        self.bench.warnings.announces = False  # a row's number means nothing here; see `second_hearings`
        self._typist = Typist(desktop)
        self.output = Output(self.bench, desktop, self._typist)
        self.following = Following(self.session, self.models, sources, self.output, desktop.focus)
        self._down: dict[str, float] = {}  # the hotkeys that are down, with when each was pressed
        self._talk_began = False  # the talk key's last press switched the microphone on
        self._keys = 0  # pressed since the last dictation
        self._dictation = 0  # the editor's step at which they were last counted
        self._gating = threading.Lock()
        self._listing = False  # the digits are captured

    def attach(self, schedule: Callable[[Intent], object], on_change: Callable[[], None]) -> None:
        def after_intent() -> None:
            self._follow()
            on_change()

        def guarded(intent: Intent) -> None:
            self._let_go()
            intent()

        self.session.attach(lambda intent: schedule(partial(guarded, intent)), after_intent)

    @property
    def second_hearings(self) -> list[str]:
        """What the large model heard otherwise in the last few rows, too late to retype it."""
        findings = (
            each for row in self.bench.job.segments[-_RECALLED:] for each in self.bench.warnings.of(row)
        )
        return [finding.message for finding in findings if finding.kind == "hearing"]

    def start(self) -> None:
        self._desktop.watch(self)
        self.session.start()

    def poll(self) -> None:
        self.session.poll()
        if watched := self._watched:
            self.session.act(lambda: self.following.announce(watched.changed_text(), certain=True))

    def notify(self, notice: str) -> None:
        """Show a notice. Any thread may call it."""
        self._tasks.post(partial(self.session.report, notice))

    def translate(self, source: str) -> str:
        """Expect a source that a tool has sent, and wait for its MT. Any thread may call it."""
        if len(source) > LONGEST:
            raise InputError(f"A segment may have up to {LONGEST:,} characters.")
        self._tasks.post(partial(self.following.announce, source))
        context, deadline = replace(UNAIDED, source=" ".join(source.split())), time.monotonic() + _MT_S
        while not (translations := self.models.translations(context)):
            if self.models.unaided or time.monotonic() > deadline:
                raise ModelError("dictate has no machine translation for this segment.")
            if self.session.speech_input.loaded:
                self.models.models.look_ahead([context])
            time.sleep(0.1)
        return str(translations[0].text)

    def close(self) -> None:
        self._typist.close()
        try:
            rows.finish_row(self.bench.editor)
        finally:
            self.session.close()

    # The desktop's thread

    def hotkey(self, key: str, *, down: bool) -> None:
        if down and key not in self._down:
            self._down[key] = time.monotonic()
            self._gate_typing()
            if key in self.hotkeys.names:
                self._tasks.post(partial(self._pressed, key))
        elif not down and key in self._down:
            held = time.monotonic() - self._down.pop(key)
            self._gate_typing()
            if key not in self.hotkeys.names:  # only now: given back while down, it would repeat in the tool
                self._tasks.post(partial(self._pressed, key))
            elif key == self.hotkeys.talk and held >= HOLD_S:
                self._tasks.post(self._talk_released)

    def touched(self, *, by_key: bool) -> None:
        self._typist.touch()
        self._tasks.post(partial(self._touched, by_key=by_key))

    def _gate_typing(self) -> None:
        """Hold typing back while a hotkey is down or the digits are captured, which would swallow it."""
        with self._gating:
            if self._down or self._listing:
                self._typist.hands_off.clear()
            else:
                self._typist.hands_off.set()

    # The front end's thread

    def _let_go(self) -> None:
        """Once the row is out of reach, have a later hearing reported, as for a confirmed segment."""
        if hearings := self.bench.editor.segment.hearings:
            delivered = self.session.speech_input.voice.dictation.delivered
            runs = {hearing.utterances[0] for hearing in hearings}
            if not (runs <= delivered or self.output.is_in_reach()):
                delivered |= runs

    def _pressed(self, key: str) -> None:
        corrector, speech_input = self.bench.corrector, self.session.speech_input
        if key == self.hotkeys.talk:
            if self.bench.away:
                self.bench.resume()
            self._talk_began = not speech_input.listening
            speech_input.switch()
        elif key == self.hotkeys.source:
            self._tasks.run("selection", self._desktop.selected_text, self._selected)
        elif key == self.hotkeys.insert:
            self.output.type_waiting()
        elif key == self.hotkeys.doubt:
            self.output.require_reach()
            if not corrector.doubts:
                raise InputError("No word is doubtful. To correct another, name it in a voice command.")
            corrector.next_doubt()
        else:
            if key != ESCAPE:
                corrector.pick(int(key))
            self._close_list()

    def _talk_released(self) -> None:
        if self._talk_began:
            self.session.speech_input.switch()

    def _selected(self, text: str) -> None:
        if not text.strip():
            raise InputError("No text is selected, or this program does not share its selection.")
        self.following.announce(text, certain=True)

    def _touched(self, *, by_key: bool) -> None:
        job, editor = self.bench.job, self.bench.editor
        self._close_list()
        self.following.touched()
        if editor.steps != self._dictation:
            self._dictation, self._keys = editor.steps, 0
        if by_key:
            self._keys += 1
        if self._keys > _CHORD and not self.bench.away and job.now() - job.clock.time >= _LOGGED_S:
            job.log(Kind.TYPE, editor.segment.id, fix=bool(editor.segment.target))

    def _close_list(self) -> None:
        self.bench.corrector.close()
        self.bench.editor.rest()

    def _follow(self) -> None:
        try:
            self.output.follow()
            if (listing := bool(self.bench.corrector.choices)) != self._listing:
                self._listing = listing
                self._desktop.capture([*self.hotkeys.names, *((*DIGITS, ESCAPE) if listing else ())])
                self._gate_typing()
        except Exception as error:
            self.session.tell(str(explained(error)))
        self.following.follow()
