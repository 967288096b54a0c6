"""A proof in the terminal."""

from collections.abc import Iterator

from slopegrade.reports.terminal import Line
from slopegrade.text import counted
from slopegrade.verifying.margins import WRONG_BY, Margin
from slopegrade.verifying.proof import Proof


def render(proof: Proof, seeds: int) -> Iterator[Line]:
    if proof.problems:
        yield [("✗ ", "red"), (proof.assignment, "bold"), (f": {counted(len(proof.problems), 'problem')}", "")]
    else:
        on_seeds = f", also on {counted(seeds, 'fresh seed')}" if seeds else ""
        yield [
            ("✓ ", "green"),
            (proof.assignment, "bold"),
            (f": {counted(proof.correct, 'solution')} at {proof.max_score:g} points ", ""),
            (f"({proof.hidden_score:g} hidden){on_seeds}; starter and junk at 0; ", ""),
            (f"{counted(proof.mistakes, 'mistake')} caught and diagnosed", ""),
        ]
    for problem in proof.problems:
        first, *rest = problem.split("\n")
        yield [("  • ", "red"), (first, "")]
        yield from ([(f"    │ {line}", "dim")] for line in rest)
    if proof.correct == 1:
        yield [(f"  graders/{proof.assignment}/solutions/ is empty, so no other style was tried.", "yellow")]
    if proof.margins:
        yield from _table(proof.margins)
        yield []


def _table(margins: list[Margin]) -> Iterator[Line]:
    names = [f"{margin.check.partition('::')[2].removeprefix('test_')}: {margin.label}" for margin in margins]
    width = max(map(len, [*names, "statistical check"]))
    yield [(f"  {'statistical check':<{width}}  {'failures':>9}  {'margin':>9}  catches ±{WRONG_BY}", "bold")]
    for name, margin in zip(names, margins, strict=True):
        deviations = ">999 SD" if margin.deviations > 999 else f"{margin.deviations:.1f} SD".replace("nan SD", "–")
        power = "" if margin.power is None else f"{min(margin.power, 0.9999):.2%}".replace("99.99%", "≥99.99%")
        row = f"  {name:<{width}}  {f'{margin.failures}/{margin.runs}':>9}  {deviations:>9}  {power:>12}"
        yield [(row.rstrip(), "" if margin.is_safe and not margin.failures else "yellow")]
