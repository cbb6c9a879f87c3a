"""`dictate draft`: fill a job with drafts from recordings of its translation."""

import argparse
import shlex
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dictate import settings
from dictate.cli import options
from dictate.cli.memory import add_memory_option
from dictate.cli.segments import print_segments
from dictate.documents import model, tags
from dictate.errors import InputError
from dictate.resources import memories
from dictate.workbench.drafted import Drafted
from dictate.workbench.jobfile import document_path
from dictate.workbench.preferences import Preferences

if TYPE_CHECKING:
    from dictate.speech.protocol import Models
    from dictate.speech.service import ModelService
    from dictate.workbench.bench import Workbench
    from dictate.workbench.drafting.drafter import RecordingTime
    from dictate.workbench.drafting.tape import AudioFile
    from dictate.workbench.job.job import Job


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=document_path, help="the job is kept in FILE.dictate")
    parser.add_argument("recordings", metavar="RECORDING", type=Path, nargs="+", help="in the order spoken")
    options.add_languages(parser)
    add_memory_option(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON line for each segment")
    parser.add_argument("--again", action="store_true", help="start over on recordings that were used before")
    options.add_recognition(parser)


def run(args: argparse.Namespace) -> None:
    from dictate.audio.files import is_recording
    from dictate.neural.network import side_by_side
    from dictate.speech.service import ModelService
    from dictate.study.signature import sign
    from dictate.workbench.bench import Workbench
    from dictate.workbench.drafting.drafter import RecordingTime
    from dictate.workbench.drafting.tape import examine
    from dictate.workbench.following import FollowedModels
    from dictate.workbench.library import Library
    from dictate.workbench.opening import open_job, open_resources, prepare
    from dictate.workbench.tasks import Tasks

    memory = args.memory and memories.resolve(args.memory)
    try:
        document, info = prepare(args.file, args.source_language, args.target_language, memory)
    except InputError:
        if is_recording(args.file):
            raise InputError(f"{args.file} is a recording. Name the document first.") from None
        raise
    setup = options.setup_from(args, info.source_language, info.target_language)
    preferences = settings.table(  # `dictate open` proof-reads the drafts, behind the screen
        "translator", Preferences, speech=True, prefill=False, completions=0, proofread=False
    )
    recordings = list({each.digest: each for each in map(examine, args.recordings)}.values())
    earlier = {} if args.again else {each.digest: each for each in info.recordings}
    used = {each.digest: earlier.get(each.digest, Drafted(each.digest)) for each in recordings}
    waiting = [each for each in recordings if used[each.digest].seconds < each.seconds]
    time = RecordingTime(sum(each.seconds - used[each.digest].seconds for each in waiting))
    models = ModelService(setup, [tags.strip(segment.source) for segment in document.segments], batch=True)
    job, notice = open_job(document, info, time)
    if notice:
        print(notice, file=sys.stderr)
    if waiting:
        library = Library(partial(open_resources, args.file, job, scratch=True))
        followed = cast("Models", FollowedModels(models))
        with closing(Workbench(job, library, followed, preferences, Tasks())) as bench:
            with side_by_side(2):  # the second pass loads later: it is most of the work, and has every core
                models.load(live=False)
            job.describe(replace(job.info, signature=sign(**models.described())))
            try:
                _draft(bench, models, time, waiting, used)
            except KeyboardInterrupt:
                command = "The command without --again" if args.again else "The same command"
                print(
                    f"Stopped, with the drafts so far saved. {command} goes on from there.", file=sys.stderr
                )
                raise
    else:
        job.close()
        print("The job already has all that was recorded. To hear it again, add --again.", file=sys.stderr)
    _report(args, job, recordings)


def _draft(
    bench: "Workbench",
    models: "ModelService",
    time: "RecordingTime",
    recordings: list["AudioFile"],
    used: dict[str, Drafted],
) -> None:
    from tqdm import tqdm

    from dictate.workbench.drafting.drafter import Drafter

    job = bench.job
    for recording in recordings:
        progress = used[recording.digest]
        if not progress.seconds and job.info.recordings:  # it most likely goes on from the one before
            progress = replace(progress, segment=job.info.recordings[-1].segment)
        with tqdm(
            desc=recording.path.name,
            total=round(recording.seconds),
            initial=round(progress.seconds),
            bar_format="{desc}: {percentage:3.0f}% {bar} {n} of {total} s heard, {remaining} to go",
            mininterval=0.5 if sys.stderr.isatty() else 10,
            leave=False,
        ) as bar:
            drafter = Drafter(bench, models, time, recording, progress)
            drafter.run(lambda seconds: bar.update(min(round(seconds), bar.total) - bar.n))
    bench.go(next((at for at, each in enumerate(job.segments) if each.heard and not each.confirmed), 0))


def _report(args: argparse.Namespace, job: "Job", recordings: list["AudioFile"]) -> None:
    """Print the speech that has no place. With --json that goes to standard error, beside the segments."""
    if args.json:
        print_segments(_as_translated(job), as_json=True)
    used = {each.digest: each.unplaced for each in job.info.recordings}
    for recording in recordings:
        for speech in used.get(recording.digest, ()):
            times = f"{_timestamp(speech.start)}-{_timestamp(speech.end)}"
            line = f"{recording.path.name} {times} ({speech.reason}): {speech.text}"
            print(line, file=sys.stderr if args.json else sys.stdout)
    waiting = [each for each in job.segments if not (each.confirmed or each.locked)]
    drafts, empty = sum(bool(each.heard) for each in waiting), sum(not each.target for each in waiting)
    print(f"Segments with a draft: {drafts:,}. Still empty: {empty:,}.", file=sys.stderr)
    print(f"To check and confirm them: dictate open {shlex.quote(str(args.file))}", file=sys.stderr)


def _as_translated(job: "Job") -> list[model.Segment]:
    """Return the document's segments with the job's translations."""
    from dictate.workbench.job.matching import targets

    found, segments = targets(job.segments, job.document), []
    for segment in job.document:
        if target := found.get(segment.id):
            segment = replace(
                segment, target=target.text, status="confirmed" if target.confirmed else "draft"
            )
        segments.append(segment)
    return segments


def _timestamp(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
