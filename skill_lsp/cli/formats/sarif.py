"""SARIF 2.1.0, for code scanning."""

from typing import Any
from urllib.parse import quote

from skill_lsp import __version__
from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.terminal import as_json
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.manual import manual_of, summary_of

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# In a message, brackets would make a link and braces a placeholder.
_AS_PLAIN_TEXT = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def render(outcome: Outcome) -> str:
    rule_ids = sorted({finding.rule for finding in outcome.findings})
    rules = [
        {
            "id": rule_id,
            "shortDescription": {"text": summary_of(rule_id)},
            "help": {"text": manual_of(rule_id), "markdown": manual_of(rule_id)},
        }
        for rule_id in rule_ids
    ]
    run = {
        "tool": {"driver": {"name": "skill-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(path, finding, rule_ids.index(finding.rule)) for path, finding in outcome.with_paths()
        ],
    }
    return as_json(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _result(path: str, finding: Finding, rule_index: int) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    location = {"artifactLocation": {"uri": quote(path, errors="surrogateescape")}, "region": region}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": {"text": finding.message.translate(_AS_PLAIN_TEXT)},
        "locations": [{"physicalLocation": location}],
        "properties": {"targets": finding.targets},
    }
