"""The full stops and capitals that an engine writes at a pause inside a sentence, hidden from the MT."""

from collections.abc import Sequence

from dictate.evidence.expectation import Expectation
from dictate.language import profile, written
from dictate.language.sentences import is_abbreviation, split_sentences
from dictate.language.tokens import bare
from dictate.speech.lattice.edits import Edit


class RunOn:
    """The first of `words` is word number `first`, which is negative in front of the cursor."""

    def __init__(self, expectation: Expectation, words: Sequence[str], first: int) -> None:
        self._names = expectation.names
        self._places = set()  # the words in front of which a sentence only seems to end
        if first < 0 and not written.opens_sentence(words, -first):
            self._places.add(0)  # an engine begins each burst with a capital
        if len(split_sentences(expectation.context.source, expectation.language)) == 1:
            rules = profile.load(expectation.language)
            for at, word in enumerate(words[:-1], first):
                _, core, back = written.parts(word)
                if back in (".", "...", "…") and not is_abbreviation(core, rules):
                    self._places.add(at + 1)

    def rewritten(self, edit: Edit) -> list[str]:
        """Return the edit's words as they are in a sentence that goes on."""
        words = list(edit.words)
        if words and edit.start in self._places and bare(words[0]) not in self._names:
            words[0] = written.uncapitalised(words[0])
        if words and edit.end in self._places:
            words[-1] = words[-1].rstrip(".…")
        return words

    def each(self, words: Sequence[str], first: int) -> list[str]:
        """Rewrite each of these words, of which the first is word number `first`."""
        return [self.rewritten(Edit(at, at + 1, (word,)))[0] for at, word in enumerate(words, first)]
