"""Frontmatter that is found, parsed and checked once for all targets, since they would all read it alike."""

import re
from functools import lru_cache

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml.agreed import is_agreed
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import BLOCK_STYLES
from skill_lsp.text.records import NamedTuple

# From the end of the header's last line to the body's first character.
_CLOSING = re.compile(r"[\r\n]{1,20}+---\s{0,20}+(?:[^\s\ufeff]|\Z)")


class SharedHeader(NamedTuple):
    header: Header
    # All that fences look at: the start of the file, with one letter in place of the header's lines. Most
    # files have the same frame, so each kind of fence has to split only a few.
    frame: str
    # How many characters shorter that makes it.
    left_out: int
    # Where in the frame the header may start and end, as fences differ on the line ends before the closer.
    start: int
    ends: range

    def body_start(self, fences: Fences) -> int | None:
        """None if these fences find another header, or none."""
        offset = _body_start_in_frame(fences, self.frame, self.start, self.ends)
        return None if offset is None else offset + self.left_out


@lru_cache(maxsize=1024)
def _body_start_in_frame(fences: Fences, frame: str, start: int, ends: range) -> int | None:
    split = fences.split(frame)
    return split.body_start if split and split.header.start == start and split.header.end in ends else None


def shared_header(header: Header, text: str) -> SharedHeader | None:
    """`header` is that of the file with this text, as written between two lines of dashes."""
    written = header.excerpt.text
    lines, start = written.rstrip("\r\n"), header.excerpt.locate(0, 0).start
    closing = _CLOSING.match(text, start + len(lines))
    is_plainly_fenced = lines[:1].isalpha() and "---" not in lines and not lines[-1].isspace()
    if not (closing and is_plainly_fenced and is_agreed(header)):
        return None
    left_out = len(lines) - 1
    end = start + len(written) - left_out
    # In a block, line ends are text.
    ends = range(end, end + 1) if header.nodes[-1].style in BLOCK_STYLES else range(start + 1, end + 2)
    return SharedHeader(header, f"{text[:start]}a{closing[0]}", left_out, start, ends)
