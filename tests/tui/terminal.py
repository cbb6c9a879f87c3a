"""The real program in a real terminal: a tmux server of the test's own."""

import os
import shutil
import subprocess
import sys
import time

import pytest


class Terminal:
    def __init__(self, folder):
        self.folder, self._name = folder, f"dictate-test-{os.getpid()}-{folder.name}"

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-L", self._name, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=self.folder).stdout

    def run(self, *arguments):
        """The shell stays behind, so that the last screen and the exit status can be read."""
        script = '"$@"; echo "exit status $?"; read line'
        command = ["sh", "-c", script, "sh", sys.executable, "-m", "dictate", *map(str, arguments)]
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", *command)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", text)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait(self, condition, seconds=300):
        """For some text on the screen, or for a function to be true. Models may have to download first."""
        deadline = time.monotonic() + seconds
        while not (condition() if callable(condition) else condition in self.screen()):
            assert time.monotonic() < deadline, f"no {condition!r} in\n{self.screen()}"
            time.sleep(0.1)

    def quit(self):
        self.press("C-q")
        self.wait("exit status 0", 60)


@pytest.fixture
def terminal(tmp_path):
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.tmux("kill-server")
