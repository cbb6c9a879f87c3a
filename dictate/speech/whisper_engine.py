"""Whisper's search: a first pass, then a lattice of changes to it, each scored only as far as it deserves."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from dictate.neural.reader import Reader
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
_ROUNDS = ((21, -8.0, 0), (9, -4.5, LOOK_AHEAD))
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
        judge = Judge(expectation, words, decoder.readers, mt=how.mt_score, options=options)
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
        readers = [
            Reader(tree, tree.start(whisper.opening(text)), whisper.word, whisper.end) for text in prompts
        ]
        return Decoder(whisper, readers, piece.voiced[frames])


def _promising(judge: Judge, changes: Sequence[Change], weighting: Features) -> list[Change]:
    """A change's first token has been scored for free by the first pass, which rules most of them out."""
    parts = dict.fromkeys(part for change in changes for part in soundalikes.apart(judge.words, change))
    kept = list(parts | dict.fromkeys(judge.learnt))
    scored: dict[Change, None] = {}
    for count, least, ahead in _ROUNDS:
        scores = {change: weights.weigh(judge.features(change), weighting) for change in kept}
        ranked = sorted((change for change in kept if scores[change] > least), key=lambda c: -scores[c])
        crowd, kept = Counter[int](), []
        for change in ranked:  # one garbled word must not use up the whole allowance
            crowd[change[0]] += 1
            kept += [change] * (crowd[change[0]] <= count // 3 and len(kept) < count)
        judge.evaluate(kept, ahead, prompted=bool(ahead))
        scored.update(dict.fromkeys(kept))
    return list(scored)


def _soundalikes(expectation: Expectation, judge: Judge, signs: Sequence[Features]) -> Iterator[Change]:
    yield from soundalikes.expected(expectation, judge.words)
    for at, own in enumerate(signs):
        doubtful = own["unknown"] > 0 or min(near["whisper"] for near in signs[at : at + 2]) < _DOUBT
        yield from sorted(soundalikes.listed(expectation, judge.words, at, near=doubtful), key=judge.ngram)[
            -24:
        ]
