#!/usr/bin/env python3
"""Measures the figures of docs/performance.md again, and prints them as Markdown tables.

Commands that are compared take turns, and each figure is a median. Run nothing else meanwhile.
Needs GNU time. All sections together take about an hour on two cores.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("NQUEENS", str(ROOT / "target/release/nqueens"))
ALONE = "--threads 1 --no-journal --quiet"
ROW_SETS = ["28 --white-rows 7c2cf3f", "28 --white-rows f778fb9", "30 --white-rows 16b7e43b", "30 --white-rows 3f17bb63"]
# No solution is an answer too.
ANSWERED = (0, 1)


@dataclass
class Options:
    runs: int
    beside: str | None
    kernel: str


def output(line: str) -> str:
    return subprocess.run([PROGRAM, *shlex.split(line)], check=True, capture_output=True, text=True).stdout


def seconds(line: str, program: str = PROGRAM, copies: int = 1) -> float:
    command = [program, *shlex.split(line)]
    start = time.perf_counter()
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(copies)]
    statuses = [process.wait() for process in processes]
    if any(status not in (ANSWERED if line.startswith("solve") else (0,)) for status in statuses):
        raise SystemExit(f"failed: {shlex.join(command)}")
    return time.perf_counter() - start


def megabytes(line: str) -> int:
    command = ["time", "--format", "%M", PROGRAM, *shlex.split(line)]
    report = subprocess.run(command, check=False, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    return round(int(report.stderr.split()[-1]) * 1024 / 1e6)


def row(*cells: object) -> None:
    texts = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def side_by_side(line: str, options: Options) -> list[object]:
    """Its seconds, and if there is another build, that one's and the speed as a multiple of it."""
    if line.startswith("count") and "--kernel" not in line:
        line += f" --kernel {options.kernel}"
    programs = [PROGRAM, *filter(None, [options.beside])]
    rounds = [[seconds(line, program) for program in programs]]
    runs = 1 if rounds[0][0] > 20 else options.runs if rounds[0][0] > 0.1 else 7 * options.runs
    rounds += [[seconds(line, program) for program in programs] for _ in range(runs - 1)]
    own, *others = (statistics.median(times) for times in zip(*rounds, strict=True))
    return [own, *(cell for other in others for cell in (other, f"{other / own:.2f} x"))]


def timed_heading(label: str, options: Options, *more: str) -> None:
    heading(label, "seconds", *(["beside", "speed"] if options.beside else []), *more)


def counts(options: Options) -> None:
    """Whole counts by the default method."""
    timed_heading("n", options)
    for n in range(14, 23):
        row(n, *side_by_side(f"count {n} {ALONE}", options))


def methods(options: Options) -> None:
    """The bitboard search, and the portable kernel."""
    timed_heading("`count`", options)
    for line in [*(f"{n} --method bitboard" for n in range(14, 20)), "18 --kernel portable"]:
        row(f"`{line}`", *side_by_side(f"count {line} {ALONE}", options))


def constrained(options: Options) -> None:
    """Given queens, and columns."""
    timed_heading("`count`", options)
    for line in ["18 --place 0,5", "18 --place 3,7 --place 11,2", "18 --by-column"]:
        row(f"`{line}`", *side_by_side(f"count {line} {ALONE}", options))


def rows(options: Options) -> None:
    """Single terms of large boards."""
    timed_heading("`count`", options)
    for line in ROW_SETS:
        row(f"`{line}`", *side_by_side(f"count {line} {ALONE}", options))


def threads(options: Options) -> None:
    """The throughput of two threads as a share of that of two separate processes."""
    heading("count", "two threads, s", "two processes, s", "share")
    for line in ["20 --method split", "17 --method bitboard"]:
        count = f"count {line} --no-journal --threads"
        rounds = [(seconds(f"{count} 2"), seconds(f"{count} 1", copies=2)) for _ in range(options.runs)]
        together, apart = (statistics.median(times) for times in zip(*rounds, strict=True))
        row(line, together, apart, f"{apart / 2 / together:.1%}")


