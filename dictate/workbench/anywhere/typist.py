"""Typing into another program, only where and when that is safe."""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, replace

from rapidfuzz.distance import Prefix

from dictate.desktop.interface import BACKSPACE, Desktop

_POLL_S = 0.02


@dataclass(frozen=True)
class Caret:
    """The other program's cursor. It is the same for as long as nothing can have moved it."""

    window: Hashable
    touches: int  # the user's keys and clicks so far


@dataclass(frozen=True)
class Keystrokes:
    caret: Caret
    erase: str  # the text that Backspace removes first
    text: str
    dictated: bool  # new words, which must not be lost; else a correction, which is only right at `caret`

    def missing_after(self, pressed: int) -> str:
        """Return the text that makes a whole sentence again, if only so many keys were pressed."""
        if pressed < len(self.erase) and not self.dictated:
            return self.erase[len(self.erase) - pressed :]
        return self.text[max(pressed - len(self.erase), 0) :]


@dataclass(frozen=True)
class Outcome:
    complete: bool
    untyped: str = ""  # what the other program lacks as a result


class Mirror:
    """Works out the keys that keep the other program's text like one row's target.

    It can erase only what it typed at the same caret."""

    def __init__(self) -> None:
        self.caret: Caret | None = None
        self.target = ""  # as it was last seen
        self._typed = ""  # all that stands in front of `caret` and is known
        self._reach = 0  # how many of those characters are the end of `target`

    def open_row(self, target: str) -> None:
        self.target, self._reach = target, 0

    def can_become(self, target: str, caret: Caret) -> bool:
        """Tell whether the change can be made exactly."""
        erase = len(self.target) - Prefix.similarity(self.target, target)
        return caret == self.caret and erase <= self._reach

    def become(self, target: str, caret: Caret, *, dictated: bool) -> Keystrokes:
        """Return the keys for a change. What is out of reach, such as a full stop at a pause, stays."""
        if caret != self.caret:
            self.caret, self._typed, self._reach = caret, "", 0
        kept = Prefix.similarity(self.target, target)
        erase, text = min(len(self.target) - kept, self._reach), target[kept:]
        self._reach += len(text) - erase
        if not self.target and self._typed[-1:].strip() and text[:1].strip():
            text = f" {text}"  # between two sentences
        staying = len(self._typed) - erase
        erased, self._typed = self._typed[staying:], self._typed[:staying] + text
        self.target = target
        return Keystrokes(caret, erased, text, dictated)


class Typist:
    """`send` blocks, so it belongs on a thread of its own. The rest may be called from any thread."""

    def __init__(self, desktop: Desktop) -> None:
        self.hands_off = threading.Event()  # cleared while typed keys would not arrive
        self.hands_off.set()
        self._desktop = desktop
        self._touches = 0
        self._closed = False

    def touch(self) -> None:
        """Note that the other program's cursor may have moved."""
        self._touches += 1

    def caret(self, window: Hashable) -> Caret:
        return Caret(window, self._touches)

    def send(self, keys: Keystrokes) -> Outcome:
        """Type, and stop as soon as the focus moves or the user joins in."""
        self._await_idle_hands()
        caret = self.caret(keys.caret.window)
        if caret != keys.caret and not keys.dictated:
            return Outcome(complete=False)
        if caret != keys.caret:
            keys = replace(keys, erase="")
        for at, character in enumerate(BACKSPACE * len(keys.erase) + keys.text):
            self.hands_off.wait()
            if self._closed or self.caret(self._desktop.focus()) != caret:
                self.touch()  # what was to follow these keys must not count on them
                return Outcome(complete=False, untyped=keys.missing_after(at))
            self._desktop.press(character)
        return Outcome(complete=True)

    def close(self) -> None:
        self._closed = True
        self.hands_off.set()

    def _await_idle_hands(self) -> None:
        while not self._closed and (not self.hands_off.is_set() or self._desktop.modifier_is_down()):
            time.sleep(_POLL_S)
