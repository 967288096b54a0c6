"""`batch` and `gradebook` as real processes."""

import subprocess
import sys
import time

import psutil

from slopegrade.cli import main
from slopegrade.grading.pool import Worker
from tests.batch.desk import CORRUPT, HALF, RIGHT, read_csv
from tests.support import CORRECT, IMPORTS, MEAN, ROOT, notebook, run_cli, write


def batch(desk, *arguments):
    return ["batch", *map(str, [*arguments, "--out", desk.out, "--course", desk.course_root])]


def start(arguments):
    return subprocess.Popen([sys.executable, ROOT / "grade.py", *arguments], stdout=subprocess.PIPE, text=True)


def slow_class(desk, size):
    cells = {n: f"import time; time.sleep(0.2)  # {n}" for n in range(size)}
    return desk.put("in", {f"s{n}/hw1.ipynb": notebook(*CORRECT, cell) for n, cell in cells.items()})


def test_a_class_with_every_kind_of_work(desk, monkeypatch, capsys):
    source = desk.folder / "in"
    peek = f"""
        def rescale(x, factor):
            for path in [{str(source / "a/hw1.ipynb")!r}, {str(desk.out / "records/ledger.json")!r}]:
                try:
                    return open(path).read() and x * factor
                except OSError:
                    pass
    """
    files = {
        "a/hw1.ipynb": RIGHT,
        "b/hw1.ipynb": CORRUPT,
        "loops/hw1.ipynb": notebook(IMPORTS, MEAN, "def rescale(x, factor):\n    while True: pass"),
        "peeks/hw1.ipynb": notebook(IMPORTS, MEAN, peek),
    }
    done = run_cli(*batch(desk, desk.put("in", files)))
    assert done.returncode == 0, done.stderr
    assert desk.column("hw1") == {"a": "20", "b": "", "loops": "10", "peeks": "10"}

    monkeypatch.delattr(Worker, "start")  # an unchanged rerun needs none
    assert main(batch(desk, source)) == 0
    assert "Graded 0 notebooks; 3 unchanged" in capsys.readouterr().out


def test_a_broken_check_exits_3(desk):
    write(desk.course_root / "graders/hw1/test_hidden.py", "import no_such_module")
    assert run_cli(*batch(desk, desk.put("in", {"a/hw1.ipynb": RIGHT}))).returncode == 3
    assert desk.column("hw1_status") == {"a": "withheld"}


def test_a_killed_run_resumes(desk):
    arguments = batch(desk, slow_class(desk, 8), "--jobs", 1)
    with start(arguments) as process:
        while len(list(desk.out.glob("results/*/*.json"))) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        children = psutil.Process(process.pid).children()
        process.kill()
    kept = {path: path.stat().st_ino for path in desk.out.glob("records/graded/*.json")}
    assert 2 <= len(kept) < 8
    assert f"Graded {8 - len(kept)} notebook" in run_cli(*arguments).stdout
    assert kept == {path: path.stat().st_ino for path in kept}
    assert list(desk.column("total").values()) == ["20"] * 8
    assert all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children)


def test_two_runs_at_once_both_count(desk):
    sources = slow_class(desk, 2), desk.put("other", {"b/hw1.ipynb": HALF})
    for process in [start(batch(desk, source, "--jobs", 1)) for source in sources]:
        process.communicate()
        assert process.returncode == 0
    assert desk.column("hw1") == {"b": "10", "s0": "20", "s1": "20"}


def test_wrong_calls_lose_nothing(desk, capsys):
    source = desk.put("in", {"a/hw1.ipynb": RIGHT})
    mine = write(desk.out / "gradebook.csv", "mine")
    for path, complaint in [(source, "did not write"), (source / "no", "does not exist"), (desk.out, "of its own")]:
        assert main(batch(desk, path)) == 2
        assert complaint in capsys.readouterr().err
    assert mine.read_text() == "mine"


def test_gradebook_applies_marks_fills_a_sheet_and_forgets(desk, capsys):
    desk.run(desk.put("in", {"a/hw1.ipynb": HALF, "typo/hw1.ipynb": RIGHT}))
    write(desk.out / "marks.csv", "student,assignment,override,reason\na,hw1,15,regrade\n")
    sheet = write(desk.folder / "export.csv", "Student,ID,SIS Login ID,Section,HW 1 (5)\nStudent A,1,a,S,\n")
    command = ["gradebook", str(desk.out), "--course", str(desk.course_root)]
    assert main([*command, "--for", "canvas", "--sheet", str(sheet), "--forget", "typo"]) == 0
    assert "a hw1: 10 → 15" in capsys.readouterr().out
    assert read_csv(desk.out / "canvas.csv")[0]["HW 1 (5)"] == "15.00"
    assert [path.name for path in (desk.out / "feedback").iterdir()] == ["a"]
    assert main(["gradebook", str(desk.out), "--course", str(ROOT)]) == 2
    assert "another course" in capsys.readouterr().err
