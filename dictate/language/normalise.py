"""The words that word error rate compares."""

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
    rules = profile.load(language)
    text = unicodedata.normalize("NFKC", text)
    if any(map(str.isdigit, text)):
        text = regex.sub(_number_pattern(rules), lambda number: f" {_spelt(number, rules)} ", text)
    return _NOT_LETTERS.sub(" ", text.lower().replace("œ", "oe").replace("ʼ", " ")).split()


def _number_pattern(rules: Language) -> str:
    decimal = regex.escape(rules.numbers.decimal)
    whole = rf"[1-9]\d{{0,2}}(?:(?!{decimal})[ .,'’]\d{{3}})+(?!\d)|\d+"
    ordinal = rules.numbers.ordinal or "(?!)"
    return rf"(?P<whole>{whole})(?:{decimal}(?P<fraction>\d+)|(?P<ordinal>(?i:{ordinal}))(?!\w))?"


def _spelt(number: regex.Match[str], rules: Language) -> str:
    from num2words import CONVERTER_CLASSES, num2words

    voice = next(
        (name for name in (rules.code.replace("-", "_"), rules.base) if name in CONVERTER_CLASSES), None
    )
    digits = regex.sub(r"\D", "", number["whole"])
    if voice is None:
        return f"{digits} {number['fraction'] or ''} {number['ordinal'] or ''}"

    def one_by_one(run: str) -> str:
        return " ".join(num2words(int(digit), lang=voice) for digit in run)

    if len(digits) > _LONGEST or digits[0] == "0":
        spelt = one_by_one(digits)
    else:
        spelt = num2words(int(digits), lang=voice, to="ordinal" if _is_ordinal(number) else "cardinal")
    if number["fraction"]:
        point = " ".join(num2words(0.5, lang=voice).split()[1:-1])
        spelt += f" {point} {one_by_one(number['fraction'])}"
    return spelt


def _is_ordinal(number: regex.Match[str]) -> bool:
    """German marks an ordinal by a full stop, which also ends sentences."""
    if number["ordinal"] == ".":
        return len(number["whole"]) < 3 and bool(number.string[number.end() : number.end() + 2].strip())
    return bool(number["ordinal"])
