"""Known wrong versions of homework 8."""

import numpy as np

from reference import hw8 as reference
from slopegrade import mistake


@mistake("interpolating_knn", "weights made from squared distances, which doubles gamma")
def squared_distance_weights(X, y, Xq, k, gamma):
    return reference.interpolating_knn(X, y, Xq, k, 2 * gamma)


@mistake("interpolating_knn", "weights of one over the distance, whatever gamma is")
def gamma_ignored(X, y, Xq, k, gamma):
    return reference.interpolating_knn(X, y, Xq, k, 1)


@mistake("interpolating_knn", "a weighted mean of all the rows instead of the k nearest")
def all_rows_weighted(X, y, Xq, k, gamma):
    return reference.interpolating_knn(X, y, Xq, len(X), gamma)


@mistake("interpolating_knn", "k + 1 neighbours instead of k")
def one_neighbour_too_many(X, y, Xq, k, gamma):
    return reference.interpolating_knn(X, y, Xq, k + 1, gamma)


@mistake("interpolating_knn", "a search that skips a row that equals the query, so that the fit does not interpolate")
def equal_row_skipped(X, y, Xq, k, gamma):
    others = np.any(Xq[:, None] != X, axis=2)
    return [
        reference.interpolating_knn(X[kept], y[kept], query[None], k, gamma)[0]
        for query, kept in zip(Xq, others, strict=True)
    ]


@mistake("interpolation_variance_factor", "a distance R that is uniform on [0, 1], which holds only when d = 1")
def uniform_radius(d, gamma):
    return reference.interpolation_variance_factor(1, np.float64(gamma))


@mistake("interpolation_variance_factor", "a denominator that is not squared")
def denominator_not_squared(d, gamma):
    return (d - gamma) / (d - 2 * gamma)


@mistake("interpolation_variance_factor", "a density of R that does not integrate to 1")
def density_not_normalised(d, gamma):
    return d * reference.interpolation_variance_factor(d, gamma)


@mistake("gaussian_gram", "an exponent that divides by h² instead of 2h²")
def two_missing(X, Z, h):
    return reference.gaussian_gram(X, Z, h) ** 2


@mistake("gaussian_gram", "h used as a variance, without being squared")
def bandwidth_not_squared(X, Z, h):
    return reference.gaussian_gram(X, Z, np.sqrt(h))


@mistake("gaussian_gram", "a kernel normalised to be a density")
def normalised_kernel(X, Z, h):
    return reference.gaussian_gram(X, Z, h) / (np.sqrt(2 * np.pi) * h) ** X.shape[1]


@mistake("gaussian_gram", "a distance that is not squared")
def distance_not_squared(X, Z, h):
    return np.exp(-np.linalg.norm(X[:, None] - Z, axis=2) / (2 * h**2))


@mistake("kernel_ridge_predict", "a penalty added to the sum of squared residuals instead of their mean")
def penalty_not_scaled(K, y, Kq, lam):
    return reference.kernel_ridge_predict(K, y, Kq, lam / len(y))


@mistake("kernel_ridge_predict", "a penalty scaled by the number of queries instead of the number of training points")
def scaled_by_queries(K, y, Kq, lam):
    return reference.kernel_ridge_predict(K, y, Kq, lam * len(Kq) / len(y))


@mistake("kernel_ridge_predict", "a penalty added to every entry of K instead of its diagonal")
def penalty_everywhere(K, y, Kq, lam):
    return Kq @ np.linalg.lstsq(K + len(y) * lam, y)[0]


@mistake("kernel_ridge_predict", "a fit to centred responses, although the model has no intercept")
def responses_centred(K, y, Kq, lam):
    return y.mean() + reference.kernel_ridge_predict(K, y - y.mean(), Kq, lam)


@mistake("effective_dimension", "the eigenvalues of K instead of those of K/n")
def eigenvalues_not_scaled(K, lam):
    return reference.effective_dimension(K, lam / len(K))


