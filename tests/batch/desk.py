"""A TA's folders, and runs of `batch` over them that use the tests' shared grader."""

import csv
import io
import zipfile

from slopegrade.batch.running import Run
from slopegrade.batch.store import Store
from slopegrade.course import Course
from slopegrade.gradebook.roster import read_roster
from tests.support import CORRECT, HW1_STARTER, IMPORTS, MEAN, NORM, notebook, write

RIGHT = notebook(*CORRECT)  # hw1: 20
HALF = notebook(IMPORTS, MEAN, "def rescale(x, factor):\n    return x / factor")  # hw1: 10
STARTER = notebook(*HW1_STARTER)
HW2 = notebook(IMPORTS, NORM)  # hw2: 10
CORRUPT = RIGHT[:200]
NEEDS_HELPER = notebook(IMPORTS, "from utils import FACTOR", MEAN, "def rescale(x, by):\n    return x * by * FACTOR")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Desk:
    def __init__(self, folder, course_root, grader):
        self.folder, self.course_root, self.out = folder, course_root, folder / "out"
        self.grader = grader
        self.jobs = []  # of the last run

    def put(self, name, files):
        """A folder of these files, or an archive if the name says so."""
        if name.endswith(".zip"):
            return write(self.folder / name, zipped(files))
        for path, content in files.items():
            write(self.folder / name / path, content)
        return self.folder / name

    def configure(self, old, new):
        path = self.course_root / "course.toml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def grade_all(self, jobs):
        for key, job in jobs:
            self.jobs.append(job)
            yield key, self.grader.grade(job)

    def run(self, *sources, roster=None, marks=None, seed=None, sandbox=True):
        course, store, self.jobs = Course.load(self.course_root), Store(self.out), []
        store.create()
        ledger = store.ledger(course)
        if roster:
            ledger.roster = read_roster(write(self.folder / "roster.csv", roster))
        if marks:
            write(self.out / "marks.csv", marks)
        return Run(course, store, ledger, self, seed, sandbox, lambda *_: lambda: None).grade(list(sources))

    def column(self, name):
        return {row["student"]: row[name] for row in read_csv(self.out / "gradebook.csv")}

    def fates(self):
        return {row["file"]: row["fate"] for row in read_csv(self.out / "files.csv")}

    def page(self, path):
        return (self.out / path).read_text("utf-8")
