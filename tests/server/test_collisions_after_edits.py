"""After an edit only related skills are arranged again, and the result is that of arranging them all.

An agent whose `arrange` lets two skills affect each other without a shared `clash_keys` fails here.
"""

import random

import pytest
from server.editor import skill

from skill_lsp.files.paths import on_disk
from skill_lsp.ide import update as updates
from skill_lsp.ide.snapshot import Inputs, Snapshot
from skill_lsp.targets.registry import TARGETS

_LONG = "x" * 32
# The names in a family are the same to some agent: in case, in a plugin, once numbered, or once cut short.
_FAMILIES = [
    ["a", "A", "b", "kit:a"],
    ["a", "a", "a1", "a-2", "a_2"],
    ["help", "help1", "b", "c"],
    [f"{_LONG}y", f"{_LONG}z", "b"],
]
_EDITS_PER_FAMILY = 25
_FIELDS = ["user-invocable: true"] * 6 + ["", "user-invocable: false", "alias: b", "x: ["]
_FOLDERS = ["a", "b", "c", "d"]


def _text(chance, family):
    description = chance.choice(["Works.", "Works.", "Works. " * 100])
    return skill(chance.choice(family), chance.choice(_FIELDS), chance.choice(["Go.", "Stop."]), description)


def _skills_and_manifests(target, layout):
    locations = target.locations
    own = next(iter(locations.project_roots), "library")
    if layout == "plugin":
        roots = ["kit/skills"]
        others = {f"kit/{name}": '{"name": "kit", "version": "1.0.0"}' for name in locations.manifests[:1]}
    else:
        roots = [own, f"packages/app/{own}", *(f"~/{root}" for root in list(locations.user_roots)[:1])]
        others = {}
    return [f"{root}/{folder}/SKILL.md" for root in roots for folder in _FOLDERS], others


def _entries(snapshot):
    checker = snapshot.checker
    return {
        (real, one.target.id): (entry.status, entry.name, entry.command, entry.aliases, entry.problems)
        for real in checker.files
        for one in checker.assignments(real)
        if (entry := checker.cross_checks[one.skill_set].entries.get(real))
    }


def _findings(snapshot):
    return {finding for real in snapshot.files for finding in snapshot.findings_in(real)}


def _compare_after_each_edit(box, target, layout):
    chance = random.Random(f"{target.id} {layout}")
    names, others = _skills_and_manifests(target, layout)
    box.write({name: _text(chance, _FAMILIES[0]) for name in names} | others)
    paths = {on_disk(box.path(name)): name for name in names}
    texts = {path: box.read(name) for path, name in paths.items() if not name.startswith("~")}
    inputs = Inputs((on_disk(box.project),), (target,), texts)
    edited = Snapshot(inputs, is_complete=True).fill()
    for family in sorted(_FAMILIES * _EDITS_PER_FAMILY):
        before, path = _findings(edited), chance.choice(list(paths))
        if path in texts:
            texts[path] = _text(chance, family)
            changed = updates.update(edited, texts, [path], [])
        else:
            box.write({paths[path]: _text(chance, family)})
            changed = updates.update(edited, texts, [], [path])
        fresh = Snapshot(inputs, is_complete=True).fill()
        at_once, expected = _entries(edited), _entries(fresh)
        assert at_once.get((path, target.id)) == expected.get((path, target.id))
        changed |= edited.settle()
        assert (_entries(edited), _findings(edited)) == (expected, _findings(fresh))
        assert {finding.path for finding in before ^ _findings(edited)} <= changed


@pytest.fixture(autouse=True)
def every_catalog_counts_as_large(monkeypatch):
    monkeypatch.setattr(updates, "_MAX_CATALOG_SIZE_AT_ONCE", 0)


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_in_a_monorepo_with_the_users_skills(box, target):
    _compare_after_each_edit(box, target, "monorepo")


@pytest.mark.parametrize("name", [name for name, target in TARGETS.items() if target.locations.manifests])
def test_in_a_plugin(box, name):
    _compare_after_each_edit(box, TARGETS[name], "plugin")


@pytest.mark.parametrize(
    ("name", "limit"),
    [("codex", "codex.target._MAX_FOLDERS"), ("shadowcode", "shadowcode.catalog.MAX_FILES")],
)
def test_past_the_number_of_skills_that_an_agent_reads(box, monkeypatch, name, limit):
    monkeypatch.setattr(f"skill_lsp.targets.agents.{limit}", 2)
    _compare_after_each_edit(box, TARGETS[name], "monorepo")
    assert "too-many-skills" in [finding["rule"] for finding in box.check("--target", name)]
