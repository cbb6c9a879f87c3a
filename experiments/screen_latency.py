"""Launch time, key-to-screen time and every action of the TUI, through a pseudo-terminal (Unix only).

    python experiments/screen_latency.py [OPTIONS OF dictate open]

Actions are timed on a short document and on one of 100,000 words, half of it confirmed. Keys are then
timed while the demo's recordings are recognised and the MT runs. The peer is a bare Textual TextArea.
"""

import os
import random
import re
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from synthetic import translate_half
from terminal import Program

from dictate.audio.files import encode
from dictate.audio.samples import RATE
from dictate.workbench import demo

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
    ("confirm", "fini", ENTER, " done", ""),  # the count changes; a row with a warning gets no tick
    ("undo", "mot", "\x1a", "│", ""),
    ("next unconfirmed", "", "\x0e", "│", ""),
    ("go to", "\x07|5", ENTER, "│", ""),
    ("find, absent", "\x06|zzz", ENTER, "is not in", ESC),
    ("replace all", "\x06|fini|\t|FINI", "\x01", "replaced", ESC),
    ("label the words", "deux mots", "\x02", "go to that word", ESC),
    ("alternatives", "", "\x0c", "Press a number", ESC),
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


def write_job(path: Path, words: int) -> None:
    sentences = [" ".join(random.choices(WORDS, k=15)).capitalize() + f" {n}." for n in range(words // 16)]
    path.write_text("\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)))
    translate_half(path)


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
