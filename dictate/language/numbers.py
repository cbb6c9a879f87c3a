"""Numbers: read from a text, and written in a language's conventions."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import regex
from text_to_num import alpha2digit

from dictate.language import profile
from dictate.language.clues import Clues
from dictate.language.normalise import digits_pattern, only_digits, spell
from dictate.language.pieces import Piece, in_context, merged, parse_text, phrase
from dictate.language.schema import Language

_READABLE = (
    "da",
    "de",
    "en",
    "es",
    "fr",
    "it",
    "nl",
    "pt",
)  # the languages whose number words text2num reads
_LONGEST = 14  # words in one number
_SYMBOL = regex.compile(r"[%‰\p{Sc}]|°[CF]?")


@dataclass(frozen=True)
class _Number:
    digits: str  # "2022", "007" or "21st"
    end: int  # the piece after it
    fraction: str = ""

    @property
    def value(self) -> Decimal:
        return Decimal(only_digits(self.digits) + "." + self.fraction)


def values(text: str, language: str, *, spelt: bool = False) -> list[Decimal]:
    """The numbers of a text, in order. `spelt` adds those written as words."""
    rules = profile.load(language)
    if spelt:
        pieces, words, at = parse_text(text, rules), [], 0
        while at < len(pieces):
            number = _read(pieces, at, rules) if pieces[at].word[:1].isalpha() else None
            end = number.end if number else at + 1
            word = f"({number.value})".replace(".", rules.numbers.decimal) if number else pieces[at].word
            words.append(word + pieces[end - 1].closing)
            at = end
        text = " ".join(words)
    found = digits_pattern(rules, separators=".,").finditer(text)
    return [Decimal(only_digits(n["whole"]) + "." + (n["fraction"] or "")) for n in found]


def read_digits(words: str, rules: Language) -> str | None:
    """The digits of a phrase that is one whole number or ordinal."""
    digits: str = alpha2digit(words, rules.base, 0) if rules.base in _READABLE else words
    return digits if regex.fullmatch(r"[0-9]+[\p{L}.]{0,4}", digits) else None


def write_numbers(pieces: list[Piece], clues: Clues) -> list[Piece]:
    """Digits where convention or the source calls for them, and the target's separators and symbols."""
    done, at = [], 0
    while at < len(pieces):
        number = _read(pieces, at, clues.rules)
        if number is None or (number.end == at + 1 and pieces[at].word.isdigit()):
            piece, end = _engine_digits(pieces, at, clues)
        elif written := _as_digits(pieces, at, number, clues):
            piece, end = written
        else:
            done += pieces[at : number.end]
            at = number.end
            continue
        if any(map(str.isdigit, piece.word)):
            if not piece.closing and end < len(pieces) and _SYMBOL.fullmatch(pieces[end].word):
                piece, end = merged([piece, pieces[end]], f"{piece.word} {pieces[end].word}"), end + 1
            piece.word = clues.rules.numbers.style.apply(piece.word).replace(" ", "\u00a0")
        done.append(piece)
        at = end
    return done


def _as_digits(pieces: list[Piece], at: int, number: _Number, clues: Clues) -> tuple[Piece, int] | None:
    """A spoken number in digits, with its unit as a symbol if the source has that. None keeps the words."""
    digits = _grouped(number.digits, clues)
    if number.fraction:
        digits += clues.rules.numbers.decimal + number.fraction
    unit, end = _unit(pieces, number.end, clues.rules)
    if unit and number.digits.isdigit() and (unit in clues.place.source or not clues.place.source):
        return merged(pieces[at:end], f"{digits} {unit}"), end
    if _wants_digits(pieces, at, number, clues):
        return merged(pieces[at : number.end], digits), number.end
    return None


def _wants_digits(pieces: list[Piece], at: int, number: _Number, clues: Clues) -> bool:
    style, value = clues.rules.numbers, number.value
    if in_context(style.words, pieces, at, number.end, phrase(pieces[at : number.end])):
        return False
    if number.fraction or in_context(style.digits, pieces, at, number.end, number.digits):
        return True
    if value >= 10 and only_digits(number.digits) in _source_digits(clues):
        return True
    if not number.digits.isdigit() or clues.expects(phrase(pieces[at : number.end])):
        return False
    code = number.digits.startswith("0") and len(number.digits) > 1
    return code or (value > 100 and len(number.digits.rstrip("0")) > 1)


