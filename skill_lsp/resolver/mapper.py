"""The type of a `map` that a caller passes in, so that it can work on many files in parallel."""

from collections.abc import Callable, Iterable
from typing import Any

# `map`, or something that spreads the same work over several processes.
Mapper = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
