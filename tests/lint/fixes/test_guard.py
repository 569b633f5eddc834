"""Which fixes are offered, and that `check`, `--diff` and `--fix` agree on them."""

import pytest

from skill_lsp.lint.example import sample

PATH = "tide-table/SKILL.md"
UNSAFE = ("--fix", "--unsafe-fixes")


def library(box, names):
    """`names` has each folder's `name`."""
    return box.write({f"{folder}/SKILL.md": sample(name=name) for folder, name in names.items()})


def names(box, target="standard"):
    return {skill["path"].split("/")[-2]: skill["name"] for skill in box.listed(target)}


def assert_nothing_is_offered(box, *options):
    findings = box.check(*options)
    assert findings
    assert not any(finding["fix"] for finding in findings)
    assert "Can be fixed" not in box.cli("check", *options).out
    assert box.cli("check", "--diff", "--unsafe-fixes", *options).out == ""
    assert box.cli("check", *UNSAFE, "--format", "json", *options).json["files_fixed"] == 0


@pytest.mark.parametrize("options", [(), ("--target", "all"), ("--target", "cursor"), ("a_b/SKILL.md",)])
def test_a_name_that_is_taken_is_not_offered(box, options):
    assert_nothing_is_offered(library(box, {"a_b": "a_b", "a-b": "a-b"}), *options)


@pytest.mark.parametrize("options", [(), ("--target", "all")])
@pytest.mark.parametrize("name", ["tide_table", "-2tides"])
def test_a_name_that_would_differ_from_the_folders_is_not_offered(box, name, options):
    assert_nothing_is_offered(library(box, {name: name}), *options)


def test_an_invalid_name_becomes_the_folders(box):
    library(box, {"tides": "Tide Table"}).cli("check", *UNSAFE)
    assert names(box) == {"tides": "tides"}


def test_two_fixes_never_give_two_skills_one_name(box):
    library(box, {"one": "a+b", "two": "a&b"})
    assert [finding["fix"] for finding in box.check("--target", "copilot")] == ["unsafe", None]
    box.cli("check", *UNSAFE, "--target", "copilot")
    assert [(f["rule"], f["marked"], f["fix"]) for f in box.check("--target", "copilot")] == [
        ("invalid-name", "a&b", None)
    ]


def test_a_name_that_one_fix_frees_is_taken_in_the_same_run(box):
    library(box, {"a": "x", "b": "a", "c": "b"})
    assert [finding["fix"] for finding in box.check()] == ["unsafe"] * 3
    assert box.cli("check", *UNSAFE).status == 0
    assert names(box) == {"a": "a", "b": "b", "c": "c"}


@pytest.mark.parametrize(
    ("top", "package", "fixed"), [("a+b", "a-b", 0), ("a-b", "a+b", 0), ("a+b", "a&b", 1), ("a+b", "c+d", 2)]
)
def test_a_package_and_the_skills_that_it_inherits_are_kept_apart(box, top, package, fixed):
    library(box, {".claude/skills/one": top, "app/.claude/skills/two": package})
    result = box.cli("check", *UNSAFE, "--target", "claude-code,copilot", "--format", "json").json
    assert result["files_fixed"] == fixed
    assert "name-collision" not in [finding["rule"] for finding in result["findings"]]


def test_a_skill_is_not_revived_to_hide_another(box):
    broken = sample(description="Tides: high")
    box.write({".github/skills/tide-table/SKILL.md": broken, ".github/skills/zulu/SKILL.md": sample()})
    assert_nothing_is_offered(box, "--target", "copilot")


def test_identical_copies_are_both_fixed(box):
    paths = [f"{root}/skills/{PATH}" for root in (".github", ".agents")]
    box.write(dict.fromkeys(paths, sample(description="Tides: high")))
    assert box.cli("check", "--fix", "--target", "copilot").status == 0
    assert {box.read(path) for path in paths} == {sample(description='"Tides: high"')}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (sample("tags: [a, b"), "neenee"),
        (sample(name="Tide Table").replace("name", "Name"), "standard"),
        (sample("model: opus\n model: haiku"), "claude-code"),
        (sample("disallowed-tools: WebFetch"), "claude-code,cmagent"),
    ],
)
def test_a_fix_that_trades_one_fault_for_another_is_not_offered(box, text, target):
    assert_nothing_is_offered(
        box.write({"tide_table/SKILL.md": text.replace("tide-table", "tide_table")}), "--target", target
    )


