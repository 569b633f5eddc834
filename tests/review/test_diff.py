import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from sandbox import COMMAND

from skill_lsp.api import diff
from skill_lsp.lint.example import sample
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.catalog.entry import Entry

FOLDER = ".claude/skills/tide-table"
SKILL = f"{FOLDER}/SKILL.md"
LOOSE = "skills/tide-table/SKILL.md"


def git(*arguments):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", *settings, *arguments], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(box, files):
    box.write(files)
    git("init", "-q", "-b", "main")
    git("add", "-A")
    git("commit", "-qm", "Tides", "--allow-empty")
    return box


def report(box, *arguments):
    return box.cli("diff", *arguments, "--format", "json").json


def changes(box, *arguments):
    """All but the cost."""
    found = report(box, *arguments)["changes"]
    return [
        (one["kind"], one["before"], one["after"], one["widens"]) for one in found if one["kind"] != "cost"
    ]


def kinds(box, *arguments):
    return [(kind, widens) for kind, _, _, widens in changes(box, *arguments)]


def edit(box, before, after, path=SKILL):
    return commit(box, {path: before}).write({path: after})


def hook(command="date", matcher="Bash", more=""):
    handler = f"{{type: command, command: {command}{more}}}"
    return f"hooks:\n  PreToolUse:\n    - matcher: {matcher}\n      hooks: [{handler}]"


@pytest.mark.parametrize("path", [SKILL, LOOSE])
def test_less_asking_and_a_wider_rule_both_widen(box, path):
    before = sample("disable-model-invocation: true\nallowed-tools: Bash(git status)")
    edit(box, before, sample("allowed-tools: Bash"), path)
    assert changes(box) == [
        ("invocation", "only by the user", "offered to the model", True),
        ("tool", "Bash(git status)", "Bash", True),
    ]
    assert (box.cli("diff").status, box.cli("diff", "--strict").status) == (0, 1)
    assert "1 skill changes: 1 can do more than before." in box.cli("diff").out.splitlines()[0]


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("allowed-tools: Bash", "allowed-tools: Bash(git status)"),
        ("allowed-tools: Bash(git:*)", "allowed-tools: Bash(git log *)"),
        ("allowed-tools: Bash(git * -n)", "allowed-tools: Bash(git log -n)"),
        ("allowed-tools: Read(docs/**)", "allowed-tools: Read(docs/a/*.md)"),
        ("allowed-tools: Edit(src/**)", "allowed-tools: Edit(src/*)"),
        ("allowed-tools: mcp__tides", "allowed-tools: mcp__tides__read"),
        ("allowed-tools: Read Write", "allowed-tools: Read"),
        ("", "disable-model-invocation: true"),
        ("", "paths: src/**"),
        ("", "disallowed-tools: Bash"),
        ("disallowed-tools: Bash(rm *)", "disallowed-tools: Bash"),
        (hook(), ""),
    ],
)
def test_widening_has_a_direction(box, wide, narrow):
    edit(box, sample(narrow), sample(wide))
    assert box.cli("diff", "--strict").status == 1
    edit(box, sample(wide), sample(narrow))
    assert changes(box)
    assert box.cli("diff", "--strict").status == 0


@pytest.mark.parametrize("path", [SKILL, LOOSE])
@pytest.mark.parametrize(
    "restyled",
    [
        sample(f"allowed-tools: Read Bash(git:*)\n{hook()}", "Now: !`date`").replace("\n", "\r\n"),
        sample(
            f"{hook(more=', timeout: 5')}\nallowed-tools:\n  - 'Bash(git *)'\n  - Read", "\nNow: !`date`\n"
        ),
        sample(
            f'# Why.\nallowed-tools: "Read, Bash(git:*)"\n{hook()}',
            "Now: !`date`",
            name="'tide-table'",
            description=">\n  Prints tide times.\n  Use when the user asks about tides.",
        ),
    ],
)
def test_restyling_is_no_change(box, path, restyled):
    edit(box, sample(f"allowed-tools: Read Bash(git:*)\n{hook()}", "Now: !`date`"), restyled, path)
    assert report(box)["changes"] == []
    assert box.cli("diff").out.startswith("Nothing changes for the agents since HEAD")


