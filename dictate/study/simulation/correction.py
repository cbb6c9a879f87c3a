"""`simulate correction`: the keys that fix dictated text, and what learning from the fixes does."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dictate.audio.files import read_audio
from dictate.language.normalise import normalise
from dictate.resources.hints import Hints
from dictate.speech.service import ModelService
from dictate.study.manifest import Row
from dictate.study.simulation.fixer import Fixer
from dictate.study.simulation.keystrokes import fewest_keys
from dictate.study.simulation.stretches import is_about_words
from dictate.study.simulation.translator import Figures, Progress, share
from dictate.study.transcription import written_text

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
    fixer = Fixer(service, rows, learning=learning)
    counts = fixer.counts
    corrected: dict[str, set[str]] = defaultdict(set)  # by document
    for index, row in enumerate(progress(rows)):
        audio = read_audio(row.audio)
        context, heard = fixer.dictate(index, row, audio)
        unlearnt = heard
        if context.hints != Hints():
            _, unlearnt = fixer.hearings(audio, replace(context, hints=Hints()))
        translations, language = service.translations(context), fixer.language
        texts = (written_text([each], row.source, translations, language) for each in (heard, unlearnt))
        _count_learning(
            counts, corrected[row.doc], *(normalise(text, language) for text in (row.reference, *texts))
        )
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
