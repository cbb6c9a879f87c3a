"""A word alignment that needs no model.

Names, numbers, cognates and punctuation anchor two sentences to each other, and the words between
anchors are aligned in proportion.
"""

import bisect
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from dictate.documents import tags

WORD = r"[^\W\u3040-\u9fff]+|[\u3040-\u9fff]"  # Chinese and Japanese go by the character
COGNATE = 66  # percent of shared letters
_TOKEN = re.compile(rf"{tags.MARK.pattern}|(?:{WORD})(?:['’](?=\w))?|\S")
_WHOLE = re.compile(
    rf"{tags.MARK.pattern}"
    r"|(?:\w+://|www\.)[^\s⟦]*[\w/]"  # an address
    r"|[$%]?\{[\w.]*\}|%(?:\d+\$)?[a-z]"  # a placeholder
    r"|\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\w)"  # a number with spaces in it
    r"|(?i:[^\W\d]|\w*qu|(?:d|n|s|a)[ae]?ll)['’](?=[\w⟦])"  # an elided word
    rf"|(?:{WORD})(?:(?:[-./+@'’]|(?<=\d)[,:](?=\d))(?:{WORD}))*|\S"
)
_DRIFT = 40  # percent lost by a match at the other end of the sentence
_NEAR = 2  # tokens on each side of its place among which an unlinked token's origin is sought
_MAX_TOKENS = 500  # past this, alignment is by proportion alone

Span = tuple[int, int]  # of characters
Shares = list[list[float]]  # for each target word, its share of each source word
# Aligns the stretches of a plain source and of its plain translation, or gives None if it cannot.
Aligner = Callable[[str, str, Sequence[Span], Sequence[Span]], Shares | None]


@dataclass(frozen=True)
class Token:
    text: str
    plain: str  # without case or accents
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return any(map(str.isalnum, self.text))


def tokens(text: str) -> list[Token]:
    """Words and punctuation, tags aside. An elided word, such as l', is a word of its own."""
    return _matches(_TOKEN, text)


def whole_tokens(text: str) -> list[Token]:
    """The same, but a compound, a number, a version or an address is one token."""
    return _matches(_WHOLE, text)


def _matches(pattern: re.Pattern[str], text: str) -> list[Token]:
    found = (match for match in pattern.finditer(text) if not tags.MARK.fullmatch(match[0]))
    return [Token(match[0], plain(match[0]), *match.span()) for match in found]


def plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


class Alignment:
    def __init__(self, source: str, target: str, split: Callable[[str], list[Token]] = tokens) -> None:
        self.source, self.target = split(source), split(target)
        self.links: dict[int, int] = {}  # source token to target token, one to one
        if len(self.source) + len(self.target) > _MAX_TOKENS:
            return
        candidates = [
            (score - _DRIFT * abs((i + 1) / len(self.source) - (j + 1) / len(self.target)), i, j)
            for i, one in enumerate(self.source)
            for j, other in enumerate(self.target)
            if (score := _likeness(one, other))
        ]
        for _, i, j in sorted(candidates, reverse=True):
            if i not in self.links and j not in self.links.values():
                self.links[i] = j

    def project(self, gap: int) -> int:
        """The gap between target tokens that answers to the gap before source token number `gap`."""
        ends = len(self.source), len(self.target)
        if gap in (0, ends[0]):
            return ends[1] if gap else 0
        left = max(((i + 1, j + 1) for i, j in self.links.items() if i < gap), default=(0, 0))
        right = min(((i, j) for i, j in self.links.items() if i >= gap and j >= left[1]), default=ends)
        if gap == left[0]:
            return left[1]
        return round(left[1] + (right[1] - left[1]) * (gap - left[0]) / (right[0] - left[0]))

    def origins(self) -> list[int]:
        """Guess a source token for each target token: its link, or a free one in the same relative place."""
        linked = {j: i for i, j in self.links.items()}
        in_order = _longest_rising(sorted(linked.items()))
        anchors = [(-1, -1), *in_order, (len(self.target), len(self.source))]
        found = []
        for j in range(len(self.target)):
            after = bisect.bisect_right(anchors, (j, len(self.source)))
            (left_j, left_i), (right_j, right_i) = anchors[after - 1 : after + 1]
            place = left_i + 0.5 + (j - left_j - 0.5) * (right_i - left_i - 1) / max(right_j - left_j - 1, 1)
            middle = min(max(round(place), 0), len(self.source) - 1)
            near = range(max(middle - _NEAR, 0), min(middle + _NEAR + 1, len(self.source)))
            costs = [
                (_shape(self.source, i) != _shape(self.target, j), i in self.links, abs(i - place), i)
                for i in near
            ]
            found.append(linked.get(j, min(costs)[-1]))
        return found


def best_run(gains: Sequence[float], room: range) -> tuple[int, int]:
    """Find the first and last index of the run with the greatest sum, by Kadane's algorithm."""
    runs, total, first = [], 0.0, room.start
    for last in room:
        if total <= 0:
            total, first = 0.0, last
        total += gains[last]
        runs.append((total, first, last))
    return max(runs, key=lambda run: run[0])[1:]


def _shape(sentence: list[Token], at: int) -> str:
    if not sentence[at].is_word:
        return "mark"
    return "name" if at and sentence[at].text[0].isupper() else "word"


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Keep as many of the pairs as can have their second members in order."""
    chains: list[list[tuple[int, int]]] = []
    for pair in pairs:
        chains.append(
            [*max((chain for chain in chains if chain[-1][1] < pair[1]), key=len, default=[]), pair]
        )
    return max(chains, key=len, default=[])


def _likeness(one: Token, other: Token) -> float:
    if one.plain == other.plain:  # short words such as "a" and "on" are alike by chance
        return 100 if len(one.plain) > 2 or not (one.text.islower() or other.text.islower()) else 0
    shortest = min(len(one.plain), len(other.plain))
    return fuzz.ratio(one.plain, other.plain, score_cutoff=COGNATE) if shortest > 3 else 0
