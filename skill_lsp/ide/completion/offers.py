"""One thing that completion offers, and the offers of file names."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from skill_lsp.files.paths import joined
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.text.edits import Span

OfferKind = Literal["key", "value", "choice", "snippet", "placeholder", "skill", "file", "folder", "heading"]


class Offer(NamedTuple):
    label: str
    kind: OfferKind
    # What it replaces.
    span: Span
    # What is inserted, if that is not the label. Its later lines are indented relative to its first.
    text: str | None = None
    detail: str | None = None
    explain: Callable[[Markup], None] | None = None
    # The part of the text that the author will want to write over.
    selected: str | None = None


def word_at(text: str, offset: int, typed: str, rest: str = r"[\w-]*") -> Span:
    """The word at the cursor: what is `typed` before it, and the `rest` after it."""
    # In some scripts, prose follows a name with no space between.
    match = re.compile(rest, re.ASCII).match(text, offset)
    return Span(offset - len(typed), match.end() if match else offset)


def file_offers(
    view: SkillView, folder: str, typed: str, offset: int, spell: Callable[[str], str] = str
) -> Iterator[Offer]:
    """For the part of a relative path that the cursor is in. `spell` escapes a name where that is needed."""
    above, _, start = typed.rpartition("/")
    if "\0" in typed or typed.startswith("/"):
        return
    disk, folder = view.snapshot.disk, joined(folder, above)
    span = word_at(view.document.text, offset, start, r"(?:[\w%-]|\.(?=\w))*/?")
    subfolders = frozenset(disk.listing(folder).folders)
    for name in sorted(disk.names(folder)):
        if name != ".git" and name.lower().startswith(start.lower()):
            if name in subfolders:
                yield Offer(f"{name}/", "folder", span, f"{spell(name)}/")
            else:
                yield Offer(name, "file", span, spell(name))
