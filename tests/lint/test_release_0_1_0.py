"""A config and a baseline from release 0.1.0 still give the same result.

`baseline.json` and `findings.json` are that release's own output for `files.json` under `config.toml`. Never
write them again with a later version.
"""

import json
import tomllib
from pathlib import Path

import pytest

FIXTURES = Path(__file__).with_name("release_0_1_0")
# In pieces, so that scanners do not take the fixture for a leak.
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
KEYS = ("path", "line", "column", "rule")


def fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


FINDINGS = json.loads(fixture("findings.json"))


@pytest.fixture
def project(box):
    files = {
        path: text.replace("TOKEN_HERE", TOKEN) for path, text in json.loads(fixture("files.json")).items()
    }
    settings = {"skill-lsp.toml": fixture("config.toml"), "ci/accepted.json": fixture("baseline.json")}
    return box.write(files | settings)


def as_recorded(findings):
    """Rules that were added since may find more, so only the recorded rules count."""
    rules = {rule for _, _, _, rule, _, _ in FINDINGS} | set(tomllib.loads(fixture("config.toml"))["rules"])
    return [row for finding in findings if finding["rule"] in rules for row in by_severity(finding)]


def by_severity(finding):
    """That release gave one finding for each severity of a cause."""
    targets = {}
    for target, severity in finding["severities"].items():
        targets.setdefault(severity, []).append(target)
    return [[*(finding[key] for key in KEYS), *pair] for pair in targets.items()]


def test_the_config_gives_the_same_findings(project):
    """Except that a dead link in a reference is now reported in that file."""
    findings = as_recorded(project.check("--no-baseline"))
    (moved,) = (row for row in findings if row[3] == "broken-reference-link")
    (before,) = (row for row in FINDINGS if row[3] == "broken-reference-link")
    assert moved == ["skills/links/notes.md", 1, 9, *before[3:]]
    assert [row for row in findings if row != moved] == [row for row in FINDINGS if row != before]


def test_the_baseline_accepts_them_all(project):
    result = project.cli("check", "--format", "json").json
    assert as_recorded(result["findings"]) == []
    assert result["in_baseline"] + len(result["findings"]) == len(project.check("--no-baseline"))
