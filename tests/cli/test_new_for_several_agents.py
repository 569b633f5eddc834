import os

import pytest
from systems import skipping_unsupported

FIVE = ["claude-code", "codex", "gemini", "opencode", "copilot"]
FOR_FIVE = ("--target", ",".join(FIVE))
SHARED, CLAUDE = ".agents/skills/tide-table", ".claude/skills/tide-table"


def assert_each_loads_it_once(box, targets):
    for target in targets:
        active = [skill["name"] for skill in box.listed(target) if skill["status"] == "active"]
        assert active == ["tide-table"], target


def test_one_folder_and_a_relative_link_serve_five_agents(box):
    with skipping_unsupported():
        os.symlink("nowhere", box.home / "probe")
    result = box.cli("new", "tide-table", *FOR_FIVE)
    assert (result.status, result.out) == (0, f"{SHARED}/SKILL.md\n")
    assert result.err == f"Linked from {CLAUDE}\n"
    assert os.readlink(box.path(CLAUDE)).replace("\\", "/") == f"../../{SHARED}"
    assert_each_loads_it_once(box, FIVE)
    assert box.check() == box.check(*FOR_FIVE) == []


@pytest.mark.parametrize("options", [("--copy",), ()])
def test_a_copy_is_made_when_asked_for_or_when_no_link_can_be(box, monkeypatch, options):
    def refuse(*_, **__):
        raise PermissionError

    if not options:
        monkeypatch.setattr(os, "symlink", refuse)
    assert box.cli("new", "tide-table", *FOR_FIVE, *options).err == f"Copied to {CLAUDE}\n"
    assert not box.path(CLAUDE).is_symlink()
    assert box.read(f"{CLAUDE}/SKILL.md") == box.read(f"{SHARED}/SKILL.md")
    assert_each_loads_it_once(box, FIVE)
    assert box.check() == box.check("--quiet", *FOR_FIVE) == []


def test_every_agent_can_be_served_at_once(box):
    assert box.cli("new", "tide-table", "--target", "all").out == f"{SHARED}/SKILL.md\n"
    assert_each_loads_it_once(box, [*FIVE, "cmagent", "neenee", "shadowcode", "antares", "infer", "cursor"])
    assert box.check("--quiet") == []


def test_roots_that_are_already_linked_need_nothing_more(box):
    box.write({".agents/skills/.keep": "", ".claude/skills": {"symlink": "../.agents/skills"}})
    result = box.cli("new", "tide-table", *FOR_FIVE)
    assert (result.status, result.err) == (0, "")
    assert_each_loads_it_once(box, FIVE)


@pytest.mark.parametrize("obstacle", [f"{CLAUDE}/SKILL.md", ".claude/skills"])
def test_nothing_is_left_behind_if_one_place_cannot_take_it(box, obstacle):
    box.write({obstacle: "mine"})
    assert box.cli("new", "tide-table", *FOR_FIVE).status == 2
    assert not box.path(SHARED).exists()
    assert box.read(obstacle) == "mine"
