import shutil

import pytest
from lsprotocol import types
from server.editor import skill

SHIP = ".claude/skills/ship/SKILL.md"
ONE, TWO = ".agents/skills/one/SKILL.md", ".agents/skills/nested/one/SKILL.md"
BAD_GLOB = skill("ship", "paths: src/[a")


def test_they_follow_unsaved_text_and_return_to_the_disk_on_close(editor):
    editor.open(SHIP, skill("ship"))
    assert editor.spots(SHIP) == []
    assert editor.uri(SHIP) in editor.client.diagnostics
    editor.show(SHIP, BAD_GLOB)
    assert editor.spots(SHIP) == [("invalid-glob", "error", "src/[a")]
    editor.close(SHIP)
    editor.until(lambda: editor.spots(SHIP), [])


def test_a_file_that_is_not_saved_yet_is_checked_until_it_is_closed(editor):
    editor.show(SHIP, BAD_GLOB)
    assert editor.rules(SHIP) == ["invalid-glob"]
    editor.indexed().close(SHIP)
    editor.until(lambda: editor.rules(SHIP), [])


def test_saving_a_new_file_can_make_an_agents_folder(editor):
    new = ".codex/skills/new/SKILL.md"
    editor.write({ONE: skill("one", "context: fork")}).show(new, skill("new"))
    editor.indexed().write({new: skill("new")})
    editor.until(lambda: ("ignored-field", "warning", "context") in editor.spots(ONE))


def test_a_collision_appears_and_clears_in_both_files(editor):
    other = ".codex/skills/other/SKILL.md"
    mine = ".codex/skills/mine/SKILL.md"
    editor.write({other: skill("other")}).open(mine, skill("mine"))
    editor.indexed().show(mine, skill("other", body="Differs."))
    (collision,) = [found for found in editor.diagnostics(mine) if found.code == "name-collision"]
    assert editor.places(note.location for note in collision.related_information) == [(other, "other")]
    editor.until(lambda: editor.rules(other), ["name-collision"])
    editor.show(mine, skill("mine"))
    assert editor.rules(mine) == []
    editor.until(lambda: editor.rules(other), [])


def test_the_first_diagnostics_of_a_file_know_its_neighbours(editor):
    editor.box.write({TWO: skill("one", body="Differs.")})
    editor.open(ONE, skill("one"))
    assert editor.rules(ONE) == ["name-collision"]


def test_an_ignored_field_is_faded(editor):
    name = ".codex/skills/ship/SKILL.md"
    editor.open(name, skill("ship", "context: fork"))
    (found,) = editor.diagnostics(name)
    assert (found.code, found.source, list(found.tags)) == ("ignored-field", "skill-lsp", [1])


def test_a_field_that_another_target_honours_is_not_faded(editor):
    editor.choose_targets(["claude-code", "codex"])
    editor.open(SHIP, skill("ship", "context: fork"))
    assert [(found.code, found.tags) for found in editor.diagnostics(SHIP)] == [("ignored-field", None)]


def test_other_markdown_gets_nothing(editor):
    where = editor.open("README.md", skill("Not A Skill", "paths: [‸", "$ARGUMENTS"))
    editor.indexed()
    assert editor.ask("hover", **where) is None
    assert editor.ask("completion", **where) is None
    assert editor.uri("README.md") not in editor.client.diagnostics


def test_closed_files_are_followed_as_they_come_change_move_and_go(editor):
    editor.indexed().write({SHIP: BAD_GLOB})
    editor.until(lambda: editor.rules(SHIP), ["invalid-glob"])
    editor.write({SHIP: skill("ship", "shell: fish")})
    editor.until(lambda: editor.rules(SHIP), ["invalid-value"])
    moved = SHIP.replace("ship", "sail")
    editor.box.path(SHIP).parent.rename(editor.box.path(moved).parent)
    editor.report([".claude/skills/ship", ".claude/skills/sail"])
    editor.until(lambda: (editor.rules(SHIP), "invalid-value" in editor.rules(moved)), ([], True))
    shutil.rmtree(editor.box.path(".claude"))
    editor.report([".claude"], types.FileChangeType.Deleted)
    editor.until(lambda: editor.rules(moved), [])


