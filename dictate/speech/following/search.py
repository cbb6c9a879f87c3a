"""The likeliest way to cut spoken words into takes: a Viterbi search over a semi-Markov model.

A take's score is the fit of its words, less the costs of its length, of the move to its segment, and of
beginning where it does. Speech that fits no segment has only such costs, and leaves the translator's place
as it was.

Reading words closely is costly. So wherever a take may begin, all segments are skimmed, and one is read
only if a hopeful estimate of its score beats the best path that is known through the same words. The search
goes through the words three times, each more widely, so that a good path is known early.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import attrgetter

import numpy as np

from dictate.speech.following.index import Scores
from dictate.speech.following.moves import Moves
from dictate.speech.following.options import FollowingOptions
from dictate.speech.following.phrases import Phrases
from dictate.speech.following.segments import SegmentModel
from dictate.speech.following.takes import Take

_SCORE = attrgetter("score")


@dataclass(frozen=True)
class _Path:
    score: float
    last: int  # the segment spoken last
    takes: tuple[Take, ...] = ()

    @property
    def is_astray(self) -> bool:
        return bool(self.takes) and self.takes[-1].segment is None


class TakeSearch:
    def __init__(
        self, segments: SegmentModel, moves: Moves, speech: Phrases, options: FollowingOptions
    ) -> None:
        self._segments, self._moves, self._speech, self._options = segments, moves, speech, options
        # These four are indexed by the number of words covered.
        size = len(speech.words) + 1
        self._ended: list[dict[tuple[int, bool], _Path]] = [{} for _ in range(size)]  # see `_keep`
        self._under_way: list[dict[int, float]] = [{} for _ in range(size)]  # unfinished takes, by segment
        self._best = np.full(size, -np.inf)  # of both kinds
        self._begun: list[dict[int, float]] = [{} for _ in range(size)]  # takes' first scores, by segment
        self._leading: tuple[Take, ...] = ()  # the best path of the last sweep

    def takes(self, last: int) -> tuple[Take, ...]:
        """Find the best path that follows segment `last`. Its last take may be unfinished."""
        self._keep(0, _Path(0.0, last))
        self._sweep(at_breaks=1, elsewhere=0)
        self._sweep(at_breaks=self._options.shortlist, elsewhere=0)
        self._sweep(at_breaks=self._options.shortlist, elsewhere=1)
        return self._leading

    def _sweep(self, *, at_breaks: int, elsewhere: int) -> None:
        """Extend the paths from each word in turn, by up to so many segments."""
        options = self._options
        for start, is_break in enumerate(self._speech.breaks):
            paths = heapq.nlargest(options.paths, self._ended[start].values(), key=_SCORE)
            for path in paths:
                self._go_astray(path, start)
            may_end = paths[0].score > self._best[start] - options.beam_for_ending
            if is_break and (may_end or at_breaks > 1):
                self._begin_takes(paths, start, at_breaks, options.hope)
            elif may_end and elsewhere:
                self._begin_takes(paths, start, elsewhere, 0.0)
        self._leading = max(self._ended[-1].values(), key=_SCORE).takes

    def _keep(self, end: int, path: _Path) -> None:
        """Keep a path whose last take has ended, if no better one leaves the translator in the same state."""
        key = path.last, path.is_astray
        if key not in self._ended[end] or path.score > self._ended[end][key].score:
            self._ended[end][key] = path
            self._best[end] = max(self._best[end], path.score)

    def _go_astray(self, path: _Path, at: int) -> None:
        """Extend a path by one word that fits no segment."""
        options = self._options
        if path.is_astray:
            cost = options.still_nowhere if self._speech.starts_afresh(at) else options.word_nowhere
            score = path.score - cost
            takes = (*path.takes[:-1], replace(path.takes[-1], end=at + 1))
        else:
            score = path.score - self._speech.openings[at] - options.nowhere
            takes = (*path.takes, Take(None, at, at + 1))
        self._keep(at + 1, _Path(score, path.last, takes))

    def _begin_takes(self, paths: Sequence[_Path], start: int, shortlist: int, hope: float) -> None:
        arrivals = np.array([path.score - self._moves.costs(path.last) for path in paths])
        arrivals -= self._speech.openings[start]
        begun = self._begun[start]  # to read these again, after a better path, costs nothing
        for segment in chain(list(begun), self._worth_reading(arrivals.max(axis=0), start, shortlist, hope)):
            best = int(arrivals[:, segment].argmax())
            if arrivals[best, segment] > begun.get(segment, -np.inf):
                begun[segment] = arrivals[best, segment]
                self._read(_Path(arrivals[best, segment], segment, paths[best].takes), start)

    def _worth_reading(self, arrivals: Scores, start: int, shortlist: int, hope: float) -> Iterator[int]:
        """Yield the segments that may begin at a word, given the score with which each would.

        Each is weighed only when its turn comes, so one that has read well spares its rivals. But a near
        twin reads well too, so those that skim as well as the leading path's segment are always read."""
        options, speech, lengths = self._options, self._speech, self._segments.lengths
        skimmed = self._segments.skim(speech.words[start : start + options.words_skimmed])
        counts = speech.surely_within(start, lengths).clip(max=len(skimmed))
        fits = skimmed[counts - 1, np.arange(len(counts))]
        estimates = arrivals + options.skim_weight * fits - speech.least_length_costs(start, lengths)
        astray = max(path.score for path in self._ended[start + 1].values() if path.is_astray)
        leader = next((take.segment for take in self._leading if take.start == start), None)
        if leader is not None:
            yield int(arrivals.argmax())  # the likeliest move, however it skims
        for segment in np.argsort(-estimates, kind="stable")[:shortlist].tolist():
            end = start + counts[segment]
            hoped = estimates[segment] + options.margin + hope * min(counts[segment], options.words_hoped)
            promising = hoped > max(self._best[end], astray)
            level = leader is not None and estimates[segment] > estimates[leader] - options.level_margin
            if promising or level or self._began_too_early(segment, arrivals[segment], start, end):
                yield segment

    def _began_too_early(self, segment: int, arrival: float, start: int, end: int) -> bool:
        """Tell whether a segment that reads well up to word `end` might do better to begin at `start`."""
        reads_well = self._under_way[end].get(segment, -np.inf) > self._best[end] - self._options.beam
        so_far = self._under_way[start].get(segment, np.inf)
        return bool(reads_well and arrival > so_far - self._options.beam)

    def _read(self, arrival: _Path, start: int) -> None:
        """Add the takes that begin at a word, in the segment at which a path has just arrived.

        It reads on phrase by phrase, for as long as the take may yet prove the best."""
        options, speech, segment = self._options, self._speech, arrival.last
        length = self._segments.lengths[segment]
        shares, costs = speech.letters_from(start) / length, speech.costs_of_going_on(start, length)
        endings = speech.length_costs(start, length)
        done, peak = start, -np.inf
        for stop in speech.stops(start, length):
            fits = self._segments.read(segment, speech.words[start:stop])
            scores = arrival.score + fits - costs[: len(fits)]
            for end in range(done + 1, stop + 1):
                at = end - start - 1
                score, ended = scores[at], scores[at] - endings[at]
                take = Take(segment, start, end, float(shares[at]))
                self._keep(end, _Path(ended, segment, (*arrival.takes, take)))
                hopeful = score if shares[at] < 1 else ended
                self._under_way[end][segment] = max(hopeful, self._under_way[end].get(segment, -np.inf))
                self._best[end] = max(self._best[end], hopeful)
                peak = max(peak, ended)
            if hopeful < max(self._best[stop], peak) - options.beam:
                break
            done = stop
