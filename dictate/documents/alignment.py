"""A word alignment that needs no model.

Names, numbers, cognates and punctuation anchor two sentences to each other, and the words between
anchors are aligned in proportion.
"""

import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz import fuzz

from dictate.documents import tags

WORD = r"[^\W\u3040-\u9fff]+|[\u3040-\u9fff]"  # Chinese and Japanese go by the character
COGNATE = 66  # percent of shared letters
_TOKEN = re.compile(rf"{tags.MARK.pattern}|(?:{WORD})(?:['’](?=\w))?|\S")
_DRIFT = 40  # percent lost by a match at the other end of the sentence
_MAX_TOKENS = 500  # past this, alignment is by proportion alone


@dataclass(frozen=True)
class Token:
    text: str
    plain: str  # without case or accents
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()


def tokens(text: str) -> list[Token]:
    """Words and punctuation, tags aside. An elided word, such as l', is a word of its own."""
    return [
        Token(m[0], plain(m[0]), *m.span()) for m in _TOKEN.finditer(text) if not tags.MARK.fullmatch(m[0])
    ]


def plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


class Alignment:
    def __init__(self, source: str, target: str) -> None:
        self.source, self.target = tokens(source), tokens(target)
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


def _likeness(one: Token, other: Token) -> float:
    if one.plain == other.plain:  # short words such as "a" and "on" are alike by chance
        return 100 if len(one.plain) > 2 or not (one.text.islower() or other.text.islower()) else 0
    shortest = min(len(one.plain), len(other.plain))
    return fuzz.ratio(one.plain, other.plain, score_cutoff=COGNATE) if shortest > 3 else 0
