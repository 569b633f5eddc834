"""`unapproved-shell`. The check itself is held against records in tests/targets/test_claude_code_shell.py."""

import json

import pytest
import yaml

from skill_lsp.lint.example import sample

SKILL = ".claude/skills/tide-table/SKILL.md"
IN_PLUGIN = "skills/tide-table/SKILL.md"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "harbour"}'}


def refusals(box, *arguments):
    return [finding for finding in box.check(*arguments) if finding["rule"] == "unapproved-shell"]


def permit(box, name=".claude/settings.json", **permissions):
    box.write({name: json.dumps({"permissions": permissions})})


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("Read", "npm test"),
        ("Read", "gh pr diff"),
        ("Read", "gh pr view $0"),
        ("Bash(python *)", "python3 -c 1"),
        ("Bash(ls *)", "ls | python3 -c 1"),
        ("Bash(git *)", "command -v git"),
        ("Read", "./tides.sh || true"),
        ("Bash(echo *) Bash(date *)", 'echo "$(date)"'),
        ("Bash(cat *)", "cat ~/.tiderc"),
        ("Bash(npm run build)", "npm test $ARGUMENTS"),
        ("Bash(tide ${CLAUDE_SKILL_DIR} *)", 'tide "${CLAUDE_SKILL_DIR}"'),
    ],
)
def test_a_command_that_no_rule_allows(lint, allowed, command):
    assert lint(f"Now: !`{command}`", f"allowed-tools: {allowed}") == [("unapproved-shell", f"!`{command}`")]


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("Read", "git status"),
        ("Read", "node --version"),
        ("Read", "echo 'a; make $(b)'"),
        ("Read", "echo ${CLAUDE_SESSION_ID}"),
        ("Bash", "echo $(date)"),
        ("Bash(*)", "echo $(date)"),
        ("Bash(python3:*)", "python3 -c 1 2>/dev/null || echo no"),
        ("Bash(${CLAUDE_SKILL_DIR}/tides.sh *)", '"${CLAUDE_SKILL_DIR}/tides.sh"'),
        ("Bash(sh */skills/tide-table/tides.sh)", "sh ${CLAUDE_SKILL_DIR}/tides.sh"),
        ("Read", "cat ${CLAUDE_SKILL_DIR}/tides.sh"),
    ],
)
def test_a_command_that_runs(box, allowed, command):
    box.write({SKILL: sample(f"allowed-tools: {allowed}", f"Now: !`{command}`")})
    assert refusals(box) == []


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("Read", "git $ARGUMENTS"),
        ("Read", "git log $0"),
        ("Read", "$0 --version"),
        ("Bash(npm run build)", "npm run $0"),
        ("Bash(npm run build)", "npm run build $ARGUMENTS"),
        ("Bash(gh pr view 1*)", "gh pr view $0"),
        ("Read", "lsof -nP"),
        ("Read", "tide ("),
    ],
)
def test_what_depends_on_the_arguments_or_is_not_known_is_no_finding(lint, allowed, command):
    assert lint(f"Now: !`{command} || true`", f"allowed-tools: {allowed}") == []


def test_the_projects_settings_allow_commands_too(box, lint):
    permit(box, allow=["Bash(npm test)"])
    assert lint("Now: !`npm test`") == []


def test_a_package_may_rely_on_the_repositorys_settings(box):
    permit(box, allow=["Bash(npm test)"])
    box.write({f"web/{SKILL}": sample(body="Now: !`npm test`")})
    assert refusals(box) == []


@pytest.mark.parametrize("kind", ["ask", "deny"])
def test_the_settings_outrank_the_skill(box, kind):
    permit(box, **{kind: ["Bash(git:*)"]})
    box.write({SKILL: sample("allowed-tools: Bash", "Now: !`git status`")})
    [finding] = refusals(box)
    assert "`Bash(git:*)` in the settings" in finding["message"]


def test_a_plugin_does_not_take_its_repositorys_deny_rules_along(box):
    permit(box, deny=["Bash(git:*)"])
    box.write({IN_PLUGIN: sample(body="Now: !`git status`")} | PLUGIN)
    assert refusals(box) == []


@pytest.mark.parametrize(
    "settings",
    [
        '{"disableSkillShellExecution": true}',
        '{"sandbox": {"enabled": true}}',
        {"symlink": "../../home/settings.json"},
    ],
)
def test_settings_under_which_no_refusal_is_sure(box, settings):
    box.write({".claude/settings.json": settings, "~/settings.json": "{}"})
    box.write({SKILL: sample(body="Now: !`npm test`")})
    assert refusals(box) == []


