"""What the templates need to draw tracked changes, and tables with their links and plots."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from dictate.campaign.browsing import MEASURES
from dictate.campaign.rescoring import METRICS
from dictate.study.output import Row, Table
from dictate.study.wer import align


def changes(output: str, edited: str) -> Iterator[tuple[str, str]]:
    """Runs of words before and after. Edits that touch make one run, as in a word processor."""
    for _, group in groupby(align(output.split(), edited.split()), key=lambda edit: edit.kind == "equal"):
        run = list(group)
        yield " ".join(edit.before for edit in run).strip(), " ".join(edit.after for edit in run).strip()


def figures(table: Table) -> dict[str, str]:
    """The columns, less the ends of intervals, which are drawn with their figure."""
    return {key: heading for key, heading in table.columns.items() if not key.endswith(("_low", "_high"))}


def behind(table: Table, row: Row, key: str) -> dict[str, object]:
    """What picks the sentences behind a cell. Nothing for a cell that is not a figure."""
    if key in MEASURES:
        return {"measure": key, "rival": row.get("rival")}
    if key in METRICS:
        return {"measure": "gap"}
    if table.name == "distribution" and key != "system":
        return {"measure": "adequacy" if key[0] == "a" else "fluency", "grade": key[1]}
    if key.endswith(("_alpha", "_same")):
        return {"measure": f"{key.partition('_')[0]}_spread"}
    return {"measure": row.get("measure", "reading")} if key in ("r", "value", "accuracy") else {}


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def __call__(self, value: float) -> float:
        """In percent of the plot's length, with a margin at each end."""
        span = self.high - self.low
        share = (value - self.low) / span if span > 1e-4 else 0.5  # less is rounding noise
        return round(5 + 90 * share, 2)


def scale_of(table: Table, key: str) -> Scale:
    """One scale for a column's figures and intervals."""
    values = [row[name] for row in table.rows for name in (key, f"{key}_low", f"{key}_high") if name in row]
    return Scale(min(values), max(values))
