"""What `release` refuses, what it leaves alone, and its solution notebooks."""

import json

import nbformat
import pytest

from slopegrade.course import Course
from slopegrade.errors import UsageError
from slopegrade.publishing.destination import MANIFEST, Destination
from slopegrade.publishing.editions import for_students, solutions
from slopegrade.publishing.engine import engine_files
from slopegrade.publishing.leaks import leaks
from slopegrade.publishing.material import public_course
from slopegrade.publishing.order import Order, UnfitError
from tests.support import HW1_PUBLIC, HW2_CHECK, IMPORTS, markdown, notebook, run_cli, stub, write


def order(root, name="hw1"):
    return Order(Course.load(root), [name], jobs=1)


def test_a_course_that_fails_verify_is_not_released(course_root, tmp_path):
    write(course_root / "reference/hw2.py", "def norm(x):\n    raise NotImplementedError")
    run = run_cli("release", "hw2", "--course", course_root, "--out", tmp_path / "out")
    assert run.returncode == 1
    assert "Nothing was written" in run.stdout
    assert not (tmp_path / "out").exists()


def test_only_the_modules_that_public_checks_import_are_shipped(course_root):
    write(course_root / "graders/hw1/test_public.py", f"from graders.hw1 import near\n{HW1_PUBLIC}")
    write(course_root / "graders/hw1/near.py", "def draw():\n    from ..far import thing")
    for name in ("far.py", "unused.py", "hw1/notes.md", "hw1/for_hidden.py"):
        write(course_root / "graders" / name, "thing = 1")
    shipped = {name for name in public_course(order(course_root)) if name.startswith("graders/")}
    assert shipped == {"graders/hw1/test_public.py", "graders/hw1/near.py", "graders/far.py"}


@pytest.mark.parametrize(
    "statement",
    [
        "from reference import hw1",
        "import graders.hw1.mistakes",
        "from .test_hidden import test_mean_hidden",
        "from graders.hw1.solutions.loops import rescale",
    ],
)
def test_a_public_check_may_import_nothing_private(course_root, statement):
    write(course_root / "graders/hw1/test_public.py", f"{statement}\n{HW1_PUBLIC}")
    with pytest.raises(UnfitError, match="which is private"):
        public_course(order(course_root))


def test_a_copied_solution_or_the_seed_is_found(course_root):
    body = "    {0} = np.asarray({1}) - np.min({1})\n    return float(np.sqrt(np.sum({0} * {0}) / len({0})))"
    write(course_root / "reference/hw2.py", "def norm(x):\n" + body.format("y", "x"))
    files = {"a.py": ("def truth(v):\n" + body.format("w", "v")).encode(), "b.csv": b"1,918273645", "c": b"0.918273645"}
    assert list(leaks(order(course_root, "hw2"), files)) == [
        "a.py gives away hw2's norm: its function truth is a copy of the reference's.",
        "b.csv holds the private seed.",
    ]


def test_a_starters_saved_outputs_are_dropped(course_root):
    output = {"output_type": "stream", "name": "stdout", "text": "the answer is 42"}
    cell = {"cell_type": "code", "source": "x", "metadata": {}, "execution_count": 3, "outputs": [output]}
    write(course_root / "assignments/hw1/hw1.ipynb", notebook(cell))
    assert b"42" not in public_course(order(course_root))["assignments/hw1/hw1.ipynb"]


def test_a_starter_that_jupyter_cannot_open_is_refused(course_root):
    write(course_root / "assignments/hw1/hw1.ipynb", notebook("x").replace(b'"x"', b'"x\ty"'))
    with pytest.raises(UnfitError, match="Jupyter could not open"):
        public_course(order(course_root))


def test_a_check_that_cannot_be_recorded_stops_the_release(course_root):
    dependent = HW2_CHECK.replace("    assert_close(", "    reference.norm([student.norm(x)])\n    assert_close(")
    write(course_root / "graders/hw2/test_public.py", dependent)
    write(
        course_root / "graders/hw2/mistakes.py",
        "from slopegrade import mistake\nsquared = mistake('norm', 'no root')(lambda x: x @ x)",
    )
    with pytest.raises(UnfitError, match="must not depend on the student's answers"):
        for_students(order(course_root, "hw2"))


