"""`draft` and `anywhere` on real speech, against being told each segment.

    python experiments/following_audio.py draft DATA [--minutes 3] [--model small] [--told]
    python experiments/following_audio.py anywhere DATA [--minutes 1] [--model small] [--unpaced]

Both speak held-out clips of the French stories, in the 1,000-segment document of `following.py`, and start
with an empty MT cache.

`draft` joins the clips into one recording, runs `dictate draft`, and prints its speed, memory and errors.
`--told` adds the errors of `dictate transcribe`, which is given each clip with its source.

`anywhere` speaks each clip to the session of `dictate anywhere`, whose desktop is a string, and then to that
of `dictate open`, at the right segment. It prints their errors, and the waits from the stop key to the text.
"""

import argparse
import json
import os
import queue
import random
import resource
import sys
import tempfile
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from following import ONE_BREATH, document, route
from rapidfuzz.distance import Levenshtein

from dictate.audio.activity import FRAME, voiced_frames
from dictate.audio.files import play_into, read_audio
from dictate.audio.samples import RATE
from dictate.desktop.interface import BACKSPACE
from dictate.language.normalise import normalise
from dictate.resources.resources import Resources
from dictate.speech.setup import Setup
from dictate.study.transcription import STOP_AFTER_S
from dictate.workbench.anywhere.rows import open_sitting
from dictate.workbench.anywhere.sitting import Hotkeys, Sitting
from dictate.workbench.anywhere.sources import Sources
from dictate.workbench.jobfile import JobFile
from dictate.workbench.opening import open_job, prepare
from dictate.workbench.preferences import Preferences
from dictate.workbench.remote.client import RemoteModelService
from dictate.workbench.session import open_session

EDGE_S = 0.1  # of silence kept at each end of a clip
GAP_S = (0.5, 2.5)  # between two segments that are not said in one breath
READING_S = 1.0  # between arriving at a segment and speaking


def clips(rows, pool, minutes, seed):
    """Yield positions with their speech and the pause after it. None comes twice until all have come."""
    chance, visited, seconds = random.Random(seed), set(), 0.0
    first = pool.index(chance.choice(pool)) if seed else 0
    for segment in route([*pool[first:], *pool[:first]], 1_000_000, chance):
        if seconds >= 60 * minutes:
            return
        if len(visited) == len(pool):
            visited.clear()
        if segment is not None and segment not in visited:
            visited.add(segment)
            audio = read_audio(rows[segment].audio)
            first, last = np.flatnonzero(voiced_frames(audio))[[0, -1]] * FRAME
            audio = audio[max(first - int(2 * EDGE_S * RATE), 0) : last + int(EDGE_S * RATE)]
            pause = 0 if chance.random() < ONE_BREATH else chance.uniform(*GAP_S)
            seconds += len(audio) / RATE + pause
            yield segment, audio, pause


def write_catalogue(path, rows):
    """Write the document as a PO file, in which each row stays one segment."""
    entries = (
        f'msgctxt "{at}"\nmsgid {json.dumps(row.source, ensure_ascii=False)}\nmsgstr ""\n'
        for at, row in enumerate(rows)
    )
    path.write_text("\n".join(entries), encoding="utf-8")


def write_wav(path, parts):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for audio in parts:
            file.writeframes((audio.clip(-1, 1) * 32767).astype("<i2").tobytes())


def errors(reference, hypothesis):
    return Levenshtein.distance(normalise(reference, "fr"), normalise(hypothesis, "fr"))


def word_error_rate(references, hypotheses):
    wrong = sum(errors(*pair) for pair in zip(references, hypotheses, strict=True))
    words = len(normalise(" ".join(references), "fr"))
    return f"{wrong / words:.1%} ({wrong} of {words} words)"


