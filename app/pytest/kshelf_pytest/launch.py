"""One launch: its arguments go to the engine, and its findings come back to the user's own lines."""

from __future__ import annotations

import ctypes
import dataclasses
import linecache
import numbers
import os
import struct
import sys
import traceback
from typing import Any, Mapping

import pytest
import torch

from . import device, engine
from .capture import Line, annotation_of

Json = dict[str, Any]

_history: list[Json] = []


class LaunchRefused(TypeError, ValueError):
    """`jit` raises the one for a wrong dtype, and the other for a wrong shape."""


def take_history() -> list[Json]:
    """The launches since the last call."""
    taken = _history[:]
    del _history[:len(taken)]
    return taken


def dry_run(kernel: str, module: list[Line], settings: dict[str, str], blocks: int,
            arguments: Mapping[str, Any]) -> None:
    __tracebackhide__ = True
    request = {"source": "".join(line.text + "\n" for line in module), "kernel": kernel, "settings": settings,
               "blocks": blocks, "arguments": [described(name, value) for name, value in arguments.items()]}
    answer = engine.call(request, [value.data_ptr() if torch.is_tensor(value) else 0 for value in arguments.values()])
    start = next(line for line in reversed(module) if line.text.startswith("def ") and line.path)
    if "refusal" in answer:
        place = placed(answer["refusal"], module, start)
        raise LaunchRefused(f"{where(place)}: {place['message']}")
    if "failure" in answer:
        pytest.fail(f"The dry run of `{kernel}` broke off: {answer['failure']}", pytrace=False)
    for tensor in device.tensors_in(arguments.values()):
        device.touch(tensor)
    sys.stdout.write(answer["printed"])
    findings = [{**placed(finding, module, start),
                 "related": [placed(each, module, start) for each in finding["related"]]}
                for finding in answer["findings"]]
    _history.append({"kernel": kernel, "verdict": answer["verdict"], "findings": findings})
    if answer["verdict"] != "clean":
        caller = next(frame for frame in reversed(traceback.extract_stack())
                      if os.path.dirname(frame.filename) != os.path.dirname(__file__))
        head = f"{shown(caller.filename)}:{caller.lineno}: the dry run of `{kernel}` is {answer['verdict']}."
        # Unlike an exception, this gets past a test's `except Exception`.
        pytest.fail("\n\n".join([head, *map(explained, findings)]), pytrace=False)


def described(name: str, value: Any) -> Json | None:
    __tracebackhide__ = True
    if value is None:
        return None
    if torch.is_tensor(value):
        return {"tensor": name, "dtype": device.dtype_of(value), "shape": list(value.shape),
                "bytes": device.reach_of(value), "defined": not device.is_untouched(value),
                "contiguous": value.is_contiguous()}
    if isinstance(value, (int, float)):
        return number(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = dataclasses.fields(value)
        return {"names": [field.name for field in fields],
                "items": [tiling_field(field, getattr(value, field.name)) for field in fields]}
    raise LaunchRefused(f"`{name}` must be a tensor, a Python number or tiling data, but it is {type(value).__name__}.")


def number(value: float, dtype: str | None = None) -> Json:
    """A float goes as its bits, since JSON has no infinity."""
    if isinstance(value, float):
        return {"real": struct.unpack("q", struct.pack("d", value))[0], "dtype": dtype}
    return {"integer": ctypes.c_int64(value).value, "dtype": dtype}


def tiling_field(field: dataclasses.Field[Any], value: Any) -> Json:
    """Its annotation is `int`, `float` or `bool`, or an array such as `int[4]`."""
    __tracebackhide__ = True
    annotation = annotation_of(field)
    element, _, size = (part.strip(" ]'\"") for part in annotation.partition("["))

    def one(item: Any) -> Json:
        if element == "float" and isinstance(item, numbers.Real):
            return number(float(item), "fp32")
        if element == "bool":
            return number(bool(item), "bool")
        if element == "int" and hasattr(item, "__index__"):
            return number(int(item), "int64")
        raise LaunchRefused(f"The tiling field `{field.name}` is {annotation}, and cannot hold {item!r}.")

    if not size:
        return one(value)
    if not hasattr(value, "__len__") or str(len(value)) != size:
        raise LaunchRefused(f"The tiling field `{field.name}` is {annotation}, and cannot hold {value!r}.")
    return {"items": [one(item) for item in value]}


def placed(place: Json, module: list[Line], otherwise: Line) -> Json:
    line = module[place["line"] - 1] if 0 < place["line"] <= len(module) else otherwise
    column = place["column"] + line.shift if place["column"] and line.path else 0
    line = line if line.path else otherwise
    return {**place, "path": line.path, "line": line.number, "column": column}


def shown(path: str) -> str:
    relative = os.path.relpath(path)
    return path if relative.startswith("..") else relative


def where(place: Json) -> str:
    return f"{shown(place['path'])}:{place['line']}" + (f":{place['column']}" if place["column"] else "")


def headline(finding: Json) -> str:
    return f"{where(finding)}: {finding['severity']}: {finding['message']} [{finding['rule']}]"


def explained(finding: Json) -> str:
    source = linecache.getline(finding["path"], finding["line"]).rstrip()
    return "\n".join([headline(finding), f"{finding['line']:5} | {source}",
                      *(f"      = note: {where(place)}: {place['message']}" for place in finding["related"]),
                      *([f"      = help: {finding['remedy']}"] if finding["remedy"] else [])])
