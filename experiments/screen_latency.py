"""Launch time, key-to-screen time and every action of the TUI, through a pseudo-terminal (Unix only).

    python experiments/screen_latency.py [OPTIONS OF dictate open]

Actions are timed on a short document and on one of 100,000 words, half of it confirmed. Keys are then
timed while the demo's recordings are recognised and the MT runs. The peer is a bare Textual TextArea.
"""

import fcntl
import os
import pty
import random
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

import numpy as np

from dictate.audio.files import encode
from dictate.audio.samples import RATE
from dictate.workbench import demo
from dictate.workbench.editor import Editor
from dictate.workbench.opening import open_job, prepare

ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]|\x1b\][^\a]*\a")
PEER = """
from textual.app import App
from textual.widgets import TextArea
class Peer(App):
    def compose(self): yield TextArea("help ")
Peer().run()
"""
WORDS = re.findall(r"\w+", "the harbour keeper counts old boats while her daughters mend nets near a quay")
ESC, ENTER, DOWN = "\x1b", "\r", "\x1b[6~"
# A name, the keys that lead up to it, the key that is timed, what then appears, and the keys that leave it.
ACTIONS = [
    ("next segment", "", DOWN, "│", ""),
    ("confirm", "fini", ENTER, "✓", ""),
    ("undo", "mot", "\x1a", "│", ""),
    ("next unconfirmed", "", "\x0e", "│", ""),
    ("go to", "\x07|5", ENTER, "│", ""),
    ("find, absent", "\x06|zzz", ENTER, "is not in", ESC),
    ("replace all", "\x06|fini|\t|FINI", "\x01", "replaced", ESC),
    ("open a dialog", "", "\x04", "glossary", ESC),
    ("concordance, absent", "\x0b|zzz", ENTER, "nothing for", ESC),
    ("split", "\x1b[20~", ENTER, "│", ""),
    ("merge", "", "\x05", "│", ""),
    ("target only", "", "\x1b[18~", "Source", "\x1b[18~"),
    ("reading view", "", "\x1b[17~", "Reading", ESC),
    ("summary", "", "\x1b[19~", "Summary", ESC),
    ("notepad", "", "\x1b[15~", "Notepad", ESC),
    ("help", "", "\x1bOP", "Keys and", ESC),
]


class Program:
    def __init__(self, *command: object) -> None:
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *map(str, command)], stdin=child, stdout=child, stderr=child
        )
        os.close(child)
        self.wait("help")
        self.launch = 1000 * (time.perf_counter() - began)

    def wait(self, text: str | None, seconds: float = 120) -> None:
        """Until `text` is drawn. With None, for the whole time."""
        data, deadline = b"", time.perf_counter() + seconds
        while select.select([self.fd], [], [], max(deadline - time.perf_counter(), 0))[0]:
            data += os.read(self.fd, 1 << 16)
            if text and text in ESCAPES.sub("", data.decode(errors="ignore")):
                return
        if text:
            raise SystemExit(f"{text!r} never appeared.")

    def press(self, keys: str) -> None:
        """Keys are separated by bars, and each is given time to take effect."""
        for key in filter(None, keys.split("|")):
            os.write(self.fd, key.encode())
            self.wait(None, 0.4)

    def timed(self, key: str, shown: str) -> float:
        """Milliseconds."""
        began = time.perf_counter()
        os.write(self.fd, key.encode())
        self.wait(shown)
        return 1000 * (time.perf_counter() - began)

    def typing(self, count: int) -> list[float]:
        times = []
        for number in range(count):
            letter = chr(0x100 + number)  # one that is not on the screen yet
            times.append(self.timed(letter, letter))
            self.wait(None, random.uniform(0.05, 0.15))
        return times

    def quit(self) -> None:
        os.write(self.fd, b"\x11")
        while self.process.poll() is None:
            try:
                self.wait(None, 0.1)
            except OSError:  # the terminal has closed
                self.process.wait()


def write_job(path: Path, words: int) -> None:
    sentences = [" ".join(random.choices(WORDS, k=15)).capitalize() + f" {n}." for n in range(words // 16)]
    path.write_text("\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)))
    job, _ = open_job(*prepare(path, "en", "fr"))
    editor = Editor(job)
    for index in range(len(job.segments) // 2):
        editor.type(editor.segment.source.upper())
        editor.confirm()
        editor.go(index + 1)
    job.close()


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} / {statistics.quantiles(times, n=20)[-1]:.1f}"


def main(options: list[str], folder: Path) -> None:
    random.seed(1)
    os.environ["DICTATE_HOME"] = str(folder / "home")
    dictate = ["-m", "dictate", "open", "--from", "en", "--to", "fr"]
    peer = Program("-c", PEER)
    print(f"Bare TextArea: launch {peer.launch:.0f} ms; key, median / p95, {spread(peer.typing(60))} ms")
    peer.quit()
    columns = []
    for words in (1000, 100_000):
        write_job(folder / f"{words}.txt", words)
        program = Program(*dictate, folder / f"{words}.txt", "--no-speech", *options)
        column = {"launch": f"{program.launch:.0f}"}
        program.wait("MT ")
        column["key, median / p95"] = spread(program.typing(40))
        for name, before, key, shown, after in ACTIONS:
            program.press(before)
            column[name] = f"{program.timed(key, shown):.1f}"
            program.wait(None, 0.2)
            program.press(after)
        program.quit()
        columns.append(column)
    print(f"{'ms':<20}{'1,000 words':>14}{'100,000 words':>16}")
    for name in columns[0]:
        print(f"{name:<20}{columns[0][name]:>14}{columns[1][name]:>16}")
    (folder / "speech.txt").write_bytes(demo.DOCUMENT.read_bytes())
    pause = np.zeros(RATE, np.float32)
    (folder / "speech.opus").write_bytes(
        encode(np.concatenate([x for n in range(5) for x in (demo.clip(n), pause)]))
    )
    program = Program(*dictate, folder / "speech.txt", "--audio", folder / "speech.opus", *options)
    program.wait("Hearing")
    print(f"Key while recognising and translating, median / p95: {spread(program.typing(150))} ms")
    program.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
