from tests.tui.terminal import terminal
from tests.virtual_microphone import virtual_microphone

__all__ = ["terminal", "virtual_microphone"]
