"""Whisper's search: a first pass, then a lattice of changes to it, each scored only as far as it deserves."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from dictate.audio.activity import FRAME
from dictate.audio.cutter import Piece
from dictate.audio.samples import RATE
from dictate.evidence import soundalikes
from dictate.evidence.expectation import Expectation
from dictate.evidence.judge import Features, Judge
from dictate.evidence.readings import LOOK_AHEAD
from dictate.evidence.soundalikes import Change
from dictate.language import profile
from dictate.neural.store import Notify
from dictate.speech import weights
from dictate.speech.decoding import Decoder
from dictate.speech.findings import Edit, Findings
from dictate.speech.results import Word
from dictate.speech.variants import Search
from dictate.speech.whisper import FRAME_S, Whisper

_BRANCHES, _BRANCH_MARGIN = 14, 4.5
_DOUBT = -0.25  # a word's log probability below which near-sounding words are tried
# For each round of scoring: how many changes go on, their least score, and the words run after each.
_ROUNDS = ((21, -11.0, 0), (9, -6.5, LOOK_AHEAD))
_SPARE = 8  # changes that start at one word
_BIASING_TEXTS = 20


def load(model: str | None, language: str, notify: Notify | None) -> "WhisperEngine":
    return WhisperEngine(Whisper(model, profile.load(language).base, notify))


class WhisperEngine:
    def __init__(self, whisper: Whisper) -> None:
        self.whisper = whisper

    def prepare(self, piece: Piece) -> None:
        self.whisper.hear(piece.audio)

    def live(self, piece: Piece, expectation: Expectation, draft: str, options: Any = None) -> str:
        # No prompt: with one, a small model writes the rest of the sentence before it is spoken.
        return " ".join(self._decoder(piece, [""], options).best(expectation.texts[:_BIASING_TEXTS], draft))

    def search(
        self, piece: Piece, expectation: Expectation, how: Search, draft: str = "", options: Any = None
    ) -> Findings:
        prompts = [""] * (how.blind or not expectation.prompt) + [expectation.prompt] * (
            how.prompt and bool(expectation.prompt)
        )
        decoder = self._decoder(piece, prompts, options)
        words = decoder.best(expectation.texts[:_BIASING_TEXTS] if how.bias else (), draft)
        if not words:
            return Findings()
        deaf = self.whisper.reader(decoder.readers[0].tree, deaf=True)
        judge = Judge(expectation, words, decoder.readers, deaf, mt=how.mt_score, options=options)
        kind = "whisper+mt" if judge.has_mt else "whisper"
        signs = [judge.signs(at) for at in range(len(words))]
        changes = list(decoder.branches(words, _BRANCHES, _BRANCH_MARGIN))
        if how.soundalikes:
            changes += _soundalikes(expectation, judge, signs)
        edits = _promising(judge, changes, weights.shipped().paths[kind])
        return Findings(
            kind,
            tuple(Word(word, *times) for word, times in zip(words, decoder.times(words), strict=True)),
            tuple(Edit(*change, judge.features(change)) for change in edits),
            tuple(signs),
        )

    def _decoder(self, piece: Piece, prompts: Sequence[str], options: Any) -> Decoder:
        whisper = self.whisper
        tree = whisper.hear(piece.audio, options)
        frames = (np.arange(int(piece.seconds / FRAME_S)) * FRAME_S * RATE / FRAME).astype(int)
        return Decoder(whisper, [whisper.reader(tree, text) for text in prompts], piece.voiced[frames])


def _promising(judge: Judge, changes: Sequence[Change], weighting: Features) -> list[Change]:
    """A change's first token has been scored for free by the first pass, which rules most of them out.

    A few of those stay for each word all the same, with that rough score, to be offered as its alternatives.
    """

    def best(changes: Iterable[Change], least: float, each: int) -> Iterator[Change]:
        scores = {change: weights.weigh(judge.features(change), weighting) for change in changes}
        crowd = Counter[int]()
        for change in sorted(scores, key=lambda change: -scores[change]):
            crowd[change[0]] += 1
            if scores[change] > least and crowd[change[0]] <= each:
                yield change

    parts = [part for change in changes for part in soundalikes.apart(judge.words, change)]
    kept = spare = list(best(dict.fromkeys([*parts, *judge.learnt]), -math.inf, _SPARE))
    for count, least, ahead in _ROUNDS:
        kept = list(best(kept, least, count // 3))[:count]  # one garbled word must not use up the allowance
        judge.evaluate(kept, ahead, prompted=bool(ahead))
    return spare


def _soundalikes(expectation: Expectation, judge: Judge, signs: Sequence[Features]) -> Iterator[Change]:
    yield from soundalikes.expected(expectation, judge.words)
    yield from soundalikes.repeated(expectation.context.hints.forms, judge.words)
    for at, own in enumerate(signs):
        doubtful = own["unknown"] > 0 or min(near["whisper"] for near in signs[at : at + 2]) < _DOUBT
        listed = soundalikes.listed(expectation, judge.words, at, near=doubtful)
        yield from sorted(listed, key=judge.ngram)[-24:]
        yield from soundalikes.inflected(expectation, judge.words, at)
