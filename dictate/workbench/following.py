"""Following speech through a job's segments, for `draft` and `anywhere`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dictate.documents import tags
from dictate.evidence.client_texts import with_client_texts
from dictate.evidence.context import Context
from dictate.speech.following.takes import Bookmark
from dictate.speech.following.tracker import Tracker
from dictate.speech.protocol import Models
from dictate.workbench.bench import Workbench
from dictate.workbench.events import RECOGNISED
from dictate.workbench.segment import Segment

NOWHERE = 2**31 - 1  # the number of a source that is in no document, and so in no n-best file
UNAIDED = Context(NOWHERE, "")  # for speech that fits no segment


class FollowedModels:
    """`Models` for a workbench whose next segments are not what will be spoken next."""

    def __init__(self, models: Models) -> None:
        self.models = models

    def __getattr__(self, name: str) -> Any:
        return getattr(self.models, name)

    def look_ahead(self, upcoming: Sequence[Context]) -> None:
        """Ignore the workbench's guess. Whoever follows the speech tells `models` what to translate."""


def job_tracker(bench: Workbench, last: int) -> Tracker:
    """Start following from the segment at position `last`, or from the top if that is -1."""
    segments = bench.job.segments
    contexts = tuple(map(source_of, segments))
    done = frozenset(at for at, segment in enumerate(segments) if _is_done(segment))
    return Tracker(partial(bench.aids.models.locate, contexts), Bookmark(last, done))


def context_of(bench: Workbench, index: int) -> Context:
    """Return a segment's evidence. This waits for the memory and the glossary."""
    segment = bench.job.segments[index]
    given = [bench.job.document[part] for part in segment.parts]
    hints = with_client_texts(bench.library.resources.hints(segment.source), given)
    return replace(source_of(segment), hints=hints)


def source_of(segment: Segment) -> Context:
    """Return a segment's context, without the memory's and the glossary's hints."""
    return Context(segment.parts[0], tags.strip(segment.source))


def _is_done(segment: Segment) -> bool:
    return segment.confirmed or segment.locked or not RECOGNISED.isdisjoint(segment.origins)
