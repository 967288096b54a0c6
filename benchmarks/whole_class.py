"""A whole term for a generated class: `python -m benchmarks.whole_class --students 200`.

Each homework arrives as a Blackboard download of right, wrong, late, missing, looping and corrupt work. The totals
must equal an independent calculation after a plain run, after a kill and a resume, and after an unchanged rerun.
That calculation shares no code with `batch` or the gradebook: it takes right work as 100, grades one sample of each
other kind by itself, and applies the rules again here.
"""

import argparse
import csv
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache
from pathlib import Path

from slopegrade.course import Course
from slopegrade.grading.modules import load_mistakes
from slopegrade.verifying.submissions import mistaken_submission, submission_of

ROOT = Path(__file__).resolve().parents[1]
KINDS = {"right": 40, "wrong 0": 14, "wrong 1": 8, "wrong 2": 5, "looping": 3, "corrupt": 4, "missing": 26}
MINUTES_LATE = {-600: 80, 0: 4, 1: 6, 1440: 3, 1441: 4, 20_000: 3}  # with weights, as above
DUE = datetime(2027, 1, 15, 17)
PERCENT_PER_DAY = 10
RULES = f"""time_zone = "America/Chicago"
late.percent_per_day = {PERCENT_PER_DAY}
"""
LIMITS = "\n[limits]\ncall_seconds = 3\n"


class Term:
    def __init__(self, folder: Path, students: int) -> None:
        self.folder, self.downloads = folder, folder / "downloads"
        self.course = Course.load(copy_course(folder / "course"))
        self.students = [f"student{number:04}" for number in range(1, students + 1)]
        dice = random.Random(1)
        self.plan = {
            (student, name): (draw(dice, KINDS), draw(dice, MINUTES_LATE))
            for student in self.students
            for name in self.course.assignments
        }
        self.sample, self.sample_score = cache(self._sample), cache(self._sample_score)

    def hand_in(self) -> None:
        self.downloads.mkdir()
        (self.folder / "roster.csv").write_text("\n".join(["username", *self.students]))
        for name in self.course.assignments:
            with zipfile.ZipFile(self.downloads / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as download:
                for student in self.students:
                    kind, minutes = self.plan[student, name]
                    if kind != "missing":
                        stamp = f"{DUE + timedelta(minutes=minutes):%Y-%m-%d-%H-%M-%S}"
                        content = signed(self.sample(name, kind), student)
                        file = f"{name}_{student}_attempt_{stamp}_answers.ipynb"
                        download.writestr(file, content[:300] if kind == "corrupt" else content)

    def expected_totals(self) -> dict[str, float]:
        pairs = tomllib.loads((ROOT / "course.toml").read_text("utf-8"))["policy"]["best_of"]
        return {
            student: float(sum(max(self._expected(student, name) for name in pair) for pair in pairs))
            for student in self.students
        }

    def batch(self, out: str) -> list[str]:
        return self._command(
            "batch", self.downloads, "--out", self.folder / out, "--roster", self.folder / "roster.csv"
        )

    def _expected(self, student: str, name: str) -> Fraction:
        kind, minutes = self.plan[student, name]
        if kind in ("missing", "corrupt"):
            return Fraction(0)
        days = max(0, -(-minutes // 1440))
        score = Fraction(100) if kind == "right" else self.sample_score(name, kind)
        return score * max(0, 100 - PERCENT_PER_DAY * days) / 100

    def _sample(self, name: str, kind: str) -> bytes:
        assignment = self.course.assignments[name]
        mistakes = load_mistakes(assignment)
        if kind.startswith("wrong"):
            return mistaken_submission(assignment, mistakes[int(kind[-1]) * len(mistakes) // 3]).content
        loop = f"def {mistakes[-1].function}(*arguments, **keywords):\n    while True:\n        pass"
        return submission_of(name, assignment.reference.read_text("utf-8"), loop if kind == "looping" else "").content

    def _sample_score(self, name: str, kind: str) -> Fraction:
        notebook, report = self.folder / "sample.ipynb", self.folder / "sample.json"
        notebook.write_bytes(self.sample(name, kind))
        if subprocess.run(self._command(notebook, "--json", report), stdout=subprocess.DEVNULL).returncode != 1:
            sys.exit(f"The sample of {name}, {kind}, should lose points.")
        return json.loads(report.read_bytes(), parse_float=Fraction)["score"]

    def _command(self, *arguments: object) -> list[str]:
        return list(map(str, [sys.executable, ROOT / "grade.py", *arguments, "--course", self.course.root]))


def copy_course(root: Path) -> Path:
    """With deadlines, a late penalty, and a time limit that makes loops cheap."""
    for name in ("assignments", "graders", "reference"):
        shutil.copytree(ROOT / name, root / name)
    settings = (ROOT / "course.toml").read_text("utf-8")
    settings = re.sub(r"(?m)^\[assignments\.\w+\]$", rf"\g<0>\ndue = {DUE.isoformat()}", settings)
    (root / "course.toml").write_text(settings.replace("[policy]\n", f"[policy]\n{RULES}") + LIMITS, "utf-8")
    return root


def draw(dice: random.Random, weights: dict) -> object:
    return dice.choices(list(weights), list(weights.values()))[0]


def signed(notebook: bytes, student: str) -> bytes:
    """No two notebooks are alike, so none can share another's result."""
    document = json.loads(notebook)
    document["cells"][0]["source"] += f"\n# {student}"
    return json.dumps(document).encode()


def run_and_compare(title: str, term: Term, out: str, expected: dict[str, float]) -> str:
    started = time.monotonic()
    headline = subprocess.run(term.batch(out), check=True, stdout=subprocess.PIPE, text=True).stdout.split("\n")[0]
    seconds = time.monotonic() - started
    with (term.folder / out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    if wrong := [name for name in totals | expected if abs(totals.get(name, -1) - expected.get(name, -1)) > 1e-5]:
        sys.exit(f"{title}: the totals differ for {[(name, totals.get(name), expected.get(name)) for name in wrong]}")
    print(f"{title}: {seconds:.1f} s. {headline} All {len(totals)} totals agree.", flush=True)
    return headline


def kill_halfway(term: Term, out: str) -> int:
    """Returns how many results were finished."""
    notebooks = sum(kind not in ("missing", "corrupt") for kind, _ in term.plan.values())
    with subprocess.Popen(term.batch(out), stdout=subprocess.DEVNULL) as process:
        while (finished := len(list(term.folder.glob(f"{out}/results/*/*.json")))) < notebooks / 2:
            if process.poll() is not None:
                sys.exit("The run ended before it could be killed.")
            time.sleep(0.2)
        process.kill()
    return finished


def show(folder: Path, students: int) -> None:
    term = Term(folder, students)
    term.hand_in()
    expected = term.expected_totals()
    run_and_compare("Plain run", term, "plain", expected)
    if not run_and_compare("Unchanged rerun", term, "plain", expected).startswith("Graded 0 "):
        sys.exit("The unchanged rerun graded something.")
    finished = kill_halfway(term, "resumed")
    headline = run_and_compare(f"Resumed after a kill at {finished} results", term, "resumed", expected)
    if int(re.findall(r"([\d,]+) unchanged", headline)[0].replace(",", "")) < finished:
        sys.exit("The resumed run lost finished results.")
    if (folder / "plain/gradebook.csv").read_bytes() != (folder / "resumed/gradebook.csv").read_bytes():
        sys.exit("The two gradebooks differ.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave it to look at")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        show((arguments.keep or Path(folder)).resolve(), arguments.students)


if __name__ == "__main__":
    main()
