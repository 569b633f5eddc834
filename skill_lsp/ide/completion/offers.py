"""One thing that completion offers, and the offers of file names."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from skill_lsp.files.paths import joined
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

OfferKind = Literal["key", "value", "choice", "snippet", "placeholder", "skill", "file", "folder", "heading"]


class Offer(NamedTuple):
    label: str
    kind: OfferKind
    # What it replaces.
    span: Span
    # What is inserted, if that is not the label. Its later lines follow the indentation before `span`.
    text: str | None = None
    detail: str | None = None
    explain: Callable[[Markup], None] | None = None
    # The part of the text that the author will want to write over.
    selected: str | None = None
    # What the editor should match the typed text against, if that is not the label.
    filter_text: str | None = None
    # There are more offers at its end, which should be shown next.
    opens_more: bool = False


def word_at(text: str, offset: int, typed: str, rest: str = r"[\w-]*") -> Span:
    """The word at the cursor: what is `typed` before it, and the `rest` after it."""
    # In some scripts, prose follows a name with no space between.
    match = re.compile(rest, re.ASCII).match(text, offset)
    return Span(offset - len(typed), match.end() if match else offset)


def placeholder_at(text: str, offset: int, typed: str) -> Span:
    """The editor may have closed its brackets already."""
    opened = typed.count("{") + typed.count("[")
    return word_at(text, offset, typed, rf"\w*[}}\]]{{0,{opened}}}")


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
            elif f"{folder}/{name}" != view.document.path:
                yield Offer(name, "file", span, spell(name))


def files_after_variable(
    view: SkillView, folder: str | None, typed: str, offset: int, *, is_asked: bool
) -> Iterator[Offer]:
    """`folder` is the variable's value, and `typed` is what follows its slash."""
    # A path may well end at a folder.
    if folder and (is_asked or not typed.endswith("/")):
        for offer in file_offers(view, folder, typed, offset):
            yield offer._replace(opens_more=offer.kind == "folder")
