"""`pl.jit`: a kernel, and what may stand in the brackets of its launch."""

from __future__ import annotations

import functools
import inspect
import re
import sys
from collections import ChainMap
from typing import Any, Callable

from . import capture, dsl, launch

OPTIONS = ("arch", "auto_mutex", "name", "pipeline", "tiling_key", "datatype", "compile_timeout")


def jit(target: Callable[..., Any] | None = None, **options: Any) -> Any:
    # The locals as they are now, and the globals as they are at the first launch.
    caller = sys._getframe(1)
    namespace = ChainMap(dict(caller.f_locals) if caller.f_locals is not caller.f_globals else {}, caller.f_globals)

    def decorate(function: Callable[..., Any]) -> Any:
        unknown = [name for name in options if name not in OPTIONS]
        if unknown:
            raise TypeError(f"jit() has no option `{unknown[0]}`")
        given = {name: value for name, value in options.items() if value is not None}
        return Kernel(function, namespace, given) if is_kernel(function) else function

    return decorate(target) if callable(target) else decorate


def is_kernel(function: Callable[..., Any]) -> bool:
    annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    return any(isinstance(each, (dsl.Name, dsl.Subscript, dsl.Call))
               or (isinstance(each, str) and any(word in each for word in ("DT_", "Tensor[", "Ptr[")))
               for each in annotations)


def static_extents(annotation: Any, value: Any) -> tuple[int, ...]:
    """Those of a tensor that are not `DYNAMIC`. `jit` makes a variant of the kernel for each set of them."""
    written = re.search(r"Tensor.*?[\[(]\[(.*?)]", str(annotation))
    axes = written[1].split(",") if written else []
    dynamic = {axis for axis, text in enumerate(axes) if text.endswith("DYNAMIC")}
    return tuple(size for axis, size in enumerate(getattr(value, "shape", ())) if written and axis not in dynamic)


class Kernel:
    def __init__(self, function: Callable[..., Any], namespace: capture.Namespace, options: dict[str, Any]) -> None:
        self.__name__ = function.__name__
        self.__doc__ = function.__doc__
        self.__wrapped__ = function
        self.__test__ = False  # even if its name starts with "test"
        self._namespace = namespace
        self._options = options
        self._compiled_by_signature: dict[Any, list[capture.Line]] = {}  # tests count its variants by this name

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        __tracebackhide__ = True
        self[1](*arguments, **keywords)

    def __getitem__(self, brackets: Any) -> Callable[..., None]:
        __tracebackhide__ = True
        items = brackets if isinstance(brackets, tuple) else (None, brackets)
        wanted = [name for name in ("tiling_key", "datatype") if name in self._options]
        if len(items) != 2 + len(wanted) or not all(isinstance(item, dict) for item in items[2:]):
            form = ", ".join(["stream", "block_dim", *(f"{{{name}}}" for name in wanted)])
            raise ValueError(f"Launch it as {self.__name__}[{form}](...)")
        blocks = items[1]
        if type(blocks) is not int or not 0 < blocks < 2**31:
            raise ValueError(f"block_dim must be a positive integer, but it is {blocks!r}")
        chosen = dict(zip(wanted, items[2:]))
        settings = {**self._tiling_key(chosen.get("tiling_key")), **self._datatypes(chosen.get("datatype"))}
        return functools.partial(self._launch, blocks, settings)

    def _tiling_key(self, key: dict[str, int] | None) -> dict[str, str]:
        if key is None:
            return {}
        schema = self._options["tiling_key"]
        fields = {name: field for name, field in vars(schema).items() if isinstance(field, dsl.TilingKeyField)}
        if sum(field.bits for field in fields.values()) > 64:
            raise ValueError(f"The fields of {schema.__name__} take more than the 64 bits of a tiling key")
        if set(key) != set(fields):
            raise ValueError(f"The tiling key must have the fields {list(fields)}, but it has {list(key)}")
        for name, field in fields.items():
            if key[name] not in field.values:
                raise ValueError(f"`{name}` of the tiling key must be one of {field.values}, but it is {key[name]!r}")
        if hasattr(schema, "is_valid") and not object.__new__(schema).is_valid(tuple(key[name] for name in fields)):
            raise ValueError(f"{schema.__name__}.is_valid refuses the tiling key {key}")
        return {name: str(int(value)) for name, value in key.items()}

    def _datatypes(self, dtypes: dict[str, Any] | None) -> dict[str, str]:
        if dtypes is None:
            return {}
        names = self._options["datatype"]
        if set(dtypes) != set(names):
            raise ValueError(f"The datatype dictionary must have the keys {list(names)}, but it has {list(dtypes)}")
        settings: dict[str, str] = {}
        for parameter, name in names.items():
            dtype = dtypes[parameter]
            if not isinstance(dtype, dsl.Name):
                raise TypeError(f"The datatype of `{parameter}` must be one such as pl.DT_FP16, but it is {dtype!r}")
            if settings.setdefault(name, str(dtype)) != str(dtype):
                raise ValueError(f"`{name}` cannot be both {settings[name]} and {dtype}")
        return settings

    def _launch(self, blocks: int, settings: dict[str, str], /, *arguments: Any, **keywords: Any) -> None:
        __tracebackhide__ = True
        function = inspect.unwrap(self.__wrapped__)
        bound = inspect.signature(function).bind(*arguments, **keywords)
        bound.apply_defaults()
        variant = (frozenset(settings.items()),
                   *(static_extents(bound.signature.parameters[name].annotation, value)
                     for name, value in bound.arguments.items()))
        modules = self._compiled_by_signature
        if variant not in modules:
            modules[variant] = capture.ModuleWriter(settings).write_kernel(function, self._namespace, self._options)
        launch.dry_run(function.__code__.co_name, modules[variant], settings, blocks, bound.arguments)
