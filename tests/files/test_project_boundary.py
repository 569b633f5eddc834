"""Nothing outside the project is read out or written."""

import os

import pytest

from skill_lsp.lint.example import sample

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and pipes")

X = ".claude/skills/tide-table"
PRIVATE = "https://me:hunter2@example.com\n"
FIXABLE = sample(description="Use when: tides")
COMMANDS = [
    ["check"],
    ["check", f"{X}/SKILL.md", "--format", "sarif"],
    ["check", "--target", "all", "--diff", "--unsafe-fixes"],
    ["list", "--format", "json"],
    ["show", "tide-table"],
    ["catalog"],
    ["search"],
    ["run", "/tide-table", "--format", "json"],
]


def link(box, name, target):
    return box.write({name: {"symlink": str(box.path(target))}})


@pytest.mark.parametrize("private", ["~/.git-credentials", ".git/config", ".env.local"])
@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_link_to_a_private_file_is_not_read(box, private, command):
    result = link(box.write({private: PRIVATE}), f"{X}/SKILL.md", private).cli(*command)
    assert result.status in (0, 1)
    assert "hunter2" not in result.out + result.err


@pytest.mark.parametrize("start", ["project", "no repository", "home", "above"])
def test_one_finding_says_where_the_link_leads(box, monkeypatch, start):
    link(box.write({"~/.git-credentials": PRIVATE}), f"{X}/SKILL.md", "~/.git-credentials")
    if start != "project":
        box.path(".git").rmdir()
    monkeypatch.chdir({"home": box.home, "above": box.home.parent}.get(start, box.project))
    report = box.cli("check", str(box.path(X)), "--target", "all", "--format", "json").json
    (finding,) = [finding for finding in report["findings"] if "claude-code" in finding["targets"]]
    assert (finding["rule"], finding["severity"]) == ("link-leaves-project", "warning")
    assert "`~/.git-credentials`" in finding["message"]


@pytest.mark.parametrize("name", ["agents/openai.yaml", "notes.md"])
def test_nor_is_a_link_among_a_skills_other_files(box, name):
    box.write({"~/private.md": "policy: hunter2\n[a](hunter2.md)\n"})
    box.write({f"{X}/SKILL.md": sample(body="See [notes](notes.md#hunter).")})
    assert "hunter2" not in link(box, f"{X}/{name}", "~/private.md").cli("check", "--target", "all").out


def test_a_linked_folder_gives_away_no_names(box):
    box.write({"~/papers/hunter2.md": "Private.\n", "~/papers/more.md": "Private.\n"})
    box.write({f"{X}/SKILL.md": sample(body="See [it](papers/hunter3.md).")})
    link(link(box, ".claude/commands", "~/papers"), f"{X}/papers", "~/papers")
    assert [(f["path"], f["rule"]) for f in box.check()] == [
        (".claude/commands", "link-leaves-project"),
        (f"{X}/SKILL.md", "broken-link"),
    ]
    assert "hunter2" not in box.cli("check").out + box.cli("list").out


@pytest.mark.parametrize(
    ("links", "real"),
    [
        ({X: "~/library/tide-table"}, "SKILL.md"),
        ({".claude/skills": "~/library"}, "SKILL.md"),
        ({f"{X}/SKILL.md": "~/library/tide-table/SKILL.md"}, "SKILL.md"),
        ({X: "~/library/tide-table", "~/library/tide-table/SKILL.md": "~/library/tide-table/v2.md"}, "v2.md"),
    ],
)
def test_a_linked_skill_is_read_and_never_written(box, links, real):
    box.write({f"~/library/tide-table/{real}": FIXABLE})
    for name, target in links.items():
        link(box, name, target)
    assert [(finding["rule"], finding["fix"]) for finding in box.check()] == [("invalid-yaml", None)]
    assert box.cli("check", "--fix", "--unsafe-fixes").status == 0
    assert box.read(f"~/library/tide-table/{real}") == FIXABLE


def test_a_link_within_the_project_is_read_and_fixed(box):
    link(box.write({"docs/tides.md": FIXABLE}), f"{X}/SKILL.md", "docs/tides.md").cli("check", "--fix")
    assert '"Use when: tides"' in box.read("docs/tides.md")
    assert box.path(f"{X}/SKILL.md").is_symlink()


