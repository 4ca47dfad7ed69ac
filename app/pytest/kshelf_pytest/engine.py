"""The call into the dry run. engine.cpp is the other side."""

from __future__ import annotations

import ctypes
import functools
import json
from pathlib import Path
from typing import Any


@functools.lru_cache(maxsize=None)
def entry_point() -> Any:
    function = ctypes.CDLL(str(Path(__file__).parent.parent / "kshelf_engine.so")).kshelf_launch
    function.argtypes = [ctypes.c_char_p, ctypes.POINTER(ctypes.c_void_p)]
    function.restype = ctypes.c_char_p
    return function


def call(request: dict[str, Any], addresses: list[int]) -> Any:
    """`addresses` has one for each argument, which only a tensor's needs."""
    return json.loads(entry_point()(json.dumps(request).encode(), (ctypes.c_void_p * len(addresses))(*addresses)))
