"""The title bar, the status line and the footer."""

from dictate.documents import tags
from dictate.tui.bindings import Bindings
from dictate.tui.lines import Line, Run, length, spread
from dictate.tui.palette import Palette
from dictate.workbench.bench import ASIDES, Workbench
from dictate.workbench.clock import IDLE, Activity, Times
from dictate.workbench.voice.speech_input import SpeechInput

_METER = "▁▂▃▄▅▆▇"


def minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def title(bench: Workbench, palette: Palette, width: int) -> Line:
    job, info = bench.job, bench.job.info
    right: list[Run] = [(f"{len(job.segments) - job.unconfirmed}/{len(job.segments)} done ", palette.plain)]
    if bench.preferences.suggestions and bench.aids.models.unaided:
        right.insert(0, ("unaided  ", palette.warning))
    if job.trouble:
        right.insert(0, ("NOT SAVED  ", palette.alert))
    pair = f"  {info.source_language} → {info.target_language}"
    left = [
        (f" {info.document[: max(width - length(right) - len(pair) - 3, 0)]}", palette.strong),
        (pair, palette.plain),
    ]
    memory = f"  memory: {bench.library.name}" if bench.library.name else "", palette.muted
    return spread([*left, memory] if length([*left, memory, *right]) < width else left, right, width)


def status(speech_input: SpeechInput, total: Times, palette: Palette, width: int) -> Line:
    job = speech_input.bench.job
    since = job.now() - job.clock.time
    activity = job.clock.present(speech_input.bench.editor.segment.id)
    if speech_input.bench.away in ASIDES:
        activity = Activity.PREPARATION
    elif speech_input.bench.away or since > IDLE:
        activity = Activity.PAUSED
    running = "" if activity is Activity.PAUSED else f" {minutes(since)}"
    right: list[Run] = [(f"{activity.name.lower()}{running}   ", palette.muted)]
    for each in (Activity.DICTATION, Activity.CORRECTION, Activity.TYPING):
        right += [(f"{each} ", palette.muted), (f"{minutes(total.seconds[each])}  ", palette.plain)]
    right += [("TWPM ", palette.muted), (f"{total.twpm:.1f} " if total.twpm else "– ", palette.accent)]
    left = _microphone(speech_input, palette)
    return spread(left, right if length([*left, *right]) < width else right[1:], width)


def _microphone(speech_input: SpeechInput, palette: Palette) -> list[Run]:
    if not speech_input.bench.preferences.speech:
        return [(" Keyboard only", palette.muted)]
    if not (speech_input.listening and speech_input.source):
        return [
            (" ○ ", palette.muted),
            ("Recognising…" if speech_input.busy else "Microphone off", palette.plain),
        ]
    if getattr(speech_input.source, "soundless", False):  # only a microphone can be
        return [(" ● No sound: is the microphone muted or denied?", palette.alert)]
    lit = round(min(speech_input.source.level, 1) * len(_METER))
    state = "Loading…" if speech_input.loading else "Hearing…" if speech_input.busy else "Listening"
    meter = [(_METER[:lit], palette.good), (_METER[lit:], palette.faint)]
    return [(" ● ", palette.alert), (f"{state:<10}", palette.plain), *meter]


def footer(bench: Workbench, bindings: Bindings, palette: Palette, width: int) -> Line:
    """Show the keys that matter now, as many as fit."""

    def keys_of(**actions: str) -> list[tuple[str, str]]:
        labels = ((bindings.label(action).replace("Ctrl+", "^"), what) for action, what in actions.items())
        return [(label, what) for label, what in labels if label]

    segment = bench.editor.segment
    if bench.away == "pause":
        keys = [("Any key", "resume")]
    elif bench.corrector.labels:
        keys = [("1-9", "fix")] if bench.corrector.fixes else []
        keys += [("Letter", "go to that word"), *keys_of(close="close", confirm="confirm")]
    elif bench.corrector.choices:
        keys = [
            ("1-9", "pick"),
            *keys_of(next_doubt="next doubt", replay="replay", close="close", confirm="confirm"),
        ]
    else:
        keys = keys_of(confirm="confirm")
        if bench.preferences.speech:
            keys += keys_of(microphone="mic")
        if bench.corrector.fixes:
            keys.append(("1-9", "fix"))
        if bench.autocomplete.ghost:
            keys += keys_of(take_word="word", take_all="all")
        if bench.corrector.doubts:
            keys += keys_of(next_doubt="doubtful word")
        if bench.warnings.of(segment):
            keys += keys_of(dismiss="dismiss", next_finding="next warning")
        if not segment.confirmed and any(map(str.isdigit, tags.strip(segment.source))):
            keys += keys_of(insert_item="number")
        if "⟦" in segment.source:
            keys += keys_of(tag="tag")
        if segment.heard:
            keys += keys_of(any_word="any word")
        if bench.aids.suggestions:
            keys += keys_of(suggestions="use suggestion")
        keys += keys_of(
            revision="revise", pause="pause", undo="undo", add_term="add term", find="find", summary="summary"
        )
    right = hints(keys_of(help="help", quit="quit"), palette)
    while length(hints(keys, palette)) + length(right) > width and keys:
        keys.pop()
    return spread(hints(keys, palette), right, width)


def hints(keys: list[tuple[str, str]], palette: Palette) -> list[Run]:
    return [run for key, what in keys for run in ((f" {key} ", palette.accent), (f"{what} ", palette.muted))]
