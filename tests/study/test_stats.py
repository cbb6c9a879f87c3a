import pytest

from dictate.study.bootstrap import paired_ratio, ratio_interval
from dictate.study.stats import paired_t, student_p


@pytest.mark.parametrize(
    ("t", "freedom", "p"),
    [
        (12.7062, 1, 0.05),
        (4.3027, 2, 0.05),
        (5.8409, 3, 0.01),
        (2.3646, 7, 0.05),
        (1.6973, 30, 0.1),
        (0, 4, 1),
    ],
)
def test_students_table(t, freedom, p):
    assert student_p(t, freedom) == student_p(-t, freedom) == pytest.approx(p, abs=1e-5)


def test_students_own_sleep_data():
    test = paired_t(
        [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
        [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
    )
    found = (test.difference, test.interval.low, test.interval.high, test.p)
    assert found == pytest.approx((1.58, 0.700114, 2.459886, 0.002833), abs=1e-6)


def test_pairs_without_spread():
    assert paired_t([1], [2]) is None
    assert paired_t([1, 2], [1, 2]).p == 1
    assert paired_t([2, 3], [1, 2]).p == 0


def test_the_bootstrap_agrees_with_the_normal_approximation():
    interval = ratio_interval([1] * 100 + [0] * 300, [1] * 400)
    assert (interval.low, interval.high) == pytest.approx((0.25 - 0.0424, 0.25 + 0.0424), abs=0.005)


def test_three_sentences_prove_nothing_but_thirty_do():
    assert paired_ratio([2] * 3, [1] * 3, [10] * 3).p == pytest.approx(0.25, abs=0.03)
    many = paired_ratio([2] * 30, [1] * 30, [10] * 30)
    assert many.significant and many.difference == 0.1
    assert paired_ratio([1, 2], [1, 2], [5, 5]).p == 1
