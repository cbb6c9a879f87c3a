"""Hearing a recording, following it through the document, and writing each take into its segment."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dictate.audio.endpointing import Chunk
from dictate.audio.samples import RATE, Samples
from dictate.evidence.context import Context
from dictate.language.commands import Action, parse_command
from dictate.language.writing import write
from dictate.speech.following.similarity import letters
from dictate.speech.following.takes import Take
from dictate.speech.protocol import Burst, Utterance
from dictate.speech.recogniser import continued
from dictate.speech.results import Recognition
from dictate.speech.service import ModelService
from dictate.workbench.bench import Workbench
from dictate.workbench.drafted import Drafted, Unplaced
from dictate.workbench.drafting.hearing import TwoHearings
from dictate.workbench.drafting.tape import AudioFile, Stretch, Tape, chunks
from dictate.workbench.editing.words import plain
from dictate.workbench.events import PREFILLED, Kind, Origin
from dictate.workbench.following import UNAIDED, context_of, job_tracker, source_of
from dictate.workbench.job.job import steady_time
from dictate.workbench.jobfile import Spoken
from dictate.workbench.segment import Option, Segment
from dictate.workbench.voice.dictation import Dictation

_OPEN_TAKES = 2  # a take is written once this many have followed it
_VERSION = 0.5  # the probability given to another version of a whole translation
_HABITS = (Action.NEXT, Action.PREVIOUS, Action.CONFIRM, Action.SCRATCH)
_NOT_BY_HAND = PREFILLED | {Origin.DICTATED, Origin.AUTOMATIC}


class RecordingTime:
    """A job's clock that runs through the recordings, as if they had just been spoken."""

    def __init__(self, seconds: float) -> None:
        self.now = steady_time() - seconds

    def __call__(self) -> float:
        return self.now


class _Settling(NamedTuple):
    """A take whose segment is decided, and whose text is on its way."""

    take: Take
    stretches: list[Stretch]
    context: Context
    heard: Future[Recognition]


