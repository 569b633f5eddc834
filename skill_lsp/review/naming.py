"""What to call a skill in a report, whichever agents load it."""

from skill_lsp.document.source import Document
from skill_lsp.resolver.workspace import SkillFile


def written_name(file: SkillFile, document: Document) -> str:
    return written_field(document, "name") or file.candidates[0].default_name


def written_field(document: Document, name: str) -> str:
    """On one line. Empty if it is missing."""
    return " ".join((document.written(name) or "").split())
