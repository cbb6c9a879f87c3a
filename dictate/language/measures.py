"""Units of measure and minus signs that were said in full, written as symbols where the source has them."""

import functools
from collections.abc import Sequence
from typing import Literal

import regex

from dictate.language.clues import Clues
from dictate.language.normalise import only_digits
from dictate.language.pieces import Piece, merged, phrase
from dictate.language.tokens import bare

_KINDS = (
    "area", "digital", "electric", "energy", "frequency", "length", "mass", "power", "pressure", "speed",
    "temperature", "torque", "volume",
)  # fmt: skip
_AFTER_NUMBER = regex.compile(r"\d\h?((?:°\h?)?\p{L}[\p{L}/⋅·²³]{0,4})(?![\w-])")
_NEGATIVE = regex.compile(r"(?<![\w)])([-−–])(\d+(?:[.,]\d+)*)")
_LONGEST = 4  # words in a unit's name


def write_measures(pieces: list[Piece], clues: Clues) -> list[Piece]:
    """Write "moins 10 degrés Celsius" as -10 °C, for a source's -10°C. The numbers are already digits."""
    return _with_units(_with_signs(pieces, clues), clues)


def _with_signs(pieces: list[Piece], clues: Clues) -> list[Piece]:
    signs = {only_digits(number): sign for sign, number in _NEGATIVE.findall(clues.place.source)}
    done: list[Piece] = []
    for piece in pieces:
        sign = signs.get(only_digits(piece.word)) if piece.word[:1].isdigit() else None
        if sign and done and done[-1].key in clues.rules.numbers.minus and not done[-1].closing:
            done[-1] = merged([done[-1], piece], sign + piece.word)
        else:
            done.append(piece)
    return done


def _with_units(pieces: list[Piece], clues: Clues) -> list[Piece]:
    """Use the target's own symbols, from CLDR: a source's 16 GB is 16 Go in French."""
    in_source = {_compact(found) for found in _AFTER_NUMBER.findall(clues.place.source)}
    if not in_source or not clues.place.source_language:
        return pieces
    symbols = _symbols_by_name(frozenset(in_source), clues.source_rules.base, clues.rules.base)
    done: list[Piece] = []
    at = 0
    while at < len(pieces):
        follows_number = at > 0 and pieces[at - 1].word[-1:].isdigit() and not pieces[at - 1].closing
        ends = range(min(at + _LONGEST, len(pieces)), at, -1) if follows_number else ()
        end = next((end for end in ends if _name(pieces[at:end]) in symbols), None)
        done.append(merged(pieces[at:end], symbols[_name(pieces[at:end])]) if end else pieces[at])
        at = end or at + 1
    return done


def _name(pieces: Sequence[Piece]) -> str:
    return "" if any(piece.closing for piece in pieces[:-1]) else phrase(pieces)


def _compact(symbol: str) -> str:
    return regex.sub(r"[\h⋅·]", "", symbol)


def _symbols_by_name(in_source: frozenset[str], source: str, target: str) -> dict[str, str]:
    """Return the target's symbol for each of its names of the units that the source abbreviates."""
    found: dict[str, str] = {}
    for unit, symbol in _symbols(source).items():
        if _compact(symbol) in in_source and unit in _symbols(target):
            own = _symbols(target)[unit].replace("⋅", "")
            found |= {
                bare(_unit_text(unit, count, "long", target)).replace("-", " "): own for count in (1, 2)
            }
    return found


@functools.cache
def _symbols(language: str) -> dict[str, str]:
    from babel import Locale, localedata

    units = Locale(language).unit_display_names if localedata.exists(language) else {}
    return {
        unit: _unit_text(unit, 2, "short", language) for unit in units if unit.partition("-")[0] in _KINDS
    }


def _unit_text(unit: str, count: int, length: Literal["short", "long"], language: str) -> str:
    from babel.units import format_unit

    return format_unit(count, unit, length, locale=language).replace(str(count), "", 1).strip()
