"""Starting a job, or taking it up again."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dictate.documents import languages, model
from dictate.documents.document import Document, read
from dictate.errors import InputError
from dictate.language import profile
from dictate.speech.protocol import Models
from dictate.workbench.bench import Workbench
from dictate.workbench.events import Kind, Origin
from dictate.workbench.job import locating, writer
from dictate.workbench.job.claim import Claim
from dictate.workbench.job.job import Job, steady_time
from dictate.workbench.job.matching import match
from dictate.workbench.jobfile import VERSION, JobFile, JobInfo, job_path
from dictate.workbench.library import Library
from dictate.workbench.preferences import Preferences
from dictate.workbench.segment import Segment
from dictate.workbench.tasks import Tasks

if TYPE_CHECKING:
    from dictate.resources.resources import Resources

_LISTED = 10  # conflicts that a notice gives the numbers of


def prepare(
    path: Path, source: str | None = None, target: str | None = None, memory: str | None = None
) -> tuple[Document, JobInfo]:
    """Read a document, and settle its job's languages and memory. No job is written."""
    source, target = (profile.load(code).code if code else None for code in (source, target))
    namesake = JobFile(path).info if job_path(path).exists() else None
    read_as = _pair(namesake) if namesake else (source, target)
    document = read(path, *read_as)
    if job := locating.job_of(document, source, target):
        info = job.info
        if (source or info.source_language, target or info.target_language) != _pair(info):
            raise InputError(
                f"{job.path} is from {info.source_language} into {info.target_language}. "
                "Leave out --from and --to to resume it, or work on a copy of the document."
            )
    else:
        source = source or document.source_language or read_as[0]
        target = target or document.target_language or read_as[1]
        source, target = languages.of(path, document, source, target)
        info = JobInfo(path.name, profile.load(source).code, profile.load(target).code)
    if (job or namesake) and read_as != _pair(info):
        document = read(path, *_pair(info))
    identity = info.identity or secrets.token_hex(8)
    memory = memory or _memory_of(path, info.memory, identity)
    digest = locating.digest(document)
    return document, replace(info, document=path.name, memory=memory, identity=identity, digest=digest)


def _pair(info: JobInfo) -> tuple[str, str]:
    return info.source_language, info.target_language


def _memory_of(path: Path, earlier: str | None, identity: str) -> str | None:
    """The memory of a job that is opened without naming one. None is that of its folder."""
    from dictate.resources import client_folders, memories

    if earlier and not memories.is_of_document(earlier):
        return earlier
    if client_folders.is_catch_all(path.parent):
        return earlier or memories.of_document(path, identity)
    client_folders.memory_of(path.parent)  # a renamed folder is known by its jobs, so ask before they change
    return None


def open_job(document: Document, info: JobInfo, now: Callable[[], float] = steady_time) -> tuple[Job, str]:
    """The document's job, claimed for this process, and a notice of what has changed or is left out."""
    path = document.path
    claim = Claim(path)
    try:
        moved = locating.bring(locating.job_of(document, *_pair(info)), path)
        if not job_path(path).exists():
            writer.create(job_path(path), info)
        file = JobFile(path)
        stored = file.segments(removed=True)
        job = Job(info, document.segments, writer.JobWriter(file, claim), now)
    except BaseException:
        claim.release()
        raise
    job.describe(info)
    _populate(job, stored, rewrite=file.version < VERSION)
    left_out = document.left_out_notice if document.left_out else ""
    return job, " ".join(filter(None, (moved, _changes(job, stored), conflicts(job.segments), left_out)))


def open_resources(document: Path, job: Job, *, scratch: bool = False, learning: bool = True) -> "Resources":
    """Open a job's memory. With `scratch`, what the job teaches is never written to the disk."""
    from dictate.resources.resources import Resources

    info = job.info
    resources = Resources.open(
        *_pair(info), document, info.memory, job=info.identity, scratch=scratch, learning=learning
    )
    for segment in job.segments:
        if segment.displaced:  # the memory must not go on proposing what a reviewer has overruled
            if segment.confirmed:
                resources.confirm(segment.id, segment.source, segment.target)
            else:
                resources.withdraw(segment.id, segment.source)
    return resources


def read_job(path: Path) -> tuple[Document, JobInfo, list[Segment]]:
    """A document, and its job's segments as opening it would leave them. Nothing is written.

    `path` is the document's, or a job's that was set aside, without its suffix."""
    job = JobFile(path) if job_path(path).exists() else None
    if job and not path.exists() and path.name.startswith(f"{job.info.document} ("):
        path = path.with_name(job.info.document)
    document = read(path, *_pair(job.info)) if job else read(path)
    if not (job and locating.is_job_of(job, document)):
        found = locating.job_of(document)
        if found is None and job:
            raise InputError(f"{path} is not the text that {job.path.name} translates. Put that text back.")
        job = found or JobFile(path)  # which says that there is none
        document = read(path, *_pair(job.info))
    segments = match(job.segments(removed=True), document.segments)
    return document, job.info, [segment for segment in segments if segment.parts]


def conflicts(segments: Sequence[Segment]) -> str:
    """Say where the file's translation has displaced the translator's. Empty if it has nowhere."""
    numbers = [str(number) for number, segment in enumerate(segments, 1) if segment.conflict]
    if not numbers:
        return ""
    more = f" and {len(numbers) - _LISTED} more" if len(numbers) > _LISTED else ""
    where = f"segment{'s' if len(numbers) > 1 else ''} {', '.join(numbers[:_LISTED])}{more}"
    return f"The file's translation has changed in {where}, and takes the place of yours, which is kept."


def _changes(job: Job, stored: list[Segment]) -> str:
    before = {segment.id for segment in stored if segment.parts}
    new, gone = len(job.position.keys() - before), len(before - job.position.keys())
    if not (stored and (new or gone)):
        return ""
    return f"The document has changed. Segments added: {new}, removed: {gone}. The rest are as you left them."


def scratch_job(
    sources: Sequence[str],
    source_language: str,
    target_language: str,
    models: Models,
    *,
    learning: bool = True,
    preferences: Preferences | None = None,
    now: Callable[[], float] = steady_time,
) -> Workbench:
    """Make a synchronous workbench that has no file and starts from an empty, throwaway memory."""
    from dictate.resources.resources import Resources

    document = [model.Segment(str(number), source, joiner=" ") for number, source in enumerate(sources, 1)]
    job = Job(JobInfo("", source_language, target_language), document, now=now)
    _populate(job, [])
    library = Library(lambda: Resources.throwaway(source_language, target_language, learning=learning))
    bench = Workbench(job, library, models, preferences or Preferences(prefill=learning), Tasks())
    bench.settle()
    return bench


def _populate(job: Job, stored: list[Segment], *, rewrite: bool = False) -> None:
    """Give a job its segments, and log each translation that is not as it was left."""
    segments = match(stored, job.document, max(job.clock.segments, default=0))
    job.arrange(segments, store=rewrite or segments != stored)
    targets = {segment.id: segment.target for segment in stored}
    for segment in job.segments:
        if segment.target != (old := targets.get(segment.id, "")):
            # Words that the translator had done stay in their count.
            is_prefill = not (segment.displaced or segment.origins.strip(Origin.FILE))
            detail = "prefill" if is_prefill else "file"
            job.log(
                Kind.AUTO,
                segment.id,
                removed=old,
                text=segment.target,
                origins=segment.origins,
                detail=detail,
            )
