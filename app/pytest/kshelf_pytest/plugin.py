"""The pytest plugin. Importing it puts the stand-ins in place, before any conftest.py is read."""

from __future__ import annotations

from collections import Counter
from typing import Any, Iterator

import pytest

from . import launch, profiles, stand_in_npu, stand_in_pypto

stand_in_pypto.install()
stand_in_npu.install()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "soc(*names): the chips that a test is for. A dry run takes no notice.")


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Iterator[None]:
    made: Any = yield
    report = made.get_result()
    # On the report, they also reach the summary from the workers of pytest-xdist.
    report.dry_runs = launch.take_history()
    profile = profiles.take_looked_in()
    if call.when == "teardown":
        profiles.forget()
    if profile is None or not report.failed or call.excinfo is None:
        return
    reason = f"It needs a device's profile in {launch.shown(profile)}, and a dry run writes none."
    if call.excinfo.errisinstance(profiles.NOTHING_FOUND):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), (item.location[1] or 0) + 1, f"Skipped: {reason}")
        report.needs_profile = reason
    else:
        report.sections.append(("dry run", reason))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for each in terminalreporter.stats.values() for report in each]
    runs = [run for report in reports for run in getattr(report, "dry_runs", [])]
    terminalreporter.section("dry run")
    for report in reports:
        if hasattr(report, "needs_profile"):
            terminalreporter.line(f"{report.nodeid} was skipped. {report.needs_profile}")
    notes = [finding for run in runs if run["verdict"] == "clean" for finding in run["findings"]]
    for note in {(note["path"], note["line"], note["rule"]): note for note in notes}.values():
        terminalreporter.line(launch.headline(note))
    verdicts = Counter(run["verdict"] for run in runs)
    counts = ", ".join(f"{verdicts[name]} {name}" for name in ("clean", "faulty", "unknown") if verdicts[name])
    terminalreporter.line(f"No NPU ran. Launches were dry runs on the CPU, which validate nothing: {counts or 'none'}.")
