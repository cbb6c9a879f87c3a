"""Running a session in the terminal, and closing it afterwards."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from dictate import diagnostics
from dictate.errors import StorageError
from dictate.tui.app import Translating
from dictate.tui.lines import visible
from dictate.workbench.session import Session

_ENDINGS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM")]


class _Screen(io.FileIO):
    """A terminal that may be closed at any time. If Textual's writer failed, the application would hang."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


@contextmanager
def ended_by_signals(stop: Callable[[], object]) -> Iterator[None]:
    """Make a closed terminal, or a request to terminate, quit as the key does. Then raise SystemExit."""
    received: list[int] = []

    def end(number: int, _frame: object) -> None:
        received.append(number)
        stop()

    usual = {number: signal.signal(number, end) for number in _ENDINGS}
    try:
        yield
    finally:
        for number, handler in usual.items():  # a second signal must not cut the caller's cleaning short
            signal.signal(number, signal.SIG_IGN if received else handler)
    if received:
        raise SystemExit(128 + received[0])


@contextmanager
def screen_kept_clean() -> Iterator[None]:
    """Textual draws on standard error, where the sound libraries also print. Give it a copy of its own."""
    usual = sys.__stderr__
    screen = io.TextIOWrapper(io.BufferedWriter(_Screen(os.dup(2), "w")), encoding="utf-8")
    with screen, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        sys.__stderr__ = sys.stderr = screen  # type: ignore[misc]
        try:
            yield
        finally:
            os.dup2(screen.fileno(), 2)
            sys.__stderr__ = sys.stderr = usual  # type: ignore[misc]


def _close(session: Session) -> None:
    """Close the session, and print what could not be saved so that it can still be copied."""
    try:
        session.close()
    except StorageError:
        for index, segment in session.bench.job.unsaved():
            print(f"Not saved, segment {index + 1}: {visible(segment.target)}")
        raise


def translate(session: Session, notice: str = "") -> int:
    """Show the session until the translator quits. Returns the exit status."""
    preload_views = partial(importlib.import_module, "dictate.tui.views")  # so that none opens slowly
    session.speech_input.on_loaded.append(partial(session.bench.aids.tasks.run, "models", preload_views))
    session.tell(notice)
    diagnostics.record_uncaught()
    with ended_by_signals(session.end):
        try:
            gc.freeze()  # or each full collection would walk the whole document, between a key and its echo
            with screen_kept_clean():
                app = Translating(session)
                app.run()
        finally:
            _close(session)
    return app.return_code or 0
