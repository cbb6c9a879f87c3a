"""The translator's application."""

import sys

from textual import events
from textual.screen import Screen

from dictate import diagnostics
from dictate.tui.desk import Desk
from dictate.tui.driver import LegacyKeysApp
from dictate.tui.keys import ACTIONS, EDITING
from dictate.tui.palette import PALETTES
from dictate.workbench.session import Session


class Translating(LegacyKeysApp, inherit_bindings=False):
    TITLE = "dictate"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.desk = Desk(session, ACTIONS, EDITING)
        session.attach(self.call_later, self.desk.draw, shows_fixes=True)
        for palette in PALETTES.values():
            self.register_theme(palette.theme)
        self.theme = session.bench.preferences.theme
        sys.setswitchinterval(0.001)  # seconds that a key may wait for a background thread, each time

    async def on_event(self, event: events.Event) -> None:
        """Let the quit key work in every dialog too."""
        if isinstance(event, events.Key) and self.desk.keys.action(event.key) == "quit":
            self.desk.act(self.desk.leave)
        else:
            await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """Log an error in drawing. Textual has no public hook for it."""
        diagnostics.record(error)
        super()._handle_exception(error)

    def get_default_screen(self) -> Screen[None]:
        return self.desk
