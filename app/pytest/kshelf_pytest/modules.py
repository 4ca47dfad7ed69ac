"""Stand-in modules. They exist in this process alone, and hide the real ones if those are installed."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def provide(qualified_name: str, /, **members: Any) -> ModuleType:
    """A package with those members. Its parent comes first."""
    module = ModuleType(qualified_name)

    def lacks(member: str) -> Any:
        raise AttributeError(f"The dry run's stand-in for {qualified_name} has no `{member}`")

    vars(module).update({"__getattr__": lacks, **members}, __path__=[],
                        __spec__=ModuleSpec(qualified_name, None, is_package=True))
    sys.modules[qualified_name] = module
    parent, _, name = qualified_name.rpartition(".")
    if parent:
        vars(sys.modules[parent]).setdefault(name, module)
    return module
