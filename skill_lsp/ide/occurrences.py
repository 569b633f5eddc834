"""The places in a skill that stand for something else: an argument, a skill or a file."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from skill_lsp.document.markdown.links import find_links, local_path
from skill_lsp.files.paths import joined, parent
from skill_lsp.ide.mentions import SIGILS, find_mentions, spellings
from skill_lsp.ide.view import SkillView
from skill_lsp.lint.analyses.mentioned_paths import variable_paths
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.text.edits import Span


class Occurrence(NamedTuple):
    # position: an argument that is called by its number.
    kind: Literal["argument", "position", "skill", "file"]
    span: Span
    # An argument's name, a skill's real path, or a file's path.
    key: str
    is_declaration: bool = False
    anchor: str = ""


def occurrence_at(view: SkillView, offset: int) -> Occurrence | None:
    for found in chain(of_arguments(view), of_skills(view), of_files(view)):
        has_sigil = found.kind == "argument" and not found.is_declaration
        if found.span.holds(offset) or (has_sigil and offset == found.span.start - 1):
            return found
    return None


def declared_arguments(view: SkillView) -> list[Item]:
    return next(filter(None, (one.skill.items("arguments") for one in view.possible)), [])


def of_arguments(view: SkillView) -> Iterator[Occurrence]:
    declared = declared_arguments(view)
    if not declared:
        return
    yield from (Occurrence("argument", item.span, item.text, is_declaration=True) for item in declared)
    for token, one in view.tokens:
        if token.kind == "named":
            yield Occurrence("argument", token.key_span, token.key)
        elif token.kind == "index":
            position = position_of(token) - one.assignment.target.prompt.first_index
            if 0 <= position < len(declared):
                yield Occurrence("position", token.span, declared[position].text)


def of_skills(view: SkillView, of: str | None = None) -> Iterator[Occurrence]:
    """Of any skill, or of the one with this real path."""
    header = view.document.frontmatter
    pair = header and header.entries.get("name")
    if header and pair and pair[1].text and of in (None, view.file.real) and not view.is_reference:
        span = header.span_within(pair[1], pair[1].text)
        yield Occurrence("skill", span, view.file.real, is_declaration=True)
    for span, entry in find_mentions(view.document, view.directories, of):
        if view.document.text[span.start] != "$" or span.start not in view.tokens_by_start:
            yield Occurrence("skill", span, entry.candidate.real)


def words_for(view: SkillView, real: str) -> set[str]:
    """Any text that mentions the skill holds one of these."""
    entries = filter(None, (directory.entries.get(real) for directory in view.directories))
    return {
        word.lstrip(SIGILS)
        for entry in entries
        for word in [*spellings(entry, set()), entry.candidate.default_name]
    }


def of_files(view: SkillView) -> Iterator[Occurrence]:
    folder = parent(view.document.path)
    mentioned = {mention.span: mention for one in view.expanders for mention in variable_paths(one.skill)}
    for span, mention in mentioned.items():
        yield Occurrence("file", span, joined(mention.folder, mention.relative))
    for link in view.document.derived(find_links):
        if (local := local_path(link.destination)) and "$" not in local.path and "\0" not in local.path:
            path = joined(folder, local.path) if local.path else view.document.path
            yield Occurrence("file", link.destination_span or link.span, path, anchor=local.anchor)
