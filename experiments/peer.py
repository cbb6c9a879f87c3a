"""The alternative that the benchmarks run beside dictate: faster-whisper, int8, beam 5, without timestamps.

CTranslate2's own converter makes its model, so the first run needs `pip install torch transformers`.
"""

import hashlib
import os
import subprocess
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

# The voice detector limits its own OpenMP threads in this way. The peer must have every core.
os.environ.pop("OMP_THREAD_LIMIT", None)

import numpy as np
from faster_whisper import WhisperModel

from dictate import paths
from dictate.audio.samples import Samples
from dictate.neural.network import cores


class Peer:
    def __init__(self, size: str = "small") -> None:
        self._size = size
        self._folder = paths.models_folder() / f"peer-{size}"

    @cached_property
    def _model(self) -> WhisperModel:
        if not self._folder.exists():
            options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "preprocessor_config.json"]
            model = ["--model", f"openai/whisper-{self._size}", "--output_dir", str(self._folder)]
            subprocess.run(["ct2-transformers-converter", *model, *options], check=True)
        return WhisperModel(str(self._folder), device="cpu", compute_type="int8", cpu_threads=cores())

    def transcribe(self, audio: Samples, language: str, prompt: str | None = None) -> tuple[str, float]:
        """Return the text, and the seconds that it took."""
        model, began = self._model, time.perf_counter()
        segments, _ = model.transcribe(
            audio, language=language, beam_size=5, initial_prompt=prompt, without_timestamps=True
        )
        return "".join(segment.text for segment in segments).strip(), time.perf_counter() - began

    def transcripts(self, audio: Samples, language: str, prompt: Callable[[], str]) -> list[str]:
        """Return the plain and the prompted text. They are kept between runs, by the sound alone."""
        folder = self._folder.with_name(f"{self._folder.name}-transcripts")
        kept = folder / hashlib.sha256(audio.tobytes()).hexdigest()
        if not kept.exists():
            self._model.encode = _encoding_once(self._model)
            texts = [self.transcribe(audio, language, text)[0] for text in (None, prompt())]
            del self._model.encode
            folder.mkdir(exist_ok=True)
            kept.write_text("\n".join(texts), "utf-8")
        return kept.read_text("utf-8").split("\n")


def _encoding_once(model: WhisperModel) -> Callable[[np.ndarray], Any]:
    """Let two transcriptions of one sound share the encoder's output."""
    encoded = {}

    def encode(features: np.ndarray) -> Any:
        key = features.tobytes()
        if key not in encoded:
            encoded[key] = WhisperModel.encode(model, features)
        return encoded[key]

    return encode
