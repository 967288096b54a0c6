"""Plots as inline SVG: a rate check on log-log axes, and a histogram of scores."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from markupsafe import Markup, escape

from slopegrade.results import Rate

_WIDTH, _HEIGHT = 400, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 384, 10, 190
_MOST_TICKS = 6


@dataclass(frozen=True)
class _Axis:
    """Maps natural logarithms from `low` to `high` onto pixels."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, logs: list[float], start: float, end: float) -> "_Axis":
        margin = max(0.07 * (max(logs) - min(logs)), 0.1)
        return cls(min(logs) - margin, max(logs) + margin, start, end)

    def __call__(self, log: float) -> str:
        return f"{self.start + (log - self.low) / (self.high - self.low) * (self.end - self.start):.1f}"

    def ticks(self) -> list[tuple[str, str]]:
        """Positions and labels of round values: the roundest of which at least three are in range."""
        decades = range(math.floor(self.low / math.log(10)), math.ceil(self.high / math.log(10)) + 1)
        for digits in ((1,), (1, 2, 5), range(1, 10)):
            logs = {(digit, power): math.log(digit) + power * math.log(10) for power in decades for digit in digits}
            ticks = [(self(log), _label(*key)) for key, log in logs.items() if self.low <= log <= self.high]
            if len(ticks) >= 3:
                break
        return ticks[:: max(math.ceil(len(ticks) / _MOST_TICKS), 1)]


def rate_plot(rate: Rate) -> Markup:
    """The measured points, their fitted line, and the theoretical slope drawn through their centre."""
    xs, ys = [math.log(n) for n in rate.ns], [math.log(error) for error in rate.errors]
    ends = [min(xs), max(xs)]
    fitted = [rate.intercept + rate.slope * end for end in ends]
    theory = [fmean(ys) + rate.expected * (end - fmean(xs)) for end in ends]
    x, y = _Axis.around(xs, _LEFT, _RIGHT), _Axis.around(ys + fitted + theory, _BOTTOM, _TOP)
    label, variable = escape(rate.label), escape(rate.variable)
    parts = [
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label} against {variable}, on log-log axes">'
    ]
    for position, text in x.ticks():
        parts.append(f'<path class="sg-grid" d="M{position} {_TOP}V{_BOTTOM}"/>')
        parts.append(f'<text x="{position}" y="{_BOTTOM + 16}" text-anchor="middle">{text}</text>')
    for position, text in y.ticks():
        parts.append(f'<path class="sg-grid" d="M{_LEFT} {position}H{_RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{position}" dy="4" text-anchor="end">{text}</text>')
    parts.append(f'<path class="sg-axes" d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}"/>')
    parts.append(f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 5}" text-anchor="middle">{variable}</text>')
    for kind, (first, last) in (("theory", theory), ("fit", fitted)):
        parts.append(f'<path class="sg-{kind}" d="M{x(ends[0])} {y(first)}L{x(ends[1])} {y(last)}"/>')
    for n, error in zip(rate.ns, rate.errors, strict=True):
        place = f'cx="{x(math.log(n))}" cy="{y(math.log(error))}"'
        parts.append(f'<circle {place} r="4"><title>{error:.3g} at {variable} = {n:,g}</title></circle>')
    return Markup("".join(parts) + "</svg>")


def _label(digit: int, power: int) -> str:
    return f"{digit * 10.0**power:,g}" if -4 <= power <= 4 else f"{digit}e{power}"


def histogram(scores: list[float], most: float) -> Markup:
    """Ten equal bins from zero to full marks."""
    top = max([most, *scores]) or 1
    counts = Counter(min(int(round(10 * score / top, 6)), 9) for score in scores)
    parts = ['<svg viewBox="0 0 320 130" role="img" aria-label="Histogram of scores">']
    for index, count in sorted(counts.items()):
        left, height = 10 + 30 * index, 94 * count / max(counts.values())
        parts.append(f'<rect x="{left + 1}" y="{110 - height:.1f}" width="28" height="{height:.1f}" rx="2"/>')
        parts.append(f'<text x="{left + 15}" y="{106 - height:.1f}" text-anchor="middle">{count}</text>')
    parts.append('<path class="sg-axes" d="M10 110H310"/>')
    parts += [f'<text x="{10 + 60 * n}" y="125" text-anchor="middle">{top * n / 5:.4g}</text>' for n in range(6)]
    return Markup("".join(parts) + "</svg>")
