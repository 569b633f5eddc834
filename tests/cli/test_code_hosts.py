"""The formats that a code host reads: their paths, and what lets it follow a finding from run to run."""

import re
import shutil
from urllib.parse import unquote

import pytest

from skill_lsp.lint.example import sample

BAD = sample(name="Bad")
PATH = "docs/tide-table/SKILL.md"
WORKTREE = "gitdir: /work/modules/main/.git/worktrees/next\n"
SUBMODULE = "gitdir: ../.git/modules/docs\n"


def results(box, *arguments):
    return box.cli("check", *arguments, "--format", "sarif").json["runs"][0]["results"]


def uris(box, *arguments):
    locations = (result["locations"][0]["physicalLocation"] for result in results(box, *arguments))
    return sorted({location["artifactLocation"]["uri"] for location in locations})


def annotated(box, *arguments):
    out = box.cli("check", *arguments, "--format", "github").out
    return sorted(set(map(unquote, re.findall(r"(?m)^::\w+ file=(.*?),", out))))


def paths(box, *arguments):
    assert uris(box, *arguments) == annotated(box, *arguments)
    return uris(box, *arguments)


def fingerprints(box, *arguments):
    return [value for result in results(box, *arguments) for value in result["partialFingerprints"].values()]


@pytest.mark.parametrize(
    ("folder", "named", "from_there"),
    [
        (".", ".", PATH),
        ("docs", ".", "tide-table/SKILL.md"),
        ("docs/tide-table", "SKILL.md", "SKILL.md"),
        ("src", "../docs", f"../{PATH}"),
        ("..", "project", f"project/{PATH}"),
        ("..", ".", f"project/{PATH}"),
        ("~/", "../project/docs", f"../project/{PATH}"),
    ],
)
def test_paths_start_at_the_repository_from_any_folder(box, monkeypatch, folder, named, from_there):
    at_top = fingerprints(box.write({PATH: BAD, "src/main.py": ""}))
    monkeypatch.chdir(box.path(folder))
    assert paths(box, named) == [PATH]
    assert fingerprints(box, named) == at_top
    assert box.cli("check", named, "--format", "json").json["findings"][0]["path"] == from_there
    assert box.cli("check", named).out.startswith(f"{from_there}:")


@pytest.mark.parametrize(
    ("pointer", "folder", "named", "path"),
    [
        (WORKTREE, "docs/tide-table", ".", "tide-table/SKILL.md"),
        (WORKTREE, "..", "project/docs", "tide-table/SKILL.md"),
        (SUBMODULE, "docs/tide-table", ".", "tide-table/SKILL.md"),
        (SUBMODULE, ".", "docs", PATH),
        (SUBMODULE, "..", "project/docs", PATH),
    ],
)
def test_worktrees_and_submodules(box, monkeypatch, pointer, folder, named, path):
    monkeypatch.chdir(box.write({PATH: BAD, "docs/.git": pointer}).path(folder))
    assert paths(box, named) == [path]


def test_with_no_repository_paths_start_here(box, monkeypatch):
    shutil.rmtree(box.path(".git"))
    monkeypatch.chdir(box.write({PATH: BAD}).path("docs"))
    assert paths(box) == ["tide-table/SKILL.md"]


def test_a_file_outside_any_repository_is_absolute(box):
    file = box.write({"~/tide table/SKILL.md": BAD}).path("~/tide table/SKILL.md")
    assert uris(box, str(file)) == [file.as_uri()]
    assert annotated(box, str(file)) == [file.as_posix()]


def test_a_linked_skill_is_given_where_git_keeps_it(box):
    box.write({PATH: BAD, ".agents/skills/tide-table": {"symlink": "../../docs/tide-table"}})
    assert paths(box, ".agents") == [PATH]


def test_a_repository_that_is_named_through_a_link(box):
    box.write({PATH: BAD, "~/work": {"symlink": "../project"}})
    assert paths(box, str(box.path("~/work/docs"))) == [PATH]


def test_fingerprints_survive_moved_lines_and_new_findings(box):
    body = "See [a](a.md) and [b](b.md).\n\nSee [c](c.md)."
    before = fingerprints(box.write({PATH: sample(body=body)}))
    moved = sample("license: MIT", f"See [new](new.md).\n\n{body}").replace("\n", "\r\n")
    assert len(before) == 3
    assert fingerprints(box.write({PATH: moved}))[1:] == before


def test_fingerprints_tell_identical_findings_apart(box):
    body = "See [a](a.md) and [a](a.md).\n\n" * 2
    found = fingerprints(box.write({PATH: sample(body=body), "tide-table/SKILL.md": sample(body=body)}))
    assert len(found) == len(set(found)) == 8


def test_a_rule_is_described_in_full(box):
    log = box.write({PATH: BAD}).cli("check", "--format", "sarif").json
    (rule,) = log["runs"][0]["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"].startswith(rule["shortDescription"]["text"] + " Lower-case")
