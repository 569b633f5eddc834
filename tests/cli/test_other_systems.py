"""What differs on Windows and macOS: the spelling of paths, the shell's work, and the output's encoding."""

import json
import os
import subprocess

import pytest
from systems import needs_any_case, needs_program, windows_only

from skill_lsp.lint.example import sample

PATH = ".claude/skills/tide-table/SKILL.md"
BROKEN = sample(description="Marée → 潮汐: high")
CODE_PAGE = {"PYTHONIOENCODING": "cp1252"}


def checked(box, *arguments):
    report = box.cli("check", *arguments, "--format", "json").json
    return report["files"], [(f["path"], f["rule"], f["targets"]) for f in report["findings"]]


@pytest.fixture
def broken(box):
    """A skill with one finding, and what `checked` gives for it."""
    box.write({PATH: BROKEN})
    return 1, [(PATH, "invalid-yaml", ["claude-code"])]


def test_piped_output_is_utf8_with_plain_line_ends(box, broken):
    environment = os.environ | CODE_PAGE
    out = box.process("check", env=environment).out
    assert "Marée → 潮汐" in out
    assert "\r" not in out
    assert "`潮汐` does not exist" in box.process("check", "潮汐", env=environment).err


@needs_program("git")
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_piped_diff_applies(box, newline):
    box.write({PATH: BROKEN.replace("\n", newline)})
    diff = box.process("check", "--diff", env=os.environ | CODE_PAGE).out
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=diff.encode(), check=True)
    assert box.read(PATH) == sample(description='"Marée → 潮汐: high"').replace("\n", newline)


@needs_any_case
@pytest.mark.parametrize("named", [".CLAUDE", ".Claude/Skills/Tide-Table", PATH.lower(), PATH.upper()])
def test_a_path_in_another_case(box, broken, named):
    assert checked(box, named) == broken
    assert checked(box, str(box.project.with_name("PROJECT") / named), ".") == broken


@needs_any_case
def test_a_project_in_another_case(box, broken, monkeypatch):
    listed, shown = box.listed("claude-code"), box.cli("show", PATH)
    project = str(box.project.with_name("PROJECT"))
    assert box.listed("claude-code", "--project", project) == listed
    assert box.cli("show", PATH.upper()) == shown
    monkeypatch.chdir(project)
    assert checked(box) == broken
    assert box.listed("claude-code") == listed


@needs_any_case
def test_typing_the_right_case_does_not_hide_a_wrong_one(box):
    box.write({PATH.lower(): sample()})
    assert checked(box, PATH)[1] == [(PATH.lower(), "never-found", ["claude-code"])]


@needs_any_case
def test_exclude_holds_for_a_path_in_another_case(box, broken):
    box.write({"skill-lsp.toml": 'exclude = ["tide-table/"]'})
    assert checked(box, PATH.upper()) == (0, [])


@windows_only
@pytest.mark.parametrize(
    "named",
    [
        r".\.claude\skills\\",
        r'.\.claude\skills"',
        r".claude.\skills\tide-table\SKILL.md. ",
        r"{project}\.claude",
        r"\\?\{project}\.claude",
        r"{project_without_drive}\.claude",
        r".claude\skills\*\SKILL.md",
        r"{project}\.CLAUDE\SKILLS\TIDE*",
    ],
)
def test_windows_spellings(box, broken, named):
    named = named.format(project=box.project, project_without_drive=str(box.project)[2:])
    assert checked(box, named) == broken


@windows_only
def test_a_short_name(box, broken):
    import ctypes

    short = ctypes.create_unicode_buffer(1024)
    assert ctypes.windll.kernel32.GetShortPathNameW(str(box.path(PATH)), short, len(short))
    assert checked(box, short.value) == broken


@windows_only
def test_a_junction_is_a_link(box):
    box.write({"lib/tide-table/SKILL.md": BROKEN, ".claude/skills/notes.txt": ""})
    link, folder = box.path(PATH).parent, box.path("lib/tide-table")
    subprocess.run(["cmd", "/c", "mklink", "/j", link, folder], capture_output=True, check=False)
    if not link.is_dir():
        pytest.skip("needs junctions")
    assert checked(box)[0] == 1


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("lib/*", ["lib/[a]", "lib/b1", "lib/b2"]),
        ("lib/b?/SKILL.md", ["lib/b1", "lib/b2"]),
        ("lib/[a]/*.md", ["lib/[a]"]),
        ("*/[a]", ["lib/[a]"]),
        ("**/SKILL.md", [".agents/skills/c", "lib/[a]", "lib/b1", "lib/b2"]),
        ("*/node_modules/*", ["web/node_modules/d"]),
    ],
)
def test_wildcards_that_the_shell_left(box, pattern, found):
    folders = ["lib/[a]", "lib/b1", "lib/b2", ".agents/skills/c", "web/node_modules/d"]
    box.write({f"{folder}/SKILL.md": sample(name="Bad") for folder in folders})
    assert sorted({path.removesuffix("/SKILL.md") for path, *_ in checked(box, pattern)[1]}) == found


def test_a_wildcard_that_matches_nothing(box, broken):
    assert box.cli("check", "lib/*") == (2, "", "skill-lsp: `lib/*` does not exist.\n")


def test_a_tilde_that_the_shell_left(box):
    box.write({"~/lib/tide-table/SKILL.md": sample("team: x"), "~/own.toml": 'allowed-fields = ["team"]'})
    assert checked(box, "~/lib", "--config", "~/own.toml") == (1, [])
    assert [skill["name"] for skill in box.listed("standard", "--skills-dir", "~/lib")] == ["tide-table"]
    assert box.cli("show", "~/lib/tide-table").status == 0


@pytest.mark.parametrize("name", ["con", "nul", "aux", "com1", "lpt9"])
def test_new_refuses_a_name_that_windows_reserves(box, name):
    result = box.cli("new", name)
    assert (result.status, os.listdir()) == (2, [".git"])
    assert f"Windows reserves `{name}`" in result.err
    assert box.cli("new", f"{name}-notes").status == 0


def as_network_path(path):
    """Spelt like one, although it leads to this disk."""
    return f"//?/{path.as_posix()}" if os.name == "nt" else f"/{path}"


def test_a_skill_cannot_name_a_network_path(box, monkeypatch):
    destination = as_network_path(box.path("notes.md")).replace("/", "%5C", 2).replace("?", "%3F")
    box.write({PATH: sample(body=f"See [notes]({destination}#tides)."), "notes.md": "# Notes\n"})
    asked, real_path, lstat = [], os.path.realpath, os.lstat
    monkeypatch.setattr(os.path, "realpath", lambda path: asked.append(path) or real_path(path))
    monkeypatch.setattr(os, "lstat", lambda path: asked.append(str(path)) or lstat(path))
    box.check()
    folder = box.path(PATH).parent.as_posix()
    assert {path.startswith(folder) for path in asked if "notes.md" in path} == {True}


@windows_only
@pytest.mark.parametrize(("config", "count"), [("opencode.json", 0), ("~/.config/opencode/opencode.json", 1)])
def test_only_the_user_can_set_a_network_path(box, config, count):
    settings = {"skills": {"paths": [as_network_path(box.path("~/lib"))]}}
    box.write({config: json.dumps(settings), "~/lib/tide-table/SKILL.md": sample()})
    assert len(box.listed("opencode")) == count
