"""A sitting at a job: the workbench, speech and the models wired together, and the loop that runs intents.

A front end calls `attach` once and `start` when it is on show. After that it passes each intent to `act`,
calls `poll` a few times a second, and ends with `close`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dictate.documents import tags
from dictate.errors import explained
from dictate.speech.setup import Setup
from dictate.workbench.bench import Workbench
from dictate.workbench.job.job import Job
from dictate.workbench.library import LANE, Library
from dictate.workbench.preferences import Preferences
from dictate.workbench.remote.client import RemoteModelService
from dictate.workbench.tasks import Threads
from dictate.workbench.voice.speech_input import AudioSource, SpeechInput, microphone

if TYPE_CHECKING:
    from dictate.resources.resources import Resources

NOTICE = 6.0  # seconds for which a notice outlasts further keys and words
Intent = Callable[[], object]


class Session:
    def __init__(
        self, bench: Workbench, tasks: Threads, source: Callable[[SpeechInput], AudioSource] = microphone
    ) -> None:
        self.bench, self._tasks = bench, tasks
        self.speech_input = SpeechInput(bench, source)
        self.notice, self._told = "", 0.0
        self.ended = False  # the front end must quit at its next poll
        self._on_change: Callable[[], None] = lambda: None
        self._shows_fixes = False
        bench.editor.tell = self.tell

    def attach(
        self,
        schedule: Callable[[Intent], object],
        on_change: Callable[[], None],
        *,
        shows_fixes: bool = False,
    ) -> None:
        """Connect a front end. From any thread, `schedule` must queue a call for the front end's own thread.
        `on_change` runs there after each intent. If it `shows_fixes`, they are sought after dictation."""
        self._tasks.deliver = lambda call: schedule(partial(self.act, call))
        self._on_change, self._shows_fixes = on_change, shows_fixes and self.bench.preferences.fixes

    def start(self) -> None:
        """Load the models, and switch the microphone on if the preferences say so."""
        self.act(self.speech_input.start)

    def act(self, intent: Intent) -> None:
        """Run a key, an utterance or a result of background work, and then save it. An error is a notice."""
        bench = self.bench
        steps = bench.editor.steps
        self._attempt(intent)
        if bench.editor.steps != steps and bench.job.now() - self._told > NOTICE:
            self.notice = ""
        bench.autocomplete.listening = self.speech_input.listening or self.speech_input.busy
        bench.proofreader.quiet = not (self.speech_input.busy or self.speech_input.settling)
        self._attempt(bench.settle)
        self._attempt(self.speech_input.follow)
        if self._shows_fixes and not (self.speech_input.busy or self.speech_input.settling):
            self._attempt(bench.corrector.likely.offer)
        self._on_change()

    def poll(self) -> None:
        """Collect what the MT has finished."""
        self.act(self.bench.aids.poll)

    def tell(self, notice: str) -> None:
        self.notice = notice.replace("\n", " ")
        self._told = self.bench.job.now()

    def report(self, message: str) -> None:
        """Show a message from the models. The large model's long download does not cover other notices."""
        if self.speech_input.second_pass.loading:
            self.speech_input.second_pass.progress = message
        else:
            self.tell(message)

    def end(self) -> None:
        """Ask the front end to quit without waiting for anything. A signal handler may call it."""
        self.ended = True

    def close(self) -> None:
        """Stop listening and save. Raises StorageError if some text could not be written."""
        try:
            self.speech_input.close()
        finally:
            self.bench.close()

    def _attempt(self, call: Intent) -> None:
        try:
            call()
        except Exception as error:
            self.tell(str(explained(error)))


def open_session(
    job: Job,
    resources: Callable[[], "Resources"],
    setup: Setup,
    preferences: Preferences,
    source: Callable[[SpeechInput], AudioSource] = microphone,
    sign: Callable[..., str] | None = None,
) -> Session:
    """Wire a job to models in a process of their own. `sign` makes its signature from their description."""
    tasks = Threads()
    sources = [tags.strip(segment.source) for segment in job.document]
    models = RemoteModelService(setup, sources, lambda text: tasks.post(partial(session.report, text)))
    bench = Workbench(job, Library(resources), models, preferences, tasks)
    session: Session = Session(bench, tasks, source)
    if sign:
        session.speech_input.on_loaded.append(partial(_store_signature, bench, sign))
    session.speech_input.on_loaded += [bench.proofreader.wake, partial(_warm_checker, bench)]
    return session


def _store_signature(bench: Workbench, sign: Callable[..., str]) -> None:
    def store(signature: str) -> None:
        bench.job.describe(replace(bench.job.info, signature=signature))

    bench.aids.tasks.run("models", lambda: sign(**bench.aids.models.described()), store)


def _warm_checker(bench: Workbench) -> None:
    """Load the spelling dictionary, and check again with it."""

    def warm() -> None:
        if bench.library.checker.warm():
            bench.library.is_word = bench.library.checker.is_word
            bench.aids.tasks.post(bench.warnings.refresh)

    bench.aids.tasks.run(LANE, warm)
