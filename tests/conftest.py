import pytest
from hypothesis import settings

from slopegrade.course import Course
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.submission import Submission
from tests.support import make_course, notebook

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def course_root(tmp_path):
    """A copy of the tiny course that the test may change."""
    return make_course(tmp_path / "course")


@pytest.fixture(scope="session")
def grader(tmp_path_factory):
    """A grader of the tiny course, shared by all tests. Each submission still gets a fresh kernel."""
    with Grader(Course.load(make_course(tmp_path_factory.mktemp("course")))) as shared:
        yield shared


@pytest.fixture
def grade(grader):
    """Grade cells as a notebook for the tiny course."""

    def grade_cells(*cells, helpers=None, name="work.ipynb", **options):
        return grader.grade(Job(Submission(name, notebook(*cells), helpers or {}), **options))

    return grade_cells
