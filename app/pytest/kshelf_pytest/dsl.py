"""What the DSL's names are on the host: they only remember how they were written. Python never runs a kernel."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any, Callable, Iterable

DECORATORS = ("vector_function", "inline", "function", "pipeline.stage", "simt.function")
LAYOUTS = ("ND", "DN", "NZ", "ZN", "NN", "ZZ")


@dataclass(frozen=True, repr=False)
class Name:
    """Such as `DT_FP32`, `MemorySpace.Vec` or `Vf`."""

    _word: str

    def __getattr__(self, member: str) -> Name:
        if member.startswith("_") or self._word.startswith("DT_"):
            raise AttributeError(f"The dry run's stand-in for {self} has no `{member}`")
        if self._word == "DataType":
            return Name("DT_" + member)
        return Name(member if self._word == "TensorLayout" and member in LAYOUTS else f"{self._word}.{member}")

    def __getitem__(self, index: Any) -> Subscript:
        return Subscript(self, index)

    __iter__ = None  # or Python would iterate through `__getitem__` for ever

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if self._word in DECORATORS:
            mark = functools.partial(decorate, Call(self, (), keywords) if keywords else self)
            return mark(*arguments) if arguments else mark
        if not self._word.rpartition(".")[2][0].isupper():
            raise RuntimeError(f"{self} can be called only inside a kernel")
        return Call(self, arguments, keywords)

    def __repr__(self) -> str:
        return "pl." + self._word


@dataclass(eq=False)
class Subscript:
    """Such as `Tensor[[64, 64], DT_FP32]`."""

    owner: Name
    index: Any


@dataclass(eq=False)
class Call:
    """Such as `TileType(shape=[64, 64])`, whose keywords can be read back."""

    _callee: Name
    _arguments: tuple[Any, ...]
    _keywords: dict[str, Any]

    def __getattr__(self, keyword: str) -> Any:
        if keyword.startswith("_") or keyword not in self._keywords:
            raise AttributeError(keyword)
        return self._keywords[keyword]


class TilingKeyField:
    def __init__(self, *, bits: int, values: Iterable[int]) -> None:
        self.bits = bits
        self.values = tuple(values)
        if bits < 1 or not 0 < len(set(self.values)) == len(self.values) <= 2**bits:
            raise ValueError(f"A field of {bits} bits cannot tell the values {self.values} apart")


def decorate(decorator: Name | Call, function: Callable[..., Any]) -> Callable[..., Any]:
    vars(function)["_kshelf_decorators"] = [decorator, *decorators_of(function)]
    return function


def decorators_of(function: Callable[..., Any]) -> list[Name | Call]:
    """Outermost first."""
    return list(getattr(function, "_kshelf_decorators", []))
