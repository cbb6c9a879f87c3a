"""What the words of a translation might have been, for a translator who is correcting them."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dictate.documents.alignment import plain
from dictate.evidence.expectation import Expectation
from dictate.language import profile, repunctuation, written
from dictate.language.inflection import same_word
from dictate.language.repunctuation import words_and_marks
from dictate.language.tokens import bare, tokenize
from dictate.speech.lattice import candidates
from dictate.speech.lattice.edits import Edit
from dictate.speech.options import Options
from dictate.speech.results import Alternative
from lm.lattice import differences

_RARE, _FAR_COMMONER = -11.0, 4.0  # log frequencies that tell a misspelling from the word with its accents
_LETTER = -6.5  # the log frequency of the letters that are words, such as à and y
_AFTER_ELISION = "aeiouyhœæ"  # the letters that a word such as l' may stand in front of
_RESPELT = 0.34  # the share of letters by which a word of the source may differ
_JOINED = 2  # of each word's likeliest rivals, which are also tried together with a neighbour's


class Replacements:
    """Finds edits to `words`. Each is as narrow as can be, so an insertion has no width."""

    def __init__(
        self, expectation: Expectation, words: Sequence[str], heard: Sequence[Alternative], options: Options
    ) -> None:
        self._expectation, self._words, self._options = expectation, list(words), options
        self._rules = profile.load(expectation.language)
        self._learnt = list(candidates.corrections(expectation.context.hints.corrections, words))
        self._source_words = candidates.undressed(written.split(expectation.context.source))
        self.heard = self._heard(heard)  # the probability of each of the lattices' edits
        self.aligned = self._aligned()  # the share of the expected translations that have each edit

    def around(self, at: int, *, thorough: bool) -> list[Edit]:
        """List the edits that touch word `at`. A `thorough` search goes through the lexicon by sound too."""
        found = [*self.heard, *self._learnt, *self.aligned, *self._redressed(at), *self._deletions(at)]
        found += candidates.other_endings(self._expectation, self._words, at)
        if thorough:
            found += [*self._like_sounding(at), *self._like_spelt(at), *self._joined(at)]
        distinct: dict[tuple[int, int, tuple[str, ...]], Edit] = {}
        for edit in found:
            if edit.start <= at + 1 and at <= edit.end and touches(edit := self.narrowest(edit), at):
                new = words_and_marks(" ".join(edit.words))
                distinct.setdefault((edit.start, edit.end, new), edit)
        return [edit for edit in distinct.values() if self._holds_only_words(edit)]

    def narrowest(self, edit: Edit) -> Edit:
        """Take off the words that stay as they are. An edit that changes nothing is left with none."""
        start, end, new = edit
        while start < end and new and words_and_marks(self._words[start]) == words_and_marks(new[0]):
            start, new = start + 1, new[1:]
        while start < end and new and words_and_marks(self._words[end - 1]) == words_and_marks(new[-1]):
            end, new = end - 1, new[:-1]
        return Edit(start, end, new)

    def _heard(self, heard: Sequence[Alternative]) -> dict[Edit, float]:
        """A rival has the marks of the engine's first pass. So it also counts with only its words changed,
        and with only its last marks."""
        words, chances = self._words, defaultdict[Edit, float](float)
        for other in heard:
            new = tuple(repunctuation.in_house_style(word, self._rules) for word in written.split(other.text))
            edits = [Edit(other.start, other.end, new)]
            if new and other.start < other.end:
                cores = (written.parts(new[0])[1],) if len(new) == 1 else _without_outer_marks(new)
                edits.append(edits[0]._replace(words=written.dressed(cores, words, other.start, other.end)))
                front, core, _ = written.parts(words[other.end - 1])
                edits.append(Edit(other.end - 1, other.end, (front + core + written.parts(new[-1])[2],)))
            elif other.start < other.end:
                edits += [Edit(*change) for change in repunctuation.without(words, other.start, other.end)]
            for edit in dict.fromkeys(map(self.narrowest, edits)):
                chances[edit] = min(chances[edit] + other.probability, 1.0)
        return dict(sorted(chances.items(), key=lambda pair: -pair[1]))

    def _aligned(self) -> dict[Edit, float]:
        """Align each expected translation with the words, and take what it has at each place."""
        expectation, words, shares = self._expectation, self._words, defaultdict[Edit, float](float)
        texts = expectation.texts[: expectation.options.phrase_texts]
        total, keys = sum(count for _, count in texts), list(map(bare, words))
        for text, count in texts if total else ():
            cores = expectation.in_mid_sentence(written.split(text))
            as_written = {bare(core): core for core in cores}
            for start, end, new in differences(keys, list(map(bare, cores))):
                if max(end - start, len(new)) > self._options.longest_stretch:
                    continue
                if edit := candidates.narrowed(words, start, end, tuple(as_written[key] for key in new)):
                    shares[self.narrowest(edit)] += count / total
        return dict(shares)

    def _redressed(self, at: int) -> Iterator[Edit]:
        source = self._expectation.context.source
        yield from (Edit(at, at + 1, (other,)) for other in repunctuation.other_cases(self._words[at]))
        yield from (Edit(*each) for each in repunctuation.other_marks(self._words, at, source, self._rules))

    def _deletions(self, at: int) -> Iterator[Edit]:
        """Delete the word, or a false start that holds it: all up to where the speaker began again."""
        longest = self._options.longest_reparandum
        spans = itertools.product(range(max(at - longest + 1, 0), at + 1), range(at + 1, at + longest + 1))
        for start, end in spans:
            if end - start == 1 or (end - start <= longest and is_retraced(self._words, start, end)):
                yield from (Edit(*change) for change in repunctuation.without(self._words, start, end))

    def _like_sounding(self, at: int) -> Iterator[Edit]:
        expectation, words, options = self._expectation, self._words, self._options
        yield from candidates.corrections(expectation.context.hints.forms, words)
        yield from candidates.lexicon_words(expectation, words, at, options, near=True)
        if at > 0:
            yield from candidates.lexicon_words(expectation, words, at - 1, options, near=False)
        wider = replace(options, phrase_distance=options.alternative_distance)
        yield from candidates.expected_phrases(expectation, words, wider, at)

    def _like_spelt(self, at: int) -> Iterator[Edit]:
        """Propose the source's words that are spelt nearly as word `at` is, such as a name."""
        elided, word = written.elision(written.parts(self._words[at])[1])
        for other in self._source_words:
            if Levenshtein.normalized_distance(other, word) <= _RESPELT:
                yield Edit(at, at + 1, written.dressed([elided + other], self._words, at, at + 1))

    def _joined(self, at: int) -> Iterator[Edit]:
        """Change word `at` and the next together, as when both should be plural."""

        def rivals(start: int) -> list[Edit]:
            own = (edit for edit in self.heard if edit.start == start < edit.end and edit.words)
            return list(itertools.islice(own, _JOINED))

        for first in rivals(at):
            for second in rivals(first.end):
                edit = Edit(at, second.end, first.words + second.words)
                self.heard.setdefault(edit, self.heard[first] * self.heard[second])
                yield edit

    def _holds_only_words(self, edit: Edit) -> bool:
        """Whisper's rivals may be scraps, and word lists from the web hold common misspellings."""
        kept = tokenize(" ".join(self._words[edit.start : edit.end]))
        return all(token in kept or self._is_word(token) for token in tokenize(" ".join(edit.words)))

    def _is_word(self, token: str) -> bool:
        expectation = self._expectation
        lexicon, (elided, word) = expectation.lexicon, written.elision(token)
        if token in self._rules.typography.elided:
            return False
        if elided[:-1] in self._rules.typography.elided and plain(word)[:1] not in _AFTER_ELISION:
            return False
        if expectation.is_name(word) or word in expectation.vocabulary or any(map(str.isdigit, word)):
            return True
        if any(word == bare(other) and other[:1].isupper() for other in self._source_words):
            return True
        frequency = lexicon.log_frequency(word)
        if len(word) == 1:
            return frequency > _LETTER
        alike = lexicon.homophones(expectation.sound([word]))
        misspelt = frequency < _RARE and any(
            lexicon.log_frequency(other) > frequency + _FAR_COMMONER and plain(other) == plain(word)
            for other in alike
        )
        return lexicon.knows(word) and not misspelt


def touches(edit: Edit, at: int) -> bool:
    """Tell whether an edit changes word `at`, or adds something beside it."""
    if edit.start < edit.end:
        return edit.start <= at < edit.end
    return bool(edit.words) and edit.start in (at, at + 1)


def is_retraced(words: Sequence[str], start: int, end: int) -> bool:
    """Tell whether the word at `end` begins again what was begun at `start`."""
    if end >= len(words):
        return False
    first, again = bare(words[start]), bare(words[end])
    return first == again or same_word(first, again)


def _without_outer_marks(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(written.parts(" ".join(words))[1].split(" "))
