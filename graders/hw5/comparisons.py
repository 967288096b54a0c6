"""How homework 5's answers are compared with the reference's, at the accuracy that the starter states."""

import numpy as np

from slopegrade import as_array, as_number, as_parts, assert_close

LASSO_SLACK = 1e-3


def assert_accurate(actual, expected, what: str = "the result", tolerance: float = 1e-4) -> None:
    assert_close(actual, expected, rtol=tolerance, atol=tolerance, what=what)


def assert_ridge(student, reference, X: np.ndarray, y: np.ndarray, lam: float) -> None:
    assert_accurate(student.ridge(X, y, lam), reference.ridge(X, y, lam), tolerance=1e-3)


def assert_lasso(student, reference, X: np.ndarray, y: np.ndarray, lam: float) -> None:
    """Compare objectives, not coefficients: solvers stop at different points, and all that come close are right."""
    fit, best = as_array(student.lasso(X, y, lam), (X.shape[1] + 1,)), np.asarray(reference.lasso(X, y, lam))
    reached, minimum = (np.mean((y - b[0] - X @ b[1:]) ** 2) / 2 + lam * np.abs(b[1:]).sum() for b in (fit, best))
    assert reached <= (1 + LASSO_SLACK) * minimum, (
        f"Your coefficients have objective {reached:.6g}, which is {reached / minimum - 1:.2%} above the minimum of "
        f"{minimum:.6g}; at most {LASSO_SLACK:.1%} is allowed.\n"
        f"Got:         {fit.round(3).tolist()}\nA minimiser: {best.round(3).tolist()}"
    )


def assert_same_ks(student, reference, calls: list[tuple]) -> None:
    """One choice of k can be right by luck, so compare it on many data sets."""
    chosen = np.array([as_number(k, "the chosen k") for k in student.cv_knn.map(calls)])
    best = np.array(reference.cv_knn.map(calls))
    assert (chosen == best).all(), (
        f"The chosen k is wrong on {np.count_nonzero(chosen != best)} of {len(calls)} data sets.\n"
        f"Got:      {', '.join(f'{k:g}' for k in chosen)}\nExpected: {', '.join(map(str, best))}"
    )


def assert_best_scores(result, expected: tuple) -> None:
    assert_accurate(as_parts(result, 3)[0], expected[0], "the array of scores")


def assert_winner(result, expected: tuple) -> None:
    _, subset, coefficients = as_parts(result, 3)
    columns = as_array(subset, (None,), "the subset").tolist()
    assert columns == list(expected[1]), (
        f"The subset is [{', '.join(f'{column:g}' for column in columns)}]; it should be {list(expected[1])}."
    )
    if not columns:  # the intercept alone may come as a number
        coefficients = [as_number(coefficients, "the intercept")]
    assert_accurate(coefficients, expected[2], "the array of coefficients")
