"""A subject's condition in a study: which text they translate, and with what."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dictate import paths
from dictate.errors import InputError
from dictate.study import stored

FILE_NAME = "dictate-study.json"  # in each subject's folder
DICTATION, KEYBOARD = "dictation", "keyboard"
TYPING_TEST, PRACTICE, MAIN = "typing-test", "practice", "main"
EARLY_DRY_RUN, LATE_DRY_RUN = "early-dry-run", "late-dry-run"
ROLES = (TYPING_TEST, PRACTICE, EARLY_DRY_RUN, MAIN, LATE_DRY_RUN)  # in the order of a study


@dataclass(frozen=True)
class Condition:
    study: str
    subject: str
    order: int  # from one
    role: str
    text: str  # the name that the text has for every subject
    mode: str
    source_language: str = ""
    target_language: str = ""
    memory: str = ""  # the name of the memory to use; empty for the shared one

    @property
    def file_name(self) -> str:
        return f"{self.order}-{self.text}"

    @property
    def microphone(self) -> bool:
        return self.mode == DICTATION

    @property
    def suggestions(self) -> bool:
        """Whether the MT and its completions are on. The keyboard is the unaided baseline."""
        return self.mode == DICTATION


@dataclass(frozen=True)
class Schedule:
    conditions: tuple[Condition, ...]


def find(document: Path) -> Condition | None:
    """The condition of a text that `dictate study plan` put in a subject's folder."""
    path = document.parent / FILE_NAME
    if not path.is_file():
        return None
    conditions = stored.read(path, Schedule).conditions
    return next((condition for condition in conditions if condition.file_name == document.name), None)


@contextmanager
def session(document: Path) -> Iterator[Condition]:
    """The document's condition, with a throwaway copy of the settings, memory and learning.

    Subjects translate the same texts, often on one machine, so nothing that one confirms may reach the next.
    """
    if (condition := find(document)) is None:
        raise InputError(
            f"{document} is in no study. Open a subject's copy, made by `dictate study plan -o DIR`."
        )
    with tempfile.TemporaryDirectory(prefix="dictate-study-", ignore_cleanup_errors=True) as folder:
        home, usual = Path(folder), os.environ.get("DICTATE_HOME")
        _copy_home(home)
        os.environ["DICTATE_HOME"] = folder
        try:
            yield condition
        finally:
            os.environ["DICTATE_HOME"] = usual or ""


def _copy_home(home: Path) -> None:
    shutil.copytree(paths.data_folder(), home, dirs_exist_ok=True)
    if (settings := paths.settings_file()).exists():
        shutil.copy(settings, home)
