"""Writes a kernel, with the helpers and values that it captured, as one module that the engine can read.

The kernel's values are the module's globals. Each helper is made by a function of its own, whose locals are the
helper's values, so two files may use one name for two things, and no line of the user's is rewritten.
"""

from __future__ import annotations

import ast
import dataclasses
import enum
import functools
import inspect
import linecache
import math
import numbers
import types
from collections import ChainMap
from contextlib import suppress
from typing import Any, Callable, Collection, Mapping, NamedTuple

from . import dsl

Namespace = Mapping[str, Any]

IMPORTS = ("import builtins as _builtins, collections as _collections, math as _math, types as _types",
           "import pypto_pro.language as _pl",
           "from pypto_pro.runtime.tilingkey import TilingKeyField as _TilingKeyField")
UNREADABLE = "_unreadable()"  # Nothing defines it, so what depends on it is unknown.
DEEPEST = 16
MOST_VALUES = 200_000


class Line(NamedTuple):
    text: str
    path: str = ""  # Empty for a line that is not the user's.
    number: int = 0
    shift: int = 0  # What to add to a column to get the user's.


@functools.lru_cache(maxsize=None)
def definitions_in(path: str) -> dict[tuple[int, str], ast.FunctionDef]:
    """By the first line and the name, as a code object has them."""
    return {(min(part.lineno for part in [node, *node.decorator_list]), node.name): node
            for node in ast.walk(ast.parse("".join(linecache.getlines(path)))) if isinstance(node, ast.FunctionDef)}


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    code = function.__code__
    return definitions_in(code.co_filename).get((code.co_firstlineno, code.co_name))


def namespace_of(function: Any) -> Namespace:
    cells = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # not yet assigned
            cells[name] = cell.cell_contents
    return ChainMap(cells, function.__globals__)


def lines_of(function: Callable[..., Any], node: ast.FunctionDef, indent: str) -> list[Line]:
    """From its `def` on, without the decorators."""
    path = function.__code__.co_filename
    lines = []
    for number, text in enumerate(linecache.getlines(path)[node.lineno - 1:node.end_lineno], node.lineno):
        removed = min(node.col_offset, len(text) - len(text.lstrip(" \t")))
        lines.append(Line(indent + text[removed:].rstrip("\n"), path, number, removed - len(indent)))
    return lines


def names_in(*roots: ast.AST | None) -> list[str]:
    return [node.id for root in roots if root for node in ast.walk(root) if isinstance(node, ast.Name)]


def annotation_of(field: dataclasses.Field[Any]) -> str:
    return str(getattr(field.type, "__name__", field.type))


def data_of(owner: Any) -> dict[str, Any]:
    """The public attributes that are no methods."""
    found = {}
    for name in dir(owner):
        if name.isidentifier() and not name.startswith("_"):
            with suppress(Exception):  # a property may raise anything
                found[name] = getattr(owner, name)
    return {name: value for name, value in found.items()
            if isinstance(value, dsl.Name) or not (callable(value) or inspect.isdatadescriptor(value))}


class Scope(NamedTuple):
    """Where a value was found."""

    namespaces: tuple[Namespace, ...]  # The caller's come first: `jit` lets them hide a helper's own.
    attributes: frozenset[str] = frozenset()  # All that the function reads of anything.
    depth: int = 0


