"""`dictate segments`."""

import argparse
import json
from pathlib import Path

from dictate.cli.options import add_languages
from dictate.documents.document import read


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_languages(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON line for each segment")


def run(args: argparse.Namespace) -> None:
    for segment in read(args.file, args.source_language).segments:
        if args.json:
            names = ("id", "source", "target", "status", "locked", "notes")
            print(json.dumps({name: getattr(segment, name) for name in names}, ensure_ascii=False))
        else:
            cells = (
                segment.id,
                "locked" if segment.locked else segment.status,
                segment.source,
                segment.target,
            )
            print("\t".join(" ".join(cell.split()) for cell in cells))
