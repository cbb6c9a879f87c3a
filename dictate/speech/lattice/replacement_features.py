"""The features by which a word's alternatives are ranked."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from dictate.documents.alignment import plain
from dictate.evidence.expectation import Expectation
from dictate.language import written
from dictate.language.inflection import same_word
from dictate.language.repunctuation import words_and_marks
from dictate.language.tokens import bare, tokenize
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.lattice.features import EditFeatures
from dictate.speech.lattice.replacements import Replacements, is_retraced
from dictate.speech.options import Options

_SCRAPS = {1: -5.0, 2: -11.0, 3: -11.0}  # by length, the log frequency below which it is seldom a word
_COMMON = -9.0  # the log frequency below which a word counts as ever rarer
_SQUASH = 8.0  # nats: a larger gain counts little more, or any phrase of the MT's would beat what was said
_EDGE = ""  # the token in front of a text, and after it


class ReplacementFeatures:
    def __init__(
        self, expectation: Expectation, words: Sequence[str], found: Replacements, options: Options
    ) -> None:
        self._expectation, self._words, self._found, self._options = expectation, words, found, options
        self._lexical = EditFeatures(expectation, words, options)
        self._learnt = set(map(found.narrowest, self._lexical.learnt))
        self._pairs = _expected_pairs(expectation)
        self._spare = _spare_words(expectation, words)
        self._surplus = _marks(" ".join(words))  # over those of the source
        self._surplus.subtract(_marks(expectation.context.source))

    def features(self, edit: Edit) -> Features:
        chance = self._found.heard.get(edit)
        return {
            **self._of_words(edit),
            **self._of_dress(edit),
            Feature.BIAS: 1.0,
            Feature.HEARD: max(math.log(chance or 1e-30), self._options.unheard_probability) / 2,
            Feature.POSTERIOR: math.sqrt(chance or 0.0),
            Feature.UNHEARD: float(chance is None),
            Feature.ALIGNED: math.sqrt(self._found.aligned.get(edit, 0.0)),
            Feature.EXPECTED_PAIRS: self._pair_gain(edit),
            Feature.LEARNT: float(edit in self._learnt),
        }

    def _of_words(self, edit: Edit) -> Features:
        expectation, words = self._expectation, self._words
        old, new = tokenize(" ".join(words[edit.start : edit.end])), tokenize(" ".join(edit.words))
        if old == new:
            return {}
        own = self._lexical.features(edit)
        fresh = [written.elision(token)[1] for token in new if token not in old]
        frequencies = {token: expectation.lexicon.log_frequency(token) for token in fresh}
        unexpected = [frequencies[token] for token in fresh if token not in expectation.vocabulary]
        with_neighbours = [*words[: edit.start][-1:], *edit.words, *words[edit.end : edit.end + 1]]
        removed = Counter(old) - Counter(new)
        retraced = not fresh and self._removes_a_retrace(edit, len(new))
        phonemes, letters = own[Feature.DISTANCE], Levenshtein.distance(" ".join(old), " ".join(new))
        if retraced:  # a false start may be of any length
            phonemes, letters = min(phonemes, 2), min(letters, 2)
        unheard = 1 - math.sqrt(self._found.heard.get(edit, 0.0))  # what was heard need not look alike
        return own | {
            Feature.NGRAM: math.tanh(own[Feature.NGRAM] / _SQUASH),
            Feature.FREQUENCY: math.tanh(own[Feature.FREQUENCY] / _SQUASH),
            Feature.DISTANCE: math.log1p(phonemes),
            Feature.LETTERS: unheard * math.log1p(letters),
            Feature.SAME_LETTERS: float(_letters(old) == _letters(new)),
            Feature.EXPECTED: float(bool(fresh) and not unexpected),
            Feature.RARITY: math.tanh((_COMMON - min([_COMMON, *unexpected])) / _SQUASH),
            Feature.SCRAP: float(any(frequencies[x] < _SCRAPS.get(len(x), -math.inf) for x in fresh)),
            Feature.ENDING: float(_only_endings_differ(old, new)),
            Feature.SPAN: min(max(len(old), 1) - 1, 3),
            Feature.ADDED: max(own[Feature.WORDS], 0),
            Feature.DROPPED: float(own[Feature.WORDS] < 0),
            Feature.RETRACED: float(retraced),
            Feature.SPARE: 0.0 if fresh or not removed else (removed & self._spare).total() / removed.total(),
            Feature.DOUBLED: float(any(bare(a) == bare(b) for a, b in itertools.pairwise(with_neighbours))),
        }

    def _removes_a_retrace(self, edit: Edit, kept: int) -> bool:
        size = edit.end - edit.start - kept
        starts = range(max(edit.start - size, 0), edit.start + kept + 1)
        return size > 0 and any(is_retraced(self._words, start, start + size) for start in starts)

    def _of_dress(self, edit: Edit) -> Features:
        """Measure what an edit does to marks and capitals."""
        old, new = " ".join(self._words[edit.start : edit.end]), " ".join(edit.words)
        change = _marks(new)
        change.subtract(_marks(old))
        others = {mark: count for mark, count in change.items() if mark != ","}
        nearer = {x: abs(self._surplus[x]) - abs(self._surplus[x] + count) for x, count in change.items()}
        same_words, same_marks = bare(old) == bare(new), not any(change.values())
        capitals = sum(map(str.isupper, new)) - sum(map(str.isupper, old))
        recased = same_words and same_marks
        raised, marked = recased and capitals > 0, change[","] > 0 or any(others.values())
        frequency = self._expectation.lexicon.log_frequency(bare("".join(self._words[edit.start :][:1])))
        return {
            Feature.COMMA_ADDED: float(change[","] > 0),
            Feature.COMMA_DROPPED: float(change[","] < 0),
            Feature.OTHER_MARK: float(any(others.values())),
            Feature.SOURCE_MARKS: sum(nearer[mark] for mark in others),
            Feature.SOURCE_COMMAS: nearer.get(",", 0),
            Feature.RAISED: float(raised),
            Feature.FUNCTION_WORD: float((raised or marked) and frequency > self._options.function_word),
            Feature.LOWERED: float(recased and capitals < 0),
            Feature.MISCASED: float(self._is_miscased(edit)),
            Feature.WORDS_AND_MARKS: float(not (same_words or same_marks)),
        }

    def _is_miscased(self, edit: Edit) -> bool:
        """Tell whether an edit leaves a sentence without its capital, or changes a word and its case."""
        words = [*self._words[: edit.start], *edit.words, *self._words[edit.end : edit.end + 1]]
        cores = [written.parts(word)[1] for word in words[edit.start :]]
        if any(
            core[:1].islower() and (at == 0 or words[at - 1].endswith((".", "?", "!")))
            for at, core in enumerate(cores, edit.start)
        ):
            return True
        if edit.end - edit.start != 1 or len(edit.words) != 1:
            return False
        old = written.parts(self._words[edit.start])[1]
        return bare(old) != bare(cores[0]) and old[:1].isupper() != cores[0][:1].isupper()

    def _pair_gain(self, edit: Edit) -> float:
        """Find how much better the expected translations know the new neighbours, marks and case included."""
        before = [_EDGE, *words_and_marks(" ".join(self._words[: edit.start][-1:]))][-1]
        after = [*words_and_marks(" ".join(self._words[edit.end : edit.end + 1])), _EDGE][0]

        def lack(words: Sequence[str]) -> float:
            pairs = itertools.pairwise([before, *words_and_marks(" ".join(words)), after])
            return sum(1 - math.sqrt(self._pairs.get(pair, 0.0)) for pair in pairs)

        return math.tanh((lack(self._words[edit.start : edit.end]) - lack(edit.words)) / 2)


def _expected_pairs(expectation: Expectation) -> dict[tuple[str, str], float]:
    """Give each pair of words or marks the share of the expected translations that have it."""
    texts = expectation.texts[: expectation.options.phrase_texts]
    total, shares = sum(count for _, count in texts) or 1.0, defaultdict[tuple[str, str], float](float)
    for text, count in texts:
        for pair in set(itertools.pairwise([_EDGE, *words_and_marks(text), _EDGE])):
            shares[pair] += count / total
    return shares


def _spare_words(expectation: Expectation, words: Sequence[str]) -> Counter[str]:
    """Count the words that are there more often than any expected translation has them."""
    most = Counter[str]()
    for text, _ in expectation.texts[: expectation.options.phrase_texts]:
        most |= Counter(tokenize(text))
    return Counter(tokenize(" ".join(words))) - most


def _marks(text: str) -> Counter[str]:
    return Counter(token for token in words_and_marks(text) if not token[0].isalnum())


def _letters(tokens: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, plain("".join(tokens))))


def _only_endings_differ(old: Sequence[str], new: Sequence[str]) -> bool:
    pairs = zip(old, new, strict=False)
    return len(old) == len(new) and all(one != other and same_word(one, other) for one, other in pairs)
