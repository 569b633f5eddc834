"""The names that a skill declares for its arguments, and typos in their use."""

import re
from collections.abc import Iterator

from skill_lsp.document.argument_hint import read_hint
from skill_lsp.document.shell_variables import definitions_of
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import (
    code_at,
    is_illustration,
    is_in_other_language,
)
from skill_lsp.lint.analyses.references import references_to
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import cached_near_miss

ALL_ARGUMENTS = "ARGUMENTS"
_MAX_NAMES = 50


class Typo(NamedTuple):
    span: Span
    meant: str


def name_flaw(name: str) -> str | None:
    """What is wrong with the name, as the end of a sentence about it."""
    if name.isdigit():
        return "is a number"
    if name == ALL_ARGUMENTS:
        return "is the placeholder for all of the arguments"
    mark = re.search(r"[^\w.-]", name)
    return mark and ("has a space in it" if mark[0].isspace() else f"has `{mark[0]}` in it")


def find_undeclared(skill: Skill) -> Iterator[Typo]:
    """The first use, as a placeholder, of each name that only `argument-hint` has."""
    document, hint = skill.document, read_hint(skill.header)
    if hint is None:
        return
    hinted = hint.identifiers.difference(skill.target.argument_names(skill))
    for span, name, form in references_to(skill, hinted.__contains__):
        if form != "bare" or name not in hinted or _is_escaped(document, span):
            continue
        # In code, it is as likely a variable for the model to fill in.
        if not code_at(document, span.start) and not definitions_of(name, document):
            hinted.remove(name)
            yield Typo(span, name)


def _is_escaped(document: Document, span: Span) -> bool:
    return document.text.endswith("\\", 0, span.start)


def find_typos(skill: Skill) -> Iterator[Typo]:
    """What is nearly the placeholder of a declared name, or nearly `$ARGUMENTS`."""
    document = skill.document
    names = [name for name in skill.target.argument_names(skill)[:_MAX_NAMES] if not name_flaw(name)]
    known = (*names, ALL_ARGUMENTS)
    references = references_to(skill, lambda name: name == "ARGS" or cached_near_miss(name, known))
    if not references:
        return
    working = {token.span.start for token in skill.tokens}
    used, kinds = {token.key for token in skill.tokens}, {token.kind for token in skill.tokens}
    for span, written, form in references:
        if form != "template" and _is_escaped(document, span):
            continue
        meant = None if span.start in working else cached_near_miss(written, known)
        if written == "ARGS" and "all" not in kinds and not code_at(document, span.start):
            meant = meant or ALL_ARGUMENTS
        if meant is None or (form == "bare" and written in names):
            continue
        # `$PATH` beside a working `$path` is an environment variable.
        if meant in used and written.isupper() and not meant.isupper():
            continue
        if is_in_other_language(document, span.start) or is_illustration(document, span):
            continue
        is_variable = meant == ALL_ARGUMENTS and not written.isupper() and code_at(document, span.start)
        if not is_variable and not definitions_of(written, document):
            yield Typo(span, meant)
