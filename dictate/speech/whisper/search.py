"""Whisper's search: a first pass, then a lattice of edits to it, each scored only as far as it deserves."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dictate.evidence.spoken_forms import SpokenMarks
from dictate.speech.engines import Request
from dictate.speech.lattice import candidates
from dictate.speech.lattice.coverage import Coverage
from dictate.speech.lattice.edits import Edit, EditLattice, Feature, Features, weigh
from dictate.speech.lattice.features import EditFeatures
from dictate.speech.lattice.first_pass import FirstPassVote
from dictate.speech.lattice.forced_scoring import evaluate
from dictate.speech.lattice.guards import Guards
from dictate.speech.lattice.mt_scoring import MtScorer
from dictate.speech.results import Word
from dictate.speech.whisper.branches import BranchSearch
from dictate.speech.whisper.joint_decoder import JointDecoder
from dictate.speech.whisper.scoring import WhisperScorer


class LatticeBuilder:
    """Builds the edit lattice round a first pass. The request's weights serve only to prune it."""

    def __init__(self, decoder: JointDecoder, words: Sequence[str], request: Request) -> None:
        expectation, how = request.expectation, request.how
        self._decoder, self._words, self._expectation, self._how = decoder, words, expectation, how
        self._vote = FirstPassVote(request.first_pass, words) if request.first_pass else None
        self._options = options = decoder.options
        self._lexical = EditFeatures(expectation, words, options)
        self._marks = SpokenMarks(expectation.context, expectation.language, words)
        self._guards = Guards(expectation, words)
        audio_masked = decoder.whisper.audio_masked_scorer(decoder.scorers[0].tree)
        self._whisper = WhisperScorer(decoder.scorers, audio_masked, words, options)
        uses_mt = how.mt_score and expectation.mt_scorer
        self._mt = MtScorer(expectation, words, options, request.interrupter) if uses_mt else None
        times = decoder.word_times(words)
        self._timed = tuple(Word(word, *span) for word, span in zip(words, times, strict=True))
        self._coverage = Coverage(self._timed, decoder.speech_between, expectation.language, options)
        self._kind = "whisper+mt" if self._mt else "whisper"
        self._weights = request.weights.paths[self._kind]

    def build(self) -> EditLattice:
        confidence_features = tuple(map(self._confidence_features, range(len(self._words))))
        proposed = list(BranchSearch(self._decoder, self._words).edits())
        if self._how.soundalikes:
            proposed += self._phonetic_candidates(confidence_features)
        parts = [part for edit in proposed for part in candidates.smallest_parts(self._words, edit)]
        earlier = self._vote.edits() if self._vote else ()
        edits = self._pruned([*parts, *earlier, *self._lexical.learnt])
        return EditLattice(
            self._kind, self._timed, {edit: self._features(edit) for edit in edits}, confidence_features
        )

    def _phonetic_candidates(self, confidence_features: Sequence[Features]) -> Iterator[Edit]:
        expectation, words, options = self._expectation, self._words, self._options
        yield from candidates.expected_phrases(expectation, words, options)
        yield from candidates.corrections(expectation.context.hints.forms, words)
        for at, own in enumerate(confidence_features):
            weakest = min(features[Feature.WHISPER] for features in confidence_features[at : at + 2])
            doubtful = own[Feature.UNKNOWN] > 0 or weakest < options.doubtful_word
            listed = candidates.lexicon_words(expectation, words, at, options, near=doubtful)
            yield from sorted(listed, key=self._lexical.ngram)[-options.lexicon_words :]
            yield from candidates.other_endings(expectation, words, at)

    def _pruned(self, proposed: Iterable[Edit]) -> list[Edit]:
        """Force-score the promising edits in two rounds, and return a few edits for each word.

        The first pass has already scored each edit's first token, which rules most of them out. Those
        keep that rough score, to be offered as alternatives.
        """
        options = self._options
        kept = self._best(dict.fromkeys(proposed), -math.inf, options.edits_per_word)
        kept = [edit for edit in kept if self._marks.gain(*edit) >= 0]  # a spoken mark always wins
        kept = list(filter(self._guards.allow, kept))
        promising = self._round(kept, options.first_round, options.first_round_beam, in_full=False)
        self._round(promising, options.second_round, options.second_round_beam, in_full=True)
        return kept

    def _round(self, edits: Sequence[Edit], count: int, beam: float, *, in_full: bool) -> list[Edit]:
        chosen = self._best(edits, beam, count // self._options.round_spread)[:count]
        wanted = [(path, edit) for edit in chosen for path in self._whisper.paths(prompted=in_full)]
        if self._mt:
            wanted += [(path, edit) for edit in chosen for path in self._mt.paths_for(edit)]
        evaluate(wanted, self._options.look_ahead if in_full else 0)
        return chosen

    def _best(self, edits: Iterable[Edit], beam: float, per_word: int) -> list[Edit]:
        """Return the edits that score above `beam`, best first, and few enough that start at one word."""
        scores = {edit: weigh(self._features(edit), self._weights) for edit in edits}
        crowd, best = Counter[int](), []
        for edit in sorted(scores, key=lambda edit: -scores[edit]):
            crowd[edit.start] += 1
            if scores[edit] > beam and crowd[edit.start] <= per_word:
                best.append(edit)
        return best

    def _features(self, edit: Edit) -> Features:
        lexical = self._lexical.features(edit)
        features = lexical | self._whisper.features(edit, lexical)
        if self._marks.gain(*edit) > 0:
            heard_before = self._vote and self._vote.features(edit)[Feature.AGREEMENT] > 0
            options = self._options
            return _by_sound_alone(features, options.heard_mark_bonus if heard_before else options.mark_bonus)
        if self._guards.by_sound_alone(edit):
            return _by_sound_alone(features, 0.0) | {Feature.LEARNT: lexical[Feature.LEARNT]}
        for scorer in (self._coverage, self._mt, self._vote):
            features |= scorer.features(edit) if scorer else {}
        return features

    def _confidence_features(self, at: int) -> Features:
        features = self._lexical.confidence_features(at) | {Feature.WHISPER: self._whisper.word_score(at)}
        return features | self._vote.confidence_features(at) if self._vote else features


def _by_sound_alone(features: Features, bonus: float) -> Features:
    """Judge an edit without the source, as one that says a mark must be: no translation holds its name."""
    unprompted = features[Feature.WHISPER] - features[Feature.PROMPT] / 2
    if features[Feature.WORDS] > 0:
        unprompted += bonus
    kept = (Feature.CHANGE, Feature.UNPROMPTED_GAIN, Feature.PARTLY_SCORED, Feature.UNSCORED)
    return {name: features[name] for name in kept} | {Feature.WHISPER: unprompted}
