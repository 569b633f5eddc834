"""Names of skills and subagents. What the agent does with each was seen in the pinned Claude Code."""

import json

import pytest

from skill_lsp.lint.example import sample

PLUGIN = {".claude-plugin/plugin.json": '{"name": "harbour"}'}
CLOSED = "disable-model-invocation: true"
NAMELESS = "---\ndescription: Reports the swell. Use when the user asks about waves.\n---\nReport it.\n"
RULES = "unknown-skill,unknown-subagent,uncallable-skill,unavailable-tool"


def subagent(name="pilot", fields=""):
    return f"---\nname: {name}\ndescription: Plans a passage.\n{fields}\n---\nPlan it.\n"


def fork(agent, fields="", body="List the tides."):
    return sample(f"context: fork\nagent: {agent}\n{fields}", body)


def in_project(caller=None, **agents):
    files = {f".claude/agents/{name}.md": text for name, text in agents.items()}
    return files | {".claude/skills/tide-table/SKILL.md": caller or sample()}


def in_plugin(caller=None, **agents):
    files = {name.removeprefix(".claude/"): text for name, text in in_project(caller, **agents).items()}
    return files | PLUGIN


def swell(fields="", root=".claude/skills"):
    return {f"{root}/swell-report/SKILL.md": sample(fields, name="swell-report")}


@pytest.fixture
def spots(box):
    return lambda files, *arguments: box.write(files).spots("--select", RULES, *arguments)


@pytest.mark.parametrize(
    "files",
    [
        in_project(fork("pilot"), other_file=subagent()),
        in_project(fork("pilot")) | {".claude/agents/crew/one.md": subagent()},
        in_project(fork("pilot"), pilot=subagent().replace("Plans", "Use when: one plans")),
        in_project(fork("Explore")),
        in_project(fork("other-plugin:pilot")),
        in_project(sample("agent: pilot")),
        in_plugin(fork("harbour:pilot"), pilot="No frontmatter."),
        in_plugin(fork("harbour:crew:pilot")) | {"agents/crew/one.md": subagent()},
        in_plugin(fork("Plan"), plan=subagent("Plan")),
    ],
)
def test_a_subagent_that_is_or_may_be_there(spots, files):
    assert spots(files) == []


@pytest.mark.parametrize(
    ("files", "written", "meant"),
    [
        (in_plugin(fork("pilot"), pilot=subagent()), "pilot", "harbour:pilot"),
        (
            in_plugin(fork("pilot"), pilot=subagent()) | {".claude/agents/a.md": subagent()},
            "pilot",
            "harbour:pilot",
        ),
        (
            in_plugin(fork("harbour:pilot")) | {"agents/crew/a.md": subagent()},
            "harbour:pilot",
            "harbour:crew:pilot",
        ),
        (in_project(fork("guide"), guide=subagent()), "guide", "pilot"),
        (in_project(fork("Pilot"), pilot=subagent()), "Pilot", "pilot"),
        (in_project(fork("general")) | {".claude/agents/a.md": subagent("generals")}, "general", "generals"),
        (
            in_plugin(sample(body='Start it with `subagent_type: "pilot"`.'), pilot=subagent()),
            "pilot",
            "harbour:pilot",
        ),
    ],
)
def test_a_misnamed_subagent_is_fixed(box, spots, files, written, meant):
    assert spots(files) == [("unknown-subagent", "warning", written)]
    box.cli("check", "--select", RULES, "--fix", "--unsafe-fixes")
    assert meant in box.read(next(name for name in files if name.endswith("SKILL.md")))
    assert spots({}) == []


def test_a_subagent_that_does_not_load(box):
    (finding,) = box.write(in_project(fork("pilot"), pilot="---\nname: pilot\n---\n")).check()
    assert "`.claude/agents/pilot.md` has no `description`" in finding["message"]


def test_a_missing_subagent_may_be_the_users_own(spots):
    files = in_project(fork("pilot")) | {"~/.claude/agents/pilot.md": subagent()}
    assert spots(files) == [("unknown-subagent", "warning", "pilot")]
    assert spots({}, "--user") == []


def test_a_manifest_chooses_the_subagents(spots):
    manifest = {".claude-plugin/plugin.json": '{"name": "harbour", "agents": ["./crew/mate.md"]}'}
    files = in_plugin(fork("harbour:pilot"), pilot=subagent()) | manifest | {"crew/mate.md": subagent("mate")}
    assert spots(files) == [("unknown-subagent", "warning", "harbour:pilot")]


