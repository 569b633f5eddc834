"""Regular expressions that a skill's author wrote, which must not be able to hang us or fill the memory.

`regex` unrolls repeats as it compiles, at some 250 bytes a step, and no timeout covers that. So a pattern's
size is estimated first, and no compiled pattern is kept.
"""

import re
from functools import lru_cache

import regex

_MAX_LENGTH = 16_384
_MAX_UNROLLED = 200_000
# With its counts taken out, a pattern is checked only if it grows no more than this.
_MAX_GROWTH = 64
# With full case folding, each character class becomes a list of about this many strings.
_FOLDING_GROWTH = 100
_ERRORS = (regex.error, RecursionError, OverflowError, ValueError, KeyError)
# In verbose mode, spaces and comments may stand before a repeat and among its digits.
_REPEAT = r"(?P<group>[)\n][^\S\n]*+)?(?:\+|\{(?P<count>[\d\s]*+)(?P<comment>#)?)"


def search_within(pattern: str, text: str, seconds: float) -> bool | str:
    """Whether the pattern matches, or why there is no answer, as the end of a sentence about it."""
    if seconds <= 0:
        return "took too long"
    if len(pattern) > _MAX_LENGTH or _unrolled_size(pattern) > _MAX_UNROLLED:
        return "is too large"
    try:
        return regex.compile(pattern, cache_pattern=False).search(text, timeout=seconds) is not None
    except _ERRORS as error:
        return _invalid(error)
    except (TimeoutError, MemoryError):
        return "took too long"


@lru_cache(maxsize=256)
def regex_flaw(pattern: str) -> str | None:
    """Why the pattern does not compile, as the end of a sentence about it."""
    if len(pattern) > _MAX_LENGTH:
        return None
    small = re.sub(r"\{([0-9]++)(?:,([0-9]*+))?\}", _with_small_counts, pattern)
    if _unrolled_size(small) > min(_MAX_GROWTH * len(small), _MAX_UNROLLED):
        return None
    try:
        regex.compile(small, cache_pattern=False)
    except _ERRORS as error:
        return _invalid(error)
    return None


def javascript_regex_flaw(pattern: str) -> str | None:
    """JavaScript takes any escaped letter, and `[^]`, and has no flags inside a pattern."""
    plain = re.sub(r"\\[^dDsSwW]|\[\^?\]", "\0", pattern, flags=re.DOTALL)
    if re.search(r"\(\?(?:[a-z]+\)|P)", plain):
        return "is not a valid regular expression (JavaScript has no such group)"
    # Which character an escape stood for is not known here, so neither is the order of a range.
    return regex_flaw(re.sub("\0-.|.-\0|\0", "x", plain))


def _invalid(error: Exception) -> str:
    return f"is not a valid regular expression ({getattr(error, 'msg', error)})"


def _with_small_counts(repeat: re.Match[str]) -> str:
    """Only the order of its counts decides whether a repeat is valid."""
    return "{2,1}" if repeat[2] and float(repeat[1]) > float(repeat[2]) else "{0,2}"


def _unrolled_size(pattern: str) -> float:
    """An upper bound, which assumes that every repeated group contains all the others."""
    size, growth = float(len(pattern)), 1.0
    is_verbose = re.search(r"\(\?\w*x", pattern) is not None
    for repeat in re.finditer(_REPEAT, pattern):
        if repeat["comment"] and is_verbose:
            return float("inf")
        # The body is written once for each time that it must match, and once more for the rest.
        times = 2.0 if repeat["count"] is None else float("0" + "".join(repeat["count"].split())) + 1
        if repeat["group"]:
            growth *= times
        else:
            size += times
    return size * growth * (_FOLDING_GROWTH if re.search(r"\(\?\w*(?:f|V1)", pattern) else 1)
