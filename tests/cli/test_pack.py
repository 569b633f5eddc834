import os
import shutil
import subprocess
import zipfile

import pytest

from skill_lsp import api
from skill_lsp.lint.example import sample

FOLDER = "skills/tide-table"
SKILL = {f"{FOLDER}/SKILL.md": sample()}
ZIP = "tide-table.zip"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
needs_modes = pytest.mark.skipif(os.name == "nt", reason="needs file modes")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def inside(files):
    return SKILL | {f"{FOLDER}/{name}": content for name, content in files.items()}


def contents(box, name=ZIP):
    with zipfile.ZipFile(box.path(name)) as archive:
        assert archive.testzip() is None
        return {path: archive.read(path) for path in archive.namelist()}


def packed(box, *arguments):
    """The paths in the zip, from its one top folder."""
    result = box.cli("pack", FOLDER, *arguments)
    assert result.status == 0, result
    return [path.removeprefix("tide-table/") for path in contents(box)]


def git(box, *arguments):
    subprocess.run(["git", *arguments], cwd=box.project, check=True, capture_output=True)


@pytest.mark.parametrize("named", ["tide-table", FOLDER, f"{FOLDER}/", f"{FOLDER}/SKILL.md"])
def test_a_skill_is_named_in_any_way(box, named):
    result = box.write(inside({"ports/north.md": "Quay\n"})).cli("pack", named)
    assert (result.status, result.out) == (0, "Wrote tide-table.zip: 2 files in tide-table/.\n")
    assert contents(box) == {"tide-table/SKILL.md": sample().encode(), "tide-table/ports/north.md": b"Quay\n"}


@needs_modes
def test_the_bytes_depend_only_on_paths_contents_and_the_executable_bit(box):
    files = inside({"b.md": "B\n", "run.sh": "#!/bin/sh\n", "a/c.md": "C\n"})
    zips = []
    for order, mode, time in (files, 0o644, 10**9), (dict(reversed(files.items())), 0o660, 2 * 10**9):
        shutil.rmtree(box.path("skills"), ignore_errors=True)
        box.write(order)
        for name in order:
            box.path(name).chmod(mode | (0o100 if name.endswith(".sh") else 0))
            os.utime(box.path(name), (time, time))
        packed(box)
        zips.append(box.path(ZIP).read_bytes())
    assert zips[0] == zips[1]
    with zipfile.ZipFile(box.path(ZIP)) as archive:
        modes = [info.external_attr >> 16 for info in archive.infolist()]
    assert modes == [0o100644, 0o100644, 0o100644, 0o100755]


@needs_git
def test_line_ends_that_the_checkout_added_are_not_packed(box):
    box.write(inside({"run.sh": "ls\n", "run.bat": "dir\r\n"}))
    git(box, "init")
    git(box, "-c", "core.autocrlf=false", "add", ".")
    packed(box.write(inside({"run.sh": "ls\r\n"})))
    assert (contents(box)["tide-table/run.sh"], contents(box)["tide-table/run.bat"]) == (b"ls\n", b"dir\r\n")


def test_it_says_what_it_left_out(box):
    unwanted = [".env", "a/.env.local", "prod.env", "a/__pycache__/m.pyc", "node_modules/m/i.js", ".DS_Store"]
    box.write(inside(dict.fromkeys([*unwanted, ".env.example", "environment.md", "v/pyvenv.cfg"], "x\n")))
    assert packed(box) == [".env.example", "SKILL.md", "environment.md"]
    assert box.cli("pack", FOLDER).out.splitlines()[:-1] == [
        "Left out .DS_Store: a file of the system or an editor.",
        "Left out .env: an `.env` file.",
        "Left out a/.env.local: an `.env` file.",
        "Left out a/__pycache__/: a cache.",
        "Left out node_modules/: installed packages.",
        "Left out prod.env: an `.env` file.",
        "Left out v/: installed packages.",
    ]