@pytest.mark.parametrize(
    "files",
    [
        in_project(pilot=subagent(fields="skills: tide-table, simplify, other:thing")),
        in_project(pilot=subagent(fields="skills: [swell-report]")) | swell("user-invocable: false"),
        in_project(pilot=subagent(fields="skills: [waves]"))
        | {".claude/skills/a/SKILL.md": sample(name="waves")},
        in_project(pilot=subagent(fields="skills: [sync]")) | {".claude/commands/git/sync.md": "Sync."},
        in_plugin(pilot=subagent(fields="skills: [tide-table, harbour:tide-table]")),
    ],
)
def test_a_preload_that_works_or_may(spots, files):
    assert spots(files) == []


@pytest.mark.parametrize(
    "others",
    [
        swell(CLOSED),
        swell('paths: "*.py"'),
        swell() | {".claude/settings.json": '{"skillOverrides": {"swell-report": "user-invocable-only"}}'},
        swell() | {".claude/settings.json": '{"skillOverrides": {"swell-report": "off"}}'},
    ],
)
def test_a_preload_of_a_closed_skill_is_reported_in_the_subagents_file(box, others):
    box.write(in_project(pilot=subagent(fields="skills:\n  - swell-report")) | others)
    for paths in ([], [".claude/agents/pilot.md"]):
        (finding,) = box.check("--select", RULES, *paths)
        assert (finding["rule"], finding["path"], finding["line"]) == (
            "uncallable-skill",
            ".claude/agents/pilot.md",
            5,
        )
    assert box.check("--select", RULES, ".claude/skills") == []


@pytest.mark.parametrize("name", ["tide-tables", "Tide-Table", "/tide-table", "skills/tide-table/SKILL.md"])
def test_a_misnamed_preload_is_fixed(box, spots, name):
    assert spots(in_project(pilot=subagent(fields=f"skills: [{name}]"))) == [
        ("unknown-skill", "warning", name)
    ]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert "skills: [tide-table]" in box.read(".claude/agents/pilot.md")


def test_a_missing_preload_is_info_where_other_plugins_are_expected(spots):
    assert spots(in_project(pilot=subagent(fields="skills: gone"))) == [("unknown-skill", "warning", "gone")]
    settings = {".claude/settings.json": '{"enabledPlugins": {"kit@quay": true}}'}
    assert spots(settings) == [("unknown-skill", "info", "gone")]


def test_a_preload_from_another_plugin_of_the_marketplace(spots):
    entries = [{"name": name, "source": f"./{name}"} for name in ("harbour", "sea")]
    marketplace = json.dumps({"name": "quay", "owner": {"name": "Office"}, "plugins": entries})
    own = in_plugin(pilot=subagent(fields="skills: [swell-report, harbour:swell-report]"))
    files = {f"harbour/{name}": text for name, text in own.items()} | swell(root="sea/skills")
    files[".claude-plugin/marketplace.json"] = marketplace
    assert spots(files) == spots({}, "harbour") == [("unknown-skill", "warning", "harbour:swell-report")]


def test_a_comment_silences_a_finding_in_a_subagent(spots):
    assert spots(in_project(pilot=subagent(fields="skills: gone # skill-lsp: ignore[unknown-skill]"))) == []


@pytest.mark.parametrize(
    ("fields", "marked"),
    [
        ("allowed-tools: Skill(swell-report)", ["swell-report"]),
        ("allowed-tools: Read, Skill(swell-report *)", ["swell-report"]),
        ("allowed-tools: Skill(harbour:gone)", ["harbour:gone"]),
        ("allowed-tools: Skill(harbour:swell-report) Skill(swell-report)", []),
        ("allowed-tools: Skill(harbour:*) Skill(other:*) Skill(harbour:swell:*) Skill(other:thing)", []),
        ("disallowed-tools: Skill(swell-report)", []),
    ],
)
def test_a_rule_needs_the_plugins_prefix(spots, fields, marked):
    files = in_plugin(sample(fields)) | swell(root="skills")
    assert spots(files) == [("unknown-skill", "warning", name) for name in marked]


@pytest.mark.parametrize(
    "body",
    [
        "First run `/swell-report`.",
        "1. Invoke the swell-report skill with the harbour.",
        "List the tides, then use the `swell-report` skill.",
        'Call `Skill(skill: "swell-report")`.',
        'Use the Skill tool to run "swell-report".',
    ],
)
def test_a_call_of_a_closed_skill(spots, body):
    assert spots(in_project(sample(body=body)) | swell(CLOSED)) == [
        ("uncallable-skill", "warning", "swell-report")
    ]
    assert spots(swell()) == []


