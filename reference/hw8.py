"""Homework 8: advanced topics."""

import numpy as np


def _squared_distances(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    return np.sum((X[:, None, :] - Z[None, :, :]) ** 2, axis=2)


def interpolating_knn(X: np.ndarray, y: np.ndarray, Xq: np.ndarray, k: int, gamma: float) -> np.ndarray:
    """The (m,) means of the k nearest responses, weighted by distance to the power -gamma."""
    squared = _squared_distances(Xq, X)
    nearest = np.argsort(squared, axis=1)[:, :k]
    distances = np.sqrt(np.take_along_axis(squared, nearest, axis=1))
    # Relative to the nearest neighbour's, the weights stay finite: a query on a row gives it 1 and the others 0.
    closeness = np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0)
    return np.average(y[nearest], weights=np.where(closeness > 0, closeness**gamma, 0), axis=1)


def interpolation_variance_factor(d: int, gamma: float) -> float:
    """R has density d r^(d-1) on [0, 1], so the mean of R^(-s) is d / (d - s)."""
    return (d - gamma) ** 2 / (d * (d - 2 * gamma))


def gaussian_gram(X: np.ndarray, Z: np.ndarray, h: float) -> np.ndarray:
    """The (n, m) matrix of Gaussian kernel values between the rows of X and the rows of Z."""
    return np.exp(-_squared_distances(X, Z) / (2 * h**2))


def kernel_ridge_predict(K: np.ndarray, y: np.ndarray, Kq: np.ndarray, lam: float) -> np.ndarray:
    """The (m,) kernel ridge predictions. The gradient vanishes where (K + n lam I) alpha = y."""
    n = len(y)
    return Kq @ np.linalg.solve(K + n * lam * np.eye(n), y)


def effective_dimension(K: np.ndarray, lam: float) -> float:
    """The trace of the matrix that maps y to the kernel ridge fitted values."""
    eigenvalues = np.linalg.eigvalsh(K / len(K))
    return float(np.sum(eigenvalues / (eigenvalues + lam)))


def kernel_ridge_penalty(n: int, decay: float) -> float:
    """The lam at which the squared bias, lam, equals the variance, lam^(-1/decay) / n."""
    return n ** (-decay / (decay + 1))


def _off_diagonal_mean(K: np.ndarray) -> float:
    n = len(K)
    return float(K.sum() - np.trace(K)) / (n * (n - 1))


def mmd_squared(X: np.ndarray, Z: np.ndarray, h: float) -> float:
    """The unbiased estimate of the squared MMD, with the Gaussian kernel of bandwidth h."""
    within = _off_diagonal_mean(gaussian_gram(X, X, h)) + _off_diagonal_mean(gaussian_gram(Z, Z, h))
    return within - 2 * float(gaussian_gram(X, Z, h).mean())


def chi2_robust_risk(losses: np.ndarray, rho: float) -> float:
    """The largest mean loss over reweightings within chi-squared divergence rho of uniform.

    The adversary keeps the k largest losses. Weighting them equally spends part of the budget; the rest tilts their
    weights in proportion to the centred losses. The best k is the largest that leaves no weight negative.
    """
    ordered, n = np.sort(losses), len(losses)
    for k in range(n, 1, -1):
        kept = ordered[-k:]
        tilt = np.sqrt(max(k * (1 + rho) / n - 1, 0))
        if tilt * (kept.mean() - kept[0]) <= kept.std():
            return float(kept.mean() + tilt * kept.std())
    return float(ordered[-1])


def sinkhorn_plan(a: np.ndarray, b: np.ndarray, C: np.ndarray, epsilon: float) -> np.ndarray:
    """The (n, m) entropic optimal transport plan with row sums a and column sums b."""
    gibbs = np.exp(-C / epsilon)
    v = np.ones(len(b))
    for _ in range(100_000):
        u = a / (gibbs @ v)
        v = b / (u @ gibbs)
        if np.max(np.abs(u * (gibbs @ v) - a)) < 1e-9:
            return u[:, None] * gibbs * v
    raise ValueError("The scalings did not converge. Do a and b have the same sum?")
