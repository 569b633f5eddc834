"""The places in a skill that stand for something else: an argument, a skill or a file."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Literal

from skill_lsp.document.argument_hint import places_in_hint
from skill_lsp.document.markdown.links import find_links, local_path
from skill_lsp.files.paths import joined, parent
from skill_lsp.ide.view import SkillView
from skill_lsp.lint.analyses.mentioned_paths import variable_paths
from skill_lsp.resolver.references.directory import skill_called
from skill_lsp.resolver.references.in_file import declared_in_skill, name_span, references_in
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import line_around
from skill_lsp.text.records import NamedTuple


class Occurrence(NamedTuple):
    # position: an argument that is called by its number.
    kind: Literal["argument", "position", "skill", "file"]
    span: Span
    # An argument's name, a skill's real path, or a file's path.
    key: str
    is_declaration: bool = False
    anchor: str = ""
    is_certain: bool = True


def occurrence_at(view: SkillView, offset: int) -> Occurrence | None:
    for found in chain(of_arguments(view), _of_skills(view, offset), of_files(view)):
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
    for item in declared:
        for span, is_whole_label in places_in_hint(view.document, item.text):
            yield Occurrence("argument", span, item.text, is_certain=is_whole_label)
    for token, one in view.tokens:
        if token.kind == "named":
            yield Occurrence("argument", token.key_span, token.key)
        elif token.kind == "index":
            position = position_of(token) - one.target.prompt.first_index
            if 0 <= position < len(declared):
                yield Occurrence("position", token.span, declared[position].text)


def _of_skills(view: SkillView, offset: int) -> Iterator[Occurrence]:
    """Those on the line that the offset is in."""
    document = view.document
    if span := name_span(document):
        yield Occurrence("skill", span, view.file.real, is_declaration=True)
    declared = declared_in_skill(document, view.targets)
    find = partial(skill_called, directories=view.directories)
    for one in references_in(document, view.targets, declared, find, line_around(document.text, offset)):
        entry = find(one.span.of(document.text))
        if entry and not is_placeholder(view, one.span):
            yield Occurrence("skill", one.span, entry.candidate.real, is_certain=one.is_certain)


def is_placeholder(view: SkillView, span: Span) -> bool:
    """An argument's `$name` hides a skill's."""
    return view.document.text[span.start] == "$" and span.start in view.tokens_by_start


def of_files(view: SkillView) -> Iterator[Occurrence]:
    folder = parent(view.document.path)
    mentioned = {mention.span: mention for one in view.expanders for mention in variable_paths(one.skill)}
    for span, mention in mentioned.items():
        yield Occurrence("file", span, joined(mention.folder, mention.relative))
    for link in view.document.derived(find_links):
        if (local := local_path(link.destination)) and "$" not in local.path and "\0" not in local.path:
            path = joined(folder, local.path) if local.path else view.document.path
            yield Occurrence("file", link.destination_span or link.span, path, anchor=local.anchor)
