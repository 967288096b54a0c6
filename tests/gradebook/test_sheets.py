"""Sheets as spreadsheets save them, and the platforms' sheets filled in."""

import pytest

from slopegrade.errors import UsageError
from slopegrade.gradebook.records import Person
from slopegrade.gradebook.roster import read_roster
from slopegrade.gradebook.sheets import to_csv
from slopegrade.gradebook.upload import fill
from tests.batch.desk import HALF, HW2, RIGHT
from tests.support import write

CLEAN = "id,name\n007,Élève Über\n008,Étudiante Ñandú\n"


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(old, new).encode() for old, new in [(",", ";"), (",", "\t"), ("\n", "\r"), (",", " , ")]),
        CLEAN.replace("\n", "\r\n,\r\n\r\n").encode(),
        CLEAN.replace("id,name", " Student ID ,FULL NAME").encode(),
        CLEAN.replace("007", "'007").replace("008", '"=""008"""').encode(),
        f"Students\nStatistics, spring; all sections\n\n{CLEAN}".encode(),
        f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
        "Last name,First name,OrgDefinedId\nÜber,Élève,#007\nÑandú,Étudiante,#008".encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, content):
    expected = [Person(name="Élève Über", ids=("007",)), Person(name="Étudiante Ñandú", ids=("008",))]
    assert read_roster(write(tmp_path / "roster.csv", content)) == expected


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"PK\x03\x04", "workbook"),
        (b"a,b\n1,2", "no header row"),
        (b"", "no header row"),
        (b"id,name\n", "no students"),
        (b"id,name\n1.23457E+11,A", "row 2.*rounded"),
        (b'id,name\n1,"A\n2,B\n', "quotation mark"),
    ],
)
def test_a_roster_that_cannot_be_read_names_the_cause(tmp_path, content, complaint):
    with pytest.raises(UsageError, match=complaint):
        read_roster(write(tmp_path / "roster.csv", content))


def test_text_never_becomes_a_formula():
    written = to_csv([["=1", " +1", "\t@x", "-1", "a;=1", "é", 1.5, None]])
    assert written.decode() == "\ufeff'=1,' +1,' @x,'-1,a;'=1,é,1.5,\r\n"


CANVAS = """\ufeffStudent;ID;SIS Login ID;Section;Homework 1 (55);Homework 10 (56);Norms (57);Homework 1 Final Score\r
;;;;Manual Posting;;;\r
    Points Possible;;;;20,00;5,00;100,00;(read only)\r
"A, Student";101;007;"S;1";{};3,00;{};1,00\r
"A, Student";102;008;S;{};;{};\r
"C, Élève";103;009;S;{};;;\r
"D, Student";104;010;S;EX;;N/A;\r
"Student, Test";999;x;S;;;;\r
"""


def test_canvas_changes_only_the_grades(desk):
    files = {"astudent_101_1_x.ipynb": RIGHT, "astudent_102_2_x.ipynb": HALF, "astudent_101_3_y.ipynb": HW2}
    files |= {"dstudent_104_4_x.ipynb": RIGHT, "estudent_105_5_x.ipynb": RIGHT}
    book = desk.run(desk.put("in", files), marks="student,assignment,excused\n102,hw2,yes").book
    sheet = write(desk.folder / "export.csv", CANVAS.format("", "", "1,00", "", "4,00").encode())
    upload = fill(book, "canvas", sheet, {}, missing_as_zero=False)
    assert upload.content == CANVAS.format("20,00", "100,00", "10,00", "EX", "4,00").encode()
    assert any("estudent_105" in note for note in upload.notes)
    assert any("scaled from 10 points to the sheet's 100" in note for note in upload.notes)
    totals = fill(book, "canvas", sheet, {"total": "homework 1"}, missing_as_zero=True)
    assert totals.content == CANVAS.format("20,00", "", "10,00", "", "0,00").encode()
    with pytest.raises(UsageError, match="no column for hw1"):
        fill(book, "canvas", sheet, {"hw1": "Quiz"}, missing_as_zero=False)


@pytest.mark.parametrize(
    "header",
    [
        'Identifier,"Full name",Group,Grade,"Maximum Grade","Feedback comments"',
        'ID,"Vollständiger Name",Gruppe,Bewertung,Bestwertung,Feedback',
    ],
)
def test_moodle_finds_its_homework_namesakes_and_groups(desk, header):
    files = {"Student A_1": RIGHT, "Student A_2": HALF, "Team 1_77": HALF, "Student B_3": RIGHT, "Student B_13": HW2}
    source = desk.put("in", {f"{who}_assignsubmission_file/x.ipynb": work for who, work in files.items()})
    rows = [
        '"Participant 2","Student A",,{},20.00,"two\nlines, ""quoted"""',
        '"Participant 1","Student A",,{},20.00,',
        '"Participant 3","Student B",,{},20.00,',
        '"Participant 4","Student C","Team 1",{},20.00,',
        '"Participant 5","Student D","Team 1",{},20.00,',
        '"Participant 6","Student E",,,20.00,',
    ]
    text = "\n".join([header, *rows])
    sheet = write(desk.folder / "grades.csv", text.format(*[""] * 5).encode())
    upload = fill(desk.run(source).book, "moodle", sheet, {}, missing_as_zero=False)
    assert upload.content.decode() == text.format("10.00", "20.00", "20.00", "10.00", "10.00")


WORDS = "José García Muñoz Müller Zoë Björn François Élodie Søren João O’Brien don’t Ángel Inês Strauß Åsa Núñez Benoît"


@pytest.mark.parametrize("word", WORDS.split())
def test_one_accent_in_a_long_sheet_is_never_misread(tmp_path, word):
    text = "id,name\n" + "1,Plain Name\n" * 40 + f"2,{word}\n" + "1,Plain Name\n" * 100
    for encoding in ("utf-8", "cp1252"):
        assert read_roster(write(tmp_path / "roster.csv", text.encode(encoding)))[1].name == word
    with pytest.raises(UsageError, match=f"line 42 .*{word}.* in Mac Roman. Save it as CSV UTF-8"):
        read_roster(write(tmp_path / "roster.csv", text.encode("mac_roman")))


@pytest.mark.parametrize(("mark", "encoding"), [("", "cp1252"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")])
def test_a_worksheet_keeps_its_bytes_in_any_encoding_and_column_order(desk, mark, encoding):
    book = desk.run(desk.put("in", {"Élève_1_assignsubmission_file/x.ipynb": RIGHT, "b/x.ipynb": HW2})).book
    text = mark + "Full name,Grade,Identifier\r\nÉlève,{},Participant 1\r\nÉlève,,Participant 2\r\n"
    sheet = write(desk.folder / "sheet.csv", text.format("").encode(encoding))
    assert fill(book, "moodle", sheet, {}, missing_as_zero=False).content == text.format("20.00").encode(encoding)


def test_a_canvas_id_is_never_taken_for_a_student_number(desk):
    files = {"a_101_1_x.ipynb": RIGHT, "b_102_2_x.ipynb": HALF, "left_103_3_x.ipynb": RIGHT}
    text = "Student,ID,SIS User ID,Section,HW 1 (5)\nA,101,102,S,{}\nB,102,900,S,{}\nC,104,103,S,\n"
    sheet = write(desk.folder / "export.csv", text.format("", ""))
    upload = fill(desk.run(desk.put("in", files)).book, "canvas", sheet, {}, missing_as_zero=False)
    assert upload.content.decode() == text.format("20.00", "10.00")