@needs_git
@pytest.mark.parametrize("setup", ["repository", "no repository", "ignored whole"])
def test_what_git_ignores_is_left_out(box, setup):
    box.write(inside({".gitignore": "*.log\nout/\n", "a.log": "x", "out/a": "x", "kept.md": "x"}))
    if setup == "no repository":
        box.path(".git").rmdir()
    else:
        git(box, "init")
        box.write({".gitignore": "skills/\n" if setup == "ignored whole" else ""})
    assert packed(box) == [".gitignore", "SKILL.md", "kept.md"]


@needs_git
def test_a_tracked_file_is_packed_although_a_pattern_matches_it(box):
    box.write(inside({"a.log": "x", "b.log": "x"}) | {".gitignore": "*.log\n"})
    git(box, "init")
    git(box, "add", "--force", f"{FOLDER}/a.log")
    assert packed(box) == ["SKILL.md", "a.log"]


def test_without_git_it_does_not_guess_what_is_ignored(box, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = box.write(inside({"notes.txt": "x"}) | {".gitignore": "notes.txt\n"}).cli("pack", FOLDER)
    assert (result.status, "Git is not installed" in result.err, box.path(ZIP).exists()) == (2, True, False)


def test_links_inside_become_files_and_no_other_is_followed(box):
    links = {"copy.md": "ports/north.md", "harbours": "ports", "out.md": "../../notes.md", "up": ".."}
    links |= {"ports/loop": "..", "gone": "nothing", "settings": ".env", "cached": "__pycache__/a.txt"}
    box.write({"notes.md": "Private\n"})
    box.write(inside({"ports/north.md": "Quay\n", ".env": "A=1\n", "__pycache__/a.txt": "x"}))
    box.write(inside({name: {"symlink": target} for name, target in links.items()}))
    assert packed(box) == ["SKILL.md", "copy.md", "harbours/north.md", "ports/north.md"]
    assert contents(box)["tide-table/copy.md"] == b"Quay\n"
    assert "Left out out.md: a link that leaves the skill." in box.cli("pack", FOLDER).out


def test_a_linked_skill_folder_is_packed(box):
    box.write(inside({"a.md": "A\n"}) | {".claude/skills/tide-table": {"symlink": f"../../{FOLDER}"}})
    assert box.cli("pack", ".claude/skills/tide-table").status == 0
    assert list(contents(box)) == ["tide-table/SKILL.md", "tide-table/a.md"]


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": sample("version: 1 # skill-lsp: ignore[refused-field]")},
        {"SKILL.md": "No frontmatter.\n"},
        {"examples/SKILL.md": sample()},
        {f"data/{number}.csv": "1\n" for number in range(200)},
    ],
    ids=["extra key", "no frontmatter", "second skill", "too many files"],
)
def test_a_refusal_writes_nothing(box, files):
    box.write(inside(files) | {"skill-lsp.toml": 'rules.refused-package = "off"'})
    result = box.cli("pack", FOLDER)
    assert (result.status, "claude.ai will refuse the upload" in result.out) == (1, True)
    assert sorted(os.listdir(box.project)) == [".git", "skill-lsp.toml", "skills"]


def test_the_targets_decide(box):
    box.write(inside({"SKILL.md": sample("argument-hint: port")}))
    assert box.cli("pack", FOLDER, "-t", "claude-code", "-t", "claude-ai").status == 1
    assert packed(box, "-t", "claude-code", "-t", "gh-skill") == ["SKILL.md"]


def test_it_is_judged_on_the_files_in_the_zip(box):
    many = {f"data/{number}.csv": "1\n" for number in range(100)}
    box.write(inside(many | {f"node_modules/{name}": "" for name in [*many, "m/SKILL.md"]}))
    assert len(packed(box)) == 101
    assert box.write(inside({"again": {"symlink": "data"}})).cli("pack", FOLDER).status == 1


