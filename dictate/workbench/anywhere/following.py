"""Following the translator from source to source, and handing each utterance to the right row."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from dictate.evidence.context import Context
from dictate.language.commands import Command
from dictate.language.schema import Action
from dictate.resources.hints import Hints
from dictate.speech.protocol import SpeechBegan, StreamEvent, Utterance
from dictate.workbench.anywhere import rows
from dictate.workbench.anywhere.output import Output
from dictate.workbench.anywhere.routing import InterceptedModels, Place, Routed, route
from dictate.workbench.anywhere.sources import Sources
from dictate.workbench.following import UNAIDED
from dictate.workbench.library import LANE
from dictate.workbench.session import Session

_AHEAD = 4  # sources that the MT translates in advance
_MOVES = (Action.NEXT, Action.PREVIOUS, Action.GO_TO, Action.CONFIRM)  # of the bookmark, not of the editor


class Following:
    """Utterances go to the workbench one at a time, since each changes what the next may continue."""

    def __init__(
        self,
        session: Session,
        models: InterceptedModels,
        sources: Sources,
        output: Output,
        focus: Callable[[], Hashable],
    ) -> None:
        self._session, self._bench, self._tasks = session, session.bench, session.bench.aids.tasks
        self._models, self._sources, self._output, self._focus = models, sources, output, focus
        self._windows: dict[int, Hashable] = {}  # that had the focus, by the id of unfinished speech
        self._arrivals: deque[Utterance] = deque()
        self._routed: deque[tuple[Routed, Hashable]] = deque()
        self._working = False  # an utterance is being routed or passed on
        self._open = False  # more speech may continue the current row
        self._position: int | None = None  # of the open row's source
        self._predicted: Place | None = None
        self._announced = ""
        models.intercept, models.is_routing = self._intercept, self._is_routing

    def follow(self) -> None:
        """Start whatever is due. Call it after each intent."""
        if self._working or self._session.speech_input.busy:
            return
        if self._routed or self._arrivals:
            self._working = True
            self._tasks.post(self._enter if self._routed else self._route)
        elif self._session.speech_input.loaded and (place := self._place()) != self._predicted:
            self._predicted = place
            self._tasks.run("following", partial(self._predict, place), self._expect, latest="prediction")

    def announce(self, source: str, *, certain: bool = False) -> None:
        """Expect a source next. A plug-in's word is not `certain`, and it often repeats itself."""
        if source.strip() and (certain or source != self._announced):
            self._announced = source
            self._close_row()
            self._sources.expect(self._sources.announce(source, certain=certain))

    def touched(self) -> None:
        """Take a key or a click after a whole translation as the end of it."""
        position = self._position
        unfinished = (
            position is not None and self._models.expected.source == self._bench.editor.segment.source
        )
        if not unfinished:
            self._close_row()

    def _intercept(self, event: StreamEvent) -> None:
        match event:
            case SpeechBegan():
                self._windows[event.id] = self._focus()
            case Utterance():
                self._tasks.post(partial(self._arrivals.append, event))
            case _:
                self._models.pass_on(event)

    def _is_routing(self) -> bool:
        return bool(self._windows or self._routed or self._working)

    def _place(self) -> Place:
        open_text = self._bench.editor.segment.target if self._open else ""
        return Place(self._sources.segments, self._sources.bookmark, open_text)

    def _predict(self, place: Place) -> Context:
        """Find what new speech would translate, and have the MT work ahead from there."""
        if not place.segments:
            return replace(UNAIDED, before=place.open_text)
        located = self._models.models.locate(place.segments, [place.words, []], place.bookmark)
        current = located.takes[-1].segment if located.takes else None
        position = current if located.expected is None else located.expected  # the last may yet go on
        if position is None:
            return UNAIDED
        self._models.models.look_ahead(place.segments[position : position + _AHEAD])
        return replace(place.segments[position], before=place.open_text if position == current else "")

    def _expect(self, context: Context) -> None:
        def add_hints(hints: Hints) -> None:
            if self._models.expected is context:
                self._models.expected = replace(context, hints=self._sources.with_file_texts(hints, context))

        self._models.expected = context
        if context.source:
            self._tasks.run(LANE, lambda: self._bench.library.resources.hints(context.source), add_hints)

    def _route(self) -> None:
        utterance, place, bench = self._arrivals.popleft(), self._place(), self._bench
        target, language, paused = bench.editor.segment.target, bench.job.info.target_language, bench.away

        def work() -> None:
            # If the models fail, the words still count.
            parts = [Routed(utterance, None if paused else UNAIDED)]
            try:
                if not paused:
                    parts = route(utterance, place, target, language, self._models.models)
            finally:
                self._tasks.post(partial(self._queue, parts, utterance.id))

        self._tasks.run("following", work)

    def _queue(self, parts: list[Routed], utterance: int) -> None:
        window = self._windows.pop(utterance, None)
        self._routed += [(part, window) for part in parts]
        self._working = False

    def _enter(self) -> None:
        """Go to the row of the oldest part, and pass it on once the workbench has noticed the move."""
        part, self._output.window = self._routed.popleft()
        self._tasks.post(partial(self._await_hints, part))
        if part.command and part.command.action in _MOVES:
            self._obey(part.command)
        elif part.source and part.utterance.recognition.words:
            if part.continues:
                self._relabel(part.source)
            else:
                self._close_row()
                rows.enter_row(self._bench.editor, part.source)
                self._output.open_row()
            segments = self._sources.segments
            self._position = segments.index(part.source) if part.source in segments else None
            self._open = True

    def _relabel(self, source: Context) -> None:
        """Give the open row the source that its later words point to, also for hearing it again."""
        editor, runs = self._bench.editor, self._session.speech_input.voice.dictation.runs
        if editor.segment.source != source.source:
            for hearing in runs.keys() & editor.segment.hearings:
                context = replace(source, before=runs[hearing].context.before)
                runs[hearing] = replace(runs[hearing], context=context)
        rows.relabel_row(editor, source)

    def _await_hints(self, part: Routed) -> None:
        """Let speech that must be heard again wait for its source's memory matches and terms."""
        if part.source and part.source.source != part.utterance.context.source:
            self._tasks.run(LANE, lambda: part, self._pass_on)
        else:
            self._pass_on(part)

    def _pass_on(self, part: Routed) -> None:
        utterance = part.utterance
        if part.command and part.command.action in _MOVES:
            self._session.speech_input.live = ""
        else:
            if part.source is None:  # or the workbench would hear it again, for having another source
                utterance = replace(utterance, context=self._bench.aids.context())
            self._models.pass_on(SpeechBegan(utterance.id, utterance.context))
            self._models.pass_on(utterance)
        self._tasks.post(partial(setattr, self, "_working", False))

    def _obey(self, command: Command) -> None:
        """Move the bookmark. Moving in the other program is left to its own keys."""
        here = self._sources.bookmark.last + 1 if self._position is None else self._position
        self._close_row()
        if command.action is Action.CONFIRM:
            rows.finish_row(self._bench.editor)
        elif self._sources.segments:
            wanted = {Action.NEXT: here + 1, Action.PREVIOUS: here - 1}.get(
                command.action, command.number - 1
            )
            self._sources.expect(min(max(wanted, 0), len(self._sources.segments) - 1))

    def _close_row(self) -> None:
        if self._position is not None:
            self._sources.move_past(self._position)
        self._open, self._position = False, None
