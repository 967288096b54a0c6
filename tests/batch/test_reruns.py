"""A later run grades only what changed, and keeps the rest."""

import hashlib
import json

import pytest

from slopegrade.batch import fingerprints
from slopegrade.errors import UsageError
from slopegrade.notebook.recognition import Catalogue
from slopegrade.results import Result
from tests.batch.desk import CORRUPT, HALF, HW2, NEEDS_HELPER, RIGHT, STARTER
from tests.support import write


def snapshot(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_an_unchanged_rerun_grades_and_rewrites_nothing(desk):
    source = desk.put("in", {"a/hw1.ipynb": RIGHT, "b/hw1.ipynb": HALF, "b/hw2.ipynb": HW2, "c/x.ipynb": CORRUPT})
    desk.run(source)
    before = snapshot(desk.out)
    summary = desk.run(source)
    assert (desk.jobs, summary.reused, summary.moves) == ([], 3, [])
    assert snapshot(desk.out) == before


@pytest.mark.parametrize(
    ("path", "regraded"),
    [
        ("graders/hw1/test_hidden.py", ["hw1"]),
        ("graders/hw1/mistakes.py", ["hw1"]),
        ("reference/hw2.py", ["hw2"]),
        ("assignments/hw1/weights.csv", ["hw1"]),
        ("assignments/hw2/hw2.ipynb", ["hw2"]),
        ("graders/shared.py", ["hw1", "hw2"]),
        ("graders/hw1/__pycache__/x.pyc", []),
        ("course.toml", []),
    ],
)
def test_a_change_to_the_course_regrades_what_it_touches(desk, path, regraded):
    desk.run(desk.put("in", {"a/hw1.ipynb": RIGHT, "a/hw2.ipynb": HW2}))
    file = desk.course_root / path
    write(file, (file.read_bytes() if file.exists() else b"") + b"\n")
    desk.run()
    assert [job.assignment for job in desk.jobs] == regraded


def test_a_homework_depends_on_another_that_it_imports(desk):
    write(desk.course_root / "graders/hw2/tools.py", "from reference.hw1 import sample_mean")
    desk.run(desk.put("in", {"a/hw2.ipynb": HW2}))
    write(desk.course_root / "reference/hw1.py", "sample_mean = None")
    assert desk.run().graded == 1


def test_limits_seed_sandbox_engine_and_helpers_each_regrade(desk, monkeypatch):
    source = desk.put("in", {"a/hw1.ipynb": NEEDS_HELPER, "a/utils.py": "FACTOR = 1"})
    desk.run(source)
    desk.configure("call_seconds = 1", "call_seconds = 2")
    assert desk.run(source).graded == 1
    desk.configure("seed = 9", "seed = 8")
    assert desk.run(source).graded == 1
    monkeypatch.setattr(fingerprints, "engine_digest", lambda: "another")
    assert desk.run(source).graded == 1
    write(source / "a/utils.py", "FACTOR = 2")
    assert [(move.before, move.after) for move in desk.run(source).moves] == [(20, 10)]
    assert desk.run(source, seed=5).graded == 1
    assert desk.jobs[0].seed == 5
    assert desk.run(source, seed=5, sandbox=False).graded == 1


def test_later_runs_keep_everything_else(desk):
    first = desk.put("submissions.zip", {"a/hw1.ipynb": RIGHT, "b/hw1.ipynb": HALF})
    desk.run(first)
    desk.run(desk.put("submissions.zip", {"a/hw2.ipynb": HW2}))
    assert len(desk.jobs) == 1
    summary = desk.run(desk.put("again", {"b/hw1.ipynb": RIGHT}))
    assert [(move.student.label, move.before, move.after) for move in summary.moves] == [("b", 10, 20)]
    assert desk.column("hw1") == {"a": "20", "b": "20"}
    assert desk.column("hw2") == {"a": "10", "b": ""}


def test_a_resubmission_counts_even_if_lower_and_the_old_download_is_run_again(desk):
    first = desk.put("first", {"a/hw1.ipynb": RIGHT})
    desk.run(first)
    desk.run(desk.put("second", {"a/hw1.ipynb": HALF}))
    desk.run(first)
    assert desk.column("hw1") == {"a": "10"}


def test_a_file_edited_in_place_counts_unless_it_holds_no_work(desk):
    for content, score in [(RIGHT, "20"), (HALF, "10"), (RIGHT, "20"), (STARTER, "20"), (CORRUPT, "20")]:
        desk.run(desk.put("in", {"a/hw1.ipynb": content}))
        assert desk.column("hw1") == {"a": score}


def test_a_grader_error_withholds_the_total_and_is_not_reused(desk, grader, monkeypatch):
    source = desk.put("in", {"a/hw1.ipynb": RIGHT, "a/hw2.ipynb": HW2})
    with monkeypatch.context() as patch:
        patch.setattr(grader, "grade", lambda job: Result.withheld("No memory left.", job.assignment))
        assert desk.run(source).faults == 2
    assert (desk.column("total"), desk.column("status")) == ({"a": ""}, {"a": "withheld"})
    assert "No memory" not in desk.page("feedback/a/hw1.html")
    assert desk.run(source).faults == 0
    assert desk.column("total") == {"a": "20"}


def test_a_crash_in_reading_one_notebook_spares_the_others(desk, monkeypatch):
    identify = Catalogue.identify
    source = desk.put("in", {"a/hw1.ipynb": RIGHT, "b/hw1.ipynb": HALF})
    with monkeypatch.context() as patch:
        patch.setattr(Catalogue, "identify", lambda *args: 1 / 0 if args[1].content == HALF else identify(*args))
        assert desk.run(source).faults == 1
    assert desk.column("hw1_status") == {"a": "graded", "b": "withheld"}
    desk.run(source)
    assert desk.column("hw1") == {"a": "20", "b": "10"}


def test_deleted_pages_and_damaged_results_come_back(desk):
    desk.run(desk.put("in", {"a/hw1.ipynb": RIGHT}))
    (desk.out / "feedback/a/hw1.html").unlink()
    next((desk.out / "records/graded").iterdir()).write_text("")
    assert desk.run().graded == 1
    assert (desk.out / "feedback/a/hw1.html").exists()


FORMAT_1 = """{"format": 1, "course": "Tiny course", "course_folder": "/old", "roster": [{"name": "B", "ids": ["b"]}],
"hand_ins": [{"source": "/old/in", "path": "a_101_7_x.ipynb", "name": "x.ipynb", "content": "DIGEST", "kind": "work",
"receipt": {"authors": [{"platform": "canvas", "name": "a", "id": "101"}], "is_late": true, "serial": 7},
"assignment": "hw1", "recognised_with": "0", "result": "0", "run": 1}],
"other_files": {"/old/in": [{"path": "x.txt", "fate": "skipped", "reason": "not a notebook"}]}}"""


def test_a_folder_of_format_1_opens_and_a_later_format_is_refused(desk):
    digest = hashlib.sha256(RIGHT).hexdigest()
    write(desk.out / "records/files" / digest, RIGHT)
    ledger = write(desk.out / "records/ledger.json", FORMAT_1.replace("DIGEST", digest))
    desk.run()
    assert desk.column("total") == {"a_101": "20", "b": "0"}
    ledger.write_text(json.dumps({"format": 2}))
    with pytest.raises(UsageError, match="later release"):
        desk.run()


def test_removed_work_still_counts_and_is_flagged_until_it_returns(desk):
    folder = desk.put("in", {"a/x.ipynb": RIGHT, "b/x.ipynb": HALF})
    desk.run(folder)
    (folder / "b/x.ipynb").unlink()
    desk.run(folder)
    desk.run(folder)
    assert desk.column("hw1") == {"a": "20", "b": "10"}
    assert desk.column("notes")["b"].count("b/x.ipynb has been removed") == 1
    desk.run(desk.put("in", {"b/x.ipynb": HALF}))
    assert desk.column("notes") == {"a": "", "b": ""}
