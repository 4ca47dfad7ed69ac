"""The pytest plugin. Importing it puts the stand-ins in place, before any conftest.py is read."""

from __future__ import annotations

from collections import Counter
from typing import Any, Iterator

import pytest

from . import launch, stand_in_npu, stand_in_pypto

stand_in_pypto.install()
stand_in_npu.install()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "soc(*names): the chips that a test is for. A dry run takes no notice.")


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport() -> Iterator[None]:
    made: Any = yield
    # On the report, they also reach the summary from the workers of pytest-xdist.
    made.get_result().dry_runs = launch.take_history()


def pytest_terminal_summary(terminalreporter: Any) -> None:
    runs = [run for reports in terminalreporter.stats.values() for report in reports
            for run in getattr(report, "dry_runs", [])]
    terminalreporter.section("dry run")
    notes = [finding for run in runs if run["verdict"] == "clean" for finding in run["findings"]]
    for note in {(note["path"], note["line"], note["rule"]): note for note in notes}.values():
        terminalreporter.line(launch.headline(note))
    verdicts = Counter(run["verdict"] for run in runs)
    counts = ", ".join(f"{verdicts[name]} {name}" for name in ("clean", "faulty", "unknown") if verdicts[name])
    terminalreporter.line(f"No NPU ran. Launches were dry runs on the CPU, which validate nothing: {counts or 'none'}.")
