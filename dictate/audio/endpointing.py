"""Endpointing: cutting a stream into utterances, and long ones into chunks to recognise on the way."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dictate.audio.activity import FRAME, Detector
from dictate.audio.samples import RATE, Samples


@dataclass(frozen=True)
class EndpointingOptions:
    """All in the detector's frames of 32 ms."""

    lead_frames: int = 14  # kept in front of speech, since the detector is late for a soft onset
    tail_frames: int = 4  # kept after speech; also the pause after which a chunk is recognised speculatively
    margin_frames: int = (
        10  # kept beyond the tail for a later pass, since a soft ending outlasts the detector
    )
    utterance_pause: int = 31  # ends an utterance
    long_chunk: int = (
        280  # Whisper hears short chunks worse, so only one this long is cut at a shorter pause:
    )
    long_chunk_pause: int = 12  # this one
    overlong_chunk: int = 560  # from this length on, any pause as long as the tail will do
    max_chunk: int = 780  # Whisper takes 30 s, with some silence at the end
    quiet_search: int = 160  # how far back the quietest moment is sought, when no pause came
    max_utterance: int = 3750  # two minutes, which bounds the audio that is held
    min_speech: int = 3  # less is a click or a breath


_DEFAULTS = EndpointingOptions()


@dataclass(frozen=True)
class Chunk:
    start: int  # samples since the stream began
    audio: Samples
    voiced: NDArray[np.bool_]  # for each frame
    margin: Samples = field(default_factory=lambda: np.zeros(0, np.float32))  # the silence after it, so far

    @property
    def seconds(self) -> float:
        return len(self.audio) / RATE

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.audio)


@dataclass(frozen=True)
class Cut:
    chunk: Chunk | None  # None if the chunks so far are all of the utterance
    ends_utterance: bool


class Endpointer:
    """Cuts depend on the sound alone, so a recording is cut as it would have been live."""

    def __init__(self, options: EndpointingOptions = _DEFAULTS, voiced: Iterable[bool] = ()) -> None:
        """`voiced` is the detector's verdict on the first frames, where that is already known."""
        self._known = deque(voiced)
        self._options = options
        self.long_chunk = options.long_chunk  # a caller that knows what will be said may change it
        self._rest: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._voiced: list[bool] = []
        self._first = 0  # the number of the first frame held
        self._silence = 0  # frames since the last voiced one
        self._began: int | None = None  # the first frame of the utterance under way

    @cached_property
    def _detector(self) -> Detector:
        return Detector()

    @property
    def speaking(self) -> bool:
        return self._began is not None

    @property
    def paused(self) -> bool:
        """If no more speech follows, the open chunk is already as it will be cut."""
        return self._silence >= self._options.tail_frames

    def feed(self, samples: Samples) -> Iterator[Cut]:
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) - len(samples) % FRAME
        self._rest = samples[whole:]
        for frame in samples[:whole].reshape(-1, FRAME):
            self._frames.append(frame)
            self._voiced.append(self._known.popleft() if self._known else self._detector.voiced(frame))
            self._silence = 0 if self._voiced[-1] else self._silence + 1
            if cut := self._step():
                yield cut

    def flush(self) -> Iterator[Cut]:
        yield from self.feed(np.zeros(-len(self._rest) % FRAME, np.float32))
        if self.speaking:
            yield self._cut(self._end(), ends_utterance=True)
        self._drop(len(self._frames))

    def open_chunk(self) -> Chunk | None:
        return self._chunk(self._end())

    def _step(self) -> Cut | None:
        options, length = self._options, len(self._frames)
        if not self.speaking and sum(self._voiced) >= options.min_speech:
            self._began = self._first
        ended = self._silence >= options.utterance_pause
        if self._began is None or not any(self._voiced):
            if self._silence >= options.lead_frames:
                self._drop(max(0, length - options.lead_frames))
            return self._cut(0, ends_utterance=True) if self.speaking and ended else None
        overlong = self._first + length - self._began > options.max_utterance
        if self._silence >= self._pause_needed(length - self._silence):
            return self._cut(self._end(), ends_utterance=overlong or ended)
        if length >= options.max_chunk:
            return self._cut(self._quietest_frame(), ends_utterance=overlong)
        return None

    def _pause_needed(self, length: int) -> int:
        """Return the pause that ends a chunk of this length."""
        options = self._options
        if length >= options.overlong_chunk:
            return options.tail_frames
        return options.long_chunk_pause if length >= self.long_chunk else options.utterance_pause

    def _quietest_frame(self) -> int:
        recent = self._frames[-self._options.quiet_search :]
        energy = np.convolve(np.square(recent).mean(axis=1), np.ones(3), "valid")
        return len(self._frames) - len(recent) + int(energy.argmin()) + 2

    def _end(self) -> int:
        return max(0, len(self._frames) - max(0, self._silence - self._options.tail_frames))

    def _chunk(self, end: int) -> Chunk | None:
        if sum(self._voiced[:end]) < self._options.min_speech:
            return None
        silent = [] if any(self._voiced[end:]) else self._frames[end : end + self._options.margin_frames]
        margin = np.concatenate([np.zeros(0, np.float32), *silent])
        audio = np.concatenate(self._frames[:end])
        return Chunk(self._first * FRAME, audio, np.array(self._voiced[:end]), margin)

    def _cut(self, end: int, *, ends_utterance: bool) -> Cut:
        chunk = self._chunk(end)
        self._drop(end)
        if ends_utterance:
            self._began = None
        return Cut(chunk, ends_utterance)

    def _drop(self, count: int) -> None:
        del self._frames[:count], self._voiced[:count]
        self._first += count


def split_into_chunks(
    samples: Samples, options: EndpointingOptions = _DEFAULTS, voiced: Iterable[bool] = ()
) -> list[Chunk]:
    endpointer = Endpointer(options, voiced)
    return [cut.chunk for cut in (*endpointer.feed(samples), *endpointer.flush()) if cut.chunk]
