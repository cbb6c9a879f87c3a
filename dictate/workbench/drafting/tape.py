"""A recording, cut at its pauses, and the stretch of it whose words have not yet been written."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from dictate.audio.activity import FRAME
from dictate.audio.endpointing import Chunk, Cut, Endpointer
from dictate.audio.files import stream_audio
from dictate.audio.samples import RATE
from dictate.speech.following.cutting import frame_before
from dictate.speech.following.similarity import letters
from dictate.speech.results import Recognition

_NEARLY = 0.8  # of a chunk's expected length
_PRIOR_PACE = 8.0, 100  # seconds and letters, which count until the speaker's own outweigh them


@dataclass(frozen=True)
class AudioFile:
    path: Path
    digest: str  # of its contents, so that it is known under any name
    seconds: float


def examine(path: Path) -> AudioFile:
    """Read a recording through, so that a fault is found before any work is done."""
    samples = sum(map(len, stream_audio(path)))
    with path.open("rb") as file:
        return AudioFile(path, hashlib.file_digest(file, "sha256").hexdigest(), samples / RATE)


def chunks(path: Path, first: int, expected_s: Callable[[], float]) -> Iterator[Chunk]:
    """Yield the speech from sample `first` on. Its starts count from the beginning of the recording.

    A segment in two chunks must be heard twice, and two in one chunk are heard badly. So a short pause
    ends a chunk only near the length that is expected of it, and otherwise it is cut as live speech is."""
    endpointer = Endpointer()
    usual = endpointer.long_chunk

    def cuts() -> Iterator[Cut]:
        position = 0
        for block in stream_audio(path):
            yield from endpointer.feed(block[max(first - position, 0) :])
            position += len(block)
        yield from endpointer.flush()

    def expect() -> None:
        endpointer.long_chunk = min(round(_NEARLY * expected_s() * RATE / FRAME), usual)

    expect()
    for cut in cuts():
        if cut.chunk:
            yield replace(cut.chunk, start=first + cut.chunk.start)
            expect()


@dataclass(frozen=True)
class Stretch:
    """A chunk or a part of one, with its first hearing. A part has none."""

    chunk: Chunk
    recognition: Recognition | None = None


class Tape:
    """The chunks of the takes that are still open. Words are counted as the tracker counts them."""

    def __init__(self) -> None:
        self._held: list[tuple[int, Chunk, Recognition]] = []  # each after its first word's number
        self._count = 0
        self._seconds, self._letters = _PRIOR_PACE

    @property
    def pace(self) -> float:
        """The speaker's seconds for each letter."""
        return self._seconds / self._letters

    def add(self, chunk: Chunk, recognition: Recognition) -> None:
        self._held.append((self._count, chunk, recognition))
        self._count += len(recognition.words)
        self._seconds += chunk.seconds
        self._letters += letters(recognition.text)

    def text(self, start: int) -> str:
        """Return the words from number `start` on."""
        words = (word for first, _, heard in self._held for word in heard.words[max(start - first, 0) :])
        return " ".join(word.text for word in words)

    def remove(self, start: int, end: int) -> list[Stretch]:
        """Return the speech of the words from `start` up to `end`, and forget all in front of `end`."""
        stretches = []
        for first, chunk, heard in self._held:
            count = len(heard.words)
            if start <= first and first + count <= end:
                stretches.append(Stretch(chunk, heard))
            elif first < end:
                begins, ends = (frame_before(chunk.audio, heard, word - first) for word in (start, end))
                audio, voiced = chunk.audio[begins * FRAME : ends * FRAME], chunk.voiced[begins:ends]
                stretches.append(Stretch(Chunk(chunk.start + begins * FRAME, audio, voiced)))
        self._held = [held for held in self._held if held[0] + len(held[2].words) > end]
        return stretches
