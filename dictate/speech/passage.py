"""A passage: the chunks of speech that make one text, packed into windows that are each heard whole.

Whisper hears short pieces badly and completes them, so chunks are heard again together, with the silence
between them shortened. A window's length is bounded, and so is the work that one more burst causes.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dictate.audio.activity import FRAME
from dictate.audio.endpointing import Chunk, split_into_chunks
from dictate.audio.samples import RATE
from dictate.language.tokens import bare
from dictate.speech.lattice.rescoring import joined
from dictate.speech.options import Options, PassageOptions
from dictate.speech.protocol import Burst
from dictate.speech.results import Recognition, Word

_FRAME_S = FRAME / RATE


class HeardChunk(NamedTuple):
    """A chunk, and what the first pass says was said in it, timed from the chunk's start."""

    chunk: Chunk
    said: Recognition


class Hesitation(IntEnum):
    """What was heard in front of a word, from the weakest sign of an interruption to the strongest."""

    NONE = 0
    SHORT_PAUSE = 1
    LONG_PAUSE = 2
    FILLER = 3


class Pause(NamedTuple):
    begins: float  # seconds
    ends: float
    kind: Hesitation


@dataclass(frozen=True)
class Window:
    chunk: Chunk  # its chunks' audio, end to end
    first_pass: Recognition
    starts: tuple[tuple[float, float], ...]  # of each chunk, in seconds: in the window, and in the passage

    @property
    def is_joined(self) -> bool:
        return len(self.starts) > 1

    def in_passage_time(self, words: Sequence[Word]) -> tuple[Word, ...]:
        def moved(word: Word) -> Word:
            middle = min(word.start + 0.15, word.end)
            own, passage = max((start for start in self.starts if start[0] <= middle), default=self.starts[0])
            shift = passage - own
            return replace(word, start=round(word.start + shift, 2), end=round(word.end + shift, 2))

        return tuple(map(moved, words))


def speech_in(chunks: Sequence[Chunk]) -> tuple[tuple[float, float], ...]:
    """Return the seconds between which voice was detected, so that a later pass need not detect it again."""
    spans = []
    for chunk in chunks:
        edges = np.flatnonzero(np.diff(chunk.voiced, prepend=False, append=False))
        spans += (chunk.start / RATE + edges * _FRAME_S).round(3).reshape(-1, 2).tolist()
    return tuple((start, end) for start, end in spans)


def chunks_of(burst: Burst, options: Options) -> list[HeardChunk]:
    """Cut a burst again, and give each chunk its share of the first pass."""
    voiced = np.zeros(-(-len(burst.audio) // FRAME) if burst.recognition.speech else 0, np.bool_)
    for start, end in burst.recognition.speech:
        voiced[round(start / _FRAME_S) : round(end / _FRAME_S)] = True
    chunks, said = split_into_chunks(burst.audio, options, voiced.tolist()), burst.recognition.verbatim
    middles = [(word.start + word.end) / 2 * RATE for word in said.words]
    cuts = [0, *np.searchsorted(middles, [chunk.start for chunk in chunks[1:]]).tolist(), len(middles)]
    return [
        HeardChunk(chunk, _part(said, *span, chunk.start / RATE))
        for chunk, span in zip(chunks, itertools.pairwise(cuts), strict=False)
    ]


def _part(said: Recognition, start: int, end: int, began: float) -> Recognition:
    words = [replace(word, start=word.start - began, end=word.end - began) for word in said.words[start:end]]
    alternatives = [
        replace(other, start=other.start - start, end=other.end - start)
        for other in said.alternatives
        if start <= other.start and other.end <= end
    ]
    return Recognition(tuple(words), tuple(alternatives), ((" ".join(word.text for word in words), 0.0),))


def windows(heard: Sequence[HeardChunk], options: PassageOptions) -> list[Window]:
    """Pack chunks in order, so that a later chunk never changes an earlier window but the last."""
    groups: list[list[HeardChunk]] = []
    for each in heard:
        length = sum(other.chunk.seconds for other in groups[-1]) if groups else np.inf
        too_short_alone = min(length, each.chunk.seconds) < options.short_window_s
        limit = options.max_window_s if too_short_alone else options.window_s
        if length + each.chunk.seconds <= limit:
            groups[-1].append(each)
        else:
            groups.append([each])
    return [_window(group, options) for group in groups]


def _window(group: Sequence[HeardChunk], options: PassageOptions) -> Window:
    audio, voiced, starts, parts, length = [], [], [], [], 0.0
    for n, (chunk, said) in enumerate(group):
        silence = max(0, int(chunk.voiced.argmax()) - options.join_lead_frames) if n else 0
        audio.append(chunk.audio[silence * FRAME :])
        voiced.append(chunk.voiced[silence:])
        starts.append((length, chunk.start / RATE + silence * _FRAME_S))
        parts.append((length - silence * _FRAME_S, said))
        length += len(audio[-1]) / RATE
    margin = group[-1].chunk.margin
    audio.append(margin)
    voiced.append(np.zeros(len(margin) // FRAME, np.bool_))
    whole = Chunk(group[0].chunk.start, np.concatenate(audio), np.concatenate(voiced))
    return Window(whole, joined(parts), tuple(starts))


def pauses(chunks: Sequence[Chunk], options: PassageOptions) -> tuple[Pause, ...]:
    """Find the silences between speech, timed as the chunks' starts are."""
    resumptions, found = {speech_in([chunk])[0][0] for chunk in chunks}, []
    for (_, begins), (ends, _) in itertools.pairwise(speech_in(chunks)):
        if ends - begins >= (options.burst_pause_s if ends in resumptions else options.long_pause_s):
            found.append(Pause(begins, ends, Hesitation.LONG_PAUSE))
        elif ends - begins >= options.short_pause_s:
            found.append(Pause(begins, ends, Hesitation.SHORT_PAUSE))
    return tuple(found)


def hesitations(
    silences: Sequence[Pause], said: Recognition, first_pass: Recognition
) -> dict[int, Hesitation]:
    """Give each pause to the word that follows it.

    The first pass heard each chunk alone, so it knows best which word that is. A later one may be a word out.
    """
    earlier, later = ([bare(word.text) for word in each.words] for each in (first_pass, said))
    blocks = SequenceMatcher(None, earlier, later, autojunk=False).get_matching_blocks()
    same = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
    found = dict[int, Hesitation]()
    for pause in silences:
        at = _word_after(pause, said)
        known = same.get(_word_after(pause, first_pass), at) if first_pass.words else at
        at = known if abs(known - at) == 1 else at
        if at > 0:
            found[at] = max(pause.kind, found.get(at, pause.kind))
    return found


def _word_after(pause: Pause, said: Recognition) -> int:
    starts = np.array([word.start for word in said.words])
    distances = np.maximum(pause.begins - starts, 0) + 0.5 * np.maximum(starts - pause.ends, 0)
    return len(starts) - 1 - int(distances[::-1].argmin())  # of several inside the pause, the last
