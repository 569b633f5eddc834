"""What the observers share for reading a program's answer.

An answer that cannot be read in full raises `UnreadableAnswer`, so that a change of format or wording is
never recorded as "no skills".
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UnreadableAnswer(Exception):
    pass


@contextmanager
def exiting_if_unreadable(agent: str) -> Iterator[None]:
    """An answer of another shape also shows as a missing key, a wrong type or invalid JSON."""
    try:
        yield
    except UnreadableAnswer as error:
        sys.exit(f"The answer of {agent} cannot be read: {str(error).strip() or 'it is empty'!r:.500}")
    except (LookupError, TypeError, AttributeError, ValueError, StopIteration) as error:
        sys.exit(f"The answer of {agent} cannot be read: {error!r:.500}")
