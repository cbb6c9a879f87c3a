"""What the results page needs to draw a table: where each figure leads, and the scale of its plot."""

from dataclasses import dataclass

from dictate.campaign.browsing import MEASURES
from dictate.campaign.rescoring import METRICS
from dictate.study.output import Row, Table


def figures(table: Table) -> dict[str, str]:
    """The columns, less the ends of intervals, which are drawn with their figure."""
    return {key: heading for key, heading in table.columns.items() if not key.endswith(("_low", "_high"))}


def measure_behind(table: Table, row: Row, key: str) -> str | None:
    """The measure that ranks the sentences behind a cell."""
    if key in MEASURES:
        return key
    if key in METRICS:
        return "gap"
    if table.name == "distribution" and key != "system":
        return "adequacy" if key[0] == "a" else "fluency"
    if key.endswith(("_alpha", "_same")):
        return f"{key.partition('_')[0]}_spread"
    return {"r": "reading", "value": row.get("measure"), "accuracy": row.get("measure")}.get(key)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def __call__(self, value: float) -> float:
        """In percent of the plot's length, with a margin at each end."""
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(5 + 90 * share, 2)


def scale_of(table: Table, key: str) -> Scale:
    """One scale for a column's figures and intervals."""
    values = [row[name] for row in table.rows for name in (key, f"{key}_low", f"{key}_high") if name in row]
    return Scale(min(values), max(values))
