"""Dictate for a long time through a virtual microphone, and watch memory and waits (Linux, with PulseAudio).

    python -m experiments.soak ../shared/data/stories-fr/manifest.tsv --from en --to fr

Enter is pressed 0.3 s after the last word, and the wait runs until the segment shows as done. Afterwards
faster-whisper small is timed on some of the same clips.
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from dictate.audio.activity import FRAME, voiced_frames
from dictate.audio.files import read_audio
from dictate.audio.samples import RATE, Samples
from dictate.cli import options
from dictate.study.manifest import read_manifest
from dictate.study.transcription import STOP_AFTER_S
from experiments.peer import Peer
from experiments.terminal import Program
from tests.virtual_microphone import VirtualMicrophone

PERIODS = 6
READING_S = 1.5  # before each segment is spoken
LOADING_S = 15  # for the second model, which loads behind the screen
COMPARED = 24  # clips


def until_the_key(audio: Samples) -> Samples:
    end = (int(np.flatnonzero(voiced_frames(audio))[-1]) + 1) * FRAME + int(STOP_AFTER_S * RATE)
    return np.pad(audio[:end], (0, max(0, end - len(audio))))


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    options.add_languages(parser, required=True)
    parser.add_argument("--minutes", type=float, default=60)
    args = parser.parse_args()
    rows = read_manifest(args.manifest, ["audio", "source"]) * 3
    entries = (
        f'msgctxt "{n}"\nmsgid "{row.source.replace(chr(34), "")}"\nmsgstr ""\n' for n, row in enumerate(rows)
    )
    (folder / "job.po").write_text("\n".join(entries), "utf-8")
    (folder / "settings.toml").write_text("[translator]\nprefill = false\n")
    microphone = VirtualMicrophone(folder)
    os.environ.update(microphone.environment, DICTATE_HOME=str(folder))
    microphone.plug_in()
    microphone.hum()
    languages = "--from", args.source_language, "--to", args.target_language
    program = Program("-m", "dictate", "open", folder / "job.po", *languages)
    every = []
    try:
        program.wait("Listening")
        program.wait(None, LOADING_S)
        screen, spoken = psutil.Process(program.process.pid), enumerate(rows, 1)
        print("Minute  Segments  Speech s  Wait median  p95 s  Key ms  Screen MB  Models MB")
        for period in range(1, PERIODS + 1):
            end, waits, keys, lengths = time.monotonic() + 60 * args.minutes / PERIODS, [], [], []
            while time.monotonic() < end:
                number, row = next(spoken)
                audio = until_the_key(read_audio(row.audio))
                program.wait(None, READING_S)
                keys += program.typing(1)
                program.press("\x7f")
                speaking = threading.Thread(target=microphone.play, args=(audio,))
                speaking.start()
                while speaking.is_alive():
                    program.wait(None, 0.02)
                waits.append(program.timed("\r", f"{number}/{len(rows)} done") / 1000)
                lengths.append(len(audio) / RATE)
                every.append((audio, waits[-1]))
            sizes = [each.memory_info().rss / 2**20 for each in (screen, *screen.children())]
            print(
                f"{period * args.minutes / PERIODS:6.0f} {len(waits):9} {statistics.median(lengths):9.1f}"
                f" {statistics.median(waits):12.2f} {np.percentile(waits, 95):6.2f}"
                f" {statistics.median(keys):7.0f} {sizes[0]:10.0f} {sum(sizes[1:]):10.0f}",
                flush=True,
            )
    finally:
        program.process.kill()
        microphone.unplug()
    peer, compared = Peer("small"), every[:: max(1, len(every) // COMPARED)]
    ratios = [wait / peer.transcribe(audio, args.target_language)[1] for audio, wait in compared]
    median, worst = np.percentile(ratios, [50, 95])
    print(f"Against the small peer, on {len(ratios)} clips: median {median:.2f}x, p95 {worst:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
