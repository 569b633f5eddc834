"""Work that grows with the input is counted here, since time is for the benchmarks."""

import os

import pytest
from wcmatch import glob

from skill_lsp.lint.example import sample
from skill_lsp.targets.catalog.entry import Entry


def monorepo(box, count):
    box.write({f".claude/skills/r{n}/SKILL.md": sample(name=f"r{n}", description="R.") for n in range(count)})
    return box.write({f"p{n}/.claude/skills/own/SKILL.md": sample(name="own") for n in range(count)})


def test_packages_do_not_each_arrange_all_that_they_inherit(box, monkeypatch):
    made, make = [], Entry.__init__
    monkeypatch.setattr(Entry, "__init__", lambda *arguments: made.append(make(*arguments)))
    assert monorepo(box, 30).check() == []
    assert 60 <= len(made) <= 150


def test_a_package_still_collides_with_what_it_inherits(box):
    monorepo(box, 3).write({"p1/.claude/skills/r2/SKILL.md": sample(name="r2")})
    box.write({"p2/.claude/skills/other/SKILL.md": sample(name="r0")})
    assert [(f["path"], f["rule"]) for f in box.check()] == [
        ("p1/.claude/skills/r2/SKILL.md", "name-collision"),
        ("p2/.claude/skills/other/SKILL.md", "name-collision"),
    ]


@pytest.mark.parametrize(("inherited", "blamed"), [(2, []), (5, ["p"]), (9, [".claude"])])
def test_an_overfull_listing_is_reported_where_it_first_overflows(box, monkeypatch, inherited, blamed):
    monkeypatch.setenv("SLASH_COMMAND_TOOL_CHAR_BUDGET", "14400")
    for number in range(inherited):
        box.write({f".claude/skills/r{number}/SKILL.md": sample(name=f"r{number}", description="r" * 1000)})
    for number in range(3):
        box.write({f"p/.claude/skills/p{number}/SKILL.md": sample(name=f"p{number}", description="p" * 1200)})
    assert [finding["path"].partition("/")[0] for finding in box.check("--user")] == blamed


@pytest.mark.skipif(not hasattr(os, "uname") or os.uname().sysname != "Linux", reason="needs long paths")
def test_a_very_deep_tree(box):
    folders = ["/".join(["d"] * depth) for depth in range(1, 1201)]
    for folder in folders:
        os.mkdir(folder)
    box.write({f"{folders[-1]}/SKILL.md": sample(name="Bad")})
    try:
        assert [(finding["path"], finding["rule"]) for finding in box.check()] == [
            (f"{folders[-1]}/SKILL.md", rule) for rule in ("unportable-name", "invalid-name")
        ]
    finally:
        # pytest's own clean-up is recursive.
        os.unlink(f"{folders[-1]}/SKILL.md")
        for folder in reversed(folders):
            os.rmdir(folder)


def test_an_override_for_each_skill_is_tried_only_on_that_skill(box, monkeypatch):
    tried, match = [], glob.WcMatcher.match
    monkeypatch.setattr(glob.WcMatcher, "match", lambda *arguments: tried.append(1) or match(*arguments))
    override = '[[overrides]]\npaths = ["skills/s{}/**"]\nrules = {{ name-folder-mismatch = "off" }}\n'
    box.write({f"skills/s{n}/SKILL.md": sample(name=f"other{n}") for n in range(41)})
    box.write({"skill-lsp.toml": 'targets = ["standard"]\n' + "".join(map(override.format, range(40)))})
    assert [finding["path"] for finding in box.check()] == ["skills/s40/SKILL.md"]
    assert 40 <= len(tried) <= 400
