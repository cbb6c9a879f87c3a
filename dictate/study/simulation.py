"""A simulated translator at the real workbench. Every key counts, and only keys reveal the reference."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Prefix

from dictate.audio.files import read_audio
from dictate.evidence.hints import Context
from dictate.language.tokens import bare, tokenize, word_spans
from dictate.speech.assistant import Assistant
from dictate.speech.listener import Utterance
from dictate.study.keystrokes import Fix, Key, fewest_keys, route, wrong_stretches
from dictate.study.manifest import Row
from dictate.study.transcription import written_text
from dictate.workbench.completer import next_word
from dictate.workbench.opening import scratch_job
from dictate.workbench.preferences import Preferences
from dictate.workbench.words import Motion

Figures = dict[str, float | None]
Progress = Callable[[Sequence[Row]], Iterable[Row]]
_WORTH_A_LOOK = 3  # keys that a fix would take by hand, above which the list of alternatives is opened


class _Translator:
    def __init__(
        self, assistant: Assistant, rows: Sequence[Row], preferences: Preferences, learning: bool
    ) -> None:
        setup, sources = assistant.setup, [row.source for row in rows]
        self.assistant, self.language = assistant, setup.target_language
        self.bench = scratch_job(
            sources,
            setup.source_language,
            self.language,
            assistant,
            learning=learning,
            preferences=preferences,
        )
        self.editor, self.counts = self.bench.editor, Counter[str]()
        self.waits: list[float] = []

    @property
    def text(self) -> str:
        return self.editor.segment.target

    def arrive(self, index: int, row: Row) -> None:
        self.assistant.translations(Context(index, row.source), wait=True)
        self.bench.go(index)
        self.bench.aids.poll()
        self.assistant.look_ahead([])  # nobody is pausing for thought, so it would only disturb the timings
        self.bench.settle()

    def press(self, intent: Callable[[], object]) -> None:
        self.counts["keys"] += 1
        intent()
        self.bench.settle()

    def strike(self, key: Key) -> None:
        action, what = key
        self.press(lambda: getattr(self.editor, action)(what))

    def timed(self, work: Callable[[], object]) -> None:
        began = time.perf_counter()
        work()
        self.waits.append(time.perf_counter() - began)

    def p95_ms(self) -> float | None:
        return round(1000 * float(np.percentile(self.waits, 95)), 1) if self.waits else None


def typing(
    assistant: Assistant, rows: Sequence[Row], *, learning: bool = True, progress: Progress = iter
) -> Figures:
    """Type each reference, taking whatever part of the ghost saves keys."""
    typist = _Translator(assistant, rows, Preferences(speech=False, prefill=learning), learning)
    counts, completer = typist.counts, typist.bench.completer
    for index, row in enumerate(progress(rows)):
        typist.arrive(index, row)
        wanted = row.reference
        while not wanted.startswith(typist.text):  # a prefill that does not suit
            typist.strike(("delete", Motion.WORD_LEFT))
        words = {
            start: bare(wanted[start:end]) for start, end in word_spans(wanted) if bare(wanted[start:end])
        }
        counts.update(
            characters=len(wanted), words=len(words), words_right=sum(at < len(typist.text) for at in words)
        )
        while (done := len(typist.text)) < len(wanted):
            typist.timed(lambda: assistant.complete(typist.bench.aids.context()))
            ghost, rest = completer.ghost, wanted[done:]
            fits, word = Prefix.similarity(ghost, rest), next_word(ghost)
            counts["words_right"] += done in words and bare(word) == words[done]
            if ghost and fits == len(ghost):
                counts["words_right"] += sum(done < at < done + fits for at in words)
                typist.press(lambda: completer.accept(whole=True))
            elif min(fits, len(word)) > 1 + max(len(word) - fits, 0):
                typist.press(completer.accept)
                while not wanted.startswith(typist.text):
                    typist.strike(("delete", Motion.LEFT))
            else:
                typist.strike(("type", rest[0]))
        if wanted:
            typist.press(typist.bench.confirm)
    return {
        "ksr": _share(counts["keys"], counts["characters"]),
        "word_accuracy": _share(counts["words_right"], counts["words"]),
        **{name: counts[name] for name in ("keys", "characters", "words_right", "words")},
        "segments": len(rows),
        "completion_p95_ms": typist.p95_ms(),
    }


def correction(
    assistant: Assistant, rows: Sequence[Row], *, learning: bool = True, progress: Progress = iter
) -> Figures:
    """Dictate each recording, and fix its wrong words from left to right. Confirming is free in both counts."""
    fixer = _Translator(assistant, rows, Preferences(prefill=False, keep_audio=False), learning)
    counts, language = fixer.counts, fixer.language
    corrected: dict[str, set[str]] = defaultdict(set)  # by document
    for index, row in enumerate(progress(rows)):
        fixer.arrive(index, row)
        audio, context = read_audio(row.audio), fixer.bench.aids.context()
        fixer.bench.voice.hear(Utterance(context, audio, assistant.recognise(audio, context)))
        fixer.bench.settle()
        fixes = wrong_stretches(fixer.text, row.reference, language)
        counts.update(stretches=len(fixes), keys_plain=len(fewest_keys(fixer.text, len(fixer.text), fixes)))
        counts["stretches_in_alternatives"] += sum(_offered(fixer, fix, row.reference) for fix in fixes)
        wrong = _words_fixed(fixer.text, fixes)
        if recurring := [word for word in tokenize(row.reference) if word in corrected[row.doc]]:
            unlearnt = Context(index, row.source)
            plain = written_text(
                [assistant.recognise(audio, unlearnt)], row.source, assistant.translations(unlearnt), language
            )
            without = _words_fixed(plain, wrong_stretches(plain, row.reference, language))
            counts["recurrences"] += len(recurring)
            counts["wrong_again"] += (wrong & Counter(recurring)).total()
            counts["wrong_again_learning_off"] += (without & Counter(recurring)).total()
        corrected[row.doc].update(wrong)
        _correct(fixer, row.reference)
        if fixer.text.strip():
            fixer.bench.confirm()
    names = (
        "keys",
        "keys_plain",
        "stretches_in_alternatives",
        "stretches",
        "wrong_again",
        "wrong_again_learning_off",
    )
    return {
        "keys_ratio": _share(counts["keys"], counts["keys_plain"]),
        "in_alternatives": _share(counts["stretches_in_alternatives"], counts["stretches"]),
        "repeat_errors": _share(counts["wrong_again"], counts["recurrences"]),
        "repeat_errors_learning_off": _share(counts["wrong_again_learning_off"], counts["recurrences"]),
        **{name: counts[name] for name in (*names, "recurrences")},
        "segments": len(rows),
        "alternatives_p95_ms": fixer.p95_ms(),
    }


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _words_fixed(text: str, fixes: Sequence[Fix]) -> Counter[str]:
    return Counter(
        word
        for fix in fixes
        for word in tokenize(fix.text)
        if word not in tokenize(text[fix.start : fix.end])
    )


def _offered(fixer: _Translator, fix: Fix, reference: str) -> bool:
    """Whether the list at the stretch's first word has the whole fix in its first five. No key is pressed."""
    text, before = fixer.text, len(wrong_stretches(fixer.text, reference, fixer.language))
    options = []
    fixer.timed(
        lambda: options.extend(fixer.bench.corrector.options_at(fix.start + text.startswith(" ", fix.start)))
    )
    results = (Fix(option.start, option.end, option.text).applied(text) for option in options[:5])
    return any(
        len(wrong_stretches(result, reference, fixer.language)) < before
        and _keys_left(result, reference, fixer.language)
        <= _keys_left(fix.applied(text), reference, fixer.language)
        for result in results
    )


