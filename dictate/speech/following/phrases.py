"""What the shape of some speech says about its takes: where one may begin, and how long it would be."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dictate.language import written
from dictate.speech.following.index import Scores
from dictate.speech.following.options import FollowingOptions
from dictate.speech.following.similarity import letters

_STOP = re.compile(r"[.?!…。？！]\W*$")


def has_stop(word: str) -> bool:
    """Tell whether a word's marks end a sentence."""
    return bool(_STOP.search(word))


class Phrases:
    """Runs of words, each of which follows a pause.

    Where a method takes a `start` and returns an array, that has an item for each word from `start` on."""

    def __init__(self, phrases: Sequence[Sequence[str]], options: FollowingOptions) -> None:
        self._options = options
        self.words = tuple(word for phrase in phrases for word in phrase)
        self._after_pause = np.array([at == 0 for phrase in phrases for at in range(len(phrase))], np.bool_)
        self._punctuated = not all(word[-1:].isalnum() and word == word.lower() for word in self.words)
        self.openings = list(map(self._opening, range(len(self.words))))
        self.breaks = [  # after a pause or a stop
            pause or written.opens_sentence(self.words, at) for at, pause in enumerate(self._after_pause)
        ]
        stopped = any(map(has_stop, self.words[-1:]))
        self._unfinished = options.unfinished_at_stop if stopped else options.unfinished
        self._offsets = np.cumsum([0.0, *map(letters, self.words)])

    def starts_afresh(self, at: int) -> bool:
        """Tell whether a word follows a pause, and begins a sentence as far as the engine shows."""
        return bool(self._after_pause[at]) and self.openings[at] == 0

    def letters_from(self, start: int) -> Scores:
        """Count the letters of a take from `start`, up to and including each word."""
        return np.asarray(self._offsets[start + 1 :] - self._offsets[start])

    def surely_within(self, start: int, lengths: Scores) -> NDArray[np.intp]:
        """Count, for each of `lengths`, the words before a take of that length may well have ended."""
        spoken, ends = self.letters_from(start), self._breaks_after(start) - start
        first_end = np.searchsorted(spoken[ends - 1], self._options.early_end * lengths).clip(
            max=len(ends) - 1
        )
        return np.asarray(np.minimum(ends[first_end], np.searchsorted(spoken, lengths) + 1))

    def stops(self, start: int, length: float) -> list[int]:
        """List the ends of the phrases that a take of about `length` letters can reach, and its furthest."""
        most = self._options.longest * (length + self._options.length_slack)
        furthest = start + max(int(np.searchsorted(self.letters_from(start), most)), 1)
        return [*(at for at in range(start + 1, furthest) if self._after_pause[at]), furthest]

    def length_costs(self, start: int, length: float) -> Scores:
        """Return the cost of ending with each word, for a take that should have `length` letters."""
        return self._length_costs(start, np.arange(start, len(self.words)) + 1, np.array([length]))[:, 0]

    def least_length_costs(self, start: int, lengths: Scores) -> Scores:
        """Return, for each of `lengths`, the cost of the best end at a pause or a stop."""
        ends = self._breaks_after(start)
        return np.asarray(self._length_costs(start, ends, lengths).min(axis=0).clip(max=self._unfinished))

    def costs_of_going_on(self, start: int, length: float) -> Scores:
        """Add up what a take pays for continuing after pauses although it was long enough."""
        shares = (self._offsets[start:-1] - self._offsets[start]) / length
        costs = self._options.going_on * np.interp(shares, self._options.long_enough, (0, 1))
        return np.where(self._after_pause[start:], costs, 0.0).cumsum()

    def _breaks_after(self, start: int) -> NDArray[np.intp]:
        """List the later words that follow a pause or a stop, and the end of the speech."""
        return np.flatnonzero([*self.breaks[start + 1 :], True]) + start + 1

    def _length_costs(self, start: int, ends: NDArray[np.intp], lengths: Scores) -> Scores:
        """Return a row for each of `ends` and a column for each of `lengths`."""
        options = self._options
        spoken = np.log(self._offsets[ends] - self._offsets[start] + options.length_slack)
        excess = spoken[:, None] - np.log(lengths + options.length_slack)
        costs = np.square(excess / options.length_deviation) / 2
        most_if_short = np.where(ends == len(self.words), self._unfinished, options.broken_off)
        return np.asarray(np.where(excess < 0, np.minimum(costs, most_if_short[:, None]), costs))

    def _opening(self, at: int) -> float:
        """Return the cost of beginning a take at a word."""
        options, after_pause = self._options, self._after_pause[at]
        if not self._punctuated:
            return 0.0 if after_pause else options.unpunctuated
        if written.opens_sentence(self.words, at):
            return 0.0 if after_pause else options.at_stop
        if after_pause:
            return options.without_stop + (options.without_capital if self.words[at][:1].islower() else 0.0)
        return options.in_phrase if self.words[at - 1][-1:].isalnum() else options.at_comma
