"""What the follower is told, and what it answers. Importing this loads no library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bookmark:
    """Where the translator was before the speech in question. Segments are counted from zero."""

    last: int = -1  # the segment spoken last; -1 is the top of the document
    done: frozenset[int] = frozenset()  # segments that need no translation, and so are likely passed over


@dataclass(frozen=True)
class Take:
    """A run of words, from `start` up to `end`, that translates one segment, or none."""

    segment: int | None
    start: int
    end: int
    share: float = 1.0  # its length, against the expected length of the segment's whole translation

    def continues(self, earlier: int) -> bool:
        """Tell whether it takes in most of the first `earlier` words, and so goes on from them."""
        return 2 * self.start < earlier


@dataclass(frozen=True)
class Located:
    takes: tuple[Take, ...]  # they cover all the words, in order
    expected: int | None = None  # the segment that more speech would most likely translate
