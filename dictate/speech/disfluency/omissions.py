"""Speech that the recogniser passed over by itself: it is recorded as dropped, or else it is marked."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from dictate.language.fillers import is_filler
from dictate.language.normalise import normalise
from dictate.language.tokens import bare
from dictate.speech.disfluency.removal import restoring
from dictate.speech.options import DisfluencyOptions
from dictate.speech.passage import Pause
from dictate.speech.results import Disfluency, Dropped, Recognition

_SURE = 0.95  # that a filler or a repetition which Whisper left out was not meant


def marked(
    said: Recognition, pauses: Sequence[Pause], language: str, options: DisfluencyOptions
) -> Recognition:
    """Make doubtful each word that spans much more speech than it can account for."""
    words = []
    for word in said.words:
        silence = sum(max(0.0, min(word.end, pause.ends) - max(word.start, pause.begins)) for pause in pauses)
        speech = word.end - word.start - silence - options.unaccounted_s
        if speech > 0 and speech > options.letter_s * len("".join(normalise(word.text, language))):
            word = replace(word, confidence=min(word.confidence, options.unaccounted_confidence))
        words.append(word)
    return replace(said, words=tuple(words))


def with_skipped_disfluencies(meant: Recognition, first_pass: Recognition, language: str) -> Recognition:
    """Add to the drops the fillers and repetitions that the first pass heard and a later one left out."""
    said, earlier = list(meant.verbatim.words), first_pass.words
    keys = [bare(word.text) for word in earlier]
    matcher = SequenceMatcher(None, [bare(word.text) for word in said], keys, autojunk=False)
    skipped = []
    for tag, at, _, start, end in reversed(matcher.get_opcodes()):
        if tag != "insert" or not meant.words or not (kind := _kind(keys, start, end, language)):
            continue
        following = said[at].start if at < len(said) else float("inf")
        place = sum(1 for word in meant.words if word.start < following)
        skipped.append(Dropped(place, " ".join(word.text for word in earlier[start:end]), kind, _SURE))
        said[at:at] = earlier[start:end]
    if not skipped:
        return meant
    return replace(
        meant,
        alternatives=(*meant.alternatives, *(restoring(each, meant.words) for each in skipped)),
        dropped=tuple(sorted((*skipped, *meant.dropped), key=lambda each: each.at)),
        said=Recognition(tuple(said)),
    )


def _kind(keys: Sequence[str], start: int, end: int, language: str) -> Disfluency | None:
    words = [key for key in keys[start:end] if not is_filler(key, language)]
    if not words:
        return Disfluency.FILLER
    if words in (keys[end : end + len(words)], keys[:start][-len(words) :]):
        return Disfluency.REPETITION
    retraced = keys[end : end + 1] == words[:1] or keys[:start][-1:] == words[-1:]
    return Disfluency.REPAIR if retraced else None
