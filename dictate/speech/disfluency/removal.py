"""Choosing the drops, as arcs of a lattice over the words that were said, and applying them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dictate.evidence.expectation import Expectation
from dictate.language import profile, written
from dictate.language.fillers import is_filler, matches
from dictate.language.tokens import bare, fold, tokenize
from dictate.neural.network import Interrupter
from dictate.speech.disfluency.candidates import Candidate, CandidateFinder, breaks_off
from dictate.speech.disfluency.scoring import resumed, sentence_counts, with_mt_features
from dictate.speech.lattice.edits import Feature, weigh
from dictate.speech.lattice.weights import shipped_file
from dictate.speech.options import Options
from dictate.speech.passage import Hesitation
from dictate.speech.results import Alternative, Disfluency, Dropped, Recognition, Word
from lm.lattice import Arc, Lattice

_ROUNDS = 3  # a drop can bring another reparandum next to its repair
_SPELT_FILLER = 0.8  # the confidence of dropping a letter as a filler


def meant(
    said: Recognition,
    hesitations: Mapping[int, Hesitation],
    expectation: Expectation,
    options: Options,
    interrupter: Interrupter = None,
) -> Recognition:
    """Drop what was said and not meant. `hesitations` are by the word in front of which each was heard."""
    draft = _Draft(said, hesitations, expectation)
    draft.drop_fillers()
    for _ in range(_ROUNDS):
        found = scored_candidates(draft.texts, draft.hesitations, expectation, options, interrupter)
        if not draft.drop_best(found):
            break
    return draft.finished()


def scored_candidates(
    words: Sequence[str],
    hesitations: Mapping[int, Hesitation],
    expectation: Expectation,
    options: Options,
    interrupter: Interrupter = None,
) -> list[tuple[Candidate, float]]:
    """Return the possible drops, each with its log odds. With no MT model, only the safe ones."""
    found = list(CandidateFinder(words, hesitations, expectation, options).candidates())
    if not expectation.mt_scorer:
        return [
            (each, options.safe_drop + each.end - each.start) for each in found if _is_safe(each, options)
        ]
    if found:
        found = with_mt_features(found, words, expectation, options, interrupter)
    weights = shipped_file().disfluencies
    scored = []
    for each in found:
        log_odds = weigh(each.features, weights) - options.drop_margin
        is_sure = each.kind is Disfluency.ASIDE and _is_safe(each, options)
        scored.append((each, max(log_odds, options.safe_drop) if is_sure else log_odds))
    return scored


def _is_safe(candidate: Candidate, options: Options) -> bool:
    """Allow what needs no source: a long aside, a plain repetition, and a retrace after a hesitation."""
    has = candidate.features.get
    if candidate.kind is Disfluency.ASIDE:
        return candidate.end - candidate.start >= options.sure_aside_words and not has(Feature.UNDELIMITED)
    hesitated = has(Feature.LONG_PAUSE) or has(Feature.FILLED_PAUSE)
    if has(Feature.REPEATED):
        is_grammar = has(Feature.DOUBLED) or has(Feature.EXPECTED) or has(Feature.EDITING_TERM)
        may_be_meant = has(Feature.SET_OFF) or has(Feature.EMPHATIC)
        return not is_grammar and bool(hesitated or not may_be_meant)
    retraces_all_but_one = (
        candidate.features[Feature.REPLACED] == 1 and candidate.features[Feature.RETRACED] > 1
    )
    complete = has(Feature.ENDS_SENTENCE) or has(Feature.ENDS_CLAUSE) or has(Feature.UNDELIMITED)
    return bool(hesitated and retraces_all_but_one and not complete)


def _independent(chosen: Sequence[int], scored: Sequence[tuple[Candidate, float]]) -> list[int]:
    """Leave for the next round a drop that would take away the repair which an earlier one counts on."""
    kept, needed_until = [], 0
    for n in chosen:
        candidate = scored[n][0]
        if candidate.start >= needed_until:
            kept.append(n)
            needed_until = candidate.end + candidate.retraced
    return kept


class _Draft:
    """The words that are left so far. Each is known by its number among the words that were said."""

    def __init__(
        self, said: Recognition, hesitations: Mapping[int, Hesitation], expectation: Expectation
    ) -> None:
        self._said, self._expectation = said, expectation
        self._kept = dict(enumerate(said.words))
        self._hesitations = dict(hesitations)
        self._drops: list[tuple[int, int, Disfluency, float]] = []  # start, end, kind and confidence
        self._declined: dict[tuple[int, int], float] = {}  # the probabilities of drops that were not made

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self._kept.values()]

    @property
    def hesitations(self) -> dict[int, Hesitation]:
        return {at: self._hesitations[own] for at, own in enumerate(self._kept) if own in self._hesitations}

    def drop_fillers(self) -> None:
        texts, expectation = self.texts, self._expectation
        for at in reversed(range(len(texts))):
            follows_number = at > 0 and texts[at - 1][-1].isdigit()  # as in 5 mm
            is_word = bare(texts[at]) in expectation.names or (follows_number and bare(texts[at]) == "mm")
            if is_filler(texts[at], expectation.language) and not is_word:
                self._drop(at, at + 1, Disfluency.FILLER, 1.0)
            elif self._is_spelt_filler(texts[at]) and self._stands_apart(at):
                self._drop(at, at + 1, Disfluency.FILLER, _SPELT_FILLER)

    def _is_spelt_filler(self, word: str) -> bool:
        """Tell whether a word is a filler written as a letter, as "e" is for "euh", that the source lacks."""
        expectation, key = self._expectation, bare(word)
        if not matches(profile.load(expectation.language).disfluencies.spelt_fillers, key):
            return False
        source = expectation.context.source
        return bool(source) and key not in {*tokenize(source.replace("-", " ")), *expectation.vocabulary}

    def _stands_apart(self, at: int) -> bool:
        """Tell whether a word inside the text has a pause beside it, or marks on both sides."""
        if not 0 < at < len(self._kept) - 1:
            return False
        set_off = all(written.parts(word)[2] for word in self.texts[at - 1 : at + 1])
        return set_off or at in self.hesitations or at + 1 in self.hesitations

    def drop_best(self, scored: Sequence[tuple[Candidate, float]]) -> bool:
        """Make the drops on the lattice's best path, and tell whether there were any."""
        if not scored:
            return False
        numbers = list(self._kept)
        keeping = [Arc(at, at + 1, (str(at),)) for at in range(len(numbers))]
        dropping = [Arc(each.start, each.end, (), score, n) for n, (each, score) in enumerate(scored)]
        lattice = Lattice(keeping + dropping)
        shares = lattice.posteriors()
        chosen = [arc.label for arc in lattice.best().arcs if isinstance(arc.label, int)]
        for n, (each, _) in enumerate(scored):
            if n not in chosen:
                self._declined[numbers[each.start], numbers[each.end - 1] + 1] = shares[n]
        for n in reversed(_independent(chosen, scored)):
            each = scored[n][0]
            self._drop(each.start, each.end, each.kind, shares[n])
        return bool(chosen)

    def _drop(self, start: int, end: int, kind: Disfluency, confidence: float) -> None:
        texts, numbers = self.texts, list(self._kept)
        closing = written.parts(texts[end - 1])[2]
        if end < len(texts):
            self._rewrite(numbers[end], resumed(texts, start, end))
            before = self._hesitations.pop(numbers[start], Hesitation.NONE)
            self._hesitations[numbers[end]] = Hesitation.FILLER if kind is Disfluency.FILLER else before
        if start > 0 and kind in (Disfluency.FILLER, Disfluency.ASIDE):
            ends_text = end == len(texts) and kind is Disfluency.FILLER and not breaks_off(texts[end - 1])
            self._rewrite(numbers[start - 1], self._run_on(texts[start - 1], closing if ends_text else ""))
        elif start > 0 and written.parts(texts[start - 1])[2] == "," and self._has_no_comma(texts[start - 1]):
            self._rewrite(numbers[start - 1], texts[start - 1][:-1])  # it only set the slip apart
        for number in numbers[start:end]:
            del self._kept[number]
        self._drops.append((numbers[start], numbers[end - 1] + 1, kind, confidence))

    def _run_on(self, word: str, closing: str) -> str:
        """Take off the comma or ellipsis that set a filler apart, unless a translation has it too."""
        front, core, back = written.parts(word)
        expected = any(fold(core + back) in fold(text) for text, _ in self._expectation.texts)
        if back and (expected or not (back == "," or breaks_off(word))):
            return word
        return front + core + closing

    def _has_no_comma(self, word: str) -> bool:
        """Tell whether the translations have this word, and never with a comma behind it."""
        same = [
            each for text, _ in self._expectation.texts for each in text.split() if bare(each) == bare(word)
        ]
        return bool(same) and not any(written.parts(each)[2] for each in same)

    def _rewrite(self, number: int, text: str) -> None:
        self._kept[number] = replace(self._kept[number], text=text)

    def finished(self) -> Recognition:
        said, numbers = self._said, list(self._kept)
        for at, (number, following) in enumerate(zip(numbers, numbers[1:], strict=False)):  # noqa: RUF007
            if breaks_off(self.texts[at]) and following in self._hesitations:
                self._rewrite(number, self._run_on(self._kept[number].text, ""))
        words = list(self._kept.values())
        dropped = tuple(
            Dropped(self._place(start), self._text(start, end), kind, round(confidence, 4))
            for start, end, kind, confidence in sorted(self._outermost_drops())
        )
        for each in dropped if words else ():
            at = min(each.at, len(words) - 1)
            words[at] = replace(words[at], confidence=min(words[at].confidence, each.confidence))
        alternatives = [*self._renumbered(), *(restoring(each, words) for each in dropped if words)]
        text = " ".join(word.text for word in words)
        return Recognition(
            tuple(words),
            tuple(sorted(alternatives, key=lambda other: -other.probability)),
            said.candidates if text == said.text else ((text, 0.0),),
            self._pauses(),
            dropped=dropped,
            said=said if dropped else None,
        )

    def _pauses(self) -> tuple[int, ...]:
        """Find where the writer must decide again between a stop and running on, or join a number."""
        texts, numbers, found = self.texts, list(self._kept), {self._place(at) for at in self._said.pauses}
        said, wanted = sentence_counts(texts, self._expectation)
        stops_are_real = 1 < said == wanted
        for at, hesitation in self.hesitations.items():
            as_heard, is_long = self._said.words[numbers[at - 1]].text, hesitation >= Hesitation.LONG_PAUSE
            doubtful_stop = written.opens_sentence([as_heard, texts[at]], 1) and not stops_are_real
            in_number = bare(as_heard)[-1:].isdigit() or texts[at][:1].isdigit()
            if (doubtful_stop and (is_long or wanted == 1)) or (in_number and is_long):
                found.add(at)
        return tuple(sorted(at for at in found if 0 < at < len(texts)))

    def _renumbered(self) -> list[Alternative]:
        """Return the lattice's rivals and the declined drops whose words are all still there."""
        declined = [
            Alternative(*span, "", round(share, 4)) for span, share in self._declined.items() if share > 0.02
        ]
        return [
            replace(other, start=self._place(other.start), end=self._place(other.end))
            for other in (*self._said.alternatives, *declined)
            if all(number in self._kept for number in range(other.start, other.end))
        ]

    def _outermost_drops(self) -> list[tuple[int, int, Disfluency, float]]:
        def inside(inner: tuple[int, int], outer: tuple[int, int]) -> bool:
            return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]

        return [one for one in self._drops if not any(inside(one[:2], other[:2]) for other in self._drops)]

    def _place(self, number: int) -> int:
        return sum(1 for own in self._kept if own < number)

    def _text(self, start: int, end: int) -> str:
        return " ".join(word.text for word in self._said.words[start:end])


def restoring(dropped: Dropped, words: Sequence[Word]) -> Alternative:
    """Return the alternative that puts the dropped words back beside their neighbour."""
    probability = max(1 - dropped.confidence, 0.01 if dropped.kind is Disfluency.FILLER else 0.1)
    if dropped.at == len(words):
        return Alternative(dropped.at - 1, dropped.at, f"{words[-1].text} {dropped.text}", probability)
    following = words[dropped.at].text
    if bare(following) == bare(dropped.text.split()[0]) and not written.opens_sentence([dropped.text, ""], 1):
        following = written.uncapitalised(following)
    return Alternative(dropped.at, dropped.at + 1, f"{dropped.text} {following}", probability)
