"""A dry run writes no profile. This notices a test that goes looking for the one that it asked for."""

from __future__ import annotations

import functools
import os
import sys
from typing import Any

SEARCHES = ("glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob", "os.walk")
# What comes of taking the first of no files, or of opening one that is not there.
NOTHING_FOUND = (IndexError, StopIteration, FileNotFoundError)

_asked_for: list[str] = []
_looked_in: list[str] = []


def ask_for(path: Any) -> None:
    """The test has told the profiler to write that file or folder."""
    _listen()
    _asked_for.append(os.path.abspath(path))


def forget() -> None:
    """The test has ended, so a file that the next one misses is no profile."""
    _asked_for.clear()


def take_looked_in() -> str | None:
    """The profile that was last looked for, since the last call."""
    found = _looked_in[-1] if _looked_in else None
    _looked_in.clear()
    return found


@functools.lru_cache(maxsize=None)
def _listen() -> None:
    sys.addaudithook(_notice)


def _is_part_of(path: str, profile: str) -> bool:
    # A folder that holds the working folder has the test's own data too.
    return f"{path}{os.sep}".startswith(profile + os.sep) and not f"{os.getcwd()}{os.sep}".startswith(profile + os.sep)


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    if (event != "open" and event not in SEARCHES) or not isinstance(arguments[0], (str, os.PathLike)):
        return
    path = os.path.abspath(arguments[0])
    if event == "open" and (not str(path).endswith((".csv", ".json")) or os.path.exists(path)):
        return
    _looked_in.extend(each for each in _asked_for if _is_part_of(str(path), each))
