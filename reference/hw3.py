"""Homework 3: histograms, kernel density estimates and local regression."""

import numpy as np


def histogram_density(X: np.ndarray, Xq: np.ndarray, bins: int) -> np.ndarray:
    """The share of the data in each query's cell of the unit cube, over the cell's volume."""
    same_cell = np.all(np.floor(Xq * bins)[:, None] == np.floor(X * bins), axis=2)
    return same_cell.mean(axis=1) * bins ** X.shape[1]


def _gaussian_weights(X: np.ndarray, Xq: np.ndarray, h: float) -> np.ndarray:
    """The (m, n) values of exp(−‖q − x‖²/(2h²))."""
    return np.exp(-np.sum((Xq[:, None] - X) ** 2, axis=2) / (2 * h**2))


def kde(X: np.ndarray, Xq: np.ndarray, h: float) -> np.ndarray:
    """The mean, at each query, of Gaussian densities of standard deviation h centred on the rows of X."""
    return _gaussian_weights(X, Xq, h).mean(axis=1) / (2 * np.pi * h**2) ** (X.shape[1] / 2)


def kde_bandwidth(n: int, d: int, beta: float) -> float:
    """The h that balances the squared bias h^(2β) against the variance 1/(n·h^d)."""
    return n ** (-1 / (2 * beta + d))


def mise_exponent(beta: float, d: int) -> float:
    """The exponent of n in h^(2β), at that bandwidth."""
    return -2 * beta / (2 * beta + d)


def higher_order_kernel(u: np.ndarray, order: int) -> np.ndarray:
    """K(u) = Σ φⱼ(0)·φⱼ(u) over j < order, for the orthonormal Legendre polynomials φⱼ = √(j + ½)·Pⱼ on [−1, 1].

    Then ∫K·g = g(0) for every polynomial g of degree below `order`, which is what the moment conditions say.
    """
    legendre_at_zero = np.polynomial.legendre.legvander(0.0, order - 1)[0]
    coefficients = (np.arange(order) + 0.5) * legendre_at_zero
    return np.where(np.abs(u) <= 1, np.polynomial.legendre.legval(u, coefficients), 0.0)


def nadaraya_watson(X: np.ndarray, y: np.ndarray, Xq: np.ndarray, h: float) -> np.ndarray:
    """The Gaussian-weighted mean of y at each query. The kernel's normalising constant cancels."""
    weights = _gaussian_weights(X, Xq, h)
    return weights @ y / weights.sum(axis=1)


def local_polynomial(x: np.ndarray, y: np.ndarray, xq: np.ndarray, h: float, degree: int) -> np.ndarray:
    """The value at each query of the polynomial fitted there by weighted least squares."""
    return smoother_matrix(x, xq, h, degree) @ y


def smoother_matrix(x: np.ndarray, xq: np.ndarray, h: float, degree: int) -> np.ndarray:
    """The (m, n) matrix with rows e₀ᵀ(BᵀWB)⁻¹BᵀW, where B holds the powers of (x − q)/h and W the weights.

    In that basis the fit's value at q is its intercept. The pseudo-inverse of √W·B is steadier than inverting BᵀWB.
    """
    root_weights = np.sqrt(_gaussian_weights(x[:, None], xq[:, None], h))
    powers = ((x - xq[:, None]) / h)[:, :, None] ** np.arange(degree + 1)
    return np.linalg.pinv(root_weights[:, :, None] * powers)[:, 0] * root_weights
