import tomllib

from tests.support import notebook, run_cli, write


def test_a_new_course_passes_verify_and_diagnoses_its_mistake(tmp_path):
    course = tmp_path / "my course"
    assert run_cli("new", course).returncode == 0
    assert run_cli("verify", "--course", course).returncode == 0
    run = run_cli(write(tmp_path / "a.ipynb", notebook("def sample_variance(x): return x.var()")), "--course", course)
    assert "This matches dividing by n instead of n - 1." in run.stdout


def test_each_course_has_a_seed_of_its_own(tmp_path):
    for name in "ab":
        run_cli("new", tmp_path / name)
    assert len({tomllib.loads((tmp_path / name / "course.toml").read_text())["seed"] for name in "ab"}) == 2


def test_it_overwrites_nothing(tmp_path):
    mine = write(tmp_path / "reference/hw1.py", "mine")
    run = run_cli("new", tmp_path)
    assert run.returncode == 2
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]
    assert mine.read_text() == "mine"
