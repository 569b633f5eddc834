"""Findings: the problems of all of a file's targets, merged by cause, with a message and a position."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.lint.registry import Reported, is_on
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.workspace import Assignment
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
    # It is in one of the skill's other files, so `span` does not refer to the skill itself.
    is_in_other_file: bool = False


# A problem, its target, the path by which that reaches the file, and whether the target is only a guess.
_Group = list[tuple[Problem, Target, str, bool]]


class FindingBuilder:
    """Gathers the problems of one file, and of the files that go with it, for all of its targets."""

    def __init__(self, document: Document, config: Config, read: Callable[[str], Document]) -> None:
        self._document = document
        self._config = config
        self._read = read
        self._groups: dict[tuple[str, str | None, Span, str, Severity], _Group] = {}
        self._levels: dict[str | None, Mapping[str, str] | None] = {}

    def add_for(self, assignment: Assignment, problems: Iterable[Reported]) -> None:
        path, is_guessed = assignment.candidate.path, assignment.skill_set.is_guessed
        self.add(problems, assignment.target, path, is_guessed=is_guessed)

    def add(
        self, problems: Iterable[Reported], target: Target, path: str, *, is_guessed: bool = False
    ) -> None:
        for rule_id, problem in problems:
            fault = problem.fault
            levels = self._levels_in(fault.path)
            if levels is None or not is_on(rule_id, levels):
                continue
            severity = _SEVERITY_OF[problem.effect]
            if (level := levels.get(rule_id)) in SEVERITIES:
                severity = level
            elif severity == "error" and (is_guessed or not target.is_certain):
                severity = "warning"
            key = (rule_id, fault.path, fault.span, fault.cause, severity)
            self._groups.setdefault(key, []).append((problem, target, path, is_guessed))

    def findings(self) -> list[Finding]:
        """One for each cause and severity."""
        return [self._finding(key[0], key[-1], group) for key, group in self._groups.items()]

    def _levels_in(self, other_path: str | None) -> Mapping[str, str] | None:
        """The user's choice for each rule, or None if the file is excluded."""
        if other_path not in self._levels:
            paths = [self._document.path, other_path] if other_path else [self._document.path]
            is_excluded = other_path is not None and self._config.excludes(other_path)
            self._levels[other_path] = None if is_excluded else self._config.settings_for(*paths).levels
        return self._levels[other_path]

    def _finding(self, rule_id: str, severity: Severity, group: _Group) -> Finding:
        problem, _, path, _ = group[0]
        fault = problem.fault
        document = self._read(fault.path) if fault.path else self._document
        lines, span = document.lines, fault.span
        if span.start == span.end:
            span = rest_of_line(document.text, span.start)
        line, column = lines.position(span.start)
        end_line, end_column = lines.position(span.end)
        return Finding(
            path=fault.path or path,
            line=line + 1,
            column=column + 1,
            end_line=end_line + 1,
            end_column=end_column + 1,
            rule=rule_id,
            severity=severity,
            message=_message(group),
            targets=tuple(dict.fromkeys(target.id for _, target, _, _ in group)),
            span=span,
            snippet=_snippet(document, lines.line_span(line), span),
            fix=fault.fix if document.undecodable is None else None,
            related=fault.related,
            unnecessary=fault.unnecessary,
            field=fault.field,
            is_in_other_file=fault.path is not None,
        )


def _message(group: _Group) -> str:
    first = group[0][0]
    clauses: dict[tuple[str, str], dict[str, None]] = {}
    is_alone = all(target is group[0][1] for _, target, _, _ in group)
    for problem, target, _, is_guessed in group:
        if not problem.outcome:
            continue
        if clause := target.consequence(problem, is_guessed=is_guessed, is_alone=is_alone):
            clauses.setdefault((clause.predicate, problem.detail), {})[clause.subject] = None
    if clauses:
        consequences = [
            f"{series(who)} {what}{_in_brackets(detail)}" for (what, detail), who in clauses.items()
        ]
        sentence = f"{first.fault.cause}, so {', and '.join(consequences)}."
    else:
        sentence = f"{first.fault.cause}{_in_brackets(first.detail)}."
    return f"{sentence} {first.fault.remedy}".rstrip()


def _in_brackets(detail: str) -> str:
    return f" ({detail})" if detail else ""


def _snippet(document: Document, line: Span, span: Span) -> Snippet:
    start = line.start
    if line.end - start > _SNIPPET_LENGTH and span.start - start > _SNIPPET_LENGTH - _SNIPPET_LEAD:
        start = span.start - _SNIPPET_LEAD
    end = min(line.end, start + _SNIPPET_LENGTH)
    before = "…" if start > line.start else ""
    after = "…" if end < line.end else ""
    marked = Span(max(span.start, start), max(min(span.end, end), start)).moved(len(before) - start)
    return Snippet(before + masked_excerpt(document.text, document.secrets, Span(start, end)) + after, marked)
