"""The stand-ins for `pypto_pro` and `pypto`."""

from __future__ import annotations

import contextlib
from types import SimpleNamespace
from typing import Any, Iterator

from . import dsl
from .jit import jit
from .modules import provide
from .stand_in_npu import CUBE_CORES, VECTOR_CORES


def dsl_name(word: str) -> dsl.Name:
    if word.startswith("_"):
        raise AttributeError(word)
    return dsl.Name(word)


def dtype_name(word: str) -> dsl.Name:
    if not word.startswith("DT_") and word != "DataType":
        raise AttributeError(f"The dry run's stand-in for pypto_pro has no `{word}`")
    return dsl.Name(word)


@contextlib.contextmanager
def options(**_: Any) -> Iterator[None]:
    """They steer the compiler, which does not run."""
    yield


def get_platform_info(force_refresh: bool = False) -> SimpleNamespace:
    return SimpleNamespace(soc_version="DAV_3510", arch="a5", core_num=CUBE_CORES, cube_core_num=CUBE_CORES,
                           vector_core_num=VECTOR_CORES)


def install() -> None:
    provide("pypto", options=options)
    provide("pypto.ir", __getattr__=dsl_name)
    provide("pypto.pypto_impl")
    provide("pypto.pypto_impl.ir", __getattr__=dsl_name)

    provide("pypto_pro", __getattr__=dtype_name)
    provide("pypto_pro.language", __getattr__=dsl_name, jit=jit)
    provide("pypto_pro.runtime", jit=jit)
    provide("pypto_pro.runtime.jit", jit=jit)
    provide("pypto_pro.runtime.pipeline", __getattr__=lambda word: getattr(dsl.Name("pipeline"), word))
    provide("pypto_pro.runtime.platform", get_platform_info=get_platform_info)
    provide("pypto_pro.runtime.tilingkey", TilingKeyField=dsl.TilingKeyField)

    # Nothing raises these. They let a file load whose other tests need no compiler.
    base = type("ParserError", (Exception,), {})
    errors = {name: type(name, (base,), {})
              for name in ("ParserSyntaxError", "ParserTypeError", "UndefinedVariableError", "UnsupportedFeatureError")}
    provide("pypto_pro.language.parser")
    for name in ("diagnostics", "diagnostics._exceptions"):
        provide("pypto_pro.language.parser." + name, ParserError=base, **errors)
