"""Inputs and properties that the public and hidden checks of homework 8 share."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from graders.designs import cone_design, midpoints, random_signs
from slopegrade import as_array, as_number, assert_close, assert_rate


def exact_points(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Points with so few binary digits that a distance of zero is exact, however it is computed."""
    return rng.integers(-(2**22), 2**22, (n, d)) / 2**22


def laplace_gram(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    return np.exp(-np.abs(X[:, None] - Z).sum(axis=2))


def masses(rng: np.random.Generator, n: int) -> np.ndarray:
    weights = rng.uniform(1, 3, n)
    return weights / weights.sum()


def transport_on_a_line(rng: np.random.Generator, n: int, m: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two histograms on [0, 1], and the squared distances between their bins."""
    return masses(rng, n), masses(rng, m), np.subtract.outer(midpoints(n), midpoints(m) ** 1.5) ** 2


def assert_plan(student, reference, a: np.ndarray, b: np.ndarray, C: np.ndarray, epsilon: float) -> None:
    actual, expected = student.sinkhorn_plan(a, b, C, epsilon), reference.sinkhorn_plan(a, b, C, epsilon)
    assert_close(actual, expected, rtol=0, atol=1e-4, what=f"sinkhorn_plan with epsilon = {epsilon:.3g}")


def assert_robust_risk(student, reference, losses: np.ndarray, rho: float) -> None:
    actual, expected = student.chi2_robust_risk(losses, rho), reference.chi2_robust_risk(losses, rho)
    what = f"chi2_robust_risk of {len(losses)} losses with rho = {rho:.3g}"
    assert_close(actual, expected, rtol=0, atol=1e-3 * np.ptp(losses), what=what)


def assert_optimal_penalty(student, reference, ns: Sequence[int], decay: float) -> None:
    """Require the reference's power of n, times any constant."""
    calls, shape = [(n, decay) for n in ns], (len(ns),)
    penalties = as_array(student.kernel_ridge_penalty.map(calls), shape, what="the penalties")
    constants = penalties / as_array(reference.kernel_ridge_penalty.map(calls), shape)
    found = ", ".join(f"{lam:.4g} at n = {n:,}" for n, lam in zip(ns, penalties, strict=True))
    assert np.allclose(constants, constants[0], rtol=1e-3, atol=0), (
        f"With decay = {decay:.3g} your penalty is {found}. That is not the right power of n: its ratio to the "
        f"optimal power should be constant, but goes from {constants[0]:.4g} to {constants[-1]:.4g}."
    )
    assert 0.3 - 1e-6 <= constants[0] <= 3 + 1e-6, (
        f"With decay = {decay:.3g} your constant is {constants[0]:.4g}; it should be between 0.3 and 3."
    )


def assert_interpolation_rate(student, rng: np.random.Generator, d: int, gamma: float, ks: dict[int, int]) -> None:
    """Measure the risk at the tip of a cone, where squared bias and variance both have the Lipschitz rate."""

    def squared_errors(n, replicates):
        designs = [cone_design(rng, n, d) for _ in range(replicates)]
        calls = [(X, 6 * cone + random_signs(rng, n), np.zeros((1, d)), ks[n], gamma) for X, cone in designs]
        answers = student.interpolating_knn.map(calls)
        return [as_array(answer, (1,), what="the result of interpolating_knn")[0] ** 2 for answer in answers]

    assert_rate(squared_errors, list(ks), -2 / (2 + d), replicates=80, label="risk")


def assert_kernel_ridge_rate(student, rng: np.random.Generator, decay: float, exponent: float, replicates: int) -> None:
    """Regress on [0, 1] with a kernel of known spectrum, and a truth that only just belongs to its space."""
    ns = (8, 32, 128)
    answers = student.kernel_ridge_penalty.map([(n, decay) for n in ns])
    penalties = {n: as_number(lam, what="the penalty") for n, lam in zip(ns, answers, strict=True)}
    frequencies = np.arange(128) + 0.5
    # Scaling the kernel with the first penalty cancels the student's constant, so that all constants fare alike.
    eigenvalues = penalties[ns[0]] * (frequencies / 1.5) ** -decay
    coefficients = 3 * frequencies ** (-(decay + 1.02) / 2)

    def eigenfunctions(count):
        return np.sqrt(2) * np.sin(np.pi * np.outer(midpoints(count), frequencies))

    def risks(n, count):
        design, queries = eigenfunctions(n), eigenfunctions(24)
        K, Kq = (design * eigenvalues) @ design.T, (queries * eigenvalues) @ design.T
        responses = design @ coefficients + random_signs(rng, (count, n))
        calls = [((K + K.T) / 2, y, Kq, penalties[n]) for y in responses]
        predictions = [
            as_array(answer, (24,), what="the predictions") for answer in student.kernel_ridge_predict.map(calls)
        ]
        return np.mean((predictions - queries @ coefficients) ** 2, axis=1)

    assert_rate(risks, ns, exponent, replicates=replicates, label="risk")


def assert_mmd_rate(student, rng: np.random.Generator, d: int, h: float) -> None:
    """Compare two narrow Gaussians one bandwidth apart, whose MMD has a closed form."""
    spread = 0.05 * h
    widening = 1 + 2 * (spread / h) ** 2
    truth = 2 * widening ** (-d / 2) * (1 - np.exp(-0.5 / widening))

    def squared_errors(n, replicates):
        X, Z = rng.normal(0, spread, (2, replicates, n, d))
        # The error is nearly linear in the gap between the sample means, which is normal and independent of all else.
        # Setting it to evenly spaced quantiles, the same at every n, keeps the slope and saves most of the replicates.
        law = NormalDist(h, spread * np.sqrt(2 / n))
        gaps = np.array([law.inv_cdf(level) for level in midpoints(replicates)])
        Z[:, :, 0] += (gaps - (Z - X)[:, :, 0].mean(axis=1))[:, None]
        estimates = student.mmd_squared.map([(x, z, h) for x, z in zip(X, Z, strict=True)])
        return (as_array(estimates, (replicates,), what="the estimates") - truth) ** 2

    assert_rate(squared_errors, (4, 8, 16, 32), -0.5, replicates=12, root=True, label="RMSE")
