"""A judge's tasks and answers. Saving an answer again replaces it, so a repeated request counts once."""

import sqlite3
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any, TypeVar

import msgspec

from dictate.campaign.corpus import one_line
from dictate.campaign.rules import Kind
from dictate.campaign.store import Campaign
from dictate.errors import InputError
from dictate.language.tokens import count_words
from dictate.study.distance import distance

T = TypeVar("T")

ROWS_BEFORE, ROWS_AFTER = 6, 3

_Seconds = Annotated[float, msgspec.Meta(ge=0, le=86_400)]
_TASKS = """
    SELECT tasks.*, version, line, last, source, text FROM tasks
    JOIN units ON units.id = unit JOIN segments USING (line) JOIN texts USING (version, line)"""


@dataclass(frozen=True)
class _Grades:
    adequacy: int
    fluency: int


@dataclass(frozen=True)
class _Correction:
    edited: Annotated[str, msgspec.Meta(max_length=100_000)]
    seconds: _Seconds  # in all, earlier visits included
    reading_s: _Seconds = 0


def own_task(campaign: Campaign, judge: int, task: int) -> sqlite3.Row | None:
    return campaign.row(f"{_TASKS} WHERE tasks.id = ? AND judge = ? AND shown", task, judge)


def answered_before(
    campaign: Campaign, judge: int, kind: str, task: int | None, limit: int
) -> list[sqlite3.Row]:
    """The judge's answers before a task, or their last ones; the latest first."""
    query = f"{_TASKS} WHERE tasks.done = 1 AND judge = ? AND tasks.kind = ? AND tasks.id < ?"
    return campaign.rows(f"{query} ORDER BY tasks.id DESC LIMIT ?", judge, kind, task or 2**62, limit)


def neighbours(campaign: Campaign, task: sqlite3.Row) -> tuple[list[sqlite3.Row], list[sqlite3.Row]]:
    """The judge's own rows before and after a task. No segment appears twice."""
    before = answered_before(campaign, task["judge"], task["kind"], task["id"], ROWS_BEFORE)
    query = f"{_TASKS} WHERE tasks.done = ? AND judge = ? AND tasks.kind = ? AND tasks.id > ?"
    after = [
        row
        for done in (1, 0)
        for row in campaign.rows(
            f"{query} ORDER BY tasks.id LIMIT ?", done, task["judge"], task["kind"], task["id"], ROWS_AFTER
        )
    ]
    first: dict[int, int] = {}
    for row in (task, *before, *after):
        first.setdefault(row["line"], row["id"])
    before, after = ([row for row in rows if first[row["line"]] == row["id"]] for rows in (before, after))
    return before[::-1], after[:ROWS_AFTER]


def passage(campaign: Campaign, unit: sqlite3.Row) -> tuple[str, str]:
    """The source and the output of a unit or task, each as one paragraph."""
    rows = campaign.rows(
        "SELECT source, text FROM texts JOIN segments USING (line)"
        " WHERE version = ? AND line BETWEEN ? AND ? ORDER BY line",
        unit["version"],
        unit["line"],
        unit["last"],
    )
    return " ".join(source for source, _ in rows), " ".join(text for _, text in rows if text)


def save(campaign: Campaign, task: sqlite3.Row, form: Mapping[str, str]) -> None:
    """Call it inside `writing()`."""
    fields = _grades(campaign, form) if task["kind"] == Kind.GRADE else _correction(campaign, task, form)
    assignments = ", ".join(f"{name} = ?" for name in fields)
    campaign.run(
        f"UPDATE tasks SET done = 1, saved = strftime('%Y-%m-%dT%H:%M:%SZ'), {assignments} WHERE id = ?",
        *fields.values(),
        task["id"],
    )
    if task["reference"]:
        campaign.outdate_scores()
    given = campaign.rows("SELECT * FROM tasks WHERE unit = ? AND +done", task["unit"])
    for measure, (x, y, pattern) in _observations(task["kind"], given).items():
        _observe(campaign, measure, task["unit"], task["version"], x, y, pattern)
    if task["kind"] == Kind.GRADE:
        _compare(campaign, task)


def _observe(campaign: Campaign, measure: str, unit: int, *values: object) -> None:
    campaign.run("DELETE FROM observations WHERE measure = ? AND unit = ?", measure, unit)
    campaign.run("INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?)", measure, unit, *values)


def difference(criterion: str, rival: int) -> str:
    """The measure that is a version's grade minus that of an earlier version of the same segment."""
    return f"{criterion}-{rival}"


def _compare(campaign: Campaign, task: sqlite3.Row) -> None:
    for criterion in campaign.rules.scales:
        graded = campaign.rows(
            "SELECT unit, units.version, x FROM versions CROSS JOIN units ON units.version = versions.id"
            " CROSS JOIN observations ON unit = units.id"
            " WHERE kind = 'grade' AND line = ? AND measure = ? ORDER BY versions.id",
            *(task["line"], criterion),
        )
        for (_, rival, theirs), (unit, version, grade) in combinations(graded, 2):
            if task["version"] in (rival, version):
                _observe(campaign, difference(criterion, rival), unit, version, grade - theirs, 1, None)


def _parsed(form: Mapping[str, str], kind: type[T]) -> T:
    try:
        return msgspec.convert(dict(form), kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"This answer is not complete ({error}). Check it and save again.") from None


def _grades(campaign: Campaign, form: Mapping[str, str]) -> dict[str, Any]:
    grades = vars(_parsed(form, _Grades))
    for criterion, scale in campaign.rules.scales.items():
        if not 1 <= grades[criterion] <= len(scale):
            raise InputError(f"The grades for {criterion} go from 1 to {len(scale)}. Reload the page.")
    return grades


def _correction(campaign: Campaign, task: sqlite3.Row, form: Mapping[str, str]) -> dict[str, Any]:
    answer = _parsed(form, _Correction)
    source, output = passage(campaign, task)
    edited = one_line(answer.edited)
    if not edited:
        raise InputError("The translation is empty. Write it, then save.")
    timed = task["kind"] == Kind.TIME
    if timed and not answer.reading_s:
        raise InputError("The reading was not timed. Reload the page and read the passage aloud first.")
    return vars(distance(output, edited)) | {
        "edited": edited,
        "seconds": answer.seconds,
        "reading_s": answer.reading_s if timed else None,
        "words": max(1, count_words(output if timed else source)),
    }


def _observations(kind: str, given: list[sqlite3.Row]) -> dict[str, tuple[float, float, str | None]]:
    """A unit's figures over all of its judges."""

    def mean(column: str) -> float:
        return statistics.fmean(task[column] for task in given)

    found: dict[str, tuple[float, float, str | None]] = {}
    if kind == Kind.GRADE:
        for criterion in ("adequacy", "fluency"):
            grades = sorted(task[criterion] for task in given)
            found[criterion] = mean(criterion), 1, "".join(map(str, grades))
            if len(grades) > 1:
                found[f"{criterion}_spread"] = grades[-1] - grades[0], 1, None
    elif kind == Kind.EDIT:
        found = {name: (mean(name), 1, None) for name in ("dc", "dw", "dsent")}
        found["editing"] = mean("seconds"), mean("words"), None
    else:
        found["reading"] = mean("reading_s"), mean("words"), None
        found["correction"] = mean("seconds"), mean("words"), None
    return found
