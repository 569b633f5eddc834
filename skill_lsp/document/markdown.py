"""The body as CommonMark. Parsing is dear, so callers first make sure that a finding depends on it."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from skill_lsp.document.edits import Span
from skill_lsp.document.source import Document


class Code(NamedTuple):
    span: Span
    is_block: bool
    # The first word after a block's opening fence.
    language: str = ""


class CodeRegions(NamedTuple):
    regions: list[Code]

    def at(self, offset: int) -> Code | None:
        index = bisect_right(self.regions, offset, key=lambda region: region.span.start) - 1
        return self.regions[index] if index >= 0 and offset < self.regions[index].span.end else None


def events(document: Document) -> tuple[tuple[Any, dict[str, int]], ...]:
    """pulldown-cmark's events for the body, with ranges in UTF-8 bytes."""
    import pyromark

    body = document.body.of(document.text).encode(errors="replace").decode()
    return pyromark.events_with_range(body, options=pyromark.Options.ENABLE_TABLES)  # type: ignore[return-value]


def code_regions(document: Document) -> CodeRegions:
    return CodeRegions(list(_code(document)))


def _code(document: Document) -> Iterator[Code]:
    data = document.body.of(document.text).encode(errors="replace")
    done_bytes, done = 0, document.body.start
    for event, where in document.derived(events):
        if not isinstance(event, dict):
            continue
        start = event.get("Start")
        block = start.get("CodeBlock") if isinstance(start, dict) else None
        if block is None and "Code" not in event:
            continue
        first = done + len(data[done_bytes : where["start"]].decode())
        done_bytes, done = where["end"], first + len(data[where["start"] : where["end"]].decode())
        language = block["Fenced"].partition(" ")[0].lower() if isinstance(block, dict) else ""
        yield Code(Span(first, done), block is not None, language)
