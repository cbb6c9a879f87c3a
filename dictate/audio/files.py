"""Recordings: any format that FFmpeg reads, and Opus for keeping."""

import io
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from dictate.audio.samples import RATE, Samples
from dictate.errors import InputError

LONGEST_HOURS = 4
_BLOCK = 512  # samples, 32 ms
_LOCAL_ONLY = {"protocol_whitelist": "none"}  # a playlist could otherwise make FFmpeg open other addresses


def read_audio(path: Path) -> Samples:
    try:
        with path.open("rb") as file:
            return _decode(file)
    except (OSError, av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read the recording {path} ({cause}). Give WAV, FLAC, MP3, M4A or Ogg."
        ) from None


def decode(data: bytes) -> Samples:
    return _decode(io.BytesIO(data))


def _decode(file: BinaryIO) -> Samples:
    blocks, length = [np.zeros(0, np.float32)], 0
    resampler = av.AudioResampler("fltp", rate=RATE)
    with av.open(file, "r", options=_LOCAL_ONLY) as container:
        if not container.streams.audio:
            raise ValueError("it holds no sound")
        for frame in container.decode(audio=0):
            blocks += [part.to_ndarray().mean(axis=0) for part in resampler.resample(frame)]
            length += frame.samples * RATE // frame.sample_rate
            if length > LONGEST_HOURS * 3600 * RATE:
                raise ValueError(f"it is longer than {LONGEST_HOURS} hours")
        blocks += [part.to_ndarray().mean(axis=0) for part in resampler.resample(None)]
    return np.concatenate(blocks)


def encode(samples: Samples) -> bytes:
    """Ogg Opus, at a rate that leaves speech as recognisable as it was."""
    out = io.BytesIO()
    with av.open(out, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=RATE, layout="mono", options={"compression_level": "3"})
        stream.bit_rate = 40_000
        sound = samples if len(samples) else np.zeros(1, np.float32)  # Ogg cannot hold an empty stream
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound[None], np.float32), "flt", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()


def play_into(samples: Samples, feed: Callable[[Samples], None], stop: threading.Event | None = None) -> None:
    """Hand over each block when a microphone would have finished hearing it."""
    stop, began = stop or threading.Event(), time.monotonic()
    for first in range(0, len(samples), _BLOCK):
        block = samples[first : first + _BLOCK]
        if stop.wait(max(0.0, began + (first + len(block)) / RATE - time.monotonic())):
            return
        feed(block)
