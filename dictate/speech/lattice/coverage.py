"""Coverage of the audio. Every model's summed score likes a text that leaves words out, and this does not."""

from collections.abc import Callable, Sequence

from dictate.language.normalise import normalise
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.options import FeatureOptions
from dictate.speech.results import Word


class Coverage:
    """`speech_between` gives the seconds of detected speech between two times."""

    def __init__(
        self,
        words: Sequence[Word],
        speech_between: Callable[[float, float], float],
        language: str,
        options: FeatureOptions,
    ) -> None:
        self._language, self._options = language, options
        self._speech = [speech_between(word.start, word.end) for word in words]
        self._letters = [self._spoken_letters([word.text]) for word in words]
        self._pace = sum(self._speech) / max(sum(self._letters), 1)  # seconds a letter
        self._measured: dict[Edit, Features] = {}

    def features(self, edit: Edit) -> Features:
        """Compare the time that the words round the edit take to say with the speech that is there.

        `COVERAGE` is the speech that only the edit accounts for, and `OVERRUN` what it needs and lacks.
        """
        if edit not in self._measured:
            self._measured[edit] = self._measure(edit)
        return self._measured[edit]

    def _measure(self, edit: Edit) -> Features:
        stretch = slice(max(edit.start - 1, 0), edit.end + 1)
        added = self._spoken_letters(edit.words) - sum(self._letters[edit.start : edit.end])
        if abs(added) <= self._options.coverage_letters:
            return {Feature.COVERAGE: 0.0, Feature.OVERRUN: 0.0}
        old = sum(self._speech[stretch]) - self._pace * sum(self._letters[stretch])  # seconds to spare
        new = old - self._pace * added
        covered = self._beyond_slack(old) - self._beyond_slack(new)
        lacking = self._beyond_slack(-new) - self._beyond_slack(-old)
        overrun = lacking - max(covered, 0.0)  # skipped words are often quick ones, so they may need more
        return {Feature.COVERAGE: covered, Feature.OVERRUN: max(overrun, 0.0)}

    def _beyond_slack(self, seconds: float) -> float:
        return max(0.0, seconds - self._options.coverage_slack_s)

    def _spoken_letters(self, words: Sequence[str]) -> int:
        return len("".join(normalise(" ".join(words), self._language)))
