import os

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from server.editor import skill

SHIP, DOCK = ".claude/skills/ship/SKILL.md", ".claude/skills/dock/SKILL.md"


def renamed(editor, name, text, new_name):
    """Carry out the rename on disk, as an editor that saves would."""
    edit = editor.ask("rename", **editor.open(name, text), new_name=new_name)
    steps = edit.document_changes or ()
    changes = edit.changes or {step.text_document.uri: step.edits for step in steps if hasattr(step, "edits")}
    editor.box.write(
        {editor.name_of(uri): editor.applied(editor.name_of(uri), changes[uri]) for uri in changes}
    )
    for step in steps:
        if isinstance(step, types.RenameFile):
            os.rename(editor.name_of(step.old_uri), editor.name_of(step.new_uri))
    return editor.box


def test_an_argument_is_renamed_where_the_agent_would_replace_it(editor):
    text = skill(
        "ship", "arguments: [port, day]", "To $po‸rt, $0, !`ping $port`. Not port, $portal or \\$port."
    )
    after = skill(
        "ship", "arguments: [quay, day]", "To $quay, $0, !`ping $quay`. Not port, $portal or \\$port."
    )
    assert renamed(editor, SHIP, text, "quay").read(SHIP) == after


@pytest.mark.parametrize(
    ("new_name", "complaint"),
    [
        ("day", "already an argument"),
        ("a b", "cannot name"),
        ("HOME", "already has `\\$HOME`"),
        ("true", "YAML"),
    ],
)
def test_an_argument_cannot_take_a_name_that_would_change_the_prompt(editor, new_name, complaint):
    with pytest.raises(JsonRpcException, match=complaint):
        renamed(editor, SHIP, skill("ship", "arguments: [po‸rt, day]", "To $port from $HOME."), new_name)


MENTIONS = """Run /{0}, then `/{0} now` or the `{0}` skill (/{0}).
See [it](../{0}/SKILL.md) and .claude/skills/{0}/go.sh, or "$CLAUDE_PROJECT_DIR"/.claude/skills/{0}/go.sh.

```
/{0} now
```
"""
UNRELATED = """A ship, /shipment, /ship-it, /ship/log, /ship.md,
src/ship/a.py, ../lib/ship/, $ship, @ship, a/ship.
https://x.test/ship and https://x.test/.claude/skills/ship/ and [a](/ship) and <a href="/ship">.
GET /ship, the /ship endpoint, `ls /ship`, !`/ship`.

```sh
/ship --now
```
"""


def test_a_skill_is_renamed_with_its_folder_and_mentions_and_nothing_else(editor):
    editor.write(
        {DOCK: skill("dock", body=MENTIONS.format("ship") + UNRELATED, description="Not for /ship.")}
    )
    editor.write({".claude/skills/ship/go.sh": ""})
    box = renamed(editor, SHIP, skill("sh‸ip", body="Call /ship again."), "sail")
    assert box.read(".claude/skills/sail/SKILL.md") == skill("sail", body="Call /sail again.")
    assert box.read(DOCK) == skill(
        "dock", body=MENTIONS.format("sail") + UNRELATED, description="Not for /sail."
    )
    assert not box.path(".claude/skills/ship").exists()


def test_a_skill_is_renamed_in_reference_files(editor):
    notes = "---\nname: ship\n---\nRun /{0}. See [it](../../{0}/SKILL.md), not [this](../ship/a.md).\n"
    others = {"README.md": "Run /ship.", ".claude/skills/dock/go.sh": "/ship"}
    editor.write({DOCK: skill("dock"), **others})
    editor.write({".claude/skills/dock/more/notes.md": notes.format("ship")})
    editor.write({".claude/skills/ship/notes.md": "---\nname: ship\n---\nRun /ship."})
    box = renamed(editor, SHIP, skill("sh‸ip"), "/sail")
    assert box.read(".claude/skills/dock/more/notes.md") == notes.format("sail")
    assert box.read(".claude/skills/sail/notes.md") == "---\nname: ship\n---\nRun /sail."
    assert {name: box.read(name) for name in others} == others


