"""Where the time went. Each gap between two events falls in one class, decided by the event that ends it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from dictate.workbench.events import Event, Kind, Origin

IDLE = 120.0  # seconds; the rest of a longer gap counts as paused


class Activity(StrEnum):
    DICTATION = "D"
    CORRECTION = "C"
    TYPING = "K"
    REVISION = "R"
    PREPARATION = "P"
    PAUSED = "paused"


@dataclass
class Times:
    """Seconds in each class, and the source words that they produced."""

    seconds: defaultdict[Activity, float] = field(default_factory=lambda: defaultdict(float))
    words: int = 0

    @property
    def drafting(self) -> float:
        """T = D + C + K, in seconds."""
        return sum(self.seconds[each] for each in (Activity.DICTATION, Activity.CORRECTION, Activity.TYPING))

    @property
    def twpm(self) -> float | None:
        return 60 * self.words / self.drafting if self.drafting else None

    @property
    def end_to_end(self) -> float | None:
        """Words per minute with revision and preparation counted."""
        seconds = self.drafting + self.seconds[Activity.REVISION] + self.seconds[Activity.PREPARATION]
        return 60 * self.words / seconds if seconds else None


@dataclass
class Progress(Times):
    """One segment's share of the clock, and what the log has said about it so far."""

    dictated: bool = False
    typed: bool = False
    confirmed: bool = False  # at least once
    prefill: str = ""  # the `Origin` of the text that the product or the file put there, if any was kept


_BY_THE_PRODUCT = frozenset({Kind.AUTO, Kind.OFFER})
_AFTER_A_STOP = frozenset({Kind.OPEN, Kind.RESUME, Kind.NOTE})
_LEAVING = frozenset({Kind.MOVE, Kind.CONFIRM, Kind.PAUSE, Kind.ASIDE, Kind.CLOSE, Kind.RESHAPE})
_TYPING = frozenset({Kind.TYPE, Kind.ACCEPT})


def classify(event: Event, segment: Progress, keyboard: bool) -> Activity:
    """The class of the gap that `event` ends. `keyboard` says that speech is switched off."""
    kind = event.kind
    if kind in _AFTER_A_STOP:
        return Activity.PAUSED
    if kind == "prepare":
        return Activity.PREPARATION
    if segment.confirmed:
        return Activity.REVISION
    if event.fix:
        return Activity.CORRECTION
    if kind in _LEAVING:
        only_typed = not segment.dictated and (segment.typed or keyboard)
        return Activity.TYPING if only_typed else Activity.DICTATION
    return Activity.DICTATION if kind == "dictate" else Activity.TYPING


class Clock:
    """The sum of `classify` over a log. The screen adds events as they come; a report, all at once."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.segments: defaultdict[int, Progress] = defaultdict(Progress)
        self.activity = Activity.PAUSED  # of the latest gap
        self.keyboard = False
        self.time = math.inf  # of the latest event that ended a gap
        self._waiting = 0.0  # seconds up to the start of speech, whose class depends on what is then said
        for event in events:
            self.add(event)

    def add(self, event: Event) -> float:
        """The seconds that `event` adds to the class now in `activity`."""
        kind, segment = event.kind, self.segments[event.segment]
        if kind in _BY_THE_PRODUCT:
            if event.detail == "prefill":
                segment.prefill = event.origins[:1]
            return 0.0
        gap = event.time - self.time if event.time > self.time else 0.0
        self.time = event.time
        if gap > IDLE:
            segment.seconds[Activity.PAUSED] += gap - IDLE
            gap = IDLE
        gap += self._waiting
        if kind == "speech":
            self._waiting = gap
            return 0.0
        self._waiting = 0.0
        self.activity = classify(event, segment, self.keyboard)
        segment.seconds[self.activity] += gap
        if kind in _TYPING:
            segment.typed = True
        elif kind == "dictate":
            segment.dictated = True
        elif kind == "confirm":
            if not segment.confirmed and segment.prefill not in event.origins:
                segment.prefill = ""  # the translator threw it away and started afresh
            segment.confirmed, segment.words = True, event.at
        elif kind == "reshape":
            segment.words = 0
        elif kind == "open":
            self.keyboard = event.detail == "keyboard"
        return gap

    def present(self, segment: int) -> Activity:
        """The likeliest class of the gap that has not ended yet."""
        fixing = self.activity is Activity.CORRECTION
        return classify(Event(0, Kind.MOVE, segment, fix=fixing), self.segments[segment], self.keyboard)

    def total(self, prefill: Origin | None = None) -> Times:
        """The headline figures, over new segments; or those of the segments with one kind of prefill."""
        total = Times()
        for segment in self.segments.values():
            if segment.prefill == (prefill or ""):
                total.words += segment.words
                for activity, seconds in segment.seconds.items():
                    total.seconds[activity] += seconds
        return total