def test_a_link_is_dead_only_while_its_file_is_missing(editor):
    script = ".claude/skills/ship/scripts/go.py"
    editor.write({SHIP: skill("ship", body="Run [it](scripts/go.py)."), script.replace("go", "stop"): ""})
    editor.until(lambda: [marked for *_, marked in editor.spots(SHIP)], ["scripts/go.py"])
    editor.write({script: ""})
    editor.until(lambda: editor.spots(SHIP), [])
    editor.delete(script)
    editor.until(lambda: len(editor.spots(SHIP)), 1)


def test_the_config_applies_as_it_is_typed_and_has_its_own_errors(editor):
    editor.write({SHIP: BAD_GLOB}).open("skill-lsp.toml", "")
    editor.until(lambda: editor.rules(SHIP), ["invalid-glob"])
    editor.show("skill-lsp.toml", '[rules]\ninvalid-glob = "off"\n')
    editor.until(lambda: editor.rules(SHIP), [])
    editor.show("skill-lsp.toml", 'targets = ["claude"]\n')
    assert editor.spots("skill-lsp.toml") == [("invalid-config", "error", "claude")]
    editor.until(lambda: editor.rules(SHIP), ["invalid-glob"])
    editor.close("skill-lsp.toml")
    editor.until(lambda: editor.rules("skill-lsp.toml"), [])


def test_the_baseline_hides_what_it_has_accepted(editor):
    editor.open(SHIP, BAD_GLOB)
    editor.indexed().box.cli("check", "--write-baseline")
    editor.report(["skill-lsp-baseline.json"])
    editor.until(lambda: editor.rules(SHIP), [])
    editor.show(SHIP, skill("ship", "paths: src/[a\nshell: fish"))
    assert editor.rules(SHIP) == ["invalid-value"]
    editor.write({"skill-lsp-baseline.json": "{"})
    editor.until(lambda: editor.rules("skill-lsp-baseline.json"), ["invalid-baseline"])


def test_a_companion_file_gets_its_own_findings(editor):
    companion = ".codex/skills/ship/agents/openai.yaml"
    editor.write({".codex/skills/ship/SKILL.md": skill("ship")}).open(companion, "policy: {}\n")
    editor.indexed().show(companion, "policy: [unclosed\n")
    assert editor.rules(companion)
    editor.show(companion, "policy: {}\n")
    assert editor.rules(companion) == []


def test_the_editor_can_choose_the_targets(editor):
    editor.open(SHIP, skill("ship", "context: fork"))
    editor.choose_targets(["codex"])
    editor.until(lambda: editor.rules(SHIP), ["ignored-field"])
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"targets": []}))
    assert editor.indexed().rules(SHIP) == ["ignored-field"]
    editor.choose_targets(["codx"])
    editor.until(lambda: editor.rules(SHIP), [])
    assert "Did you mean `codex`?" in editor.client.messages[0].message


def test_each_workspace_folder_is_a_project_of_its_own(editor):
    second = f"../second/{SHIP}"
    editor.write({SHIP: skill("ship"), second: BAD_GLOB})
    editor.change_folders(added=[editor.box.project.parent / "second"])
    editor.until(lambda: editor.rules(second), ["invalid-glob"])
    assert editor.rules(SHIP) == []
    editor.change_folders(removed=[editor.box.project.parent / "second"])
    editor.until(lambda: editor.rules(second), [])


def test_a_file_outside_the_workspace_is_checked_while_it_is_open(editor):
    outside = f"../elsewhere/{SHIP}"
    editor.box.write({outside: BAD_GLOB})
    editor.indexed().show(outside, BAD_GLOB)
    assert editor.rules(outside) == ["invalid-glob"]
    editor.indexed().close(outside)
    editor.until(lambda: editor.rules(outside), [])


