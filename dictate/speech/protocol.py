"""The model service's interface, and what its audio stream reports. Importing this loads no model library.

To add a call, declare it in `ModelQueries` and implement it in `ModelService`. The remote client and its
server take their calls from that class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from dictate.errors import DictateError, ModelError
from dictate.evidence.context import Context
from dictate.mt.translation import Translation
from dictate.resources.findings import Finding
from dictate.speech.following.takes import Bookmark, Located
from dictate.speech.results import Alternative, Recognition

if TYPE_CHECKING:
    from dictate.audio.samples import Samples
    from dictate.documents.alignment import Shares, Span


class ServiceStopped(ModelError):
    """The models' process has gone. `load` starts another, which hears the unfinished utterances again."""

    def __init__(
        self, message: str = "The recogniser has stopped. Your text is safe, and typing works."
    ) -> None:
        super().__init__(message)


@dataclass(frozen=True)
class SpeechBegan:
    """The start of an utterance. Exactly one `Utterance` with the same id follows."""

    id: int  # the sample of the stream at which its audio starts
    context: Context


@dataclass(frozen=True)
class LiveWords:
    """The words so far of the oldest unfinished utterance."""

    text: str


@dataclass(frozen=True)
class Utterance:
    """The one outcome of a stretch of speech, whether or not it could be recognised."""

    context: Context  # as it was when the speech began
    audio: "Samples"
    recognition: Recognition
    id: int = 0
    end: int = 0  # the sample of the stream at which its audio ends
    error: DictateError | None = None  # why some or all of its words are missing

    @property
    def began(self) -> float:
        """Seconds into the stream."""
        from dictate.audio.samples import RATE

        return self.id / RATE


@dataclass(frozen=True)
class Silence:
    """No utterance is unfinished, and none will begin before sample `end`."""

    end: int


StreamEvent = SpeechBegan | LiveWords | Utterance | Silence | ServiceStopped


class Burst(NamedTuple):
    """An utterance's audio, and the first pass's recognition of it."""

    audio: "Samples"
    recognition: Recognition


class AudioStream(Protocol):
    def feed(self, samples: "Samples") -> None:
        """Add audio. It never waits for a model, and may be called before `load`."""

    def flush(self) -> None:
        """End the utterance now."""

    def abandon(self, error: DictateError) -> None:
        """Give up on the unfinished utterances, because the models cannot run. Each gets its outcome."""


class ModelQueries(Protocol):
    """The calls that cross to the models' process as they are.

    Each body is the answer given while that process is not running. A call that returns None is not waited
    for, and is kept until the process runs."""

    def described(self) -> dict[str, str | None]:
        """Describe the loaded models, for a signature."""
        return {}

    def look_ahead(self, upcoming: Sequence[Context]) -> None:
        """Translate these in the background, in order, in place of the earlier queue."""

    def translations(self, context: Context) -> tuple[Translation, ...]:
        """Return the MT's N-best list, or nothing while it is not ready."""
        return ()

    def recognise(self, audio: "Samples", context: Context) -> Recognition:
        """Recognise a whole recording, cut as it would have been live."""
        raise ServiceStopped

    def join(self, bursts: Sequence[Burst], context: Context) -> Recognition:
        """Hear a run of bursts as one text, with the first model. `context` is that of the first burst.

        Word times count through the bursts' audio laid end to end."""
        raise ServiceStopped

    def load_second_pass(self) -> bool:
        """Download and load the large model, after `load`. False if this setup has one pass alone."""
        return False

    def settle(self, bursts: Sequence[Burst], context: Context) -> Recognition | None:
        """As `join`, with the large model too. None if new speech needed the cores: ask again after it."""
        raise ServiceStopped

    def locate(
        self, segments: Sequence[Context], phrases: Sequence[Sequence[str]], bookmark: Bookmark
    ) -> Located:
        """Find which of the segments some words translate, after `load`. Each phrase follows a pause."""
        return Located(())

    def alternatives(
        self, context: Context, words: Sequence[str], at: int | None, heard: Sequence[Alternative]
    ) -> list[Alternative]:
        """Rank replacements around word `at`, or anywhere. `heard` is the lattices', counted in `words`."""
        return [each for each in heard if at is None or each.start <= at < max(each.end, each.start + 1)]

    def revise(
        self, context: Context, words: Sequence[str], certain: int, heard: Sequence[Alternative]
    ) -> list[Alternative]:
        """Find the changes to make from word `certain` on, after a fix. May take a few hundred ms."""
        return []

    def proofread(self, source: str, target: str) -> list[Finding] | None:
        """Have the MT model read a plain translation. None if there is no such model, or none yet."""
        return None

    def align(
        self, source: str, target: str, ours: Sequence["Span"], theirs: Sequence["Span"]
    ) -> "Shares | None":
        """Align two plain texts by the MT's attention, as `alignment.Aligner` says."""
        return None

    def complete(self, context: Context, count: int = 1) -> list[str]:
        """Propose text to append to `context.before`. A `count` above one gives short completions."""
        return []

    def improve(self, context: Context) -> bool:
        """Ask the MT to continue `context.before`. True if `complete` may now answer otherwise."""
        return False


QUERIES = tuple(name for name in vars(ModelQueries) if not name.startswith("_"))


class Models(ModelQueries, Protocol):
    """The whole service: `ModelService` in this process, or `RemoteModelService` in another."""

    unaided: str | None  # why there is no MT, once that is known

    def load(self, *, speech: bool = True) -> None:
        """Download and load the models. Missing MT is no error, but sets `unaided`."""

    def open_stream(
        self, context: Callable[[], Context], on_event: Callable[[StreamEvent], None]
    ) -> AudioStream:
        """Start recognising a stream. `context` gives what speech that begins now would continue."""

    def close(self) -> None:
        """Release the models."""
