"""One run of pytest, and its results as JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, TextIO

import pytest
import torch

from . import engine


class Results:
    def __init__(self) -> None:
        self.tests: dict[str, dict[str, Any]] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.note(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.note(report)

    def note(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        test = self.tests.setdefault(report.nodeid, {"id": report.nodeid, "outcome": "passed", "launches": []})
        test["launches"] += getattr(report, "dry_runs", [])
        if not report.passed and test["outcome"] != "failed":
            test.update(outcome=report.outcome, reason=report.longreprtext)


class Events(Results):
    """Prints a line of JSON as soon as the tests are collected, and as each one ends."""

    def __init__(self, output: TextIO) -> None:
        super().__init__()
        self.output = output
        self.root = ""

    def pytest_configure(self, config: pytest.Config) -> None:
        self.root = str(config.rootpath)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.tell({"ran_on_npu": False, "collected": [item.nodeid for item in session.items]})

    def note(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        super().note(report)
        test = self.tests[report.nodeid]
        if not report.passed and "message" not in test:
            test.update(cause_of(report))
        if report.when == "teardown":
            path, line, _ = report.location
            test = {"path": os.path.join(self.root, path), "line": (line or 0) + 1, **test}
        if report.when in ("collect", "teardown"):
            self.tell({"test": test})

    def tell(self, event: dict[str, Any]) -> None:
        print(json.dumps(event), file=self.output, flush=True)


def cause_of(report: pytest.CollectReport | pytest.TestReport) -> dict[str, Any]:
    """One line on why a test failed or was skipped, and the place if pytest has one outside these modules."""
    if isinstance(report.longrepr, tuple):
        return {"message": report.longrepr[2]}
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        lines = report.longreprtext.strip().split("\n")
        return {"message": lines[-1].removeprefix("E ").strip() if report.when == "collect" else lines[0]}
    is_ours = os.path.dirname(crash.path) == os.path.dirname(__file__)
    place = {} if is_ours else {"path": crash.path, "line": crash.lineno}
    return {"message": crash.message.partition("\n")[0], **place}


def run(arguments: list[str], output_format: str) -> int:
    if not hasattr(torch.overrides, "TorchFunctionMode") or not hasattr(pytest, "TestReport"):
        return refuse(f"torch 1.13 and pytest 7 or later are needed, but {sys.executable} has torch "
                      f"{torch.__version__} and pytest {pytest.__version__}.")
    try:
        engine.entry_point()
    except OSError as error:
        return refuse(f"{sys.executable} cannot load the dry run: {error}. If this Python brings a C++ library older "
                      "than the system's, update it (in conda: libstdcxx-ng), or name another with --python.")
    arguments = ["-p", "kshelf_pytest.plugin", *arguments]
    if output_format == "text":
        return int(pytest.main(arguments))
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        results = Events(output) if output_format == "jsonl" else Results()
        status = pytest.main(arguments, plugins=[results])
        if output_format == "json":
            print(json.dumps({"ran_on_npu": False, "tests": list(results.tests.values())}, indent=2), file=output)
    return int(status)


def refuse(cause: str) -> int:
    print(f"kshelf: error: {cause}", file=sys.stderr)
    return 2
