"""What a language file may hold. The defaults are the neutral rules of a language that has none."""

import enum

import msgspec
import regex


class Action(enum.StrEnum):
    NEXT = "next"
    PREVIOUS = "previous"
    CONFIRM = "confirm"
    UNDO = "undo"
    REDO = "redo"
    SCRATCH = "scratch"
    PAUSE = "pause"
    RESUME = "resume"
    END = "end"
    SELECT = "select"
    DELETE = "delete"
    CORRECT = "correct"
    CAPITALISE = "capitalise"
    LOWERCASE = "lowercase"
    REPLACE = "replace"
    INSERT_BEFORE = "insert_before"
    INSERT_AFTER = "insert_after"
    CHOOSE = "choose"
    TAG = "tag"
    SPELL = "spell"


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """Compared and hashed by identity, so that compiled rules can be cached by table."""


def _check(*patterns: str) -> None:
    for pattern in patterns:
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise ValueError(f"'{pattern}' is not a regular expression ({error})") from None


class Rewrites(_Table, frozen=True):
    """Regular expressions and their replacements, applied in order."""

    rules: tuple[tuple[str, str], ...] = ()
    vowels: str = ""  # what @ stands for in a pattern

    def apply(self, text: str) -> str:
        for pattern, replacement in self.rules:
            text = regex.sub(pattern.replace("@", self.vowels), replacement, text)
        return text


class Numbers(_Table, frozen=True):
    decimal: str = "."
    group: str = ","
    group_from: int = 5  # digits; 4 would also group years
    ordinal: str = ""  # a pattern for what follows the digits of an ordinal

    def __post_init__(self) -> None:
        _check(self.ordinal)


class Language(_Table, frozen=True):
    code: str = ""  # such as fr-CA
    base: str = ""  # such as fr
    name: str = ""  # in English
    abbreviations: frozenset[str] = frozenset()  # their full stop never ends a sentence
    before_numbers: frozenset[str] = frozenset()  # abbreviations only in front of a number
    starters: frozenset[str] = frozenset()  # with a capital, these begin a sentence even after "U.S."
    numbers: Numbers = Numbers()
    sound: Rewrites = Rewrites()
