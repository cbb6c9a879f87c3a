"""The sets of public recordings that weights are tuned on, and those that are held out for reporting.

No document is on both sides. Nor is a speaker, except for the one reader of the French stories.

python experiments/sets.py ../shared/data NAME > FILE    # a held-out set's manifest, for `dictate experiment`
"""

import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dictate.audio.files import read_audio
from dictate.audio.samples import RATE, Samples
from dictate.study.manifest import Row, read_manifest

TUNING_STORIES = ("0003", "0006", "0009", "0066", "0072", "0112", "0129", "0231", "0243")
INTO_ENGLISH = "google/flan-t5-base"


@dataclass(frozen=True)
class Set:
    rows: Sequence[Row]
    source: str = "en"
    target: str = "fr"
    sound: str = "clean"

    @property
    def mt(self) -> str | None:
        return INTO_ENGLISH if self.target == "en" else None


def tuning(data: Path) -> dict[str, Set]:
    stories = [row for row in _rows(data, "stories-fr") if row.doc in TUNING_STORIES]
    voices = _speakers(data, "voices-fr", 0)
    return {
        "stories-fr": Set(stories[::2]),
        "voices-fr": Set(voices),
        "telephone": Set([*stories[1::10], *voices[::3]], sound="telephone"),
        "noise": Set([*stories[5::10], *voices[1::3]], sound="noise"),
        "voices-de": Set(_speakers(data, "voices-de", 0), target="de"),
        "voices-ro": Set(_speakers(data, "voices-ro", 0), target="ro"),
        "voices-en": Set(_speakers(data, "voices-en", 0), "fr", "en"),
    }


def held_out(data: Path) -> dict[str, Set]:
    stories = [row for row in _rows(data, "stories-fr") if row.doc not in TUNING_STORIES]
    voices, fleurs = _speakers(data, "voices-fr", 1), _rows(data, "fleurs-fr")
    degraded = Set([*fleurs[::2], *voices[::2]])
    return {
        "stories-fr": Set(stories[::3]),
        "voices-fr": Set(voices),
        "course-fr": Set(_rows(data, "course-fr")[::3]),
        "fleurs-fr": Set(fleurs),
        "telephone": replace(degraded, sound="telephone"),
        "noise": replace(degraded, sound="noise"),
        "german": Set([*_speakers(data, "voices-de", 1), *_rows(data, "fleurs-de")], target="de"),
        "romanian": Set(_speakers(data, "voices-ro", 1), target="ro"),
        "english": Set(_speakers(data, "voices-en", 1), "fr", "en"),
        "hesitant-fr": Set(_rows(data, "hesitant-fr")),
        "meetings-en": Set(_rows(data, "meetings-en"), "fr", "en"),
        "paid-work-fr": Set(_rows(data, "paid-work-fr")),
    }


def spliced(folder: Path, side: str, fluent: dict[str, Set]) -> dict[str, Set]:
    """Return the sets that `hesitant.py` has made from the `fluent` ones, and the same clips unspliced."""
    originals = {row.id: row for name in fluent.keys() - {"hesitant-fr"} for row in fluent[name].rows}
    found = {}
    for path in sorted(folder.glob(f"{side}-*")):
        target = path.name.rpartition("-")[2]
        clips = found[f"spliced-{target}"] = Set(
            _rows(folder, path.name), "fr" if target == "en" else "en", target
        )
        found[f"unspliced-{target}"] = replace(clips, rows=[originals[row.id] for row in clips.rows])
    return found


def _rows(data: Path, name: str) -> list[Row]:
    return read_manifest(data / name / "manifest.tsv", ["id", "audio", "source", "reference"])


def _speakers(data: Path, name: str, half: int) -> list[Row]:
    """Return the clips of every other speaker."""
    rows = _rows(data, name)
    chosen = sorted({row.speaker for row in rows})[half::2]
    return [row for row in rows if row.speaker in chosen]


def audio(row: Row, sound: str = "clean") -> Samples:
    """Read a clip. Noise is pink, 10 dB below the clip. Telephone is 300 to 3400 Hz in 8-bit mu-law."""
    samples = read_audio(row.audio)
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    if sound == "noise":
        white = np.random.default_rng(zlib.crc32(row.id.encode())).normal(size=len(samples))
        pink = np.fft.irfft(np.fft.rfft(white) / np.sqrt(np.maximum(hertz, 50)), len(samples))
        samples = samples + pink * samples.std() / pink.std() * 10 ** (-10 / 20)
    elif sound == "telephone":
        band = np.fft.irfft(np.fft.rfft(samples) * ((hertz > 300) & (hertz < 3400)), len(samples))
        levels = np.round(127 * np.sign(band) * np.log1p(255 * np.abs(band)) / np.log(256)) / 127
        coded = np.sign(levels) * np.expm1(np.abs(levels) * np.log(256)) / 255
        samples = np.fft.irfft(np.fft.rfft(coded) * (hertz < 4000), len(samples))
    return samples.astype(np.float32)


if __name__ == "__main__":
    print("id\tspeaker\tdoc\taudio\tsource\treference")
    for row in held_out(Path(sys.argv[1]).resolve())[sys.argv[2]].rows:
        print(row.id, row.speaker, row.doc, row.audio, row.source, row.reference, sep="\t")
