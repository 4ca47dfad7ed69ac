"""Tensors "on the NPU" are CPU tensors with a mark, so that moving one between the two copies it as a device would."""

from __future__ import annotations

import ctypes
import sys
from typing import Any, Callable, Iterable, Iterator

import pytest
import torch

# What `torch.empty` is filled with. In every float dtype of 16 or 32 bits it is NaN.
POISON = b"\xa5\x7f"
ALLOCATORS = ("empty", "empty_like", "new_empty")
PLAIN_FORMAT = 2


class NpuDevice(str):
    """torch knows no such device, but takes a text wherever it takes a device."""

    type = "npu"

    def __new__(cls, number: int = 0) -> NpuDevice:
        return super().__new__(cls, f"npu:{number}")

    @property
    def index(self) -> int:  # type: ignore[override]
        return int(self.partition(":")[2])


def names_npu(value: Any) -> bool:
    return isinstance(value, str) and value.partition(":")[0] == "npu"


def npu_named(name: str, index: int | None = None) -> NpuDevice:
    return NpuDevice(int(name.partition(":")[2] or index or 0))


def is_on_npu(tensor: Any) -> bool:
    return "_kshelf_npu" in vars(tensor)


def format_of(tensor: Any) -> int:
    return int(vars(tensor).get("_kshelf_format", PLAIN_FORMAT))


def tensors_in(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, (list, tuple)) and value and isinstance(value[0], torch.Tensor):
            yield from tensors_in(value)


def dtype_of(tensor: Any) -> str:
    # Each element of these is a byte that holds two values.
    return "uint8" if str(tensor.dtype).endswith("_x2") else str(tensor.dtype)


def reach_of(tensor: Any) -> int:
    """The bytes that a kernel may touch from the tensor's first on."""
    if tensor.is_contiguous():
        return int(tensor.numel() * tensor.element_size())
    last = sum((extent - 1) * stride for extent, stride in zip(tensor.shape, tensor.stride()))
    return int((last + 1) * tensor.element_size())


def poison_for(tensor: Any) -> bytes:
    start, size = tensor.data_ptr() % len(POISON), reach_of(tensor)
    return (POISON * (size // len(POISON) + 1))[start:start + size]


def poison(tensor: Any) -> None:
    if type(tensor) is torch.Tensor and tensor.layout == torch.strided and not tensor.is_meta \
            and not tensor.is_inference() and tensor.numel() > 0:
        ctypes.memmove(tensor.data_ptr(), poison_for(tensor), reach_of(tensor))
        vars(tensor)["_kshelf_version"] = tensor._version


def base_of(tensor: Any) -> Any:
    return tensor if tensor._base is None else tensor._base


def is_untouched(tensor: Any) -> bool:
    """Whether it is as `torch.empty` left it. The version tells of torch's writes, and the bytes of numpy's."""
    base = base_of(tensor)
    if "_kshelf_version" not in vars(base) or vars(base)["_kshelf_version"] != base._version:
        return False
    return bytes((ctypes.c_char * reach_of(tensor)).from_address(tensor.data_ptr())) == poison_for(tensor)


def touch(tensor: Any) -> None:
    vars(base_of(tensor)).pop("_kshelf_version", None)


class NpuOnCpu(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, function: Callable[..., Any], types: Any, arguments: tuple[Any, ...] = (),
                           keywords: dict[str, Any] | None = None) -> Any:
        __tracebackhide__ = True
        keywords = dict(keywords or {})
        name = getattr(function, "__name__", "")
        if name == "device" and names_npu(arguments[0] if arguments else keywords.get("type")):
            return npu_named(*arguments, *keywords.values())
        if name == "__get__" and getattr(getattr(function, "__self__"), "__name__", "") == "device":
            # torch's own code must see where the tensor really is.
            return NpuDevice() if is_on_npu(arguments[0]) and not is_asked_by_torch() else function(*arguments)
        inputs = list(tensors_in([*arguments, *keywords.values()]))
        was_on_npu = any(map(is_on_npu, inputs))
        ends_on_npu = destination(name, arguments, keywords, was_on_npu)
        if names_npu(keywords.get("device")):
            keywords["device"] = "cpu"
        if name in ("to", "_parse_to"):
            arguments = tuple("cpu" if names_npu(argument) else argument for argument in arguments)
        result = function(*arguments, **keywords)
        outputs = list(tensors_in([result]))
        if (outputs or name in ("item", "tolist", "equal", "allclose")) and name != "__get__":
            refuse_private_formats(inputs)
        if name in ALLOCATORS and "out" not in keywords:
            poison(result)
        elif name in ("to", "cpu", "as_tensor") and inputs and result is inputs[0] and is_on_npu(result) != ends_on_npu:
            result = result.clone()
            outputs = [result]
        for output in outputs if ends_on_npu else ():
            if not any(output is each for each in inputs):
                vars(output)["_kshelf_npu"] = True
        return result


def is_asked_by_torch() -> bool:
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_name == "__torch_function__":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "torch"


def destination(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any], was_on_npu: bool) -> bool:
    """Whether the results of a call are on the NPU."""
    named = keywords.get("device")
    if name == "to" and len(arguments) > 1 and not isinstance(arguments[1], torch.dtype):
        named = arguments[1]
    if isinstance(named, torch.Tensor):
        return is_on_npu(named)
    return was_on_npu and name != "cpu" if named is None else names_npu(named)


def refuse_private_formats(tensors: list[Any]) -> None:
    for tensor in tensors:
        if format_of(tensor) != PLAIN_FORMAT:
            pytest.fail(f"The dry run does not model how torch_npu reads a tensor of format {format_of(tensor)}.")


def install() -> None:
    NpuOnCpu().__enter__()
    setattr(torch.Tensor, "npu", lambda tensor, *_, **__: tensor.to("npu"))
    setattr(torch.Tensor, "is_npu", property(is_on_npu))
    setattr(torch.nn.Module, "npu", lambda module, *_, **__: module)
    try:
        torch.device("npu")
    except RuntimeError:  # Before torch 2, a mode does not see this call.
        replace_device_class()


def replace_device_class() -> None:
    real = torch.device

    class Proxy(type):
        def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
            return (npu_named if arguments and names_npu(arguments[0]) else real)(*arguments, **keywords)

        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, (real, NpuDevice))

    setattr(torch, "device", Proxy("device", (), {}))
