"""Writing an output folder's results, pages and sheets from its records. What has not changed is not touched."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from slopegrade.batch.fingerprints import digest, engine_digest
from slopegrade.batch.store import Published, Store, write_if_changed
from slopegrade.course import Course
from slopegrade.gradebook.book import Gradebook, Move
from slopegrade.gradebook.grades import Grade, decide
from slopegrade.gradebook.marks import COLUMNS, Marks, Ruling
from slopegrade.gradebook.records import HandIn, Ledger
from slopegrade.gradebook.sheets import to_csv
from slopegrade.gradebook.students import Student, enrol
from slopegrade.reports.feedback import feedback_page
from slopegrade.results import Result
from slopegrade.staff import pages
from slopegrade.staff.tally import Tally

_PER_STUDENT = {"results": "json", "feedback": "html", "staff": "html"}


class Outputs:
    def __init__(self, store: Store, course: Course, ledger: Ledger) -> None:
        self._store, self._course, self._ledger = store, course, ledger
        self._assignments = course.assignments
        self.students = enrol(ledger)
        if not (sheet := store.folder / "marks.csv").exists():
            write_if_changed(sheet, to_csv([COLUMNS]))
        self._marks = Marks(sheet, course, self.students)
        self._before = store.published()
        self._stamps: dict[str, str] = {}
        self._has_written = False
        self._grades: dict[tuple[Student, str], Grade] = {}
        self._tallies = {name: Tally() for name in self._assignments}

    def publish(self, student: Student, name: str) -> None:
        """Write one student's files for one homework, all of whose notebooks have been graded."""
        ruling = self._marks.rulings.get((student, name)) or Ruling()
        policy = self._course.settings.policy
        grade, result = decide(student.handed_in(name), self._store.result, ruling, self._assignments[name], policy)
        self._grades[student, name] = grade
        if result is None:
            return
        self._tallies[name].add(result)
        place = f"{student.folder}/{name}"
        self._stamps[place] = digest(engine_digest(), student.label, student.folder, student.name, grade, result)
        paths = [self._store.folder / kind / f"{place}.{ending}" for kind, ending in _PER_STUDENT.items()]
        if not self._must_write(place, paths):
            return
        write_if_changed(paths[0], result.to_json())
        write_if_changed(paths[1], feedback_page(result, student.name or student.label, grade))
        write_if_changed(paths[2], pages.detail_page(result, student, grade))

    def finish(self) -> tuple[Gradebook, list[Move]]:
        """Write all that is still to be written."""
        for student in self.students:
            for name in self._assignments:
                if (student, name) not in self._grades:
                    self.publish(student, name)
        rows = {each: {name: self._grades[each, name] for name in self._assignments} for each in self.students}
        book, folder = Gradebook(self._course, rows, self._marks.unused), self._store.folder
        written = self._write_answers(book)
        self._remove_all_but(written)
        write_if_changed(folder / "files.csv", to_csv(self._files(book)))
        write_if_changed(folder / "index.html", pages.index_page(book, self._tallies))
        write_if_changed(folder / "gradebook.csv", book.to_csv())
        scores: dict[str, float | str] = {}
        moves = []
        for (student, name), grade in self._grades.items():
            place, now = f"{student.folder}/{name}", grade.status if grade.score is None else grade.score
            if grade.status != "missing":
                scores[place] = now
            if self._before.scores.get(place, now) != now:
                moves.append(Move(student, name, self._before.scores[place], now))
        self._store.save(Published(scores=scores, stamps=self._stamps))
        return book, sorted(moves, key=lambda move: (move.assignment, move.student.label))

    def _must_write(self, place: str, paths: list[Path]) -> bool:
        if self._stamps[place] == self._before.stamps.get(place) and all(map(Path.exists, paths)):
            return False
        if not self._has_written:  # if this run is killed, the old stamps no longer describe the pages
            self._store.save(Published(scores=self._before.scores))
            self._has_written = True
        return True

    def _write_answers(self, book: Gradebook) -> set[Path]:
        paths = set()
        for name, tally in self._tallies.items():
            for number in tally.written:
                path = self._store.folder / "written" / f"{name}-{number}.html"
                self._stamps[path.name] = digest([self._stamps.get(f"{each.folder}/{name}") for each in self.students])
                if self._must_write(path.name, [path]):
                    page = pages.answers_page(book, name, number, self._results(book, name), self._store.copy)
                    write_if_changed(path, page)
                paths.add(path)
        return paths

    def _results(self, book: Gradebook, name: str) -> Iterator[tuple[Student, Result]]:
        for student, row in book.grades.items():
            if counted := row[name].counted:
                yield student, self._store.result(counted)

    def _remove_all_but(self, written: set[Path]) -> None:
        """A roster can merge or rename students, whose old pages must not be handed back."""
        folder = self._store.folder
        for kind, ending in _PER_STUDENT.items():
            for path in list(folder.glob(f"{kind}/*/*")):
                is_ours = path.stem in self._assignments and path.suffix == f".{ending}"
                if path.suffix == ".partial" or (is_ours and f"{path.parent.name}/{path.stem}" not in self._stamps):
                    path.unlink()
                    with suppress(OSError):
                        path.parent.rmdir()
        for name in self._assignments:
            for path in set(folder.glob(f"written/{name}-*.html")) - written:
                path.unlink()

    def _files(self, book: Gradebook) -> Iterator[tuple[str, ...]]:
        yield "source", "file", "student", "assignment", "fate", "reason"
        for student, row in book.grades.items():
            for each in student.hand_ins:
                if each.kind != "absent":
                    fate = _fate(each, row[each.assignment] if each.assignment else Grade())
                    yield PurePath(each.source).name, each.path, student.label, each.assignment or "", *fate
        for source, files in self._ledger.other_files.items():
            for file in files:
                yield PurePath(source).name, file.path, "", "", file.fate, file.reason


def _fate(hand_in: HandIn, grade: Grade) -> tuple[str, str]:
    if hand_in.kind == "unreadable":
        return "unreadable", hand_in.problem
    if grade.counted is None or (grade.counted is hand_in and grade.status == "withheld"):
        return "withheld", "the grader failed"
    if grade.counted is hand_in and hand_in.is_gone:
        return "graded", "no longer there; the kept copy counts"
    if grade.counted is hand_in:
        return "graded", "an untouched starter" if hand_in.kind == "untouched" else ""
    why = "an untouched starter; " if hand_in.kind == "untouched" else "no longer there; " if hand_in.is_gone else ""
    return "superseded", f"{why}{PurePath(grade.counted.source).name}/{grade.counted.path} counts"
