import json

import pytest

from skill_lsp.lint.example import sample

PATH = "tide-table/SKILL.md"
BASELINE = "skill-lsp-baseline.json"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("fields", "body", "left"),
    [
        ("one: 1  # skill-lsp: ignore[unknown-field]\ntwo: 2", "Go.", ["two"]),
        ("# skill-lsp: ignore[unknown-field] our own key\none: 1\ntwo: 2", "Go.", ["two"]),
        ("# skill-lsp: ignore\none: 1\ntwo: 2", "Go.", ["two"]),
        ("# skill-lsp: ignore[wrong-type]\nmetadata:\n  a: b\n  c: [d]\ntwo: 2", "Go.", ["two"]),
        ("one: 1\ntwo: 2", "<!-- skill-lsp: ignore-file[unknown-field] -->\nGo.", []),
        ("one: 1", "```\n<!-- skill-lsp: ignore-file -->\n```", ["one"]),
        ("", "<!-- skill-lsp: ignore -->\n\n[a](gone.md)\n\n[b](lost.md) <!-- skill-lsp: ignore -->", []),
    ],
)
def test_comments_silence_what_they_cover(box, newline, fields, body, left):
    box.write({PATH: sample(fields, body).replace("\n", newline)})
    assert [marked for _, _, marked in box.spots()] == left


def test_a_comment_silences_a_finding_across_files(box):
    quiet = sample(name="tide-table  # skill-lsp: ignore[name-collision]")
    box.write({".infer/skills/tide-table/SKILL.md": quiet, ".agents/skills/tide-table/SKILL.md": sample()})
    assert [finding["path"] for finding in box.check()] == [".agents/skills/tide-table/SKILL.md"]


@pytest.mark.parametrize(("comment", "left"), [("ignore", 2), ("ignore-file", 0)])
def test_only_a_comment_for_the_whole_file_reaches_a_companion(box, comment, left):
    skill = sample(name=f"tide-table  # skill-lsp: {comment}")
    box.write({PATH: skill, "tide-table/agents/openai.yaml": "policy: text\n"})
    assert len(box.check("--target", "codex")) == left


def test_a_misspelt_rule_silences_nothing_and_is_reported(box):
    unused, unknown = box.write({PATH: sample("# skill-lsp: ignore[unknown-feild]\none: 1")}).check()
    assert (unused["rule"], unknown["rule"]) == ("unused-suppression", "unknown-field")
    assert "Did you mean `unknown-field`?" in unused["message"]


def test_a_comment_for_a_rule_that_is_off_is_not_unused(box):
    box.write(
        {
            PATH: sample("one: 1 # skill-lsp: ignore[unknown-field]"),
            "skill-lsp.toml": 'rules.unknown-field = "off"',
        }
    )
    assert box.check() == []


def test_the_baseline_survives_moved_lines_and_shows_new_findings(box):
    box.write({PATH: sample("one: 1", name="Bad")})
    assert box.cli("check", "--write-baseline").status == 0
    box.write({PATH: sample("one: 1\ntwo: 2", name="Bad").replace("---\n", "---\nlicense: MIT\n", 1)})
    assert box.spots() == [("unknown-field", "info", "two")]
    assert box.cli("check", "--no-baseline").status == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (sample(description="a: b"), sample("license: a: b")),
        ("---\nname: tide-table\n---\nGo.", "---\ndescription: Tides.\n---\nGo."),
    ],
)
def test_the_baseline_hides_no_new_error_of_the_same_rule(box, old, new):
    box.write({PATH: old}).cli("check", "--write-baseline")
    assert box.write({PATH: new}).cli("check").status == 1


@pytest.mark.parametrize("in_git", [True, False])
def test_the_baseline_applies_from_any_folder(box, monkeypatch, in_git):
    if not in_git:
        box.path(".git").rmdir()
    box.write({PATH: sample(name="Bad")}).cli("check", "--write-baseline")
    monkeypatch.chdir("tide-table")
    assert box.cli("check").status == 0


def test_writing_for_some_files_keeps_the_others(box):
    box.write({"a/SKILL.md": sample(name="A"), "b/SKILL.md": sample(name="B")}).cli(
        "check", "--write-baseline"
    )
    box.write({"a/SKILL.md": sample(name="a")}).cli("check", "a", "--write-baseline")
    assert [row["path"] for row in json.loads(box.read(BASELINE))["findings"]] == ["b/SKILL.md"]


