"""Links, images and reference definitions in the body, and the files that they name."""

import re
from collections.abc import Iterator
from typing import Literal

from skill_lsp.document.markdown.parser import parseable_text, parsed_body, parser, start_of
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Edit, Span, apply_edits
from skill_lsp.text.records import NamedTuple

# What follows `](` or `]:`. Group 1 is a destination in angle brackets, and group 2 a bare one.
DESTINATION = r"\s{0,200}+(?:<([^<>\n]{0,2000}+)>|((?:\\.|[^\s()\\]|\([^\s()]{0,200}+\)){0,2000}+))"
_DEFINITION = r"\[(?:[^\]\\]|\\.)*+\]:(?:[ \t]*+\r?\n[ \t>]*+)?"
_MARK = "skill-lsp-link-"


class Link(NamedTuple):
    kind: Literal["link", "image", "definition"]
    span: Span
    # With backslash escapes and entities undone, but not percent signs.
    destination: str
    # Without angle brackets. None for a reference, whose destination is written in its definition.
    destination_span: Span | None
    # What joins a reference to its definition, in lower case.
    label: str = ""


class LocalPath(NamedTuple):
    """`path` is empty for a place in the same file."""

    path: str
    anchor: str


def find_links(document: Document) -> list[Link]:
    """In the order of the text."""
    return sorted([*_uses(document), *_definitions(document)], key=lambda link: link.span.start)


def real_destinations(document: Document, spans: list[Span]) -> list[Span]:
    """Those of the spans that a link or an image leads to.

    Each is marked and then looked for in the rendered HTML, which is five times faster than reading events.
    """
    marks = [Edit(Span(span.start, span.start), f"{_MARK}{index}-") for index, span in enumerate(spans)]
    body = apply_edits(document.derived(parseable_text), marks)[document.body.start :]
    found = set(re.findall(rf'="{_MARK}(\d+)-', parser().html(body)))
    return [span for index, span in enumerate(spans) if str(index) in found]


def local_path(destination: str) -> LocalPath | None:
    """The path and the anchor, decoded. None for a URL."""
    has_scheme = ":" in destination and re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", destination)
    if not destination or has_scheme or destination.startswith("//"):
        return None
    path, _, anchor = destination.partition("#")
    path = path.partition("?")[0]
    if "%" in destination:
        from urllib.parse import unquote

        path, anchor = unquote(path), unquote(anchor)
    return LocalPath(path, anchor)


def unescaped(written: str) -> str:
    """A destination as Markdown reads it."""
    if "\\" in written:
        written = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", written)
    if "&" in written and ";" in written:
        import html

        written = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), written)
    return written


def _uses(document: Document) -> Iterator[Link]:
    parsed, text = document.derived(parsed_body), document.text
    for event, where in parsed.events():
        image = start_of(event, "Image")
        if not (link := image or start_of(event, "Link")):
            continue
        span, how = parsed.span(where), link["link_type"]
        written, destination = None, link["dest_url"]
        if how == "Inline":
            written = _inline_destination(text, span, link["title"])
        elif how in ("Autolink", "Email"):
            written = Span(span.start + 1, span.end - 1)
            if how == "Email":
                destination = f"mailto:{destination}"
        yield Link("image" if image else "link", span, destination, written, _label(link["id"]))


def _inline_destination(text: str, span: Span, title: str) -> Span:
    """The destination follows the last `](` that is not in the title."""
    opening = span.end
    for _ in range(title.count("](") + 1):
        opening = max(text.rfind("](", span.start, opening), span.start)
    return _destination_at(text, opening + 2, span.end - 1)


def _destination_at(text: str, start: int, end: int) -> Span:
    match = re.compile(DESTINATION).match(text, start, end)
    return Span(*match.span(match.lastindex or 0)) if match else Span(start, start)


def _definitions(document: Document) -> Iterator[Link]:
    parsed, text = document.derived(parsed_body), document.text
    for label, definition in parsed.definitions().items():
        span = parsed.span(definition["span"])
        opening = re.compile(_DEFINITION).match(text, *span)
        written = _destination_at(text, opening.end() if opening else span.end, span.end)
        yield Link("definition", span, definition["dest"], written, _label(label))


def _label(written: str) -> str:
    return " ".join(written.split()).casefold()
