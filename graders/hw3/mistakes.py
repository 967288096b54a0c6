"""Wrong answers to homework 3 that students give, each with its diagnosis."""

import numpy as np

from reference import hw3 as reference
from slopegrade import mistake


@mistake("histogram_density", "each cell's share of the data, not divided by the cell's volume")
def share_not_density(X, Xq, bins):
    return reference.histogram_density(X, Xq, bins) / bins ** X.shape[1]


@mistake("histogram_density", "dividing by a cell's side h instead of its volume h^d")
def side_for_volume(X, Xq, bins):
    return reference.histogram_density(X, Xq, bins) / bins ** (X.shape[1] - 1)


@mistake("histogram_density", "`bins` edges on each axis, which makes one bin too few")
def bins_taken_for_edges(X, Xq, bins):
    return reference.histogram_density(X, Xq, max(bins - 1, 1))


@mistake("histogram_density", "a product of one-dimensional histograms, which assumes that the axes are independent")
def product_of_marginals(X, Xq, bins):
    return np.prod([reference.histogram_density(X[:, [j]], Xq[:, [j]], bins) for j in range(X.shape[1])], axis=0)


@mistake("histogram_density", "counts taken in bins that span the data's range instead of the unit cube")
def bins_over_the_data(X, Xq, bins):
    densities, _ = np.histogramdd(X, bins=bins, density=True)
    return densities[tuple((Xq * bins).astype(int).T)]


@mistake("kde", "a kernel scaled by 1/h instead of 1/h^d")
def scaled_by_h(X, Xq, h):
    return reference.kde(X, Xq, h) * h ** (X.shape[1] - 1)


@mistake("kde", "the one-dimensional constant 1/√(2π) used in every dimension")
def one_dimensional_constant(X, Xq, h):
    return reference.kde(X, Xq, h) * (2 * np.pi) ** ((X.shape[1] - 1) / 2)


@mistake("kde", "treating h as the kernel's variance, when it is the standard deviation")
def bandwidth_as_variance(X, Xq, h):
    return reference.kde(X, Xq, np.sqrt(h))


@mistake("kde", "a Gaussian that lacks the factor 1/2 in its exponent")
def kde_without_the_half(X, Xq, h):
    return reference.kde(X, Xq, h / np.sqrt(2)) / 2 ** (X.shape[1] / 2)


@mistake("kde", "a sum of the bumps that is not divided by n")
def sum_of_bumps(X, Xq, h):
    return reference.kde(X, Xq, h) * len(X)


@mistake("kde", "the logarithm of the density, which is what scikit-learn's estimator returns")
def log_density(X, Xq, h):
    return np.log(reference.kde(X, Xq, h))


@mistake("kde_bandwidth", "the one-dimensional rule used in every dimension", any_constant=True)
def bandwidth_ignores_dimension(n, d, beta):
    return reference.kde_bandwidth(n, 1, beta)


@mistake("kde_bandwidth", "the rule for smoothness 2 used whatever beta is", any_constant=True)
def bandwidth_ignores_smoothness(n, d, beta):
    return reference.kde_bandwidth(n, d, 2)


@mistake("kde_bandwidth", "balancing the bias, instead of its square, against the variance", any_constant=True)
def bandwidth_from_unsquared_bias(n, d, beta):
    return reference.kde_bandwidth(n, d, beta / 2)


@mistake("kde_bandwidth", "an exponent of the wrong sign: the bandwidth should shrink as n grows", any_constant=True)
def bandwidth_grows(n, d, beta):
    return 1 / reference.kde_bandwidth(n, d, beta)


@mistake("mise_exponent", "an exponent of the wrong sign: the MISE falls as n grows")
def positive_exponent(beta, d):
    return -reference.mise_exponent(beta, d)


@mistake("mise_exponent", "the exponent of the MISE's square root")
def root_mise_exponent(beta, d):
    return reference.mise_exponent(beta, d) / 2


@mistake("mise_exponent", "the one-dimensional exponent used in every dimension")
def exponent_ignores_dimension(beta, d):
    return reference.mise_exponent(beta, 1)


@mistake("mise_exponent", "beta and d taken in the opposite order")
def arguments_swapped(beta, d):
    return reference.mise_exponent(d, beta)


