"""Words of two languages as directions in one space, from the MT's own token embeddings.

A model with one vocabulary for both languages puts a word near its translations, but nearer still to the
rest of its own language. So each language is centred on its own mean.
"""

from collections.abc import Callable, Sequence

import numpy as np
import wordfreq
from numpy.typing import NDArray

from dictate.language import profile
from dictate.neural.tokeniser import Tokeniser

Floats = NDArray[np.float32]
_SAMPLED = 16  # one token in this many gives the embeddings' mean well enough
_COMMON = 1000  # words that give a language's mean


class WordEmbeddings:
    """`source` and `spoken` each give a word of their language as a unit vector."""

    def __init__(self, pieces: Tokeniser, table: Floats, languages: tuple[str, str]) -> None:
        self._pieces, self._table = pieces, table
        self._centre = table[::_SAMPLED].mean(axis=0, dtype=np.float32)
        self.width = len(self._centre)
        self.source = self._embedder(languages[0], lambda word: pieces.source(word)[:-1])
        self.spoken = self._embedder(languages[1], pieces.word)

    def _embedder(self, language: str, spell: Callable[[str], Sequence[int]]) -> Callable[[str], Floats]:
        common = [self._direction(spell(word)) for word in _common_words(language)]
        mean = np.mean(common, axis=0) if common else 0.0

        def embed(word: str) -> Floats:
            direction = self._direction(spell(word))
            return _unit(direction - mean) if direction.any() else direction

        return embed

    def _direction(self, tokens: Sequence[int]) -> Floats:
        """Average a word's tokens, the longer ones counting more. With none that is known, return zeros."""
        known = [token for token in tokens if token != self._pieces.unknown]
        weights = np.array([len(self._pieces.texts[token].strip()) ** 1.5 for token in known], np.float32)
        return _unit(weights @ _unit(self._table[known] - self._centre))


def _common_words(language: str) -> list[str]:
    base = profile.load(language).base
    if base not in wordfreq.available_languages("small"):
        return []
    return [word for word in wordfreq.top_n_list(base, _COMMON, "small") if word.isalpha()]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)
