"""The full stops and capitals that an engine writes at a pause inside a sentence, hidden from the MT."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from dictate.evidence.expectation import Expectation
from dictate.language import profile, written
from dictate.language.sentences import is_abbreviation, split_sentences
from dictate.language.tokens import bare
from dictate.speech.lattice.edits import Edit


@dataclass(frozen=True)
class RunOn:
    """Rewrites words as they are in a sentence that goes on.

    Where a stop is hidden, so is a comma that nothing leads one to expect. Or else the MT, which finds a
    comma less strange than no mark at all, would put one in the place of every real stop."""

    places: Container[int]  # the words in front of which a sentence only seems to end
    names: Container[str]  # bare words that keep their capital
    before_comma: Container[str] = ()  # bare words after which a comma is expected

    def rewritten(self, edit: Edit) -> list[str]:
        """Return an edit's words. Only one that replaces word for word has known places inside it."""
        words = list(edit.words)
        if len(words) == edit.end - edit.start > 1:
            return self.each(words, edit.start)
        if words and edit.start in self.places and bare(words[0]) not in self.names:
            words[0] = written.uncapitalised(words[0])
        if words and edit.end in self.places:
            words[-1] = words[-1].rstrip(".…" if bare(words[-1]) in self.before_comma else ".…,")
        return words

    def each(self, words: Sequence[str], first: int) -> list[str]:
        """Rewrite each of these words, of which the first is word number `first`."""
        return [self.rewritten(Edit(at, at + 1, (word,)))[0] for at, word in enumerate(words, first)]


def after_stops(words: Sequence[str], language: str, first: int = 0) -> set[int]:
    """Find the words that follow a full stop or an ellipsis. The first of `words` is number `first`."""
    rules, places = profile.load(language), set()
    for at, word in enumerate(words[:-1], first):
        _, core, back = written.parts(word)
        if back in (".", "...", "…") and not is_abbreviation(core, rules):
            places.add(at + 1)
    return places


def expected_run_on(expectation: Expectation, words: Sequence[str], first: int) -> RunOn:
    """Hide the stops that the source lacks. Words in front of the cursor have negative numbers."""
    places = set()
    if first < 0 and not written.opens_sentence(words, -first):
        places.add(0)  # an engine begins each burst with a capital
    if len(split_sentences(expectation.context.source, expectation.language)) == 1:
        places |= after_stops(words, expectation.language, first)
    expected = (word for text, _ in expectation.texts for word in written.split(text)) if places else ()
    return RunOn(places, expectation.names, {bare(word) for word in expected if word.endswith(",")})
