"""Side by side with Otter and nbgrader: one notebook, a class, and our own eight homeworks."""

from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.timing import GRADE, heading, medians, row, run
from benchmarks.tools import Nbgrader, Otter, Slopegrade

STUDENTS = 60


def measure(folder: Path) -> None:
    environments = user_cache_path("slopegrade") / "peers"
    ours = Slopegrade(folder / "slopegrade")
    otter, nbgrader = Otter(folder / "otter", environments), Nbgrader(folder / "nbgrader", environments)
    run([*GRADE, "release", "--for", "solutions", "--out", folder / "solutions"])
    homeworks = {path.stem: partial(run, [*GRADE, path]) for path in sorted((folder / "solutions").rglob("*.ipynb"))}

    one = medians({"ours": ours.one, "Otter": otter.one, "nbgrader": nbgrader.one, **homeworks}, repeats=7)
    fastest = min(one["Otter"], one["nbgrader"])
    many = medians(
        {
            "ours": partial(ours.many, STUDENTS),
            "one job": partial(ours.many, STUDENTS, "--jobs", "1"),
            "nbgrader": partial(nbgrader.many, STUDENTS),
        },
        repeats=3,
    )
    heading("Work", "slopegrade", "Otter", "nbgrader", "Ratio")
    row(
        "One notebook",
        *(f"{one[tool]:.2f} s" for tool in ("ours", "Otter", "nbgrader")),
        f"{fastest / one['ours']:.1f}x",
    )
    for label, way in ((f"A class of {STUDENTS}", "ours"), ("The same with `--jobs 1`", "one job")):
        row(label, f"{many[way]:.2f} s", "", f"{many['nbgrader']:.1f} s", f"{many['nbgrader'] / many[way]:.1f}x")
    heading("Solved homework", "Time", "Share of the faster peer's time")
    for name in homeworks:
        row(name, f"{one[name]:.2f} s", f"{one[name] / fastest:.2f}")
