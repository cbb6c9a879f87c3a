from dataclasses import replace

import pytest

from dictate.workbench.editing.doubts import doubtful
from dictate.workbench.segment import Heard, Hearing, HearingStage, Segment


@pytest.mark.parametrize(
    ("stage", "doubt", "marked"),
    [(HearingStage.FIRST, 0.85, 1), (HearingStage.SETTLE, 0.85, 2), (HearingStage.SETTLE, 0, 0)],
)
def test_a_smaller_risk_is_marked_after_the_second_pass(stage, doubt, marked):
    words = tuple(Heard(2 * at, 2 * at + 1, sure, 7, (0, 1)) for at, sure in enumerate((0.1, 0.9, 0.97)))
    segment = Segment(1, "a b c", "a b c", heard=words, hearings=(Hearing((7,), stage, "a b c", "a b c"),))
    assert doubtful(segment, doubt) == list(words[:marked])
    assert not doubtful(replace(segment, confirmed=True), doubt)