class Drafter:
    """Drafts from one recording. Each take is stored together with how far the recording has been used."""

    def __init__(
        self,
        bench: Workbench,
        models: ModelService,
        time: RecordingTime,
        recording: AudioFile,
        progress: Drafted,
    ) -> None:
        self._bench, self._time, self._recording = bench, time, recording
        self._job, self._editor, self._models = bench.job, bench.editor, models
        self.progress = progress
        self._origin = time.now - progress.seconds  # the time at which the recording began
        self._tracker = job_tracker(bench, self._job.position.get(progress.segment, -1))
        self._expected = self._tracker.add([])  # the segment that the next chunk most likely translates
        self._tape = Tape()
        self._hearings = TwoHearings(models)
        self._settler = ThreadPoolExecutor(1, "settler")
        self._settling: _Settling | None = None

    def run(self, on_progress: Callable[[float], None]) -> None:
        """Draft the rest of the recording. `on_progress` is told how many of its seconds have been heard."""
        first = round(self.progress.seconds * RATE)
        with self._settler:
            try:
                for chunk in chunks(self._recording.path, first, self._expected_seconds):
                    self._follow(chunk)
                    on_progress(chunk.span[1] / RATE)
                self._use(self._tracker.release(keep=0))
            finally:
                self._finish_take()
        self._time.now = self._origin + self._recording.seconds
        self._store(self._recording.seconds)

    def _follow(self, chunk: Chunk) -> None:
        """Give a chunk its first hearing, and pass on the takes that are then final."""
        context = self._context()
        self._look_ahead()
        heard = self._hearings.sketch(chunk.audio, context)
        if self._is_command(heard, context):
            self._use(self._tracker.release(keep=0))
            self._finish_take()
            self._list([Stretch(chunk)], heard, "a voice command, not obeyed")
            self._store(min(chunk.span[1] / RATE, self._recording.seconds))
        elif heard.words:
            self._tape.add(chunk, heard)
            self._expected = self._tracker.add([word.text for word in heard.words])
            self._use(self._tracker.release(keep=_OPEN_TAKES))

    def _look_ahead(self) -> None:
        """Have the MT work on the next segment while this one is heard. A jump would waste any more."""
        if (expected := self._expected) is not None:
            self._models.look_ahead(list(map(source_of, self._job.segments[expected : expected + 2])))

    def _expected_seconds(self) -> float:
        """Estimate how long the rest of the expected segment will take to say."""
        context = self._context()
        return self._tape.pace * max(letters(context.source) - letters(context.before), 0)

    def _context(self) -> Context:
        """Return what the next chunk is expected to continue."""
        if (index := self._expected) is None:
            return UNAIDED
        takes = self._tracker.takes
        before = self._tape.text(takes[-1].start) if takes and takes[-1].segment == index else ""
        return replace(context_of(self._bench, index), before=before)

    def _is_command(self, heard: Recognition, context: Context) -> bool:
        """Tell whether a chunk is one of the commands that a habit of dictating brings into a recording."""
        known = [translation.text for translation in self._models.translations(context)]
        command = parse_command(heard.text, self._job.info.target_language, known=known)
        return command is not None and command.action in _HABITS

    def _use(self, takes: list[Take]) -> None:
        """Have each take settled while the recording is heard on. Only one is under way at a time."""
        for take in takes:
            self._finish_take()
            stretches = self._tape.remove(take.start, take.end)
            context = UNAIDED if take.segment is None else self._final_context(take.segment, take.share)
            heard = self._settler.submit(self._hear, stretches, context)
            self._settling = _Settling(take, stretches, context, heard)

    def _finish_take(self) -> None:
        """Wait for the take that is being settled, if one is, and store it."""
        if self._settling is None:
            return
        (take, stretches, context, heard), self._settling = self._settling, None
        if take.segment is None:
            self._list(stretches, heard.result(), "fits no segment")
        else:
            self._draft(take.segment, take.share, stretches, context, heard.result())
        self._store(min(stretches[-1].chunk.span[1] / RATE, self._recording.seconds))

    def _continues(self, segment: Segment, share: float) -> bool:
        """Tell whether a take completes one that was broken off, by a remark say, or else replaces it."""
        return segment.id == self.progress.segment and abs(self.progress.share + share - 1) < abs(share - 1)

    def _final_context(self, index: int, share: float) -> Context:
        segment = self._job.segments[index]
        goes_on = self._continues(segment, share) and not _reason_to_keep(segment)
        return replace(context_of(self._bench, index), before=plain(segment.target) if goes_on else "")

    def _draft(
        self, index: int, share: float, stretches: list[Stretch], context: Context, heard: Recognition
    ) -> None:
        self._bench.go(index)
        self._bench.aids.poll()
        segment = self._editor.segment
        if self._continues(segment, share):
            share += self.progress.share
        if reason := _reason_to_keep(segment):
            self._list(stretches, heard, f"segment {index + 1} {reason}")
        elif write([word.text for word in heard.words], self._job.info.target_language).text:
            self._write(stretches, context, heard)
        else:
            self._list(stretches, heard, "nothing could be made of it")
        self.progress = replace(self.progress, segment=segment.id, share=share)

    def _hear(self, stretches: list[Stretch], context: Context) -> Recognition:
        """Give a take its settled text. That overrules a sketch that was made with another source."""
        bursts, here = [], context
        for stretch in stretches:
            heard, audio = stretch.recognition, _audio(stretch.chunk)
            if heard is None or context is UNAIDED:  # a remark must owe no word to a source
                heard = self._hearings.sketch(audio, here)
            bursts.append(Burst(audio, heard))
            here = continued(here, heard)
        return self._hearings.settle(bursts, context)

    def _write(self, stretches: list[Stretch], context: Context, heard: Recognition) -> None:
        editor, old = self._editor, self._editor.segment
        audio = np.concatenate([_audio(stretch.chunk) for stretch in stretches])
        spoken = Spoken(0, old.id, len(audio) / RATE, context, heard)
        utterance = self._job.record(spoken, audio if self._bench.preferences.keep_audio else None)
        editor.log(Kind.SPEECH, utterance=utterance)  # the take's time includes all since the last one's end
        self._time.now = self._origin + stretches[-1].chunk.span[1] / RATE
        versions = [
            option.text for option in old.options if (option.start, option.end) == (0, len(old.target))
        ]
        if old.target and not context.before:
            versions.insert(0, old.target)
            editor.splice(Kind.AUTO, 0, len(old.target), "", fix=False, detail="retake")
            self._job.put(replace(editor.segment, dictated="", options=()))
        editor.rest()
        Dictation(editor, self._bench.aids).add(Utterance(context, audio, heard), utterance)
        target = editor.segment.target
        others = [text for text in dict.fromkeys(versions) if text != target]
        self._job.put(editor.segment.hearing([], [Option(0, len(target), text, _VERSION) for text in others]))

    def _list(self, stretches: list[Stretch], heard: Recognition, reason: str) -> None:
        first = " ".join(stretch.recognition.text for stretch in stretches if stretch.recognition)
        if text := heard.text or first:
            start, end = stretches[0].chunk.start / RATE, stretches[-1].chunk.span[1] / RATE
            unplaced = Unplaced(round(start, 2), round(end, 2), text, reason)
            self.progress = replace(self.progress, unplaced=(*self.progress.unplaced, unplaced))

    def _store(self, seconds: float) -> None:
        self.progress = replace(self.progress, seconds=seconds)
        others = [each for each in self._job.info.recordings if each.digest != self.progress.digest]
        self._job.describe(replace(self._job.info, recordings=(*others, self.progress)))
        self._bench.settle()


def _audio(chunk: Chunk) -> Samples:
    return np.concatenate([chunk.audio, chunk.margin])


def _reason_to_keep(segment: Segment) -> str:
    """Say why a segment's translation must not be replaced, if it must not."""
    if segment.locked:
        return "is locked"
    if segment.confirmed:
        return "is confirmed"
    return "" if _NOT_BY_HAND.issuperset(segment.origins) else "has been edited by hand"
