"""Make hesitant speech by splicing real recordings: a pause, a repetition or a repair in each clip.

python experiments/hesitant.py ../shared/data FOLDER

Whisper small's word times place the cuts, so some fall inside a word. The reference stays the fluent text.
"""

import random
import sys
import wave
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import lattices
import numpy as np
import sets

from dictate.audio.samples import RATE, Samples
from dictate.evidence.context import Context
from dictate.speech.results import Word

KINDS = ("pause", "repeat", "repair")
_STEP = RATE // 100


def cuts(audio: Samples, words: Sequence[Word]) -> list[int]:
    """Return the quietest sample near the start of each word."""
    energy = np.convolve(np.square(audio), np.ones(3 * _STEP), "same")[::_STEP]
    starts = [max(0, round(word.start * 100) - 6) for word in words]
    return [(start + int(energy[start : start + 13].argmin())) * _STEP for start in starts]


def spliced(audio: Samples, edges: Sequence[int], kind: str, chance: random.Random) -> Samples:
    at = chance.randrange(2, len(edges) - 1)
    silence = np.zeros(int(chance.uniform(1.2, 3) * RATE), np.float32)
    back = {"pause": 0, "repeat": chance.randint(1, 3), "repair": chance.randint(0, 2)}[kind]
    others = [n for n in range(len(edges) - 1) if abs(n - at) > 1] or [0]
    wrong = max(chance.sample(others, min(2, len(others))), key=lambda n: edges[n + 1] - edges[n])
    slip = audio[edges[wrong] : edges[wrong + 1]] if kind == "repair" else audio[:0]
    return np.concatenate([audio[: edges[at]], slip, silence, audio[edges[max(0, at - back)] :]])


def make(clips: sets.Set, folder: Path, kept: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["id\tspeaker\tdoc\taudio\tsource\treference"]
    with lattices.service_for(clips, kept) as service:
        for row in clips.rows:
            audio, kind = sets.audio(row), KINDS[len(lines) % len(KINDS)]
            words = service.recognise(audio, Context(0, row.source)).verbatim.words
            if not 5 <= len(words) <= 25:
                continue
            with wave.open(str(folder / f"{row.id}.wav"), "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                samples = spliced(audio, cuts(audio, words), kind, random.Random(row.id))
                file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
            lines.append("\t".join([row.id, row.speaker, kind, f"{row.id}.wav", row.source, row.reference]))
    (folder / "manifest.tsv").write_text("\n".join(lines) + "\n", "utf-8")


def main(data: Path, folder: Path, sides: Sequence[str]) -> None:
    for side in sides:
        fluent = getattr(sets, side)(data)
        french = [*fluent["stories-fr"].rows[1::2], *fluent["voices-fr"].rows[1::2]]
        make(sets.Set(french), folder / f"{side}-fr", folder / "lattices")
        for name in ("german", "english") if side == "held_out" else ():
            clips = fluent[name]
            make(
                replace(clips, rows=clips.rows[12:24]), folder / f"{side}-{clips.target}", folder / "lattices"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["tuning", "held_out"])
