#!/usr/bin/env python3
"""Measures the figures of docs/performance.md again, and prints them as Markdown tables.

Commands that are compared take turns, and each figure is a median. Run nothing else meanwhile.
Needs GNU time. All sections together take about an hour on two cores.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("NQUEENS", str(ROOT / "target/release/nqueens"))
ROW_SETS = [(26, "1d2b609"), (26, "1f26d8f"), (28, "5bf5822"), (28, "cef1e07"), (30, "a198e57")]


def nqueens(line):
    return [PROGRAM, *shlex.split(line)]


def count(line, threads=1):
    return nqueens(f"count {line} --threads {threads} --no-journal --quiet")


def output(command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def seconds(command, copies=1):
    start = time.perf_counter()
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(copies)]
    if any([process.wait() for process in processes]):
        raise SystemExit(f"failed: {shlex.join(command)}")
    return time.perf_counter() - start


def seconds_and_megabytes(command):
    report = subprocess.run(["time", "--format", "%e %M", *command], check=True, capture_output=True, text=True)
    elapsed, kibibytes = report.stderr.split()[-2:]
    return float(elapsed), round(int(kibibytes) * 1024 / 1e6)


def medians(commands, runs):
    rounds = [[seconds(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def row(*cells):
    texts = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare(label, commands, yardstick_words, runs):
    """A row of times, each with its speed as a multiple of the yardstick's if there is one."""
    if not options.beside:
        return row(label, *medians(commands, runs))
    *times, yardstick = medians([*commands, [options.beside, *yardstick_words]], runs)
    row(label, *(f"{own:.3g} ({yardstick / own:.3g} x)" for own in times), yardstick)


def kernels():
    """Both fast methods, by n and kernel."""
    works = lambda kernel: subprocess.run(count(f"1 --kernel {kernel}"), capture_output=True).returncode == 0
    present = list(filter(works, ["avx512", "avx2", "neon", "portable"]))
    names = [f"split, {kernel}" for kernel in present] + [f"bitboard, {present[0]}"]
    heading("n", *names, *["yardstick"] * bool(options.beside))
    for n in range(16, 20):
        commands = [count(f"{n} --method split --kernel {kernel}") for kernel in present]
        compare(n, [*commands, count(f"{n} --method bitboard")], [str(n)], options.runs if n < 19 else 1)
    compare(20, [count(f"20 --method split --kernel {kernel}") for kernel in present], ["20"], 1)


def large():
    """Whole counts of n = 20 to 22 with their memory, each beside its estimate."""
    heading("n", "seconds", "MB", "estimate, s")
    for n in range(20, 23):
        estimate = json.loads(output(nqueens(f"estimate {n} --threads 1 --format json")))
        row(n, *seconds_and_megabytes(count(n)), estimate["wall_seconds"])


def rows():
    """Single terms of large boards."""
    heading("n, white rows", "seconds", *["yardstick"] * bool(options.beside))
    for n, white in ROW_SETS:
        compare(f"{n}, {white}", [count(f"{n} --white-rows {white}")], [str(n), "rows", white], options.runs if n < 28 else 1)


def small():
    """Whole processes, in milliseconds: what `auto` picks beside each fast method."""
    heading("n", "auto", "bitboard", "split")
    for n in [1, 8, *range(10, 18)]:
        commands = [count(f"{n} --method {method}") for method in ["auto", "bitboard", "split"]]
        row(n, *(1000 * median for median in medians(commands, 31 if n < 15 else options.runs)))


def threads():
    """The throughput of two threads as a share of that of two separate processes."""
    heading("count", "two threads, s", "two processes, s", "share")
    for line in ["20 --method split", "17 --method bitboard"]:
        rounds = [(seconds(count(line, threads=2)), seconds(count(line), copies=2)) for _ in range(options.runs)]
        together, apart = map(statistics.median, zip(*rounds))
        row(line, together, apart, f"{apart / 2 / together:.1%}")


def projections():
    """Sampled estimates on one thread."""
    heading("n", "core-hours", "sampling error", "MB", "units")
    for n in range(23, 33):
        estimate = json.loads(output(nqueens(f"estimate {n} --threads 1 --format json")))
        error, megabytes = f"{estimate['relative_error']:.0%}", round(estimate["memory_bytes"] / 1e6)
        row(n, estimate["core_hours"], error, megabytes, estimate["units"])


def write_full_journal(path, n):
    """Made-up sums of realistic length, whose total passes the checks."""
    headers = (ROOT / "tests/samples/headers.txt").read_text().splitlines()
    header = next(line for line in headers if f" n={n} " in line)
    subject, units = header.split("program=")[0], int(header.split("units=")[1].split()[0])
    with open(path, "w") as journal:
        print(header, file=journal)
        for unit in range(units):
            body = f"{unit} {24 * 12345678901234} 654.3210"
            print(f"{body} {zlib.crc32((subject + body).encode()):08x}", file=journal)


def commands():
    """The other commands, on small and large inputs."""
    heading("command", "seconds", "MB")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_full_journal("n30.journal", 30)
        for name, line in [("list", "list 14"), ("json", "list 14 -f json"), ("huge", "solve 10000000")]:
            Path(name).write_text(output(nqueens(line)))
        lines = [
            "count 20 --threads 1 --no-journal",
            "count 20 --threads 1 --journal n20.journal",
            "count 20 --threads 1 --no-journal --unique",
            "count 20 --threads 1 --no-journal --place 0,9",
            "count 18 --threads 1 --no-journal --by-column",
            "audit n20.journal --threads 1 --seed 1",
            "merge n30.journal",
            "list 15 --threads 1 --format columns",
            "list 15 --threads 2 --format columns",
            "list 28 --threads 2 --limit 1",
            "solve 10000000",
            "solve 64 --place 31,17",
            "check list",
            "check json",
            "check huge",
        ]
        for line in lines:
            row(f"`{line}`", *seconds_and_megabytes(nqueens(line)))
        print(f"\nn30.journal: {os.path.getsize('n30.journal') / 1e6:.0f} MB")
        os.chdir(ROOT)


def bench(name, line=""):
    subprocess.run(["cargo", "bench", "-q", "--features", "bench", "--bench", name, "--", *line.split()], check=True, cwd=ROOT)


def layers() -> None:
    """Where the time of Q(30) goes."""
    bench("layers", "30 ring 20 0.5")


def replay():
    """Many workers, simulated; and the balance of shards."""
    for line in ["20 split 1 1 16 64 192", "22 ring 0.1 1 16 64", "22 ring 1 192", "24 ring 0.01 16 64 192",
                 "20 bitboard 0.05 16 64 192", "22 bitboard 0.002 192", "22 shards 64"]:
        bench("replay", line)


SECTIONS = {section.__name__: section for section in [kernels, large, rows, small, threads, projections, commands, layers, replay]}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of: {', '.join(SECTIONS)} (default: all)")
parser.add_argument("--runs", type=int, default=5, help="runs of each short command (default: 5)")
parser.add_argument("--beside", metavar="PROGRAM", help="a counter to compare with, run as PROGRAM N and PROGRAM N rows HEX")
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")
if "NQUEENS" not in os.environ:
    subprocess.run(["cargo", "build", "-q", "--release"], check=True, cwd=ROOT)
for name in options.sections or SECTIONS:
    print(f"\n## {name}: {SECTIONS[name].__doc__}", flush=True)
    SECTIONS[name]()
