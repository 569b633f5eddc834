"""Imports PyYAML in half the time, which a small run notices. This is only for a process that is ours."""

import re
from importlib import import_module
from typing import Any

_compile = re.compile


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
