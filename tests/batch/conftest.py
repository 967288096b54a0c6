import pytest

from tests.batch.desk import Desk


@pytest.fixture
def desk(tmp_path, course_root, grader):
    return Desk(tmp_path, course_root, grader)
