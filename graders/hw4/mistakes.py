"""Wrong versions of homework 4's functions, each with what a student is told when their answers match it."""

import numpy as np

from reference import hw4 as reference
from slopegrade import mistake


@mistake("derivative_kernel", "the kernel for beta = 2 used for every beta, although its third moment is not zero")
def linear_kernel_for_every_beta(u, beta):
    return reference.derivative_kernel(u, 2)


@mistake("derivative_kernel", "a polynomial that is not set to zero outside [-1, 1]")
def kernel_not_cut_off(u, beta):
    return 3 * u / 2 if beta == 2 else (75 * u - 105 * u**3) / 8


@mistake("derivative_kernel", "a kernel of the opposite sign, such as the derivative of a density kernel")
def kernel_of_opposite_sign(u, beta):
    return -reference.derivative_kernel(u, beta)


@mistake("derivative_kernel", "the Epanechnikov kernel, which estimates the density and not its derivative")
def epanechnikov_kernel(u, beta):
    return 0.75 * np.maximum(1 - u**2, 0)


@mistake("derivative_kernel", "a kernel of the right shape, not scaled to have first moment 1")
def kernel_not_normalised(u, beta):
    return (np.abs(u) <= 1) * (u if beta == 2 else 5 * u - 7 * u**3)


@mistake("derivative_kde", "a sum divided by nh, as for a density, instead of nh²")
def divided_by_nh(x, xq, h, kernel):
    return reference.derivative_kde(x, xq, h, kernel) * h


@mistake("derivative_kde", "the kernel applied to the query minus the sample point, instead of the reverse")
def query_minus_sample(x, xq, h, kernel):
    return reference.derivative_kde(-x, -xq, h, kernel)


@mistake("derivative_kde", "a sum that is not divided by the sample size")
def not_divided_by_n(x, xq, h, kernel):
    return reference.derivative_kde(x, xq, h, kernel) * len(x)


@mistake("derivative_kde", "a sum divided by the number of queries instead of the sample size")
def divided_by_query_count(x, xq, h, kernel):
    return reference.derivative_kde(x, xq, h, kernel) * len(x) / len(xq)


@mistake("derivative_kde", "differences that are not divided by h before the kernel is applied")
def differences_not_scaled(x, xq, h, kernel):
    return reference.derivative_kde(x, xq, 1.0, kernel) / h**2


@mistake("derivative_kde", "an estimator that ignores the kernel it is given and uses the one for beta = 2")
def kernel_argument_ignored(x, xq, h, kernel):
    return reference.derivative_kde(x, xq, h, lambda u: reference.derivative_kernel(u, 2))


@mistake("derivative_bandwidth", "the familiar exponent -1/5, which is optimal only for beta = 2", any_constant=True)
def one_fifth_for_every_beta(n, beta):
    return n ** (-1 / 5)


@mistake("derivative_bandwidth", "a balance that takes the bias to be of order beta, not beta - 1", any_constant=True)
def bandwidth_for_a_density_bias(n, beta):
    return n ** (-1 / (2 * beta + 3))


@mistake("derivative_bandwidth", "a balance that takes the variance to be 1/(nh), not 1/(nh³)", any_constant=True)
def bandwidth_for_a_density_variance(n, beta):
    return n ** (-1 / (2 * beta - 1))


@mistake("derivative_bandwidth", "an exponent of the wrong sign, so that the bandwidth grows with n", any_constant=True)
def growing_bandwidth(n, beta):
    return n ** (1 / (2 * beta + 1))


@mistake("derivative_mse_exponent", "the exponent for estimating the density itself, not its derivative")
def exponent_of_the_density(beta):
    return -2 * beta / (2 * beta + 1)


@mistake("derivative_mse_exponent", "the exponent without its minus sign")
def positive_exponent(beta):
    return -reference.derivative_mse_exponent(beta)


@mistake("derivative_mse_exponent", "the exponent of the root mean squared error, which is half that of the MSE")
def exponent_of_the_rmse(beta):
    return reference.derivative_mse_exponent(beta) / 2


@mistake("fit_rate", "the slope between the first and last points, which ignores the others")
def slope_between_the_ends(ns, errors):
    return np.log(errors[-1] / errors[0]) / np.log(ns[-1] / ns[0])


@mistake("fit_rate", "the intercept of the fitted line instead of its slope")
def intercept_for_slope(ns, errors):
    return np.polyfit(np.log(ns), np.log(errors), 1)[1]


@mistake("fit_rate", "a regression of log n on log error, instead of the reverse")
def axes_swapped(ns, errors):
    return reference.fit_rate(errors, ns)


@mistake("fit_rate", "a covariance that divides by one less than the number of points, over a variance that does not")
def mismatched_divisors(ns, errors):
    return np.cov(np.log(ns), np.log(errors))[0, 1] / np.var(np.log(ns))


@mistake("ate_ipw", "the normalised (Hájek) estimate, which divides by each group's total weight instead of n")
def normalised_weights(y, treated, propensity):
    return np.average(y, weights=treated / propensity) - np.average(y, weights=(1 - treated) / (1 - propensity))


@mistake("ate_ipw", "the plain difference of the two groups' means, which ignores the propensities")
def difference_of_means(y, treated, propensity):
    return y[treated == 1].mean() - y[treated == 0].mean()


@mistake("ate_ipw", "weighted outcomes averaged within each group instead of over all n people")
def averaged_within_groups(y, treated, propensity):
    return (y / propensity)[treated == 1].mean() - (y / (1 - propensity))[treated == 0].mean()


@mistake("ate_ipw", "untreated people weighted by the probability of being treated, not of being untreated")
def one_weight_for_both_groups(y, treated, propensity):
    return np.mean((2 * treated - 1) * y / propensity)


@mistake("logistic_mle", "a fit with the ridge penalty that scikit-learn adds by default", rtol=5e-3)
def default_penalty(X, y):
    theta = np.zeros(X.shape[1])
    for _ in range(20):
        p = 1 / (1 + np.exp(-X @ theta))
        theta += np.linalg.solve((X.T * p * (1 - p)) @ X + np.eye(len(theta)), X.T @ (y - p) - theta)
    return theta


@mistake("logistic_mle", "the slopes of a model that also has an intercept", rtol=5e-3)
def intercept_fitted(X, y):
    return reference.logistic_mle(np.column_stack([np.ones(len(X)), X]), y)[1:]


@mistake("logistic_mle", "a single Newton step from zero, with no iteration")
def one_newton_step(X, y):
    return np.linalg.solve(X.T @ X / 4, X.T @ (y - 0.5))


@mistake("logistic_mle", "a model for the probability of class 0 instead of class 1", rtol=5e-3)
def classes_swapped(X, y):
    return reference.logistic_mle(X, 1 - y)
