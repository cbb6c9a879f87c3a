"""What the rest of the product sees of a document."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["new", "draft", "confirmed"]


@dataclass(frozen=True)
class Segment:
    id: str  # unique in its document
    source: str  # tags appear as the marks of `tags`
    target: str = ""
    locked: bool = False
    status: Status = "new"
    notes: tuple[str, ...] = ()
    legend: tuple[str, ...] = ()  # what each tag stands for, such as "⟦1⟧ bold"
    paragraph: int = 0  # shared by the segments of one paragraph or unit
    joiner: str | None = None  # the space before the next segment, if the two may be merged
    context: str = ""  # sets it apart from others with the same source, as a catalogue's plural forms are


@dataclass(frozen=True)
class Target:
    """A translation to be written."""

    text: str
    confirmed: bool = False
    covers: int = 1  # how many segments it translates, from this one on, if they were merged
