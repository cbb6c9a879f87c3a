"""`dictate anywhere`: dictate at the cursor of any program."""

import argparse
import shlex
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dictate import paths, settings
from dictate.cli import options
from dictate.cli.memory import add_memory_option
from dictate.documents import model, tags
from dictate.errors import InputError
from dictate.language import profile
from dictate.resources import memories
from dictate.workbench.anywhere.opuscat import PORT, EngineServer
from dictate.workbench.jobfile import JobInfo, job_path
from dictate.workbench.preferences import Preferences

if TYPE_CHECKING:
    from dictate.workbench.anywhere.sitting import Sitting


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="a document to follow; it is only read"
    )
    options.add_languages(parser)
    add_memory_option(parser)
    parser.add_argument(
        "--watch", metavar="TEXT_FILE", type=Path, help="a file that holds the current source"
    )
    parser.add_argument(
        "--serve", action="store_true", help="learn the source by answering as an OPUS-CAT engine"
    )
    parser.add_argument("--port", type=int, default=PORT, help=f"for --serve (default: {PORT})")
    options.add_recognition(parser)


def run(args: argparse.Namespace) -> int:
    from dictate import diagnostics
    from dictate.desktop.systems import open_desktop
    from dictate.tui.anywhere import Anywhere
    from dictate.tui.terminal import ended_by_signals, screen_kept_clean
    from dictate.workbench.anywhere.rows import open_sitting
    from dictate.workbench.anywhere.sitting import Hotkeys, Sitting
    from dictate.workbench.anywhere.sources import Sources, WatchedFile
    from dictate.workbench.opening import open_resources
    from dictate.workbench.remote.client import RemoteModelService

    segments, path, info = _prepare(args)
    pair = info.source_language, info.target_language
    setup, hotkeys = options.setup_from(args, *pair), settings.table("anywhere", Hotkeys)
    hotkeys.check()
    preferences = settings.table("translator", Preferences)
    sources = Sources(segments, args.watch and WatchedFile(args.watch))
    with ExitStack() as stack:
        desktop = stack.enter_context(closing(open_desktop()))
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise InputError("This command needs a terminal, in which it shows what it hears.")
        desktop.capture(hotkeys.names)
        if args.serve:
            server = stack.enter_context(EngineServer(args.port, pair, lambda text: sitting.translate(text)))
        plain = [tags.strip(segment.source) for segment in segments]
        models = RemoteModelService(setup, plain, lambda notice: sitting.notify(notice))
        job = open_sitting(path, info, segments)
        # The corrections are made out of sight, so what is dictated here must not reach the memory.
        resources = partial(open_resources, args.file or Path.cwd() / info.document, job, scratch=True)
        sitting: Sitting = Sitting(job, resources, models, preferences, desktop, sources, hotkeys)
        stack.callback(sitting.close)
        sitting.session.speech_input.on_loaded.append(partial(_sign, sitting))
        app = Anywhere(sitting)
        if args.serve:
            server.start()
            stack.callback(server.shutdown)
        diagnostics.record_uncaught()
        with ended_by_signals(sitting.session.end), screen_kept_clean():
            app.run()
    if sitting.output.waiting:
        print(f"Not typed: {sitting.output.waiting.strip()}")
    print(f"For this sitting's figures: dictate report {shlex.quote(str(path))}", file=sys.stderr)
    return app.return_code or 0


def _prepare(args: argparse.Namespace) -> tuple[tuple[model.Segment, ...], Path, JobInfo]:
    """Return the segments to follow, where the sitting is kept, and its description."""
    from dictate.workbench.opening import prepare

    source, target = args.source_language, args.target_language
    memory, name = args.memory and memories.resolve(args.memory), time.strftime("%Y-%m-%d-%H%M%S")
    segments: tuple[model.Segment, ...] = ()
    if args.file:
        document, own = prepare(args.file, source, target, memory)
        source, target, memory = own.source_language, own.target_language, own.memory
        segments, name = document.segments, f"{name}-{args.file.name}"
    elif not (source and target):
        raise InputError("Give the languages, as in --from en --to fr, or a FILE that names them.")
    info = JobInfo(name, profile.load(source).code, profile.load(target).code, memory)
    return segments, job_path(paths.data_folder("sittings") / name), info


def _sign(sitting: "Sitting") -> None:
    from dictate.study.signature import sign

    job, described = sitting.bench.job, sitting.models.described
    sitting.bench.aids.tasks.run(
        "models",
        lambda: sign(**described()),
        lambda signature: job.describe(replace(job.info, signature=signature)),
    )
