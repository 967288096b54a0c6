"""Rosters, lateness and the staff's rulings, from hand-ins to gradebook.csv."""

import pytest

from slopegrade.course import Course
from slopegrade.errors import UsageError
from slopegrade.grading.grader import Grader
from tests.batch.desk import HALF, HW2, RIGHT, STARTER
from tests.support import CORRECT, markdown, notebook, stub

ANSWERED = notebook(*CORRECT, markdown("## Question 3: Why (written)"), markdown("Its variance is 1/n."))


def blackboard(user, time):
    return f"Homework 1_{user}_attempt_2027-01-{time}-00_x.ipynb"


def set_deadline(desk, percent=30):
    desk.configure('title = "Means"', 'title = "Means"\ndue = 2027-01-15T17:00:00')
    desk.configure("[limits]", f'time_zone = "America/Chicago"\nlate.percent_per_day = {percent}\n[limits]')


def test_a_roster_adds_the_absent_and_credits_groups(desk):
    roster = """\
        id,name,email,group
        007,Student A,sa@example.edu,
        008,Élève B,,
        009,Student C,,Team 7
        010,Student D,,Team 7
        011,Student E,,
    """
    files = {"SA/x.ipynb": HALF, "7/y.ipynb": HW2, "b_eleve/x.ipynb": HALF, "team7/x.ipynb": RIGHT, "z/x.ipynb": HALF}
    desk.run(desk.put("in", files), roster=roster)
    assert desk.column("hw1") == {"7": "10", "b_eleve": "10", "009": "20", "010": "20", "011": "", "z": "10"}
    assert desk.column("id")["7"] == "007"
    assert [student for student, notes in desk.column("notes").items() if "roster" in notes] == ["z"]
    desk.run()
    assert desk.column("status")["011"] == "missing"


def test_namesakes_are_never_guessed_and_aliases_settle_them(desk):
    source = desk.put("in", {f"Student A_{n}_assignsubmission_file/x.ipynb": [RIGHT, HALF][n] for n in (0, 1)})
    desk.run(source, roster="id,name\nx,Student A\ny,Student A")
    assert desk.column("total") == {"Student A_0": "20", "Student A_1": "10", "x": "0", "y": "0"}
    desk.run(roster="id,name\nx,Student A")
    assert desk.column("total") == {"Student A_0": "20", "Student A_1": "10", "x": "0"}
    desk.run(roster="id,name,aliases\nx,Student A,Student A_1\ny,Student A,Student A_0")
    assert desk.column("id") == {"Student A_0": "y", "Student A_1": "x"}


def test_a_canvas_id_outweighs_a_name(desk):
    files = {"astudent_101_1_x.ipynb": RIGHT, "bstudent_999_2_x.ipynb": HALF}
    desk.run(desk.put("in", files), roster='Student,ID\nPoints Possible,\n"A, Student",101\n"B, Student",102')
    assert desk.column("hw1") == {"astudent_101": "20", "bstudent_999": "10", "102": ""}


def test_lateness_applies_before_the_maximum(desk):
    set_deadline(desk)
    times = {"a": "15-17-00", "b": "15-17-01", "c": "16-17-01", "d": "16-17-01", "e": "16-17-01"}
    files = {blackboard(user, time): RIGHT for user, time in times.items()}
    files |= {"Homework 2_c_attempt_2027-02-01-00-00-00_x.ipynb": HW2, "f/old.ipynb": RIGHT}
    desk.run(desk.put("in", files), marks="student,assignment,extension\nd,hw1,1 day\ne,HW1,2027-01-16")
    assert desk.column("hw1") == {"a": "20", "b": "14", "c": "8", "d": "14", "e": "20", "f": "20"}
    assert (desk.column("total")["c"], desk.column("best_hw1_hw2_from")["c"]) == ("10", "hw2")
    assert "2 days late, which costs 60%" in desk.page("feedback/c/hw1.html")


@pytest.mark.parametrize(
    ("deadline", "score"),
    [("1/16/2027", "20"), ("16.01.2027 17:00", "14"), ("1/16/27 5:01 PM", "20"), ("2027/02/01", "20"), ("2", "20")],
)
def test_an_extension_reads_as_a_spreadsheet_saves_it(desk, deadline, score):
    set_deadline(desk)
    desk.run(desk.put("in", {blackboard("a", "16-17-01"): RIGHT}), marks=f"student,hw,extension\na,hw1,{deadline}")
    assert desk.column("hw1") == {"a": score}


def test_a_misspelt_column_is_reported(desk):
    summary = desk.run(desk.put("in", {"a/x.ipynb": RIGHT}), marks="student,assignment,overide\na,hw1,5")
    assert "'overide' is unused" in summary.book.concerns[0].text