@pytest.mark.parametrize(
    "body",
    [
        "Tell the user to run `/swell-report`.",
        "Never run `/swell-report`.",
        "You can run `/swell-report` afterwards.",
        "## Next steps\n\n- Run `/swell-report`.",
        "End with:\n\n> Run /swell-report for the waves.",
        "```\nRun /swell-report\n```",
        "This goes well with the `swell-report` skill.",
        "Use /tmp for logs, and call the /swell-report endpoint.",
        "Run `/tide-table` again if it fails.",
        "If it is installed, use the `wind-report` skill.",
    ],
)
def test_text_that_is_no_call_by_the_model(spots, body):
    assert spots(in_project(sample(CLOSED, body)) | swell(CLOSED)) == []


def test_a_call_needs_the_prefix_unless_the_skill_declares_its_name(spots):
    files = in_plugin(sample(body="Call Skill(swell-report).")) | {"skills/swell-report/SKILL.md": NAMELESS}
    assert spots(files) == [("unknown-skill", "warning", "swell-report")]
    assert spots(swell(root="skills")) == []


@pytest.mark.parametrize(
    ("body", "severity", "marked"),
    [
        ("Run `/swel-report`.", "warning", "swel-report"),
        ("Run `/harbour:gone`.", "warning", "harbour:gone"),
        ("Call Skill(wind-report).", "warning", "wind-report"),
    ],
)
def test_a_call_of_a_missing_skill(spots, body, severity, marked):
    assert spots(in_plugin(sample(body=body)) | swell(root="skills")) == [("unknown-skill", severity, marked)]


@pytest.mark.parametrize(
    ("files", "marked"),
    [
        (
            in_project(sample("context: fork\nallowed-tools: AskUserQuestion", "Use AskUserQuestion.")),
            ["AskUserQuestion"],
        ),
        (in_project(fork("other:pilot", body="Call `EnterPlanMode` first.")), ["EnterPlanMode"]),
        (in_project(fork("Explore", "allowed-tools: Read Grep Write Task")), ["Write", "Task"]),
        (in_project(fork("Plan", body="Save it with the Write tool. Edit nothing else.")), ["Write"]),
        (
            in_project(fork("pilot", "allowed-tools: Bash(ls *) Read"), pilot=subagent(fields="tools: Read")),
            ["Bash(ls *)"],
        ),
        (
            in_project(fork("pilot", "allowed-tools: Edit"), pilot=subagent(fields="disallowedTools: Edit")),
            ["Edit"],
        ),
        (
            in_project(
                fork("pilot", "allowed-tools: Bash(gh *)", "!`gh pr diff`"),
                pilot=subagent(fields="tools: Read"),
            ),
            [],
        ),
        (
            in_project(
                fork("pilot", "allowed-tools: Write"), pilot=subagent(fields="tools: Read\nmemory: user")
            ),
            [],
        ),
        (in_project(fork("other:pilot", "allowed-tools: Write")), []),
        (in_project(sample("context: fork", "You cannot use AskUserQuestion here.")), []),
        (in_project(sample("allowed-tools: AskUserQuestion")), []),
    ],
)
def test_tools_that_a_fork_lacks(spots, files, marked):
    assert spots(files) == [("unavailable-tool", "warning", tool) for tool in marked]


def test_a_command_may_be_a_workflow(spots):
    assert spots(in_plugin(sample(body="Run `/harbour:survey`.")) | {"workflows/survey.js": ""}) == []


def test_one_finding_and_one_fix_for_all_uses_of_a_subagents_name(box, spots):
    body = 'First `subagent_type: "pilot"`.\nThen `subagent_type="pilot"`.'
    assert spots(in_plugin(sample(body=body), pilot=subagent())) == [("unknown-subagent", "warning", "pilot")]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read("skills/tide-table/SKILL.md").count('"harbour:pilot"') == 2


@pytest.mark.parametrize(
    "body", ["| Skill(s) loaded |", "Call the `Skill` tool: `Skill(skill: tide-table)`."]
)
def test_words_around_the_tools_name_are_no_skill(lint, body):
    assert lint(body) == []


def test_a_linked_folder_of_subagents_counts_in_a_project_that_is_reached_through_a_link(box, spots):
    files = in_project(fork("pilot")) | {"crew/pilot.md": subagent(), "crew/again": {"symlink": "."}}
    files |= {".claude/agents/crew": {"symlink": "../../crew"}, "~/work": {"symlink": "../project"}}
    assert spots(files, str(box.path("~/work"))) == []
    assert spots(in_project(fork("purser")), str(box.path("~/work")))[0][0] == "unknown-subagent"
