"""Findings: the problems of all of a file's targets, merged by cause, with a message and a position."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.lint.registry import RULES, Reported, is_on
from skill_lsp.lint.severity import SEVERITIES, Severity, severity_of
from skill_lsp.lint.shares import Cause, Share, merged_by_line, message_of, shares_to_report
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.roles import Role, is_chosen
from skill_lsp.resolver.workspace import Assignment
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import FILE_START, Related
from skill_lsp.text.lines import rest_of_line
from skill_lsp.text.masking import masked_excerpt
from skill_lsp.text.records import NamedTuple

_SNIPPET_LENGTH, _SNIPPET_LEAD = 120, 50


class Snippet(NamedTuple):
    """The finding's first line, or the part of a long one that is near it, with secrets masked."""

    text: str
    marked: Span


class LinkInSkill(NamedTuple):
    """Where the skill's own file links to the file that a finding is in."""

    path: str
    span: Span
    snippet: Snippet


class Verdict(NamedTuple):
    """How severe a finding is for one target."""

    target: str
    severity: Severity
    # False if the target only also judges the file.
    is_chosen: bool


class Finding(NamedTuple):
    """Lines and columns count from 1, in code points. The end is the first place after the span."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    # The highest of its verdicts.
    severity: Severity
    message: str
    verdicts: tuple[Verdict, ...]
    span: Span
    snippet: Snippet
    fix: Fix | None = None
    related: Related | None = None
    unnecessary: bool = False
    field: str | None = None
    # It is in one of the skill's other files, so `span` does not refer to the skill itself.
    is_in_other_file: bool = False
    # It matters little to the author, so it is shown only if it is the file's first of its rule.
    is_minor: bool = False
    # A comment or a baseline's entry for that place covers the finding too.
    linked_from: LinkInSkill | None = None

    @property
    def targets(self) -> tuple[str, ...]:
        """Those for which it has its severity."""
        return tuple(verdict.target for verdict in self.verdicts if verdict.severity == self.severity)


class FindingBuilder:
    """Gathers the problems of one file, and of the files that go with it, for all of its targets."""

    def __init__(self, document: Document, config: Config, read: Callable[[str], Document]) -> None:
        self._document = document
        self._config = config
        self._read = read
        self._groups: dict[Cause, list[Share]] = {}
        self._levels: dict[str | None, Mapping[str, str] | None] = {}

    def add_for(
        self, assignment: Assignment, problems: Iterable[Reported], *, is_sample: bool = False
    ) -> None:
        self.add(problems, assignment.target, assignment.candidate.path, assignment.role, is_sample=is_sample)

    def add(
        self,
        problems: Iterable[Reported],
        target: Target,
        path: str,
        role: Role = "chosen",
        *,
        commands: Sequence[Token] = (),
        is_sample: bool = False,
    ) -> None:
        """`commands` is the target's inline shell. In a sample, all but risky content is minor."""
        for rule_id, problem in problems:
            fault = problem.fault
            levels = self._levels_in(fault.path)
            if levels is None or not is_on(rule_id, levels):
                continue
            is_excused = is_sample and not RULES[rule_id].is_about_risk
            usual = None if is_excused else severity_of(problem, target, role, commands)
            level = levels.get(rule_id)
            severity = level if level in SEVERITIES else usual or "info"
            share = Share(problem, target, path, role, severity, is_minor=usual is None)
            self._groups.setdefault(Cause(rule_id, fault.path, fault.span, fault.cause), []).append(share)

    def findings(self) -> list[Finding]:
        """One for each cause."""
        groups = self._groups
        if len(groups) > 1:
            groups = merged_by_line(groups, self._document.lines)
        return [self._finding(cause.rule, shares_to_report(shares)) for cause, shares in groups.items()]

    def _levels_in(self, other_path: str | None) -> Mapping[str, str] | None:
        """The user's choice for each rule, or None if the file is excluded."""
        if other_path not in self._levels:
            paths = [self._document.path, other_path] if other_path else [self._document.path]
            is_excluded = other_path is not None and self._config.excludes(other_path)
            self._levels[other_path] = None if is_excluded else self._config.settings_for(*paths).levels
        return self._levels[other_path]

    def _finding(self, rule_id: str, shares: list[Share]) -> Finding:
        first = shares[0]
        fault = first.problem.fault
        document = self._read(fault.path) if fault.path else self._document
        lines, span = document.lines, fault.span
        if span.start == span.end:
            span = rest_of_line(document.text, span.start)
        line, column = lines.position(span.start)
        end_line, end_column = lines.position(span.end)
        # Beside one secret in a script or in settings, there may be another of a form that is not masked.
        is_secret = fault.path is not None and any(secret.span == span for secret in document.secrets)
        shown = (
            Span(span.start, min(span.end, lines.line_span(line).end)) if is_secret else lines.line_span(line)
        )
        return Finding(
            path=fault.path or first.path,
            line=line + 1,
            column=column + 1,
            end_line=end_line + 1,
            end_column=end_column + 1,
            rule=rule_id,
            severity=first.severity,
            message=message_of(shares),
            verdicts=_verdicts(shares),
            span=span,
            snippet=_snippet(document, shown, span),
            fix=fault.fix if document.undecodable is None and not first.is_minor else None,
            related=fault.related,
            unnecessary=fault.unnecessary,
            field=fault.field,
            is_in_other_file=fault.path is not None,
            is_minor=first.is_minor,
            linked_from=fault.linked_from and self._link_in_skill(first.path, fault.linked_from),
        )

    def _link_in_skill(self, path: str, span: Span) -> LinkInSkill:
        lines = self._document.lines
        line = lines.line_span(lines.position(span.start)[0])
        return LinkInSkill(path, span, _snippet(self._document, line, span))


def without_snippet(finding: Finding) -> Finding:
    """Settings may hold credentials of any form, so none of their text is shown."""
    return finding._replace(snippet=Snippet("", FILE_START))


def without_minor_repeats(findings: list[Finding]) -> list[Finding]:
    """A minor finding stays only if no other has its rule in the file, or marks the same text."""
    minor = [finding for finding in findings if finding.is_minor]
    if not minor:
        return findings
    kept = [finding for finding in findings if not finding.is_minor]
    rules = {(finding.path, finding.rule) for finding in kept}
    places = {(finding.path, finding.span) for finding in kept}
    for finding in sorted(minor, key=lambda finding: finding.span):
        if (finding.path, finding.rule) not in rules and (finding.path, finding.span) not in places:
            rules.add((finding.path, finding.rule))
            kept.append(finding)
    return kept


def _verdicts(shares: list[Share]) -> tuple[Verdict, ...]:
    verdicts: dict[Target, Verdict] = {}
    for share in shares:
        verdicts.setdefault(share.target, Verdict(share.target.id, share.severity, is_chosen(share.role)))
    return tuple(verdicts.values())


def _snippet(document: Document, line: Span, span: Span) -> Snippet:
    start = line.start
    if line.end - start > _SNIPPET_LENGTH and span.start - start > _SNIPPET_LENGTH - _SNIPPET_LEAD:
        start = span.start - _SNIPPET_LEAD
    end = min(line.end, start + _SNIPPET_LENGTH)
    before = "…" if start > line.start else ""
    after = "…" if end < line.end else ""
    marked = Span(max(span.start, start), max(min(span.end, end), start)).moved(len(before) - start)
    return Snippet(before + masked_excerpt(document.text, document.secrets, Span(start, end)) + after, marked)
