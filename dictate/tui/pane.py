"""The lower pane: the open list of alternatives, or else what is known about the segment."""

from itertools import zip_longest

from dictate.documents import tags
from dictate.tui.bindings import Bindings
from dictate.tui.lines import Line, Run, hanging, length, on, padded, wrapped
from dictate.tui.palette import Palette
from dictate.workbench.bench import Workbench
from dictate.workbench.editing.aids import Suggestion
from dictate.workbench.events import Origin
from dictate.workbench.segment import Option, Segment
from dictate.workbench.voice.speech_input import SpeechInput

_LABEL = 9  # cells
_REPEATED = "Filled in from the same sentence elsewhere"
_ROWS = 5  # of choices; more go in a second column, if need be without the words that they replace


def pane(
    speech_input: SpeechInput,
    palette: Palette,
    keys: Bindings,
    size: tuple[int, int],
    notice: str,
    source: bool,
) -> list[Line]:
    """A notice covers the last lines. `source` adds the source, for the view that has no column for it."""
    bench, segment = speech_input.bench, speech_input.bench.editor.segment
    width, height = size
    if bench.corrector.choices and bench.corrector.suggesting:
        title, lines = "Press a number to use that translation", _choices(bench, palette, width)
    elif bench.corrector.fixes and bench.corrector.labels:
        title, lines = "Press a number for that fix, or a word's letter", _choices(bench, palette, width)
    elif bench.corrector.choices:
        title, lines = "Press a number, type over the word, or say it again", _choices(bench, palette, width)
    elif bench.preferences.completions > 1 and bench.autocomplete.completions:
        title, lines = "Completions", _completions(bench, palette)
    else:
        filled = "" if segment.confirmed else segment.origins[:1]
        titles = {Origin.REPEATED.value: _REPEATED, Origin.MEMORY.value: bench.aids.lookup.prefill_note}
        usual = "Press a number for that fix, or go on" if bench.corrector.fixes else "Suggestions"
        title = titles.get(filled) or usual
        lines = _aids(bench, palette, keys, width, source) + _models(speech_input, palette, width, notice)
    head = _head(title, _second_pass(speech_input), palette, width)
    foot = wrapped([(notice, palette.plain)], width - 2)[: height - 1] if notice else []
    body = [head, *lines, *[()] * height][: height - len(foot)]
    return body + [on(palette.notice, ((" ", palette.plain), *line), width) for line in foot]


def _head(title: str, state: str, palette: Palette, width: int) -> Line:
    left: list[Run] = [("── ", palette.faint), (title + " ", palette.muted)]
    room = max(width - length(left) - 4, 0)
    right: list[Run] = [(f" {state[:room]} ", palette.muted), ("─", palette.faint)] if state else []
    return (*left, ("─" * (width - length([*left, *right])), palette.faint), *right)


def _second_pass(speech_input: SpeechInput) -> str:
    return "checking with the large model…" if speech_input.settling else speech_input.second_pass.progress


def _reversals(bench: Workbench, palette: Palette, keys: Bindings) -> list[tuple[str, list[Run]]]:
    """Show what a later hearing changed and what was left out. The key stands by the one that it restores."""
    segment = bench.editor.segment
    offer = [(f" {keys.label('put_back')}", palette.accent), (" puts it back", palette.muted)]
    if segment.conflict:
        other = [
            ("The file's translation changed. The other: ", palette.warning),
            (segment.displaced, palette.plain),
        ]
        return [("Differs", [*other, *offer])]
    changed: list[Run] = []
    dropped: list[Run] = []
    for place, reversal in enumerate(bench.corrector.reversals):
        key = [] if place else offer
        gap = "   ", palette.plain
        if not reversal.dropped:
            now = segment.target[reversal.start : reversal.end]
            changed += [(f"{reversal.text} → ", palette.muted), (now, palette.changed), *key, gap]
        elif reversal.confidence < bench.preferences.doubt:
            dropped += [(f"“{reversal.dropped}”?", palette.doubt), *key, gap]
        else:
            dropped += [(f"“{reversal.dropped}”", palette.muted), *key, gap]
    return [("Changed", changed), ("Dropped", dropped)]


def _fixes(bench: Workbench, palette: Palette) -> list[Run]:
    """Put the plausible fixes side by side. A line breaks only between two of them."""
    runs: list[Run] = []
    for number, fix in bench.corrector.fixes.items():
        item = [(f"{number} ", palette.accent), *_choice(bench, fix, palette)]
        runs += [(text.replace(" ", "\N{NO-BREAK SPACE}"), style) for text, style in item]
        runs.append(("   ", palette.plain))
    return runs


