"""Findings: the problems of all of a file's targets, merged by cause, worded and located."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Effect, Problem, Related
from skill_lsp.text.lines import rest_of_line
from skill_lsp.text.masking import masked_excerpt
from skill_lsp.text.wording import series

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_SEVERITY_OF: dict[Effect, Severity] = {
    "rejects": "error",
    "loses": "error",
    "alters": "warning",
    "harmless": "info",
}
_SNIPPET_LENGTH, _SNIPPET_LEAD = 120, 50


class Snippet(NamedTuple):
    """The finding's first line, or the part of a long one that is near it, with secrets masked."""

    text: str
    marked: Span


class Finding(NamedTuple):
    """Lines and columns count from 1, in code points. The end is the first place after the span."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: Severity
    message: str
    targets: tuple[str, ...]
    span: Span
    snippet: Snippet
    fix: Fix | None = None
    related: Related | None = None
    unnecessary: bool = False
    field: str | None = None
    # It is in a file that the agent reads with the skill, so `span` is no place in the skill.
    is_in_companion: bool = False


class Verdict(NamedTuple):
    """A problem, and whose it is."""

    problem: Problem
    target: Target
    # The path by which the target reaches the file.
    path: str
    # The user has not said that the skill is for this target.
    is_guessed: bool = False


def merge(verdicts: Iterable[Verdict], document: Document, levels: Mapping[str, str]) -> list[Finding]:
    """One finding for each cause and severity. `levels` has the user's choice for each rule."""
    groups: dict[tuple[str, Span, str, Severity], list[Verdict]] = {}
    for verdict in verdicts:
        problem = verdict.problem
        severity = _SEVERITY_OF[problem.effect]
        if severity == "error" and (verdict.is_guessed or not verdict.target.is_certain):
            severity = "warning"
        level = levels.get(problem.rule)
        if level != "off":
            severity = level if level in SEVERITIES else severity
            groups.setdefault((problem.rule, problem.span, problem.cause, severity), []).append(verdict)
    return [
        locate(group[0].problem, document, group[0].path, key[3], _message(group), _target_ids(group))
        for key, group in groups.items()
    ]


def locate(
    problem: Problem,
    document: Document,
    path: str,
    severity: Severity,
    message: str,
    targets: tuple[str, ...] = (),
) -> Finding:
    lines, span = document.lines, problem.span
    if span.start == span.end:
        span = rest_of_line(document.text, span.start)
    line, column = lines.position(span.start)
    end_line, end_column = lines.position(span.end)
    return Finding(
        problem.path or path,
        line + 1,
        column + 1,
        end_line + 1,
        end_column + 1,
        problem.rule,
        severity,
        message,
        targets,
        span,
        _snippet(document, lines.line_span(line), span),
        problem.fix if document.undecodable is None else None,
        problem.related,
        problem.unnecessary,
        problem.field,
        problem.path is not None,
    )


def _target_ids(group: list[Verdict]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(verdict.target.id for verdict in group))


def _message(group: list[Verdict]) -> str:
    first = group[0].problem
    clauses: dict[tuple[str, str], list[str]] = {}
    has_agents = any(not verdict.target.is_specification for verdict in group)
    for problem, target, _, is_guessed in group:
        if not problem.outcome:
            continue
        subject, verb = target.title, "would" if is_guessed else "will" if target.is_certain else "may"
        if not target.is_specification:
            predicate = f"{verb} {problem.outcome}"
        elif _SEVERITY_OF[problem.effect] == "error":
            subject, predicate = "the skill", f"breaks {target.title}"
        elif has_agents:
            continue
        else:
            subject, predicate = "agents", f"will {problem.outcome}"
        subjects = clauses.setdefault((predicate, problem.detail), [])
        subjects += [subject] * (subject not in subjects)
    if clauses:
        said = [f"{series(who)} {what}{_aside(detail)}" for (what, detail), who in clauses.items()]
        sentence = f"{first.cause}, so {', and '.join(said)}."
    else:
        sentence = f"{first.cause}{_aside(first.detail)}."
    return f"{sentence} {first.remedy}".rstrip()


def _aside(detail: str) -> str:
    return f" ({detail})" if detail else ""


def _snippet(document: Document, line: Span, span: Span) -> Snippet:
    start = line.start
    if line.end - start > _SNIPPET_LENGTH and span.start - start > _SNIPPET_LENGTH - _SNIPPET_LEAD:
        start = span.start - _SNIPPET_LEAD
    end = min(line.end, start + _SNIPPET_LENGTH)
    before, after = "…" * (start > line.start), "…" * (end < line.end)
    marked = Span(max(span.start, start), max(min(span.end, end), start)).moved(len(before) - start)
    return Snippet(before + masked_excerpt(document.text, document.secrets, Span(start, end)) + after, marked)
