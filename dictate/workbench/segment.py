"""A row of a job: a source sentence and the state of its translation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heard:
    """A recognised word that nobody has changed."""

    start: int  # characters of the target
    end: int
    confidence: float
    utterance: int
    seconds: tuple[float, float]  # within that utterance


@dataclass(frozen=True)
class Option:
    """Other text for the characters from `start` up to `end`."""

    start: int
    end: int
    text: str
    probability: float = 0.0


@dataclass(frozen=True)
class Segment:
    id: int  # what events refer to; it stays the same when others are split, merged or removed
    source: str  # with tag marks, like the target
    target: str = ""
    origins: str = ""  # an `Origin` for each character of `target`
    confirmed: bool = False
    locked: bool = False
    parts: tuple[int, ...] = ()  # the document's segments that this one belongs to, by position
    heard: tuple[Heard, ...] = ()
    options: tuple[Option, ...] = ()  # what the lattices offered
