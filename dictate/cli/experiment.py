"""`dictate experiment`: compare variants of the recogniser on the same recordings."""

import argparse
import sys
from pathlib import Path

from dictate.cli.options import add_languages
from dictate.cli.output import add_output, check_destination, show
from dictate.errors import InputError

_SETTINGS = {
    "manifest": "FILE",
    "domain": "FILE",
    "nbest": "FILE",
    "lm": "FILE",
    "engine": "NAME",
    "model": "NAME_OR_DIR",
    "mt": "NAME_OR_DIR",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.toml", help="the experiment's definition")
    add_languages(parser)
    for name, kind in _SETTINGS.items():
        add(f"--{name}", metavar=kind, help=f"in place of the file's '{name}'")
    add("--variant", action="append", metavar="NAME", help="run only these; the first is the baseline")
    add("--html", type=Path, metavar="OUT", help="the report (default: FILE.html)")
    add("--cache", type=Path, metavar="FILE", help="finished work (default: FILE.toml.cache)")
    add(
        "--workers",
        type=int,
        metavar="N",
        help="processes that share the cores (default: one for every four)",
    )
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, or 'local' to start one on this machine")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from dictate.study.experiment.definition import read_definition
    from dictate.study.experiment.results import result, write_report
    from dictate.study.experiment.runner import run_experiment
    from dictate.study.experiment.workers import Workers

    if args.workers is not None and args.workers < 1:
        raise InputError(f"--workers is {args.workers}. Give one or more.")
    overrides = {name: getattr(args, name) for name in _SETTINGS}
    overrides |= {"from": args.source_language, "to": args.target_language, "variants": args.variant}
    definition = read_definition(args.file, **overrides)
    page, data = args.html or args.file.with_suffix(".html"), definition.data
    check_destination(
        page, [args.file, *map(Path, filter(None, (data.manifest, data.domain, data.nbest, data.timings)))]
    )
    cache = args.cache or args.file.with_name(f"{args.file.name}.cache")
    check_destination(cache, [args.file])
    done = run_experiment(definition, cache, Workers(args.workers, args.cluster))
    figures = result(done)
    write_report(page, done, figures)
    show(figures, args)
    print(f"The report is in {page}.", file=sys.stderr)
