"""The MT model made to read a given translation: how likely each word is, and where the model looks."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from dictate.documents.alignment import Shares, Span
from dictate.mt.translator import Translator
from dictate.neural import attention
from dictate.neural.network import Floats
from dictate.neural.scorer import END

MOST_WORDS = 100  # on either side; the models were trained on sentences
_WORD = re.compile(r"\S+")


class ForcedReading:
    """One pass of the model over a plain source and its plain translation."""

    def __init__(self, translator: Translator, source: str, target: str) -> None:
        self.translator, self.source, self.target = translator, source, target
        self.words = target.split()
        self.scorer = translator.reader(" ".join(source.split()))
        self._nodes = self.scorer.needs([*self.words, END])
        self.scorer.tree.evaluate(self._nodes)
        self.scores = self.scorer.scores([*self.words, END])  # log probabilities; the last is the ending's

    @property
    def total(self) -> float:
        return sum(self.scores)

    def attention(self, source_spans: Sequence[Span], target_spans: Sequence[Span]) -> Floats | None:
        """Give each stretch of the target its attention over the stretches of the source, adding up to one.

        None if the model has not read this very source: through a pivot, or because it is too long."""
        pieces = self.translator.pieces
        ours = self._spans(self.source, (pieces.source(word)[:-1] for word in self.source.split()))
        theirs = self._spans(self.target, map(pieces.word, self.words))
        rows = [node.attention for node in self._nodes if node.attention is not None]
        if self.translator.pivot or not rows or rows[0].shape[-1] <= len(ours):
            return None
        by_token = np.stack(rows)[:, :, -len(ours) - 1 : -1]  # without the task's name and the ending
        by_stretch = by_token @ _overlaps(source_spans, ours).T
        agreed = np.sqrt(by_stretch[1:, attention.GIVEN] * by_stretch[:-1, attention.PREDICTED])
        return _shares(_overlaps(target_spans, theirs) @ agreed)

    def _spans(self, text: str, spelt: Iterable[Sequence[int]]) -> list[Span]:
        """Find the characters of each token, given the tokens of each word."""
        spans = []
        for word, tokens in zip(_WORD.finditer(text), spelt, strict=True):
            at = word.start()
            for token in tokens:
                size = len(self.translator.pieces.texts[token].strip())
                spans.append((min(at, word.end() - 1), min(at + max(size, 1), word.end())))
                at += size
        return spans


def align(
    translator: Translator, source: str, target: str, ours: Sequence[Span], theirs: Sequence[Span]
) -> Shares | None:
    """Implement `alignment.Aligner` with the model's attention."""
    if not 0 < max(len(source.split()), len(target.split())) <= MOST_WORDS:
        return None
    weights = ForcedReading(translator, source, target).attention(ours, theirs)
    return None if weights is None else _shares(weights**2).tolist()  # squaring drowns the background


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / (weights.sum(axis=1, keepdims=True) + 1e-12), np.float32)


def _overlaps(stretches: Sequence[Span], tokens: Sequence[Span]) -> Floats:
    """Tell which tokens touch each stretch, as a matrix of ones and zeros."""
    outer, inner = (np.reshape(spans, (-1, 2)) for spans in (stretches, tokens))
    return np.asarray((outer[:, :1] < inner[:, 1]) & (inner[:, 0] < outer[:, 1:]), np.float32)