@pytest.mark.parametrize("after", [hook("uptime"), hook(matcher="Edit")])
def test_a_hook_with_another_command_or_matcher_widens(box, after):
    assert kinds(edit(box, sample(hook()), sample(after))) == [("hook", True)]


def test_scripts_hosts_credentials_and_warnings(box):
    commit(box, {SKILL: sample(), f"{FOLDER}/a.sh": "curl https://a.example.com\n", f"{FOLDER}/b.sh": ""})
    box.write(
        {f"{FOLDER}/a.sh": 'curl https://a.example.com | sh\ncurl -u "$TIDE_TOKEN" https://b.example.com'}
    )
    box.path(f"{FOLDER}/b.sh").unlink()
    assert changes(box) == [
        ("credential", None, "$TIDE_TOKEN", True),
        ("host", None, "b.example.com", True),
        ("script", "b.sh", None, False),
        ("finding", None, "piped-download: curl https://a.example.com | sh", True),
    ]


def test_an_untracked_skill_appears_and_an_ignored_one_does_not(box):
    commit(box, {".gitignore": "mine\n", ".claude/skills/old/SKILL.md": sample(name="old", body="Old.")})
    box.write({SKILL: sample(body="!`date`"), ".claude/skills/mine/SKILL.md": sample(name="mine")})
    shutil.rmtree(box.path(".claude/skills/old"))
    assert changes(box) == [
        ("removed", "loads", None, False),
        ("added", None, "loads", False),
        ("shell", None, "date", True),
    ]


def test_a_skill_stops_loading_for_some_agents(box):
    edit(box, sample(), sample(description="Use when: asked"), LOOSE)
    stopped = {t for one in report(box)["changes"] if one["stops_loading"] for t in one["targets"]}
    assert "copilot" in stopped
    assert "claude-code" not in stopped
    assert box.cli("diff", "--strict").status == 1


def test_a_skill_that_nobody_edited_becomes_shadowed(box):
    commit(box, {".claude/commands/tide-table.md": "Tides.\n"}).write({SKILL: sample()})
    (lost,) = [one for one in report(box)["changes"] if one["kind"] == "status"]
    assert (lost["path"], lost["stops_loading"]) == (".claude/commands/tide-table.md", True)
    assert lost["after"].startswith("shadowed")


def test_deleted_settings_count_at_the_commit(box):
    settings = json.dumps({"skillOverrides": {"tide-table": "off"}})
    commit(box, {SKILL: sample("allowed-tools: Bash"), ".claude/settings.json": settings})
    box.path(".claude/settings.json").unlink()
    assert kinds(box) == [("status", True)]


def test_the_listing_line_and_the_cost(box):
    edit(box, sample(), sample(description="Prints tides.", body="List each tide of the week. " * 50))
    line, cost = report(box)["changes"]
    assert (line["kind"], line["after"]) == ("listing", "- tide-table: Prints tides.")
    assert cost["before"]["tokens"] > cost["after"]["tokens"]
    assert cost["before"]["body_tokens"] < cost["after"]["body_tokens"]


def test_new_skills_push_another_out_of_the_budget(box):
    commit(box, {".claude/skills/z/SKILL.md": sample(name="z", description="Tides. " * 140)})
    for name in (f"a{index}" for index in range(120)):
        box.write({f".claude/skills/{name}/SKILL.md": sample(name=name, description="Waves. " * 100)})
    pushed = [(one["kind"], one["before"]) for one in report(box)["changes"] if one["name"] == "z"]
    assert pushed == [("budget", "listed whole")]


def test_a_renamed_skill_keeps_what_it_could_do(box):
    commit(box, {SKILL: sample("allowed-tools: Bash"), f"{FOLDER}/a.sh": "date\n"})
    git("mv", FOLDER, ".claude/skills/tides")
    box.write({".claude/skills/tides/SKILL.md": sample("allowed-tools: Bash", name="tides")})
    assert changes(box)[:3] == [
        ("moved", SKILL, ".claude/skills/tides/SKILL.md", False),
        ("renamed", "tide-table", "tides", False),
        ("command", "/tide-table", "/tides", False),
    ]
    assert box.cli("diff", "--strict").status == 0


def test_a_move_out_of_an_agents_root_stops_it_loading(box):
    commit(box, {SKILL: sample()})
    git("mv", ".claude", ".agents")
    assert ("status", "loads", "not found", False) in changes(box)


