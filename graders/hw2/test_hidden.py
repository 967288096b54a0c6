"""Homework 2: the checks on private inputs."""

import numpy as np
import pytest

from graders.designs import jittered_grid, random_signs
from graders.hw2.designs import assert_k_follows, assert_knn_risk_rate
from slopegrade import as_array, as_number, assert_between, assert_close


def stretched_cloud(rng, count, d):
    """Points off the origin whose columns differ in scale, so that standardising them changes the neighbours."""
    return 2 + rng.normal(size=(count, d)) * np.linspace(0.5, 2.5, d)


@pytest.mark.points(4)
@pytest.mark.hint("Each row is one fit, and each column one query. The variance divides by R.")
def test_bias_variance_at_other_sizes(student, reference, rng):
    """The decomposition holds for other numbers of fits and queries."""
    for fits, queries in [(3, 11), (60, 5), (7, 7)]:
        truth = rng.normal(scale=3, size=queries)
        predictions = rng.normal(truth + rng.normal(size=queries), rng.uniform(0.2, 3, queries), (fits, queries))
        assert_close(student.bias_variance(predictions, truth), reference.bias_variance(predictions, truth))


@pytest.mark.points(3)
@pytest.mark.hint("The formulas need no special cases: check that yours hold at the smallest R that can occur.")
def test_bias_variance_with_few_fits(student, reference, rng):
    """The decomposition holds when there are very few fits."""
    for fits in (2, 1):
        predictions, truth = rng.normal(size=(fits, 5)), rng.normal(size=5)
        assert_close(student.bias_variance(predictions, truth), reference.bias_variance(predictions, truth))


@pytest.mark.points(5)
@pytest.mark.hint("Use every column, unscaled, in the Euclidean distance.")
def test_knn_in_other_dimensions(student, reference, rng):
    """k-NN is right for other dimensions, sizes and k."""
    for n, m, d, k in [(70, 20, 5, 7), (25, 25, 2, 12), (9, 14, 12, 2), (50, 6, 1, 31)]:
        X, y, Xq = stretched_cloud(rng, n, d), rng.normal(size=n), stretched_cloud(rng, m, d)
        assert_close(student.knn_predict(X, y, Xq, k), reference.knn_predict(X, y, Xq, k))


@pytest.mark.points(5)
@pytest.mark.hint("Reread which k and which queries can occur, and try the extremes.")
def test_knn_at_the_extremes(student, reference, rng):
    """k-NN is right for extreme k and unusual queries."""
    X, y = stretched_cloud(rng, 18, 3), rng.normal(size=18)
    Xq = np.vstack([X[:4], stretched_cloud(rng, 4, 3), 40 * rng.normal(size=(4, 3))])
    for k in (3, 1, 17, 18):
        assert_close(student.knn_predict(X, y, Xq, k), reference.knn_predict(X, y, Xq, k))


@pytest.mark.points(6)
@pytest.mark.hint("The bias compares the neighbours' mean true value with f_x0. Try extreme k and sigma too.")
def test_epe_on_other_designs(student, reference, rng):
    """The expected prediction error is right for other designs, k and noise levels."""
    for n, d, k, sigma in [(60, 5, 9, 0.3), (40, 3, 6, 1.7), (20, 1, 1, 0.6), (10, 2, 10, 3.0), (50, 4, 5, 0.0)]:
        X, f_values = stretched_cloud(rng, n, d), rng.normal(size=n)
        for x0, f_x0 in [(stretched_cloud(rng, 1, d)[0], float(rng.normal())), (X[3], float(f_values[3]))]:
            arguments = X, f_values, x0, f_x0, k, sigma * rng.uniform(0.8, 1.2)
            assert_close(student.knn_epe(*arguments), reference.knn_epe(*arguments))


