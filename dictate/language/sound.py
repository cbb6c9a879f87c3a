"""Phonetic keys: equal for homophones, and close in edit distance for words that sound close."""

import functools
import hashlib
import itertools
import unicodedata
from collections.abc import Iterable

import regex

from dictate.language import profile
from dictate.language.normalise import normalise
from dictate.language.schema import Language
from dictate.language.tokens import bare, fold

_SILENT = regex.compile(r"[^\p{L}\p{N}\n]+")


def sound(word: str, language: str) -> str:
    """One character for each phoneme, so the keys of several words can be joined. Digits are read out."""
    return _sound(word, profile.load(language))


def sounds(words: Iterable[str], language: str) -> list[str]:
    """The keys of many words, far faster than one by one."""
    return _sounds(words, profile.load(language))


def sound_key(words: str, language: str) -> str:
    """The sound of some words, the same wherever the spaces fall."""
    joined = "".join(sound(word, language) for word in bare(words).split())
    return "".join(phoneme for phoneme, _ in itertools.groupby(joined))


def fingerprint(language: str) -> str:
    """Changes when the language's rules do, and with it any cache of keys."""
    return hashlib.sha256(repr(profile.load(language).sound).encode()).hexdigest()[:12]


@functools.lru_cache(maxsize=50_000)
def _sound(word: str, rules: Language) -> str:
    return _sounds([word], rules)[0]


def _sounds(words: Iterable[str], rules: Language) -> list[str]:
    lines = [
        " ".join(normalise(word, rules.code) if any(map(str.isdigit, word)) else word.split()) + "\n"
        for word in words
    ]
    text = fold("".join(lines))
    text = rules.sound.apply(text) if rules.sound.rules else unicodedata.normalize("NFKD", text)
    return _SILENT.sub("", text).upper().split("\n")[:-1]