def test_a_value_that_an_early_fence_cuts_is_not_half_quoted(box):
    box.write({PATH: sample(description="Use when: the tide --- or the wind --- turns")})
    assert_nothing_is_offered(box, "--target", "claude-code")


def test_a_refused_fix_does_not_hold_up_the_others(box):
    box.write({"a_b/SKILL.md": sample("allowed_tools: Read", "It costs $2.", name="a_b")})
    box.cli("check", *UNSAFE, "--target", "standard,claude-code")
    assert box.read("a_b/SKILL.md") == sample("allowed-tools: Read", "It costs \\$2.", name="a_b")


def test_a_fault_that_was_only_hidden_does_not_hold_up_a_fix(box):
    box.write({PATH: sample(name="tides", description="Tides: high")}).cli("check", "--fix")
    assert box.spots() == [("name-folder-mismatch", "error", "tides")]


def test_a_fix_may_need_the_one_that_it_uncovers(box):
    box.write({PATH: "\n" + sample(description="Tides: high")})
    assert box.cli("check", "--fix", "--target", "antares").status == 0
    assert box.read(PATH) == sample(description='"Tides: high"')


@pytest.mark.parametrize(
    ("text", "target", "fix"),
    [
        (sample('disable-model-invocation: "true"'), "copilot", "safe"),
        (sample("argument-hint: [harbour]"), "copilot", "safe"),
        (sample("version: 1.10"), "claude-code", "safe"),
        (sample(name="007"), "claude-code", "unsafe"),
        (sample(description="[beta, new]"), "copilot", "safe"),
        (sample("argument-hint: [from] [to] # both"), "copilot", "unsafe"),
        ("\ufeff" + sample("tags: a, b"), "codex", "safe"),
    ],
)
def test_a_fix_is_safe_only_if_no_agent_loses_what_it_read(box, text, target, fix):
    box.write({PATH: text})
    assert [finding["fix"] for finding in box.check("--target", target) if finding["fix"]] == [fix]
    box.cli("check", "--fix", "--target", target)
    assert (box.read(PATH) != text) == (fix == "safe")


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ('policy:\n  allow_implicit_invocation: "false"\n', "policy:\n  allow_implicit_invocation: false\n"),
        ("interface:\n  display_name: Tides: high\n", 'interface:\n  display_name: "Tides: high"\n'),
        ("\ufeffinterface: {}\npolicy: {}\n", "interface: {}\npolicy: {}\n"),
    ],
)
def test_a_companion_file_is_fixed(box, written, fixed):
    skill, companion = ".codex/skills/tide-table/SKILL.md", ".codex/skills/tide-table/agents/openai.yaml"
    box.write({skill: sample(), companion: written})
    assert "Can be fixed: 1 with --fix." in box.cli("check").out
    assert f"--- a/{companion}\n" in box.cli("check", "--diff").out
    assert box.cli("check", "--fix").out.endswith("no findings. Fixed 1 file.\n")
    assert (box.read(skill), box.read(companion)) == (sample(), fixed)


def test_a_field_is_not_swallowed_where_the_frontmatter_starts_late(box):
    box.write({PATH: "\n" + sample("model:opus\n\targument-hint:[from] [to]", description="For: # note")})
    box.cli("check", "--fix", "--target", "all")
    assert "\targument-hint:" in box.read(PATH)


def test_a_field_in_a_companion_file_is_not_swallowed(box):
    companion = "tide-table/agents/openai.yaml"
    text = "interface:\n  display_name: Tides: high\n    Brand-Color: red\n"
    box.write({PATH: sample(), companion: text}).cli("check", "--fix", "--target", "codex")
    assert box.read(companion) == text


@pytest.mark.parametrize("level", ["error", "info", "off"])
def test_a_fix_that_stops_a_skill_loading_is_not_offered_however_that_is_reported(box, level):
    box.write({PATH: sample("allowed_tools: Read"), "skill-lsp.toml": f'rules.refused-field = "{level}"'})
    assert [finding["fix"] for finding in box.check("--target", "claude-code")] == ["unsafe"]
    # ShadowCode ignores `allowed_tools`, and skips any skill that has `allowed-tools`.
    assert_nothing_is_offered(box, "--target", "claude-code,shadowcode")
