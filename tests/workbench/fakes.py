"""A clock that moves when told to, and models that answer from a script."""

from dataclasses import replace

import numpy as np

from dictate.audio.samples import RATE
from dictate.evidence.context import Context
from dictate.mt.translation import Translation
from dictate.resources.resources import Resources
from dictate.speech.protocol import LiveWords, ModelQueries, SpeechBegan, Utterance
from dictate.speech.results import Alternative, Recognition, Word
from dictate.workbench.bench import Workbench
from dictate.workbench.events import applied
from dictate.workbench.library import Library
from dictate.workbench.opening import open_job, prepare
from dictate.workbench.preferences import Preferences
from dictate.workbench.tasks import Tasks
from dictate.workbench.voice.voice import Voice


class FakeTime:
    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


class Script(ModelQueries):
    """`expected` maps a source to its MT. `revisions` is what the next second search proposes."""

    unaided = None

    def __init__(self, expected=None):
        self.expected, self.revisions, self.recognised = expected or {}, [], []

    def load(self, *, speech=True):
        pass

    def close(self):
        pass

    def described(self):
        return {"engine": "script"}

    def look_ahead(self, upcoming):
        pass

    def feed(self, samples):
        pass

    def flush(self):
        pass

    def translations(self, context):
        return (Translation(self.expected[context.source], 1),) if context.source in self.expected else ()

    def open_stream(self, context, on_event):
        self.context, self.on_event, self.ids = context, on_event, 0
        return self

    def begin(self, live=""):
        """Start an utterance. Returns the function that ends it, which takes the arguments of `said`."""
        self.ids += 1
        began = SpeechBegan(self.ids, self.context())
        self.on_event(began)
        self.on_event(LiveWords(live))
        return lambda *words, error=None: self.on_event(
            replace(said(*words, context=began.context), id=began.id, error=error)
        )

    def recognise(self, audio, context):
        self.recognised.append(context.source)
        return said(self.expected[context.source]).recognition

    def alternatives(self, context, words, at, heard):
        return [each for each in heard if at is None or each.start <= at < max(each.end, each.start + 1)]

    def revise(self, context, words, certain, heard):
        return self.revisions

    def complete(self, context, count=1):
        text = self.expected.get(context.source, "")
        rest = text[len(context.before) :] if text.startswith(context.before) else ""
        return [rest] if count == 1 else [" ".join(rest.split(" ")[: n + 1]) for n in range(count)]

    def improve(self, context):
        return False


def said(text, *alternatives, context=None):
    """A word with a star is doubtful. An alternative is (first word, end, text). Words take 0.25 s each."""
    words = tuple(
        Word(word.replace("*", ""), at / 4, (at + 1) / 4, 0.4 if "*" in word else 0.99)
        for at, word in enumerate(text.split())
    )
    others = tuple(Alternative(*other, 0.3 / rank) for rank, other in enumerate(alternatives, 1))
    audio = (0.1 * np.sin(np.arange(len(words) * RATE // 4) / 9)).astype(np.float32)
    return Utterance(context or Context(0, ""), audio, Recognition(words, others))


def open_bench(path, models=None, now=None, tasks=None, **preferences):
    job, notice = open_job(*prepare(path, "en", "fr"), now or FakeTime())
    library = Library(lambda: Resources.open("en", "fr", path))
    bench = Workbench(job, library, models or Script(), Preferences(**preferences), tasks or Tasks())
    bench.voice = Voice(bench)
    bench.notices = [notice] * bool(notice)
    bench.editor.tell = bench.notices.append
    if tasks is None:
        bench.settle()
    return bench


def say(bench, text, *alternatives):
    bench.voice.hear(said(text, *alternatives))
    bench.voice.move_on_if_complete()
    bench.settle()
    return bench.editor.segment.target


def keys(bench, text):
    for character in text:
        bench.editor.type(character)
        bench.settle()
    return bench.editor.segment.target


def do(bench, intent, *arguments, **options):
    intent(*arguments, **options)
    bench.settle()
    return bench.editor.segment.target


def targets(bench):
    return [segment.target for segment in bench.job.segments]


def assert_log_rebuilds(job):
    state = {}
    for event in job.events:
        text, origins = state.get(event.segment, ("", ""))
        assert text[event.at : event.at + len(event.removed)] == event.removed
        state[event.segment] = applied(event, text, origins)
    for segment in job.segments:
        assert state.get(segment.id, ("", "")) == (segment.target, segment.origins)
