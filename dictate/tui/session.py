"""Running the application on a job, and closing everything afterwards."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dictate.documents import tags
from dictate.speech.setup import Setup
from dictate.tui.app import Translating
from dictate.workbench.bench import Workbench
from dictate.workbench.ear import Ear, Source, microphone
from dictate.workbench.job import Job
from dictate.workbench.library import LANE, Library
from dictate.workbench.preferences import Preferences
from dictate.workbench.remote import RemoteAssistant
from dictate.workbench.tasks import Threads

if TYPE_CHECKING:
    from dictate.evidence.resources import Resources


def translate(
    job: Job,
    resources: Callable[[], "Resources"],
    setup: Setup,
    preferences: Preferences,
    source: Callable[[Ear], Source] = microphone,
    notice: str = "",
) -> int:
    """Returns the exit status."""
    tasks = Threads()
    sources = [tags.strip(segment.source) for segment in job.document]
    helper = RemoteAssistant(setup, sources, lambda text: tasks.post(partial(bench.editor.tell, text)))
    bench = Workbench(job, Library(resources), helper, preferences, tasks)
    ear = Ear(bench, source)

    def loaded() -> None:
        from dictate.study.signature import sign

        tasks.run(
            "models",
            lambda: sign(**helper.described()),
            lambda text: job.describe(replace(job.info, signature=text)),
        )
        tasks.run(
            LANE,
            lambda: bench.library.checker,
            lambda checker: threading.Thread(target=checker.warm, daemon=True).start(),
        )

    ear.on_loaded = loaded
    try:
        app = Translating(ear, tasks, notice)
        app.run()
    finally:
        ear.close()
        bench.close()
    return app.return_code or 0
