"""Wrong answers to homework 2 that students give, each with its diagnosis."""

import numpy as np

from reference import hw2 as reference
from slopegrade import mistake


@mistake("bias_variance", "a variance that divides by R − 1 instead of R")
def sample_variance(predictions, truth):
    return reference.bias_variance(predictions, truth)[0], predictions.var(axis=0, ddof=1)


@mistake("bias_variance", "a bias that is not squared")
def unsquared_bias(predictions, truth):
    return predictions.mean(axis=0) - truth, predictions.var(axis=0)


@mistake("bias_variance", "squaring each fit's error before averaging, which gives the whole error and not the bias")
def squared_before_averaging(predictions, truth):
    return np.mean((predictions - truth) ** 2, axis=0), predictions.var(axis=0)


@mistake("bias_variance", "a variance taken about the truth instead of the mean prediction")
def variance_about_the_truth(predictions, truth):
    return reference.bias_variance(predictions, truth)[0], np.mean((predictions - truth) ** 2, axis=0)


@mistake("bias_variance", "the variance returned first and the squared bias second")
def pair_swapped(predictions, truth):
    return reference.bias_variance(predictions, truth)[::-1]


@mistake("bias_variance", "averaging over the queries, when each query needs its own two numbers")
def averaged_over_queries(predictions, truth):
    return tuple(term.mean() for term in reference.bias_variance(predictions, truth))


def _responses_by_distance(X, y, Xq, norm=2):
    return y[np.argsort(np.linalg.norm(Xq[:, None] - X, ord=norm, axis=2), axis=1)]


@mistake("knn_predict", "skipping the nearest row, as if each query were one of the training points")
def nearest_skipped(X, y, Xq, k):
    return _responses_by_distance(X, y, Xq)[:, 1 : k + 1].mean(axis=1)


@mistake("knn_predict", "averaging k + 1 neighbours instead of k")
def one_neighbour_too_many(X, y, Xq, k):
    return _responses_by_distance(X, y, Xq)[:, : k + 1].mean(axis=1)


@mistake("knn_predict", "distances that add absolute differences, instead of Euclidean ones")
def manhattan_distance(X, y, Xq, k):
    return _responses_by_distance(X, y, Xq, norm=1)[:, :k].mean(axis=1)


@mistake("knn_predict", "distances measured on the first column alone")
def first_column_only(X, y, Xq, k):
    return reference.knn_predict(X[:, :1], y, Xq[:, :1], k)


@mistake("knn_predict", "standardising the columns before measuring distances")
def standardised_columns(X, y, Xq, k):
    return reference.knn_predict(X / X.std(axis=0), y, Xq / X.std(axis=0), k)


@mistake("knn_epe", "the squared bias divided by k, and no term for the estimate's variance")
def bias_divided_by_k(X, f_values, x0, f_x0, k, sigma):
    return sigma**2 + reference.knn_epe(X, f_values, x0, f_x0, k, 0.0) / k


@mistake("knn_epe", "leaving out the noise of the new response")
def no_irreducible_error(X, f_values, x0, f_x0, k, sigma):
    return reference.knn_epe(X, f_values, x0, f_x0, k, sigma) - sigma**2


@mistake("knn_epe", "treating sigma as the variance, when it is the standard deviation")
def sigma_not_squared(X, f_values, x0, f_x0, k, sigma):
    return reference.knn_epe(X, f_values, x0, f_x0, k, np.sqrt(sigma))


@mistake("knn_epe", "a bias of zero, as if every neighbour had the same true value as x0")
def no_bias(X, f_values, x0, f_x0, k, sigma):
    return sigma**2 + sigma**2 / k


@mistake("knn_epe", "averaging the neighbours' squared errors, instead of squaring their average error")
def neighbours_squared_first(X, f_values, x0, f_x0, k, sigma):
    return sigma**2 + reference.knn_predict(X, (f_values - f_x0) ** 2, x0[None], k)[0] + sigma**2 / k


@mistake("choose_k", "the rule for a twice-differentiable function, not a Lipschitz one", any_constant=True, rtol=0.01)
def rule_for_smoother_functions(n, d):
    return round(n ** (4 / (4 + d)))


@mistake("choose_k", "the square-root rule of thumb, which ignores the dimension", any_constant=True, rtol=0.01)
def square_root_rule(n, d):
    return round(n**0.5)


@mistake("choose_k", "a neighbour distance of (k/n)^d instead of (k/n)^(1/d)", any_constant=True, rtol=0.01)
def distance_exponent_inverted(n, d):
    return round(n ** (2 * d / (2 * d + 1)))


@mistake("choose_k", "a k that is not rounded to a whole number", rtol=1e-12)
def not_rounded(n, d):
    return n ** (2 / (2 + d))


@mistake("choose_k", "a k that is rounded down to zero for tiny samples", rtol=1e-12)
def not_kept_above_zero(n, d):
    return int(0.5 * n ** (2 / (2 + d)))


@mistake("poly_fit", "coefficients listed from the highest power down")
def highest_power_first(x, y, degree):
    return reference.poly_fit(x, y, degree)[::-1]


@mistake("poly_fit", "a polynomial with `degree` coefficients, which is one too few")
def one_power_short(x, y, degree):
    return np.linalg.pinv(np.vander(x, degree, increasing=True)) @ y


@mistake("poly_fit", "a library fit that rescales the powers of x, and so minimises another norm")
def rescaled_powers(x, y, degree):
    return np.polynomial.polynomial.polyfit(x, y, degree, full=True)[0]


@mistake("poly_fit", "a separately fitted intercept, which leaves the constant term out of the norm")
def intercept_outside_the_norm(x, y, degree):
    powers = x[:, None] ** np.arange(1, degree + 1)
    slopes = np.linalg.pinv(powers - powers.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    return np.r_[np.mean(y - powers @ slopes), slopes]


@mistake("poly_fit", "the interpolant of lowest degree, padded with zeros, instead of the one of smallest norm")
def padded_with_zeros(x, y, degree):
    coefficients = reference.poly_fit(x, y, min(degree, len(x) - 1))
    return np.pad(coefficients, (0, degree + 1 - len(coefficients)))


@mistake("gradient_descent", "a gradient that is not divided by n")
def gradient_of_the_sum(X, y, step, iters):
    return reference.gradient_descent(X, y, step * len(y), iters)


@mistake("gradient_descent", "a gradient twice too large: the loss's factor 1/2 cancels the 2")
def gradient_doubled(X, y, step, iters):
    return reference.gradient_descent(X, y, 2 * step, iters)


@mistake("gradient_descent", "one step too few")
def one_step_short(X, y, step, iters):
    return reference.gradient_descent(X, y, step, iters - 1)


@mistake("gradient_descent", "steps that go up the gradient instead of down")
def ascent(X, y, step, iters):
    return reference.gradient_descent(X, y, -step, iters)


@mistake("bagged_variance", "the variance for independent predictors, which ignores the correlation")
def correlation_ignored(sigma2, rho, k):
    return sigma2 / k


@mistake("bagged_variance", "k² covariance terms, when only k(k − 1) pairs are of different predictors")
def diagonal_counted_twice(sigma2, rho, k):
    return rho * sigma2 + sigma2 / k


@mistake("bagged_variance", "counting each pair's covariance once instead of twice")
def pairs_counted_once(sigma2, rho, k):
    return reference.bagged_variance(sigma2, rho / 2, k)


@mistake("bagged_variance", "squaring sigma2, which is already a variance")
def variance_squared(sigma2, rho, k):
    return reference.bagged_variance(sigma2**2, rho, k)
