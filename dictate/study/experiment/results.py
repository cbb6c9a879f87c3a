"""An experiment's figures, and its page."""

import math
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dictate.study import bootstrap
from dictate.study.comparison import Comparison
from dictate.study.experiment.judging import Outcome
from dictate.study.experiment.runner import Run, Trial
from dictate.study.output import Result, Row, Table
from dictate.study.productivity import INDICATIVE, Timing
from dictate.study.report import Records, read_records
from dictate.study.stats import Interval
from dictate.study.wer import Errors, align, words_of

_ERRORS = {"wer": "WER %", "substitutions": "Sub", "deletions": "Del", "insertions": "Ins"}
_ESTIMATE = "WER is an estimate: the references are the confirmed texts, changes of mind included."


def result(run: Run) -> Result:
    project, assumption = _projection(run)
    rows = [_figures(trial, run.trials[0], project) for trial in run.trials]
    speakers, sentences = _speakers(run), _sentences(run)
    name, words = run.trials[0].arm.name, rows[0]["words"]
    notes = [
        f"{len(run.corpus.clips)} clips, {words} words. Gains and paired p-values are against '{name}'.",
        *([_ESTIMATE] if run.corpus.jobs else []),
    ]
    accuracy = {
        "variant": "Variant",
        **_ERRORS,
        "wer_low": "95% from",
        "wer_high": "to",
        "gain_percent": "Gain %",
        "p": "p",
    }
    others = {
        "variant": "Variant",
        "wer_strict": "Strict WER %",
        "oracle_wer": "Oracle WER %",
        "perplexity": "Perplexity",
        "unknown_percent": "Unknown %",
        "seconds": "s a clip",
        "twpm": "TWPM",
    }
    timing = f"Times are medians, and leave out the MT's lists, which took {run.translation_s:.0f} s in all."
    by_speaker = Table(
        "speakers",
        "By speaker",
        {"variant": "Variant", "speaker": "Speaker", "words": "Words"} | _ERRORS,
        speakers,
    )
    tables = [
        Table("errors", "Estimated word errors" if run.corpus.jobs else "Word errors", accuracy, rows, notes),
        Table("more", "Lattice, language model, time and productivity", others, rows, [timing, assumption]),
    ]
    details = [_whole("variants", rows), _whole("sentences", sentences)]
    (tables if len(speakers) > len(rows) else details).append(by_speaker)
    data = {"clips": len(run.corpus.clips), "baseline": name, "wer_estimated": bool(run.corpus.jobs)}
    lists = {
        "variants": rows,
        "speakers": speakers,
        "sentences": sentences,
        "translation_s": run.translation_s,
    }
    return Result(data | lists, tables, run.signature, details, main="variants")


def _whole(name: str, rows: Sequence[Row]) -> Table:
    return Table(name, name.capitalize(), {key: key for key in rows[0]}, rows)


def _error_figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    errors = sum((outcome.errors for outcome in outcomes), Errors())
    return {"wer": errors.rate, **vars(errors)}


def _figures(trial: Trial, baseline: Trial, project: Callable[[float], float | None]) -> Row:
    outcomes, figures = trial.outcomes, _error_figures(trial.outcomes)
    errors, before = ([100 * each.errors.total for each in own.outcomes] for own in (trial, baseline))
    words = [outcome.errors.words for outcome in outcomes]
    interval = bootstrap.ratio_interval(errors, words)
    saved = [theirs - ours for ours, theirs in zip(errors, before, strict=True)]
    compared = trial is not baseline and any(before)
    gains = bootstrap.ratio_interval([100 * each for each in saved], before) if compared else None
    fits = [outcome.fit for outcome in outcomes if outcome.fit]
    tokens = sum(fit.tokens for fit in fits)
    return {
        "variant": trial.arm.name,
        **figures,
        "wer_low": interval.low,
        "wer_high": interval.high,
        "gain_percent": 100 * sum(saved) / sum(before) if compared else None,
        "gain_low": gains and gains.low,
        "gain_high": gains and gains.high,
        "p": None if trial is baseline else bootstrap.paired_ratio(errors, before, words).p,
        "wer_strict": sum((outcome.strict for outcome in outcomes), Errors()).rate,
        "oracle_wer": 100 * sum(outcome.oracle for outcome in outcomes) / sum(words),
        "perplexity": math.exp(-sum(fit.log_probability for fit in fits) / tokens) if tokens else None,
        "unknown_percent": 100 * sum(fit.unknown for fit in fits) / tokens if tokens else None,
        "seconds": statistics.median(outcome.seconds for outcome in outcomes),
        "twpm": project(figures["wer"]),
        "settings": trial.signature,
    }


def _projection(run: Run) -> tuple[Callable[[float], float | None], str]:
    """TWPM at a given WER, and what that rests on."""
    data, jobs = run.definition.data, run.corpus.jobs
    records = read_records([Path(data.timings)]) if data.timings else Records([job.sitting for job in jobs])
    if (measured := Comparison.of(records.counted())).projectable:
        return (
            lambda wer: measured.at_wer(wer).twpm,
            f"TWPM is projected from the subjects' own times. {INDICATIVE}",
        )
    minute = Timing(data.dictation_wpm, dictation_s=60)
    assumed = (
        f"{data.dictation_wpm:g} words a minute before correcting, and {data.seconds_per_error:g} s an error"
    )
    return (
        lambda wer: minute.at_wer(wer, data.seconds_per_error).twpm,
        f"TWPM is indicative: it assumes {assumed}.",
    )


def _speakers(run: Run) -> list[Row]:
    speakers = [clip.speaker for clip in run.corpus.clips]
    return [
        {"variant": trial.arm.name, "speaker": speaker}
        | _error_figures(
            [outcome for outcome, own in zip(trial.outcomes, speakers, strict=True) if own == speaker]
        )
        for trial in run.trials
        for speaker in dict.fromkeys(speakers)
    ]


def _sentences(run: Run) -> list[Row]:
    return [
        {
            "variant": trial.arm.name,
            "id": clip.speech.id,
            "speaker": clip.speaker,
            "source": clip.speech.source,
        }
        | {
            "reference": clip.reference,
            "text": outcome.text,
            **_error_figures([outcome]),
            "oracle_errors": outcome.oracle,
        }
        for trial in run.trials
        for clip, outcome in zip(run.corpus.clips, trial.outcomes, strict=True)
    ]


def write_report(path: Path, run: Run, figures: Result) -> None:
    from dictate.study.page import write_page
    from dictate.study.plots import bars

    rows, language = figures.data["variants"], run.corpus.target_language
    names, intervals = (
        [row["variant"] for row in rows],
        [Interval(row["wer_low"], row["wer_high"]) for row in rows],
    )
    kinds = {
        kind.capitalize(): [100 * row[kind] / row["words"] for row in rows] for kind in list(_ERRORS)[1:]
    }
    plots = [
        bars("Word errors", "Word error rate (%)", names, kinds, intervals),
        bars("Projected productivity", "TWPM", names, {"TWPM": [row["twpm"] for row in rows]}),
    ]
    aligned = [
        row | {"edits": align(words_of(row["reference"], language), words_of(row["text"], language))}
        for row in figures.data["sentences"]
    ]
    write_page(path, "Experiment", figures, plots, "experiment.html", variants=rows, sentences=aligned)
