"""One run of pytest, and its results as JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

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


def run(arguments: list[str], as_json: bool) -> int:
    if not hasattr(torch.overrides, "TorchFunctionMode") or not hasattr(pytest, "TestReport"):
        return refuse(f"torch 1.13 and pytest 7 or later are needed, but {sys.executable} has torch "
                      f"{torch.__version__} and pytest {pytest.__version__}.")
    try:
        engine.entry_point()
    except OSError as error:
        return refuse(f"{sys.executable} cannot load the dry run: {error}. If this Python brings a C++ library older "
                      "than the system's, update it (in conda: libstdcxx-ng), or name another with --python.")
    arguments = ["-p", "kshelf_pytest.plugin", *arguments]
    if not as_json:
        return int(pytest.main(arguments))
    results = Results()
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        status = pytest.main(arguments, plugins=[results])
        print(json.dumps({"ran_on_npu": False, "tests": list(results.tests.values())}, indent=2), file=output)
    return int(status)


def refuse(cause: str) -> int:
    print(f"kshelf: error: {cause}", file=sys.stderr)
    return 2
