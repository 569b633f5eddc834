"""How a caller lends its way of working on many files."""

from collections.abc import Callable, Iterable
from typing import Any

# `map`, or something that spreads the same work over several processes.
Mapper = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