def test_a_skill_is_renamed_from_a_mention_but_a_shell_variable_is_not(editor):
    ship, dock, sail = (f".codex/skills/{name}/SKILL.md" for name in ("ship", "dock", "sail"))
    shell = skill("moor", body="Set `ship=1`, and print $ship.")
    editor.write({ship: skill('"ship"'), ".codex/skills/moor/SKILL.md": shell})
    box = renamed(editor, dock, skill("dock", body="Use $sh‸ip.\n\n```\n$ship\n```"), "sail")
    assert box.read(dock) == skill("dock", body="Use $sail.\n\n```\n$ship\n```")
    assert box.read(sail) == skill('"sail"')
    assert box.read(".codex/skills/moor/SKILL.md") == shell


def test_a_mention_follows_the_command_as_the_agent_spells_it(editor):
    ship, dock = (f".cmagent/skills/{name}/SKILL.md" for name in ("old-ship", "dock"))
    editor.write({dock: skill("dock", body="Run /old_ship.")})
    box = renamed(editor, ship, skill("old‸-ship", "user-invocable: true"), "new-ship")
    assert box.read(dock) == skill("dock", body="Run /new_ship.")


def test_a_command_file_is_renamed_as_a_file(editor):
    editor.write({".claude/commands/greet.md": "Say hello.\n"})
    box = renamed(editor, SHIP, skill("ship", body="First /gr‸eet."), "hail")
    assert box.read(".claude/commands/hail.md") == "Say hello.\n"
    assert box.read(SHIP) == skill("ship", body="First /hail.")


@pytest.mark.parametrize(
    ("new_name", "complaint"),
    [
        ("Big Ship", "lower-case"),
        ("../out", "lower-case"),
        ("", "empty"),
        ("dock", "already exists"),
        ("quay", "`Quay` already exists"),
        ("aux", "Windows reserves"),
        ("berth", "already called"),
        ("clear", "built-in command"),
    ],
)
def test_a_skill_cannot_take_an_invalid_or_taken_name(editor, new_name, complaint):
    editor.write({DOCK: skill("dock"), ".claude/commands/berth.md": "Berth.\n"})
    editor.write({".claude/skills/Quay/notes.txt": ""})
    with pytest.raises(JsonRpcException, match=complaint):
        renamed(editor, SHIP, skill("sh‸ip"), new_name)


def test_a_linked_skill_is_not_moved_from_under_its_link(editor):
    editor.write(
        {"library/ship/SKILL.md": skill("ship"), ".claude/skills/ship": {"symlink": "../../library/ship"}}
    )
    with pytest.raises(JsonRpcException, match="through a link"):
        renamed(editor, "library/ship/SKILL.md", skill("sh‸ip"), "sail")


def test_a_repository_that_is_one_skill_keeps_its_folder(editor):
    assert renamed(editor, "SKILL.md", skill("pro‸ject"), "sail").read("SKILL.md") == skill("sail")


def test_a_client_that_cannot_rename_folders_is_told(plain):
    ship, dock = (f".codex/skills/{name}/SKILL.md" for name in ("ship", "dock"))
    plain.write({dock: skill("dock", body="Use $ship, [here](../ship/SKILL.md).")})
    box = renamed(plain, ship, skill("sh‸ip"), "sail")
    assert (box.read(ship), box.read(dock)) == (
        skill("sail"),
        skill("dock", body="Use $sail, [here](../ship/SKILL.md)."),
    )
    assert "Rename `ship` yourself" in plain.client.messages[0].message


def test_prepare_marks_the_name_alone(editor):
    editor.write({DOCK: skill("dock")})
    assert (
        editor.marked(SHIP, editor.ask("prepareRename", **editor.open(SHIP, skill("ship", body="/do‸ck"))))
        == "dock"
    )
    assert editor.ask("prepareRename", **editor.show(SHIP, skill("ship", body="do‸ck"))) is None


def test_a_rename_does_not_write_through_a_link_that_leaves_the_project(editor):
    editor.box.write({"~/dock/SKILL.md": skill("dock", "", "Then run /ship.")})
    editor.box.write({".claude/skills/dock": {"symlink": str(editor.box.path("~/dock"))}})
    editor.open(DOCK, skill("dock", "", "Then run /ship."))
    with pytest.raises(JsonRpcException, match="leaves the project"):
        renamed(editor, SHIP, skill("sh‸ip"), "sail")
