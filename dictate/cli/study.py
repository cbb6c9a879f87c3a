"""`dictate study plan`: assign subjects to texts, modes and order."""

import argparse
import sys
from pathlib import Path

from dictate.cli.memory import add_memory_option
from dictate.cli.options import add_languages
from dictate.cli.output import add_output, show
from dictate.errors import InputError
from dictate.study.plan import Design, plan

_MOST_SUBJECTS = 1000
_EXTRAS = {
    "typing-test": "a text in the target language, to be copied",
    "practice": "a text to practise dictation on",
    "early-dry-run": "a text to type before the comparison",
    "late-dry-run": "a text to type after it",
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    summary = "assign subjects to texts, modes and order"
    planning = actions.add_parser("plan", help=summary, description=summary.capitalize() + ".")
    add = planning.add_argument
    add("texts", nargs="+", type=Path, metavar="TEXT", help="two or more texts of equal difficulty")
    add(
        "--subjects",
        default="8",
        metavar="N_OR_NAMES",
        help="a number, or names parted by commas (default: 8)",
    )
    for name, explanation in _EXTRAS.items():
        add(f"--{name}", type=Path, metavar="FILE", help=explanation)
    add("--seed", type=int, default=Design.seed, help="of the draw that puts subjects in groups")
    add("-o", "--output", type=Path, metavar="DIR", help="write each subject's texts to a folder under DIR")
    add_languages(planning)
    add_memory_option(planning)
    add_output(planning)


def run(args: argparse.Namespace) -> None:
    chosen = (
        *(name.replace("-", "_") for name in _EXTRAS),
        "source_language",
        "target_language",
        "memory",
        "seed",
    )
    made = plan(
        Design(_subjects(args.subjects), args.texts, **{name: getattr(args, name) for name in chosen})
    )
    if args.output:
        made.write(args.output)
        print(
            f"Subjects open their texts in order: dictate open {args.output}/SUBJECT/TEXT --study",
            file=sys.stderr,
        )
    if args.csv or args.table:
        for warning in made.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
    show(made.result(), args)


def _subjects(given: str) -> list[str]:
    if not given.removeprefix("-").isdecimal():
        return [name.strip() for name in given.split(",") if name.strip()]
    if int(given) > _MOST_SUBJECTS:
        raise InputError(f"{given} subjects is over the limit of {_MOST_SUBJECTS}. Plan fewer.")
    return [f"S{number:0{len(given)}}" for number in range(1, int(given) + 1)]