@mistake(
    "effective_dimension", "the diagonal of K in place of its eigenvalues, as dividing matrices entry by entry gives"
)
def diagonal_for_eigenvalues(K, lam):
    return reference.effective_dimension(np.diag(np.diag(K)), lam)


@mistake(
    "kernel_ridge_penalty", "the exponent for smoothness s, with the decay b = 2s put in place of s", any_constant=True
)
def decay_as_smoothness(n, decay):
    return reference.kernel_ridge_penalty(n, 2 * decay)


@mistake(
    "kernel_ridge_penalty", "one over the best effective dimension, rather than the best penalty", any_constant=True
)
def bandwidth_exponent(n, decay):
    return n ** (-1 / (decay + 1))


@mistake("kernel_ridge_penalty", "a penalty that grows with n: the exponent's sign is flipped", any_constant=True)
def growing_penalty(n, decay):
    return 1 / reference.kernel_ridge_penalty(n, decay)


def _grams(X, Z, h):
    return reference.gaussian_gram(X, X, h), reference.gaussian_gram(Z, Z, h), reference.gaussian_gram(X, Z, h)


@mistake("mmd_squared", "the biased estimate, which also pairs each observation with itself")
def biased_estimate(X, Z, h):
    within_x, within_z, across = _grams(X, Z, h)
    return within_x.mean() + within_z.mean() - 2 * across.mean()


@mistake("mmd_squared", "sums without the diagonal that still divide by n² and m²")
def divided_by_all_pairs(X, Z, h):
    within_x, within_z, across = _grams(X, Z, h)
    return within_x.mean() - 1 / len(X) + within_z.mean() - 1 / len(Z) - 2 * across.mean()


@mistake("mmd_squared", "a cross term without its factor 2")
def cross_term_once(X, Z, h):
    return reference.mmd_squared(X, Z, h) + reference.gaussian_gram(X, Z, h).mean()


@mistake("mmd_squared", "an estimate clipped at zero, which is no longer unbiased")
def clipped_at_zero(X, Z, h):
    return max(reference.mmd_squared(X, Z, h), 0)


@mistake("chi2_robust_risk", "the formula for small rho used at every rho, which allows negative weights", rtol=1e-3)
def negative_weights(losses, rho):
    return losses.mean() + np.sqrt(rho) * losses.std()


@mistake("chi2_robust_risk", "a divergence with a factor 1/2, which doubles rho", rtol=1e-3)
def radius_doubled(losses, rho):
    return reference.chi2_robust_risk(losses, 2 * rho)


@mistake("chi2_robust_risk", "a constraint that sums over the losses without dividing by n", rtol=1e-3)
def constraint_not_averaged(losses, rho):
    return reference.chi2_robust_risk(losses, rho / len(losses))


@mistake("chi2_robust_risk", "a search for eta that never goes below the smallest loss", rtol=1e-3)
def search_too_narrow(losses, rho):
    if losses.mean() - losses.std() / np.sqrt(rho) > losses.min():
        return reference.chi2_robust_risk(losses, rho)
    return losses.min() + np.sqrt((1 + rho) * np.mean((losses - losses.min()) ** 2))


@mistake("sinkhorn_plan", "costs multiplied by epsilon instead of divided by it", rtol=1e-3)
def epsilon_inverted(a, b, C, epsilon):
    return reference.sinkhorn_plan(a, b, C, 1 / epsilon)


@mistake("sinkhorn_plan", "costs divided by the largest one, instead of used as given", rtol=1e-3)
def costs_rescaled(a, b, C, epsilon):
    return reference.sinkhorn_plan(a, b, C / C.max(), epsilon)


@mistake(
    "sinkhorn_plan", "a single round: the sums that were just fixed are always right, so test the others", rtol=1e-3
)
def single_round(a, b, C, epsilon):
    plan = np.exp(-C / epsilon)
    plan *= (a / plan.sum(axis=1))[:, None]
    return plan * b / plan.sum(axis=0)
