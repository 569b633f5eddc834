"""Completion in the body: placeholders, variables, other skills, and files."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from skill_lsp.document.markdown.code import code_regions
from skill_lsp.document.markdown.headings import find_headings
from skill_lsp.document.outline import outline
from skill_lsp.document.source import Document
from skill_lsp.files.paths import joined, parent
from skill_lsp.ide.completion.offers import Offer, file_offers, files_after_variable, placeholder_at, word_at
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.directory import SIGILS, spellings
from skill_lsp.resolver.references.prose import CALL_START
from skill_lsp.text.lines import line_around

# How many characters before the cursor are looked at.
_LOOK_BACK = 300


def body_offers(view: SkillView, offset: int, *, is_asked: bool, with_link_targets: bool) -> Iterator[Offer]:
    text = view.document.text
    before = text[max(line_around(text, offset).start, offset - _LOOK_BACK) : offset]
    if path := re.search(r"""\$\{(\w+)\}"?/([^\s"'`)]*)\Z""", before):
        folders = (one.target.body_folders(one.skill).get(path[1]) for one in view.possible)
        folder = next(filter(None, folders), None)
        yield from files_after_variable(view, folder, path[2], offset, is_asked=is_asked)
    elif link := re.search(r"(?:\]\(|^ {0,3}\[[^\]]+\]: *)([^\s)$]*)\Z", before):
        if with_link_targets:
            yield from _link_targets(view, link[1], offset)
    elif is_asked or not _ends_in_plain_sign(view.document, before, offset):
        if placeholder := re.search(r"(?:\$\{\w*|\$[\w-]*(?:\[\d*)?|\{\{\w*)\Z", before):
            yield from _placeholders(view, placeholder[0], offset)
        if call := re.search(rf"{CALL_START}[\w:-]*\Z", before):
            yield from _skills(view, call[0], offset)


def _ends_in_plain_sign(document: Document, before: str, offset: int) -> bool:
    """Whether a `$`, `/` or `@` is an ordinary character here, as in "5 $", "US$" or `cd /`."""
    if not before.endswith(tuple(SIGILS)):
        return False
    if re.search(r"(?:\d ?|[\w)\]*+\\$]).\Z", before):
        return True
    code = document.derived(code_regions).at(offset - 1)
    return code is not None and code.is_block


def _placeholders(view: SkillView, typed: str, offset: int) -> Iterator[Offer]:
    span = placeholder_at(view.document.text, offset, typed)
    opening = typed[:2] if "{" in typed else "$"
    readers = [(one.target, one.skill) for one in view.possible]
    # If two of the skill's agents know a variable, it must have a value in both.
    unset = {
        name
        for target, skill in readers
        for name in target.prompt.variables.keys() - target.variables_in(skill)
    }
    for target, _ in readers:
        variables = {
            f"${{{name}}}": text for name, text in target.prompt.variables.items() if name not in unset
        }
        declared = _argument_names(view.document) if "arguments" in target.schema.properties else []
        named = {f"${name}": f"Argument {number}." for number, name in enumerate(declared, 1)}
        for form, meaning in {**named, **target.prompt.placeholders, **variables}.items():
            if form.startswith(opening):
                yield Offer(form, "placeholder", span, None, target.title, partial(Markup.say, text=meaning))


def _argument_names(document: Document) -> list[str]:
    """From the outline, so that a fault elsewhere in the YAML does not hide them."""
    values = [
        slot.value.of(document.text) for slot in document.derived(outline) if slot.path == ("arguments",)
    ]
    return re.findall(r"\w[\w-]*", re.sub("#.*", "", "".join(values[-1:])))


def _skills(view: SkillView, typed: str, offset: int) -> Iterator[Offer]:
    sigil, start = typed[0], typed[1:].lower()
    span = word_at(view.document.text, offset, typed)
    for directory in (directory for directory in view.directories if sigil in directory.sigils):
        for real, entry in directory.entries.items():
            if entry.status != "active" or real == view.file.real:
                continue
            if start in entry.name.lower() or start in (entry.command or ""):
                call = next(word for word in spellings(entry, {sigil}) if word.startswith(sigil))
                explain = partial(Markup.say, text=entry.description)
                yield Offer(call, "skill", span, None, "skill", explain)


def _link_targets(view: SkillView, typed: str, offset: int) -> Iterator[Offer]:
    folder, disk = parent(view.document.path), view.snapshot.disk
    path, mark, anchor = typed.partition("#")
    if not mark:
        above, slash, name = typed.rpartition("/")
        yield from file_offers(view, folder, unquote(above + slash) + name, offset, _as_destination)
    elif path.endswith(".md") or not path:
        document = disk.read(joined(folder, unquote(path))) if path else view.document
        span = word_at(view.document.text, offset, mark + anchor)
        yield from (Offer(f"#{heading.anchor}", "heading", span) for heading in find_headings(document))


def _as_destination(name: str) -> str:
    return re.sub(r"[ %#?()<>]", lambda mark: f"%{ord(mark[0]):02X}", name)
