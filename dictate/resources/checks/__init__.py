"""What a reviser would point out in a translation, found without a model. Findings warn, and never block."""

from collections.abc import Callable, Iterable, Iterator

import regex

from dictate.documents import tags
from dictate.documents.model import Limit
from dictate.language import profile
from dictate.language.tokens import fold, tokenize
from dictate.resources import spelling
from dictate.resources.checks import carried, length, punctuation, spoken, terms
from dictate.resources.checks.prose import prose
from dictate.resources.database import words
from dictate.resources.findings import Finding
from dictate.resources.resources import Resources

_SPELT = regex.compile(r"(?<![\w\\])\p{L}+(?:['’]\p{L}+)*(?!\w)")


class Checker:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._source = profile.load(resources.source_language)
        self._target = profile.load(resources.target_language)
        self._spelt_right: Callable[[str], bool] | None = None

    def warm(self) -> bool:
        """Load the dictionary, if there is one. Until then spelling is not checked."""
        if path := spelling.find_dictionary(self._resources.target_language):
            self._spelt_right = spelling.load_dictionary(path)
        return path is not None

    def is_word(self, word: str) -> bool:
        """Tell whether the dictionary has a word, with or without a capital. Without one, any word passes."""
        spelt_right = self._spelt_right
        return spelt_right is None or spelt_right(word) or spelt_right(word.title())

    def check(
        self,
        source: str,
        target: str,
        others: Iterable[str] = (),
        *,
        defined: Iterable[terms.DefinedTerm] = (),
        limit: Limit | None = None,
        seconds: float | None = None,
    ) -> list[Finding]:
        """Check one segment, whose texts have their marks.

        `others` are the targets of other segments with the same source, `defined` the document's defined
        terms, and `seconds` the time for which a subtitle is shown."""
        if not tags.strip(target).strip():
            return [Finding("untranslated", "Not translated.")]
        ours, theirs, languages = prose(source), prose(target), (self._source, self._target)
        found = [
            *_copied(source, target),
            *carried.figures(ours, theirs, *languages),
            *carried.literals(source, target, *languages),
            *carried.markup(source, target),
            *terms.glossary(ours, theirs, self._resources, self._target),
            *terms.forbidden(ours, theirs, self._resources),
            *terms.capitals(ours, theirs, defined, self._resources),
            *self._spelling(ours, theirs),
            *spoken.doubled(ours, theirs, self._target),
            *spoken.left_in(ours, theirs, *languages),
            *punctuation.brackets(source, target),
            *punctuation.ending(source, target, *languages),
            *punctuation.spacing(source, target, self._target),
            *length.size(target, limit),
            *length.reading_speed(target, seconds),
            *_inconsistent(target, others),
        ]
        return list(dict.fromkeys(found))

    def _spelling(self, source: str, target: str) -> Iterator[Finding]:
        if not self._spelt_right:
            return
        learnt = self._resources.learning.recall(source).terms
        hints = [*(term.target for term in self._resources.terms(source)), *learnt]
        known = set(words(" ".join([source, *hints])))
        for written in _SPELT.findall(target):
            word = written.replace("’", "'")
            if not word.isupper() and words(word)[-1] not in known and not self._spelt_right(word):
                compounds = (token for token in tokenize(target) if "-" in token and fold(word) in token)
                if not any(map(self._spelt_right, compounds)):
                    yield Finding("spelling", f"“{written}” is not in the dictionary.", written)


def _copied(source: str, target: str) -> Iterator[Finding]:
    if _wording(source) == _wording(target) and any(map(str.islower, _SPELT.findall(prose(source)))):
        yield Finding("untranslated", "The same as the source.")


def _inconsistent(target: str, others: Iterable[str]) -> Iterator[Finding]:
    for other in map(_wording, others):
        if other not in ("", _wording(target)):
            yield Finding("consistency", f"Elsewhere translated as “{other}”.")


def _wording(text: str) -> str:
    return " ".join(tags.strip(text).split())
