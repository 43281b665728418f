#!/usr/bin/env python3
"""Draws docs/times.svg, the README's chart of time against n, from the tables of docs/performance.md."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, HEIGHT = 820, 360
LEFT, RIGHT, TOP, BOTTOM = 84, 800, 14, 316
SIZES = range(14, 31)
TIMES = {"1 ms": 1e-3, "1 s": 1.0, "1 minute": 60.0, "1 hour": 3600.0, "1 day": 86400.0, "1 year": 31557600.0}
SHORTEST, LONGEST = 1e-3, 5e8
STYLE = """text { font: 14px sans-serif; fill: #1f2328 } .page { fill: #fff } .grid { stroke: #e4e4e4 }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .grid { stroke: #30363d } }"""


@dataclass
class Curve:
    name: str
    colour: str
    seconds: dict[int, float]
    is_projected: bool = False


def figures(section: str, pattern: str, unit: float = 1.0) -> dict[int, float]:
    """The pattern's groups are n and a number, in a row of a table under this heading."""
    text = (DOCS / "performance.md").read_text().split(f"# {section}\n")[1].split("\n#")[0]
    return {int(n): unit * float(number.replace(",", "")) for n, number in re.findall(pattern, text, re.MULTILINE)}


def across(n: int) -> int:
    return round(LEFT + 12 + (RIGHT - LEFT - 24) * (n - SIZES[0]) / (len(SIZES) - 1))


def down(seconds: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * math.log(seconds / SHORTEST) / math.log(LONGEST / SHORTEST))


def axes() -> list[str]:
    parts = [f'<text x="{across(n)}" y="{BOTTOM + 20}" text-anchor="middle">{n}</text>' for n in SIZES]
    for label, seconds in TIMES.items():
        parts.append(f'<path class="grid" d="M{LEFT} {down(seconds)}H{RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{down(seconds) + 5}" text-anchor="end">{label}</text>')
    title = "Board size n, and the time to count it on one Zen 5 thread"
    return [*parts, f'<text x="{(LEFT + RIGHT) // 2}" y="{HEIGHT - 5}" text-anchor="middle">{title}</text>']


def draw(curve: Curve, place: int) -> list[str]:
    points = [(across(n), down(seconds)) for n, seconds in curve.seconds.items()]
    key = (RIGHT - 220, BOTTOM - 65 + 18 * place)
    dashes = ' stroke-dasharray="5 4"' if curve.is_projected else ""
    fill = 'class="page"' if curve.is_projected else f'fill="{curve.colour}"'
    line = " ".join(f"{x},{y}" for x, y in points)
    return [
        f'<polyline points="{line}" fill="none" stroke="{curve.colour}" stroke-width="2"{dashes}/>',
        *(f'<circle cx="{x}" cy="{y}" r="4" stroke="{curve.colour}" stroke-width="2" {fill}/>' for x, y in [*points, key]),
        f'<text x="{key[0] + 12}" y="{key[1] + 5}">{curve.name}</text>',
    ]


def main() -> None:
    curves = [
        Curve("nqueens", "#0072b2", figures("Whole counts", r"^\| (\d+) \| `\w+` \| ([\d.,]+) ")),
        Curve("nqueens, projected", "#0072b2", figures("Projections", r"^\| (\d+) \| `\w+` \| ([\d.,]+) ", 3600), True),
        Curve("nqueens --method bitboard", "#d55e00", figures("Other methods", r"^\| `(\d+) --method bitboard` \| ([\d.]+) ")),
        Curve("ColorSplit, quoted", "#009e73", figures("Peers", r"^\| \[ColorSplit\].*Zen 5.* n = (\d+): ([\d.]+) s")),
    ]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}">',
        f"<style>{STYLE}</style>",
        f'<rect class="page" width="{WIDTH}" height="{HEIGHT}"/>',
        *axes(),
        *(part for place, curve in enumerate(curves) for part in draw(curve, place)),
        "</svg>\n",
    ]
    (DOCS / "times.svg").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
