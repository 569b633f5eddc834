"""For people: each finding with its line of source, then what was checked, for whom, and why."""

from collections import Counter
from collections.abc import Callable, Iterator

from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.terminal import Painter, printable, table
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.severity import SEVERITIES
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.units import display_width
from skill_lsp.text.wording import counted

# With more findings than fit on a screen, a count for each rule follows them.
_MANY_FINDINGS = 10
_MAX_REPEATS = 5
_REASONS_SHOWN = 3


def render(outcome: Outcome) -> Iterator[str]:
    paint = Painter()
    if not outcome.wants_summary:
        yield from (f"{block}\n" for block in _findings(outcome, paint))
    if len(outcome.findings) > (0 if outcome.wants_summary else _MANY_FINDINGS):
        yield f"{_by_rule(outcome.findings)}\n"
    closing = [paint(printable(line), "dim") for line in [*_chosen(outcome), *_judging(outcome)]]
    yield from (*closing, paint(totals(outcome), "bold"), *_fixable(outcome))


def severity_counts(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    found = [f"{counts[s]:,} info" if s == "info" else counted(counts[s], s) for s in SEVERITIES if counts[s]]
    return ", ".join(found) or "no findings"


def totals(outcome: Outcome) -> str:
    line = f"Checked {counted(outcome.files, 'skill')}: {severity_counts(outcome.findings)}."
    if outcome.files_fixed:
        line += f" Fixed {counted(outcome.files_fixed, 'file')}."
    if outcome.silenced:
        line += f" Comments silenced {counted(outcome.silenced, 'finding')}."
    if outcome.in_baseline:
        line += f" The baseline accepts {counted(outcome.in_baseline, 'finding')}."
    return line


def _findings(outcome: Outcome, paint: Painter) -> Iterator[str]:
    """An info that repeats all over a library is shown once, so that it does not bury the other findings."""
    repeats = Counter(finding.message for finding in outcome.findings if finding.severity == "info")
    for path, finding in outcome.with_paths():
        count = repeats[finding.message] if finding.severity == "info" else 1
        if count > _MAX_REPEATS:
            repeats[finding.message] = 0
            more = f"      = and {count - 1:,} more of the same; the other formats list each"
            yield f"{render_finding(path, finding, paint)}\n{paint(more, 'dim')}"
        elif count:
            yield render_finding(path, finding, paint)


def headline(path: str, finding: Finding, paint: Callable[[str, str], str] = lambda text, _: text) -> str:
    place = paint(f"{printable(path)}:{finding.line}:{finding.column}:", "bold")
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    return f"{place} {label} {printable(finding.message)}"


def render_finding(path: str, finding: Finding, paint: Painter) -> str:
    text, (start, end) = finding.snippet
    lines = [headline(path, finding, paint)]
    if text:
        lead = display_width(printable(text[:start]))
        marks = "^" * max(display_width(printable(text[:end])) - lead, 1)
        lines.append(f"{paint(f'{finding.line:>5} |', 'dim')} {printable(text)}")
        gutter = " " * len(f"{finding.line:>5}") + " |"
        lines.append(f"{paint(gutter, 'dim')} {' ' * lead}{paint(marks, finding.severity)}")
    return "\n".join(lines)


def _by_rule(findings: list[Finding]) -> str:
    counts = Counter((SEVERITIES.index(finding.severity), finding.rule) for finding in findings)
    ordered = sorted(counts, key=lambda key: (key[0], -counts[key], key[1]))
    return table(
        ("count", "severity", "rule"), [(f"{counts[key]:>5,}", SEVERITIES[key[0]], key[1]) for key in ordered]
    )


def _chosen(outcome: Outcome) -> list[str]:
    by_target: dict[str, list[str]] = {}
    for (target, why, is_chosen), count in outcome.reasons.most_common():
        if is_chosen:
            by_target.setdefault(target, []).append(why if count == outcome.files else f"{count:,} {why}")
    agreeing: dict[str, list[str]] = {}
    for target, reasons in by_target.items():
        shown = [*reasons[:_REASONS_SHOWN], "and others"] if len(reasons) > _REASONS_SHOWN else reasons
        agreeing.setdefault("; ".join(shown), []).append(target)
    return [
        f"{'Targets' if len(group) > 1 else 'Target'} {', '.join(group)}: {why}."
        for why, group in agreeing.items()
    ]


def _judging(outcome: Outcome) -> list[str]:
    judging = {reason.target for reason in outcome.reasons if not reason.is_chosen}
    names = ", ".join(target for target in TARGETS if target in judging)
    return [f"Published skills were also judged by {names}."] if judging else []


def _fixable(outcome: Outcome) -> list[str]:
    fixes = Counter(finding.fix.safe for finding in outcome.findings if finding.fix)
    offers = [
        f"{fixes[safe]:,} with {flags}"
        for safe, flags in ((True, "--fix"), (False, "--fix --unsafe-fixes"))
        if fixes[safe]
    ]
    return [f"Can be fixed: {', '.join(offers)}."] if offers else []
