"""Every kind of folder and download gives each student their own work, and accounts for every file."""

import zipfile

import pytest

from slopegrade.batch import sources
from slopegrade.errors import UsageError
from tests.batch.desk import CORRUPT, HALF, HW2, NEEDS_HELPER, RIGHT, STARTER, zipped
from tests.support import write

GRADESCOPE = """
submission_9001:
  :submitters:
  - :name: Student A
    :sid: '0012'
    :email: a@example.edu
  :created_at: 2027-01-15 21:04:33.123456000 Z
submission_9002:
  :submitters:
  - :name: Student B
    :email: b@example.edu
  - :name: Student C
    :email: c@example.edu
  :created_at: 2027-01-15 21:04:33.000000000 -08:00
"""
A_AND_B = {"a": "20", "b": "10"}
LAYOUTS = {
    "by student": ({"a/hw1.ipynb": RIGHT, "b/deep/er/x.IPYNB": HALF}, A_AND_B),
    "by homework": ({"hw1/a/x.ipynb": RIGHT, "Homework 1/b.ipynb": HALF}, A_AND_B),
    "flat": ({"a_hw1_final (1).ipynb": RIGHT, "HW01-b.ipynb.txt": HALF}, A_AND_B),
    "a zip each": ({"a.zip": zipped({"x/hw1.ipynb": RIGHT}), "b/work.zip": zipped({"hw1.ipynb": HALF})}, A_AND_B),
    "repositories": (
        {
            "stat-hw1-a/.git/HEAD": "x",
            "stat-hw1-a/assignments/hw1/hw1.ipynb": RIGHT,
            "means-submissions/means-b/.git/HEAD": "x",
            "means-submissions/means-b/hw1.ipynb": HALF,
        },
        A_AND_B,
    ),
    "names that only look like Canvas's": (
        {"a/stat_541_2027_hw1.ipynb": RIGHT, "b/stat_541_2027_hw1.ipynb": HALF},
        A_AND_B,
    ),
    "canvas": (
        {
            "studenta_4821_99310_2027_hw1.ipynb": RIGHT,
            "studenta_LATE_4822_99311_hw1-1.ipynb": HALF,
            "team_7_4823_99312_hw1.zip": zipped({"hw1.ipynb": RIGHT}),
            "LATE_anon_aB3xZ_99313_hw1.ipynb": HALF,
        },
        {"studenta_4821": "20", "studenta_4822": "10", "team_7_4823": "20", "anon_aB3xZ": "10"},
    ),
    "moodle": (
        {
            "Élève A_7731_assignsubmission_file/hw1.ipynb": RIGHT,
            "Student B_7732_assignsubmission_file_hw1.ipynb": HALF,
            "Student B_7733_assignsubmission_file_/hw1.ipynb": RIGHT,
        },
        {"Élève A": "20", "Student B_7732": "10", "Student B_7733": "20"},
    ),
    "gradescope": (
        {
            "assignment_5_export/submission_metadata.yml": GRADESCOPE,
            "assignment_5_export/submission_9001/hw1.ipynb": RIGHT,
            "assignment_5_export/submission_9002/hw1.ipynb": HALF,
        },
        {"a@example.edu": "20", "b@example.edu": "10", "c@example.edu": "10"},
    ),
    "blackboard": (
        {
            "Homework 1_a_x_attempt_2027-01-15-21-04-33_hw1.ipynb": RIGHT,
            "Homework 1_a_x_attempt_2027-01-15-21-04-33.txt": "receipt",
            "HW_1_b_attempt_2027-01-14-09-00-00_hw1.ipynb": RIGHT,
            "HW_1_b_attempt_2027-01-15-09-00-00_hw1.ipynb": HALF,
        },
        {"a_x": "20", "b": "10"},
    ),
    "brightspace": (
        {
            "20417-88213 - Student A - Jan 15, 2027 904 PM/hw1.ipynb": RIGHT,
            "20417-88213 - Student A - Jan 15, 2027 1104 AM/hw1.ipynb": HALF,
            "20418-88213 - Student A - Jan 5, 2027 115 PM - hw1.ipynb": HALF,
            "index.html": "list",
        },
        {"Student A_20417": "20", "Student A_20418": "10"},
    ),
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(desk, layout, packing):
    files, expected = LAYOUTS[layout]
    if packing == "zip of a folder":
        files = {f"Spring class/{name}": content for name, content in files.items()}
    desk.run(desk.put("in" if packing == "folder" else "in.zip", files))
    assert desk.column("hw1") == expected


def test_downloads_of_several_homeworks_give_one_row_a_student(desk):
    first = zipped({"Student A_1_assignsubmission_file/x.ipynb": HALF})
    second = zipped({"Student A_9_assignsubmission_file/x.ipynb": HW2})
    desk.run(desk.put("in", {"STAT-one.zip": first, "STAT-two.zip": second}))
    assert desk.column("hw1") == desk.column("hw2") == {"Student A": "10"}


def test_students_given_one_by_one(desk):
    folder = desk.put("in", {"a/solution.ipynb": RIGHT, "b/solution.ipynb": HALF, "c/hw1.ipynb": NEEDS_HELPER})
    write(folder / "c/utils.py", "FACTOR = 1")
    desk.run(folder / "a", folder / "b", folder / "c/hw1.ipynb")
    assert desk.column("hw1") == {"a": "20", "b": "10", "c": "20"}


def test_every_file_is_accounted_for(desk):
    files = {
        "a/hw1.ipynb": STARTER,
        "a/mine.ipynb": NEEDS_HELPER,
        "a/utils.py": "FACTOR = 1",
        "a/notes.txt": "",
        "a/.ipynb_checkpoints/mine-checkpoint.ipynb": HALF,
        "b/answers.ipynb": CORRUPT,
        "c/hw1.pdf": "%PDF",
        "d/.DS_Store": "",
        "e.zip": "not an archive",
        "f/hw1.ipynb": STARTER,
    }
    assert desk.run(desk.put("in", files)).faults == 0
    assert desk.fates() == {
        "a/hw1.ipynb": "superseded",
        "a/mine.ipynb": "graded",
        "a/utils.py": "helper",
        "a/notes.txt": "skipped",
        "a/.ipynb_checkpoints": "skipped",
        "b/answers.ipynb": "unreadable",
        "c/hw1.pdf": "unreadable",
        "d/.DS_Store": "skipped",
        "e.zip": "unreadable",
        "f/hw1.ipynb": "graded",
    }
    statuses = {"a": "graded", "b": "unreadable", "c": "unreadable", "d": "missing", "e": "unreadable", "f": "zero"}
    assert desk.column("hw1_status") == desk.column("status") == statuses
    assert "truncated" in desk.page("feedback/b/hw1.html")


def test_an_unreadable_file_of_unknown_homework_is_listed(desk):
    desk.run(desk.put("in", {"a/x.ipynb": RIGHT, "b/x.ipynb": HW2, "c/x.ipynb": CORRUPT}))
    assert desk.column("status")["c"] == "unreadable"
    assert "c/x.ipynb: This file is truncated" in desk.column("notes")["c"]


def test_of_undated_notebooks_the_highest_counts_and_is_flagged(desk):
    desk.run(desk.put("in", {"a/1.ipynb": HALF, "a/2.ipynb": RIGHT, "a/3.ipynb": HALF}))
    assert desk.column("hw1") == {"a": "20"}
    assert "Several notebooks: a/2.ipynb counts" in desk.column("notes")["a"]


def test_helpers_reach_only_their_owner(desk):
    canvas = {
        "a_101_501_hw1.ipynb": NEEDS_HELPER,
        "a_101_502_utils-1.py": "FACTOR = 1",
        "b_102_503_hw1.ipynb": NEEDS_HELPER,
    }
    flat = {"c.ipynb": NEEDS_HELPER, "hw1.ipynb": NEEDS_HELPER, "utils.py": "FACTOR = 1"}
    desk.run(desk.put("canvas", canvas), desk.put("flat", flat))
    assert desk.column("hw1") == {"a_101": "20", "b_102": "10", "c": "10", "hw1": "10"}
    assert "utils.py, which could be anyone's" in desk.column("notes")["c"]
    assert "does not say whose" in desk.column("notes")["hw1"]


def test_links_are_not_followed(desk):
    folder = desk.put("in", {"a/hw1.ipynb": RIGHT, "a/utils.py": "FACTOR = 1", "b/hw1.ipynb": NEEDS_HELPER})
    (folder / "b/utils.py").symlink_to(folder / "a/utils.py")
    (folder / "c").mkdir()
    (folder / "c/hw1.ipynb").symlink_to(folder / "a/hw1.ipynb")
    desk.run(folder)
    assert desk.column("hw1") == {"a": "20", "b": "10", "c": ""}


def test_names_become_safe_and_distinct_folders(desk):
    names = ["Ann", "ann", "CON", "a:b", "a?b", "x" * 200, "x" * 201, "dot.", "=1+1", "Zoë"]
    desk.run(desk.put("in.zip", {f"{name}/hw1.ipynb": RIGHT for name in names}))
    folders = [path.name for path in (desk.out / "results").iterdir()]
    assert len({name.casefold() for name in folders}) == len(names)
    assert not [name for name in folders if set(name) & set(":?=") or len(name) > 70 or name in ("CON", "dot.")]
    assert {"Zoë", "'=1+1"} <= set(desk.column("hw1"))


def test_an_archive_never_writes_outside_the_output(desk):
    archive = desk.put("in.zip", {"../evil.ipynb": RIGHT, "b\\..\\..\\evil.ipynb": RIGHT, "/a\\hw1.ipynb": RIGHT})
    before = set(desk.folder.rglob("*"))
    desk.run(archive)
    assert all(path.is_relative_to(desk.out) for path in set(desk.folder.rglob("*")) - before)
    assert desk.fates() == {"a/hw1.ipynb": "graded", "../evil.ipynb": "skipped", "b/../../evil.ipynb": "skipped"}


def test_archive_limits_cost_only_the_student_who_passes_them(desk, monkeypatch):
    monkeypatch.setattr(sources, "UNPACKED_MB", 1)
    nested = zipped({"x.zip": zipped({"y.zip": zipped({"hw1.ipynb": RIGHT})})})
    archive = desk.put("in.zip", {"a/hw1.ipynb": RIGHT + b" " * 2**23, "b/hw1.ipynb": RIGHT, "c/w.zip": nested})
    with zipfile.ZipFile(archive, "a", zipfile.ZIP_BZIP2) as more:
        more.writestr("d/hw1.ipynb", RIGHT)
    desk.run(archive)
    assert desk.column("hw1_status") == {"a": "unreadable", "b": "graded", "c": "unreadable", "d": "unreadable"}


def test_a_broken_or_empty_source_is_refused(desk):
    with pytest.raises(UsageError, match="not a whole zip"):
        desk.run(write(desk.folder / "cut.zip", zipped({"a/hw1.ipynb": RIGHT})[:-30]))
    with pytest.raises(UsageError, match="no notebooks"):
        desk.run(desk.put("in", {"readme.txt": ""}))


@pytest.mark.parametrize("odd", ["hw1", "Homework 2", "export", "only_hw1", "a_hw1", "kim_12_34_x"])
@pytest.mark.parametrize("file", ["hw1.ipynb", "answers.ipynb"])
def test_among_students_folders_each_name_is_taken_whole(desk, odd, file):
    desk.run(desk.put("in", {"a/hw1.ipynb": RIGHT, "only_hw2/hw2.ipynb": HW2, f"{odd}/{file}": HALF}))
    assert desk.column("total") == {"a": "20", "only_hw2": "10", odd: "10"}
    assert (desk.out / "results" / odd / "hw1.json").exists()


def test_a_homeworks_folder_beside_a_students_still_gathers_students(desk):
    desk.run(desk.put("in", {"a/x.ipynb": RIGHT, "hw1/b/x.ipynb": HALF, "hw2/c.ipynb": HW2, "hw2/d.ipynb": HW2}))
    assert desk.column("total") == {"a": "20", "b": "10", "c": "10", "d": "10"}


def test_folders_that_all_name_a_homework_give_one_row_a_student(desk):
    desk.run(desk.put("in", {"a_hw1/x.ipynb": RIGHT, "a_hw2/x.ipynb": HW2, "b_hw1/x.ipynb": HALF}))
    assert desk.column("total") == A_AND_B


def test_rows_that_may_be_one_student_are_flagged_and_not_merged(desk):
    files = {"Ann Lee_hw1.ipynb": RIGHT, "ann_lee_hw2.ipynb": HW2, "Bo_hw1.ipynb": RIGHT, "bo_hw1.ipynb": HALF}
    desk.run(desk.put("in", files))
    notes = desk.column("notes")
    assert "same student as ann_lee" in notes["Ann Lee"]
    assert "same student as Ann Lee" in notes["ann_lee"]
    assert notes["Bo"] == notes["bo"] == ""


def test_work_that_a_platform_does_not_name_is_flagged(desk):
    export = {"submission_metadata.yml": GRADESCOPE, "submission_9001/x.ipynb": RIGHT, "submission_7/x.ipynb": HALF}
    blind = {"anon_aB3xZ_99313_hw1.ipynb": HALF, "Participant_55_assignsubmission_file/x.ipynb": HALF}
    desk.run(desk.put("export.zip", export), desk.put("blind.zip", blind))
    assert {who for who, note in desk.column("notes").items() if "whose" in note} == {
        "submission_7",
        "anon_aB3xZ",
        "55",
    }