@pytest.mark.parametrize("repository", [None, "~/.git", "~/.claude/.git"])
def test_a_link_in_the_users_own_root_is_read_and_fixed(box, repository):
    link(box.write({"~/notes/tides.md": FIXABLE}), f"~/{X}/SKILL.md", "~/notes/tides.md")
    if repository:
        box.path(repository).mkdir()
    assert [skill["description"] for skill in box.listed("claude-code")] == ["Use when: tides"]
    box.cli("check", "--fix", str(box.path("~/.claude/skills")))
    assert '"Use when: tides"' in box.read("~/notes/tides.md")


@pytest.mark.parametrize("setting", ["../home/made.json", "out/made.json", ".git/hooks/pre-commit"])
def test_the_config_cannot_put_the_baseline_outside(box, setting):
    link(box.write({f"{X}/SKILL.md": FIXABLE, "skill-lsp.toml": f'baseline = "{setting}"'}), "out", "~/.")
    result = box.cli("check", "--write-baseline")
    assert result.status == 2
    assert "skill-lsp.toml:1: `baseline` leads out of the project" in result.err
    assert not box.path(setting).exists()


def test_the_user_can(box):
    box.write({f"{X}/SKILL.md": FIXABLE}).cli("check", "--write-baseline", "--baseline", "../home/kept.json")
    assert box.check("--baseline", "../home/kept.json") == []


@pytest.mark.parametrize("target", ["~/made.json", "/dev/zero"])
@pytest.mark.parametrize("options", [(), ("--write-baseline",)])
def test_a_baseline_that_is_a_link_out_is_refused(box, target, options):
    result = link(box.write({f"{X}/SKILL.md": FIXABLE}), "skill-lsp-baseline.json", target).cli(
        "check", *options
    )
    assert result.status == 2
    assert f"a link to `{target}`" in result.err
    assert not box.path("~/made.json").exists()


@pytest.mark.parametrize("name", ["skill-lsp-baseline.json", "skill-lsp.toml"])
def test_a_pipe_is_refused(box, name):
    os.mkfifo(box.write({f"{X}/SKILL.md": FIXABLE}).path(name))
    result = box.process("check")
    assert result.status == 2
    assert "a pipe" in result.err


def test_a_config_that_is_a_link_out_is_refused(box):
    box.write({f"{X}/SKILL.md": sample(), "~/private.toml": "hunter2 = 1"})
    result = link(box, "skill-lsp.toml", "~/private.toml").cli("check")
    assert result.status == 2
    assert "hunter2" not in result.err


def test_agent_settings_that_are_a_link_out_are_not_read(box):
    box.write({f"{X}/SKILL.md": sample(), "~/settings.json": '{"skillOverrides": {"tide-table": "off"}}'})
    link(box, ".claude/settings.json", "~/settings.json")
    assert [(f["path"], f["rule"]) for f in box.check()] == [(".claude/settings.json", "link-leaves-project")]


def test_new_does_not_write_through_a_link(box):
    result = link(box, ".agents", "~/.").cli("new", "tide-table")
    assert result.status == 2
    assert list(box.home.iterdir()) == []


def test_a_fix_keeps_hard_links(box):
    os.link(box.write({f"{X}/SKILL.md": FIXABLE}).path(f"{X}/SKILL.md"), box.path("twin.md"))
    box.cli("check", "--fix")
    assert '"Use when: tides"' in box.read("twin.md")
    assert box.path("twin.md").samefile(box.path(f"{X}/SKILL.md"))


def test_a_file_that_changes_during_a_fix_is_left_alone(box, monkeypatch):
    def edit_meanwhile(descriptor):
        with box.path(f"{X}/SKILL.md").open("a") as file:
            file.write("One more step.\n")

    monkeypatch.setattr(os, "fsync", edit_meanwhile)
    result = box.write({f"{X}/SKILL.md": FIXABLE}).cli("check", "--fix")
    assert (result.status, box.read(f"{X}/SKILL.md")) == (2, FIXABLE + "One more step.\n")
    assert "changed it after it was read" in result.err
    assert os.listdir(box.path(X)) == ["SKILL.md"]


