"""Styled text as lines of cells. Users' text is never read as markup, nor sent as control characters."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

Run = tuple[str, Style]
Line = tuple[Run, ...]

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029]
_VISIBLE = dict.fromkeys(_CONTROLS, "�") | {ord("\n"): "↵", ord("\t"): "→"}  # one for one, so positions hold
_UNBROKEN = re.compile(r"[^ ]+ *| +")  # a no-break space does not break


def visible(text: str) -> str:
    return text.translate(_VISIBLE)


def painted(text: str, base: Style, spans: Iterable[tuple[int, int, Style]] = ()) -> list[Run]:
    """Later spans paint over earlier ones."""
    styles = [base] * len(text)
    for start, end, style in spans:
        styles[start:end] = [under + style for under in styles[start:end]]
    runs, at = [], 0
    for _, group in groupby(styles, id):
        length = len(list(group))
        runs.append((text[at : at + length], styles[at]))
        at += length
    return runs


def line_starts(text: str, width: int) -> list[int]:
    """Where each line begins when the text is wrapped. One space may hang past the width."""
    starts, used, at, width = [0], 0, 0, max(width, 2)
    for word in _UNBROKEN.findall(visible(text)):
        for piece in chop_cells(word, width) if cell_len(word) > width + word.endswith(" ") else [word]:
            if used and used + cell_len(piece.removesuffix(" ")) > width:
                starts.append(at)
                used = 0
            used, at = used + cell_len(piece), at + len(piece)
    return starts


def wrapped(runs: Sequence[Run], width: int) -> list[Line]:
    text = "".join(part for part, _ in runs)
    spans = list(pairwise(accumulate((len(part) for part, _ in runs), initial=0)))
    return [
        tuple(
            (text[max(start, first) : min(end, last)], style)
            for (first, last), (_, style) in zip(spans, runs, strict=True)
            if first < end and last > start
        )
        for start, end in pairwise([*line_starts(text, width), len(text)])
    ]


def hanging(label: Run, runs: Sequence[Run], width: int) -> list[Line]:
    """Wrapped text that keeps to the right of its label."""
    indent = cell_len(label[0])
    lines = wrapped(runs, width - indent - 1)
    return [(label if row == 0 else (" " * indent, Style()), *line) for row, line in enumerate(lines)]


def length(line: Sequence[Run]) -> int:
    return sum(cell_len(visible(text)) for text, _ in line)


def padded(line: Sequence[Run], width: int) -> Line:
    return (*line, (" " * (width - length(line)), Style()))


def on(background: Style, line: Sequence[Run], width: int) -> Line:
    return tuple((text, background + style) for text, style in padded(line, width))


def spread(left: Sequence[Run], right: Sequence[Run], width: int) -> Line:
    return (*padded(left, width - length(right)), *right)


class Panel(Widget):
    """Shows lines, and repaints only those that have changed."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._shown: list[Line] = []
        self._base = Style()

    @property
    def text(self) -> str:
        return "\n".join(self.render_line(y).text.rstrip() for y in range(self.size.height))

    def show(self, lines: list[Line], base: Style) -> None:
        old, self._shown = self._shown, lines
        if base != self._base:
            self._base = base
            self.refresh()
        elif rows := [y for y in range(self.size.height) if old[y : y + 1] != lines[y : y + 1]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in rows))

    def render_line(self, y: int) -> Strip:
        line = self._shown[y] if y < len(self._shown) else ()
        cells = [Segment(visible(text), self._base + style) for text, style in line if text]
        return Strip(cells).adjust_cell_length(self.size.width, self._base)
