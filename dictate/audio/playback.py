"""The loudspeaker."""

from typing import Any

import soxr

from dictate.audio import devices
from dictate.audio.samples import RATE, Samples


def play(samples: Samples) -> None:
    """Start playing, in place of whatever is playing."""

    def start(device: dict[str, Any]) -> None:
        rate = device["default_samplerate"]
        devices.portaudio().play(soxr.resample(samples, RATE, rate), rate, device=device["index"])

    devices.opened("output", start, may_rescan=False)  # the microphone may be recording


def stop() -> None:
    devices.portaudio().stop()