def test_starters_lying_in_repositories_are_neither_flagged_nor_uploaded(desk):
    files = {"a/hw1.ipynb": STARTER, "a/hw2.ipynb": HW2, "a/old/hw2.ipynb": notebook(stub("norm(x)"))}
    book = desk.run(desk.put("in", files)).book
    assert (book.collected, book.concerns) == (["hw2"], [])


def test_canvas_lateness_is_free_by_default_and_otherwise_flagged(desk):
    desk.run(desk.put("in", {"a_LATE_101_1_x.ipynb": RIGHT, "b_LATE_102_2_x.ipynb": RIGHT}))
    assert desk.column("hw1") == {"a_101": "20", "b_102": "20"}
    set_deadline(desk)
    summary = desk.run(marks="student,assignment,days late\n102,hw1,2")
    assert (desk.column("hw1"), summary.graded) == ({"a_101": "14", "b_102": "8"}, 0)
    assert [concern.student.label for concern in summary.book.concerns] == ["a_101"]


def test_overrides_excuses_and_rows_that_fit_nobody(desk):
    marks = """\
        student,assignment,override,excused,reason,comment
        a,hw1,17.5,,Private matter,See me
        b,hw1,,yes,,
        c,hw1,,yes,,
        c,hw2,,yes,,
        nobody,hw1,,yes,,
    """
    files = {"a/x.ipynb": HALF, "b/x.ipynb": RIGHT, "b/y.ipynb": HW2, "c/x.ipynb": HALF}
    summary = desk.run(desk.put("in", files), marks=marks)
    assert desk.column("total") == {"a": "17.5", "b": "10", "c": "0"}
    assert desk.column("out_of")["c"] == "0"
    assert desk.column("hw1_status") == {"a": "overridden", "b": "excused", "c": "excused"}
    assert "row 6" in summary.book.concerns[0].text
    assert "See me" in desk.page("feedback/a/hw1.html")
    assert "Private matter" not in desk.page("feedback/a/hw1.html")
    assert "Private matter" in desk.page("staff/a/hw1.html")


def test_a_written_question_is_pending_until_marked(desk):
    desk.configure('title = "Means"', 'title = "Means"\nwritten = { 3 = 5 }')
    with Grader(Course.load(desk.course_root)) as grader:
        desk.grader = grader
        desk.run(desk.put("in", {"a/x.ipynb": ANSWERED, "b/x.ipynb": STARTER}))
    assert desk.column("status") == {"a": "pending", "b": "zero"}
    assert desk.column("total") == {"a": "", "b": "0"}
    assert "Its variance is 1/n." in desk.page("written/hw1-3.html")
    marks = b"Student;Assignment;Question;Points;Comment\r\na;hw1;Q3;4,5;Nearly\r\n"
    desk.run(marks=marks)
    assert desk.column("total")["a"] == "24.5"
    assert "Nearly" in desk.page("feedback/a/hw1.html")
    assert "Nearly" in desk.page("written/hw1-3.html")
    assert (desk.out / "marks.csv").read_bytes() == marks


@pytest.mark.parametrize(
    ("columns", "rows", "complaint"),
    [
        ("override", "a,hw1,5", "give a reason"),
        ("override,reason", "a,hw1,five,x", "not a number"),
        ("override,reason", "a,hw1,5,x\na,hw1,6,x", "row 3.*contradicts"),
        ("override,reason", "a,hw1,7,5,x", "heading is missing"),
        ("question,points", "a,hw1,3,1", "assignments.hw1.written.3"),
        ("extension", "a,hw1,1/2/2027", "day first or month first"),
        ("extension", "a,hw1,Jan 2027", "2027-01-31"),
        ("extension", "a,hw1,46402", "neither"),
        ("excused", "a,hw9,yes", "hw1 or hw2"),
    ],
)
def test_a_wrong_row_is_named(desk, columns, rows, complaint):
    with pytest.raises(UsageError, match=complaint):
        desk.run(desk.put("in", {"a/x.ipynb": RIGHT}), marks=f"student,assignment,{columns}\n{rows}")


def test_starters_of_later_homeworks_do_not_raise_what_the_total_is_out_of(desk):
    desk.configure('[["hw1", "hw2"]]', '[["hw1"], ["hw2"]]')
    desk.run(desk.put("in", {"a/hw1.ipynb": STARTER, "a/hw2.ipynb": HW2}))
    assert desk.column("total") == desk.column("out_of") == {"a": "10"}


def test_points_with_no_notebook_are_not_lost_in_silence(desk):
    desk.configure('title = "Means"', 'title = "Means"\nwritten = { 3 = 5 }')
    desk.run(desk.put("in", {"a/hw2.ipynb": HW2}), marks="student,assignment,question,points\na,hw1,3,4")
    assert "hw1: marks.csv gives points" in desk.column("notes")["a"]
