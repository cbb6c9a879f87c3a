"""The MT model's opinion of a drop: do the later words follow better, and does the source need the others?"""

from collections.abc import Sequence
from dataclasses import replace

from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.language import written
from dictate.language.sentences import split_sentences
from dictate.language.tokens import bare
from dictate.neural.network import Interrupter
from dictate.speech.disfluency.candidates import Candidate
from dictate.speech.lattice.edits import Edit, Feature, Features
from dictate.speech.lattice.forced_scoring import evaluate
from dictate.speech.lattice.mt_scoring import MtScorer
from dictate.speech.options import Options
from dictate.speech.results import Disfluency


def with_mt_features(
    candidates: Sequence[Candidate],
    words: Sequence[str],
    expectation: Expectation,
    options: Options,
    interrupter: Interrupter = None,
) -> list[Candidate]:
    """Add to each candidate what the MT model says of it."""
    mt = MtScorer(expectation, words, replace(options, look_ahead=1), interrupter)
    followed = [each for each in candidates if each.end < len(words)]
    edits = {edit for each in followed for edit in (_dropping(words, each), _running_on(words, each))}
    evaluate(map(mt.needs, sorted(edits)), ahead=1)
    limit = options.max_drop_evidence
    said, wanted = sentence_counts(words, expectation)
    stops_are_real = 1 < said <= wanted

    def scored(candidate: Candidate) -> Candidate:
        found = _dropped_words(mt, words, candidate, options)
        if candidate.end < len(words):
            found |= _following_words(mt, words, candidate)
            if _may_be_listed(words, candidate, expectation.context):
                found[Feature.LISTED] = 1.0
            else:
                found[Feature.RIVALRY] = _rivalry(found)
            if (
                stops_are_real
                and candidate.features.get(Feature.ENDS_SENTENCE)
                and _is_unannounced(candidate)
            ):
                found[Feature.NEXT_SENTENCE] = 1.0
        clipped = {name: max(-limit, min(limit, value)) for name, value in found.items()}
        return replace(candidate, features=candidate.features | clipped)

    return [each for each in map(scored, candidates) if not _loses_the_better_wording(each, options)]


def _loses_the_better_wording(candidate: Candidate, options: Options) -> bool:
    """Tell whether a long stretch that the source calls for would give way to words that it does not.

    Two sentences may begin alike. That the second seems to start again does not withdraw the first.
    """
    features = candidate.features
    is_long = candidate.interruption - candidate.start - candidate.retraced > options.longest_rewording
    if not (_is_unannounced(candidate) and is_long):
        return False
    is_needed = features[Feature.LOST_SUPPORT] >= options.max_drop_evidence
    return is_needed and features.get(Feature.RIVALRY, 0.0) < options.max_drop_evidence / 2


def _dropped_words(mt: MtScorer, words: Sequence[str], candidate: Candidate, options: Options) -> Features:
    """Measure how well the source explains the words that would go and are not said again."""
    later = {bare(word) for word in words[candidate.end : candidate.end + options.longest_reparandum]}
    reparandum = range(candidate.start, candidate.interruption)
    lost = [mt.support(at) for at in reparandum if bare(words[at]) not in later]
    editing = range(candidate.interruption, candidate.end)
    if Feature.ASIDE in candidate.features and len(editing) >= options.sure_aside_words:
        editing = range(0)  # a set phrase predicts itself, whatever the source says
    return {
        Feature.LOST_SUPPORT: sum(max(support, 0.0) for support in lost),
        Feature.LOST_STRAYS: float(any(support < 0 for support in lost)),
        Feature.EDITING_SUPPORT: sum(map(mt.support, editing)),
    }


def _following_words(mt: MtScorer, words: Sequence[str], candidate: Candidate) -> Features:
    """Compare the repair's first words in the reparandum's place with the same words where they stand."""
    dropping, end = _dropping(words, candidate), candidate.end
    in_its_place = mt.supports(dropping)
    as_heard = [mt.support(at) for at in range(end, end + len(in_its_place))]
    run_on = mt.supports(_running_on(words, candidate))[1]
    as_heard[0] = max(as_heard[0], run_on)
    gain = sum(in_its_place) - sum(as_heard)
    if candidate.features.get(Feature.REPEATED):
        if end + candidate.retraced == len(words):
            gain = 0.0
        elif candidate.retraced > 1:
            gain = max(gain, 0.0)  # an MT model that is lost expects a phrase again once it has read it
    return {
        Feature.CONTINUATION_GAIN: gain,
        Feature.REPAIR_SUPPORT: in_its_place[len(dropping.words) - 1],
        Feature.RUN_ON_SUPPORT: as_heard[0],
        Feature.NEXT_SENTENCE: float(not mt.paths_for(dropping)),
    }


def _is_unannounced(candidate: Candidate) -> bool:
    return candidate.kind is Disfluency.REPAIR and candidate.interruption == candidate.end


def _may_be_listed(words: Sequence[str], candidate: Candidate, context: Context) -> bool:
    """Tell whether the words may be an item of a list: without them, a comma of the source is missing."""
    if not _is_unannounced(candidate):
        return False
    kept = [context.before, *words[: candidate.start], *words[candidate.end :]]
    return f"{' '.join(kept)} ".count(", ") < context.source.count(", ")


def sentence_counts(words: Sequence[str], expectation: Expectation) -> tuple[int, int]:
    """Count the sentences of the translation so far, which ends with `words`, and those of the source."""
    context, language = expectation.context, expectation.language
    said = split_sentences(" ".join([context.before, *words]), language)
    return len(said), len(split_sentences(context.source, language))


def _rivalry(features: Features) -> float:
    """Measure how well both wordings suit the same place, as a word and the synonym that replaces it do."""
    surplus = features[Feature.REPAIR_SUPPORT] - max(features[Feature.RUN_ON_SUPPORT], 0.0)
    return max(0.0, min(features[Feature.LOST_SUPPORT], surplus))


def resumed(words: Sequence[str], start: int, end: int) -> str:
    """Return word `end` as it is written once it stands in the place of word `start`."""
    front, first, _ = written.parts(words[start])
    own_front, core, back = written.parts(words[end])
    if any(mark in '»”")]' for word in words[start:end] for mark in written.parts(word)[2]):
        front = ""  # what it opened is dropped with it
    opens = written.opens_sentence([*words[:start], front + first], start)
    if opens and first[:1].isupper():
        core = written.capitalised(core)
    elif first.islower() and (written.opens_sentence(words, end) or bare(first) == bare(core)):
        core = written.uncapitalised(core)
    return (own_front or front) + core + back


def _dropping(words: Sequence[str], candidate: Candidate) -> Edit:
    """Drop the words, in an edit that reaches the repair's first new word: retraced ones say little."""
    start, end = candidate.start, candidate.end
    last = min(end + candidate.retraced, len(words) - 1)
    return Edit(start, last + 1, (resumed(words, start, end), *words[end + 1 : last + 1]))


def _running_on(words: Sequence[str], candidate: Candidate) -> Edit:
    """Keep every word, without the stop and the capital that the pause alone may have caused."""
    at = candidate.end
    front, core, back = written.parts(words[at - 1])
    return Edit(at - 1, at + 1, (front + core, written.uncapitalised(words[at]) if back else words[at]))