def test_a_baseline_of_version_1_opens(box):
    row = {
        "path": PATH,
        "rule": "invalid-name",
        "severity": "error",
        "fingerprint": "8b2fbeb0755400af",
        "count": 1,
    }
    box.write({PATH: sample(name="Bad"), "kept.json": json.dumps({"version": 1, "findings": [row]})})
    assert box.check("--baseline", "kept.json") == []


@pytest.mark.parametrize(("text", "message"), [("<<<<<<<", "not a baseline"), ('{"version": 9}', "Upgrade")])
def test_a_bad_baseline_is_named_and_never_overwritten(box, text, message):
    result = box.write({PATH: sample(), BASELINE: text}).cli("check", "--write-baseline")
    assert (result.status, box.read(BASELINE)) == (2, text)
    assert message in result.err


@pytest.mark.parametrize(("copies", "new_lines"), [(1, []), (2, []), (3, [7]), (4, [7, 8])])
def test_the_baseline_accepts_only_as_many_identical_findings_as_it_recorded(box, copies, new_lines):
    line = "See [it](gone.md).\n"
    box.write({PATH: sample(body=line * 2)}).cli("check", "--write-baseline")
    assert [row["count"] for row in json.loads(box.read(BASELINE))["findings"]] == [2]
    assert [finding["line"] for finding in box.write({PATH: sample(body=line * copies)}).check()] == new_lines


def test_a_row_that_a_merge_repeated_counts_twice(box):
    box.write({PATH: sample(body="See [it](gone.md).")}).cli("check", "--write-baseline")
    merged = {"version": 1, "findings": json.loads(box.read(BASELINE))["findings"] * 2}
    box.write({PATH: sample(body="See [it](gone.md).\n" * 3), BASELINE: json.dumps(merged)})
    assert [finding["line"] for finding in box.check()] == [7]


def test_writing_for_some_files_keeps_the_counts_of_the_others(box):
    box.write({f"{name}/SKILL.md": sample(body="See [it](gone.md).\n" * 2, name=name) for name in "ab"})
    box.cli("check", "--write-baseline")
    box.cli("check", "a", "--write-baseline")
    assert box.check() == []


def test_one_entry_accepts_all_the_placeholders_on_a_line(box):
    path, line = ".claude/skills/tide-table/SKILL.md", "A table costs $5 or $9.\n"
    box.write({path: sample(body=line)}).cli("check", "--write-baseline")
    assert [row["count"] for row in json.loads(box.read(BASELINE))["findings"]] == [1]
    assert box.check() == []
    assert [finding["line"] for finding in box.write({path: sample(body=line * 2)}).check()] == [6, 6]


def with_accepted_fault(box, *options):
    """One skill has a fault that the baseline accepts, and another has a new one. Both have fixes."""
    box.write({PATH: sample(description="Use when: asked")}).cli("check", "--write-baseline", *options)
    return box.write({"moon/SKILL.md": sample(name="moon", description="Use when: dark")})


@pytest.mark.parametrize("options", [(), ("--baseline", "kept.json")])
def test_fixes_leave_alone_what_the_baseline_accepts(box, options):
    diff = with_accepted_fault(box, *options).cli("check", "--diff", *options).out
    assert "moon/SKILL.md" in diff and PATH not in diff
    assert box.cli("check", "--fix", "--format", "json", *options).json["files_fixed"] == 1
    assert box.read(PATH) == sample(description="Use when: asked")
    assert box.cli("check", "--diff", *options).status == 0


def test_without_the_baseline_accepted_findings_are_fixed_too(box):
    with_accepted_fault(box).cli("check", "--fix", "--no-baseline")
    assert box.read(PATH) == sample(description='"Use when: asked"')


def test_of_identical_findings_only_the_new_one_is_fixed(box):
    path, line = f".claude/skills/{PATH}", "A printed table costs $2.\n\n"
    box.write({path: sample(body=line)}).cli("check", "--write-baseline")
    box.write({path: sample(body=line * 2)}).cli("check", "--fix", "--unsafe-fixes")
    assert box.read(path) == sample(body=line + line.replace("$", "\\$"))


@pytest.mark.parametrize("options", [(), ("--baseline", "missing.json")])
def test_nothing_is_fixed_if_the_baseline_cannot_be_read(box, options):
    text = sample(description="Use when: asked")
    assert box.write({PATH: text, BASELINE: "<<<<<<<"}).cli("check", "--fix", *options).status == 2
    assert box.read(PATH) == text
