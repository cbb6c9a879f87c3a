"""Written words as the recogniser handles them: each with the punctuation that touches it."""

import functools
from collections.abc import Sequence

import regex

_WORD = regex.compile(
    r"(?:(?<!\S)[«„“‹¿¡(\[—–-]+\s+)*[^\s\p{L}\p{N}]*[\p{L}\p{N}]\S*(?:\s+(?![«„“‹¿¡(\[])[^\s\p{L}\p{N}]+(?!\S))*"
)
_PARTS = regex.compile(r"([^\p{L}\p{N}]*)(.*?)([^\p{L}\p{N}\p{M}]*)", regex.DOTALL)
_FULL_STOP = regex.compile(r"[.?!…]")


def split(text: str) -> list[str]:
    """Marks that French sets apart, as in « oui ? », stay with their word, behind a plain space."""
    return [" ".join(word.split()) for word in _WORD.findall(text)]


@functools.lru_cache(maxsize=4096)
def parts(word: str) -> tuple[str, str, str]:
    """The marks in front, the word itself, and the marks behind."""
    match = _PARTS.fullmatch(word)
    assert match
    return match[1], match[2], match[3]


def opens_sentence(words: Sequence[str], at: int) -> bool:
    return at == 0 or bool(_FULL_STOP.search(parts(words[at - 1])[2])) or bool(parts(words[at])[0])


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def uncapitalised(word: str) -> str:
    """An acronym keeps its capitals."""
    front, core, back = parts(word)
    return word if core[1:2].isupper() else front + core[:1].lower() + core[1:] + back


def dressed(new: Sequence[str], words: Sequence[str], start: int, end: int) -> tuple[str, ...]:
    """Bare words in the place of `words[start:end]`, with its outer marks and its sentence's capital."""
    front, first, _ = parts(words[start])
    result = list(new)
    if result:
        if first[:1].isupper() and opens_sentence(words, start):
            result[0] = capitalised(result[0])
        result[0] = front + result[0]
        result[-1] += parts(words[end - 1])[2]
    return tuple(result)


def elision(word: str) -> tuple[str, str]:
    """l'eau as l' and eau."""
    cut = word.replace("’", "'").find("'") + 1
    return (word[:cut], word[cut:]) if 0 < cut <= 3 else ("", word)