def _source_digits(clues: Clues) -> set[str]:
    """The source's whole numbers, however its language groups them."""
    return {only_digits(run) for run in regex.findall(r"\d+(?:[\s.,]\d{3}(?!\d))*", clues.place.source)}


def _engine_digits(pieces: list[Piece], at: int, clues: Clues) -> tuple[Piece, int]:
    """Digits as the engine wrote them, mended where the source or the language says otherwise."""
    style, piece, end = clues.rules.numbers, pieces[at], at + 1
    if style.group.isspace() and regex.fullmatch(r"[1-9]\d{0,2}", piece.word):
        while (
            end < len(pieces)
            and not pieces[end - 1].closing
            and regex.match(r"\d{3}(?!\d)", pieces[end].word)
        ):
            end += 1
        piece = merged(pieces[at:end], style.group.join(part.word for part in pieces[at:end]))
    if regex.fullmatch(r"\p{Sc}?[0-9]+[%\p{Sc}]?", piece.word):
        piece.word = regex.sub(r"\d+", lambda run: _grouped(run[0], clues), piece.word)
    if regex.fullmatch(r"[2-9]|10", piece.word) and piece.word not in _source_digits(clues):
        spelt = spell(int(piece.word), clues.rules)
        if spelt and clues.expects(spelt):
            piece.word = spelt
    if found := regex.fullmatch(r"(\p{Sc}?\d+)[.,](\d\d?)([%\p{Sc}]?)", piece.word):
        mended = found[1] + style.decimal + found[2]
        following = pieces[end].word if end < len(pieces) else ""
        if _SYMBOL.search(piece.word + following) or following in style.scales or clues.expects(mended):
            piece.word = mended + found[3]
    return piece, end


def _grouped(digits: str, clues: Clues) -> str:
    """Thousands are set apart as in the source, which knows a year or a postcode from an amount."""
    if not digits.isdigit() or digits[0] == "0" or digits in clues.place.source:
        return digits
    if len(digits) < 5 and digits not in _source_digits(clues):
        return digits
    return regex.sub(r"(?<=\d)(?=(?:\d{3})+$)", clues.rules.numbers.group, digits)


def _unit(pieces: Sequence[Piece], at: int, rules: Language) -> tuple[str, int]:
    for end in range(min(len(pieces), at + 2), at, -1):
        if (symbol := rules.numbers.units.get(phrase(pieces[at:end]))) and not pieces[at - 1].closing:
            return symbol, end
    return "", at


def _read(pieces: Sequence[Piece], at: int, rules: Language) -> _Number | None:
    """The number that begins at a piece: whole, a year in two halves, a code, or with decimals."""
    style = rules.numbers
    number = _whole(pieces, at, rules)
    if number is None or not number.digits.isdigit():
        return number
    end = number.end
    if regex.fullmatch(r"0\d+", number.digits) and pieces[at].word.isalpha():
        return _digit_run(pieces, at, rules)
    if end == len(pieces) or pieces[end - 1].closing:
        return number
    if pieces[end].key in style.point and not pieces[end].closing:
        fraction = _digit_run(pieces, end + 1, rules)
        return _Number(number.digits, fraction.end, fraction.digits) if fraction else number
    if style.paired_years and number.digits in ("18", "19", "20") and pieces[at].word.isalpha():
        half = _whole(pieces, end, rules)
        if half and regex.fullmatch(r"\d\d", half.digits):
            return _Number(number.digits + half.digits, half.end)
    return number


def _digit_run(pieces: Sequence[Piece], at: int, rules: Language) -> _Number | None:
    digits = ""
    while (part := _whole(pieces, at, rules)) and part.digits.isdigit():
        digits, at = digits + part.digits, part.end
        if pieces[at - 1].closing:
            break
    return _Number(digits, at) if digits else None


def _whole(pieces: Sequence[Piece], at: int, rules: Language) -> _Number | None:
    if at == len(pieces) or pieces[at].key in rules.numbers.scales:
        return None
    word = pieces[at].word
    if not regex.fullmatch(r"[\p{L}-]+|[0-9]+", word) or not read_digits(word.lower(), rules):
        return None
    best = None
    for end in range(at + 1, min(len(pieces), at + _LONGEST) + 1):
        last = pieces[end - 1]
        if last.key not in rules.numbers.scales and (digits := read_digits(phrase(pieces[at:end]), rules)):
            best = _Number(digits, end)
        if last.closing or word.isdigit():
            break
    return best
