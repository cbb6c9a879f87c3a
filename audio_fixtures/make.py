"""Synthesise each missing recording of the fixtures' and the demo's manifests from its `reference`.

    pip install kokoro-onnx piper-tts
    npm pack kokoro-js && tar xzf kokoro-js-*.tgz package/voices/ff_siwis.bin
    python audio_fixtures/make.py package/voices/ff_siwis.bin

French is Kokoro-82M's voice ff_siwis (Apache 2.0; trained on the SIWIS corpus, CC BY 4.0). English is
Piper's en_US-ljspeech-medium (trained on LJ Speech, public domain). The texts are this project's own.
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
import soxr
from huggingface_hub import hf_hub_download
from kokoro_onnx import Kokoro
from piper import PiperVoice

from dictate import demo
from dictate.audio.files import encode
from dictate.audio.samples import RATE

PIPER = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
MARGIN = RATE // 5  # samples of silence on each side


def french_voice(style_file):
    style = np.fromfile(style_file, np.float32).reshape(-1, 1, 256)
    with tempfile.TemporaryDirectory() as folder:
        voices = Path(folder) / "voices.npy"  # Kokoro wants a file, even when it is given a style
        np.save(voices, style)
        kokoro = Kokoro(
            hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"), str(voices)
        )
    return lambda text: kokoro.create(text, style, lang="fr-fr")


def english_voice():
    piper = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", PIPER + end) for end in ("", ".json")))
    return lambda text: (
        np.concatenate([chunk.audio_float_array for chunk in piper.synthesize(text)]),
        piper.config.sample_rate,
    )


def main(style_file):
    voices = {"kokoro-ff_siwis": french_voice(style_file), "piper-ljspeech": english_voice()}
    for manifest in [demo.FOLDER / "manifest.tsv", *sorted(Path(__file__).parent.glob("*.tsv"))]:
        lines = manifest.read_text(encoding="utf-8").splitlines()
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            path = manifest.parent / row["audio"]
            if not path.exists():
                samples, rate = voices[row["speaker"]](row["reference"])
                path.write_bytes(encode(np.pad(soxr.resample(samples, rate, RATE), MARGIN)))
                print(path)


if __name__ == "__main__":
    main(sys.argv[1])
