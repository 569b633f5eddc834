"""Shortens the imports, which are most of a small run. This is only for a process that is ours."""

import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any

_compile = re.compile


class _OwnModuleFinder:
    """For each of our three hundred modules, Python would ask several finders and try several suffixes."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith("skill_lsp.")):
            return None
        file = f"{path[0]}{os.sep}{name.rpartition('.')[2]}.py"
        if not os.path.isfile(file):
            return None
        spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
        spec.has_location = True
        return spec


def find_own_modules_directly() -> None:
    sys.meta_path.insert(0, _OwnModuleFinder())


class _PatternOnDemand:
    def __init__(self, pattern: str, flags: int = 0) -> None:
        self._pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        return getattr(_compile(self._pattern, self._flags), name)


def import_yaml() -> None:
    """Call it before any other thread starts.

    We use only PyYAML's C parser, but that needs the whole package, which spends half of its import on the
    regular expressions of its parser in Python. They still work, but are compiled when they are first used.
    """
    re.compile = _PatternOnDemand  # type: ignore[assignment]
    try:
        import_module("yaml")
    finally:
        re.compile = _compile
