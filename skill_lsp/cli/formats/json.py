"""For programs. One finding to a line."""

from collections.abc import Iterator
from itertools import islice, starmap

from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.terminal import as_json, as_json_records
from skill_lsp.lint.finding import Finding

# Enough to be quick, and few enough to take little memory.
_FINDINGS_AT_ONCE = 500


def render(outcome: Outcome) -> Iterator[str]:
    report = {
        "files": outcome.files,
        "files_fixed": outcome.files_fixed,
        "in_baseline": outcome.in_baseline,
        "silenced": outcome.silenced,
        "targets": [
            {"target": reason.target, "chosen": reason.is_chosen, "why": reason.why, "files": files}
            for reason, files in outcome.reasons.items()
        ],
    }
    # Each piece is held back until it is known whether a comma or the closing brackets follow it.
    text = as_json(report | {"findings": []}, indent=None).removesuffix("]}")
    findings = starmap(finding_json, outcome.with_paths())
    while batch := list(islice(findings, _FINDINGS_AT_ONCE)):
        yield text if text.endswith("[") else f"{text}, "
        text = as_json_records(batch, "path").removeprefix("[\n").removesuffix("]")
    yield text + "]}"


def finding_json(path: str, finding: Finding) -> dict[str, object]:
    return {
        "path": path,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "targets": finding.targets,
        "severities": {verdict.target: verdict.severity for verdict in finding.verdicts},
        "also_judging": [verdict.target for verdict in finding.verdicts if not verdict.is_chosen],
        "fix": finding.fix and ("safe" if finding.fix.safe else "unsafe"),
    }
