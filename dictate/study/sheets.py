"""Timing sheets: a row for each sitting, made by hand elsewhere or exported from jobs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dictate.errors import InputError
from dictate.study.conditions import DICTATION, KEYBOARD, MAIN, ROLES
from dictate.study.productivity import Timing
from dictate.tables import Row, read_table, write_table

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_TIMES = ("dictation_s", "correction_s", "typing_s")
_NUMBERS = ("words", *_TIMES, "wer")
COLUMNS = ("subject", "mode", *_NUMBERS)
_COUNTS = ("words", "spoken_words")

_EMPTY = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")
_SUMMARY = re.compile(r"(?i)(total|sum|somme|summe|gesamt|mean|average|moyenne|mittelwert|median)s?\b")
_SPELLINGS = {
    decimal: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+)(?:[{decimal}](\d*))?(e[+-]?\d{{1,2}})?"
    )
    for decimal, group in (".,", ",.")
}


@dataclass(frozen=True)
class Sitting:
    """One subject's work on one text."""

    subject: str
    mode: str
    timing: Timing
    text: str = ""
    role: str = MAIN
    estimated: bool = False  # the WER is an edit rate, not measured against a transcript
    fingerprint: str = ""  # stands for the text in an export, since even a file's name may be confidential


def read_sheet(path: Path) -> list[Sitting]:
    rows = [row for row in read_table(path, COLUMNS) if row["mode"] or not _SUMMARY.match(row["subject"])]
    if not rows:
        raise InputError(f"{path} has a header but no timings. Add a row for each subject and mode.")
    decimals = _decimal_marks(rows)
    return [_sitting(row, decimals) for row in rows]


def write_sheet(path: Path, sittings: Sequence[Sitting]) -> None:
    """A sheet that `read_sheet` reads, holding no word of any text and no file name."""
    numbers = (*_NUMBERS, "spoken_words")
    rows: list[Sequence[object]] = [("subject", "mode", *numbers, "wer_kind", "role", "text")]
    for sitting in sittings:
        values = (getattr(sitting.timing, name) for name in numbers)
        rounded = (None if value is None else round(value, 2) for value in values)
        kind = "estimate" if sitting.estimated else ""
        rows.append((sitting.subject, sitting.mode, *rounded, kind, sitting.role, sitting.fingerprint))
    write_table(path, rows)


def _sitting(row: Row, decimals: str) -> Sitting:
    if not row["subject"]:
        raise row.error("the subject is empty. Name one on every row.")
    mode, role = _choice(row, "mode", (DICTATION, KEYBOARD)), _choice(row, "role", ROLES, MAIN)
    words, wer = _number(row, "words", decimals), _number(row, "wer", decimals)
    dictation_s, correction_s, typing_s = (_number(row, column, decimals) or 0.0 for column in _TIMES)
    if not words:
        raise row.error("words is empty or zero. Give the number of source words translated.")
    if not (dictation_s if mode == DICTATION else typing_s):
        column = "dictation_s" if mode == DICTATION else "typing_s"
        raise row.error(f"{column} is empty or zero in a {mode} row. Give the time in seconds.")
    if mode == KEYBOARD and dictation_s:
        raise row.error("a keyboard row has a dictation_s. Empty it, or change the mode.")
    if wer is not None and wer > 100 and row["wer_kind"] != "estimate":
        raise row.error(f"wer is {row['wer']}. Give a percentage from 0 to 100.")
    spoken_words = _number(row, "spoken_words", decimals)
    timing = Timing(
        words, dictation_s, correction_s, typing_s, wer if mode == DICTATION else None, spoken_words
    )
    return Sitting(row["subject"], mode, timing, row["text"], role, row["wer_kind"] == "estimate")


def _choice(row: Row, column: str, allowed: Sequence[str], default: str = "") -> str:
    value = row[column].casefold() or default
    if value not in allowed:
        raise row.error(f"{column} is '{row[column]}'. Use {' or '.join(allowed)}.")
    return value


def _readings(row: Row, column: str) -> dict[str, float]:
    """What the cell is worth under each decimal mark that makes sense of it."""
    text = row[column].lower().removesuffix("%" if column == "wer" else "s").strip()
    values = {}
    for decimal, spelling in _SPELLINGS.items():
        if (parts := spelling.fullmatch(text)) and (parts[1] or parts[2]):
            whole = re.sub(r"\D", "", parts[1])
            values[decimal] = float(f"{whole}.{parts[2] or 0}{parts[3] or ''}")
    # 1,200 words is a thousand and more, and a WER of 11,667 is not.
    likely = {
        decimal: value
        for decimal, value in values.items()
        if (
            value.is_integer() and value == max(values.values())
            if column in _COUNTS
            else column != "wer" or value <= 100
        )
    }
    return likely or values


def _decimal_marks(rows: Sequence[Row]) -> str:
    """The marks that some cell can only be read with. They settle cells such as 1,200."""
    readings = (_readings(row, column) for row in rows for column in _NUMBERS)
    shown = "".join({decimal for found in readings if len(found) == 1 for decimal in found})
    return shown or ("." if rows[0].path.suffix.lower().startswith(".xls") else "")


def _number(row: Row, column: str, decimals: str) -> float | None:
    if row[column].casefold() in _EMPTY:
        return None
    readings = _readings(row, column)
    values = set(readings.values())
    if not values:
        raise row.error(f"{column} is '{row[column]}'. Give a plain number that is not negative.")
    if len(values) == 1:
        return values.pop()
    if len(decimals) == 1:
        return readings[decimals]
    raise row.error(
        f"{column} is '{row[column]}', which could be {min(values):g} or {max(values):g}."
        " Remove the thousands separator, or write another number of decimals."
    )
