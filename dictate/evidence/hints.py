"""What is known about a segment before its translation is spoken or typed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    text: str
    weight: float  # a share of its list for MT; the similarity of the sources, 0 to 1, for a memory match


@dataclass(frozen=True)
class Hints:
    """Evidence from the translator's own resources. All text is plain, without tags."""

    matches: tuple[Translation, ...] = ()  # targets of memory units with a similar source
    terms: tuple[str, ...] = ()  # target terms of the glossary entries found in the source
    corrections: tuple[tuple[str, str], ...] = ()  # learnt (heard, wanted) pairs that may apply here
    forms: tuple[tuple[str, str], ...] = ()  # the same for endings, which another sentence may not share
    related: tuple[str, ...] = ()  # confirmed targets that share words with this source, or came just before


@dataclass(frozen=True)
class Context:
    """Where the translator is. All text is plain, without tags."""

    index: int  # the segment's or manifest row's number, from zero
    source: str
    before: str = ""  # the target text in front of the cursor, which new speech continues
    hints: Hints = Hints()