def test_a_dangling_skill_link_opens_no_folder(box):
    box.write({"~/.aws/credentials": PRIVATE})
    link(link(box, "SKILL.md", "~/.aws/SKILL.md"), ".claude/commands/a.md", "~/.aws/credentials")
    assert "hunter2" not in box.cli("run", "/a", "--target", "claude-code").out


def test_a_link_into_another_repository_still_leaves_the_project(box):
    box.write({"~/notes/.git/HEAD": "", "~/notes/diary.md": PRIVATE, "~/clone/.git/HEAD": ""})
    link(link(box.write({"~/clone/SKILL.md": FIXABLE}), ".claude/commands", "~/notes"), X, "~/clone")
    assert "hunter2" not in box.cli("run", "/diary", "--target", "claude-code").out
    box.cli("check", "--fix")
    assert box.read("~/clone/SKILL.md") == FIXABLE


@pytest.mark.parametrize("plugin", ["~/download", "~/.claude/plugins/cache/market/tides/1.0.0"])
def test_a_plugin_in_the_home_folder_is_a_project(box, monkeypatch, plugin):
    box.write({f"{plugin}/.claude-plugin/plugin.json": '{"name": "tides"}', "~/compose.yml": FIXABLE})
    link(box, f"{plugin}/commands/a.md", "~/compose.yml")
    monkeypatch.chdir(box.home)
    findings = box.cli("check", "--fix", "--format", "json").json["findings"]
    assert [finding["rule"] for finding in findings] == ["link-leaves-project"]
    assert box.read("~/compose.yml") == FIXABLE


def test_so_is_any_folder_there(box, monkeypatch):
    box.write({"~/download/a/SKILL.md": FIXABLE, "~/download/skill-lsp.toml": 'baseline = "../made.json"'})
    monkeypatch.chdir(box.home)
    assert box.cli("check", "--write-baseline").status == 2
    assert not box.path("~/made.json").exists()


def test_a_nested_repository_may_link_to_the_project_around_it(box):
    box.write({"vendor/.git/HEAD": "", "shared/hi.md": "Say hello.\n"})
    assert link(box, "vendor/.claude/commands/hi.md", "shared/hi.md").check() == []


@pytest.mark.parametrize(("is_confirmed", "rules"), [(True, []), (False, ["link-leaves-project"])])
def test_a_worktree_may_link_to_its_main_checkout(box, monkeypatch, is_confirmed, rules):
    tree = box.path("~/tree")
    box.write(
        {"~/tree/.git": f"gitdir: {box.path('.git/worktrees/tree')}\n", f"~/tree/{X}/SKILL.md": sample()}
    )
    box.write({".git/worktrees/tree/gitdir": f"{tree if is_confirmed else box.home}/.git\n"})
    box.write({".claude/settings.local.json": "{}"})
    link(box, "~/tree/.claude/settings.local.json", ".claude/settings.local.json")
    monkeypatch.chdir(tree)
    assert [finding["rule"] for finding in box.cli("check", "--format", "json").json["findings"]] == rules


def running_in_body(path):
    return sample(body=f"Run `sh scripts/../{path}`.")


def running_as_hook(path):
    return sample(f"hooks:\n  Stop:\n    - hooks: [{{type: command, command: {path}}}]")


@pytest.mark.parametrize("running", [running_in_body, running_as_hook])
@pytest.mark.parametrize(
    ("script", "is_private"), [("../home/keys.sh", True), ("tools/.env.sh", True), ("tools/keys.sh", False)]
)
def test_a_script_outside_the_project_is_neither_shown_nor_fixed(box, running, script, is_private):
    saved = "#!/bin/sh # hunter2\r\necho ebbing\r\n"
    box.write({script: saved, f"{X}/SKILL.md": running(script)})
    shown = box.cli("check").out + box.cli("check", "--diff", "--unsafe-fixes").out
    box.cli("check", "--fix", "--unsafe-fixes")
    assert ("hunter2" not in shown, box.read(script) == saved) == (is_private, is_private)
