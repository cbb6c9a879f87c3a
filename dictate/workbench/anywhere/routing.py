"""Between the models and the workbench: each utterance is given to its source before it is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from dictate.audio.activity import FRAME
from dictate.evidence.context import Context
from dictate.language import written
from dictate.language.commands import Command, parse_command
from dictate.language.tokens import bare
from dictate.speech.following.cutting import frame_before
from dictate.speech.following.takes import Bookmark, Take
from dictate.speech.protocol import AudioStream, Burst, Models, StreamEvent, Utterance
from dictate.speech.results import Recognition
from dictate.workbench.following import UNAIDED, FollowedModels
from dictate.workbench.voice.command_redecoding import reconsidered

_HISTORY = 150  # words of the open row that the follower is shown


class InterceptedModels(FollowedModels):
    """`Models` whose stream goes to `intercept`, and listens for `expected` rather than the editor's row."""

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.expected = UNAIDED
        self.intercept: Callable[[StreamEvent], None] = lambda event: None
        self.is_routing: Callable[[], bool] = lambda: False

    def open_stream(
        self, context: Callable[[], Context], on_event: Callable[[StreamEvent], None]
    ) -> AudioStream:
        self.pass_on = on_event
        return self.models.open_stream(lambda: self.expected, lambda event: self.intercept(event))

    def settle(self, bursts: Sequence[Burst], context: Context) -> Recognition | None:
        """Give way to speech that is still being routed, which the workbench does not yet know of."""
        return None if self.is_routing() else self.models.settle(bursts, context)


@dataclass(frozen=True)
class Place:
    """Where the translator is, as a snapshot that another thread can work from."""

    segments: tuple[Context, ...]
    bookmark: Bookmark
    open_text: str  # what has been dictated since the bookmark

    @property
    def words(self) -> list[str]:
        return written.split(self.open_text)[-_HISTORY:]


@dataclass(frozen=True)
class Routed:
    """An utterance, or the part of one that translates one source."""

    utterance: Utterance
    source: Context | None = None  # None if it is not dictation, and stays with the current row
    continues: bool = False  # it goes on from the open text
    command: Command | None = None


def route(utterance: Utterance, place: Place, target: str, language: str, models: Models) -> list[Routed]:
    """Decide what an utterance is. `target` is the text that a command may be about. This blocks."""
    if not utterance.recognition.words:
        return [Routed(utterance)]
    expected = {bare(translation.text) for translation in models.translations(utterance.context)}
    if bare(utterance.recognition.text) not in expected:  # or "Annuler", for "Cancel", would undo
        again = reconsidered(utterance, language, target, models.recognise)
        if command := parse_command(again.recognition.text, language, target):
            return [Routed(again, command=command)]
    old, new = place.words, [word.text for word in utterance.recognition.words]
    found = models.locate(place.segments, [old, new], place.bookmark).takes if place.segments else ()
    takes = [take for take in found if take.end > len(old)] or [Take(None, 0, len(old) + len(new))]
    routed = []
    for take in takes:
        source = UNAIDED if take.segment is None else place.segments[take.segment]
        part = utterance
        if len(takes) > 1:
            part = _part(utterance, take.start - len(old), take.end - len(old), source, models)
        routed.append(Routed(part, source, continues=take.continues(len(old))))
    return routed


def _part(whole: Utterance, start: int, end: int, source: Context, models: Models) -> Utterance:
    """Cut out the words from `start` up to `end`, and hear them with their own source."""
    begins, ends = (FRAME * frame_before(whole.audio, whole.recognition, word) for word in (start, end))
    context = whole.context if whole.context.source == source.source else source
    audio = whole.audio[begins:ends]
    heard = models.recognise(audio, context)
    return replace(whole, context=context, audio=audio, recognition=heard, id=whole.id + begins)
