"""The models' alternatives, which count words, as changes to the characters of a translation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain

import regex

from dictate.documents import tags
from dictate.language.tokens import tokenize
from dictate.speech.results import Alternative
from dictate.workbench.editing.aids import Aids
from dictate.workbench.editing.words import recounted, with_a_space, with_apostrophe, words_of
from dictate.workbench.events import Origin
from dictate.workbench.segment import Option, Segment

CHOICES = 9  # one for each digit
_PIECE = regex.compile(rf"{tags.MARK.pattern}|\w+|.", regex.DOTALL)


class Offers:
    """Asks about a segment as it is now. The calls that wait for the models may be made on any thread."""

    def __init__(self, segment: Segment, aids: Aids) -> None:
        self.segment, self.words = segment, words_of(segment.target)
        self._models, self._library, self._apostrophe = aids.models, aids.library, aids.apostrophe
        self.context = replace(aids.context(), before="")
        self._texts = [segment.source, segment.target, *aids.known]

    @cached_property
    def _known(self) -> set[str]:
        return set(tokenize(regex.sub("['’]", " ", " ".join(self._texts))))

    def for_word(self, position: int) -> list[Option]:
        """List the alternatives of the word at a position, best first."""
        if not self.words:
            return []
        reversals = self.segment.reversals
        back = [Option(x.start, x.end, x.text) for x in reversals if x.start <= position < x.end]
        return self._listed(back, self._ranked(self.word_at(position)))

    def likely_fixes(self) -> list[Option]:
        """List the likeliest changes to the words that are still as they were dictated."""
        origins = self.segment.origins
        untouched = (x for x in self._ranked(None) if Origin.DICTATED in origins[x.start : x.end])
        return self._listed([], untouched)

    def revisions(self, certain: int) -> list[Option]:
        """Find the changes to make from word `certain` on, after a fix."""
        return list(map(self._placed, self._ask(self._models.revise, certain)))

    def word_at(self, position: int) -> int:
        return next((at for at, word in enumerate(self.words) if word.end >= position), len(self.words) - 1)

    def is_spelt_right(self, text: str) -> bool:
        """Tell whether each word is in the dictionary, the source or a translation of it."""
        words = ((token, token.rpartition("'")[2]) for token in tokenize(text))
        unknown = (token for token, word in words if word.isalpha() and word not in self._known)
        return all(map(self._library.is_word, unknown))

    def _ask(self, query: Callable[..., list[Alternative]], at: int | None) -> list[Alternative]:
        return query(self.context, [word.text for word in self.words], at, self.heard())

    def heard(self) -> list[Alternative]:
        """List what the lattices offered, counted in the present words."""
        starts = {word.start: index for index, word in enumerate(self.words)}
        ends = {word.end: index + 1 for index, word in enumerate(self.words)}
        found = [
            Alternative(*span, option.text, option.probability)
            for option in self.segment.options
            if (span := recounted(option.start, option.end, starts, ends))
        ]
        return sorted(found, key=lambda each: -each.probability)

    def _ranked(self, at: int | None) -> Iterator[Option]:
        for alternative in self._ask(self._models.alternatives, at):
            option = self._placed(alternative)
            joins_lines = "\n" in self.segment.target[option.start : option.end]
            if not joins_lines and self.is_spelt_right(alternative.text):
                yield option

    def _listed(self, first: list[Option], ranked: Iterable[Option]) -> list[Option]:
        """Fill a list with options that differ in their result. No more are drawn than that takes."""
        target = self.segment.target
        results: dict[str, Option] = {}
        for option in chain(first, ranked):
            results.setdefault(target[: option.start] + option.text + target[option.end :], option)
            if len(results) == CHOICES:
                break
        return list(results.values())

    def _placed(self, alternative: Alternative) -> Option:
        """Express an alternative as a change to characters, with the spaces that it needs."""
        words, target = self.words, self.segment.target
        text = with_apostrophe(alternative.text, self._apostrophe)
        if alternative.start >= len(words):
            start, end, text = words[-1].end, words[-1].end, f" {text}"
        elif alternative.start == alternative.end:
            start, end, text = words[alternative.start].start, words[alternative.start].start, f"{text} "
        else:
            start, end = words[alternative.start].start, words[alternative.end - 1].end
        if not text:
            start, end = with_a_space(target, start, end)
        return Option(start, end, _with_tags(target[start:end], text), alternative.probability)


def _with_tags(old: str, new: str) -> str:
    """Put the tags of some words at the same places among the words that replace them."""
    if not tags.MARK.search(old):
        return new
    kept: list[str] = []
    placed: list[tuple[int, str]] = []  # each tag, after the number of pieces in front of it
    for piece in (found[0] for found in _PIECE.finditer(old)):
        if tags.MARK.fullmatch(piece):
            placed.append((len(kept), piece))
        else:
            kept.append(piece)
    pieces = [found[0] for found in _PIECE.finditer(new)]
    blocks = SequenceMatcher(None, kept, pieces, autojunk=False).get_opcodes()
    for at, tag in reversed(placed):
        places = (min(first + at - start, last) for _, start, end, first, last in blocks if start <= at < end)
        pieces.insert(next(places, len(pieces)), tag)
    return "".join(pieces)
