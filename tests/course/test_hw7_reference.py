"""The reference of homework 7 against SciPy, closed forms and brute force."""

from itertools import product

import numpy as np
import pytest
from scipy import fft, optimize, stats
from scipy.spatial.distance import cdist, pdist

from reference import hw7


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def all_signs(n):
    return np.array(list(product([-1.0, 1.0], repeat=n)))


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_kolmogorov_distance_agrees_with_scipy(rng, shift):
    x = np.round(rng.normal(shift, size=40), 1)
    assert hw7.kolmogorov_distance(x, stats.norm.cdf) == pytest.approx(stats.kstest(x, stats.norm.cdf).statistic)


def test_the_band_is_centred_on_scipys_ecdf_and_only_just_covers(rng):
    x, xq = np.round(rng.normal(size=400), 1), np.array([0.5, -0.3, 0.04])
    lower, upper = hw7.dkw_band(x, xq, 0.05)
    assert (lower + upper) / 2 == pytest.approx(stats.ecdf(x).cdf.evaluate(xq))
    eps = (upper[0] - lower[0]) / 2
    assert 0.047 < stats.kstwo.sf(eps, len(x)) <= 0.05
    assert np.array(hw7.dkw_band(x, np.array([-9, 9]), 0.05)) == pytest.approx(np.array([[0, 1 - eps], [eps, 1]]))


def test_finite_complexity_in_closed_form(rng):
    signs = all_signs(6)
    assert hw7.rademacher_finite(signs, signs) == pytest.approx(1)
    assert hw7.rademacher_finite(rng.normal(size=(1, 6)), signs) == pytest.approx(0)
    # The two constants ±1 give the mean distance of a six-step random walk, 15/8, over 6.
    assert hw7.rademacher_finite(np.outer([1, -1], np.ones(6)), signs) == pytest.approx(15 / 48)


@pytest.mark.parametrize("p", [1, 2, np.inf])
def test_linear_complexity_agrees_with_a_search_of_the_ball(rng, p):
    X, signs, angles = rng.normal(size=(5, 2)), all_signs(5), np.linspace(0, 2 * np.pi, 8001)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    weights = 2.5 * directions / np.linalg.norm(directions, ord=p, axis=1, keepdims=True)
    assert hw7.rademacher_linear(X, signs, 2.5, p) == pytest.approx(hw7.rademacher_finite(weights @ X.T, signs))


def test_the_packing_is_separated_and_an_earlier_member_covers_each_row(rng):
    X = rng.random((80, 3))
    kept = np.array(hw7.greedy_packing(X, 0.3))
    assert pdist(X[kept]).min() > 0.3
    assert ((cdist(X, X[kept]) <= 0.3) & (kept <= np.arange(80)[:, None])).any(axis=1).all()


def test_the_cover_takes_the_fullest_balls_on_a_line():
    assert hw7.greedy_cover(np.arange(10.0)[:, None], 1.5) == [1, 4, 7, 8]


def test_the_cover_is_near_the_smallest(rng):
    X = rng.random((40, 2))
    within = cdist(X, X) <= 0.2
    smallest = optimize.milp(np.ones(40), constraints=optimize.LinearConstraint(within, lb=1), integrality=1).fun
    centres = hw7.greedy_cover(X, 0.2)
    assert within[centres].any(axis=0).all()
    assert len(hw7.greedy_packing(X, 0.4)) <= round(smallest) <= len(centres) <= 1.5 * smallest


def test_the_series_is_a_truncated_cosine_transform_of_the_histogram(rng):
    cells, terms = 32, 7
    grid, counts = (np.arange(cells) + 0.5) / cells, rng.integers(5, size=cells)
    x = np.repeat(grid, counts)
    transform = fft.dct(counts / counts.mean(), norm="ortho")[:terms]
    assert hw7.series_coefficients(x, terms) == pytest.approx(transform / np.sqrt(cells))
    assert hw7.series_density(x, grid, terms) == pytest.approx(fft.idct(transform, n=cells, norm="ortho"))


@pytest.mark.parametrize("m", [1, 1.5, 3])
def test_the_number_of_terms_minimises_the_risk_bound(m):
    candidates = np.arange(1.0, 20_000)
    for n in (10, 10**6, 10**12):
        best = candidates[np.argmin(candidates / n + candidates ** (-2 * m) / (2 * m))]
        assert abs(hw7.series_terms(n, m) - best) <= 1
