"""The MT model's opinion of an edit: log P(words | source), smoothed for a translator's own choices."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

from dictate.evidence.expectation import Expectation
from dictate.evidence.spoken_forms import SpokenMarks
from dictate.language import written
from dictate.language.fillers import is_filler
from dictate.language.sentences import split_sentences
from dictate.language.tokens import bare, tokenize
from dictate.neural.network import Interrupter
from dictate.neural.scorer import SKIPPED
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.lattice.forced_scoring import ForcedPath, evaluate
from dictate.speech.lattice.run_on import expected_run_on
from dictate.speech.options import FeatureOptions


class MtScorer:
    """Scores each word against its own sentence of the source: the model loses its way in several."""

    def __init__(
        self,
        expectation: Expectation,
        words: Sequence[str],
        options: FeatureOptions,
        interrupter: Interrupter = None,
    ) -> None:
        self._expectation, self._options = expectation, options
        self._words = _without_untranslated(words, expectation)
        self._paths = _sentence_paths(expectation, words, options, interrupter)  # one for each word
        evaluate([(path, path.whole) for path in dict.fromkeys(self._paths)], options.look_ahead)

    def paths_for(self, edit: Edit) -> list[ForcedPath]:
        """Return the path of the edit's sentence, or none if it straddles two."""
        path = self._paths[edit.start]
        return [path] if path is self._paths[edit.end - 1] else []

    def features(self, edit: Edit) -> Features:
        if not (paths := self.paths_for(edit)) or self._is_out_of_reach(edit.start):
            return {}
        if SKIPPED in self._words[edit.start : edit.end]:
            return {}
        new, old = paths[0].compare(edit)
        gain = self._smoothed([*edit.words, *self._words[edit.end :]], new)
        gain -= self._smoothed(self._words[edit.start :], old)
        limit = self._options.max_raw_mt
        return {Feature.MT: gain, Feature.RAW_MT: max(-limit, min(limit, sum(new) - sum(old)))}

    def support(self, at: int) -> float:
        """Return by how many nats the source and the earlier words make word `at` likelier than chance."""
        path = self._paths[at]
        return (
            0.0 if self._is_out_of_reach(at) else self._support(self._words[at], path.base[at - path.first])
        )

    def supports(self, edit: Edit) -> list[float]:
        """Return the same for an edit's words and those after them, in the sentence where the edit begins."""
        path = self._paths[edit.start]
        scores, _ = path.compare(edit)
        if self._is_out_of_reach(edit.start):
            return [0.0] * len(scores)
        return list(map(self._support, [*edit.words, *self._words[edit.end :]], scores))

    def needs(self, edit: Edit) -> tuple[ForcedPath, Edit]:
        """Return what `evaluate` must be given before `supports` is exact."""
        return self._paths[edit.start], edit

    def _is_out_of_reach(self, at: int) -> bool:
        return self._paths[at].tokens_before(at) > self._options.mt_tokens

    def _support(self, word: str, score: float) -> float:
        return max(score - self._background(word), self._options.least_support)

    @cached_property
    def _trust(self) -> float:
        """The share of the words that the MT explains better than chance, by expectation-maximisation."""
        gains = [
            path.base[at - path.first] - self._background(self._words[at])
            for at, path in enumerate(self._paths)
            if self._words[at] != SKIPPED
        ]
        odds = [math.exp(min(gain, 30)) for gain in gains]
        trust = self._options.mt_trust
        for _ in range(self._options.mt_trust_steps):
            explained = sum(trust * odd / (trust * odd + 1 - trust) for odd in odds)
            trust = (explained + 1) / (len(odds) + 2)
        return trust

    def _smoothed(self, words: Sequence[str], scores: Sequence[float]) -> float:
        """Interpolate the MT's probabilities with the word frequencies, and sum their logarithms."""
        shares = (
            self._trust * math.exp(score) + (1 - self._trust) * math.exp(self._background(word))
            for word, score in zip(words, scores, strict=False)
        )
        return sum(math.log(share + 1e-300) for share in shares)

    def _background(self, word: str) -> float:
        total = 0.0
        for token in bare(word).split():
            frequency = self._expectation.lexicon.log_frequency(token)
            named = self._expectation.is_name(token)
            total += max(frequency, self._options.name_probability) if named else frequency
        return total


def _without_untranslated(words: Sequence[str], expectation: Expectation) -> list[str]:
    """Let the MT pass over fillers and spoken marks, such as "open bracket": it would lose the sentence."""
    language = expectation.language
    marks = SpokenMarks(expectation.context, language, words).spoken
    return [SKIPPED if at in marks or is_filler(word, language) else word for at, word in enumerate(words)]


def _sentence_paths(
    expectation: Expectation, words: Sequence[str], options: FeatureOptions, interrupter: Interrupter
) -> list[ForcedPath]:
    """Return, for each word, the MT's path along the words of its sentence."""
    assert expectation.mt_scorer
    before = written.split(expectation.context.before)
    heard = [*before, *words]
    read = [*_without_untranslated(before, expectation), *_without_untranslated(words, expectation)]
    sources, owners = align_sentences(expectation, read, options)
    paths: list[ForcedPath] = []
    for owner, run in itertools.groupby(owners[len(before) :]):
        first, count = len(paths), len(list(run))
        start = len(before) + first
        earliest = max(owners.index(owner), start - options.mt_history)
        run_on = expected_run_on(expectation, heard[earliest : start + count], earliest - len(before))
        path = ForcedPath(
            expectation.mt_scorer(sources[owner], interrupter),
            run_on.each(read[start : start + count], first),
            options,
            first=first,
            history=run_on.each(read[earliest:start], earliest - len(before)),
            rewritten=run_on.rewritten,
        )
        paths += [path] * count
    return paths


def align_sentences(
    expectation: Expectation, words: Sequence[str], options: FeatureOptions
) -> tuple[list[str], list[int]]:
    """Return the source's sentences and, for each word, the number of the one that it translates.

    This is a monotonic Viterbi alignment, which earns one for each word found in the sentence's MT.
    """

    def split(text: str) -> list[str]:
        return [text[start:end] for start, end in split_sentences(text, expectation.language)]

    sources = split(expectation.context.source)
    translations = [split(entry.text) for entry in expectation.translations[:8]]
    parallel = [sentences for sentences in translations if len(sentences) == len(sources)]
    if len(sources) < 2 or not parallel:
        return [expectation.context.source], [0] * len(words)
    vocabularies = [set(tokenize(" ".join(texts))) for texts in zip(*parallel, strict=True)]
    best: list[tuple[float, tuple[int, ...]]] = [(-float(n), ()) for n in range(len(sources))]
    for at, word in enumerate(words):
        at_stop = written.opens_sentence(words, at)
        toll = options.sentence_change_at_stop if at_stop else options.sentence_change
        moved_on = [best[0], *((score - toll, owners) for score, owners in best[:-1])]
        best = [
            (score + 1 if bare(word) in vocabularies[n] else score, (*owners, n))
            for n, (score, owners) in enumerate(map(max, best, moved_on))
        ]
    return sources, list(max(best)[1])
