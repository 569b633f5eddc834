import json

import pytest
from systems import needs_program

from skill_lsp.lint.example import sample
from skill_lsp.targets.registry import TARGETS

PATH = ".claude/skills/tide-table/SKILL.md"
MANIFEST = ".claude-plugin/plugin.json"
SETTINGS = ".claude/settings.json"
HOOKS = """hooks:
  Stop:
    - hooks:
        - {type: command, command: date}
        - {type: command, command: uptime, timeout: 0}
  PreToolUse:
    - matcher: Bash
      hooks:
        - {type: prompt, prompt: Is it safe}"""


def skills(*names, root=".claude/skills", **fields):
    return {f"{root}/{name}/SKILL.md": sample(name=name, **fields) for name in names}


def commands(box):
    return [skill["command"] for skill in box.listed("claude-code") if skill["command"]]


def catalog(box):
    return box.cli("catalog", "--target", "claude-code", "--format", "json").json


def prompt(box, message, *options):
    return box.run("claude-code", message, *options)["skills"][0]["prompt"].partition("\n\n")[2]


@pytest.mark.parametrize(
    ("text", "rule", "severity"),
    [
        (sample(description="Use when: the tide turns"), "invalid-yaml", "info"),
        (sample("when_to_use: >\n  Asked", description="Use when: it turns"), "invalid-yaml", "error"),
        (sample(description='"Prints\ntides"'), "invalid-yaml", "error"),
        (sample("argument-hint: &loop [*loop]"), "invalid-yaml", "error"),
        (sample(name="Tide Table"), "invalid-name", "warning"),
        (sample(name="claude-api"), "invalid-name", "error"),
        (sample(name="init"), "builtin-collision", "warning"),
        (sample("user-invocable: maybe"), "wrong-type", "error"),
        (sample("effort: extreme"), "invalid-value", "warning"),
        (sample("paths: ./src/**"), "invalid-glob", "error"),
        (sample(f"license: {'x' * 66_000}"), "file-too-large", "error"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_severity_follows_what_is_lost(box, text, rule, severity):
    assert [spot[:2] for spot in box.write({PATH: text}).spots()] == [(rule, severity)]


def test_other_spellings_of_valid_values_are_silent(box):
    fields = "effort: HIGH\nshell: Bash\ndisable-model-invocation: yes\ndisallowedTools: Write"
    assert box.write({PATH: sample(fields, name="tides")}).spots() == []


def test_the_fix_for_a_shallow_line_restores_the_description(box):
    box.write({PATH: sample(description='"Prints\ntides"')}).cli("check", "--fix")
    assert box.listed("claude-code")[0]["description"] == "Prints tides"


def test_the_config_folder_can_be_moved(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.home / "elsewhere"))
    box.write(skills("usual", root="~/.claude/skills") | skills("moved", root="~/elsewhere/skills"))
    assert commands(box) == ["/moved"]


def test_the_nearest_folder_wins_over_its_parents(box):
    box.write(skills("both", "top") | skills("both", root="app/.claude/skills", description="Near"))
    listed = box.listed("claude-code", "--project", "app")
    active = {skill["name"]: skill["description"] for skill in listed if skill["status"] == "active"}
    assert active.keys() == {"both", "top"}
    assert active["both"] == "Near"


def test_settings_with_a_comment_count_for_nothing(box):
    box.write(skills("tides") | {SETTINGS: '{"skillOverrides": {"tides": "off"}}'})
    assert box.listed("claude-code")[0]["status"] == "disabled"
    box.write({SETTINGS: '// Off for now.\n{"skillOverrides": {"tides": "off"}}'})
    assert commands(box) == ["/tides"]


def test_an_installed_plugin_loads_only_when_enabled(box):
    folder = "~/.claude/plugins/cache/port/sea/1"
    installed = {"plugins": {"sea@port": [{"scope": "user", "installPath": str(box.path(folder))}]}}
    box.write(
        {
            f"{folder}/{MANIFEST}": '{"name": "sea"}',
            f"{folder}/skills/tide/SKILL.md": sample(name="tides", body="${CLAUDE_PLUGIN_ROOT}"),
            f"{folder}/commands/log/add.md": "Add a line.",
            "~/.claude/plugins/installed_plugins.json": json.dumps(installed),
        }
    )
    assert commands(box) == []
    box.write({SETTINGS: '{"enabledPlugins": {"sea@port": true}}'})
    assert sorted(commands(box)) == ["/sea:log:add", "/sea:tides"]
    for message in ("/sea:tides", "/sea:tide", "/tides"):
        assert prompt(box, message).strip() == box.path(folder).as_posix()


def test_a_local_marketplace_is_read_in_place(box):
    source = {"source": "directory", "path": str(box.path("port"))}
    settings = {"enabledPlugins": {"sea@port": True}, "extraKnownMarketplaces": {"port": {"source": source}}}
    listed = {"name": "port", "owner": {"name": "Pilots"}, "plugins": [{"name": "sea", "source": "./sea"}]}
    box.write(
        skills("tides", root="port/sea/skills")
        | {
            "~/.claude/settings.json": json.dumps(settings),
            "port/.claude-plugin/marketplace.json": json.dumps(listed),
        }
    )
    assert commands(box) == ["/sea:tides"]


def test_a_manifest_adds_skills_and_replaces_commands(box):
    folder = "~/.claude/skills/sea"
    manifest = {"name": "sea", "skills": ["./more", "./one"], "commands": "./picked/this.md"}
    box.write(
        skills("usual", root=f"{folder}/skills")
        | skills("extra", root=f"{folder}/more")
        | skills("one", root=folder)
        | dict.fromkeys(
            (f"{folder}/{name}.md" for name in ("commands/old", "picked/this", "picked/not")), "Go."
        )
        | {f"{folder}/{MANIFEST}": json.dumps(manifest)}
    )
    assert sorted(commands(box)) == ["/sea:extra", "/sea:one", "/sea:this", "/sea:usual"]


def test_a_plugin_finds_no_skill_in_a_grouping_folder(box):
    box.write(
        {MANIFEST: '{"name": "sea"}'} | skills("tides", root="skills") | skills("deep", root="skills/group")
    )
    assert [(finding["path"], finding["rule"]) for finding in box.check()] == [
        ("skills/group/deep/SKILL.md", "never-found")
    ]


def test_a_command_file_has_no_folder_of_its_own(box):
    box.write({".claude/commands/log.md": "$0 in ${CLAUDE_SKILL_DIR}"})
    assert box.run("claude-code", "/log tides")["skills"][0]["prompt"] == "tides in ${CLAUDE_SKILL_DIR}"


def test_a_turn_has_the_fork_and_the_withheld_tools(box):
    box.write({PATH: sample("context: fork\ndisallowed-tools: [Write Edit, 'Bash(git push *)']")})
    turn = box.run("claude-code", "/tide-table")
    assert turn["skills"][0]["fork"] is True
    assert turn["withheld_tools"] == ["Write", "Edit", "Bash(git push *)"]


def test_a_bad_hook_is_dropped_alone(box):
    hooks = box.write({PATH: sample(HOOKS)}).run("claude-code", "/tide-table")["hooks"]
    assert [(hook["event"], hook["matcher"], hook["command"], hook["registered"]) for hook in hooks] == [
        ("Stop", None, "date", True),
        ("Stop", None, "uptime", False),
        ("PreToolUse", "Bash", "Is it safe", True),
    ]


def test_a_bad_guard_drops_every_hook(box):
    box.write({PATH: sample(HOOKS.replace("type: prompt, ", "").replace(", timeout: 0", ""))})
    assert [hook["registered"] for hook in box.run("claude-code", "/tide-table")["hooks"]] == [False] * 3
    assert ["drop all of this skill's hooks" in finding["message"] for finding in box.check()] == [True]


@needs_program("bash")
def test_inline_shell_runs_in_fences_but_not_in_code_spans(box):
    body = "```\n!`echo $0`\n```\n`see !`echo no`\n```!\ntrue\n```"
    assert prompt(box.write({PATH: sample(body=body)}), "/tide-table ebb", "--exec").strip() == (
        "```\nebb\n```\n`see !`echo no`\n(Bash completed with no output)"
    )


def test_a_setting_switches_inline_shell_off(box):
    box.write({PATH: sample(body="!`echo ebb`"), SETTINGS: '{"disableSkillShellExecution": true}'})
    assert prompt(box, "/tide-table", "--exec").strip() == "[shell command execution disabled by policy]"


def test_the_listing_names_the_folder_and_leaves_out_what_the_model_may_not_call(box):
    overrides = {"skillOverrides": {"brief": "name-only", "mine": "user-invocable-only"}}
    box.write(
        skills("brief", "mine")
        | {
            PATH: sample("when_to_use: <asked>", name="tides", description="Tides"),
            ".claude/skills/manual/SKILL.md": sample("disable-model-invocation: true", name="manual"),
            ".claude/skills/later/SKILL.md": sample("paths: src", name="later"),
            SETTINGS: json.dumps(overrides),
        }
    )
    assert [skill["line"] for skill in catalog(box)["skills"]] == [
        "- brief",
        "- tide-table (tides): Tides - &lt;asked&gt;",
    ]


def test_over_budget_each_description_that_still_fits_is_kept(box, monkeypatch):
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", "7920")
    box.write(skills("a", "b", description="x" * 2000) | skills("c", description="Short"))
    lines = [skill["line"] for skill in catalog(box)["skills"]]
    assert lines == [f"- a: {'x' * 1535}…", "- b", "- c: Short"]


@pytest.mark.parametrize(
    ("patterns", "matches"),
    [
        *(
            (patterns, True)
            for patterns in ("*.PY", "deep", "src/*", "*.{py,js}", "src/** !*.py", "!a.py *.py")
        ),
        *((patterns, False) for patterns in ("src/*.py", "/a.py", "deep/*.py", "./src/**", "*.py !a.py")),
    ],
)
def test_paths_match_as_in_a_gitignore(patterns, matches):
    assert TARGETS["claude-code"].paths_matcher(patterns.split())("src/deep/a.py") is matches


@pytest.mark.parametrize(("project", "found"), [(".", ["/sea:tide"]), ("other", [])])
def test_a_plugin_that_is_installed_for_one_project(box, project, found):
    install = {"installPath": str(box.path("~/sea")), "projectPath": str(box.path(project))}
    box.write(
        {
            "~/sea/skills/tide/SKILL.md": sample(name="tide"),
            "~/.claude/plugins/installed_plugins.json": json.dumps({"plugins": {"sea@port": [install]}}),
            SETTINGS: '{"enabledPlugins": {"sea@port": true}}',
        }
    )
    assert commands(box) == found


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        (PATH, 1_000_000),
        (".claude/commands/tide-table.md", 1_048_576),
        (".claude/commands/tide-table/SKILL.md", 1_048_576),
        ("plugin/skills/tide-table/SKILL.md", 1_048_576),
        ("plugin/commands/tide-table.md", 1_048_576),
    ],
)
def test_the_size_limit_depends_on_the_kind_of_file(box, path, limit):
    box.write({f"plugin/{MANIFEST}": '{"name": "sea"}'})
    for size, expected in (limit, []), (limit + 1, ["file-too-large"]):
        box.write({path: sample().ljust(size, "x")})
        assert [finding["rule"] for finding in box.check() if finding["severity"] == "error"] == expected


def test_a_skill_called_node_modules_is_checked(box):
    box.write({".claude/skills/node_modules/SKILL.md": sample("context: frok", name="node_modules")})
    assert box.spots() == [("invalid-value", "warning", "frok")]


def test_packages_in_a_skills_root_are_not_searched(box):
    box.write({".claude/skills/node_modules/package/SKILL.md": sample(), PATH: sample()})
    assert box.spots() == []