def dictate(args, *arguments):
    """Run a command. Returns its JSON lines, and its memory in MB at each half second."""
    models = [*(["--model", args.model] if args.model else []), *(["--mt", args.mt] if args.mt else [])]
    command = [sys.executable, "-m", "dictate", *arguments, *models, "--from", "en", "--to", "fr", "--json"]
    memory = []
    with tempfile.TemporaryFile() as out, psutil.Popen(command, stdout=out) as process:
        while process.poll() is None:
            memory.append(process.memory_info().rss / 2**20)
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        assert process.returncode == 0
        out.seek(0)
        return [json.loads(line) for line in out], memory


def draft(args, rows, spoken, folder):
    write_catalogue(folder / "text.po", rows)
    write_wav(folder / "talk.wav", (np.pad(audio, (0, int(pause * RATE))) for _, audio, pause in spoken))
    seconds = sum(len(audio) / RATE + pause for _, audio, pause in spoken)
    began = time.monotonic()
    lines, memory = dictate(args, "draft", folder / "text.po", folder / "talk.wav")
    wall, used = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = used.ru_utime + used.ru_stime
    print(f"{seconds:.0f} s of audio: {wall:.0f} s ({seconds / wall:.1f}x real time), {cpu:.0f} s of CPU")
    print("Most MB in each sixth of the run:", *(f"{max(part):.0f}" for part in np.array_split(memory, 6)))

    drafts, order = [line["target"] for line in lines], {at for at, *_ in spoken}
    references = [row.reference if at in order else "" for at, row in enumerate(rows)]
    right = sum(
        2 * errors(references[at], drafts[at]) < len(normalise(references[at], "fr")) + 2 for at in order
    )
    strays = sum(bool(text) for at, text in enumerate(drafts) if at not in order)
    unplaced = len(JobFile(folder / "text.po").info.recordings[0].unplaced)
    print(f"{right} of {len(order)} segments have their text, {strays} others filled, {unplaced} unplaced")
    print(f"WER of the drafts: {word_error_rate(references, drafts)}", flush=True)
    if args.told:
        manifest = ["id\taudio\tsource"]
        for number, (at, audio, _) in enumerate(spoken):
            write_wav(folder / f"{number}.wav", [np.pad(audio, RATE // 2)])
            manifest.append(f"{number}\t{number}.wav\t{rows[at].source}")
        (folder / "clips.tsv").write_text("\n".join(manifest), encoding="utf-8")
        told = [line["text"] for line in dictate(args, "transcribe", folder / "clips.tsv")[0]]
        print(f"WER when told: {word_error_rate([rows[at].reference for at, *_ in spoken], told)}")


class TextBox:
    """A desktop with one window."""

    text = ""

    def watch(self, observer):
        pass

    def focus(self):
        return "tool"

    def modifier_is_down(self):
        return False

    def press(self, character):
        self.text = self.text[:-1] if character == BACKSPACE else self.text + character


class Speaker:
    """The front end of a session or a sitting, and the voice at its microphone."""

    def __init__(self, driven, session, text, *, paced):
        self._driven, self._input, self._text, self._paced = driven, session.speech_input, text, paced
        self._calls, self._seen, self._changed = queue.SimpleQueue(), "", 0.0
        self._settled_once = False  # from then on, a change is the second pass's
        driven.attach(self._calls.put, lambda: None)
        driven.start()
        self.run_until(lambda: self._input.loaded and not self._input.second_pass.loading)

    def run_until(self, condition, for_s=0.0):
        """Be the front end until a condition has held for so long, and note when the text changes."""
        since = polled = time.monotonic()
        while not condition() or time.monotonic() - since < for_s:
            with suppress(queue.Empty):
                self._calls.get(timeout=0.01)()
            if time.monotonic() - polled > 0.2:
                polled = time.monotonic()
                self._driven.poll()
            if self._text() != self._seen and not self._settled_once:
                self._seen, self._changed = self._text(), time.monotonic()
            self._settled_once |= self._input.settling
            since = since if condition() else time.monotonic()

    def say(self, audio, is_busy):
        """Return the seconds from the stop key to the first pass's whole text, and the settled text."""
        self.run_until(lambda: True, READING_S)
        audio = np.pad(audio, (0, int((STOP_AFTER_S - EDGE_S) * RATE)))
        with ThreadPoolExecutor(1) as pool:
            speak = partial(play_into, audio, self._input.feed)
            self.run_until(pool.submit(speak if self._paced else partial(self._input.feed, audio)).done)
        stopped, self._settled_once = time.monotonic(), False
        self._input.flush()
        self.run_until(self._text)
        self.run_until(lambda: not (is_busy() or self._input.busy or self._input.settling), 1.0)
        return max(self._changed - stopped, 0.0), self._text()


def dictate_anywhere(args, spoken, folder, setup, resources):
    source, info = prepare(folder / "text.po", "en", "fr")
    models, box = RemoteModelService(setup, [each.source for each in source.segments], print), TextBox()
    job, sources = open_sitting(folder / "sitting.dictate", info, source.segments), Sources(source.segments)
    sources.expect(spoken[0][0])
    sitting = Sitting(job, resources, models, Preferences(), box, sources, Hotkeys())
    with closing(sitting):
        speaker = Speaker(sitting, sitting.session, lambda: box.text, paced=not args.unpaced)
        for _, audio, _ in spoken:
            yield speaker.say(audio, sitting.models.is_routing)
            sitting.touched(by_key=True)  # the tool's key for confirming, which leads to an empty cell
            box.text = ""


def dictate_open(args, spoken, folder, setup, resources):
    job, _ = open_job(*prepare(folder / "text.po", "en", "fr"))
    session = open_session(job, resources, setup, Preferences(listen=False, prefill=False))
    bench = session.bench
    with closing(session):
        bench.editor.go(spoken[0][0])
        speaker = Speaker(session, session, lambda: bench.editor.segment.target, paced=not args.unpaced)
        for at, audio, _ in spoken:
            session.act(partial(bench.editor.go, at))
            yield speaker.say(audio, lambda: False)
            session.act(bench.confirm)


def anywhere(args, rows, spoken, folder):
    setup = Setup("en", "fr", model=args.model or None, mt=args.mt)
    resources = partial(Resources.throwaway, "en", "fr", learning=False)
    results = {}
    for name, run in (("anywhere", dictate_anywhere), ("open", dictate_open)):
        own = folder / name  # with its own MT cache, and no job of the other's to be found
        own.mkdir()
        os.environ["DICTATE_HOME"] = str(own)
        write_catalogue(own / "text.po", rows)
        waits, texts = results[name] = tuple(zip(*run(args, spoken, own, setup, resources), strict=True))
        print(f"{name}: WER {word_error_rate([rows[at].reference for at, *_ in spoken], texts)}", flush=True)
        (folder / f"{name}.txt").write_text("\n".join(texts), encoding="utf-8")
    if not args.unpaced:
        for name, (waits, _) in results.items():
            print(f"{name}: median wait {np.median(waits):.2f} s, of", *(f"{wait:.2f}" for wait in waits))
        longer = np.subtract(results["anywhere"][0], results["open"][0])
        print(f"anywhere waits longer by: median {np.median(longer):.2f} s, most {longer.max():.2f} s")
    print("Segments:", *(at + 1 for at, *_ in spoken))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=["draft", "anywhere"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--model", default="small", help="or '' for the default settings")
    parser.add_argument("--mt")
    parser.add_argument("--seed", type=int, default=0, help="any but 0 starts in the middle of the document")
    parser.add_argument("--tuning", action="store_true", help="speak the tuning stories")
    parser.add_argument("--told", action="store_true")
    parser.add_argument("--unpaced", action="store_true", help="feed each clip at once, and time nothing")
    args = parser.parse_args()
    rows, pools = document(args.data, into_english=False)
    folder = Path(tempfile.mkdtemp(prefix="following-"))
    os.environ["DICTATE_HOME"] = str(folder)
    print(f"The files are kept in {folder}")
    run = draft if args.command == "draft" else anywhere
    run(args, rows, list(clips(rows, pools[args.tuning, "stories"], args.minutes, args.seed)), folder)


if __name__ == "__main__":
    main()
