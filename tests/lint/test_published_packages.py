"""Mistakes in what is published, each with its repair. What an agent does was seen in its pinned release."""

import json

import pytest

from skill_lsp.lint.example import sample

MANIFEST, HOOKS, SKILL = ".claude-plugin/plugin.json", "hooks/hooks.json", "skills/tide-table/SKILL.md"
PLUGIN = {MANIFEST: '{"name": "harbour"}', SKILL: sample()}
OPTION = {"type": "number", "title": "Depth", "description": "In metres."}


def hooks(command="date", matcher="Bash"):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    return json.dumps({"hooks": {"PostToolUse": [group]}})


def fixed(box, path):
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.spots() == []
    return box.read(path)


@pytest.mark.parametrize("target", ["copilot", "opencode"])
@pytest.mark.parametrize("copy", [sample().replace("\n", "\r\n"), sample() + "\n", sample().rstrip()])
def test_copies_that_are_only_saved_differently_do_not_collide(box, target, copy):
    box.write({f".agents/{SKILL}": sample(), f".claude/{SKILL}": copy})
    assert {severity for _, severity, _ in box.spots("--target", target)} <= {"info"}
    box.write({f".claude/{SKILL}": copy + "Add the surge.\n"})
    assert {spot[:2] for spot in box.spots("--target", target)} == {("name-collision", "warning")}


@pytest.mark.parametrize(
    ("key", "rule"),
    [("placeholder", "invalid-manifest"), ("enum", "invalid-manifest"), ("requird", "misspelt-field")],
)
def test_an_unknown_key_of_an_option_costs_the_plugin(box, key, rule):
    def write(**more):
        box.write(
            PLUGIN | {MANIFEST: json.dumps({"name": "harbour", "userConfig": {"depth": OPTION | more}})}
        )

    write(**{key: True})
    assert box.spots() == [(rule, "error", f'"{key}"')]
    assert [skill["status"] for skill in box.listed("claude-code")] == ["rejected"]
    write(min=1, max=9)
    assert box.spots() == []


@pytest.mark.parametrize("path", [".claude-plugin/hooks.json", f".claude-plugin/{HOOKS}"])
def test_hooks_in_the_manifests_folder_do_not_run_unless_it_names_them(box, path):
    box.write(PLUGIN | {path: hooks()})
    assert box.spots() == [("invalid-manifest", "error", '"harbour"')]
    box.write({MANIFEST: json.dumps({"name": "harbour", "hooks": f"./{path}"})})
    assert box.spots() == []


@pytest.mark.parametrize("start", ["$CLAUDE_PROJECT_DIR", "/Users/mk/harbour", "~/.claude/plugins/harbour"])
def test_a_plugins_hook_reaches_its_script_only_from_the_plugin(box, start):
    box.write(PLUGIN | {HOOKS: hooks(f"sh {start}/hooks/log.sh")})
    assert box.spots() == []
    box.write({"hooks/log.sh": "date\n"})
    assert box.spots() == [("broken-hook-script", "warning", f"{start}/hooks/log.sh")]
    assert fixed(box, HOOKS) == hooks("sh ${CLAUDE_PLUGIN_ROOT}/hooks/log.sh")


@pytest.mark.parametrize("start", [".", "${CLAUDE_PLUGIN_ROOT}"])
def test_a_hook_in_a_plugins_skill_is_given_the_whole_path(box, start):
    hook = f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh {start}/log.sh"
    box.write(PLUGIN | {SKILL: sample(hook), "skills/tide-table/log.sh": "date\n"})
    meant = "${CLAUDE_PLUGIN_ROOT}/skills/tide-table/log.sh"
    (finding,) = box.check()
    assert finding["message"].endswith(f"Write `{meant}`.")
    assert f"command: sh {meant}\n" in fixed(box, SKILL)


def test_a_path_from_the_plugin_that_is_one_from_the_skill(box):
    body = "Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/log.sh`."
    box.write(PLUGIN | {SKILL: sample(body=body), "skills/tide-table/scripts/log.sh": "date\n"})
    meant = "${CLAUDE_PLUGIN_ROOT}/skills/tide-table/scripts/log.sh"
    (finding,) = box.check()
    assert finding["message"].endswith(f"Did you mean `{meant}`?")
    assert meant in fixed(box, SKILL)


