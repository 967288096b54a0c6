"""The reference of homework 6 against SciPy, Chernoff's method and brute force."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.spatial.distance import hamming, pdist

from reference import hw6


@pytest.fixture
def rng():
    return np.random.default_rng(6)


@pytest.mark.parametrize(
    ("n", "t", "variance", "b"), [(30, 0.25, 0.4, 2.0), (500, 0.02, 0.01, 0.7), (1, 1.5, 0.3, 3.0)]
)
def test_each_bound_is_chernoffs_for_its_cumulant_function(n, t, variance, b):
    def chernoff(cumulant, largest):
        best = optimize.minimize_scalar(lambda s: cumulant(s) - s * t, bounds=(0, largest), options={"xatol": 1e-10})
        return np.exp(n * best.fun)

    assert hw6.hoeffding_bound(n, t, -1, b) == pytest.approx(chernoff(lambda s: s**2 * (b + 1) ** 2 / 8, 50))
    poisson = chernoff(lambda s: variance / b**2 * (np.expm1(s * b) - s * b), 50)
    assert hw6.bennett_bound(n, t, variance, b) == pytest.approx(poisson)
    # Bernstein's bound takes a convenient s in place of the best one.
    s = t / (variance + b * t / 3)
    gamma = np.exp(n * (variance * s**2 / (2 * (1 - s * b / 3)) - s * t))
    assert hw6.bernstein_bound(n, t, variance, b) == pytest.approx(gamma)


@pytest.mark.parametrize("p", [0.01, 0.2, 0.5])
def test_the_bounds_hold_for_binomial_tails(p):
    n = 100
    for count in range(int(n * p) + 1, n + 1):
        t, tail = count / n - p, stats.binom.sf(count - 1, n, p)
        arguments = n, t, p * (1 - p), 1 - p
        assert tail <= hw6.bennett_bound(*arguments) <= hw6.bernstein_bound(*arguments)
        assert tail <= hw6.hoeffding_bound(n, t, 0, 1)


@pytest.mark.parametrize(("n", "delta"), [(1, 0.5), (40, 0.05), (900, 1e-6)])
def test_the_intervals_invert_the_bounds(rng, n, delta):
    x = rng.uniform(-1, 2, n)
    for interval, bound, known in [
        (hw6.hoeffding_interval, hw6.hoeffding_bound, (-1, 2)),
        (hw6.bernstein_interval, hw6.bernstein_bound, (0.75, 1.5)),
    ]:
        low, high = interval(x, *known, delta)
        assert low < high
        assert (low + high) / 2 == pytest.approx(x.mean())
        assert 2 * bound(n, (high - low) / 2, *known) == pytest.approx(delta)


def test_erm_minimises_the_hamming_distance(rng):
    predictions, y = rng.integers(-1, 3, size=(30, 17)), rng.integers(-1, 3, size=17)
    errors = [hamming(row, y) for row in predictions]
    index, error = hw6.finite_class_erm(predictions, y)
    assert error == pytest.approx(min(errors))
    assert errors[index] == min(errors)


def test_a_projected_squared_length_is_chi_squared(rng):
    x, k = rng.normal(size=(1, 9)), 4
    ratios = [np.sum(hw6.random_projection(x, k, rng) ** 2) / np.sum(x**2) for _ in range(3000)]
    assert stats.kstest(ratios, stats.chi2(k, scale=1 / k).cdf).pvalue > 0.01


@pytest.mark.parametrize("scale", [0.2, 3])
def test_distortion_agrees_with_scipys_distances(rng, scale):
    X, Z = rng.normal(size=(12, 6)), scale * rng.normal(size=(12, 3))
    ratios = pdist(Z, "sqeuclidean") / pdist(X, "sqeuclidean")
    assert hw6.pairwise_distortion(X, Z) == pytest.approx(max(ratios.max() - 1, 1 - ratios.min()))


def test_the_operator_norm_is_the_largest_stretch(rng):
    A, angles = rng.normal(size=(5, 2)), np.linspace(0, np.pi, 20_000)
    stretch = np.linalg.norm(A @ [np.cos(angles), np.sin(angles)], axis=0).max()
    assert hw6.operator_norm(A) == pytest.approx(stretch)
    assert hw6.operator_norm(A.T) == pytest.approx(stretch)
