"""How well spoken words fit each text of a list, judged word by word and with no model run.

This is IBM Model 2 with a prior for the diagonal (Dyer, Chahuneau and Smith 2013). A spoken word comes from
a word of the text, or from the language at large.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dictate.speech.following.embedding import Floats
from dictate.speech.following.options import FollowingOptions
from dictate.speech.following.similarity import Vocabulary, letters, terms

Scores = NDArray[np.float64]
_REMEMBERED = 2_000  # spoken terms whose matches are kept


class _Matches(NamedTuple):
    """The words of the texts that a spoken term may come from, as parallel arrays."""

    texts: NDArray[np.intp]
    places: Floats  # from 0 at the start of the text to 1 at its end
    odds: Floats  # against the language at large


class TextIndex:
    def __init__(
        self, texts: Sequence[str], vocabulary: Vocabulary, trust: float, options: FollowingOptions
    ) -> None:
        """`trust` is the share of the spoken words that the right text's words account for."""
        self._vocabulary, self._trust, self._options = vocabulary, trust, options
        self._count = len(texts)
        split = [terms(text) for text in texts]
        counts = np.array([len(words) for words in split], np.intp)
        self._words = np.array([number for words in split for number in vocabulary.numbers(words)], np.intp)
        self._texts = np.repeat(np.arange(len(texts)), counts)
        self._places = np.array([place for words in split for place in _places(words)], np.float32)
        self._weights = (1 / counts[self._texts]).astype(np.float32)
        self._matches = lru_cache(_REMEMBERED)(self._find_matches)

    def fit(self, words: Sequence[str], lengths: Scores, only: int | None = None) -> Scores:
        """Return the log odds of each word (row) in each text (column), against speech that fits none.

        The words start at the text's beginning, and `lengths` has the letters that each text should take.
        With `only`, that text alone is scored, and there is one column."""
        scores, offset = np.zeros((len(words), self._count if only is None else 1)), 0
        for row, word in zip(scores, words, strict=True):
            for term in terms(word):
                trust = self._options.number_trust if term.isdigit() else self._trust
                row += np.log(1 - trust + trust * self._odds(term, offset, lengths, only))
            offset += letters(word)
        return scores

    def _odds(self, term: str, offset: int, lengths: Scores, only: int | None) -> Scores:
        """Add up a term's matches in each text, favouring those that stand `offset` letters into it."""
        options, (texts, places, odds) = self._options, self._matches(term)
        if only is not None:
            own = slice(*np.searchsorted(texts, [only, only + 1]))
            texts, places, odds = texts[own], places[own], odds[own]
        length = lengths[texts]
        spreads = options.spread * length + options.least_spread
        mean_nearness = 2 * spreads / length * -np.expm1(-length / (2 * spreads))
        nearness = np.exp(-np.abs(offset - places * length) / spreads) / mean_nearness
        weighted = odds * (1 - options.diagonal + options.diagonal * nearness)
        return np.asarray(np.bincount(texts, weighted, self._count) if only is None else weighted.sum())

    def _find_matches(self, term: str) -> _Matches:
        options = self._options
        masses = self._vocabulary.affinities(term)[self._words] * self._weights
        in_document = options.document_share * masses.sum() / (self._count + options.prior_segments)
        odds = masses / (in_document + self._vocabulary.frequency(term) + options.rarest)
        telling = np.flatnonzero(odds > options.least_odds)  # most matches of a common word are faint
        return _Matches(self._texts[telling], self._places[telling], odds[telling].astype(np.float32))


def _places(words: Sequence[str]) -> Floats:
    sizes = np.array([len(word) for word in words], np.float32)
    return np.asarray((np.cumsum(sizes) - sizes) / max(sizes.sum(), 1))
