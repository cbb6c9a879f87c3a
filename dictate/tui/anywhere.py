"""The small view of `dictate anywhere`: the source that is followed, the last dictation, and the clock."""

from typing import ClassVar

from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dictate.tui import bars
from dictate.tui.driver import LegacyKeysApp
from dictate.tui.lines import Line, Panel, Run, hanging, painted, spread, wrapped
from dictate.tui.palette import PALETTES, Palette
from dictate.workbench.anywhere.sitting import Sitting

TICK = 0.2  # seconds
_LABEL = 9  # columns


class Anywhere(LegacyKeysApp):
    TITLE = "dictate anywhere"
    CSS_PATH = "anywhere.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+x", "discard")]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self.body, self._title, self._status = Panel("body"), Panel("title"), Panel("status")
        self._palette = PALETTES[sitting.bench.preferences.theme]
        self.register_theme(self._palette.theme)
        self.theme = self._palette.theme.name
        sitting.attach(self.call_later, self.draw)

    def compose(self) -> ComposeResult:
        yield from (self._title, self.body, self._status)

    def on_mount(self) -> None:
        self.set_interval(TICK, self._tick)
        self.call_after_refresh(self.sitting.start)

    def _tick(self) -> None:
        if self.sitting.session.ended:
            self.exit()
        else:
            self.sitting.poll()

    def action_discard(self) -> None:
        self.sitting.output.waiting = ""

    def draw(self) -> None:
        sitting, palette, width = self.sitting, self._palette, self.size.width
        self._title.show([_title(sitting, palette, width)], palette.bar)
        self.body.show(_body(sitting, palette, width, self.body.size.height), palette.page)
        status = bars.status(sitting.session.speech_input, sitting.bench.job.clock.total(), palette, width)
        self._status.show([status, _footer(sitting, palette, width)], palette.bar)


def _title(sitting: Sitting, palette: Palette, width: int) -> Line:
    job, info, speech_input = sitting.bench.job, sitting.bench.job.info, sitting.session.speech_input
    left = [
        (" dictate anywhere", palette.strong),
        (f"  {info.source_language} → {info.target_language}", palette.plain),
    ]
    right: list[Run] = []
    if job.trouble:
        right.append(("NOT SAVED ", palette.alert))
    if sitting.models.unaided:
        right.append(("unaided ", palette.warning))
    if speech_input.loading:
        right.append(("loading the models… ", palette.muted))
    elif speech_input.settling:
        right.append(("checking with the large model… ", palette.muted))
    elif progress := speech_input.second_pass.progress:
        right.append((f"{progress} ", palette.muted))
    return spread(left, right, width)


def _body(sitting: Sitting, palette: Palette, width: int, height: int) -> list[Line]:
    """Lay out the parts. In a small window the longest give up lines first."""
    bench, expected = sitting.bench, sitting.models.expected
    row = bench.editor.segment

    def labelled(label: str, runs: list[Run]) -> list[Line]:
        return hanging((f" {label:<{_LABEL - 1}}", palette.muted), runs, width) if runs else []

    def plain(label: str, text: str, style: Style) -> list[Line]:
        return labelled(label, [(text, style)] if text else [])

    spans = [(word.start, word.end, palette.doubt) for word in bench.corrector.doubts]
    spans.append((*bench.editor.selection, palette.selection))
    choices = [
        (str(number), choice.text or "(delete)") for number, choice in enumerate(bench.corrector.choices, 1)
    ]
    notice = f"{bench.job.trouble or ''} {sitting.session.notice}".strip()
    if bench.away:
        notice = f"Paused. {sitting.hotkeys.talk.upper()} resumes."
    parts = [
        plain("Last", row.source if row.target and row.source != expected.source else "", palette.muted),
        labelled("Said", painted(row.target, palette.plain, spans)),
        labelled("Pick", bars.hints(choices, palette)),
        plain("Check", " ".join(sitting.second_hearings), palette.warning),
        plain("Waiting", sitting.output.waiting, palette.warning),
        plain(
            "Source",
            expected.source or "none: speech is recognised unaided",
            palette.strong if expected.source else palette.muted,
        ),
        plain("Hearing", sitting.session.speech_input.live, palette.ghost),
        wrapped([(f" {notice} ", palette.notice)], width) if notice else [],
    ]
    while sum(map(len, parts)) > height and len(longest := max(parts, key=len)) > 1:
        del longest[len(longest) // 2]
    return [line for part in parts for line in part]


def _footer(sitting: Sitting, palette: Palette, width: int) -> Line:
    hotkeys = sitting.hotkeys
    keys = [(hotkeys.talk.upper(), "talk (tap or hold)"), (hotkeys.source.upper(), "selection is the source")]
    if sitting.bench.corrector.choices:
        keys = [("1-9", "pick"), (hotkeys.doubt.upper(), "next doubt"), ("Esc", "close")]
    elif sitting.output.waiting:
        keys = [(hotkeys.insert.upper(), "type the waiting text at the cursor"), ("^X", "discard it")]
    elif sitting.bench.corrector.doubts:
        keys.append((hotkeys.doubt.upper(), "doubtful word"))
    return spread(bars.hints(keys, palette), bars.hints([("^Q", "quit")], palette), width)
