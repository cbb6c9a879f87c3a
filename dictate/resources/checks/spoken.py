"""The traces of speaking: repetitions, fillers, and the words of commands that were written down."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import regex

from dictate.language.fillers import matches
from dictate.language.schema import Language
from dictate.language.sound import sound_key
from dictate.language.tokens import bare, fold, tokenize
from dictate.resources.findings import Finding

_DOUBLED = regex.compile(
    r"(?<![\w'’-])(\p{L}[\p{L}'’]*+(?: \p{L}[\p{L}'’]*+){0,3})(,?)\s+\1(?![\w'’-])", regex.IGNORECASE
)
_WORD = regex.compile(r"\w+(?:['’]\w+)*")
_LONGEST = 4  # words in a command or in the name of a mark


class _Phrase(NamedTuple):
    meaning: str  # the mark or the action
    everyday: bool  # it is often prose too


def doubled(source: str, target: str, rules: Language) -> Iterator[Finding]:
    if _DOUBLED.search(source):
        return
    for found in _DOUBLED.finditer(target):
        words, comma = found[1], found[2]
        grammatical = fold(words) in rules.disfluencies.doubled
        # In "sans lui, lui qui" and "de Paris, Paris étant", a new clause takes up the last word.
        taken_up = comma and " " not in words and fold(words) not in rules.unfinished | rules.leading
        if not grammatical and not (taken_up and words[0].isupper() and found.start()):
            yield Finding("doubled", f"“{words}” is doubled.", found[0])


def left_in(source: str, target: str, ours: Language, theirs: Language) -> Iterator[Finding]:
    """Find fillers, and commands by their sound: the recogniser may write "fermé la parenthèse"."""
    words = list(_WORD.finditer(target))
    if not any(_is_filler(word, ours) for word in _WORD.findall(source)):
        for word in (each[0] for each in words if _is_filler(each[0], theirs)):
            yield Finding("spoken", f"“{word}” is a hesitation.", word)
    at = 0
    while at < len(words):
        size = 1
        for stop in range(min(at + _LONGEST, len(words)), at, -1):
            start, end = words[at].start(), words[stop - 1].end()
            phrase = _phrases(theirs).get(_key(target[start:end], theirs))
            if phrase is None:
                continue
            size = stop - at
            if not _is_prose(phrase, target[:start], target[end:], theirs) and not _names(
                source, phrase, ours
            ):
                yield Finding(
                    "spoken", f"“{target[start:end]}” looks like a spoken command.", target[start:end]
                )
            break
        at += size


def _is_filler(word: str, rules: Language) -> bool:
    if word.isupper() or fold(word) in rules.unfinished | rules.leading | rules.starters | rules.subjects:
        return False
    return matches(rules.disfluencies.fillers, fold(word))


@functools.lru_cache(maxsize=8)
def _spoken(rules: Language) -> dict[str, _Phrase]:
    """The names of marks, and the commands of several words that have no free ones."""
    marks = rules.punctuation
    named = {name: _Phrase(mark, name in marks.ambiguous) for name, mark in marks.marks.items()}
    commands = ((said, action) for action, phrases in rules.commands.items() for said in phrases)
    return named | {
        said: _Phrase(action, True) for said, action in commands if " " in said and "{" not in said
    }


@functools.lru_cache(maxsize=8)
def _phrases(rules: Language) -> dict[str, _Phrase]:
    return {_key(said, rules): phrase for said, phrase in _spoken(rules).items()}


def _key(words: str, rules: Language) -> str:
    """A single word goes by its spelling: "poing" and "tiré" are no commands."""
    spaced = fold(words).replace("-", " ")
    return " ".join(_sound(word, rules.code) for word in spaced.split()) if " " in spaced else spaced


_sound = functools.lru_cache(maxsize=50_000)(sound_key)


def _is_prose(phrase: _Phrase, before: str, after: str, rules: Language) -> bool:
    """An everyday phrase counts only where it ends the text or stands between marks."""
    previous = "".join(tokenize(before)[-1:])
    set_apart = not before.strip() or not before.rstrip()[-1].isalnum()
    if not set_apart and previous in rules.unfinished | rules.starters | {"un", "a", "an", "the", "ein"}:
        return True
    if not phrase.everyday:
        return False
    if not tokenize(after):
        in_context = f"{bare(before)} <{next(s for s, p in _spoken(rules).items() if p == phrase)}>"
        return not before.strip() or any(
            regex.search(rf"\b{each}$", in_context) for each in rules.punctuation.prose
        )
    return not (set_apart and not after.lstrip()[0].isalnum())


def _names(source: str, phrase: _Phrase, rules: Language) -> bool:
    """Tell whether the source speaks of the same mark or action."""
    words = f" {bare(source)} ".replace("-", " ")
    names = (said for said, own in _spoken(rules).items() if own.meaning == phrase.meaning)
    return any(f" {bare(name)}".replace("-", " ") in words for name in names)
