"""Manifests: tables of recordings or sentences, in document order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dictate.errors import InputError
from dictate.tables import read_table


@dataclass(frozen=True)
class Row:
    id: str
    speaker: str
    doc: str
    audio: Path
    source: str
    reference: str


def read_manifest(path: Path, columns: Sequence[str]) -> list[Row]:
    """`columns` must be there. The reference is left empty unless it is one of them."""
    rows = []
    for number, row in enumerate(read_table(path, columns), 1):
        audio = path.parent / row["audio"].replace("\\", "/")
        if "audio" in columns and not audio.is_file():
            raise row.error(
                f"there is no recording '{row['audio']}'. Paths start from the manifest's folder."
            )
        reference = row["reference"] if "reference" in columns else ""
        rows.append(
            Row(row["id"] or str(number), row["speaker"], row["doc"], audio, row["source"], reference)
        )
    if not rows:
        raise InputError(f"{path} has no rows under its header. Add at least one.")
    return rows
