"""What the public and the hidden checks of homework 2 share. Students get this file, so it holds no solution."""

import numpy as np

from graders.designs import cone_design, random_signs
from slopegrade import as_number, assert_rate

LOWEST_CONSTANT, HIGHEST_CONSTANT = 0.3, 3.0


def assert_k_follows(student, ns, d, exponent):
    """Require one allowed c for which every k is c·n^exponent, rounded either way and kept in 1..n. Return the ks."""
    ks = [as_number(k, "k") for k in student.choose_k.map([(n, d) for n in ns])]
    for n, k in zip(ns, ks, strict=True):
        assert k.is_integer(), f"choose_k({n}, {d}) is {k}, which is not a whole number."
        assert 1 <= k <= n, f"choose_k({n}, {d}) is {k:.0f}, which is not between 1 and n."

    # Each k confines c to an interval, which is open-ended where k may have been clipped.
    ns, ks = np.array(ns, dtype=float), np.array(ks)
    low = np.max(np.where(ks > 1, ks - 1, 0) / ns**exponent) * (1 - 1e-9)
    high = np.min(np.where(ks < ns, ks + 1, np.inf) / ns**exponent) * (1 + 1e-9)
    slope = np.log(ks[-1] / ks[0]) / np.log(ns[-1] / ns[0])
    assert low <= high, (
        f"For d = {d}, your k goes from {ks[0]:,.0f} at n = {ns[0]:,.0f} to {ks[-1]:,.0f} at n = {ns[-1]:,.0f}, like "
        f"n^{slope:.4f}. Expected one constant times n^{exponent:.4f}, rounded, at every n."
    )
    assert low <= HIGHEST_CONSTANT and high >= LOWEST_CONSTANT, (
        f"For d = {d}, your constant is about {high:.3g}; expected one from {LOWEST_CONSTANT} to {HIGHEST_CONSTANT}."
    )
    return [int(k) for k in ks]


def assert_knn_risk_rate(student, rng, d, exponent):
    """Measure the risk at a cone's tip, with the student's k, as squared bias plus variance.

    One noiseless fit gives the bias, so only the variance is simulated. The noise level is set so that the squared
    bias is about twice the variance whatever the student's constant, which keeps the rounding of k out of the slope.
    """
    ns = (256, 1024, 4096)
    ks = dict(zip(ns, assert_k_follows(student, ns, d, -exponent), strict=True))
    n, k = ns[-1], ks[ns[-1]]
    typical_bias = d / (d + 1) * (k / n) ** (1 / d)
    sigma = typical_bias * np.sqrt(k / 2)

    def risks(n, replicates):
        X, cone = cone_design(rng, n, d)
        responses = [cone, *sigma * random_signs(rng, (replicates, n))]
        fits = student.knn_predict.map([(X, y, np.zeros((1, d)), ks[n]) for y in responses])
        bias, *noises = (as_number(fit, "the prediction at one query") for fit in fits)
        return np.square(bias) + np.square(noises)

    assert_rate(risks, ns, exponent, tolerance=0.12, replicates=48, label="k-NN risk")
