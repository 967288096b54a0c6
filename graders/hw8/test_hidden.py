"""Hidden checks of homework 8."""

from itertools import product

import numpy as np
import pytest

from graders.hw8.designs import (
    assert_interpolation_rate,
    assert_kernel_ridge_rate,
    assert_optimal_penalty,
    assert_plan,
    assert_robust_risk,
    exact_points,
    laplace_gram,
    masses,
    transport_on_a_line,
)
from slopegrade import as_array, assert_close


def kernel_problems(rng):
    """Training and query Gram matrices with a penalty: full rank, low rank, square, and of size one."""
    for n, m, d, lam in [(40, 7, 3, 0.002), (9, 9, 1, 0.3), (6, 1, 2, 4.0), (1, 3, 2, 0.5)]:
        X, Xq = rng.normal(0, 0.7, (n, d)), rng.normal(0, 0.7, (m, d))
        yield laplace_gram(X, X), laplace_gram(Xq, X), lam * rng.uniform(1, 2)
    X, Xq = rng.normal(size=(25, 3)), rng.normal(size=(30, 3))
    yield X @ X.T, Xq @ X.T, rng.uniform(0.05, 0.2)


@pytest.mark.points(6)
@pytest.mark.hint("Use Euclidean distances, not their squares, for any dimension, any gamma and any k from 1 to n.")
def test_singular_weights_varied(student, reference, rng):
    """Weighted predictions are right for other k, gamma and dimensions."""
    cases = [
        (30, 6, 1, 5, 0.3),
        (8, 8, 4, 8, 1.5),
        (25, 1, 9, 1, 1),
        (20, 5, 2, 7, 0),
        (1, 2, 2, 1, 1),
        (300, 3, 3, 90, 3),
    ]
    for n, m, d, k, gamma in cases:
        X, y, Xq = rng.normal(size=(n, d)), rng.normal(5, 1, n), rng.normal(0, 1.5, (m, d))
        call = X, y, Xq, k, gamma * rng.uniform(0.8, 1.2)
        assert_close(student.interpolating_knn(*call), reference.interpolating_knn(*call))


@pytest.mark.points(3)
@pytest.mark.hint(
    "Decide query by query whether it equals a row exactly. A query that is merely close is weighted as usual."
)
def test_interpolation_in_a_mixed_batch(student, reference, rng):
    """Queries on, near and away from the data are all right in one call."""
    for d, k, gamma in [(2, 5, 1.2), (5, 3, 2.5)]:
        X, y = exact_points(rng, 16, d), rng.normal(5, 1, 16)
        sharing_a_coordinate = np.column_stack([X[:2, 0], exact_points(rng, 2, d - 1)])
        Xq = rng.permutation(np.vstack([X[[0, 7, 15]], X[4:6] + 2**-7, sharing_a_coordinate, exact_points(rng, 3, d)]))
        assert_close(student.interpolating_knn(X, y, Xq, k, gamma), reference.interpolating_knn(X, y, Xq, k, gamma))


@pytest.mark.points(3)
@pytest.mark.needs("test_singular_weights", "test_singular_weights_varied")
@pytest.mark.hint("Use every coordinate and all k neighbours, however many there are.")
def test_interpolation_rate_higher_dimension(student, rng):
    """Weighted interpolation has the Lipschitz rate in a higher dimension."""
    assert_interpolation_rate(student, rng, d=4, gamma=0.9, ks={27: 3, 216: 6})


@pytest.mark.points(4)
@pytest.mark.hint("Integrate each power of R against its density. The factor is 1 for equal weights, and never less.")
def test_variance_factor_varied(student, reference, rng):
    """The variance factor is right for other dimensions and gamma."""
    for d, share in [(1, 0.3), (2, 0.4), (7, 0.2), (int(rng.integers(10, 40)), 0.35), (5, 0)]:
        call = d, d * share * rng.uniform(0.8, 1.1)
        assert_close(student.interpolation_variance_factor(*call), reference.interpolation_variance_factor(*call))


@pytest.mark.points(4)
@pytest.mark.hint("The result has a row for each row of X and a column for each row of Z, and equal points give 1.")
def test_gaussian_gram_varied(student, reference, rng):
    """The Gram matrix is right for other shapes and bandwidths."""
    for n, m, d, scale in [(6, 6, 1, 0.2), (4, 9, 7, 5), (1, 4, 3, 1), (5, 1, 2, 1)]:
        X, Z = rng.normal(0, scale, (n, d)), rng.normal(0, scale, (m, d))
        h = scale * np.sqrt(d) * rng.uniform(0.8, 1.6)
        for call in [(X, Z, h), (X, X, h)]:
            assert_close(student.gaussian_gram(*call), reference.gaussian_gram(*call))


@pytest.mark.points(7)
@pytest.mark.hint("Scale lam by the number of training points. Do not centre y, and do not invert K alone.")
def test_kernel_ridge_varied(student, reference, rng):
    """Kernel ridge predictions are right for other kernels, shapes and penalties."""
    for K, Kq, lam in kernel_problems(rng):
        call = K, rng.normal(3, 1, len(K)), Kq, lam
        assert_close(student.kernel_ridge_predict(*call), reference.kernel_ridge_predict(*call))


@pytest.mark.points(4)
@pytest.mark.hint("Sum over all eigenvalues of K/n, some of which may be zero. The result is real, and not rounded.")
def test_effective_dimension_varied(student, reference, rng):
    """The effective dimension is right for other kernels, sizes and penalties."""
    for K, _, lam in kernel_problems(rng):
        assert_close(student.effective_dimension(K, lam), reference.effective_dimension(K, lam))


