"""Measures Kernel Shelf beside its peers, and prints a Markdown table. It needs lychee, rg, GNU time and a display.

Usage: xvfb-run python3 tests/benchmarks/run.py BUILD
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from generate import generate

ROUNDS = 5
QUERY = "validshape"
PARSE_SAMPLES = """import ast, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    ast.parse(path.read_bytes())"""


@dataclass
class Cost:
    wall: float
    cpu: float  # User and system time, of all threads.
    peak_bytes: float = 0


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(command: list[str], scratch: Path) -> Cost:
    start, cpu = time.perf_counter(), cpu_of_children()
    subprocess.run(["time", "-f", "%M", "-o", str(scratch / "peak"), *command], check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return Cost(time.perf_counter() - start, cpu_of_children() - cpu, 1024 * int((scratch / "peak").read_text()))


def window_costs(command: list[str], scratch: Path) -> dict[str, Cost]:
    """A window's own figures. It is told when it was started, so that loading its libraries counts."""
    with tempfile.TemporaryDirectory(dir=scratch) as settings:
        variables = {**os.environ, "XDG_CONFIG_HOME": settings, "STARTED_NS": str(time.time_ns())}
        output = subprocess.run(command, check=True, capture_output=True, text=True, env=variables, timeout=300).stdout
    return {name: Cost(float(wall), float(cpu)) for name, wall, cpu in map(str.split, output.splitlines())}


def one_round(build: Path, kb: str, scratch: Path) -> dict[str, Cost]:
    kshelf = str(build / "bin" / "kshelf")
    commands = {
        "links": [kshelf, "check", "--kb", kb, "--rule", "broken-link", "--rule", "broken-anchor"],
        "lychee": ["lychee", "--offline", "--include-fragments", "--no-progress", kb + "/**/*.md"],
        "check": [kshelf, "check", "--kb", kb],
        "ast": [sys.executable, "-c", PARSE_SAMPLES, kb],
        "search": [kshelf, "search", "--kb", kb, QUERY],
        "rg": ["rg", "-in", QUERY, kb],
    }
    return {**{name: cost_of(command, scratch) for name, command in commands.items()},
            **window_costs([str(build / "tests" / "bare_window")], scratch),
            **window_costs([str(build / "tests" / "timed_window"), kb, QUERY], scratch)}


def median_of(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs),
                statistics.median(cost.peak_bytes for cost in costs))


def medians_at(scale: int, build: Path, scratch: Path) -> dict[str, Cost]:
    kb = scratch / f"kb-{scale}"
    generate(kb, scale)
    rounds = [one_round(build, str(kb), scratch) for _ in range(ROUNDS)]
    medians = {name: median_of([each[name] for each in rounds]) for name in rounds[0]}
    print(f"At {scale}: " + ", ".join(f"{name} {cost.wall:.4g}" for name, cost in medians.items()), file=sys.stderr)
    return medians


def print_row(work: str, ours: Cost, peer: str, theirs: Cost) -> None:
    print(f"| {work} | {ours.wall * 1000:,.0f} ms | {peer} | {theirs.wall * 1000:,.0f} ms "
          f"| {ours.wall / theirs.wall:.2f} | {ours.cpu / theirs.cpu:.2f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _, middle, large = (medians_at(scale, Path(sys.argv[1]).resolve(), Path(scratch)) for scale in (1, 10, 100))
        disk = sum(path.stat().st_size for path in Path(scratch, "kb-100").rglob("*") if path.is_file())
    print("| Work | Ours | Beside | Theirs | Ratio | Ratio of CPU time |\n|---|--:|---|--:|--:|--:|")
    print_row("`check`, links and anchors", large["links"], "`lychee`", large["lychee"])
    print_row("`check`, every rule", large["check"], "`ast.parse` of the samples", large["ast"])
    print_row("`search`, one shot", large["search"], "`rg -in`", large["rg"])
    print_row("A keystroke in the filter, painted", large["filter_key"], "`rg -in`", large["rg"])
    print_row("A keystroke in the search, painted", large["search_key"], "`rg -in`", large["rg"])
    print_row("Start to first rows painted", large["first_rows"], "a bare window", large["bare_window"])
    print_row("Start to all states painted", large["all_rows"], "a bare window", large["bare_window"])
    print_row("`check`, links and anchors", large["links"], "a tenth of the size", middle["links"])
    print_row("`check`, every rule", large["check"], "a tenth of the size", middle["check"])
    print_row("`search`, one shot", large["search"], "a tenth of the size", middle["search"])
    print(f"\n`check` peaks at {large['check'].peak_bytes / 1e6:.0f} MB for {disk / 1e6:.0f} MB of files, "
          f"and at {middle['check'].peak_bytes / 1e6:.0f} MB for a tenth of the size.")


if __name__ == "__main__":
    main()
