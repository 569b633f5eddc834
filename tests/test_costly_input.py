"""Small inputs that once took minutes or gigabytes. The limits are far above what they need now."""

import sys

import pytest

from skill_lsp.lint.example import sample

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces both limits")

SKILL = ".claude/skills/tide-table/SKILL.md"


def limited(box, *arguments):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (700 * 2**20, 700 * 2**20))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    return box.process(*arguments, "--format", "json", preexec_fn=limit).json


def test_matchers_with_large_counts(box):
    matchers = [*(f"a{{190000}}{n}" for n in range(40)), "(" * 30 + "a" + ")+" * 30, "a{190000}(", "a{9,2}"]
    hooks = "".join(
        f"    - {{matcher: '{one}', hooks: [{{type: command, command: date}}]}}\n" for one in matchers
    )
    box.write({SKILL: sample(f"hooks:\n  PreToolUse:\n{hooks}")})
    findings = limited(box, "check")["findings"]
    assert [finding["message"].split()[0] for finding in findings] == ["`a{190000}(`", "`a{9,2}`"]


def test_patterns_and_globs_that_unroll(box):
    patterns = ", ".join(f"'a{{190000}}{n}'" for n in range(40))
    paths = ", ".join(f"'{{1..999}}{'a*' * 2000}{n}'" for n in range(20))
    fields = f"activation:\n  keywords: [tide]\n  patterns: [{patterns}]\npaths: [{paths}, '*.csv']"
    box.write({"tide-table/SKILL.md": sample(fields)})
    turn = limited(box, "run", "tide in a.csv", "-t", "cmagent")
    assert [skill["name"] for skill in turn["skills"]] == ["tide-table"]
    assert sum("is too large, and was skipped" in note for note in turn["notes"]) == 20


@pytest.mark.parametrize("piece", ['"\\', ",/*", ", //\n", "/*,"])
def test_settings_that_repeat_an_opening(box, piece):
    box.write({SKILL: sample(), ".claude/settings.json": "{" + piece * 200_000})
    assert [finding["rule"] for finding in limited(box, "check")["findings"]] == ["malformed-agent-config"]


@pytest.mark.parametrize(
    "value",
    ["*a" + "\n " * 60_000 + "b", "*a" + " #" * 60_000 + "\n  b", f"a\n{' ' * 60_000}b" + "\nc d" * 15_000],
    ids=["blank lines", "comments", "lines to indent"],
)
def test_a_long_faulty_value(box, value):
    box.write({"tide-table/SKILL.md": sample(description=value)})
    assert "invalid-yaml" in [finding["rule"] for finding in limited(box, "check")["findings"]]


def test_many_long_inline_commands(box):
    commands = (f"!`{'a>b;' * 2_000}./{n}`\n" for n in range(120))
    box.write({SKILL: sample("allowed-tools: Bash(a)", "".join(commands))})
    assert "limit-exceeded" in [finding["rule"] for finding in limited(box, "check")["findings"]]


def test_a_manifest_with_thousands_of_mistakes_that_have_fixes(box):
    manifest = '{"name": "tides", "more": [' + "[1,], " * 30_000 + "1]}"
    box.write({"skills/tide-table/SKILL.md": sample(), ".claude-plugin/plugin.json": manifest})
    findings = limited(box, "check")["findings"]
    assert [one["fix"] for one in findings if one["rule"] == "malformed-agent-config"] == ["safe"] * 100
