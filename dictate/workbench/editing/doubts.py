"""Which recognised words are marked as doubtful."""

from dictate.workbench.segment import Heard, HearingStage, Segment

# The large model makes fewer errors, so a smaller risk is worth a look. With odds this much longer, about
# as many words are marked as after the first pass.
_SETTLED_ODDS = 2.75


def threshold(doubt: float, *, settled: bool) -> float:
    """Return the confidence below which a word is marked, given the `doubt` setting."""
    if not settled:
        return doubt
    return _SETTLED_ODDS * doubt / (_SETTLED_ODDS * doubt + 1 - doubt)


def uncertain(segment: Segment, doubt: float) -> list[Heard]:
    """List the doubtful words that nobody has changed."""
    settled = {n for run in segment.hearings if run.stage is HearingStage.SETTLE for n in run.utterances}
    return [x for x in segment.heard if x.confidence < threshold(doubt, settled=x.utterance in settled)]


def doubtful(segment: Segment, doubt: float) -> list[Heard]:
    """List the marked words. Confirming hides the marks."""
    return [] if segment.confirmed else uncertain(segment, doubt)
