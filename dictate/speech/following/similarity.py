"""A bilingual word list that costs no translation: alike spellings, and the MT's own token embeddings.

Spelling adds names, numbers, cognates, other endings and mishearings.
"""

import math
import unicodedata
from collections.abc import Iterable

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel

from dictate.language.lexicon import load_lexicon
from dictate.language.tokens import fold
from dictate.speech.following.embedding import Floats, WordEmbeddings
from dictate.speech.following.options import FollowingOptions

_TERM = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\p{N}+|\p{L}[\p{L}\p{M}]*")
_SHORT = 3  # letters; words this short are spelt alike by chance


def terms(text: str) -> list[str]:
    """Split a text into the units that are compared: d'avoir and puis-je are two each."""
    return _TERM.findall(fold(text))


def letters(text: str) -> int:
    return sum(map(len, terms(text)))


def _unaccented(word: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word))


class Vocabulary:
    """The words of some texts, and how alike each is to a spoken word."""

    def __init__(self, language: str, embeddings: WordEmbeddings | None, options: FollowingOptions) -> None:
        """`language` is the one spoken. Without `embeddings`, only spellings are compared."""
        self._lexicon, self._embeddings, self._options = load_lexicon(language), embeddings, options
        self._numbers: dict[str, int] = {}
        self._spellings: list[str] = []
        self._vectors = np.zeros((0, embeddings.width if embeddings else 0), np.float32)

    def numbers(self, words: Iterable[str]) -> list[int]:
        """Number the words, adding those that are new."""
        return [self._numbers[word] if word in self._numbers else self._add(word) for word in words]

    def affinities(self, spoken: str) -> Floats:
        """Rate every word from 0 to 1 as the counterpart of a spoken one."""
        options, found = self._options, self._spelt_alike(_unaccented(spoken))
        if self._embeddings and not spoken.isdigit():  # all numbers lie close together
            # einsum, because a BLAS product would leave its threads spinning against the models'.
            cosines = np.einsum(
                "wd,d->w", self._vectors[: len(self._spellings)], self._embeddings.spoken(spoken)
            )
            related = _ramp(cosines, options.least_cosine, options.full_cosine)
            found = np.maximum(found, options.embedding_weight * related)
        return found

    def frequency(self, spoken: str) -> float:
        """Return a spoken word's share of running text."""
        return math.exp(self._lexicon.log_frequency(spoken))

    def _add(self, word: str) -> int:
        number = self._numbers[word] = len(self._spellings)
        self._spellings.append(_unaccented(word))
        if self._embeddings:
            if number == len(self._vectors):
                self._vectors = np.pad(self._vectors, ((0, number // 4 + 256), (0, 0)))
            self._vectors[number] = self._embeddings.source(word)
        return number

    def _spelt_alike(self, spoken: str) -> Floats:
        exact = len(spoken) <= _SHORT or spoken.isdigit()
        least = 0.99 if exact else self._options.least_spelling
        shares = process.cdist(
            [spoken], self._spellings, scorer=Indel.normalized_similarity, score_cutoff=least
        )
        return _ramp(shares[0], least, 1.0)


def _ramp(values: Floats, low: float, high: float) -> Floats:
    """Rise from 0 at `low` to 1 at `high`, slowly at first."""
    return np.asarray(np.clip((values - low) / (high - low), 0, 1) ** 2, np.float32)