def projections(options: Options) -> None:
    """Sampled estimates on one thread."""
    heading("n", "method", "core-hours", "error", "MB", "units")
    for n in range(24, 31):
        estimate = json.loads(output(f"estimate {n} --threads 1 --seconds 90 --kernel {options.kernel} --format json"))
        error = f"{estimate['relative_error']:.0%}"
        row(n, estimate["method"], estimate["core_hours"], error, round(estimate["memory_bytes"] / 1e6), estimate["units"])


def write_full_journal(path: str, n: int) -> None:
    """Made-up sums of realistic length, whose total passes the checks."""
    headers = (ROOT / "tests/samples/headers.txt").read_text().splitlines()
    header = next(line for line in headers if f" n={n} " in line)
    subject = header.split("program=")[0]
    with open(path, "w") as journal:
        print(header, file=journal)
        for unit in range(int(header.split("units=")[1].split()[0])):
            body = f"{unit} {24 * 12345678901234} 654.3210"
            print(f"{body} {zlib.crc32((subject + body).encode()):08x}", file=journal)


def write_blocked_board(path: str, n: int, free_in_a_row: int) -> None:
    """With about seven free squares a row, it is a toss-up whether there is a solution, and hardest to tell."""
    free = set(random.Random(1).sample(range(n * n), free_in_a_row * n))
    lines = ("".join("." if n * row + column in free else "x" for column in range(n)) for row in range(n))
    Path(path).write_text("\n".join(lines))


def commands(options: Options) -> None:
    """The other commands, on small and large inputs."""
    timed_heading("command", options, "MB")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_full_journal("n30.journal", 30)
        write_blocked_board("blocked-56", 56, 7)
        inputs = {"grids": "list 14", "json": "list 14 -f json", "columns": "list 15 -f columns", "huge": "solve 10000000"}
        for name, line in inputs.items():
            Path(name).write_text(output(line))
        lines = [
            f"count 8 {ALONE}",
            f"count 19 --unique {ALONE}",
            "merge n30.journal",
            "list 15 --threads 1 --format columns",
            "list 15 --threads 2 --format columns",
            "list 28 --limit 1",
            "solve 10000000",
            "solve 64 --place 31,17",
            "solve --board blocked-56",
            *(f"check {name}" for name in inputs),
        ]
        for line in lines:
            row(f"`{line.replace(ALONE, '--threads 1')}`", *side_by_side(line, options), megabytes(line))
        os.chdir(ROOT)


def bench(name: str, line: str) -> None:
    subprocess.run(["cargo", "bench", "-q", "--features", "bench", "--bench", name, "--", *line.split()], check=True, cwd=ROOT)


def layers(_: Options) -> None:
    """Where the time of Q(30) goes."""
    bench("layers", "30 ring 20 0.5")


def replay(_: Options) -> None:
    """Many workers, simulated; and the balance of shards."""
    for line in ["20 split 1 1 16 64 192", "22 ring 0.1 1 16 64", "24 ring 0.01 16 64 192", "22 shards 64"]:
        bench("replay", line)


ALL: list[Callable[[Options], None]] = [counts, methods, constrained, rows, threads, projections, commands, layers, replay]
SECTIONS = {section.__name__: section for section in ALL}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of: {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="runs of each command of a few seconds (default: 3)")
    parser.add_argument("--beside", type=os.path.abspath, metavar="PROGRAM", help="another build of nqueens to compare with")
    parser.add_argument("--kernel", default="auto", help="the instruction set of the timed counts and the projections")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if "NQUEENS" not in os.environ:
        subprocess.run(["cargo", "build", "-q", "--release"], check=True, cwd=ROOT)
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name}: {SECTIONS[name].__doc__}", flush=True)
        SECTIONS[name](Options(arguments.runs, arguments.beside, arguments.kernel))


if __name__ == "__main__":
    main()