def test_a_courses_own_requirements_are_added_but_never_an_address(course_root):
    write(course_root / "requirements.txt", "# for plots\nseaborn==0.13.2\n")
    assert engine_files(Course.load(course_root))["requirements.txt"].endswith(b"\nseaborn==0.13.2\n")
    write(course_root / "requirements.txt", "--index-url https://example.invalid/simple\n")
    with pytest.raises(UnfitError, match="not a package's name"):
        engine_files(Course.load(course_root))


def test_a_solution_notebook_is_the_starter_with_the_answers(course_root):
    cells = [IMPORTS, "from selfcheck import check", markdown("## Question 1: Norm (10 points)"), stub("norm(x)")]
    write(course_root / "assignments/hw2/hw2.ipynb", notebook(*cells, "print(norm([3, 4]))", "check(1)"))
    answer = "def norm(x):\n    return np.sum(_powers(x)) ** (1 / POWER)  # Euclid"
    helper = "def _powers(x):\n    return np.power(x, POWER)"
    write(course_root / "reference/hw2.py", f"{IMPORTS}\nPOWER = 2\nUNUSED = 3\n{answer}\n{helper}")
    solved = nbformat.reads(solutions(order(course_root, "hw2"))["hw2/hw2_solution.ipynb"].decode(), 4)
    nbformat.validate(solved)
    assert [cell.source for cell in solved.cells] == [
        IMPORTS,
        "## Question 1: Norm (10 points)",
        f"POWER = 2\n\n\n{answer}\n\n\n{helper}",
        "print(norm([3, 4]))",
    ]


class TestDestination:
    @pytest.fixture
    def put(self, staff_course, tmp_path):
        def put_files(files, audience="students", folder=tmp_path):
            return Destination(folder, audience, Course.load(staff_course)).write(files, audience == "students")

        return put_files

    def test_an_update_replaces_and_removes_only_its_own_files(self, put, tmp_path):
        write(tmp_path / "LICENSE", "theirs")
        put({"kept": b"1\n", "old/gone": b"1", "edited": b"1"})
        write(tmp_path / "edited", "by hand")
        write(tmp_path / "kept", b"1\r\n")
        assert put({"kept": b"2\n"}) == ["old/gone"]
        assert {path.name for path in tmp_path.iterdir()} == {"LICENSE", "kept", "edited", MANIFEST}
        assert (tmp_path / "kept").read_bytes() == b"2\n"

    @pytest.mark.parametrize("name", ["foreign", "edited", "foreign/below", "link/file"])
    def test_nothing_is_written_if_anything_would_be_lost(self, put, tmp_path, tmp_path_factory, name):
        put({"edited": b"1"})
        write(tmp_path / "edited", "by hand")
        write(tmp_path / "foreign", "theirs")
        (tmp_path / "link").symlink_to(tmp_path_factory.mktemp("elsewhere"))
        with pytest.raises(UsageError, match=name):
            put({"first": b"2", name: b"2"})
        assert not (tmp_path / "first").exists()
        assert (tmp_path / "edited").read_text() + (tmp_path / "foreign").read_text() == "by handtheirs"

    def test_a_manifest_cannot_name_a_file_outside(self, put, tmp_path):
        put({"file": b"1"}, folder=tmp_path / "out")
        manifest = json.loads((tmp_path / "out" / MANIFEST).read_text())
        manifest["files"]["../outside"] = manifest["files"]["file"]
        write(tmp_path / "out" / MANIFEST, json.dumps(manifest))
        outside = write(tmp_path / "outside", "1")
        put({"file": b"2"}, folder=tmp_path / "out")
        assert outside.exists()

    def test_solutions_never_go_into_the_students_bundle(self, put, tmp_path):
        put({"file": b"1"})
        for folder in (tmp_path, tmp_path / "solutions"):
            with pytest.raises(UsageError, match="holds the release for students"):
                put({"solved": b"1"}, "solutions", folder)

    @pytest.mark.parametrize("name", [".", "..", "assignments/hw1", "course.toml"])
    def test_the_course_is_no_destination(self, put, staff_course, name):
        with pytest.raises(UsageError):
            put({"file": b"1"}, folder=staff_course / name)