def test_a_skill_that_is_opened_through_a_link_is_one_skill(editor):
    editor.write(
        {"library/ship/SKILL.md": skill("ship"), ".claude/skills/ship": {"symlink": "../../library/ship"}}
    )
    editor.indexed().show(SHIP, BAD_GLOB)
    assert "invalid-glob" in editor.rules(SHIP)
    assert "name-collision" not in editor.rules(SHIP)


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ("\ufeff" + skill("ship"), skill("ship")),
        (skill("ship", body="Caf\udce9."), skill("ship", body="Caf\ufffd.")),
        (skill("ship", body="Caf\udce9."), skill("ship", body="Café.")),
    ],
    ids=["a hidden BOM", "a replaced byte", "another encoding"],
)
def test_what_the_editor_hides_is_still_reported(editor, saved, shown):
    name = ".codex/skills/ship/SKILL.md"
    editor.choose_targets(["all"])
    editor.write({name: saved}).show(name, shown)
    expected = [finding["rule"] for finding in editor.box.check("--target", "all")]
    assert {"byte-order-mark", "not-utf8"} & set(expected)
    assert editor.rules(name) == expected
    editor.write({name: shown})
    assert editor.rules(name) == [finding["rule"] for finding in editor.box.check("--target", "all")]


def test_a_large_library_gets_every_collision_and_shows_progress(start, box):
    names = [f".codex/skills/skill-{number}/SKILL.md" for number in range(600)]
    box.write({name: skill(f"skill-{number}") for number, name in enumerate(names)})
    box.write({"skill-lsp.toml": '[rules]\ncatalog-over-budget = "off"\n'})
    editor = start()
    editor.show(names[0], skill("skill-599", "context: fork"))
    assert "ignored-field" in editor.rules(names[0])
    editor.until(lambda: ["name-collision" in editor.rules(names[at]) for at in (0, 599)], [True, True])
    editor.show(names[0], skill("skill-300"))
    (collision,) = [found for found in editor.diagnostics(names[0]) if found.code == "name-collision"]
    assert "skill-300" in collision.message
    editor.until(lambda: [editor.rules(names[at]) for at in (300, 599)], [["name-collision"], []])
    editor.show(names[0], skill("skill-0"))
    assert editor.rules(names[0]) == []
    editor.write({"../unrelated/notes.md": ""}).indexed()
    (reports,) = editor.client.progress_reports.values()
    assert (reports[0].kind, reports[-1].kind) == ("begin", "end")
    assert [registration.method for registration in editor.registrations] == [
        "workspace/didChangeWatchedFiles"
    ]


def test_among_many_skills_collisions_come_at_once_and_the_budget_after_a_pause(editor):
    editor.write({".claude/settings.json": '{"model": "claude-sonnet-4-5", "disableBundledSkills": true}'})
    names = [f".claude/skills/s{number}/SKILL.md" for number in range(510)]
    editor.write({name: skill(f"s{number}", description="Go on.") for number, name in enumerate(names)})
    editor.indexed().show(names[0], skill("s1", description="Go on."))
    assert "name-collision" in editor.rules(names[0])
    editor.until(lambda: "name-collision" in editor.rules(names[1]))
    editor.show(names[0], skill("s0", description="Goes far. " * 140))
    assert "name-collision" not in editor.rules(names[0])
    editor.until(lambda: "catalog-over-budget" in editor.rules(names[0]))
    editor.show(names[0], skill("s0", description="Go on."))
    editor.until(lambda: "catalog-over-budget" in editor.rules(names[0]), False)


def test_changes_are_found_with_no_watcher_and_in_the_home_folder(start, box):
    box.write({SHIP: skill("ship")})
    editor = start(types.ClientCapabilities()).indexed()
    box.write({f"~/{SHIP}": skill("ship", body="Differs.")})
    editor.until(lambda: editor.rules(SHIP), ["name-collision"])
    box.write({SHIP: BAD_GLOB})
    editor.until(lambda: "invalid-glob" in editor.rules(SHIP))
