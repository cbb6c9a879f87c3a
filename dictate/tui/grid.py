"""Source and target side by side. The current row stays in one place, and the document moves past it."""

from bisect import bisect_right
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual import events
from textual.geometry import Offset
from textual.message import Message

from dictate.documents import tags
from dictate.tui.lines import Line, Panel, Run, line_starts, on, padded, painted, visible, wrapped
from dictate.tui.palette import Palette
from dictate.workbench.bench import Workbench
from dictate.workbench.editing.doubts import doubtful
from dictate.workbench.editing.labels import key_for
from dictate.workbench.segment import Segment
from dictate.workbench.voice.speech_input import SpeechInput

_USUAL_HEIGHT = 2  # lines of a current row; twice as many are kept above it as below
_ROOMY = 24  # lines, from which there is an empty one between two rows
_WELCOME = "Speak or type this sentence's translation, then press {}."

Spans = tuple[tuple[int, int, Style], ...]


def tag_spans(text: str, palette: Palette) -> Spans:
    return tuple((*mark.span(), palette.tag) for mark in tags.MARK.finditer(text))


def status_mark(bench: Workbench, segment: Segment, palette: Palette) -> Run:
    if segment.locked:
        return "# ", palette.muted
    if segment.conflict:
        return "≠ ", palette.alert
    if not segment.confirmed:
        return ("~ " if segment.target else "  "), palette.warning
    if bench.warnings.of(segment):
        return "! ", palette.alert
    return ("R " if segment.revised else "✓ "), palette.good


@lru_cache(maxsize=512)
def _cell(text: str, base: Style, spans: Spans, width: int) -> list[Line]:
    return [padded(line, width + 1) for line in wrapped(painted(text, base, spans), width)]


