"""Statistics against textbook values and other methods, and the signing tail against tries drawn one by one."""

import random
import statistics

import pytest
from scipy import stats as reference

from pqpico.analysis.statistics import stats, tail
from pqpico.analysis.statistics.summary import summarise
from tests.runs_made_up import calls, image, make_run, signatures

DSA = image("ml-dsa-44:clean")


def test_a_summary_equals_figures_worked_out_by_hand(tmp_path):
    """The squares about the mean of 5 add up to 32, and Student's t for 7 degrees of freedom is 2.3646."""
    (row,) = summarise(make_run(tmp_path / "run", [DSA], calls(DSA, "keygen", [2, 4, 4, 4, 5, 5, 7, 9])))
    assert (row.n, row.mean, row.median, row.least, row.most) == (8, 5, 4.5, 2, 9)
    assert (row.sd, row.cv_percent) == pytest.approx(((32 / 7) ** 0.5, 20 * (32 / 7) ** 0.5))
    assert (row.mean_low, row.mean_high) == pytest.approx((5 - 1.7875, 5 + 1.7875), abs=1e-4)
    assert (row.median_low, row.median_high, row.p95, row.p99) == (2, 9, None, None)


def test_cache_states_and_message_lengths_are_not_pooled(tmp_path):
    samples = calls(DSA, "verify", [10], msg_bytes=1) + calls(DSA, "verify", [20], msg_bytes=2)
    run = make_run(tmp_path / "run", [DSA], samples + calls(DSA, "verify", [30], msg_bytes=2, cache="cold"))
    assert [(row.mean, row.sd, row.mean_low) for row in summarise(run)] == [(mean, None, None) for mean in (10, 20, 30)]


@pytest.mark.parametrize(
    ("n", "percent", "expected"), [(19, 95, None), (20, 95, 19.05), (99, 99, None), (100, 99, 99.01), (101, 99, 100)]
)
def test_a_percentile_needs_enough_calls(n, percent, expected):
    assert stats.percentile(range(1, n + 1), percent) == (expected and pytest.approx(expected))


@pytest.mark.parametrize(("n", "ranks"), [(5, None), (6, (1, 6)), (9, (2, 8)), (30, (10, 21)), (100, (40, 61))])
def test_the_medians_interval_has_the_ranks_of_the_sign_tests_tables(n, ranks):
    assert stats.median_interval(range(n, 0, -1)) == ranks


def test_the_prediction_bound_is_students():
    """One-sided t at 99% for 4 degrees of freedom is 3.747."""
    assert stats.prediction_bound([1, 2, 3, 4, 5], 99) == pytest.approx(3 + 3.747 * (2.5 * 1.2) ** 0.5, abs=1e-3)


@pytest.mark.parametrize("factor", [1, 1.005, 1.2])
def test_the_two_sample_test_is_welchs(factor):
    rng = random.Random(1)
    old, new = [rng.gauss(100, 3) for _ in range(7)], [rng.gauss(106, 9) for _ in range(19)]
    expected = reference.ttest_ind(new, [factor * value for value in old], equal_var=False, alternative="greater")
    assert stats.chance_of_excess(stats.Estimate.of(new), stats.Estimate.of(old), factor) == pytest.approx(
        expected.pvalue
    )


def test_the_effect_size_is_hedges():
    """The means are 2 apart and each SD is 1. With 4 degrees of freedom, the correction is 0.8."""
    assert stats.effect_size([3, 4, 5], [1, 2, 3]) == pytest.approx(1.6)
    assert (stats.effect_size([3], [1, 2]), stats.effect_size([3, 3], [1, 1])) == (None, None)


@pytest.mark.parametrize(("scheme", "tries"), [("ml-dsa-44", 4.36), ("ml-dsa-65", 5.14), ("ml-dsa-87", 3.91)])
def test_the_chances_give_the_standards_expected_tries(scheme, tries):
    """By NIST's corrections of July 2026 to FIPS 204's table 1, whose first figures left out the hint."""
    chances = tail.chances(scheme)
    assert (sum(chances), 1 / chances.success) == (pytest.approx(1), pytest.approx(tries, abs=0.01))


@pytest.mark.parametrize("noise", [0, 300_000])
def test_a_tail_from_a_hundred_signatures_matches_two_hundred_thousand(noise):
    model = tail.fit(signatures(DSA, 100, seed=1, noise=noise))
    cycles = sorted(sample.cycles for sample in signatures(DSA, 200_000, seed=2, noise=noise))
    assert model.mean == pytest.approx(statistics.fmean(cycles), rel=0.01)
    assert [model.percentile(99), model.percentile(99.9)] == pytest.approx([cycles[198_000], cycles[199_800]], rel=0.03)
    assert model.chance_over(40_500_000) == pytest.approx(
        sum(value > 40_500_000 for value in cycles) / 200_000, rel=0.04
    )


def test_exact_costs_are_recovered_and_too_few_signatures_give_no_tail():
    model = tail.fit(signatures(DSA, 20))
    assert (model.setup, model.z_step, model.r_step, model.h_step) == pytest.approx((4e6, 3e6, 4e6, 5e6))
    assert model.chance_over(8_999_000) == pytest.approx(1)
    assert model.chance_over(9_001_000) == pytest.approx(1 - tail.chances("ml-dsa-44").success)
    assert tail.fit(signatures(DSA, 7)) is None
    assert tail.fit(signatures(DSA, 1) * 30) is None


def test_no_set_up_is_given_where_it_would_be_a_guess():
    uneven = signatures(DSA, 2000, noise=200_000)
    assert tail.fit(uneven).setup == pytest.approx(4e6, rel=0.1)
    assert tail.fit([sample for sample in uneven if "h" not in sample.rejections]).setup is None
