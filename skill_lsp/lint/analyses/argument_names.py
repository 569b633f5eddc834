"""The names that a skill declares for its arguments, and the slips made in using them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skill_lsp.document.search import occurrences
from skill_lsp.lint.analyses.intent import (
    MAX_CANDIDATES,
    assigned_names,
    code_at,
    is_illustration,
    is_in_other_language,
)
from skill_lsp.lint.analyses.references import references_to
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.spelling import cached_near_miss

ALL_ARGUMENTS = "ARGUMENTS"
_MAX_NAMES = 50


class Slip(NamedTuple):
    span: Span
    meant: str


def name_flaw(name: str) -> str | None:
    """The end of a sentence about the name."""
    if name.isdigit():
        return "is a number"
    if name == ALL_ARGUMENTS:
        return "is the placeholder for all of the arguments"
    mark = re.search(r"[^\w.-]", name)
    return mark and ("has a space in it" if mark[0].isspace() else f"has `{mark[0]}` in it")


def find_undeclared(skill: Skill) -> Iterator[Slip]:
    """The first use, as a placeholder, of each name that only `argument-hint` has."""
    document = skill.document
    if "argument-hint" not in (skill.header.entries if skill.header else ()):
        return
    hinted = set(re.findall(r"[<\[]([a-z]\w+)[>\]]", skill.span("argument-hint").of(document.text)))
    hinted -= {item.text for item in skill.items("arguments")}
    for name, start in islice(
        occurrences(document, sorted(f"${name}" for name in hinted), skill.body.start), MAX_CANDIDATES
    ):
        span = Span(start, start + len(name))
        is_whole = re.compile(r"(?<!\\)\$\w++").match(document.text, start)
        if name[1:] not in hinted or not is_whole or is_whole.end() != span.end:
            continue
        # In code, it is as likely a variable for the model to fill in.
        if not code_at(document, start) and name[1:] not in document.derived(assigned_names):
            hinted.remove(name[1:])
            yield Slip(span, name[1:])


def find_slips(skill: Skill) -> Iterator[Slip]:
    """What is nearly the placeholder of a declared name, or nearly `$ARGUMENTS`."""
    document = skill.document
    names = [item.text for item in skill.items("arguments")[:_MAX_NAMES] if not name_flaw(item.text)]
    known = (*names, ALL_ARGUMENTS)
    references = references_to(skill, lambda name: name == "ARGS" or cached_near_miss(name, known))
    if not references:
        return
    working = {token.span.start for token in skill.tokens}
    used, kinds = {token.key for token in skill.tokens}, {token.kind for token in skill.tokens}
    for span, written, form in references:
        if form != "template" and document.text.endswith("\\", 0, span.start):
            continue
        meant = None if span.start in working else cached_near_miss(written, known)
        if written == "ARGS" and "all" not in kinds and not code_at(document, span.start):
            meant = meant or ALL_ARGUMENTS
        if meant is None or (form == "bare" and written in names):
            continue
        # `$PATH` beside a working `$path` is the environment's.
        if meant in used and written.isupper() and not meant.isupper():
            continue
        if is_in_other_language(document, span.start) or is_illustration(document, span):
            continue
        is_variable = meant == ALL_ARGUMENTS and not written.isupper() and code_at(document, span.start)
        if not is_variable and written not in document.derived(assigned_names):
            yield Slip(span, meant)