@pytest.mark.points(4)
@pytest.mark.hint("The exponent depends on the decay. Keep the constant between 0.3 and 3, and do not round or clip.")
def test_penalty_varied(student, reference, rng):
    """The penalty is the right power of n for other decays."""
    for decay in (4.0, rng.uniform(1.1, 1.8), rng.uniform(2.2, 3.8)):
        assert_optimal_penalty(student, reference, (2, int(rng.integers(20, 900)), 10**5, 10**9), decay)


@pytest.mark.points(2)
@pytest.mark.needs("test_kernel_ridge", "test_kernel_ridge_varied", "test_penalty_varied")
@pytest.mark.hint("Faster decay allows a smaller penalty. Use lam as given, with nothing added for stability.")
def test_kernel_ridge_rate_smoother(student, rng):
    """Kernel ridge regression converges faster with a smoother kernel."""
    assert_kernel_ridge_rate(student, rng, decay=4.0, exponent=-4 / 5, replicates=56)


@pytest.mark.points(5)
@pytest.mark.hint("Each of the three averages has its own number of pairs. The result may be negative.")
def test_mmd_varied(student, reference, rng):
    """The MMD estimate is right for other sizes, dimensions and bandwidths."""
    for n, m, d, scale in [(2, 9, 1, 0.3), (20, 6, 6, 4), (8, 8, 3, 1)]:
        X, h = rng.normal(0, scale, (n, d)), scale * np.sqrt(d) * rng.uniform(0.8, 1.5)
        for Z in (rng.normal(scale, scale, (m, d)), X[::-1].copy()):
            # The three averages are of order one, and can nearly cancel.
            assert_close(student.mmd_squared(X, Z, h), reference.mmd_squared(X, Z, h), atol=1e-7)


@pytest.mark.points(3)
@pytest.mark.needs("test_mmd")
@pytest.mark.hint("Leave out a pair only when it is one observation twice, not when two observations are equal.")
def test_mmd_is_unbiased(student, rng):
    """The MMD estimate is unbiased."""
    # Both distributions sit on the same two atoms, so the expectation is an exact sum over all samples.
    atoms, h = np.array([[0.0, 0.0], rng.uniform(0.5, 1.5, 2)]), rng.uniform(0.6, 1.2)
    p, q = (np.array([share, 1 - share]) for share in (rng.uniform(0.6, 0.8), rng.uniform(0.2, 0.4)))
    outcomes = np.array(list(product((0, 1), repeat=5)))
    estimates = student.mmd_squared.map([(atoms[outcome[:3]], atoms[outcome[3:]], h) for outcome in outcomes])
    chances = p[outcomes[:, :3]].prod(axis=1) * q[outcomes[:, 3:]].prod(axis=1)
    truth = 2 * (p[0] - q[0]) ** 2 * (1 - np.exp(-np.sum(atoms**2) / (2 * h**2)))
    assert_close(chances @ as_array(estimates, (len(outcomes),)), truth, what="the expected estimate")


@pytest.mark.points(3)
@pytest.mark.hint(
    "Check the scale of the constraint, with no factor 1/2. The dual's best eta can lie far below the losses."
)
def test_robust_risk_small_ball_varied(student, reference, rng):
    """The robust risk is right for small rho on other losses."""
    for n, centre, scale, rho in [(2, 0, 1, 0.5), (6, -8, 3, 0.12), (30, 2, 1, 0.01), (15, 20, 10, 0.05)]:
        losses = centre + scale * rng.permutation(np.arange(n) + rng.uniform(0, 0.5, n)) / n
        assert_robust_risk(student, reference, losses, rho * rng.uniform(1, 1.4))


@pytest.mark.points(5)
@pytest.mark.hint(
    "Mean plus spread overshoots once a weight reaches zero, and capping it at the largest loss is not enough."
)
def test_robust_risk_large_ball_varied(student, reference, rng):
    """The robust risk is right when some weights are zero."""
    for n, rho in [(8, 1.2), (20, 3), (40, 8), (5, 40)]:
        losses = 3 * rng.permutation(np.arange(n) + rng.uniform(0, 0.5, n)) / n - 1
        assert_robust_risk(student, reference, losses, rho * rng.uniform(1, 1.4))
    tied = rng.permutation(np.repeat([0.0, 1.0, 2.0], [5, 4, 3])) * rng.uniform(1, 2)
    for rho in (1.8, 6.0):
        assert_robust_risk(student, reference, tied, rho)


@pytest.mark.points(4)
@pytest.mark.hint("Use the costs as given. They need not be symmetric, and the masses need not be equal.")
def test_sinkhorn_varied(student, reference, rng):
    """The transport plan is right for other costs and shapes."""
    for n, m, scale in [(5, 5, 1), (2, 7, 20), (12, 3, 0.1)]:
        C = scale * rng.uniform(0, 1, (n, m))
        assert_plan(student, reference, masses(rng, n), masses(rng, m), C, scale * rng.uniform(0.2, 0.4))


@pytest.mark.points(4)
@pytest.mark.hint("Stop on the error of the sums that you did not just fix, rather than after a few rounds.")
def test_sinkhorn_converges(student, reference, rng):
    """The transport plan is accurate when epsilon is small."""
    for n, m in [(7, 7), (10, 6)]:
        assert_plan(student, reference, *transport_on_a_line(rng, n, m), rng.uniform(0.02, 0.025))