class ModuleWriter:
    def __init__(self, injected: Collection[str]) -> None:
        self.injected = injected
        self.lines = [Line(text) for text in IMPORTS]
        self.made: dict[tuple[int, ...], str] = {}
        self.namespaces: dict[Any, Namespace] = {}
        self.count = 0

    def write_kernel(self, function: Callable[..., Any], namespace: Namespace, options: dict[str, Any]) -> list[Line]:
        node = definition_of(function)
        if node is None:
            raise OSError(f"The source of `{function.__name__}` cannot be read from {function.__code__.co_filename}")
        scope = Scope((namespace, namespace_of(function)))
        jit = Line("@" + self.literal(dsl.Call(dsl.Name("jit"), (), options), scope))
        bindings = self.bindings(function, node, scope)
        return [*self.lines, *map(Line, bindings), jit, *lines_of(function, node, "")]

    def bindings(self, function: Callable[..., Any], node: ast.FunctionDef, scope: Scope) -> list[str]:
        code = function.__code__
        local = {*code.co_varnames, *code.co_cellvars}
        names = names_in(node.args, node.returns) + [name for name in names_in(*node.body) if name not in local]
        scope = Scope(scope.namespaces, frozenset(n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)))
        statements = []
        for name in dict.fromkeys(names):
            holder = next((namespace for namespace in scope.namespaces if name in namespace), None)
            if holder is None or name in self.injected or name == node.name:
                continue
            value = holder[name]
            if isinstance(value, types.ModuleType) and value.__name__.partition(".")[0] == "pypto_pro":
                statements.append(f"import {value.__name__} as {name}")
            else:
                statements.append(f"{name} = {self.literal(value, scope)}")
        return statements

    def literal(self, value: Any, scope: Scope) -> str:
        self.count += 1
        if scope.depth > DEEPEST or self.count > MOST_VALUES:
            return UNREADABLE
        scope = scope._replace(depth=scope.depth + 1)
        if isinstance(value, enum.Enum):
            return self.literal(value.value, scope)
        return plain(value) or self.of_dsl(value, scope) or self.collection(value, scope) or self.other(value, scope)

    def listed(self, items: Collection[Any], keywords: Namespace, scope: Scope) -> str:
        return "".join([*(f"{self.literal(item, scope)}, " for item in items),
                        *(f"{name}={self.literal(item, scope)}, " for name, item in keywords.items())])

    def of_dsl(self, value: Any, scope: Scope) -> str | None:
        if isinstance(value, dsl.Name):
            return f"_{value}"
        if isinstance(value, dsl.Subscript):
            return f"_{value.owner}[{self.literal(value.index, scope)}]"
        if isinstance(value, dsl.Call):
            return f"_{value._callee}({self.listed(value._arguments, value._keywords, scope)})"
        if isinstance(value, dsl.TilingKeyField):
            return f"_TilingKeyField({self.listed((), vars(value), scope)})"
        return None

    def collection(self, value: Any, scope: Scope) -> str | None:
        if isinstance(value, dict):
            entries = (f"{self.literal(key, scope)}: {self.literal(item, scope)}" for key, item in value.items())
            return "{" + ", ".join(entries) + "}"
        if not isinstance(value, (list, tuple, set, frozenset)):
            return None
        items = self.listed(value, {}, scope)
        if hasattr(value, "_fields"):
            return f"_collections.namedtuple({type(value).__name__!r}, {getattr(value, '_fields')!r})({items})"
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"

    def other(self, value: Any, scope: Scope) -> str:
        if isinstance(value, types.ModuleType):
            members = {name: getattr(value, name) for name in sorted(scope.attributes) if hasattr(value, name)}
            return f"_types.SimpleNamespace({self.listed((), members, scope)})"
        if isinstance(value, (type, types.BuiltinFunctionType)) and value.__module__ in ("builtins", "math"):
            return f"_{value.__module__}.{value.__name__}"
        if isinstance(value, type):
            return self.once((id(value),), lambda: self.class_lines(value, scope))
        if callable(value):
            return self.helper(inspect.unwrap(value), scope)
        if type(value).__module__.partition(".")[0] in ("torch", "numpy", "builtins"):
            return UNREADABLE
        return f"_types.SimpleNamespace({self.listed((), data_of(value), scope)})"

    def once(self, key: tuple[int, ...], write: Callable[[], tuple[str, list[Line]]]) -> str:
        """The name of a class or a helper, after the lines that make it."""
        if key not in self.made:
            self.made[key] = UNREADABLE  # for whatever inside it refers back to it
            maker = f"_captured_{len(self.made)}"
            name, body = write()
            self.lines += [Line(f"def {maker}():"), *body, Line(f" return {name}"), Line(f"{maker} = {maker}()")]
            self.made[key] = maker
        return self.made[key]

    def class_lines(self, value: type, scope: Scope) -> tuple[str, list[Line]]:
        name = value.__name__ if value.__name__.isidentifier() else "_class"
        # In the order of their definition, which is that of a tiling key.
        data = data_of(value)
        members = [f"{member} = {self.literal(data[member], scope)}"
                   for member in dict.fromkeys([*vars(value), *data]) if member in data]
        fields = [f"{field.name}: {annotation_of(field)!r}"
                  for field in (dataclasses.fields(value) if dataclasses.is_dataclass(value) else ())]
        return name, [Line(f" class {name}:"), *(Line("  " + text) for text in [*fields, *members, "pass"])]

    def helper(self, function: Any, scope: Scope) -> str:
        node = definition_of(function) if isinstance(function, types.FunctionType) else None
        if node is None:
            return UNREADABLE
        decorators = [self.literal(decorator, scope) for decorator in dsl.decorators_of(function)]
        own = self.namespaces.setdefault(function, namespace_of(function)) if function.__closure__ \
            else function.__globals__
        # A SIMT function is compiled on its own, and any other is inlined.
        callers = () if any("simt" in decorator for decorator in decorators) else scope.namespaces
        namespaces = callers if any(own is namespace for namespace in callers) else (*callers, own)
        write = functools.partial(self.helper_lines, function, node, decorators, Scope(namespaces))
        return self.once((id(function), *map(id, namespaces)), write)

    def helper_lines(self, function: Callable[..., Any], node: ast.FunctionDef, decorators: list[str],
                     scope: Scope) -> tuple[str, list[Line]]:
        head = [*self.bindings(function, node, scope), *("@" + text for text in decorators)]
        return node.name, [*(Line(" " + text) for text in head), *lines_of(function, node, " ")]


def plain(value: Any) -> str | None:
    if value is None or isinstance(value, (bool, str)):
        return repr(value)
    if value is Ellipsis:
        return "..."
    if isinstance(value, numbers.Integral):
        return repr(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)) if math.isfinite(value) else f"_builtins.float('{float(value)}')"
    if isinstance(value, range):
        return f"_builtins.{value!r}"
    return None