class Grid(Panel):
    class Clicked(Message):
        def __init__(self, index: int, position: int | None) -> None:
            super().__init__()
            self.index, self.position = index, position

    def __init__(self, speech_input: SpeechInput) -> None:
        super().__init__("grid")
        self.target_only = False
        self._bench, self._provisional = speech_input.bench, speech_input.provisional
        self._rows: list[tuple[int, int] | None] = []  # for each line on the screen, its segment and its line

    @property
    def _gutter(self) -> int:
        return len(str(len(self._bench.job.segments))) + 4

    @property
    def _widths(self) -> tuple[int, int]:
        """Of the source and of the target. Each has one more cell, for a space or the cursor."""
        room = self.size.width - self._gutter
        source = 0 if self.target_only else (room - 4) * 47 // 100
        return source, room - 1 - (source + 3 if source else 0)

    def draw(self, palette: Palette, confirm_key: str, live: str) -> None:
        editor, height = self._bench.editor, self.size.height
        target, cursor = self._editing(palette, live)
        current = [
            on(palette.current, line, self.size.width) for line in self._row(editor.index, palette, target)
        ]
        top = max(
            min((height - _USUAL_HEIGHT) * 2 // 3, height - len(current)), min(height - 1 - cursor.y, 0)
        )
        rows: list[tuple[tuple[int, int] | None, Line]] = [
            ((editor.index, row), line) for row, line in enumerate(current)
        ]
        gap = [(None, ())] if height >= _ROOMY else []
        above, before, after = 0, editor.index - 1, editor.index + 1
        while above < top and before >= 0:
            lines = self._row(before, palette)
            rows[:0] = [*(((before, row), line) for row, line in enumerate(lines)), *gap]
            above, before = above + len(lines) + len(gap), before - 1
        while len(rows) - above < height - top and after < len(self._bench.job.segments):
            rows += [*gap, *(((after, row), line) for row, line in enumerate(self._row(after, palette)))]
            after += 1
        rows = [(None, ())] * (top - above) + rows[max(above - top, 0) :]
        if editor.index == 0 and not editor.segment.target and top > 2:
            rows[top - 2] = (
                None,
                ((" " * self._gutter + _WELCOME.format(confirm_key)[: self.size.width], palette.ghost),),
            )
        self._rows = [place for place, _ in rows[:height]]
        self.show([line for _, line in rows[:height]], palette.page)
        if self.screen.is_active:  # an input method opens its window here
            self.app.cursor_position = self.region.offset + cursor + (self._left_of_target, top)

    def position_beside(self, step: int) -> int | None:
        """The position one line above or below the cursor, if the target has such a line."""
        editor = self._bench.editor
        starts = line_starts(editor.segment.target, self._widths[1])
        row = bisect_right(starts, editor.cursor) - 1
        column = cell_len(visible(editor.segment.target[starts[row] : editor.cursor]))
        return self._position(editor.segment, row + step, column) if 0 <= row + step < len(starts) else None

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._rows) and (place := self._rows[event.y]):
            column = event.x - self._left_of_target
            position = self._position(self._bench.job.segments[place[0]], place[1], column)
            self.post_message(self.Clicked(place[0], position if column >= 0 else None))

    @property
    def _left_of_target(self) -> int:
        return self.size.width - self._widths[1] - 1

    def _position(self, segment: Segment, row: int, column: int) -> int:
        starts = [*line_starts(segment.target, self._widths[1]), len(segment.target) + 1]
        if row + 1 >= len(starts):
            return len(segment.target)
        line = visible(segment.target[starts[row] : starts[row + 1] - 1])
        return starts[row] + min(len(set_cell_size(line, max(column, 0))), len(line))

    def _spans(self, segment: Segment, palette: Palette) -> Spans:
        doubts = doubtful(segment, self._bench.preferences.doubt)
        start = self._provisional(segment)
        provisional = [] if start is None else [(start, len(segment.target), palette.provisional)]
        changes = [] if segment.confirmed else [each for each in segment.reversals if not each.dropped]
        return (
            *provisional,
            *tag_spans(segment.target, palette),
            *((change.start, change.end, palette.changed) for change in changes),
            *((word.start, word.end, palette.doubt) for word in doubts),
            *((*span, palette.faulty) for span in self._bench.warnings.spans(segment)),
        )

    def _editing(self, palette: Palette, live: str) -> tuple[list[Line], Offset]:
        """The current target with its cursor, and with the live words or the completion in front of it."""
        editor, width = self._bench.editor, self._widths[1]
        target, at = editor.segment.target, editor.cursor
        space = " " if target[:at].strip() and not target[:at].endswith(" ") else ""
        extra = space + live if live else self._bench.autocomplete.ghost
        spans = [*self._spans(editor.segment, palette), (*editor.selection, palette.selection)]
        labels = self._bench.corrector.labels
        if labels:  # they may be on the completion too, which is then at the end
            extra = self._bench.corrector.ghost
        spans = [
            (start + len(extra) if start >= at else start, end + len(extra) if end > at else end, style)
            for start, end, style in spans
        ]
        spans.append((at, at + len(extra), palette.ghost))
        if not (editor.selected or live):
            spans.append((at, at + 1, palette.cursor))
        text = target[:at] + extra + target[at:]
        for key, label in labels.items():
            if key_for(text[label.at]) != key:
                text = text[: label.at] + key + text[label.at + 1 :]
            spans.append((label.at, label.at + 1, palette.notice))
        if at == len(text):
            text += " "  # a cell for the cursor
        starts = line_starts(text, width)
        row = bisect_right(starts, at + len(extra) - 1 if live else at) - 1
        return wrapped(painted(text, palette.plain, spans), width), Offset(
            cell_len(text[starts[row] : at]), row
        )

    def _row(self, index: int, palette: Palette, editing: list[Line] | None = None) -> list[Line]:
        segment, (left, right) = self._bench.job.segments[index], self._widths
        source = []
        if left:
            base = palette.strong if editing else palette.muted
            source = _cell(segment.source, base, tag_spans(segment.source, palette), left)
        target = editing or _cell(segment.target, palette.plain, self._spans(segment, palette), right)
        number = f"{index + 1:>{self._gutter - 3}} ", palette.accent if editing else palette.muted
        label, blank = (
            (number, status_mark(self._bench, segment, palette)),
            ((" " * self._gutter, palette.plain),),
        )
        rule = (("│ ", palette.faint),) if left else ()
        return [
            (
                *(blank if row else label),
                *(ours or padded((), left + 1 if left else 0)),
                *rule,
                *(theirs or ()),
            )
            for row, (ours, theirs) in enumerate(zip_longest(source, target))
        ]
