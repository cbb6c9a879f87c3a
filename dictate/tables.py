"""CSV, TSV and XLSX tables, as people save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from dictate import safefile
from dictate.errors import InputError
from dictate.textfile import read_text

_SEPARATORS = "\t;,|"
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]|"")*+"(?![^\t\n])')
_FORMULA = r"(?='*[=+\-@\t\r])"

Line = tuple[int, list[str]]  # a line or row number, from 1, and the cells on it


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]  # by `column_name`, for every column of the header

    def __getitem__(self, column: str) -> str:
        """The cell's text; empty if the table has no such column."""
        return self.cells.get(column_name(column), "")

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {message}")


def column_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def read_table(path: Path, columns: Sequence[str]) -> list[Row]:
    """The rows under the first line that names all of `columns`, in any order and letter case."""
    wanted = [column_name(column) for column in columns]
    missing = wanted
    for lines in readings(path):
        for index, (number, cells) in enumerate(lines):
            header = [column_name(cell) for cell in cells]
            absent = [name for name in wanted if name not in header]
            if not absent:
                if twice := [name for name in wanted if header.count(name) > 1]:
                    raise InputError(
                        f"{path}, line {number}: two columns are named '{twice[0]}'. Rename one."
                    )
                return [row_under(path, header, line) for line in lines[index + 1 :] if line[1] != cells]
            missing = min(missing, absent, key=len)
    raise InputError(f"{path} has no column '{missing[0]}'. Its header must name: {', '.join(columns)}.")


def row_under(path: Path, header: list[str], line: Line) -> Row:
    """A line's cells by the header's names. A stray separator would shift them, so it is an error."""
    number, cells = line
    row = Row(path, number, dict(zip(header, cells + [""] * len(header), strict=False)))
    if any(cells[len(header) :]):
        raise row.error("more cells than the header has. Remove the stray separator, or quote the cell.")
    return row


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def readings(path: Path) -> list[list[Line]]:
    """The non-empty rows of each sheet of a workbook, or under each separator, the likeliest first."""
    if is_workbook(path):
        return _sheets(path)
    text = read_text(path)
    found = [_split(text, separator) for separator in _SEPARATORS if separator in text] or [
        _split(text, "\t")
    ]
    regular = sorted((lines for lines in found if lines is not None), key=_regularity, reverse=True)
    if not regular:
        raise InputError(f"{path} has a quotation mark that is never closed. Correct that cell.")
    return regular


def _regularity(lines: list[Line]) -> int:
    return max(Counter(len(cells) for _, cells in lines if len(cells) > 1).values(), default=0)


def _split(text: str, separator: str) -> list[Line] | None:
    quote = None if separator == "\t" and not _quotes_cells(text) else '"'
    # A last line of our own shows whether an open quotation mark swallowed the end of the file.
    reader = csv.reader(
        io.StringIO(text + "\n\nend"), delimiter=separator, quotechar=quote, skipinitialspace=True
    )
    lines, number = [], 1
    try:
        for cells in reader:
            lines.append((number, [re.sub("^'" + _FORMULA, "", cell) for cell in cells]))
            number = reader.line_num + 1
    except csv.Error:
        return None
    return _tidy(lines) if lines.pop()[1] == ["end"] else None


def _quotes_cells(text: str) -> bool:
    """Whether a spreadsheet quoted this tab-separated text. In plain TSV a quotation mark is just text."""
    cells = _QUOTED_CELL.findall(text)
    sure = text.startswith('"') or any(re.search('""|\t|\n', cell[1:-1]) for cell in cells)
    return sure and '"' not in _QUOTED_CELL.sub("", text)


def _tidy(lines: Iterable[Line]) -> list[Line]:
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in lines)
    return [line for line in stripped if any(line[1])]


def _sheets(path: Path) -> list[list[Line]]:
    import openpyxl  # it refuses XML entities because defusedxml is installed

    data = safefile.read_bytes(path)
    safefile.open_archive(path, data)
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            rows = ([_text(cell.value, cell.number_format) for cell in row] for row in sheet.rows)
            sheets.append(_tidy(enumerate(rows, 1)))
    except Exception as error:  # openpyxl has no error class of its own
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again as XLSX.") from None
    return sheets


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, int | float) and (number_format or "").endswith("%"):
        return f"{value * 100:.12g}%"
    return "" if value is None else unicodedata.normalize("NFC", str(value))


def write_csv(out: TextIO, rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    """Text that a spreadsheet would run gets an apostrophe in front, which `readings` removes."""
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(
        [re.sub("^" + _FORMULA, "'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    out = io.StringIO()
    write_csv(out, rows, separator)
    return out.getvalue()


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write XLSX, TSV or else CSV, by the suffix. The first row is the header. Numbers stay numbers."""
    suffix = path.suffix.lower()
    with safefile.replacing(path) as out:
        if suffix == ".xlsx":
            out.write(_workbook(rows))
        elif suffix == ".tsv":
            out.write(csv_text(rows, "\t").encode())
        else:
            out.write(csv_text(rows).encode("utf-8-sig"))  # without the mark, Excel reads a local code page


def _workbook(rows: Iterable[Sequence[object]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([safefile.xml_text(cell) if isinstance(cell, str) else cell for cell in row])
    for cells in sheet.iter_rows():
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
