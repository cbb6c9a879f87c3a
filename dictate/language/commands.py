"""Voice commands. One counts only as a whole utterance, and is matched by sound rather than by spelling."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Levenshtein

from dictate.language import profile
from dictate.language.numbers import read_digits
from dictate.language.schema import Action, Language
from dictate.language.sound import sound
from dictate.language.spelling import read_letters
from dictate.language.tokens import bare, word_spans

__all__ = [
    "Action",
    "Command",
    "fixed_phrases",
    "is_escaped",
    "parse_command",
    "phrases",
    "punctuation_phrases",
]

_LONGEST = 40  # words in a command
_LONGEST_NAMED = 12  # words that a command can name
_KEYWORD_SLIP = 8  # a command's own words may be misheard by one phoneme in this many
_NAME_SLIP = 4  # and the words that it names, by one in this many
_HIGHEST = 20  # numbers up to this one are also known by their homophones
_PART = regex.compile(r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|(?<=\d)[.,](?=\d))*(?:['’](?=\p{L}))?")
_WRAPPING = ' .,;:!?"«»“”„\u00a0\u202f'

Span = tuple[int, int]


@dataclass(frozen=True)
class Command:
    action: Action
    span: Span | None = None  # the characters of the named words; None is "that"
    text: str = ""
    number: int = 0


def parse_command(
    heard: str, language: str, text: str = "", cursor: int | None = None, known: Sequence[str] = ()
) -> Command | None:
    """The command in an utterance, or None if it is dictation.

    `text` is the segment's target. Words are dictation if they name words that are not in it, or if they
    are what one of the `known` translations has next, as "Annuler" for "Cancel".
    """
    cursor = len(text) if cursor is None else cursor
    expected = f" {' '.join(['^', *bare(text[:cursor]).split()][-1:])} {bare(heard)} "
    if any(expected in f" ^ {bare(translation)} " for translation in known):
        return None
    for action, slots in _readings(heard, language):
        if command := _command(action, slots, profile.load(language), text, cursor):
            return command
    return None


def is_escaped(words: Sequence[str], language: str) -> bool:
    """Whether the first word is the escape word, and what follows has the form of a command."""
    escape = profile.load(language).escape
    if not escape or not words or _key(words[0], language) != _key(escape, language):
        return False
    return any(_readings(" ".join(words[1:]), language))


def phrases(language: str) -> dict[Action, list[str]]:
    """What to say for each action, the main phrase first."""
    return {action: list(said) for action, said in profile.load(language).commands.items() if said}


def fixed_phrases(language: str) -> list[str]:
    """The commands that have no free words."""
    return [phrase for said in phrases(language).values() for phrase in said if "{" not in phrase]


def punctuation_phrases(language: str) -> dict[str, str]:
    """The marks, by their spoken names."""
    return dict(profile.load(language).punctuation.marks)


def _key(words: str, language: str) -> str:
    """The sound of some words, the same wherever the spaces fall."""
    joined = "".join(sound(word, language) for word in bare(words).split())
    return "".join(phoneme for phoneme, _ in itertools.groupby(joined))


def _readings(heard: str, language: str) -> Iterator[tuple[Action, dict[str, str]]]:
    """The ways in which the utterance fits a phrase, those with the fewest slips and free words first."""
    words = [heard[start:end] for start, end in word_spans(heard) if bare(heard[start:end])]
    if not 0 < len(words) <= _LONGEST:
        return
    fits = [
        (slips, len(slots), -len(phrase), action, slots)
        for action, said in phrases(language).items()
        for phrase in said
        for slips, slots in _fits(
            [part for part in regex.split(r"\s*(\{\w+\})\s*", phrase) if part], words, language
        )
    ]
    yield from (fit[3:] for fit in sorted(fits, key=lambda fit: fit[:3]))


def _fits(parts: list[str], words: list[str], language: str) -> Iterator[tuple[int, dict[str, str]]]:
    if not parts:
        if not words:
            yield 0, {}
        return
    free = parts[0].startswith("{")
    wanted = _key(parts[0], language)
    for count in range(1, 1 + min(len(words), _LONGEST if free else len(parts[0].split()) + 2)):
        taken = " ".join(words[:count])
        slips = 0 if free else Levenshtein.distance(_key(taken, language), wanted)
        if slips <= len(wanted) // _KEYWORD_SLIP:
            for later, slots in _fits(parts[1:], words[count:], language):
                yield slips + later, slots | ({parts[0][1:-1]: taken.strip(_WRAPPING)} if free else {})


def _command(
    action: Action, slots: dict[str, str], rules: Language, text: str, cursor: int
) -> Command | None:
    if "number" in slots:
        number = _number(slots["number"], rules)
        return Command(action, number=number) if number else None
    if "letters" in slots:
        word = read_letters(slots["letters"], rules)
        return Command(action, text=word) if word else None
    span = _find(slots["words"], text, cursor, rules.code) if "words" in slots else None
    return None if "words" in slots and span is None else Command(action, span, slots.get("text", ""))


def _number(said: str, rules: Language) -> int | None:
    digits = read_digits(bare(said), rules)
    if digits and digits.isdigit():
        return int(digits)
    key = _key(said, rules.code)
    return next((number for number in range(1, _HIGHEST + 1) if _key(str(number), rules.code) == key), None)


def _find(named: str, text: str, cursor: int, language: str) -> Span | None:
    """The words most like `named`. Among equals, the last that begins before the cursor, else the next."""
    parts = [part.span() for part in _PART.finditer(text)]
    wanted, found = _key(named, language), []
    for at, (start, _) in enumerate(parts):
        for _, end in parts[at : at + min(len(named.split()) + 3, _LONGEST_NAMED)]:
            words = text[start:end]
            slips = Levenshtein.distance(_key(words, language), wanted)
            if slips <= len(wanted) // _NAME_SLIP:
                rank = (bare(words) != bare(named), slips, start >= cursor, abs(cursor - start), end)
                found.append((rank, (start, end)))
    return min(found)[1] if found else None
