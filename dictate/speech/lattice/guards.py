"""What is said wins: the edits that the source gets no say in, and those that are never made."""

from collections.abc import Sequence

import regex

from dictate.evidence.expectation import Expectation
from dictate.language import profile, written
from dictate.language.fillers import matches
from dictate.language.tokens import bare, tokenize
from dictate.speech.lattice.edits import Edit

_SIGN_OR_CAPITALS = regex.compile(r"(?<!\w)[-−–](?=\d)|\b\p{Lu}{3,}\b")
_GLUED = regex.compile(r"\p{Ll}[.,?!]\p{Lu}")


class Guards:
    """The MT would mend a disfluency into real words, or take away its marks, and so keep it in the text."""

    def __init__(self, expectation: Expectation, words: Sequence[str]) -> None:
        self._expectation, self._words = expectation, words
        rules = profile.load(expectation.language).disfluencies
        self._disfluent = set()  # fillers written as letters, and editing terms with a mark beside them
        for at, word in enumerate(words[1:], 1):
            set_off = any(written.parts(each)[2] for each in words[at - 1 : at + 1])
            if set_off and any(
                matches(each, bare(word)) for each in (rules.spelt_fillers, rules.editing_terms)
            ):
                self._disfluent.add(at)

    def allow(self, edit: Edit) -> bool:
        """Refuse to run two sentences together, or to take off the marks round an editing term."""
        old, new = self._words[edit.start : edit.end], edit.words
        if _GLUED.search(" ".join(new)) and self._keeps_the_words(edit):
            return False
        beside = not self._disfluent.isdisjoint(range(edit.start, edit.end + 1))
        return not (beside and self._keeps_the_words(edit) and _marks(new) < _marks(old))

    def by_sound_alone(self, edit: Edit) -> bool:
        """Tell whether an edit changes a disfluent word, a number's sign, or a word's being in capitals."""
        if not self._disfluent.isdisjoint(range(edit.start, edit.end)):
            return True
        old, new = " ".join(self._words[edit.start : edit.end]), " ".join(edit.words)
        if _SIGN_OR_CAPITALS.findall(old) == _SIGN_OR_CAPITALS.findall(new) or not self._keeps_the_words(
            edit
        ):
            return False
        return not any(map(self._expectation.is_name, tokenize(new)))

    def _keeps_the_words(self, edit: Edit) -> bool:
        return tokenize(" ".join(edit.words)) == tokenize(" ".join(self._words[edit.start : edit.end]))


def _marks(words: Sequence[str]) -> int:
    return sum(bool(written.parts(word)[2]) for word in words)
