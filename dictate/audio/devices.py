"""Finding and opening sound devices through PortAudio."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from dictate import settings
from dictate.errors import DeviceError

T = TypeVar("T")
Kind = Literal["input", "output"]
_NOUNS = {"input": "microphone", "output": "loudspeaker"}


@dataclass(frozen=True)
class Devices:
    """The `[audio]` settings: a device's name, part of it, or its number. None is the system's choice."""

    microphone: str | int | None = None
    loudspeaker: str | int | None = None


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise DeviceError(
            "PortAudio is not installed. Install it, on Debian or Ubuntu with: sudo apt install libportaudio2"
        ) from None
    return sounddevice


def names(kind: Kind) -> list[str]:
    return [device["name"] for device in _devices(kind)]


def opened(kind: Kind, start: Callable[[dict[str, Any]], T], *, may_rescan: bool) -> T:
    """Call `start` with the chosen device. A rescan finds one plugged in since, but ends every stream."""
    library, noun = portaudio(), _NOUNS[kind]
    wanted = getattr(settings.table("audio", Devices), noun)
    try:
        return start(_chosen(kind, wanted))
    except (library.PortAudioError, ValueError) as error:
        cause = error.args[0]
    if may_rescan:
        library.stop()
        library._terminate()  # PortAudio lists the devices only as it starts
        library._initialize()
        return opened(kind, start, may_rescan=False)
    if not (found := names(kind)):
        raise DeviceError(f"No {noun} was found. Plug one in, and allow this terminal to use it.")
    raise DeviceError(
        f"Cannot open the {noun} ({cause}). Set `{noun}` under [audio] in the settings to one of: "
        + ", ".join(dict.fromkeys(found))
    )


def _devices(kind: Kind) -> list[dict[str, Any]]:
    return [device for device in portaudio().query_devices() if device[f"max_{kind}_channels"]]


def _chosen(kind: Kind, wanted: str | int | None) -> dict[str, Any]:
    if not isinstance(wanted, str):
        return dict(portaudio().query_devices(wanted, kind))
    # Windows lists a device once for each of its sound systems, which sounddevice would call ambiguous.
    found = [device for device in _devices(kind) if wanted.casefold() in device["name"].casefold()]
    if not found:
        raise ValueError(f"none is called '{wanted}'")
    return min(found, key=lambda device: device["name"].casefold() != wanted.casefold())
