"""Draws right against wrong repairs, as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from repairforge.repair import Rate

_WIDTH, _HEIGHT, _MARGIN, _MOST_WRONG = 380, 300, 50, 0.3


class Curve(NamedTuple):
    """Each point is the right repairs and the wrong ones."""

    name: str
    thresholds: Sequence[tuple[Rate, Rate]]
    marks: Mapping[str, tuple[Rate, Rate]]


def draw(curves: Sequence[Curve]) -> str:
    width, height = len(curves) * (_WIDTH + 2 * _MARGIN), _HEIGHT + 2 * _MARGIN
    panels = (
        f'<g transform="translate({_MARGIN + at * (_WIDTH + 2 * _MARGIN)} {_MARGIN})">\n'
        + "\n".join(_panel(curve))
        + "\n</g>"
        for at, curve in enumerate(curves)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(panels) + "\n</svg>\n"
    )


def _panel(curve: Curve) -> Iterator[str]:
    yield _text(
        _WIDTH / 2, -20, f"{curve.name}: right repairs, as --min-confidence moves", "middle"
    )
    yield _text(_WIDTH / 2, _HEIGHT + 38, "wrong repairs", "middle")
    for percent in range(0, 101, 20):
        y = _HEIGHT * (1 - percent / 100)
        yield f'<path d="M0 {y:.0f}H{_WIDTH}" stroke="#ddd"/>'
        yield _text(-6, y + 4, f"{percent}%", "end")
    for percent in range(0, round(100 * _MOST_WRONG) + 1, 5):
        yield _text(_WIDTH * percent / 100 / _MOST_WRONG, _HEIGHT + 18, f"{percent}%", "middle")
    points = " ".join("{:.0f},{:.0f}".format(*_place(*one)) for one in curve.thresholds)
    yield f'<polyline points="{points}" fill="none" stroke="#1f6feb" stroke-width="2"/>'
    for label, rates in curve.marks.items():
        x, y = _place(*rates)
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4"/>'
        yield _text(x + 7, y + (-7 if label.endswith("0") else 12), label, "start")


def _place(right: Rate, wrong: Rate) -> tuple[float, float]:
    return _WIDTH * wrong.hits / wrong.total / _MOST_WRONG, _HEIGHT * (1 - right.hits / right.total)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'
