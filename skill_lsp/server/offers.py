"""What completion offers, before it is put in an editor's terms."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind

from skill_lsp.document.disk import Disk
from skill_lsp.document.edits import Span
from skill_lsp.document.paths import joined
from skill_lsp.server.markup import Markup


class Offer(NamedTuple):
    label: str
    kind: CompletionItemKind
    # What it replaces.
    span: Span
    # If not the label. Later lines are indented from the line that it starts on.
    text: str | None = None
    detail: str | None = None
    explain: Callable[[Markup], None] | None = None
    # The part of the text that the author will want to write over.
    selected: str | None = None


def file_offers(
    disk: Disk, folder: str, typed: str, end: int, spell: Callable[[str], str] = str
) -> Iterator[Offer]:
    """For the last part of a relative path that ends at `end`. `spell` makes a name fit its surroundings."""
    above, _, start = typed.rpartition("/")
    if "\0" in typed or typed.startswith("/"):
        return
    folder = joined(folder, above)
    subfolders = frozenset(disk.listing(folder).folders)
    for name in sorted(disk.names(folder)):
        if name != ".git" and name.lower().startswith(start.lower()):
            kind = CompletionItemKind.Folder if name in subfolders else CompletionItemKind.File
            slash = "/" * (name in subfolders)
            yield Offer(name + slash, kind, Span(end - len(start), end), spell(name) + slash)
