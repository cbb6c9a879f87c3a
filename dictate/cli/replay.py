"""`dictate replay`: play a job back."""

import argparse
import sys
from pathlib import Path

from dictate import settings
from dictate.cli.output import amount
from dictate.errors import InputError
from dictate.workbench.jobfile import JobFile
from dictate.workbench.preferences import Preferences


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a job, or its document")
    parser.add_argument("--speed", type=amount(1000), default=1.0, metavar="X", help="audio plays only at 1")
    parser.add_argument("--mute", action="store_true", help="start without sound")


def run(args: argparse.Namespace) -> None:
    job = JobFile(args.file)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("A replay needs a terminal. Use 'dictate report' for the job's figures.")
    from dictate.tui.replay import Replay

    Replay(job, settings.table("translator", Preferences).theme, args.speed, sound=not args.mute).run()
