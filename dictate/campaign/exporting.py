"""Every table of a campaign as CSV or JSON, in pieces, so that a large one never has to fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import msgspec

from dictate.campaign import answers
from dictate.campaign.results import results
from dictate.campaign.store import Campaign
from dictate.tables import csv_text

FORMATS = {"csv": "text/csv", "json": "application/json"}
RECORDS = {
    "corpus": "Every text, with its source",
    "judgements": "Every judge's grades",
    "post_edits": "Every post-edit, with its time and distances",
    "timings": "Every timed passage",
}
_ROWS_PER_PIECE = 2000
_ANSWERS = """
    SELECT line, versions.name AS system, role AS origin, judges.name AS judge,
        source, text AS output, {}, saved
    FROM units CROSS JOIN tasks ON unit = units.id JOIN judges ON judges.id = judge
    JOIN versions ON versions.id = version JOIN segments USING (line) JOIN texts USING (version, line)
    WHERE units.kind = '{}' AND units.done > 0 AND +tasks.done ORDER BY version, line"""
_QUERIES = {
    "corpus": """
        SELECT line, name AS system, role AS origin, source, text
        FROM segments CROSS JOIN versions JOIN texts USING (line) WHERE version = id ORDER BY line""",
    "judgements": _ANSWERS.format("adequacy, fluency", "grade"),
    "post_edits": _ANSWERS.format("edited, seconds, words, dc, dw, dsent, reference", "edit"),
    "timings": _ANSWERS.format(
        "version, last, edited, words, reading_s, seconds AS correction_s,"
        " reading_s / words AS reading_s_per_word, seconds / words AS correction_s_per_word",
        "time",
    ),
}


def titles(campaign: Campaign) -> dict[str, str]:
    """Every table that `export` knows, by name."""
    return RECORDS | {table.name: table.title for table in results(campaign).tables}


def export(campaign: Campaign, name: str, form: str) -> Iterator[bytes]:
    if name in RECORDS:
        header, rows = _records(campaign, name)
    else:
        result = results(campaign)
        table = result.table(name)
        header = [*table.columns, "signature"]
        rows = ([{"signature": result.signature, **row}.get(key) for key in header] for row in table.rows)
    return _csv(header, rows) if form == "csv" else _json(header, rows)


def _records(campaign: Campaign, name: str) -> tuple[list[str], Iterator[Sequence[object]]]:
    cursor = campaign.run(_QUERIES[name])
    header = [column[0] for column in cursor.description if column[0] != "version"]
    if name != "timings":
        return header, cursor
    whole = (
        dict(row) | dict(zip(("source", "output"), answers.passage(campaign, row), strict=True))
        for row in cursor
    )
    return header, ([row[key] for key in header] for row in whole)


def _pieces(rows: Iterator[Sequence[object]]) -> Iterable[list[Sequence[object]]]:
    return iter(lambda: list(islice(rows, _ROWS_PER_PIECE)), [])


def _csv(header: list[str], rows: Iterator[Sequence[object]]) -> Iterator[bytes]:
    yield csv_text([header]).encode("utf-8-sig")  # without the mark, Excel reads a local code page
    for piece in _pieces(rows):
        yield csv_text(piece).encode()


def _json(header: list[str], rows: Iterator[Sequence[object]]) -> Iterator[bytes]:
    yield b"["
    for number, piece in enumerate(_pieces(rows)):
        objects = (msgspec.json.encode(dict(zip(header, row, strict=True))) for row in piece)
        yield b",\n" * (number > 0) + b",\n".join(objects)
    yield b"]\n"
