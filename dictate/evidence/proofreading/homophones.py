"""Words whose homophone, or other ending, the model finds far likelier."""

from collections.abc import Iterator
from dataclasses import dataclass

from dictate.language import profile, written
from dictate.language.lexicon import load_lexicon
from dictate.language.sound import sound
from dictate.language.tokens import fold, tokenize
from dictate.mt.forced_reading import ForcedReading
from dictate.neural.scorer import END
from dictate.resources.findings import Finding

_HOMOPHONES, _FORMS = 8, 6  # tried for each word
_LOOK_AHEAD = 2  # words after it that are scored too, since they must agree with it
_TESTED = 20  # rivals in a sentence, chosen by what the first pass says of them
_UNSCORED_TOKEN = -1.0  # the log probability guessed for a token that the first pass has not reached
_SAME_SOUND, _OTHER_SOUND = 4.0, 7.0  # nats by which a rival must be likelier
_REACH = 100  # tokens, beyond which the model only wants to end the text


@dataclass(frozen=True)
class Rival:
    at: int
    word: str  # as it would be written there, with the punctuation
    same_sound: bool
    gain: float = 0.0

    @property
    def margin(self) -> float:
        return self.gain - (_SAME_SOUND if self.same_sound else _OTHER_SOUND)


def find(reading: ForcedReading, language: str) -> list[Finding]:
    """Of neighbouring words that disagree, only the one with the best rival is reported."""
    chosen: list[Rival] = []
    for rival in sorted(rivals(reading, language), key=lambda rival: -rival.margin):
        if rival.margin > 0 and all(abs(rival.at - other.at) > _LOOK_AHEAD for other in chosen):
            chosen.append(rival)
    return [_finding(reading, rival) for rival in sorted(chosen, key=lambda rival: rival.at)]


def rivals(reading: ForcedReading, language: str) -> list[Rival]:
    """Score the most promising rivals of a sentence's words, in one more pass of the model."""
    scorer, words = reading.scorer, [*reading.words, END]
    nodes = scorer.boundaries(reading.words)

    def window(rival: Rival) -> list[str]:
        return [rival.word, *words[rival.at + 1 : rival.at + 1 + _LOOK_AHEAD]]

    def promise(rival: Rival) -> float:
        own, following = reading.scores[rival.at : rival.at + 2]
        return scorer.scores([rival.word], nodes[rival.at], _UNSCORED_TOKEN)[0] - own - following / 2

    def gain(rival: Rival) -> float:
        old = sum(reading.scores[rival.at : rival.at + 1 + _LOOK_AHEAD])
        return sum(scorer.scores(window(rival), nodes[rival.at])) - old

    found = (rival for rival in _candidates(reading, language) if nodes[rival.at].depth <= _REACH)
    tested = sorted(found, key=promise)[-_TESTED:]
    scorer.tree.evaluate(node for rival in tested for node in scorer.needs(window(rival), nodes[rival.at]))
    return [Rival(rival.at, rival.word, rival.same_sound, gain(rival)) for rival in tested]


def _candidates(reading: ForcedReading, language: str) -> Iterator[Rival]:
    lexicon, copied = load_lexicon(language), set(tokenize(reading.source))
    for at, word in enumerate(reading.words):
        front, core, back = written.parts(word)
        elided, rest = written.elision(core)
        is_name = rest[:1].isupper() and fold(rest) in copied
        if not rest.isalpha() or is_name or (len(rest) > 1 and rest.isupper()):
            continue
        own, whole = sound(fold(rest), language), sound(fold(core), language)
        alike = [*lexicon.homophones(own)[:_HOMOPHONES], *lexicon.forms(fold(rest))[:_FORMS]]
        others = {elided + _cased(other, rest): sound(other, language) == own for other in alike}
        joined = [*lexicon.homophones(whole)[:_HOMOPHONES], *_elisions(whole, language)]
        others |= {_cased(other, core): True for other in joined}
        for other, same_sound in others.items():
            if fold(other) != fold(core):
                yield Rival(at, front + other + back, same_sound)


def _elisions(heard: str, language: str) -> Iterator[str]:
    """Find the elided pairs that have a sound, as c'est and s'est have that of ces."""
    for elided in sorted(profile.load(language).typography.elided):
        head = sound(f"{elided}'", language)
        if heard.startswith(head) and heard != head:
            words = load_lexicon(language).homophones(heard[len(head) :])[:3]
            yield from (f"{elided}'{word}" for word in words)


def _cased(word: str, like: str) -> str:
    return written.capitalised(word) if like[:1].isupper() else word


def _finding(reading: ForcedReading, rival: Rival) -> Finding:
    front, word, _ = written.parts(reading.words[rival.at])
    before = front or "".join(reading.words[: rival.at][-1:])
    message = f"“{word}” may be a slip for “{written.parts(rival.word)[1]}”."
    return Finding("homophone", message, word, before)
