"""What the follower knows of a document's segments: how long each should be, and how well words fit it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dictate.speech.following.embedding import WordEmbeddings
from dictate.speech.following.index import Scores, TextIndex
from dictate.speech.following.options import FollowingOptions
from dictate.speech.following.reading import Reader
from dictate.speech.following.similarity import Vocabulary, letters

_PRIOR_LETTERS = 200  # of translated source that the assumed ratio of lengths is worth
_SKIMS, _READINGS = 100, 300  # that are kept, since the open takes are searched again after each phrase


class SegmentModel:
    """Scores are log odds against speech that fits no segment, for words from a segment's beginning on."""

    def __init__(
        self,
        sources: Sequence[str],
        language: str,
        embeddings: WordEmbeddings | None,
        reader: Reader | None,
        options: FollowingOptions,
    ) -> None:
        trust = options.source_trust if embeddings else options.spelling_trust
        self._index = TextIndex(sources, Vocabulary(language, embeddings, options), trust, options)
        self._reader, self._options = reader, options
        self._source_letters = np.array([letters(source) for source in sources], np.float64)
        self._translation_letters: Scores = np.zeros(len(sources))  # zero until it is known
        self.lengths = self._expected_lengths()  # of each segment's translation, in letters
        self.skim = lru_cache(_SKIMS)(self._skim)
        self.read = lru_cache(_READINGS)(self._read)

    def __len__(self) -> int:
        return len(self._source_letters)

    def learn_length(self, segment: int, translation: str) -> None:
        """Improve a segment's expected length, and the ratio of lengths that is assumed for the others."""
        self._translation_letters[segment] = letters(translation)
        self.lengths = self._expected_lengths()

    def _expected_lengths(self) -> Scores:
        known = self._translation_letters > 0
        written = self._translation_letters.sum() + _PRIOR_LETTERS * self._options.length_ratio
        scaled = self._source_letters * written / (self._source_letters[known].sum() + _PRIOR_LETTERS)
        averaged = (scaled + self._translation_letters) / 2  # the MT may have dropped a clause
        return np.asarray(np.where(known, averaged, scaled).clip(min=1.0))

    def _skim(self, words: tuple[str, ...]) -> Scores:
        """Score the words so far (rows) in every segment (columns), from the sources' words alone."""
        return self._index.fit(words, self.lengths).cumsum(axis=0)

    def _read(self, segment: int, words: tuple[str, ...]) -> Scores:
        """Score the words so far in one segment, with the MT's help."""
        scores = self._index.fit(words, self.lengths, segment)[:, 0]
        closely = self._reader.read(segment, words, self.lengths[segment]) if self._reader else None
        if closely is not None:
            scores = self._options.source_weight * scores + closely
        return scores.cumsum()
