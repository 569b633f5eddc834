"""A tab whose file is gone counts as a skill only if it holds unsaved work."""

import pytest
from lsprotocol import types
from server.editor import skill

MINE, TWIN = ".codex/skills/mine/SKILL.md", ".codex/skills/twin/SKILL.md"
TEXT = skill("mine", body="Differs.")


def collides(editor):
    """An edit is always answered, so this needs no waiting."""
    editor.indexed().show(MINE, skill("mine"))
    return "name-collision" in editor.rules(MINE)


@pytest.fixture
def twins(editor):
    editor.write({TWIN: TEXT}).open(MINE, skill("mine"))
    editor.show(TWIN, TEXT)
    assert collides(editor)
    return editor


@pytest.mark.parametrize("deleted", [TWIN, ".codex/skills/twin"])
def test_an_unmodified_tab_of_a_deleted_file_is_no_skill(twins, deleted):
    twins.delete(deleted)
    twins.until(lambda: (twins.rules(MINE), twins.rules(TWIN)), ([], []))
    twins.write({TWIN: TEXT})
    twins.until(lambda: (twins.rules(MINE), twins.rules(TWIN)), (["name-collision"], ["name-collision"]))


def test_a_moved_skill_does_not_collide_with_its_old_tab(editor):
    editor.open(MINE, skill("mine"))
    editor.indexed().box.path(MINE).parent.rename(editor.box.path(TWIN).parent)
    editor.report([".codex/skills/mine", ".codex/skills/twin"])
    assert editor.places(one.location for one in editor.ask("workspace/symbol", query="")) == [(TWIN, "mine")]


def test_it_needs_no_event(start, box):
    box.write({MINE: skill("mine"), TWIN: TEXT})
    editor = start(types.ClientCapabilities())
    editor.show(TWIN, TEXT)
    assert collides(editor)
    box.path(TWIN).unlink()
    editor.until(lambda: editor.rules(MINE), [])


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ("\ufeff" + TEXT, TEXT),
        (TEXT.replace("\n", "\r\n", 2), TEXT),
        (TEXT.rstrip(), TEXT),
        (TEXT + "\udce9", TEXT + "é"),
    ],
    ids=["a BOM", "mixed line endings", "no final line ending", "another encoding"],
)
def test_what_the_editor_normalises_is_no_modification(editor, saved, shown):
    editor.write({MINE: skill("mine"), TWIN: saved}).show(TWIN, shown)
    editor.indexed().delete(TWIN)
    assert not collides(editor)


def test_a_tab_that_was_not_reloaded_is_unmodified(twins):
    twins.write({TWIN: TEXT + "More.\n"}).indexed().delete(TWIN)
    assert not collides(twins)


def test_saved_edits_are_no_modification(twins):
    twins.show(TWIN, TEXT + "More.\n")
    twins.write({TWIN: TEXT + "More.\n"}).indexed().delete(TWIN)
    assert not collides(twins)


def test_edits_count_whether_they_come_before_or_after(twins):
    twins.show(TWIN, TEXT + "More.\n")
    twins.indexed().delete(TWIN)
    assert collides(twins)
    twins.show(TWIN, TEXT)
    assert not collides(twins)
    twins.show(TWIN, TEXT + "Other.\n")
    assert collides(twins)


def test_a_file_that_was_never_saved_counts(editor):
    editor.write({MINE: skill("mine")}).show(TWIN, TEXT)
    editor.report([TWIN], types.FileChangeType.Deleted)
    assert collides(editor)


def test_an_open_file_that_is_deleted_breaks_the_link_to_it(editor):
    notes = ".codex/skills/mine/notes.md"
    editor.write({MINE: skill("mine", body="See [it](notes.md).")}).open(notes, "Notes.\n")
    editor.indexed().delete(notes)
    editor.until(lambda: editor.rules(MINE), ["broken-link"])
