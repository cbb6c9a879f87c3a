"""The features of an edit that need no neural model: n-grams, frequencies, sounds, names, corrections."""

import math
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from dictate.evidence.expectation import Expectation
from dictate.language import written
from dictate.language.tokens import bare, tokenize
from dictate.speech.lattice import candidates
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.options import FeatureOptions
from lm.model import score_words


class EditFeatures:
    """Measures edits to the recognised `words`. Each feature is a difference from the words replaced."""

    def __init__(self, expectation: Expectation, words: Sequence[str], options: FeatureOptions) -> None:
        self._expectation, self.words, self._options = expectation, list(words), options
        self.learnt = list(candidates.corrections(expectation.context.hints.corrections, words))
        self._model = expectation.adapted(words)
        self._states = [expectation.state(self._model)]  # the n-gram model's, in front of each word
        self._scores = []
        for word in words:
            score, state = score_words(self._model, bare(word).split(), self._states[-1])
            self._scores.append(score)
            self._states.append(state)
        self._measured: dict[Edit, Features] = {}

    def features(self, edit: Edit) -> Features:
        if edit not in self._measured:
            self._measured[edit] = self._measure(edit)
        return self._measured[edit]

    def ngram(self, edit: Edit) -> float:
        """Return what the edit gains under the interpolated n-gram model."""
        until = edit.end + self._options.look_ahead
        words = [*edit.words, *self.words[edit.end : until]]
        tokens = [token for word in words for token in bare(word).split()]
        score, _ = score_words(self._model, tokens, self._states[edit.start])
        return score - sum(self._scores[edit.start : until])

    def confidence_features(self, at: int) -> Features:
        word = bare(self.words[at])
        return {Feature.UNKNOWN: self._unknown(word), Feature.NAME: self._name(word)}

    def _measure(self, edit: Edit) -> Features:
        expectation, replaced = self._expectation, self.words[edit.start : edit.end]
        new, old = tokenize(" ".join(edit.words)), tokenize(" ".join(replaced))

        def gain(measure: Callable[[str], float]) -> float:
            return sum(map(measure, new)) - sum(map(measure, old))

        frequency = expectation.lexicon.log_frequency
        distance = Levenshtein.distance(expectation.sound(edit.words), expectation.sound(replaced))
        rare = all(frequency(token) < self._options.misspelt_frequency for token in old)
        close = 2 * distance <= len("".join(old))
        return {
            Feature.RESPELT: float(gain(self._name) > 0 and rare and close),
            Feature.NGRAM: self.ngram(edit),
            Feature.FREQUENCY: gain(frequency),
            Feature.WORDS: len(new) - len(old),
            Feature.UNKNOWN: gain(self._unknown),
            Feature.NAME: gain(self._name),
            Feature.LEARNT: float(edit in self.learnt),
            Feature.FAVOURED: gain(self._favour),
            Feature.CHANGE: float(new != old),
            Feature.MARKS: float(max(0, _commas(edit.words) - _commas(replaced))),
            Feature.DISTANCE: distance,
            Feature.HOMOPHONE: float(new != old and distance == 0),
        }

    def _name(self, token: str) -> float:
        return float(self._expectation.is_name(token))

    def _unknown(self, token: str) -> float:
        return float(not (self._expectation.lexicon.knows(token) or self._expectation.is_name(token)))

    def _favour(self, token: str) -> float:
        """Return the bonus of a word that the translator once had to put right: more, the rarer it is."""
        word = written.elision(token)[1]
        if word not in self._expectation.favoured:
            return 0.0
        frequency = math.exp(self._expectation.lexicon.log_frequency(word))
        return min(math.log1p(self._options.recurrence / frequency), self._options.max_favour)


def _commas(words: Sequence[str]) -> int:
    """Count the commas. The MT likes one too well, since it makes an unexpected word less surprising."""
    return sum("," in written.parts(word)[2] for word in words)
