"""Whisper's opinion of an edit, by forced scoring: without the prompt, with it, and with the audio masked."""

from collections.abc import Sequence

from dictate.neural.scorer import END, TokenScorer
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.lattice.forced_scoring import ForcedPath, evaluate
from dictate.speech.options import Options


class WhisperScorer:
    """`scorers` is one scorer, or the unprompted one and then the prompted one.

    The `audio_masked` one estimates Whisper's internal language model, which is subtracted so that the
    source's evidence can take its place (Meng et al. 2021, internal language model estimation).
    """

    def __init__(
        self,
        scorers: Sequence[TokenScorer],
        audio_masked: TokenScorer,
        words: Sequence[str],
        options: Options,
    ) -> None:
        self._options = options
        self._heard = [ForcedPath(scorer, [*words, END], options) for scorer in scorers]
        self._internal_lm = ForcedPath(audio_masked, [*words, END], options, optimistic=False)
        evaluate([(path, path.whole) for path in self.paths(prompted=True)], options.look_ahead)

    def paths(self, *, prompted: bool) -> list[ForcedPath]:
        return [*(self._heard if prompted else self._heard[:1]), self._internal_lm]

    def word_score(self, at: int) -> float:
        """Return the log probability of a word of the first pass."""
        return self._mean_and_prompt_gain([path.base[at : at + 1] for path in self._heard])[0]

    def features(self, edit: Edit, lexical: Features) -> Features:
        """Measure an edit as far as it has been evaluated. `lexical` are its `EditFeatures`."""
        new, old = zip(*(path.compare(edit) for path in self._heard), strict=True)
        new_mean, new_gain = self._mean_and_prompt_gain(new)
        old_mean, old_gain = self._mean_and_prompt_gain(old)
        whisper, prompt = new_mean - old_mean, new_gain - old_gain
        unprompted = whisper - prompt / 2
        scored = self._internal_lm.has_run(edit, self._options.look_ahead)
        return {
            Feature.WHISPER: whisper,
            Feature.PROMPT: prompt,
            Feature.UNPROMPTED_GAIN: max(0.0, unprompted),
            Feature.UNPROMPTED_VETO: self._veto(unprompted, lexical),
            Feature.INTERNAL_LM: self._internal_lm_gain(edit, whisper),
            Feature.PARTLY_SCORED: float(not scored),
            Feature.UNSCORED: float(not self._internal_lm.has_run(edit, 0)),
        }

    def _veto(self, unprompted: float, lexical: Features) -> float:
        """Charge an edit for replacing an ordinary word that Whisper plainly heard without the source."""
        sounds_different = lexical[Feature.DISTANCE] > 0
        mends_spelling = lexical[Feature.NAME] > 0 or lexical[Feature.UNKNOWN] < 0
        if not sounds_different or mends_spelling:
            return 0.0
        return min(0.0, unprompted - self._options.veto_margin)

    def _internal_lm_gain(self, edit: Edit, whisper: float) -> float:
        """Bound the gain: the internal LM can be right, so little more is given back than Whisper took."""
        new, old = self._internal_lm.compare(edit)
        limit = self._options.max_internal_lm
        least = max(-limit, min(whisper, 0.0) - limit / 2)
        return min(max(sum(new) - sum(old), least), limit)

    def _mean_and_prompt_gain(self, scores: Sequence[Sequence[float]]) -> tuple[float, float]:
        """Turn the two scores into their mean and difference, so that weights hold with either alone."""
        floor = self._options.prompt_floor
        unprompted = sum(scores[0])
        prompted = sum(max(own, other + floor) for other, own in zip(scores[0], scores[-1], strict=True))
        return (unprompted + prompted) / 2, prompted - unprompted
