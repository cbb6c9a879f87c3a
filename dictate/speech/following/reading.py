"""Reading spoken words closely, as the beginning of one source's translation."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from dictate.evidence.context import Context
from dictate.evidence.spoken_forms import SpokenMarks
from dictate.language import written
from dictate.language.lexicon import load_lexicon
from dictate.language.sentences import split_sentences
from dictate.language.tokens import bare
from dictate.mt.translator import Translator
from dictate.neural.scorer import SKIPPED
from dictate.speech.following.index import Scores, TextIndex
from dictate.speech.following.options import FollowingOptions
from dictate.speech.following.phrases import has_stop
from dictate.speech.following.similarity import Vocabulary, letters, terms
from dictate.speech.lattice.run_on import RunOn, after_stops

_REMEMBERED = 500  # passes of the model


class Reader(Protocol):
    def read(self, segment: int, words: Sequence[str], length: float) -> Scores | None:
        """Return each word's log odds against speech that fits no segment, or None for no opinion.

        `length` is the number of letters that the whole translation should have."""


class ModelReader:
    """Has the MT model score the words twice: given the source, and given none.

    The model knows the language, so it expects much of any fluent sentence. Only what the source adds to
    that is evidence. This takes one pass for each, where a translation takes one for every token."""

    def __init__(
        self,
        translator: Translator,
        sources: Sequence[str],
        languages: tuple[str, str],
        options: FollowingOptions,
    ) -> None:
        self._translator, self._sources, self._options = translator, sources, options
        self._source_language, self._language = languages
        self._lexicon = load_lexicon(self._language)
        self._surprisals = lru_cache(_REMEMBERED)(self._run_model)

    def read(self, segment: int, words: Sequence[str], length: float) -> Scores:
        source = " ".join(self._sources[segment].split())
        marks = SpokenMarks(Context(0, source), self._language, words).spoken  # they would lead the model off
        words = [SKIPPED if at in marks else word for at, word in enumerate(words)]
        parts = []
        for counterpart, part in self._sentences(source, words, length):
            scores = self._evidence(counterpart, self._as_one_sentence(part, source))
            # A stop that the source lacks may be the recogniser's, at a pause, or the edge of a remark.
            scores[1:] -= [self._options.stray_stop if has_stop(word) else 0.0 for word in part[:-1]]
            parts.append(scores)
        return np.concatenate(parts)

    def _sentences(self, source: str, words: list[str], length: float) -> Iterator[tuple[str, list[str]]]:
        """Cut the words where a stop matches one of the source: the model loses its way in several sentences.

        Each part comes after the source from its counterpart on."""
        starts = [start for start, _ in split_sentences(source, self._source_language)]
        ratio = length / max(letters(source), 1)
        begun, first = 0, 0  # the sentence's first character in the source, and its first word
        for at in range(1, len(words)):
            if has_stop(words[at - 1]):
                spoken = letters(" ".join(words[first:at])) / ratio
                sizes = {start: letters(source[begun:start]) for start in starts if start > begun}
                nearest = min(sizes, key=lambda start: abs(sizes[start] - spoken), default=None)
                if nearest is not None and spoken > self._options.sentence_spoken * sizes[nearest]:
                    yield source[begun:], words[first:at]
                    begun, first = nearest, at
        yield source[begun:], words[first:]

    def _as_one_sentence(self, words: Sequence[str], source: str) -> list[str]:
        names = {bare(word) for word in written.split(source) if written.parts(word)[1][:1].isupper()}
        first, *others = RunOn(after_stops(words, self._language), names).each(words, 0)
        return [written.capitalised(first), *others]

    def _evidence(self, source: str, sentence: Sequence[str]) -> Scores:
        options, words = self._options, tuple(sentence[: self._options.words_read])
        by_frequency = [-sum(map(self._lexicon.log_frequency, terms(word))) for word in words]
        without = np.minimum(self._surprisals("", words), by_frequency) + options.least_surprisal
        given = self._surprisals(source, words) + options.least_surprisal
        odds = options.unexplained + options.explained * (without / given) ** options.surprisal_power
        scores = options.reading_weight * np.minimum(np.log(odds), options.most_word_evidence)
        scores[[word == SKIPPED for word in words]] = 0.0
        return np.pad(scores, (0, len(sentence) - len(words)))

    def _run_model(self, source: str, words: tuple[str, ...]) -> Scores:
        """Return -log P(word | source, earlier words). Marks do not count: the recogniser guesses them."""
        scorer, texts = self._translator.reader(source), self._translator.pieces.texts
        scorer.tree.evaluate(scorer.needs(words))
        node, surprisals = scorer.root, np.zeros(len(words))
        for at, word in enumerate(words):
            for token in scorer.tokens([word]):
                assert node.log_probs is not None
                if letters(texts[token]):
                    surprisals[at] -= node.log_probs[token]
                node = node.child(token)
        return surprisals


class TranslationReader:
    """Compares the words with the source's translation, for an MT that cannot score, such as a server."""

    def __init__(self, translate: Callable[[int], str], language: str, options: FollowingOptions) -> None:
        self._translate, self._language, self._options = translate, language, options

    def read(self, segment: int, words: Sequence[str], length: float) -> Scores | None:
        options, translation = self._options, self._translate(segment)
        if not letters(translation):
            return None
        vocabulary = Vocabulary(self._language, None, options)
        index = TextIndex([translation], vocabulary, options.translation_trust, options)
        return index.fit(words, np.array([letters(translation)], np.float64))[:, 0]
