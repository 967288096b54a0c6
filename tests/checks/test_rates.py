import numpy as np
import pytest
from scipy.stats import linregress

from slopegrade import assert_between, assert_rate
from slopegrade.checks.rates import observed
from slopegrade.errors import GraderError

NS = (64, 256, 1024, 4096)


def squared_normals(exponent, seed):
    rng = np.random.default_rng(seed)
    return lambda n, replicates: n**exponent * rng.normal(size=replicates) ** 2


def passes(simulate, exponent):
    try:
        return assert_rate(simulate, NS, exponent).passed
    except AssertionError:
        return False


def test_a_right_slope_passes_and_one_off_by_a_fifth_fails():
    assert all(passes(squared_normals(-0.5, seed), -0.5) for seed in range(300))
    assert sum(passes(squared_normals(-0.3, seed), -0.5) for seed in range(300)) == 0


def test_the_fit_is_least_squares_and_its_standard_error_is_the_real_spread():
    rates = [assert_rate(squared_normals(-1, seed), NS, -1, tolerance=1) for seed in range(300)]
    line = linregress(np.log(NS), np.log(rates[0].errors))
    assert (rates[0].slope, rates[0].intercept) == pytest.approx((line.slope, line.intercept))
    spread = np.std([rate.slope for rate in rates])
    assert np.mean([rate.standard_error for rate in rates]) == pytest.approx(spread, rel=0.12)


@pytest.mark.parametrize(
    ("gap", "replicates"), [(0.0, 128), (0.05, 256), (0.08, 512), (0.095, 1024), (0.15, 1024), (1, 128)]
)
def test_replicates_are_added_only_while_the_verdict_is_in_doubt(gap, replicates):
    with observed() as seen:
        verdict = passes(lambda n, count: np.full(count, n ** (gap - 1.0)), -1)
    assert (verdict, seen[0].replicates) == (gap < 0.1, replicates)


def test_root_halves_the_slope():
    assert assert_rate(lambda n, _: [4 / n], NS, -0.5, replicates=1, root=True).errors[0] == pytest.approx(0.25)


@pytest.mark.parametrize(("loss", "words"), [(np.nan, "NaN or infinite at n = 64"), (np.inf, "infinite"), (0, "is 0")])
def test_an_error_with_no_logarithm_fails_clearly(loss, words):
    with pytest.raises(AssertionError, match=words):
        assert_rate(lambda n, replicates: np.full(replicates, loss), NS, -1)


def test_a_wrong_simulation_is_the_graders_fault():
    with pytest.raises(GraderError, match="128 losses"):
        assert_rate(lambda n, replicates: 1 / n, NS, -1)


def test_a_statistic_is_recorded_whether_or_not_it_passes():
    with observed() as seen:
        assert_between(0.95, low=0.9, label="coverage")
        with pytest.raises(AssertionError, match=r"coverage came out as 0\.8; it should be at least 0\.9"):
            assert_between(0.8, low=0.9, label="coverage")
    assert [(each.passed, each.high) for each in seen] == [(True, None), (False, None)]