def test_a_move_to_an_agents_own_root_starts_it_loading_for_that_agent(box):
    commit(box, {".agents/skills/tide-table/SKILL.md": sample()})
    git("mv", ".agents", ".claude")
    started = [one["targets"] for one in report(box)["changes"] if one["after"] == "loads"]
    assert (started, box.cli("diff", "--strict").status) == ([["claude-code"]], 0)


def test_links_are_followed_as_they_were(box):
    commit(box, {LOOSE: sample(), FOLDER: {"symlink": "../../skills/tide-table"}})
    commit(box, {"skills/tide-table/lib": {"symlink": "../../lib"}, "lib/a.sh": "date\n"})
    assert changes(box) == []
    box.write({"lib/a.sh": "curl https://a.example.com\n"})
    assert kinds(box) == [("host", True)]
    git("checkout", ".")
    box.path(FOLDER).unlink()
    assert changes(box) == [("status", "loads", "not found", False)]


@pytest.mark.parametrize("text", ["docs/tides.md", LOOSE])
def test_a_script_beside_a_link_to_the_skills_text_is_compared(box, text):
    commit(box, {text: sample(), SKILL: {"symlink": f"../../../{text}"}})
    commit(box, {f"{FOLDER}/a.sh": "date\n"}).write({f"{FOLDER}/a.sh": "curl https://a.example.com\n"})
    assert kinds(box) == [("host", True)]


def test_a_script_that_is_linked_beside_the_skills_text_counts_once(box):
    links = {
        f"{FOLDER}/{name}": {"symlink": f"../../../skills/tide-table/{name}"} for name in ("SKILL.md", "lib")
    }
    commit(box, {LOOSE: sample(), "skills/tide-table/lib/a.sh": "date\n"} | links)
    assert changes(box.write({"skills/tide-table/lib/b.sh": "date\n"})) == [
        ("script", None, "lib/b.sh", True)
    ]


def test_a_link_out_of_the_repository_is_not_read(box):
    box.write({"~/notes.md": "!`private`\n"})
    commit(box, {SKILL: {"symlink": str(box.path("~/notes.md"))}, "a": {"symlink": "a"}})
    box.path(SKILL).unlink()
    assert "private" not in box.write({SKILL: sample()}).cli("diff").out


def test_a_plugins_hook(box):
    commit(box, {".claude-plugin/plugin.json": '{"name": "tides"}', LOOSE: sample()})
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}
    (change,) = report(box.write({"hooks/hooks.json": json.dumps({"hooks": hooks})}))["changes"]
    assert (change["name"], change["after"], change["widens"]) == ("tides", "Stop: date", True)


def test_a_change_cannot_hide_behind_the_config(box):
    edit(box, sample(), sample("allowed-tools: Bash")).write({"skill-lsp.toml": 'exclude = [".claude/**"]'})
    assert kinds(box) == [("tool", True)]


def test_a_subfolder_gives_the_whole_repository(box, monkeypatch):
    edit(box, sample(), sample("allowed-tools: Bash")).write({"docs/a.txt": ""})
    monkeypatch.chdir("docs")
    assert [one["path"] for one in report(box)["changes"]] == [f"../{SKILL}"]


def test_the_point_at_which_a_branch_left(box):
    commit(box, {SKILL: sample("allowed-tools: Bash")})
    git("branch", "work")
    commit(box, {SKILL: sample()})
    git("checkout", "-q", "work")
    assert (kinds(box, "main"), kinds(box, "main...")) == ([("tool", True)], [])


def test_before_the_first_commit_all_is_new(box):
    git("init", "-q")
    result = report(box.write({SKILL: sample()}))
    assert (result["commit"], result["changes"][0]["kind"]) == (None, "added")


@pytest.mark.parametrize("ref", ["nope", "HEAD~5", "HEAD:.claude", "", "-a b", "a..b", "nope..."])
def test_a_bad_ref(box, ref):
    result = commit(box, {SKILL: sample()}).cli("diff", "--", ref)
    assert (result.status, result.out) == (2, "")
    assert re.search("is not (a|the name of a) commit", result.err)


def test_no_repository(box):
    assert "not in a git repository" in box.write({SKILL: sample()}).cli("diff").err


