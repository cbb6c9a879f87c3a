"""A second hearing for what sounds nearly like a command.

The recogniser expects a translation, so it bends a command towards prose. Here it is told to expect the
command that the words resemble, and the sound decides."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, product

from rapidfuzz.distance import Levenshtein

from dictate.audio.samples import Samples
from dictate.evidence.context import Context
from dictate.language import profile, written
from dictate.language.commands import is_escaped, parse_command, phrases
from dictate.language.sound import sound_key
from dictate.language.tokens import tokenize
from dictate.mt.translation import Translation
from dictate.resources.hints import Hints
from dictate.speech.protocol import Utterance
from dictate.speech.results import Recognition

LONGEST = 8  # words in the utterance
SURE = 0.97  # words that are all this certain get no second hearing
SLIPS = 0.3  # the share of phonemes that may differ
_RIVALS = 3  # of the recogniser's candidates
_SLOT = re.compile(r"\{(\w+)\}")


def may_be_misheard_command(recognition: Recognition) -> bool:
    """Tell, at no cost, whether an utterance is short and doubtful enough to be worth `reconsidered`."""
    words = recognition.words
    return 0 < len(words) <= LONGEST and any(word.confidence < SURE for word in words)


def reconsidered(
    said: Utterance, language: str, text: str, recognise: Callable[[Samples, Context], Recognition]
) -> Utterance:
    """Return the utterance as a command, if a second hearing finds one. It may name words of `text`."""
    first = said.recognition
    if not may_be_misheard_command(first):
        return said
    if parse_command(first.text, language, text) or is_escaped(first.text.split(), language):
        return said
    found = [
        (slips, len(command), command)
        for heard in {first.text, *(candidate for candidate, _ in first.candidates[:_RIVALS])}
        for slips, command in _resembling(tokenize(heard), language, tokenize(text))
    ]
    if not found:
        return said
    nearest = Translation(f"{written.capitalised(min(found)[-1])}.", 1)
    second = recognise(said.audio, Context(said.context.index, "", hints=Hints((nearest,))))
    return replace(said, recognition=second) if parse_command(second.text, language, text) else said


def _runs(words: list[str]) -> set[str]:
    return {" ".join(words[at : at + length]) for at in range(len(words)) for length in (1, 2, 3)}


def _ranges(heard: list[str], language: str, text: list[str]) -> set[str]:
    """Name each stretch of the text whose first and last words are like words that were heard."""
    sounds = [sound_key(word, language) for word in heard]

    def was_heard(word: str) -> bool:
        own = sound_key(word, language)
        return any(Levenshtein.normalized_distance(own, other) <= SLIPS for other in sounds)

    ends = combinations(filter(was_heard, text), 2)
    return {
        form.format(first=first, last=last) for first, last in ends for form in profile.load(language).ranges
    }


def _resembling(heard: list[str], language: str, text: list[str]) -> Iterator[tuple[int, str]]:
    """Commands with their slots filled, after the number of phonemes by which each differs."""
    wanted = sound_key(" ".join(heard), language)
    named = _runs(text) | _ranges(heard, language, text)
    fillings = {"words": named, "text": _runs(heard[1:]), "number": set("123456789"), "letters": set()}
    for phrase in (phrase for wordings in phrases(language).values() for phrase in wordings):
        opening = sound_key(phrase.partition("{")[0], language)
        if " " not in phrase or Levenshtein.normalized_distance(opening, wanted[: len(opening)]) > SLIPS:
            continue  # a single word is too easily like another
        for filling in product(*(fillings[slot] for slot in _SLOT.findall(phrase))):
            command = _SLOT.sub("{}", phrase).format(*filling)
            if (slips := Levenshtein.distance(sound_key(command, language), wanted)) <= SLIPS * len(wanted):
                yield slips, command
