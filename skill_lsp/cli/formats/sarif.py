"""SARIF 2.1.0, for code scanning."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skill_lsp import __version__
from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.repository_paths import RepositoryPaths
from skill_lsp.cli.terminal import as_json
from skill_lsp.lint.baseline import fingerprint
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.manual import description_of, manual_of, summary_of

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
# In a message, brackets would make a link and braces a placeholder.
_AS_PLAIN_TEXT = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def render(outcome: Outcome) -> Iterator[str]:
    rule_ids = sorted({finding.rule for finding in outcome.findings})
    rules = [
        {
            "id": rule_id,
            "shortDescription": {"text": summary_of(rule_id)},
            "fullDescription": {"text": description_of(rule_id)},
            "help": {"text": manual_of(rule_id), "markdown": manual_of(rule_id)},
        }
        for rule_id in rule_ids
    ]
    run = {
        "tool": {"driver": {"name": "skill-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": list(_results(outcome, rule_ids)),
    }
    yield as_json(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _results(outcome: Outcome, rule_ids: list[str]) -> Iterator[dict[str, Any]]:
    paths = RepositoryPaths(outcome.named)
    seen: Counter[str] = Counter()
    for finding in outcome.findings:
        uri = _uri(paths.of(finding.path))
        digest = _digest(uri, finding)
        seen[digest] += 1
        yield _result(uri, finding, rule_ids.index(finding.rule), f"{digest}:{seen[digest]}")


def _uri(path: str) -> str:
    return Path(path).as_uri() if os.path.isabs(path) else quote(path, errors="surrogateescape")


def _digest(uri: str, finding: Finding) -> str:
    """A hash of the finding's baseline key and its marked text. It includes no line number."""
    text, marked = finding.snippet
    facts = (uri, finding.rule, finding.severity, fingerprint(finding), marked.of(text).strip())
    return hashlib.sha256("\n".join(facts).encode(errors="replace")).hexdigest()[:32]


def _result(uri: str, finding: Finding, rule_index: int, identity: str) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    location = {"artifactLocation": {"uri": uri}, "region": region}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": {"text": finding.message.translate(_AS_PLAIN_TEXT)},
        "locations": [{"physicalLocation": location}],
        # GitHub's upload action adds `primaryLocationLineHash` itself, and warns of any other value there.
        "partialFingerprints": {"skillLspFinding/v1": identity},
        "properties": {"targets": finding.targets},
    }
