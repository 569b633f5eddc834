"""Changes that are the author's to choose, since they move or remove what was written, or are one way of two.

An editor offers them beside a finding's own fix. `--fix` never makes one.
"""

import re
from collections.abc import Callable, Iterable

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.entries import fix_of, insertion, lines_of, removal, removing, replacement
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.document.yaml.tree import Node
from skill_lsp.lint.analyses.intent import code_at
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.registry import RULES
from skill_lsp.lint.suppression import find_comments
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.lines import line_around
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

_Choices = Iterable[Fix | None]


def choices_for(document: Document, finding: Finding) -> list[Fix]:
    """They are proposals, like a rule's fix, and `Fixer` decides which are offered."""
    propose = _BY_RULE.get(finding.rule)
    return [fix for fix in propose(document, finding) if fix] if propose else []


def _for_key(propose: Callable[[Header, Node], _Choices]) -> Callable[[Document, Finding], _Choices]:
    """For a finding on a key of the frontmatter, or on its scalar value."""

    def at_span(document: Document, finding: Finding) -> _Choices:
        header = document.frontmatter
        if header is None:
            return ()
        for node in header.nodes:
            for key, value in node.pairs():
                if finding.span in (header.span(key), header.span(value)):
                    return propose(header, key)
        return ()

    return at_span


def _remove(header: Header, key: Node) -> _Choices:
    return [removing(header, key)]


def _move_or_remove(header: Header, key: Node) -> _Choices:
    if key in header.root.children:
        title, lines = f"Move {code(key.text)} under `metadata`", lines_of(header, key)
        if "metadata" not in header.entries:
            yield fix_of(title, replacement(header, key, ["metadata:", *(f"  {line}" for line in lines)]))
        elif pairs := list(header.entries["metadata"][1].pairs()):
            yield fix_of(title, removal(header, key), insertion(header, pairs[-1][0], lines))
    yield removing(header, key)


def _keep_one(header: Header, key: Node) -> _Choices:
    for _, earlier, later in header.duplicates:
        if later is key:
            yield fix_of(f"Remove this {code(key.text)}", removal(header, later))
            yield fix_of(f"Remove the earlier {code(key.text)}", removal(header, earlier))


def _join_items(document: Document, finding: Finding) -> _Choices:
    """For a list, where the target wants one line of items."""
    header, name = document.frontmatter, finding.field or ""
    field = TARGETS[finding.targets[0]].schema.properties.get(name)
    if header is None or name not in header.entries or field is None or field.split is None:
        return
    key, value = header.entries[name]
    if value.kind == "list" and value.children and all(item.kind == "scalar" for item in value.children):
        line = (", " if field.split == "commas" else " ").join(item.text for item in value.children)
        yield fix_of("Write it on one line", replacement(header, key, [f"{name}: {as_scalar(line)}"]))


def _use_long_dashes(document: Document, finding: Finding) -> _Choices:
    line = line_around(document.text, finding.span.start)
    runs = re.compile("---+").finditer(document.text, *line)
    yield Fix("Change to `—`", tuple(Edit(Span(*run.span()), "—") for run in runs))


def _part_from_backtick(document: Document, finding: Finding) -> _Choices:
    span = finding.span
    region = code_at(document, span.start)
    if document.text.startswith("!`", span.start) and not (region and region.is_block):
        yield Fix.replacing(Span(span.start, span.start + 1), "! ", "Put a space after the `!`")


def _tidy_comment(document: Document, finding: Finding) -> _Choices:
    text, span = document.text, finding.span
    rules = next((comment.rules for comment in find_comments(document) if comment.span == span), ())
    for rule in rules:
        if rule not in RULES and (meant := near_miss(rule, RULES)):
            start = text.index(rule, text.index("[", span.start))
            yield Fix.changing(Span(start, start + len(rule)), meant)
    line = line_around(text, span.start)
    rest = re.compile(r".*?-->" if span.of(text).startswith("<!--") else ".*").match(text, span.end, line.end)
    # Of several rules, the others may still need the comment.
    if len(rules) <= 1 and rest:
        before = text[line.start : span.start].rstrip()
        is_whole_line = not before and not text[rest.end() : line.end].strip()
        next_line = text.find("\n", line.end) + 1 or len(text)
        end = next_line if is_whole_line else rest.end()
        yield Fix.replacing(Span(line.start + len(before), end), "", "Remove the comment")


_BY_RULE: dict[str, Callable[[Document, Finding], _Choices]] = {
    "accidental-shell": _part_from_backtick,
    "duplicate-key": _for_key(_keep_one),
    "early-fence": _use_long_dashes,
    "missing-companion": _for_key(_remove),
    "refused-field": _for_key(_remove),
    "unknown-field": _for_key(_move_or_remove),
    "unused-suppression": _tidy_comment,
    "wrong-type": _join_items,
}
