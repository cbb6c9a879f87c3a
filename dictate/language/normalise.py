"""The words that word error rate compares."""

import contextlib
import functools
import unicodedata

import regex

from dictate.language import profile
from dictate.language.schema import Language

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{Nd}]+")
_LONGEST = 15  # digits; a longer run is a code, read digit by digit


def normalise(text: str, language: str) -> list[str]:
    """NFKC, lower case, œ as oe, numbers and ordinals spelt out, and all else but letters as a space.

    Digits stay as they are in a language whose numbers cannot be spelt.
    """
    text = spell_out(unicodedata.normalize("NFKC", text), language)
    return _NOT_LETTERS.sub(" ", text.lower().replace("œ", "oe").replace("ʼ", " ")).split()


def spell_out(text: str, language: str) -> str:
    """The text with its numbers in words."""
    rules = profile.load(language)
    if not any(map(str.isdigit, text)):
        return text
    return digits_pattern(rules).sub(lambda number: f" {_spelt(number, rules)} ", text)


def only_digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


@functools.lru_cache(maxsize=64)
def digits_pattern(rules: Language, separators: str = "") -> regex.Pattern[str]:
    """A number in digits, as its `whole` part and its `fraction` or `ordinal` ending.

    `separators` count as decimal too, where no group of three digits follows.
    """
    decimal = regex.escape(rules.numbers.decimal)
    whole = rf"[1-9]\d{{0,2}}(?:(?!{decimal})[\h.,'’]\d{{3}}(?!\d))+|\d+"
    fraction = rf"[{decimal}{separators}](?P<fraction>\d+)"
    ordinal = rf"(?P<ordinal>(?i:{rules.numbers.ordinal or '(?!)'}))(?!\w)"
    return regex.compile(rf"(?P<whole>{whole})(?:{fraction}|{ordinal})?")


@functools.lru_cache(maxsize=4096, typed=True)
def spell(number: float, rules: Language, kind: str = "cardinal") -> str:
    """The number in words, or nothing if that is not known for the language."""
    from num2words import CONVERTER_CLASSES, num2words

    for name in (rules.code.replace("-", "_"), rules.base):
        if name in CONVERTER_CLASSES:
            with contextlib.suppress(NotImplementedError, OverflowError):
                return str(num2words(number, lang=name, to=kind))
    return ""


def _spelt(number: regex.Match[str], rules: Language) -> str:
    def one_by_one(run: str) -> str:
        return " ".join(spell(int(digit), rules) or digit for digit in run)

    digits = only_digits(number["whole"])
    if len(digits) > _LONGEST or digits[0] == "0":
        spelt = one_by_one(digits)
    else:
        spelt = spell(int(digits), rules, "ordinal" if _is_ordinal(number) else "cardinal") or digits
    if number["fraction"]:
        point = rules.numbers.point[:1] or spell(0.5, rules).split()[1:-1]
        spelt = " ".join([spelt, *point, one_by_one(number["fraction"])])
    return spelt


def _is_ordinal(number: regex.Match[str]) -> bool:
    """German marks an ordinal by a full stop, which also ends sentences."""
    if number["ordinal"] == ".":
        return len(number["whole"]) < 3 and bool(number.string[number.end() : number.end() + 2].strip())
    return bool(number["ordinal"])
