"""The stand-ins for `torch_npu` and `torch.npu`. A launch is over when it returns, so nothing waits."""

from __future__ import annotations

import os
import sys
from types import SimpleNamespace
from typing import Any

import pytest
import torch

from . import device, profiles
from .modules import provide

DEVICE_NAME = "Ascend950"
CUBE_CORES = 28
VECTOR_CORES = 56


class Inert:
    """A profiler, a stream or one of their options: any use of it does nothing."""

    def __call__(self, *_: Any, **__: Any) -> Inert:
        return self

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __enter__(self) -> Inert:
        return self

    def __exit__(self, *_: Any) -> None:
        pass


class Event(Inert):
    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def elapsed_time(self, _: Event) -> float:
        """A dry run gives no times."""
        return float("nan")


class Profile(Inert):
    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def export_chrome_trace(self, path: Any) -> None:
        profiles.ask_for(path)


def tensorboard_trace_handler(dir_name: Any = None, *_: Any, **__: Any) -> Inert:
    profiles.ask_for(dir_name or os.curdir)
    return Inert()


def nothing(*_: Any, **__: Any) -> None:
    pass


def npu_format_cast(tensor: Any, wanted: int) -> Any:
    """Where the elements go is not modelled, which makes no difference if they are all the same."""
    result = tensor.clone()
    if wanted != device.PLAIN_FORMAT and not bool((result == result.flatten()[0]).all()):
        pytest.fail(f"The dry run does not model how torch_npu lays out a tensor of format {wanted}.")
    vars(result)["_kshelf_format"] = int(wanted)
    return result


def npu_trans_quant_param(scale: Any) -> Any:
    """Each scale as the fixpipe takes it: its first 19 bits as a float32, and bit 46 for a signed result."""
    return (scale.float().contiguous().view(torch.int32).long() & 0xFFFFE000) | (1 << 46)


def install() -> None:
    device.install()
    inert = Inert()
    properties = SimpleNamespace(name=DEVICE_NAME, cube_core_num=CUBE_CORES, vector_core_num=VECTOR_CORES)
    provide("torch_npu", npu_format_cast=npu_format_cast, get_npu_format=device.format_of,
            npu_trans_quant_param=npu_trans_quant_param)
    provide("torch_npu.profiler", __getattr__=lambda name: getattr(inert, name), _ExperimentalConfig=inert,
            profile=Profile, tensorboard_trace_handler=tensorboard_trace_handler)
    npu = provide("torch_npu.npu", is_available=lambda: True, device_count=lambda: 1, current_device=lambda: 0,
                  get_device_name=lambda *_: DEVICE_NAME, get_device_properties=lambda *_: properties,
                  is_current_stream_capturing=lambda: False, manual_seed=torch.manual_seed,
                  manual_seed_all=torch.manual_seed, set_device=nothing, synchronize=nothing, empty_cache=nothing,
                  set_compile_mode=nothing, config=SimpleNamespace(), device=inert, stream=inert, Stream=inert,
                  current_stream=inert, default_stream=inert, Event=Event)
    sys.modules["torch.npu"] = npu
    setattr(torch, "npu", npu)