def _keys_left(text: str, reference: str, language: str) -> int:
    """The typing that remains, without the moves between stretches."""
    return sum(len(fewest_keys(text, fix.end, [fix])) for fix in wrong_stretches(text, reference, language))


def _correct(fixer: _Translator, reference: str) -> None:
    corrector, editor = fixer.bench.corrector, fixer.editor
    for _ in range(2 * len(reference)):  # each round gains a key, unless a second search undoes it
        if not (fixes := wrong_stretches(fixer.text, reference, fixer.language)):
            return
        fix, approach = min(
            ((fix, _approach(fixer, fix)) for fix in {fixes[0]: 0, fixes[-1]: 0}),
            key=lambda pair: len(pair[1]) + (pair[0] != fixes[0]) * len(fixes),
        )
        text = fixer.text
        for step in approach:
            fixer.press(step)
        if fixer.text != text:
            continue
        if not corrector.choices and len(fewest_keys(text, fix.end, [fix])) >= _WORTH_A_LOOK and text.strip():
            fixer.press(corrector.list_choices)
        left = _keys_left(fixer.text, reference, fixer.language)
        results = [
            Fix(option.start, option.end, option.text).applied(fixer.text) for option in corrector.choices
        ]
        costs = [_keys_left(result, reference, fixer.language) for result in results]
        if costs and min(costs) < left - (min(costs) > left - len(fewest_keys(text, fix.end, [fix]))):
            fixer.press(lambda: corrector.pick(costs.index(min(costs)) + 1))  # noqa: B023
        elif fixer.text == text:
            _by_hand(fixer, fix)