def test_a_project_cannot_switch_the_check_off(box, lint):
    permit(box, defaultMode="bypassPermissions")
    assert lint("Now: !`npm test`") == [("unapproved-shell", "!`npm test`")]


def test_an_agent_that_never_asks(lint):
    assert lint("Now: !`npm test`", target="opencode") == []


def test_a_block_that_only_wraps_the_output_is_checked(lint):
    assert lint("```diff\n!`gh pr diff`\n```") == [("unapproved-shell", "!`gh pr diff`")]


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("gh pr diff", ["Bash(gh pr diff)"]),
        ("gh pr view $0 --comments", ["Bash(gh pr view *)"]),
        ("timeout 5 npm ls 2>&1 | awk 1 | head", ["Bash(npm ls)", "Bash(awk 1)"]),
        ("jq -n 'env.A' || tide 'a (b) c'", ["Bash(jq -n 'env.A')", "Bash(tide *)"]),
        ('"${CLAUDE_PLUGIN_ROOT}/tide" "a: b"', ['Bash(${CLAUDE_PLUGIN_ROOT}/tide "a: b")']),
        ("cat ${CLAUDE_PLUGIN_ROOT}/tide", ["Read(/${CLAUDE_PLUGIN_ROOT}/tide)"]),
        ("cat ~/.tiderc > out", ["Read(~/.tiderc)", "Edit(/out)"]),
        ("echo $TIDE", ["Bash(echo $TIDE)"]),
    ],
)
def test_the_fix_adds_the_narrowest_rules(box, command, rules):
    box.write({IN_PLUGIN: sample(body=f"Now: !`{command}`"), "tide": "#!/bin/sh\n"} | PLUGIN)
    box.path("tide").chmod(0o755)
    before = box.read(IN_PLUGIN)
    box.cli("check", "--fix")
    assert box.read(IN_PLUGIN) == before
    box.cli("check", "--fix", "--unsafe-fixes")
    assert yaml.safe_load(box.read(IN_PLUGIN).split("---")[1])["allowed-tools"] == rules
    assert refusals(box) == []


@pytest.mark.parametrize("command", ["ls $TIDE/*.md", "cd web && git status", 'tide "$(date)" $0'])
def test_no_rule_is_offered_where_none_works(box, command):
    box.write({SKILL: sample(body=f"Now: !`{command}`")})
    [finding] = refusals(box)
    assert not finding["fix"]
    assert "`allowed-tools`" not in finding["message"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (" Read, Grep # why", " Read, Grep, Bash(tide) # why"),
        (" Bash(git log *) Read", " Bash(git log *) Read Bash(tide)"),
        (' "Read"', " Read, Bash(tide)"),
        (" [Read]", ' [Read, "Bash(tide)"]'),
        (" []", "\n  - Bash(tide)"),
        ("", "\n  - Bash(tide)"),
        ("\n- Read # why", "\n- Read # why\n- Bash(tide)"),
        (" >\n  Read,\n  Grep", " Read, Grep, Bash(tide)"),
    ],
)
def test_the_fix_keeps_the_form_of_the_field(box, before, after, newline):
    def text(value):
        return sample(f"allowed-tools:{value}\nmodel: haiku", "Now: !`tide`").replace("\n", newline)

    box.write({SKILL: text(before)})
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(SKILL) == text(after)


def test_the_fix_gives_a_command_file_its_frontmatter(box):
    box.write({".claude/commands/tide.md": "Now: !`tide` and !`gauge`\n"})
    box.cli("check", "--fix", "--unsafe-fixes")
    header, body = box.read(".claude/commands/tide.md").split("---\n")[1:]
    assert sorted(yaml.safe_load(header)["allowed-tools"]) == ["Bash(gauge)", "Bash(tide)"]
    assert body == "Now: !`tide` and !`gauge`\n"


@pytest.mark.parametrize(("body", "is_imported"), [("List the tides!", False), ("Now: !`date`", True)])
def test_the_shell_parser_is_imported_only_for_inline_shell(box, monkeypatch, body, is_imported):
    box.write({SKILL: sample(body=body)})
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    for arguments in (["check", "--target", "all"], ["run", "/tide-table"]):
        assert ("tree_sitter" in box.process(*arguments).err) == is_imported
