"""The `[translator]` table of the settings file."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta


@dataclass(frozen=True)
class Preferences:
    speech: bool = True
    listen: bool = True  # switch the microphone on at launch
    continuous: bool = False  # confirm and move on once a translation sounds complete
    completions: Annotated[int, Meta(ge=0, le=9)] = 1
    suggestions: bool = True  # show the MT's translations
    fixes: bool = True  # show the likeliest fixes after dictation, without being asked
    prefill: bool = True
    proofread: bool = True  # have the MT model look for omissions, negations and homophones
    doubt: Annotated[float, Meta(ge=0, le=1)] = 0.85  # a word less likely than this to be right is marked
    keep_audio: bool = True
    theme: Literal["dark", "light"] = "dark"
