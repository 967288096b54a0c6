"""`python grade.py NOTEBOOK`, as a user runs it."""

import json

import pytest

from slopegrade.course import Course
from slopegrade.errors import GraderError
from tests.support import CORRECT, IMPORTS, MEAN, SETTINGS, notebook, run_cli, write


@pytest.fixture
def run(course_root, tmp_path):
    def grade(content, *options, **surroundings):
        return run_cli(write(tmp_path / "work/a.ipynb", content), "--course", course_root, *options, **surroundings)

    return grade


def test_full_marks_exit_0_and_repeat_exactly(run, tmp_path):
    runs = [run(notebook(*CORRECT), "--json", tmp_path / f"{index}.json") for index in range(2)]
    assert (runs[0].returncode, runs[0].stderr) == (0, "")
    assert runs[0].stdout.endswith("Score: 20 / 20\n")
    assert (tmp_path / "0.json").read_bytes() == (tmp_path / "1.json").read_bytes()
    result = json.loads((tmp_path / "0.json").read_text())
    assert (
        result.items() >= {"format": 1, "assignment": "hw1", "status": "graded", "score": 20, "max_score": 20}.items()
    )
    assert result["checks"][0].keys() >= {
        "id",
        "title",
        "hidden",
        "functions",
        "outcome",
        "score",
        "max_score",
        "message",
    }


def test_lost_points_exit_1_and_student_text_stays_text(run):
    hostile = r"def rescale(x, f): raise Exception('\x1b[2J\r\u202e\n::error::x ##[error]y')"
    graded = run(notebook(IMPORTS, MEAN, hostile, "rescale(1, 2)"))
    assert graded.returncode == 1
    assert r"\x1b[2J" in graded.stdout
    assert not {"\x1b", "\u202e"} & set(graded.stdout)
    assert "##[" not in graded.stdout
    assert not [line for line in graded.stdout.split("\n") if line.lstrip().startswith("::")]


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"%PDF-1.4", [], "PDF"),
        (notebook(*CORRECT), ["--assignment", "hw9"], "hw1 and hw2"),
        (notebook(*CORRECT), ["--question", "7"], "Question 7"),
        (notebook(*CORRECT), ["--course", "absent"], "no course.toml"),
        (notebook(*CORRECT), ["--json", "other.ipynb"], "overwrite"),
        (notebook(*CORRECT), ["--nonsense"], "usage"),
    ],
    ids=range(6),
)
def test_a_wrong_call_or_file_exits_2_without_a_traceback(run, content, options, words):
    graded = run(content, *options)
    assert graded.returncode == 2
    assert words in graded.stdout + graded.stderr
    assert "Traceback" not in graded.stdout + graded.stderr


def test_a_broken_grader_exits_3_with_no_score(run, course_root, tmp_path):
    write(course_root / "reference/hw1.py", "def sample_mean(x): return 1 / 0")
    graded = run(notebook(*CORRECT), "--json", tmp_path / "result.json")
    assert (graded.returncode, json.loads((tmp_path / "result.json").read_text())["score"]) == (3, None)
    assert "No score" in graded.stdout


def test_a_bare_assert_is_quoted_with_the_answer(run, course_root):
    check = "import pytest\n@pytest.mark.points(1)\ndef test_it(student):\n    assert student.sample_mean([1]) == 2"
    write(course_root / "graders/hw1/test_public.py", check)
    output = run(notebook(*CORRECT), "--public").stdout
    assert "Called sample_mean(x=[1]), which returned 1" in output
    assert "This does not hold: student.sample_mean([1]) == 2" in output


def test_the_surroundings_change_no_grade(run, course_root, tmp_path):
    wrong = notebook(IMPORTS, MEAN, "def rescale(x, factor): return x")
    clean = run(wrong)
    for folder in (tmp_path, tmp_path / "work", course_root, course_root / "graders"):
        write(folder / "conftest.py", "raise SystemExit")
        write(folder / "pytest.ini", "[pytest]\naddopts = -x")
    for name in ("work/numpy.py", "course/numpy.py", "ipython/profile_default/startup/a.py"):
        write(tmp_path / name, "raise SystemExit")
    surroundings = {
        "PYTEST_ADDOPTS": "-k mean",
        "PYTEST_PLUGINS": "absent",
        "PYTHONOPTIMIZE": "2",
        "PYTHONWARNINGS": "error",
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "TMPDIR": str(write(tmp_path / ("long" * 30) / "file", "").parent),
    }
    assert run(wrong, cwd=tmp_path / "work", env=surroundings).stdout == clean.stdout
    assert "Score: 10 / 20" in clean.stdout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("seed = 918273645", 'seed = "x"', "`seed`"),
        ("seed =", "sead =", "`sead`"),
        ('title = "Norms"', "title = 2", "`assignments.hw2.title`"),
        ('title = "Norms"', 'titel = "x"', "`assignments.hw2`: unknown key `titel`"),
        ("call_seconds = 1", "call_seconds = -1", "`limits.call_seconds`"),
        ('"hw2"]]', '"hw3"]]', "`policy.best_of` names 'hw3'"),
        ('"hw2"]]', '"hw2"], ["hw1"]]', "`policy.best_of` names 'hw1' more than once"),
        ('[["hw1", "hw2"]]', '["hw1"]', "`policy.best_of[0]`"),
        ("[assignments.hw2]", '[assignments."../x"]', "`assignments.../x`"),
        ("[policy]", "[policy", "line"),
    ],
)
def test_a_wrong_course_file_names_the_key(course_root, old, new, words):
    write(course_root / "course.toml", SETTINGS.replace(old, new))
    with pytest.raises(GraderError) as caught:
        Course.load(course_root)
    assert words in str(caught.value)
