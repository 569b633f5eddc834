"""What a rename changes."""

from collections.abc import Sequence

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Edit
from skill_lsp.text.records import NamedTuple


class Move(NamedTuple):
    """Of a skill's folder, or of a flat file."""

    old: str
    new: str


class Renaming(NamedTuple):
    edits: dict[Document, list[Edit]]
    # Those that the user has to confirm, because the text may mean something else.
    doubtful_edits: dict[Document, list[Edit]]
    # It follows the edits.
    move: Move | None = None
    # What the user should be told, such as where the old name is left.
    notes: Sequence[str] = ()
