"""What every target can rely on, whichever agent it models."""

import pytest

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import on_disk
from skill_lsp.lint.example import sample
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import load
from skill_lsp.resolver.reading.read import read
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.registry import STANDARD, TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import FaultKind


class Installer(Target):
    id = "installer"
    title = "The installer"
    schema = STANDARD.schema


class ForgivingInstaller(Installer):
    def cost_of(self, fault, usual, skill):
        return Cost("alters", "shorten it") if fault.kind == FaultKind.FIELD_TOO_LONG else usual


def skill_files(box, *targets):
    project = on_disk(box.project)
    return Workspace(Layout(Disk(), [project]), targets).files_in([project])


def loaded(box, target, text):
    (file,) = skill_files(box.write({"skills/tide-table/SKILL.md": text}), target)
    (assignment,) = file.assignments
    return load(target, assignment.candidate, Document(file.path, text), assignment.skill_set.env)


def test_an_installer_accepts_skills_and_runs_none(box):
    catalog = Catalog.of_one(loaded(box, Installer(), sample()))
    assert [(entry.name, entry.status, entry.command) for entry in catalog.entries] == [
        ("tide-table", "active", None)
    ]
    assert catalog.listing().lines == []
    turn = catalog.run("/tide-table")
    assert (turn.resolved, turn.skills, turn.notes) == (False, [], ["The installer does not run skills."])


def test_a_target_says_what_a_fault_costs(box):
    text = sample(description="x" * 2000)
    (strict,), (forgiving,) = (loaded(box, kind(), text).problems for kind in (Installer, ForgivingInstaller))
    assert strict.fault == forgiving.fault
    assert (strict.effect, forgiving.effect, forgiving.outcome) == ("rejects", "alters", "shorten it")


def test_a_target_cannot_replace_or_remove_problems(box):
    class Replacing(Installer):
        def identify(self, skill):
            skill.problems = []

    class Removing(Installer):
        def identify(self, skill):
            skill.problems.clear()

    for kind in Replacing, Removing:
        with pytest.raises(AttributeError):
            loaded(box, kind(), sample(description="x" * 2000))


def test_targets_that_parse_alike_have_equal_strategies():
    parsings = {target.parsing for target in TARGETS.values()}
    copies = {parsing._replace(fences=parsing.fences._replace()) for parsing in parsings}
    assert copies == parsings


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_loading_leaves_the_reading_as_it_was(box, monkeypatch, target):
    """Otherwise targets could not share one."""
    readings = []

    def recording_read(*arguments, **options):
        reading = read(*arguments, **options)
        readings.append((reading, repr(reading)))
        return reading

    monkeypatch.setattr("skill_lsp.resolver.load.read", recording_read)
    for header in 'name: ""\nuser-invocable: maybe', "name: other\nhooks: {}", "name: [a]\nmodel: sonet":
        loaded(box, target, f"---\n{header}\ndescription: Prints tides.\n---\nBody.\n")
    assert [repr(reading) for reading, _ in readings] == [before for _, before in readings]
    assert len(readings) == 3


def test_a_package_has_the_plugins_of_all_its_targets(box):
    box.write(
        {
            "sea/.claude-plugin/plugin.json": '{"name": "sea"}',
            "sea/gemini-extension.json": '{"name": "ocean", "version": "1"}',
            "sea/skills/tide-table/SKILL.md": sample(),
        }
    )
    (file,) = skill_files(box)
    folder = on_disk(box.path("sea"))
    assert Package(file.candidates, Disk()).plugins == [
        Plugin("sea", folder, f"{folder}/.claude-plugin/plugin.json", agents=(f"{folder}/agents",)),
        Plugin("ocean", folder, f"{folder}/gemini-extension.json"),
    ]