def test_a_matcher_in_a_file_of_hooks_needs_the_plugins_prefix(box):
    box.write(
        PLUGIN | {".mcp.json": '{"gauge": {"command": "gauge"}}', HOOKS: hooks(matcher="mcp__gauge__.*")}
    )
    assert box.spots() == [("unprefixed-mcp-tool", "warning", "mcp__gauge")]
    assert fixed(box, HOOKS) == hooks(matcher="mcp__plugin_harbour_gauge__.*")


@pytest.mark.parametrize(
    ("link", "text"), [("skills", "../skills"), ("skills/tides", "../../skills/tide-table")]
)
def test_a_plugins_link_that_was_checked_out_as_text(box, link, text):
    box.write({f"harbour/{MANIFEST}": PLUGIN[MANIFEST], f"harbour/{link}": text, SKILL: sample()})
    assert box.spots() == [("link-as-text", "error", '"harbour"')]


@pytest.mark.parametrize(
    ("wrong", "right", "script"),
    [("bash", "python3", "a.py"), ("python3", "bash", "a.sh"), ("sh", "node", "a.mjs")],
)
def test_a_script_is_given_to_another_languages_interpreter(box, wrong, right, script):
    box.write(
        {SKILL: sample(body=f"Run `{wrong} scripts/{script}`."), f"skills/tide-table/scripts/{script}": "1\n"}
    )
    assert box.spots() == [("unrunnable-script", "warning", wrong)]
    assert f"`{right} scripts/{script}`" in fixed(box, SKILL)


def test_a_call_by_a_plain_name_of_a_skill_that_is_closed(box):
    closed = sample("disable-model-invocation: true", name="swell", description="Use it to report the waves.")
    box.write(PLUGIN | {"skills/swell/SKILL.md": closed})
    box.write({SKILL: sample(body="Use the swell skill first. Then use the right skill for the rest.")})
    assert box.spots("--select", "uncallable-skill,unknown-skill") == [
        ("uncallable-skill", "warning", "swell")
    ]


def test_subagents_are_not_looked_for_behind_a_link_that_leaves_the_project(box, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "SKILL.md").write_text(sample(name="private-pilot"))
    box.write({f".claude/{SKILL}": sample("context: fork\nagent: private-pilots")})
    box.path(".claude/agents").symlink_to(outside)
    assert all("`private-pilot`" not in finding["message"] for finding in box.check())


@pytest.mark.parametrize("folder", ["skill", "src/skills", ".claude/skills"])
def test_a_plugin_whose_only_skills_are_in_another_folder(box, folder):
    box.write({MANIFEST: PLUGIN[MANIFEST], f"{folder}/tide-table/SKILL.md": sample()})
    assert box.spots() == [("unshipped-skill", "warning", '"harbour"')]
    box.write({MANIFEST: json.dumps({"name": "harbour", "skills": f"./{folder}"})})
    assert box.spots() == []


@pytest.mark.parametrize(
    "other", [{HOOKS: hooks()}, {".mcp.json": "{}"}, {"skills/swell/SKILL.md": sample(name="swell")}]
)
def test_a_plugin_with_something_to_offer_may_keep_skills_for_its_developers(box, other):
    box.write({MANIFEST: PLUGIN[MANIFEST], f".claude/{SKILL}": sample()} | other)
    assert box.spots() == []


def test_a_path_through_the_skills_old_name(box):
    body = "Run `sh .claude/skills/tides/log.sh`."
    box.write({f".claude/{SKILL}": sample(body=body), ".claude/skills/tide-table/log.sh": "date\n"})
    assert box.spots() == [("hardcoded-skill-path", "warning", ".claude/skills/tides/log.sh")]
    assert "${CLAUDE_SKILL_DIR}/log.sh" in fixed(box, f".claude/{SKILL}")


def test_a_subagent_calls_a_skill_that_is_closed(box):
    subagent = "---\nname: pilot\ndescription: Plans a passage.\n---\nFirst invoke the `tide-table` skill.\n"
    box.write(PLUGIN | {"agents/pilot.md": subagent})
    assert box.spots() == []
    box.write({SKILL: sample("disable-model-invocation: true")})
    assert box.spots() == [("uncallable-skill", "warning", "tide-table")]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Today: !`date`", ["!`date`"]),
        ("Run `date`!", []),
        ("Take care!`date` is local, and `a !` is not `b`.", []),
        ("```markdown\nToday: !`date`\n```", []),
    ],
)
def test_inline_shell_in_a_reference_does_not_run(box, text, marked):
    box.write(
        PLUGIN | {SKILL: sample(body="Follow [the steps](steps.md)."), "skills/tide-table/steps.md": text}
    )
    assert box.spots() == [("unexpanded-variable", "warning", one) for one in marked]
