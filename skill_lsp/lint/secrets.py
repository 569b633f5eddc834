"""Finds credentials in a file, and keeps them out of everything that is printed about it."""

import re
from typing import NamedTuple

from skill_lsp.document.edits import Span
from skill_lsp.document.source import Document

# So much of a secret is its public prefix, which says what kind it is.
_SHOWN = 4


class Secret(NamedTuple):
    span: Span
    kind: str


def find_secrets(document: Document) -> list[Secret]:
    return [
        Secret(Span(*m.span()), "GitHub token") for m in re.finditer(r"ghp_[A-Za-z0-9]{36}", document.text)
    ]


def masked_excerpt(document: Document, span: Span) -> str:
    """Part of the file, of the same length, with stars over any secret."""
    text = span.of(document.text)
    for secret in document.derived(find_secrets):
        start, end = max(secret.span.start + _SHOWN, span.start), min(secret.span.end, span.end)
        if start < end:
            hidden = re.sub(r"[^\r\n]", "*", document.text[start:end])
            text = text[: start - span.start] + hidden + text[end - span.start :]
    return text


def masked(message: str, document: Document) -> str:
    """A message may quote the file, and may have cut a secret short in doing so."""
    for secret in document.derived(find_secrets):
        opening = secret.span.of(document.text)[: _SHOWN * 2]
        if opening in message:
            message = re.sub(
                re.escape(opening) + r"[^\s`]*", lambda match: match[0][:_SHOWN] + "****", message
            )
    return message