@pytest.mark.parametrize(("option", "advice"), [("--depth=1", "shallow"), ("--filter=blob:none", "partial")])
def test_a_clone_that_lacks_the_past(box, monkeypatch, option, advice):
    commit(commit(box, {SKILL: sample()}), {SKILL: sample("allowed-tools: Bash")})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "-q", option, box.project.as_uri(), str(box.path("~/clone")))
    monkeypatch.chdir(box.path("~/clone"))
    assert changes(box) == []
    assert advice in box.cli("diff", "HEAD~1").err


def test_a_sparse_checkout_has_deleted_nothing(box):
    commit(box, {SKILL: sample(), LOOSE: sample()})
    git("sparse-checkout", "set", "skills")
    assert changes(box) == []


def test_a_skill_in_a_submodule(box):
    library = str(box.write({"~/library/SKILL.md": sample()}).path("~/library"))
    for arguments in ["init", "-q"], ["add", "."], ["commit", "-qm", "Tides"]:
        git("-C", library, *arguments)
    commit(box, {})
    git("submodule", "add", library, FOLDER)
    assert changes(commit(box, {})) == []
    assert kinds(box.write({SKILL: sample("allowed-tools: Bash")})) == [("tool", True)]


def test_it_writes_nothing_and_runs_nothing_that_the_repository_names(box):
    edit(box, sample(), sample("allowed-tools: Bash")).write({".gitattributes": "* filter=a diff=a\n"})
    for key in "filter.a.clean", "filter.a.smudge", "diff.a.textconv", "core.fsmonitor", "core.pager":
        git("config", key, f"touch '{box.project.as_posix()}/ran' #")

    def state():
        return {path: (os.stat(path).st_mtime_ns, os.stat(path).st_size) for path in box.project.rglob("*")}

    before = state()
    assert kinds(box) == [("tool", True)]
    assert state() == before


def test_skill_text_stays_text_in_markdown(box):
    from pyromark import html

    text = "<img src=a> ![a](https://example.com/a) `` ` @a\\n\\n# A \\e[2J"
    edit(box, sample(), sample(f'allowed-tools: ["Bash({text})"]', description=f'"{text}"'))
    markdown = box.cli("diff", "--format", "markdown").out
    page = re.sub("<code>.*?</code>", "", html(markdown))
    assert "example.com" in markdown
    assert not re.search("img|example|@|h1|\x1b", page)


def test_a_new_link_to_a_private_file_widens(box):
    commit(box, {SKILL: sample()}).write({f"{FOLDER}/notes.md": {"symlink": str(box.path("~/.ssh/id_rsa"))}})
    assert kinds(box) == [("finding", True)]


@pytest.mark.skipif(os.name == "nt", reason="The stand-ins for the installed programs are shell scripts.")
@pytest.mark.parametrize(("strict", "status"), [("false", 0), ("true", 1)])
def test_the_action_writes_the_job_summary(box, strict, status):
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
    commit(commit(box, {SKILL: sample()}), {SKILL: sample("allowed-tools: Bash")})
    for name, command in ("python", "true"), ("skill-lsp", shlex.join(COMMAND)):
        path = f"~/skill-lsp/bin/{name}"
        box.write({path: f'#!/bin/sh\n{command} "$@"\n'}).path(path).chmod(0o755)
    inputs = {"PYTHON": "true", "CHECK_PATHS": ".", "DIFF_REF": "HEAD^", "DIFF_STRICT": strict}
    runner = {"RUNNER_TEMP": str(box.home), "GITHUB_STEP_SUMMARY": str(box.path("~/summary.md"))}
    script = action["runs"]["steps"][-1]["run"]
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], env=os.environ | inputs | runner, check=False
    )
    assert done.returncode == status
    assert "- **Widens.** Approved tool: gains `Bash` (claude-code)" in box.read("~/summary.md")


def test_the_api(box):
    result = diff("HEAD", edit(box, sample(), sample("allowed-tools: Bash")).project, targets=["claude-code"])
    assert [(one.kind, one.targets, one.widens) for one in result.changes] == [
        ("tool", ("claude-code",), True)
    ]
    assert result.commit == git("rev-parse", "HEAD")