@mistake("higher_order_kernel", "the Epanechnikov kernel, which has order 2, used for every order")
def always_epanechnikov(u, order):
    return 0.75 * np.maximum(1 - u**2, 0)


@mistake("higher_order_kernel", "a Gaussian kernel, which is not zero outside [−1, 1]")
def gaussian_kernel(u, order):
    factor = {2: 1, 4: (3 - u**2) / 2, 6: (15 - 10 * u**2 + u**4) / 8}[order]
    return factor * np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi)


@mistake("higher_order_kernel", "a polynomial that is not set to zero outside [−1, 1]")
def not_cut_off(u, order):
    return np.polyval({2: [1 / 2], 4: [-15 / 8, 0, 9 / 8], 6: np.array([945, 0, -1050, 0, 225]) / 128}[order], u)


@mistake("higher_order_kernel", "a kernel that cancels moment `order` too, and so has the next order up")
def order_too_high(u, order):
    return reference.higher_order_kernel(u, order + 2)


@mistake("nadaraya_watson", "dividing by n instead of by the total weight, which estimates f times the density")
def weights_not_normalised(X, y, Xq, h):
    return reference.nadaraya_watson(X, y, Xq, h) * reference.kde(X, Xq, h)


@mistake("nadaraya_watson", "weights that sum to n instead of 1")
def weights_sum_to_n(X, y, Xq, h):
    return reference.nadaraya_watson(X, y, Xq, h) * len(X)


@mistake("nadaraya_watson", "a Gaussian that lacks the factor 1/2 in its exponent")
def mean_without_the_half(X, y, Xq, h):
    return reference.nadaraya_watson(X, y, Xq, h / np.sqrt(2))


@mistake("nadaraya_watson", "squared distances divided by h instead of h²")
def bandwidth_not_squared(X, y, Xq, h):
    return reference.nadaraya_watson(X, y, Xq, np.sqrt(h))


_SQUARED_WEIGHTS = "squared weights, from multiplying both sides by w instead of √w or from a Gaussian without its 1/2"


@mistake("local_polynomial", _SQUARED_WEIGHTS)
def fit_with_squared_weights(x, y, xq, h, degree):
    return reference.local_polynomial(x, y, xq, h / np.sqrt(2), degree)


@mistake("local_polynomial", "a polynomial with `degree` coefficients, which is one too few")
def one_power_short(x, y, xq, h, degree):
    return reference.local_polynomial(x, y, xq, h, max(degree - 1, 0))


@mistake("local_polynomial", "the coefficient of the highest power, instead of the fit's value at the query")
def leading_coefficient(x, y, xq, h, degree):
    return [np.polyfit(x - q, y, degree, w=np.exp(-((x - q) ** 2) / (4 * h**2)))[0] for q in xq]


@mistake("local_polynomial", "the fit's value at 0 instead of at the query, from powers of x that are not centred")
def uncentred_intercept(x, y, xq, h, degree):
    return [np.polyfit(x, y, degree, w=np.exp(-((x - q) ** 2) / (4 * h**2)))[-1] for q in xq]


@mistake("smoother_matrix", "the Nadaraya–Watson weights, whatever the degree")
def degree_ignored(x, xq, h, degree):
    return reference.smoother_matrix(x, xq, h, 0)


@mistake("smoother_matrix", _SQUARED_WEIGHTS)
def matrix_with_squared_weights(x, xq, h, degree):
    return reference.smoother_matrix(x, xq, h / np.sqrt(2), degree)


@mistake("smoother_matrix", "weights that enter the inverted matrix but not the factor that multiplies y")
def weights_applied_once(x, xq, h, degree):
    return reference.smoother_matrix(x, xq, h, degree) * np.exp((x - xq[:, None]) ** 2 / (2 * h**2))


@mistake("smoother_matrix", "the transpose: a row for each data point instead of for each query")
def transposed(x, xq, h, degree):
    return reference.smoother_matrix(x, xq, h, degree).T


@mistake("smoother_matrix", "columns in the order of the sorted data, instead of the order given")
def data_sorted(x, xq, h, degree):
    return reference.smoother_matrix(np.sort(x), xq, h, degree)
