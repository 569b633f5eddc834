"""What a rename changes."""

from typing import NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Edit


class Move(NamedTuple):
    """Of a skill's folder, or of a flat file."""

    old: str
    new: str


class Renaming(NamedTuple):
    edits: dict[Document, list[Edit]]
    # It follows the edits.
    move: Move | None = None
    # One that the user has to make, because the editor cannot.
    skipped_move: Move | None = None