@pytest.mark.points(4)
@pytest.mark.needs("test_knn", "test_epe")
@pytest.mark.hint(
    "Simulate it yourself: redraw the training noise and the new response, and average the squared error."
)
def test_epe_against_simulation(student, rng):
    """Your formula agrees with the simulated error of your k-NN."""
    queries, k, sigma, fits = 4, 3, rng.uniform(0.5, 2), 150
    # Each query has its own cluster, whose values sit about one σ above the query's, so all three terms matter.
    Xq = 50.0 * np.arange(queries)[:, None] * np.ones(2)
    X = np.repeat(Xq, 2 * k, axis=0) + rng.normal(size=(2 * k * queries, 2))
    f_values, f_query = sigma * rng.uniform(1.8, 2.2, len(X)), sigma

    formulas = student.knn_epe.map([(X, f_values, x0, f_query, k, sigma) for x0 in Xq])
    formula = sum(as_number(value) for value in formulas) / queries
    assert formula > 0, f"The expected prediction error is {formula}, but it should be positive."

    # Using each noise with both signs cancels its cross terms with the bias, which would dominate the scatter.
    noise = sigma * random_signs(rng, (fits // 2, len(X)))
    answers = student.knn_predict.map([(X, y, Xq, k) for y in f_values + np.vstack([noise, -noise])])
    predictions = np.array([as_array(answer, (queries,)) for answer in answers])
    new_responses = f_query + sigma * np.array([-1, 1])[:, None, None]
    simulated = np.mean((new_responses - predictions) ** 2)
    assert_between(simulated / formula, 0.92, 1.08, label="ratio of the simulated error to your formula")


@pytest.mark.points(4)
@pytest.mark.hint("The exponent depends on d, and the constant must not depend on n.")
def test_k_in_other_dimensions(student, rng):
    """k grows at the optimal rate in other dimensions."""
    for d in (3, 4, 5, 6):
        ns = sorted(int(10**power) for power in jittered_grid(rng, 24, 7, 12))
        assert_k_follows(student, ns, d, 2 / (2 + d))


@pytest.mark.points(3)
@pytest.mark.hint("Round first, then keep the result within 1..n. Use the same rule at every n.")
def test_k_at_every_size(student, rng):
    """k is a usable number of neighbours at every sample size."""
    ns = [*range(1, 31), *sorted(int(10**power) for power in jittered_grid(rng, 20, 1.5, 9))]
    for d in (1, 2, 5):
        assert_k_follows(student, ns, d, 2 / (2 + d))


@pytest.mark.points(3)
@pytest.mark.needs("test_knn", "test_k_grows_at_the_optimal_rate")
@pytest.mark.hint("The same rule for k must hold at moderate n, and knn_predict must use every row and column.")
def test_knn_risk_in_the_plane(student, rng):
    """With your k, the risk falls at the optimal rate beyond one dimension."""
    assert_knn_risk_rate(student, rng, d=2, exponent=-1 / 2)


@pytest.mark.points(4)
@pytest.mark.hint("Return degree + 1 coefficients of the powers of x itself, lowest first, with no penalty.")
def test_poly_at_other_degrees(student, reference, rng):
    """Least squares is right at other degrees, up to interpolation."""
    for n, degree, low, high in [(35, 5, -1.5, 2), (9, 1, 0, 2), (14, 0, -1, 1), (5, 4, -1, 1), (40, 8, -1.2, 1.2)]:
        x, y = jittered_grid(rng, n, low, high), 1 + rng.normal(size=n)
        assert_close(student.poly_fit(x, y, degree), reference.poly_fit(x, y, degree))


@pytest.mark.points(4)
@pytest.mark.hint("The norm counts every coefficient, the constant term too, on the unscaled powers of x.")
def test_poly_past_interpolation(student, reference, rng):
    """Past interpolation, the fit has the smallest norm."""
    for n, degree in [(3, 7), (5, 5), (6, 12), (2, 4)]:
        x, y = jittered_grid(rng, n, -1.2, 1.3), 1 + rng.normal(size=n)
        assert_close(student.poly_fit(x, y, degree), reference.poly_fit(x, y, degree))


def descent_problem(rng, n, d, share):
    """X, y and a step that is this share of the largest step for which descent converges."""
    X = 0.5 + rng.normal(size=(n, d))
    return X, rng.normal(1, 2, n), share * 2 * n / np.linalg.norm(X, 2) ** 2


@pytest.mark.points(5)
@pytest.mark.hint("The gradient divides by the number of rows, and every weight moves at once.")
def test_descent_on_other_shapes(student, reference, rng):
    """Descent is right on tall, wide and square problems."""
    for n, d, share, iters in [(30, 4, 0.2, 7), (5, 14, 0.1, 12), (6, 6, 0.8, 3), (10, 1, 0.05, 9)]:
        arguments = *descent_problem(rng, n, d, share), iters
        assert_close(student.gradient_descent(*arguments), reference.gradient_descent(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("Take exactly `iters` steps of the same size, however few or many that is.")
def test_descent_takes_every_step(student, reference, rng):
    """Descent takes exactly the steps asked for."""
    X, y, step = descent_problem(rng, 8, 3, 0.0005)
    for iters in (2, 0, 1000):
        assert_close(student.gradient_descent(X, y, step, iters), reference.gradient_descent(X, y, step, iters))


@pytest.mark.points(3)
@pytest.mark.hint("Count the pairs of different predictors. sigma2 is already a variance.")
def test_bagging_with_other_ensembles(student, reference, rng):
    """The bagged variance is right for other ensembles."""
    for k in (7, 2, 40, 200):
        arguments = rng.uniform(1.5, 9), rng.uniform(0.05, 0.9), k
        assert_close(student.bagged_variance(*arguments), reference.bagged_variance(*arguments))


@pytest.mark.points(2)
@pytest.mark.hint("Reread which rho and which k can occur. One formula covers them all.")
def test_bagging_at_the_extremes(student, reference, rng):
    """The bagged variance is right for unusual correlations and sizes."""
    for rho, k in [(-rng.uniform(0.05, 0.2), 5), (rng.uniform(0.1, 0.9), 1), (-1.0, 2)]:
        arguments = rng.uniform(0.1, 0.8), rho, k
        assert_close(student.bagged_variance(*arguments), reference.bagged_variance(*arguments))
