"""Known wrong versions of homework 1."""

import numpy as np

from reference import hw1 as reference
from slopegrade import mistake


@mistake("pinball_loss", "a loss with alpha and 1 - alpha on the wrong sides")
def sides_swapped(y, pred, alpha):
    return reference.pinball_loss(y, pred, 1 - alpha)


@mistake("pinball_loss", "the sum of the losses instead of their mean")
def summed_losses(y, pred, alpha):
    return len(y) * reference.pinball_loss(y, pred, alpha)


@mistake("pinball_loss", "a loss that is negative when the prediction is too high")
def negative_overshoot(y, pred, alpha):
    return np.mean(np.where(y > pred, alpha, 1 - alpha) * (y - pred))


@mistake("best_constant", "a quantile interpolated between two data points, which does not minimise the pinball loss")
def interpolated_quantile(y, loss, alpha=0.5):
    return np.quantile(y, alpha) if loss == "pinball" else reference.best_constant(y, loss)


@mistake("best_constant", "the minimiser at level 1 - alpha instead of alpha")
def opposite_level(y, loss, alpha=0.5):
    return reference.best_constant(y, loss, 1 - alpha)


@mistake("best_constant", "a level of one half for the pinball loss, whatever alpha is")
def alpha_ignored(y, loss, alpha=0.5):
    return reference.best_constant(y, loss)


@mistake("best_constant", "an absolute loss that depends on alpha, which only the pinball loss should use")
def absolute_uses_alpha(y, loss, alpha=0.5):
    return reference.best_constant(y, "pinball" if loss == "absolute" else loss, alpha)


@mistake("best_constant", "a rank that counts from 1, used as an index that counts from 0")
def rank_as_index(y, loss, alpha=0.5):
    index = min(int(np.ceil(len(y) * alpha)), len(y) - 1)
    return np.sort(y)[index] if loss == "pinball" else reference.best_constant(y, loss)


@mistake("best_linear_predictor", "the slopes of a fit with an intercept, or of a fit to centred data")
def intercept_fitted(X, y):
    return reference.best_linear_predictor(X - X.mean(axis=0), y - y.mean())


@mistake("best_linear_predictor", "a separate fit for each column, which ignores their correlation")
def one_column_at_a_time(X, y):
    return X.T @ y / np.sum(X**2, axis=0)


@mistake("best_linear_predictor", "normal equations in which only the matrix is divided by n")
def one_side_averaged(X, y):
    return len(y) * reference.best_linear_predictor(X, y)


@mistake("studentized_mean", "a variance that divides by n - 1 instead of n")
def bessel_correction(x, mu):
    return np.sqrt(len(x)) * (x.mean() - mu) / x.std(ddof=1)


@mistake("studentized_mean", "dividing by the variance instead of the standard deviation")
def divided_by_variance(x, mu):
    return reference.studentized_mean(x, mu) / x.std()


@mistake("studentized_mean", "a spread measured about mu instead of the sample mean")
def spread_about_mu(x, mu):
    return np.sqrt(len(x)) * (x.mean() - mu) / np.sqrt(np.mean((x - mu) ** 2))


@mistake("studentized_mean", "a statistic without the factor √n")
def root_n_missing(x, mu):
    return (x.mean() - mu) / x.std()


@mistake("monte_carlo_mean", "an evenly spaced grid instead of random draws")
def even_grid(f, n, rng):
    return np.mean(f(np.linspace(0, 1, n)))


@mistake("monte_carlo_mean", "f at the mean of the draws, instead of the mean of f")
def f_of_the_mean(f, n, rng):
    return f(rng.random(n).mean())


@mistake("monte_carlo_mean", "normal draws instead of uniform ones")
def normal_draws(f, n, rng):
    with np.errstate(invalid="ignore"):
        return np.mean(f(rng.normal(size=n)))


@mistake("monte_carlo_mean", "a loop that makes only n - 1 draws")
def one_draw_short(f, n, rng):
    return np.sum(f(rng.random(n - 1))) / n


@mistake("nn_distance", "the neighbour after the k-th: k counts from 1, but indices count from 0")
def next_neighbour(X, Xq, k):
    return reference.nn_distance(X, Xq, min(k + 1, len(X)))


@mistake("nn_distance", "squared distances, with no square root")
def squared_distance(X, Xq, k):
    return reference.nn_distance(X, Xq, k) ** 2


@mistake("nn_distance", "the mean of the k smallest distances instead of the k-th")
def mean_of_nearest(X, Xq, k):
    return np.mean([reference.nn_distance(X, Xq, rank) for rank in range(1, k + 1)], axis=0)


@mistake("nn_distance", "a search that skips the rows that equal the query")
def equal_rows_skipped(X, Xq, k):
    return np.concatenate([reference.nn_distance(X[np.any(query != X, axis=1)], query[None], k) for query in Xq])


@mistake("nn_distance_exponent", "a distance of (k/n)^d: it is the ball's volume that goes with the d-th power")
def power_for_root(d):
    return -d


@mistake("nn_distance_exponent", "the exponent of k/n instead of the exponent of n")
def sign_dropped(d):
    return 1 / d


@mistake("nn_distance_exponent", "the exponent of the squared distance")
def exponent_of_the_square(d):
    return -2 / d


@mistake("geometric_margin", "the functional margin, which is not divided by the length of theta")
def functional_margin(X, y, theta, theta0):
    return np.min(y * (X @ theta + theta0))


@mistake("geometric_margin", "an unsigned distance, which hides misclassified points")
def unsigned_distance(X, y, theta, theta0):
    return np.min(np.abs(X @ theta + theta0)) / np.linalg.norm(theta)


@mistake("geometric_margin", "a length that includes theta0")
def intercept_in_the_norm(X, y, theta, theta0):
    return np.min(y * (X @ theta + theta0)) / np.linalg.norm(np.append(theta, theta0))


@mistake("geometric_margin", "dividing by the squared length of theta")
def squared_norm(X, y, theta, theta0):
    return reference.geometric_margin(X, y, theta, theta0) / np.linalg.norm(theta)


@mistake("svm_dual", "multipliers times their labels, which is what libraries store", rtol=1e-2)
def signed_multipliers(X, y):
    return y * reference.svm_dual(X, y)


@mistake("svm_dual", "a dual objective without the factor 1/2", rtol=1e-2)
def half_missing(X, y):
    return reference.svm_dual(X, y) / 2


@mistake("svm_dual", "a soft margin that caps each multiplier at 1, as libraries do by default", rtol=1e-2)
def default_soft_margin(X, y):
    from sklearn.svm import SVC  # slow to import, and only this mistake needs it

    fit, alpha = SVC(kernel="linear").fit(X, y), np.zeros(len(y))
    alpha[fit.support_] = np.abs(fit.dual_coef_[0])
    return alpha
