"""Compares two copies of a file, and passes over what differs because each is for its own agent."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import any_of
from skill_lsp.document.yaml.header import Pair
from skill_lsp.files.paths import name_of, parent
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START

# The comparison takes quadratic time at worst.
_MAX_LINES = 3_000
_MAX_POINTER_LINES = 15
_SYNTAX = (
    r"\$ARGUMENTS|\$\d|\{\{args\}\}|!`|\$\{\w+\}/|mcp__|(?<![\w/.<])[/$][a-z][\w:-]++(?![/.]\w)"
    r"|\b(?:AGENTS|CLAUDE|GEMINI)\.md|(?i:\bsub-?agents?\b)|(?:\b[A-Z]\w+|`) tool\b"
)
_FILLED_LINE = re.compile(r"[^\s\ufeff][^\r\n]*")


def are_versions_of_one(first: Document, second: Document) -> bool:
    """Whether two skills of one name were once the same, and neither only points to the other."""
    if first.text == second.text:
        return True
    ours, theirs = (set(one.derived(_lines)) for one in (first, second))
    shorter, longer = (first, second) if len(ours) <= len(theirs) else (second, first)
    fewest = min(len(ours), len(theirs))
    pointer = f"/{name_of(parent(longer.path))}/{name_of(longer.path)}"
    if fewest <= _MAX_POINTER_LINES and pointer in shorter.text and pointer not in longer.text:
        return False
    return fewest > 0 and 2 * len(ours & theirs) >= fewest


def first_drift(ours: Document, theirs: Document) -> tuple[Span, Span] | None:
    """In each, the first place that differs for no reason that can be seen."""
    if ours.text == theirs.text or ours.unreadable or theirs.unreadable:
        return None
    if ours.path > theirs.path:
        # The comparison is not symmetric, and both copies must get the same answer.
        drift = first_drift(theirs, ours)
        return drift and (drift[1], drift[0])
    left, right = ours.derived(_lines), theirs.derived(_lines)
    if left == right:
        return None
    reason = f"{_agent_words()}|{_SYNTAX}" if ours.path.endswith(".md") else _agent_words()
    for tag, start, end, other_start, other_end in SequenceMatcher(None, left, right).get_opcodes():
        old, new = "\n".join(left[start:end]), "\n".join(right[other_start:other_end])
        if tag != "equal" and _words(old) != _words(new) and not re.search(reason, f"{old}\n{new}"):
            return _span_of_line(ours, start), _span_of_line(theirs, other_start)
    return None


def _lines(document: Document) -> list[str]:
    """The description, if there is one, and each line of the body that is not blank."""
    description = [" ".join(pair[1].text.split())] if (pair := _description(document)) else []
    return description + [line[0].rstrip() for line in _body_lines(document)]


def _span_of_line(document: Document, index: int) -> Span:
    """`index` is one into `_lines`, or just past them."""
    description = _description(document)
    if lines := list(islice(_body_lines(document), index if description else index + 1)):
        return Span(*lines[-1].span())
    return (
        document.frontmatter.value_span(description) if document.frontmatter and description else FILE_START
    )


def _description(document: Document) -> Pair | None:
    return document.frontmatter.entries.get("description") if document.frontmatter else None


def _body_lines(document: Document) -> Iterator[re.Match[str]]:
    filled = islice(_FILLED_LINE.finditer(document.text, document.body.start), _MAX_LINES)
    return (line for line in filled if not line[0].startswith("<!--"))


def _words(text: str) -> list[str]:
    """Without case, wrapping and the marks of a list."""
    return re.sub(r"(?m)^(?:\d+\.|[-*+]) ", "", text).lower().split()


@cache
def _agent_words() -> str:
    """A pattern for the agents' names and folders, and those of their tools that are no ordinary words."""
    agents = [target for target in TARGETS.values() if isinstance(target, Agent)]
    names = {word for agent in agents for word in (agent.title, agent.title.split()[0]) if not word.islower()}
    folders = {
        root.partition("/")[0] + "/"
        for agent in agents
        for root in agent.locations.project_roots
        if root[0] == "."
    }
    tools = {name for agent in agents for name in agent.tools.names if re.search("[a-z][A-Z_]", name)}
    return rf"\b(?:{any_of(names | tools)})\b|{any_of(folders)}"
