"""A job's log as a film: the state of every translation at any moment. No user interface."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from dictate.workbench.clock import IDLE, Clock
from dictate.workbench.events import Event, Kind, applied

_BREAK_S = 1.0  # how long a pause or a shutdown lasts in the film


class Player:
    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self._times = [0.0, *accumulate(_gap(*pair) for pair in pairwise(events))][: len(events)]
        places = [(count, _place(event)) for count, event in enumerate(events, 1) if event.kind != Kind.AUTO]
        arrivals = (count for (_, left), (count, reached) in pairwise(places) if reached != left)
        self._stops = [0, *arrivals, len(events)]
        self._rewind()

    def _rewind(self) -> None:
        self.position = 0  # events played
        self.time = 0.0  # seconds into the film
        self.texts: dict[int, tuple[str, str]] = {}  # each segment's text and origins, by id
        self.clock = Clock()
        self.segment = next((_place(event) for event in self.events if event.kind != Kind.AUTO), 0)

    @property
    def duration(self) -> float:
        return self._times[-1] if self._times else 0.0

    @property
    def finished(self) -> bool:
        return self.position == len(self.events)

    @property
    def latest(self) -> Event | None:
        return self.events[self.position - 1] if self.position else None

    def advance(self, seconds: float) -> Sequence[Event]:
        """Let time pass, or go back. Returns the events that it brought."""
        start, time = self.position, min(max(self.time + seconds, 0.0), self.duration)
        self.seek(bisect_right(self._times, time))
        self.time = time
        return self.events[start : self.position]

    def seek(self, position: int) -> None:
        """To just after that many events."""
        position = min(max(position, 0), len(self.events))
        if position < self.position:
            self._rewind()
        for event in self.events[self.position : position]:
            self.texts[event.segment] = applied(event, *self.texts.get(event.segment, ("", "")))
            self.clock.add(event)
            self.segment = _place(event) if event.kind != Kind.AUTO else self.segment
        self.position, self.time = position, self._times[position - 1] if position else 0.0

    def skip(self, forward: bool) -> None:
        """To the translator's next or previous arrival at a segment."""
        stops = self._stops
        at = bisect_right(stops, self.position) if forward else bisect_left(stops, self.position) - 1
        self.seek(stops[min(max(at, 0), len(stops) - 1)])


def _place(event: Event) -> int:
    """The segment where an event leaves the translator."""
    return event.at if event.kind == Kind.MOVE else event.segment


def _gap(before: Event, event: Event) -> float:
    longest = _BREAK_S if event.kind in (Kind.OPEN, Kind.RESUME, Kind.NOTE) else IDLE
    return min(event.time - before.time, longest)