def _approach(fixer: _Translator, fix: Fix) -> list[Callable[[], object]]:
    """The keys that reach a stretch: the marks can be seen, so the jumps to each can be counted."""
    corrector, editor, text = fixer.bench.corrector, fixer.editor, fixer.text

    def walk(cursor: int) -> list[Callable[[], object]]:
        keys = min((route(text, cursor, at) for at in range(fix.start, fix.end + 1)), key=len)
        return [lambda motion=motion: editor.move(motion) for _, motion in keys]  # type: ignore[misc]

    doubts = corrector.doubts
    ahead = sum(word.start < editor.selection[1] for word in doubts)
    ways = [walk(editor.cursor)]
    for n, word in enumerate(doubts):
        forwards, backwards = (
            (n - ahead) % len(doubts) + 1,
            (sum(w.start < editor.selection[0] for w in doubts) - n - 1) % len(doubts) + 1,
        )
        jumps = (
            [corrector.next_doubt] * forwards
            if forwards <= backwards
            else [corrector.previous_doubt] * backwards
        )
        if word.start <= fix.end and fix.start <= word.end:
            return jumps if len(jumps) <= len(ways[0]) + 1 else ways[0]
        if word.end < fix.start:
            ways.append([*jumps, lambda: editor.move(Motion.RIGHT), *walk(word.end)])
    return min(ways, key=len)


def _by_hand(fixer: _Translator, fix: Fix) -> None:
    """Edit the stretch, or type over the selected word if that is quicker. The ghost finishes words."""
    editor, text = fixer.editor, fixer.text
    start, end = editor.selection
    keys = fewest_keys(text, editor.cursor, [fix])
    if editor.selected:
        keys = min(
            (
                [("move", m), *fewest_keys(text, at, [fix])]
                for m, at in ((Motion.LEFT, start), (Motion.RIGHT, end))
            ),
            key=len,
        )
        if (start, end) == (fix.start, fix.end) and fix.text and len(fix.text) <= len(keys):
            keys = [("type", character) for character in fix.text]
    while keys:
        ghost = fixer.bench.completer.ghost if editor.cursor < len(fixer.text) else ""
        if len(ghost) > 1 and keys[: len(ghost)] == [("type", character) for character in ghost]:
            fixer.press(fixer.bench.completer.accept)
            del keys[: len(ghost)]
        else:
            fixer.strike(keys.pop(0))
