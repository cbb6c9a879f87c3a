"""The report's "what if" questions, answered in figures and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dictate.study.comparison import HIGHEST_WER, Comparison, rates
from dictate.study.output import Row, Table
from dictate.study.productivity import INDICATIVE, end_to_end_gain


@dataclass(frozen=True)
class Questions:
    wers: Sequence[float] = ()  # percent
    seconds_per_error: float | None = None
    drafting_share: float = 0.5  # of a keyboard job's time; the dictation study puts it at about half


def answer(comparison: Comparison, questions: Questions) -> tuple[dict[str, Any], list[Table]]:
    """The JSON fields and the tables."""
    data = _figures(comparison, questions)
    tables = [_table("projections", "Projections", comparison, data, questions)]
    if (seconds := questions.seconds_per_error) is not None:
        practised = comparison.practised(seconds)
        figures = _figures(practised, questions)
        data["practised"] = {"seconds_per_error": seconds, **_outcome(practised, questions), **figures}
        title = f"A practised user, at {seconds:g} s an error"
        tables.append(_table("practised", title, practised, figures, questions))
    return data, tables


def _outcome(comparison: Comparison, questions: Questions) -> Row:
    gain, test = comparison.gain, comparison.test
    return {
        "twpm": comparison.twpm,
        "gain_percent": gain,
        "end_to_end_gain_percent": gain and end_to_end_gain(gain, questions.drafting_share),
        "low": test and test.interval.low,
        "high": test and test.interval.high,
        "p": test and test.p,
        "subjects": rates(comparison.dictation),
    }


def _figures(comparison: Comparison, questions: Questions) -> dict[str, Any]:
    unknown = Comparison({}, {})
    return {
        "end_to_end_gain_percent": _outcome(comparison, questions)["end_to_end_gain_percent"],
        "projections": [
            {
                "wer": wer,
                **_outcome(
                    comparison.at_wer(wer) if comparison.projectable or not wer else unknown, questions
                ),
            }
            for wer in questions.wers
        ],
        "break_even_wer": comparison.break_even_wer(),
        "significant_wer": comparison.significant_wer(),
    }


def _table(name: str, title: str, comparison: Comparison, figures: Row, questions: Questions) -> Table:
    columns = {
        "wer": "WER %",
        "twpm": "TWPM",
        "gain_percent": "Gain %",
        "end_to_end_gain_percent": "End to end %",
        "low": "Difference from",
        "high": "to",
        "p": "p",
    }
    asked = questions.wers or comparison.seconds_per_error is not None
    if not asked and comparison.gain is None:
        return Table(name, title, columns, [])
    rows = [{"wer": "as measured", **_outcome(comparison, questions)}, *figures["projections"]]
    return Table(name, title, columns, rows, _explanations(comparison, figures, questions))


def _explanations(comparison: Comparison, figures: Row, questions: Questions) -> list[str]:
    if not comparison.dictation:
        return ["Nothing was dictated, so there is nothing to project."]
    if not comparison.projectable:
        return ["The WER is zero or missing, so the cost of an error is unknown. Give --seconds-per-error."]
    notes = []
    if comparison.gain is not None:
        notes.append(_break_even(comparison, figures["break_even_wer"]))
        if (highest := figures["significant_wer"]) is not None:
            notes.append(f"The gain is significant up to a WER of {highest:.2f}%.")
        elif comparison.test:
            notes.append("The gain is significant at no WER.")
        notes.append(f"The end-to-end gain takes drafting as {questions.drafting_share:.0%} of a typed job.")
    if comparison.seconds_per_error is not None:
        return [
            *notes,
            "These figures are indicative: they assume that every error takes the same time to fix.",
        ]
    if fixed := [subject for subject, timing in comparison.dictation.items() if not timing.scalable]:
        notes.append(f"With a WER that is zero or missing, these stay as measured: {', '.join(fixed)}.")
    return [*notes, INDICATIVE]


def _break_even(comparison: Comparison, wer: float | None) -> str:
    if wer is not None:
        return f"Dictation breaks even with the keyboard at a WER of {wer:.2f}%."
    if comparison.keeps_up_at(HIGHEST_WER):
        return "There is no break-even: dictation keeps up with the keyboard at every WER."
    return "There is no break-even: dictation is slower than the keyboard even without errors."


def verdict(comparison: Comparison) -> list[str]:
    """The measured gain and its test, in words."""
    if comparison.gain is None:
        return ["A gain needs work in both modes."] if comparison.dictation or comparison.keyboard else []
    notes = [f"Gain over the keyboard: {comparison.gain:+.2f}%."]
    if unpaired := sorted(comparison.dictation.keys() ^ comparison.keyboard.keys()):
        notes.append(f"In one mode only, so in its mean but in no test: {', '.join(unpaired)}.")
    if (test := comparison.test) is None:
        return [*notes, "A paired test needs at least two subjects who worked in both modes."]
    interval = f"95% from {test.interval.low:+.2f} to {test.interval.high:+.2f}"
    return [
        *notes,
        f"Paired t-test on {test.pairs} subjects: {test.difference:+.2f} TWPM ({interval}),"
        f" p = {test.p:.2g}, {'' if test.significant else 'not '}significant.",
    ]
