"""Imports PyYAML in half the time, for a process that is ours and has one thread.

Its C parser, which is all that we parse with, cannot be imported without the whole package. That compiles the
regular expressions of the parser in Python, which takes a tenth of a small check.
"""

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
    """Its patterns still work, but are compiled when they are first used."""
    re.compile = _PatternOnDemand  # type: ignore[assignment]
    try:
        import_module("yaml")
    finally:
        re.compile = _compile
