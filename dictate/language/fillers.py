"""Hesitation sounds, and the matching of a language's other patterns of disfluency."""

from functools import cache

import regex

from dictate.language import profile, written
from dictate.language.tokens import fold


def is_filler(word: str, language: str) -> bool:
    """Tell whether a word is a hesitation sound. A unit or an acronym, such as mm or ER, is none."""
    core = written.parts(word)[1]
    return not core[1:2].isupper() and matches(profile.load(language).disfluencies.fillers, fold(core))


def matches(patterns: tuple[str, ...], text: str) -> bool:
    return bool(patterns and _compiled(patterns).fullmatch(text))


@cache
def _compiled(patterns: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile("|".join(f"(?:{pattern})" for pattern in patterns))