def test_the_top_folder_has_the_skills_name(box):
    box.write({"SKILL.md": sample()})
    assert box.cli("pack", ".", "-t", "all").status == 0
    assert list(contents(box)) == ["tide-table/SKILL.md"]


def test_it_never_packs_its_own_output(box, monkeypatch):
    box.write(SKILL)
    monkeypatch.chdir(box.path(FOLDER))
    names = [ZIP, ZIP, "dist/one.skill", "two.bin", "two.bin"]
    zips = set()
    for name in names:
        assert box.cli("pack", ".", "--output", name).status == 0
        zips.add(box.path(f"{FOLDER}/{name}").read_bytes())
    assert len(zips) == 1


@pytest.mark.parametrize("name", ["notes.zip", f"{FOLDER}/SKILL.md", "backup.zip", "skills"])
def test_it_replaces_nothing_but_its_own_zip(box, name):
    box.write(SKILL | {"notes.zip": "Not a zip.\n"})
    zipfile.ZipFile(box.path("backup.zip"), "w").close()
    before = {path: path.read_bytes() for path in box.project.rglob("*") if path.is_file()}
    result = box.cli("pack", FOLDER, "--output", name)
    assert (result.status, name in result.err) == (2, True)
    assert {path: path.read_bytes() for path in box.project.rglob("*") if path.is_file()} == before


def test_a_failed_write_leaves_the_old_zip(box, monkeypatch):
    packed(box.write(SKILL))
    old = box.path(ZIP).read_bytes()

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    result = box.write(inside({"a.md": "A\n"})).cli("pack", FOLDER)
    assert (result.status, "No space left" in result.err) == (2, True)
    assert (box.path(ZIP).read_bytes(), sorted(os.listdir(box.project))) == (old, [".git", "skills", ZIP])


@pytest.mark.parametrize(
    "files", [{"SKILL.md": sample(body=TOKEN)}, {"scripts/run.py": f"KEY = '{TOKEN}'\n"}]
)
def test_a_secret_that_check_reports_is_not_shipped(box, files):
    result = box.write(inside(files)).cli("pack", FOLDER)
    assert (result.status, box.path(ZIP).exists()) == (1, False)
    assert "error[committed-secret]" in result.out
    assert TOKEN not in result.out


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": sample(body=f"<!-- skill-lsp: ignore[committed-secret] -->\n{TOKEN}")},
        {"tests/keys.py": f"KEY = '{TOKEN}'\n"},
    ],
)
def test_any_other_secret_is_shipped_with_a_warning(box, files):
    result = box.write(inside(files)).cli("pack", FOLDER)
    assert (result.status, "warning[committed-secret]" in result.out) == (0, True)


def test_a_name_means_the_published_skill_and_must_be_clear(box):
    box.write(SKILL | {".claude/skills/tide-table/SKILL.md": sample(body="A copy.")})
    assert box.cli("pack", "tide-table").status == 0
    assert contents(box) == {"tide-table/SKILL.md": sample().encode()}
    result = box.write({"more/tide-table/SKILL.md": sample()}).cli("pack", "tide-table")
    assert (result.status, "`more/tide-table` and `skills/tide-table`" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("named", "says"),
    [("tide-tabel", "Did you mean `tide-table`?"), ("notes.md", "is neither"), ("", "There is no skill")],
)
def test_what_is_not_a_skill_is_named(box, named, says):
    result = box.write(SKILL | {"notes.md": "Notes\n"}).cli("pack", named)
    assert (result.status, says in result.err) == (2, True)


def test_the_python_api(box):
    box.write(inside({".env": "A=1\n"}))
    result = api.pack(box.path(FOLDER), box.path("out/a.zip"))
    assert (result.files, result.left_out, result.findings) == (
        ["SKILL.md"],
        [(".env", "an `.env` file")],
        [],
    )
    assert list(contents(box, result.output)) == ["tide-table/SKILL.md"]
    with pytest.raises(api.PackError):
        api.pack("swell")
