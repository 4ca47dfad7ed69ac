"""Measures Kernel Shelf beside its peers, and prints a Markdown table. It needs lychee, rg, GNU time and a display.

Usage: xvfb-run python3 tests/benchmarks/run.py BUILD
"""

import json
import os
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
    seconds: float
    peak_bytes: float


def cost_of(command: list[str], scratch: Path) -> Cost:
    start = time.perf_counter()
    subprocess.run(["time", "-f", "%M", "-o", str(scratch / "peak"), *command], check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return Cost(time.perf_counter() - start, 1024 * int((scratch / "peak").read_text()))


def window_figures(command: list[str], scratch: Path) -> dict[str, float]:
    """A window's own figures, in seconds. It is told when it was started, so that loading its libraries counts."""
    with tempfile.TemporaryDirectory(dir=scratch) as settings:
        variables = {**os.environ, "XDG_CONFIG_HOME": settings, "STARTED_NS": str(time.time_ns())}
        figures: dict[str, float] = json.loads(
            subprocess.run(command, check=True, capture_output=True, env=variables, timeout=120).stdout)
    return figures


def one_round(build: Path, kb: str, scratch: Path) -> dict[str, float]:
    kshelf = str(build / "bin" / "kshelf")
    commands = {
        "links": [kshelf, "check", "--kb", kb, "--rule", "broken-link", "--rule", "broken-anchor"],
        "lychee": ["lychee", "--offline", "--include-fragments", "--no-progress", kb + "/**/*.md"],
        "check": [kshelf, "check", "--kb", kb],
        "ast": [sys.executable, "-c", PARSE_SAMPLES, kb],
        "search": [kshelf, "search", "--kb", kb, QUERY],
        "rg": ["rg", "-in", QUERY, kb],
    }
    costs = {name: cost_of(command, scratch) for name, command in commands.items()}
    return {**{name: cost.seconds for name, cost in costs.items()}, "peak": costs["check"].peak_bytes,
            **window_figures([str(build / "tests" / "bare_window")], scratch),
            **window_figures([str(build / "tests" / "timed_window"), kb, QUERY], scratch)}


def medians_at(scale: int, build: Path, scratch: Path) -> dict[str, float]:
    kb = scratch / f"kb-{scale}"
    generate(kb, scale)
    rounds = [one_round(build, str(kb), scratch) for _ in range(ROUNDS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    medians["disk"] = sum(path.stat().st_size for path in kb.rglob("*") if path.is_file())
    print(f"At {scale}: " + ", ".join(f"{name} {value:.4g}" for name, value in medians.items()), file=sys.stderr)
    return medians


def print_row(work: str, ours: float, peer: str, theirs: float) -> None:
    def shown(value: float) -> str:
        return f"{value / 1e6:.0f} MB" if value > 1e5 else f"{value * 1000:,.0f} ms"

    print(f"| {work} | {shown(ours)} | {peer} | {shown(theirs)} | {ours / theirs:.2f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _, middle, large = (medians_at(scale, Path(sys.argv[1]).resolve(), Path(scratch)) for scale in (1, 10, 100))
    print("| Work | Ours | Beside | Theirs | Ratio |\n|---|--:|---|--:|--:|")
    print_row("`check`, links and anchors", large["links"], "`lychee`", large["lychee"])
    print_row("`check`, every rule", large["check"], "`ast.parse` of the samples", large["ast"])
    print_row("`search`, one shot", large["search"], "`rg -in`", large["rg"])
    print_row("A keystroke in the filter, painted", large["filter_key"], "`rg -in`", large["rg"])
    print_row("A keystroke in the search, painted", large["search_key"], "`rg -in`", large["rg"])
    print_row("Start to first rows painted", large["first_rows"], "a bare window", large["bare_window"])
    print_row("Start to all states painted", large["all_rows"], "a bare window", large["bare_window"])
    print_row("`check`, links and anchors", large["links"], "a tenth of the size", middle["links"])
    print_row("`check`, time", large["check"], "a tenth of the size", middle["check"])
    print_row("`search`, time", large["search"], "a tenth of the size", middle["search"])
    print_row("`check`, peak memory", large["peak"], "a tenth of the size", middle["peak"])
    print_row("`check`, peak memory", large["peak"], "the bytes on disk", large["disk"])


if __name__ == "__main__":
    main()
