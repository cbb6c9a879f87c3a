"""The main screen. It turns keys into intents, and draws the workbench after each."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from dictate.documents import tags
from dictate.errors import InputError
from dictate.language import profile
from dictate.language.schema import Action
from dictate.tui import bars
from dictate.tui.bindings import Bindings
from dictate.tui.grid import Grid
from dictate.tui.lines import Panel, on
from dictate.tui.palette import PALETTES
from dictate.tui.pane import pane
from dictate.workbench.bench import Workbench
from dictate.workbench.editing.editor import Editor
from dictate.workbench.editing.search import Query
from dictate.workbench.editing.words import Motion
from dictate.workbench.listing import Listing
from dictate.workbench.session import Session
from dictate.workbench.voice.speech_input import SpeechInput

TICK = 0.1  # seconds between two readings of the microphone's level
POLL = 3  # ticks between two looks at the clock, the disk and the MT
Handlers = Mapping[str, Callable[["Desk"], object]]


class Desk(Screen[None]):
    def __init__(self, session: Session, actions: Handlers, editing: Handlers) -> None:
        """`actions` says what each action does, and `editing` what the keys do that no action has."""
        super().__init__()
        self.session, self._actions, self._editing = session, actions, editing
        self.keys = Bindings()
        self.act, self.tell = session.act, session.tell
        self.speech_input: SpeechInput = session.speech_input
        self.bench: Workbench = session.bench
        self.editor: Editor = session.bench.editor
        self.palette = PALETTES[self.bench.preferences.theme]
        self.search: Query | None = None
        self.listing = Listing(self.bench)  # the revision view keeps its filter between visits
        self.grid = Grid(self.speech_input)
        self._title, self._pane, self._status = Panel("title"), Panel("pane"), Panel("status")
        self._total, self._totalled = self.bench.job.clock.total(), 0
        self._ticks = 0
        self._leaving = False

    def compose(self) -> ComposeResult:
        yield from (self._title, self.grid, self._pane, self._status)

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self.draw(), immediate=True)
        self.set_interval(TICK, self._tick)
        self.call_after_refresh(self.session.start)

    def draw(self) -> None:
        bench, palette, width = self.bench, self.palette, self.size.width
        if not self.grid.size.area:
            return
        self._title.show([bars.title(bench, palette, width)], palette.bar)
        self.grid.draw(palette, self.keys.label("confirm"), "" if bench.away else self.speech_input.live)
        notice = self._pause_notice() or f"{bench.job.trouble or ''} {self.session.notice}".strip()
        notice, size = self.keys.reworded(notice), (width, self._pane.size.height)
        lines = pane(self.speech_input, palette, self.keys, size, notice, self.grid.target_only)
        self._pane.show(lines, palette.page)
        self._draw_status()

    def _draw_status(self) -> None:
        palette, width = self.palette, self.size.width
        status = on(palette.bar, bars.status(self.speech_input, self._total, palette, width), width)
        self._status.show([status, bars.footer(self.bench, self.keys, palette, width)], palette.page)

    def _pause_notice(self) -> str:
        if self.bench.away != "pause":
            return ""
        said = self.speech_input.listening and profile.load(self.bench.job.info.target_language).commands.get(
            Action.RESUME
        )
        return "Paused. Press any key" + (f", or say “{said[0]}”." if said else ".")

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks % POLL:
            self._draw_status()
            return
        job = self.bench.job
        if self._totalled != len(job.events):
            self._total, self._totalled = job.clock.total(), len(job.events)
        self.session.poll()
        ready_to_leave = self._leaving and not (self.speech_input.busy or job.trouble)
        if ready_to_leave or self.session.ended:
            self.app.exit()

    # Input

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        self._leaving = False
        character = event.character or ""
        if self.bench.away == "pause":
            self.act(self.bench.resume)
        elif action := self.keys.action(event.key):
            self.act(partial(self._actions[action], self))
        elif event.key in self._editing:
            self.act(partial(self._editing[event.key], self))
        elif event.key in map(str, self.bench.corrector.numbered):
            self.act(partial(self.bench.corrector.pick, int(character)))
        elif self.bench.corrector.labels and event.is_printable:
            self.act(partial(self.bench.corrector.jump, character))
        elif len(character) == 1 and character >= " " and not event.key.startswith("alt+"):
            self.act(partial(self.editor.type, character))

    def on_paste(self, event: events.Paste) -> None:
        self._point(partial(self.editor.type, " ".join(event.text.splitlines())))

    def on_grid_clicked(self, click: Grid.Clicked) -> None:
        self._point(partial(self.editor.go, click.index))
        if click.position is not None:
            self.act(partial(self.editor.select, click.position, click.position))

    def on_mouse_scroll_down(self) -> None:
        self._point(partial(self.editor.go, self.editor.index + 1))

    def on_mouse_scroll_up(self) -> None:
        self._point(partial(self.editor.go, self.editor.index - 1))

    def _point(self, intent: Callable[[], None]) -> None:
        if self.bench.away:
            self.bench.resume()
        self.act(intent)

    # Keys whose meaning depends on what is on the screen

    def forward(self, motion: Motion) -> None:
        if self.bench.autocomplete.ghost:
            self.bench.autocomplete.accept(whole=motion is Motion.END)
        else:
            self.editor.move(motion)

    def tab(self) -> None:
        if self.bench.corrector.doubts:
            self.bench.corrector.next_doubt()
        elif self.bench.autocomplete.ghost:
            self.bench.autocomplete.accept()
        else:
            self.bench.corrector.show_labels()

    def vertical(self, step: int) -> None:
        if len(self.bench.autocomplete.completions) > 1 and self.editor.segment.target:
            self.bench.autocomplete.highlight(step)
        elif (position := self.grid.position_beside(step)) is not None:
            self.editor.select(position, position)
        else:
            self.editor.go(self.editor.index + step)

    def escape(self) -> None:
        if self.editor.selected and not self.bench.corrector.choices:
            self.editor.move(Motion.RIGHT)
        self.bench.corrector.close()
        self.bench.autocomplete.dismiss()
        self.session.notice = ""

    def select_all(self) -> None:
        self.editor.select(0, len(self.editor.segment.target))

    def copy(self) -> None:
        text = self.editor.selected or self.editor.segment.target
        if not text:
            raise InputError("There is no translation to copy yet.")
        self.app.copy_to_clipboard(tags.strip(text) if text == self.editor.segment.target else text)
        self.bench.aids.tasks.run("clipboard", partial(_copy_natively, self.app.clipboard))
        self.tell("Copied.")

    def cut(self) -> None:
        if self.editor.selected:
            self.copy()
            self.editor.delete()

    def switch_view(self) -> None:
        self.grid.target_only = not self.grid.target_only

    def switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"
        self.palette = PALETTES[self.app.theme]

    def leave(self) -> None:
        """Asked once, it waits for words that are on their way, and for a disk that is full."""
        if not self._leaving and (self.speech_input.busy or self.bench.job.trouble):
            self._leaving = True
            self.speech_input.close()
            self.speech_input.flush()
            self.tell("Quitting once everything is saved. Ctrl+Q again quits now.")
        else:
            self.app.exit()

    def confirm_saved(self) -> None:
        self.tell("Every key is saved as you go. To deliver, quit and run: dictate export")


def _copy_natively(text: str) -> None:
    """Textual asks the terminal to copy, which works over SSH but which some terminals ignore."""
    import pyperclip

    with suppress(pyperclip.PyperclipException):
        pyperclip.copy(text)
