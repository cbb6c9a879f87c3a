"""`simulate correction`: the keys that fix dictated text, and what learning from the fixes does."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dictate.audio.files import read_audio
from dictate.audio.samples import Samples
from dictate.evidence.context import Context
from dictate.language.normalise import normalise
from dictate.resources.hints import Hints
from dictate.speech.protocol import Burst, Utterance
from dictate.speech.results import Recognition
from dictate.speech.service import ModelService
from dictate.study.manifest import Row
from dictate.study.simulation.fixer import Fixer
from dictate.study.simulation.keystrokes import fewest_keys
from dictate.study.simulation.stretches import is_about_words
from dictate.study.simulation.translator import Figures, Progress, share
from dictate.study.transcription import written_text
from dictate.workbench.preferences import Preferences
from dictate.workbench.segment import HearingStage
from dictate.workbench.voice.voice import Voice

_RATIOS = {
    "keys_ratio": ("keys", "keys_plain"),
    "navigation_ratio": ("keys_navigation", "keys_plain_navigation"),
    "fixing_ratio": ("keys_fixing", "keys_plain_fixing"),
    "in_alternatives": ("stretches_in_alternatives", "stretches"),
    "words_in_alternatives": ("word_stretches_in_alternatives", "word_stretches"),
    "repeat_errors": ("wrong_again", "recurrences"),
    "repeat_errors_learning_off": ("wrong_again_learning_off", "recurrences"),
}
_LEARNING = ("made_wrong_by_learning", "made_right_by_learning", "words")


def correction(
    service: ModelService, rows: Sequence[Row], *, learning: bool = True, progress: Progress = iter
) -> Figures:
    """Dictate each recording, and fix its words, case and punctuation. Confirming is free in both counts."""
    fixer = Fixer(service, rows, Preferences(prefill=False, keep_audio=False, proofread=False), learning)
    counts, language = fixer.counts, fixer.language
    corrected: dict[str, set[str]] = defaultdict(set)  # by document
    voice = Voice(fixer.bench)
    for index, row in enumerate(progress(rows)):
        fixer.arrive(index, row)
        audio, context = read_audio(row.audio), fixer.bench.aids.context()
        first, heard = _hearings(service, audio, context)
        unlearnt = heard
        if context.hints != Hints():
            _, unlearnt = _hearings(service, audio, replace(context, hints=Hints()))
        texts = (
            written_text([each], row.source, service.translations(context), language)
            for each in (heard, unlearnt)
        )
        _count_learning(
            counts, corrected[row.doc], *(normalise(text, language) for text in (row.reference, *texts))
        )
        voice.hear(Utterance(context, audio, first))
        if heard is not first and (run := voice.dictation.provisional(fixer.editor.segment)):
            voice.dictation.rehear(run, heard, HearingStage.SETTLE)
        fixer.bench.settle()
        fixer.reference = row.reference
        _count_stretches(fixer)
        fixer.correct()
        if fixer.text.strip():
            fixer.bench.confirm()
    counted = [name for pair in _RATIOS.values() for name in pair]
    return {
        **{name: share(counts[part], counts[whole]) for name, (part, whole) in _RATIOS.items()},
        **{name: counts[name] for name in (*counted, *_LEARNING)},
        "segments": len(rows),
        "alternatives_p95_ms": fixer.p95_ms(),
    }


def _hearings(service: ModelService, audio: Samples, context: Context) -> tuple[Recognition, Recognition]:
    """Return the first hearing and the settled one. With one pass, they are the same."""
    first = service.recognise(audio, context)
    settled = service.settle([Burst(audio, first)], context) if service.load_second_pass() else None
    return first, settled or first


def _count_stretches(fixer: Fixer) -> None:
    """Count what is wrong, what the lists offer, and the keys of an ordinary editor."""
    counts, text = fixer.counts, fixer.text
    fixes = fixer.wrong(text)
    for action, _ in fewest_keys(text, len(text), fixes):
        counts.update(["keys_plain", "keys_plain_navigation" if action == "move" else "keys_plain_fixing"])
    for fix in fixes:
        names = (
            ["stretches", "word_stretches"] if is_about_words(fix, text, fixer.language) else ["stretches"]
        )
        counts.update(names)
        if fixer.is_offered(fix):
            counts.update(f"{name}_in_alternatives" for name in names)


def _count_learning(
    counts: Counter[str], corrected: set[str], reference: list[str], learnt: list[str], unlearnt: list[str]
) -> None:
    """Compare what was heard with and without learning, and add its wrong words to `corrected`."""
    wrong, wrong_without = _missed(reference, learnt), _missed(reference, unlearnt)
    recurring = {at for at, word in enumerate(reference) if word in corrected}
    counts.update(
        words=len(reference),
        recurrences=len(recurring),
        wrong_again=len(wrong & recurring),
        wrong_again_learning_off=len(wrong_without & recurring),
        made_wrong_by_learning=len(wrong - wrong_without),
        made_right_by_learning=len(wrong_without - wrong),
    )
    corrected.update(reference[at] for at in wrong)


def _missed(reference: list[str], heard: list[str]) -> set[int]:
    """Find the places of the reference's words that were not heard."""
    return {step.src_pos for step in Levenshtein.editops(reference, heard) if step.tag != "insert"}