def _choices(bench: Workbench, palette: Palette, width: int) -> list[Line]:
    items = [
        [(f" {number} ", palette.accent), *_choice(bench, choice, palette)]
        for number, choice in bench.corrector.numbered.items()
    ]
    for shown in (items, [item[:2] if item[1][1] == palette.strong else item for item in items]):
        column = max(map(length, shown[:_ROWS])) + 3
        if len(shown) > _ROWS and column + max(map(length, shown[_ROWS:])) <= width:
            pairs = zip_longest(shown[:_ROWS], shown[_ROWS:], fillvalue=())
            return [(*padded(left, column), *right) for left, right in pairs]
    return [line for item in items for line in hanging(item[0], item[1:], width)]


def _choice(bench: Workbench, choice: Option, palette: Palette) -> list[Run]:
    old = bench.editor.segment.target[choice.start : choice.end].strip()
    if not choice.text:
        return [("delete ", palette.muted), (old, palette.removed)]
    new = choice.text.strip(), palette.strong
    if bench.corrector.fixes:
        return [(f"{old} → ", palette.muted), new]
    if bench.corrector.suggesting or (" " not in old and bench.editor.selected in old):
        return [new]
    return [new, (f"  for “{old}”" if old else "  added", palette.muted)]


def _completions(bench: Workbench, palette: Palette) -> list[Line]:
    autocomplete, typed = (
        bench.autocomplete,
        bench.editor.segment.target[: bench.editor.cursor].rpartition(" ")[2],
    )
    return [
        ((" ▸ ", palette.accent), (typed, palette.muted), (text, palette.strong))
        if place == autocomplete.highlighted
        else (("   " + typed, palette.muted), (text, palette.plain))
        for place, text in enumerate(autocomplete.completions)
    ]


def _aids(bench: Workbench, palette: Palette, keys: Bindings, width: int, source: bool) -> list[Line]:
    segment = bench.editor.segment
    given = [bench.job.document[part] for part in segment.parts]
    terms: list[Run] = []
    for term in bench.aids.lookup.terms:
        note = f" ({term.note})" if term.note else ""
        terms += [
            (f"{term.source} → ", palette.muted),
            (term.target, palette.strong),
            (note + "   ", palette.muted),
        ]
    missing = set(tags.missing(segment.source, segment.target))
    legend = [entry for entry in given[0].legend if missing.intersection(tags.marks(entry))]
    items: list[tuple[str, list[Run]]] = [
        ("Source", [(segment.source, palette.strong)] if source else []),
        *(("Check", [(warning.message, palette.warning)]) for warning in bench.warnings.of(segment)),
        *_reversals(bench, palette, keys),
        ("Fixes", _fixes(bench, palette)),
        ("Match", [(bench.aids.match_rate, palette.good)] if bench.aids.match_rate else []),
        ("Terms", terms),
        ("Tags", [("  ".join(legend), palette.tag)] if legend else []),
        *(("Note", [(note, palette.plain)]) for part in given for note in part.notes[:2]),
        *note_runs(segment, palette),
    ]
    lines = [
        line
        for label, runs in items
        if runs
        for line in hanging((f" {label:<{_LABEL - 1}}", palette.muted), runs, width)
    ]
    for number, suggestion in enumerate(bench.aids.suggestions, 1):
        lines += _suggestion("" if bench.corrector.fixes else str(number), suggestion, palette, width)
    return lines


def note_runs(segment: Segment, palette: Palette) -> list[tuple[str, list[Run]]]:
    return [(note.kind.capitalize(), [(note.text, palette.plain)]) for note in segment.notes]


def _models(speech_input: SpeechInput, palette: Palette, width: int, notice: str) -> list[Line]:
    """Why the models are of no help, for as long as that lasts."""
    unaided = speech_input.bench.preferences.suggestions and speech_input.bench.aids.models.unaided
    if speech_input.loading and not speech_input.bench.aids.translations:
        return [((" The models are loading. You can already start.", palette.ghost),)]
    states = (("Models", speech_input.failure or speech_input.second_pass.failure), ("Unaided", unaided))
    return [
        line
        for label, why in states
        if why and why not in notice
        for line in hanging((f" {label:<{_LABEL - 1}}", palette.warning), [(why, palette.muted)], width)
    ]


def _suggestion(number: str, suggestion: Suggestion, palette: Palette, width: int) -> list[Line]:
    match = suggestion.match
    label = f" {number:1} {f'{int(match.score * 100)}%' if match else suggestion.label:<{_LABEL - 3}}"
    lines = hanging(
        (label, palette.good if match else palette.tag), [(suggestion.text, palette.plain)], width
    )
    if match and match.score < 1:
        styles = {"same": palette.muted, "removed": palette.removed, "added": palette.added}
        runs: list[Run] = []
        for kind, text in match.differences:
            replaces = kind != "same" and runs and runs[-1][1] is not palette.muted
            runs += [(" " if replaces else "", palette.plain), (text, styles[kind])]
        lines += hanging((" " * _LABEL, palette.plain), runs, width)
    return lines
