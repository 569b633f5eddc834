"""Regular expressions that a skill's author wrote, which must not be able to hang us."""

import math
import re

import regex

_MAX_LENGTH = 16_384
# `regex` unrolls counted repeats as it compiles, and no timeout covers that.
_MAX_UNROLLED = 200_000


def search_within(pattern: str, text: str, seconds: float) -> bool | str:
    """Whether the pattern matches, or why there is no answer, as the end of a sentence about it."""
    if _is_huge(pattern):
        return "is too large"
    if flaw := regex_flaw(pattern):
        return flaw
    try:
        return regex.search(pattern, text, timeout=seconds) is not None if seconds > 0 else "took too long"
    except TimeoutError:
        return "took too long"


def regex_flaw(pattern: str) -> str | None:
    """Why the pattern does not compile, as the end of a sentence about it."""
    if _is_huge(pattern):
        return None
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        return f"is not a valid regular expression ({getattr(error, 'msg', error)})"
    return None


def javascript_regex_flaw(pattern: str) -> str | None:
    """JavaScript takes any escaped letter, and `[^]`, and has no flags inside a pattern."""
    plain = re.sub(r"\\[^dDsSwW]|\[\^?\]", "\0", pattern, flags=re.DOTALL)
    if re.search(r"\(\?(?:[a-z]+\)|P)", plain):
        return "is not a valid regular expression (JavaScript has no such group)"
    # Which character an escape stood for is not known here, so neither is the order of a range.
    return regex_flaw(re.sub("\0-.|.-\0|\0", "x", plain))


def _is_huge(pattern: str) -> bool:
    if len(pattern) > _MAX_LENGTH:
        return True
    of_groups = [max(int(count[:9]), 1) for count in re.findall(r"[)}]\{(\d+)", pattern)]
    of_atoms = [int(count[:9]) for count in re.findall(r"(?<![)}])\{(\d+)", pattern)]
    return math.prod(of_groups) * (len(pattern) + sum(of_atoms)) > _MAX_UNROLLED
