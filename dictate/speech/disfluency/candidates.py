"""Stretches of words that may not have been meant, with the features that their wording and pauses give."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import regex
from rapidfuzz.distance import Levenshtein

from dictate.evidence.expectation import Expectation
from dictate.evidence.spoken_forms import SpokenMarks
from dictate.language import profile, written
from dictate.language.fillers import matches
from dictate.language.normalise import normalise
from dictate.language.sound import sound, sound_key
from dictate.language.tokens import bare
from dictate.speech.lattice.edits import Feature, Features
from dictate.speech.options import DisfluencyOptions
from dictate.speech.passage import Hesitation
from dictate.speech.results import Disfluency

_LONGEST_PHRASE = 7  # words in an aside or an editing term
_ELLIPSIS = regex.compile(r"\.\.\.|…|[-–—]$")
_STOP = regex.compile(r"[.?!]")


@dataclass(frozen=True)
class Candidate:
    """Drop the reparandum `words[start:interruption]` and the editing phase `words[interruption:end]`."""

    start: int
    interruption: int
    end: int
    kind: Disfluency
    features: Features
    retraced: int = 0  # the reparandum's first words that the repair says again


def breaks_off(word: str) -> bool:
    """Tell whether the recogniser wrote the word as unfinished, or as trailing off."""
    return bool(_ELLIPSIS.search(written.parts(word)[2]))


class CandidateFinder:
    """Proposes drops. The wording of the source's translations is never taken for a disfluency."""

    def __init__(
        self,
        words: Sequence[str],
        hesitations: Mapping[int, Hesitation],
        expectation: Expectation,
        options: DisfluencyOptions,
    ) -> None:
        self._words, self._hesitations, self._options = words, hesitations, options
        self._language = language = expectation.language
        self._expected = "".join(f" {bare(text)} ." for text, _ in expectation.texts)
        self._likeliest = bare(expectation.texts[0][0]) if expectation.texts else ""
        self._rules = profile.load(language).disfluencies
        self._frequency = expectation.lexicon.log_frequency
        self._keys = [bare(word) for word in words]
        self._sounds = [sound(written.parts(word)[1], language) or bare(word) for word in words]
        self._dictated_marks = SpokenMarks(expectation.context, language, words).spoken

    def candidates(self) -> Iterator[Candidate]:
        for at in range(len(self._words)):
            if at > 0:
                yield from self._reparanda(at, at, {})
            if 0 < at < len(self._words) - 1 and matches(self._rules.misheard_fillers, self._keys[at]):
                yield from (
                    each
                    for each in self._reparanda(at, at + 1, {}, Hesitation.FILLER)
                    if each.features[Feature.REPEATED]
                )
            yield from self._with_editing_phase(at)

    def _with_editing_phase(self, start: int) -> Iterator[Candidate]:
        """Propose the drops whose editing phase begins at `start`, and stands apart on one side or both."""
        end, has_aside = self._editing_phase(start)
        breaks_in = not self._is_boundary(start)
        if end == start or (breaks_in and not (end < len(self._words) and self._is_boundary(end))):
            return
        editing = {
            Feature.ASIDE if has_aside else Feature.EDITING_TERM: 1.0,
            Feature.UNDELIMITED: float(breaks_in or not self._is_boundary(end)),
        }
        if has_aside:
            yield Candidate(start, start, end, Disfluency.ASIDE, editing | {Feature.BARE_ASIDE: 1.0})
        if start > 0 and end < len(self._words):
            for each in self._reparanda(start, end, editing):
                if not breaks_in or each.retraced or each.features[Feature.FRAGMENT]:
                    yield each

    def _editing_phase(self, start: int) -> tuple[int, bool]:
        """Find where a run of asides and editing terms ends, and whether it holds an aside."""
        end, has_aside = start, False
        while end < len(self._words):
            if length := self._phrase_length(self._rules.asides, end) or self._misheard_aside(end):
                has_aside = True
            elif not (length := self._phrase_length(self._rules.editing_terms, end)):
                break
            end += length
        return end, has_aside

    def _phrase_length(self, patterns: tuple[str, ...], start: int) -> int:
        """Return the length of the longest match. One that the source leads to expect must stand apart."""
        for end in range(min(start + _LONGEST_PHRASE, len(self._words)), start, -1):
            phrase = " ".join(self._keys[start:end])
            if matches(patterns, phrase):
                is_expected = f" {phrase} " in self._expected
                if not is_expected or (patterns is self._rules.editing_terms and self._is_boundary(end)):
                    return end - start
        return 0

    def _misheard_aside(self, start: int) -> int:
        """Return the length of a phrase that sounds like a common aside and ends at a pause, or zero."""
        for end in range(start + 3, min(start + _LONGEST_PHRASE, len(self._words)) + 1):
            if end == len(self._words) or self._hesitation(end) >= Hesitation.LONG_PAUSE:
                heard = "".join(self._sounds[start:end])
                distances = (
                    Levenshtein.normalized_distance(heard, sound_key(aside, self._language))
                    for aside in self._rules.common_asides
                )
                if min(distances, default=1.0) <= self._options.aside_distance:
                    return end - start
        return 0

    def _reparanda(
        self, interruption: int, end: int, editing: Features, hesitation: Hesitation = Hesitation.NONE
    ) -> Iterator[Candidate]:
        options = self._options
        hesitation = max(hesitation, *map(self._hesitation, range(interruption, end + 1)))
        broken_off = breaks_off(self._words[interruption - 1])
        interrupted = bool(editing) or broken_off or hesitation >= Hesitation.LONG_PAUSE
        # Word times are rough, so a pause may have been given to the word before or after its own.
        beside = max(self._hesitation(interruption - 1), self._hesitation(end + 1))
        pause_nearby = beside >= Hesitation.LONG_PAUSE and not (
            interrupted or self._is_symbol(interruption - 1)
        )
        interrupted = interrupted or pause_nearby
        for start in range(interruption - 1, max(interruption - options.longest_retrace, 0) - 1, -1):
            length, retraced = interruption - start, self._retraced(start, interruption, end)
            repeated = retraced == length
            if self._is_protected(start, interruption, end, announced=bool(editing)):
                continue
            short = length <= options.longest_reparandum
            signalled = retraced > 1 or (retraced == 1 and length <= 3 and hesitation)
            if not (repeated or (short and (interrupted or signalled)) or (interrupted and retraced > 1)):
                continue
            features = editing | self._shape(start, interruption, end, retraced)
            features |= {
                Feature.SHORT_PAUSE: float(hesitation == Hesitation.SHORT_PAUSE),
                Feature.LONG_PAUSE: float(hesitation == Hesitation.LONG_PAUSE),
                Feature.PAUSE_NEARBY: float(pause_nearby),
                Feature.FILLED_PAUSE: float(hesitation == Hesitation.FILLER or broken_off),
            }
            is_repetition = repeated or (features[Feature.FRAGMENT] and retraced == length - 1)
            kind = Disfluency.REPETITION if is_repetition else Disfluency.REPAIR
            yield Candidate(start, interruption, end, kind, features, retraced)

    def _shape(self, start: int, interruption: int, end: int, retraced: int) -> Features:
        """Describe a reparandum, and how the repair resembles it."""
        length, keys = interruption - start, self._keys
        closings = [written.parts(word)[2] for word in self._words[start:interruption]]
        stops = [bool(_STOP.search(_ELLIPSIS.sub("", closing))) for closing in closings]
        doubled = length == retraced and matches(self._rules.doubled, " ".join(keys[start:interruption]))
        said_twice = " ".join(keys[start : end + length])
        return {
            Feature.BIAS: 1.0,
            Feature.REPEATED: float(retraced == length),
            Feature.SET_OFF: float(retraced == length and bool(closings[-1])),
            Feature.EMPHATIC: float(retraced == length and self._may_be_emphatic(start, end + length)),
            Feature.DOUBLED: float(doubled),
            Feature.EXPECTED: float(retraced == length and f" {said_twice} " in self._expected),
            Feature.RETRACED: math.sqrt(min(retraced, 4)),
            Feature.REPLACED: math.sqrt(length - retraced),
            Feature.MISPLACED: float(retraced < length and self._is_misplaced(start, interruption)),
            Feature.FRAGMENT: float(
                retraced < length and self._is_fragment(interruption - 1, end + length - 1)
            ),
            Feature.ENDS_SENTENCE: float(stops[-1] and retraced < length),
            Feature.ENDS_CLAUSE: float("," in closings[-1] and retraced < length),
            Feature.CROSSES_SENTENCE: float(any(stops[:-1]) and retraced < length),
            Feature.RESTART: float(written.opens_sentence(self._words, start)),
        }

    def _is_misplaced(self, start: int, interruption: int) -> bool:
        """Tell whether a reparandum ends in a word that has its place elsewhere, and is expected only once.

        A translator who begins in the source's order, and then reorders, says such a word too early.
        """
        last = interruption - 1
        if self._is_function_word(last):
            return False
        others = [*range(start), *range(interruption, len(self._words))]
        if not any(self._same(last, other, loosely=True) for other in others):
            return False
        return self._likeliest.count(self._keys[last]) < 2

    def _is_function_word(self, at: int) -> bool:
        word = written.elision(self._keys[at])[1]
        return self._frequency(word) > self._options.repeated_function_word

    def _may_be_emphatic(self, start: int, end: int) -> bool:
        """Tell whether a repetition may be meant, as in "a big big house" or "Bora Bora".

        A speaker who is planning repeats function words, and then goes on (Clark and Wasow 1998).
        """
        is_function_word = written.elision(self._keys[start])[0] or self._is_function_word(start)
        return not is_function_word or end == len(self._words)

    def _retraced(self, start: int, interruption: int, end: int) -> int:
        """Count the reparandum's first words that the repair says again."""
        for count, (old, new) in enumerate(zip(range(start, interruption), range(end, len(self._words)))):  # noqa: B905
            if not self._same(old, new, loosely=count > 0):
                return count
        return min(interruption - start, len(self._words) - end)

    def _same(self, one: int, other: int, *, loosely: bool) -> bool:
        """Compare two words, by their sound if they are long or follow a match: either may be misspelt."""
        if self._keys[one] == self._keys[other]:
            return True
        return self._sounds[one] == self._sounds[other] and (loosely or len(self._sounds[one]) > 3)

    def _is_fragment(self, part: int, whole: int) -> bool:
        """Tell whether one word sounds like the beginning of another."""
        if whole >= len(self._words):
            return False
        piece, word = self._sounds[part], self._sounds[whole]
        return (
            1 < len(piece) < len(word) and Levenshtein.distance(piece, word[: len(piece)]) <= len(piece) // 4
        )

    def _is_protected(self, start: int, interruption: int, end: int, *, announced: bool) -> bool:
        """Keep what repeats by nature: spoken marks and, unless a repair is announced, digits and letters."""
        if announced:
            return False
        if not self._dictated_marks.isdisjoint((start, interruption - 1)):
            return True
        if start > 0 and self._is_symbol(start - 1) and self._is_symbol(start):
            return True  # it is the rest of a number that a pause has split
        return self._is_symbol(interruption - 1) and self._is_symbol(end)

    def _is_symbol(self, at: int) -> bool:
        core = written.parts(self._words[at])[1]
        is_letter = len(core) == 1 and core.isupper() and core not in "IAÀ"
        return is_letter or any(map(str.isdigit, core)) or self._keys[at] in _digit_names(self._language)

    def _hesitation(self, at: int) -> Hesitation:
        return self._hesitations.get(at, Hesitation.NONE)

    def _is_boundary(self, at: int) -> bool:
        if at in (0, len(self._words)) or self._hesitation(at):
            return True
        return bool(written.parts(self._words[at - 1])[2])


@cache
def _digit_names(language: str) -> frozenset[str]:
    """Return the words for 0 and for 2 to 9. The word for 1 is also an article."""
    return frozenset(normalise("0 , 2 , 3 , 4 , 5 , 6 , 7 , 8 , 9", language))