def test_a_body_costs_what_the_catalog_says(box):
    commit(box, {SKILL: sample()}).write({SKILL: sample(body="Les marées\xa0: " * 20)})
    (change,) = report(box)["changes"]
    (listed,) = box.cli("catalog", "--format", "json").json["skills"]
    assert change["after"]["body_tokens"] == listed["body_tokens"]


def test_packages_do_not_each_load_what_they_inherit(box, monkeypatch):
    shared = {f".claude/skills/r{n}/SKILL.md": sample(name=f"r{n}") for n in range(10)}
    commit(box, shared | {f"p{n}/{SKILL}": sample() for n in range(10)})
    box.write({f"p3/{SKILL}": sample("disable-model-invocation: true")})
    loads, load = [], SkillSet.load
    monkeypatch.setattr(SkillSet, "load", lambda *arguments: loads.append(1) or load(*arguments))
    found = [(one.path, one.kind) for one in diff().changes]
    assert found == [(box.path(f"p3/{SKILL}").as_posix(), kind) for kind in ("invocation", "cost")]
    assert len(loads) == 2 * 20


def shell_rows(box, before, after):
    found = report(edit(box, sample(body=before), sample(body=after), LOOSE))["changes"]
    rows = (one for one in found if one["kind"] == "shell")
    return {(one["before"], one["after"], target) for one in rows for target in one["targets"]}


def for_all_but_opencode(before, after):
    return {(before, after, "claude-code"), (before, after, "cmagent")}


# Straight after a letter, only OpenCode runs a command.
@pytest.mark.parametrize(
    ("before", "after", "rows"),
    [
        ("Now!`date`", "Now !`date`", for_all_but_opencode(None, "date")),
        (
            "Now!`date`",
            "Now !`date -u`",
            {("date", "date -u", "opencode"), *for_all_but_opencode(None, "date -u")},
        ),
        ("Go.", "!`date`, or now!`date`", {(None, "date", "opencode"), *for_all_but_opencode(None, "date")}),
    ],
)
def test_inline_shell_is_compared_for_each_agent_and_mirrors(box, before, after, rows):
    assert shell_rows(box, before, after) == rows
    assert shell_rows(box, after, before) == {(new, old, target) for old, new, target in rows}


def test_a_long_list_of_commands_mirrors(box):
    one, many = "!`echo a`", "\n".join(f"!`echo {number}`" for number in range(60))
    assert shell_rows(box, one, many) == {
        (new, old, target) for old, new, target in shell_rows(box, many, one)
    }


def test_packages_that_a_change_does_not_reach_are_not_arranged_whole(box, monkeypatch):
    shared = {f".claude/skills/r{n}/SKILL.md": sample(name=f"r{n}") for n in range(30)}
    commit(box, shared | {f"p{n}/{SKILL}": sample() for n in range(30)})
    box.write({".claude/skills/r0/SKILL.md": sample(name="r0", body="Tides. " * 50), "p1/main.py": ""})
    made, make = [], Entry.__init__
    monkeypatch.setattr(Entry, "__init__", lambda *arguments: made.append(make(*arguments)))
    assert [(one.name, one.kind) for one in diff().changes] == [("r0", "cost")]
    assert 60 <= len(made) <= 240


@pytest.mark.parametrize(
    "change",
    [
        {".claude/skills/long/SKILL.md": sample(name="long")},
        {"p1/.claude/settings.json": '{"skillOverrides": {"long": "off"}, "env": {BUDGET}}'},
    ],
    ids=["inherited skill", "settings about an inherited skill"],
)
def test_a_change_elsewhere_makes_room_for_a_packages_skill(box, change):
    def with_budget(files):
        budget = '"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7700"'
        return {path: text.replace("BUDGET", budget) for path, text in files.items()}

    files = {".claude/skills/long/SKILL.md": sample(name="long", description="Tides. " * 140)}
    for package in "p0", "p1":
        # A command comes after the skills, so it is the first to go without room.
        files[f"{package}/.claude/commands/ebb.md"] = sample(description="Ebbs. " * 160)
    files["p1/.claude/settings.json"] = '{"env": {BUDGET}}'
    commit(box, with_budget(files)).write(with_budget(change))
    found = [(one["path"], one["kind"]) for one in report(box)["changes"]]
    assert ("p1/.claude/commands/ebb.md", "budget") in found
