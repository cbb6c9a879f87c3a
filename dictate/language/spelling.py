"""A word, spelt aloud."""

import string

import regex

from dictate.language.schema import Language
from dictate.language.sound import sound

_LONGEST = 3  # words in the name of a letter, as "e accent aigu"


def read_letters(said: str, rules: Language) -> str | None:
    """The word, in lower case but for the capitals asked for. None if anything else was said."""
    style = rules.spelling
    names = [*zip(style.alphabet, string.ascii_lowercase, strict=False), *style.letters.items()]
    letters = {sound(name, rules.code): letter for group, letter in names for name in group.split("|")}
    words = [
        part
        for word in regex.findall(r"[\p{L}\p{N}']+", said)
        for part in (word.lower() if word.isupper() or word.isdigit() else [word.lower()])  # "K-E-R" or "KER"
    ]
    spelt, capital, times, at = "", False, 1, 0
    while at < len(words):
        end, letter = _letter(words, at, letters, rules)
        if end == at + 1 and words[at] in style.capital:
            capital = True
        elif end == at + 1 and words[at] in style.double:
            times = 2
        elif letter:
            spelt += (letter.upper() if capital else letter) + letter * (times - 1)
            capital, times = False, 1
        else:
            return None
        at = end
    return spelt[:-1] + spelt[-1:].upper() if capital else spelt


def _letter(words: list[str], at: int, letters: dict[str, str], rules: Language) -> tuple[int, str | None]:
    for end in range(min(len(words), at + _LONGEST), at + 1, -1):
        said = words[at:end]
        if any(len(word) > 1 for word in said) and (letter := letters.get(sound(" ".join(said), rules.code))):
            return end, letter
    return at + 1, words[at] if len(words[at]) == 1 else letters.get(sound(words[at], rules.code))
