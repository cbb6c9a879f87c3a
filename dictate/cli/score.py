"""`dictate score`: a translation or a transcript against its references."""

import argparse
from pathlib import Path

from dictate.cli.options import add_languages
from dictate.cli.output import add_output, amount, show
from dictate.study.distance import PAPER_WEIGHTS, Weights
from dictate.study.scores import score_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hyp", type=Path, required=True, metavar="FILE", help="the text to score, a segment a line"
    )
    parser.add_argument(
        "--ref",
        type=Path,
        required=True,
        action="append",
        metavar="FILE",
        help="a reference; may be repeated",
    )
    for name, default in (("dc", PAPER_WEIGHTS.characters), ("dw", PAPER_WEIGHTS.words)):
        explanation = f"the weight of {name.title()} in Dsent (default: {default})"
        parser.add_argument(f"--{name}-weight", type=amount(), default=default, metavar="W", help=explanation)
    add_languages(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    weights = Weights(args.dc_weight, args.dw_weight)
    show(score_files(args.hyp, args.ref, args.target_language or "", weights).result(), args)
