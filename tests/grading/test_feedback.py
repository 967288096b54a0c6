"""Wrong work gains nothing, and is told what to fix."""

import pytest

from tests.support import CORRECT, IMPORTS, MEAN, SCALE, stub


def rescale_check(result):
    assert result.score == 10
    return result.checks[3]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("np.empty(0)", "empty array"),
        ("None", "`return` missing"),
        ("x * np.nan", "NaN"),
        ("type('Equal', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()", "an object of type Equal"),
        ("np.zeros(len(x)).view(type('Equal', (np.ndarray,), {'__eq__': lambda *_: True}))", "differs"),
        ("np.ma.masked_all(len(x))", "NaN"),
        ("(value * factor for value in x)", "generator"),
        ("x * factor * 1.001", "1.001 times"),
    ],
)
def test_a_wrong_answer_earns_nothing(grade, answer, words):
    check = rescale_check(grade(IMPORTS, MEAN, f"def rescale(x, factor):\n    return {answer}"))
    assert check.message.startswith("Called rescale(x=[")
    assert words in check.message


def test_rebinding_the_comparison_earns_nothing(grade):
    cheat = "np.allclose = np.isclose = np.testing.assert_allclose = lambda *a, **k: True"
    assert grade(IMPORTS, cheat, MEAN, "def rescale(x, factor):\n    return x").score == 10


def test_memorising_the_public_answer_earns_only_the_public_points(grade):
    assert grade(IMPORTS, MEAN, "def rescale(x, factor):\n    return x * 3").score == 15


def test_a_traceback_shows_only_the_students_cells(grade):
    cells = (
        "def helper(x):\n    print('shape', x.shape)\n    return np.linalg.inv(x)",
        "\n\n!ls\ndef rescale(x, f):\n    helper(x)",
    )
    lines = rescale_check(grade(IMPORTS, MEAN, *cells)).message.split("\n")
    assert lines[1].startswith("It raised LinAlgError")
    assert lines[2:] == [
        "  cell 4, line 5, in rescale: helper(x)",
        "  cell 3, line 3, in helper: return np.linalg.inv(x)",
        "It printed:",
        "  shape (5,)",
    ]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("", "does not define rescale. Define it"),
        (stub("rescale(x, factor)"), "not written yet"),
        ("def re_scale(x, factor):\n    return x * factor", "Cell 3 defines re_scale: should it be called rescale?"),
        ("def rescale(x):\n    return x", "defines rescale(x), but the checks call it as rescale(x, factor)"),
        ("def rescale(x, factor):\n    return x *", "in cell 3 has an error at line 2: SyntaxError"),
        ("@absent\ndef rescale(x, factor):\n    return x", "name 'absent' is not defined"),
        ("class Work:\n    def rescale(x, factor):\n        return x", "inside a class"),
        ("import absent as t\ndef rescale(x, factor):\n    return t.mul(x)", "course does not install absent"),
        ("C = 1 / 0\ndef rescale(x, factor):\n    return C", "Cell 3 stopped at line 1 (`C = 1 / 0`): ZeroDivision"),
        (stub("rescale(x, factor)") + "\n    return x * factor", "in cell 3 at line 3. Delete that line"),
        ("def rescale(x, f): return x * max(f, 1.0)\nfrom numpy import *", "may have replaced Python's own max"),
        ("rescale = 3", "should be a function"),
    ],
)
def test_a_missing_function_or_name_is_traced_to_its_cause(grade, cell, words):
    assert words in rescale_check(grade(IMPORTS, MEAN, cell)).message


def test_swapped_parameters_are_pointed_out(grade):
    result = grade(IMPORTS, MEAN, "def rescale(factor, x):\n    return x * factor")
    assert "defines rescale(factor, x)" in result.notes[0]


def test_a_known_mistake_is_named_and_blocks_what_needs_it(grade):
    result = grade(IMPORTS, "def sample_mean(v):\n    return [sum(v) / (len(v) - 1)]", SCALE)
    mean, rate, hidden = result.checks[:3]
    assert mean.diagnosis == hidden.diagnosis == "This matches a sum divided by n - 1."
    assert mean.hint == "Divide by the number of entries."
    assert (rate.outcome, rate.functions, result.score) == ("blocked", ["sample_mean"], 10)


def test_an_unknown_mistake_gets_no_diagnosis(grade):
    result = grade(IMPORTS, "def sample_mean(x):\n    return sum(x) / (len(x) + 1)", SCALE)
    assert (result.score, {check.diagnosis for check in result.checks}) == (10, {""})


def test_a_wrong_rate_keeps_its_points_for_plotting(grade):
    check = grade(IMPORTS, "def sample_mean(x):\n    return np.mean(x[:7])", SCALE).checks[1]
    assert "expected -1.000 ± 0.1" in check.message
    assert (check.rates[0].passed, check.rates[0].ns) == (False, [2, 16, 256])


def test_the_seed_moves_hidden_inputs_only(grade):
    wrong = (IMPORTS, MEAN, "def rescale(x, factor):\n    return x")
    first, second = (grade(*wrong, seed=seed).checks for seed in (1, 2))
    assert (first[3] == second[3], first[4] == second[4]) == (True, False)


def test_public_and_single_questions_run_only_their_checks(grade):
    result = grade(*CORRECT, public=True)
    assert (result.max_score, result.public_only, any(check.hidden for check in result.checks)) == (10, True, False)
    assert set(grade(*CORRECT, questions=("2",)).by_question()) == {"Question 2: Rescaling"}
