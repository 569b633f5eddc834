import json
import os
import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from server.editor import skill

SHIP, DOCK = ".claude/skills/ship/SKILL.md", ".claude/skills/dock/SKILL.md"


def rename(editor, name, text, new_name):
    """The edits by file, and the moves."""
    edit = editor.ask("rename", **editor.open(name, text), new_name=new_name)
    steps = edit.document_changes or ()
    changes = edit.changes or {step.text_document.uri: step.edits for step in steps if hasattr(step, "edits")}
    for annotation in (edit.change_annotations or {}).values():
        assert annotation.needs_confirmation
    moves = [step for step in steps if isinstance(step, types.RenameFile)]
    return {editor.name_of(uri): edits for uri, edits in changes.items()}, moves


def is_doubtful(edit):
    return isinstance(edit, types.AnnotatedTextEdit)


def renamed(editor, name, text, new_name, *, confirm=False):
    """Carry out the rename on disk, as an editor that saves would."""
    changes, moves = rename(editor, name, text, new_name)
    for file, edits in changes.items():
        editor.box.write(
            {file: editor.applied(file, [one for one in edits if confirm or not is_doubtful(one)])}
        )
    for move in moves:
        os.rename(editor.name_of(move.old_uri), editor.name_of(move.new_uri))
    return editor.box


def marked(editor, files, name=SHIP, skill_name="ship"):
    """The files as they are now, with «» around what a rename changes and ‹› around what it only offers."""
    editor.write({file: re.sub("[«»‹›]", "", text) for file, text in files.items()})
    changes, _ = rename(editor, name, skill(f"‸{skill_name}"), "sail")
    result = {}
    for file in files:
        edits = changes.get(file, ())
        marks = [
            ("‹{}›" if is_doubtful(one) else "«{}»").format(editor.marked(file, one.range)) for one in edits
        ]
        result[file] = editor.applied(file, map(types.TextEdit, (one.range for one in edits), marks))
    return result


def test_an_argument_is_renamed_where_the_agent_would_replace_it(editor):
    text = skill(
        "ship", "arguments: [port, day]", "To $po‸rt, $0, !`ping $port`. Not port, $portal or \\$port."
    )
    after = skill(
        "ship", "arguments: [quay, day]", "To $quay, $0, !`ping $quay`. Not port, $portal or \\$port."
    )
    assert renamed(editor, SHIP, text, "quay").read(SHIP) == after


@pytest.mark.parametrize(
    ("hint", "after", "confirmed"),
    [
        ("[port] [day]", "[quay] [day]", None),
        ('"<port>... [--port] [portal]"', '"<quay>... [--port] [portal]"', None),
        ("port day", "quay day", None),
        ('"[port number]"', '"[port number]"', '"[quay number]"'),
    ],
)
def test_an_argument_is_renamed_in_the_hint(editor, hint, after, confirmed):
    text = skill("ship", f"arguments: [po‸rt, day]\nargument-hint: {hint}", "To $port.")
    for confirm, expected in ((False, after), (True, confirmed or after)):
        result = skill("ship", f"arguments: [quay, day]\nargument-hint: {expected}", "To $quay.")
        assert renamed(editor, SHIP, text, "quay", confirm=confirm).read(SHIP) == result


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


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("ship", "Use the «ship» skill, the **«ship»** skill, the skill `«ship»` and Skill(«ship»)."),
        ("ship", "The `«ship»` and `dock` skills. See the `«ship»`\nskill. [«ship»](../«ship»/SKILL.md)"),
        ("ship", "A ship skill. Run `‹ship›`, but not the `ship` package. Deploy to ‹/ship›."),
        ("ship", "## Related skills\n\n- **«ship»**: to send it\n- ship it"),
        ("ship", "Run ./ship/build.sh, and any ‹/ship›:* command."),
        ("tide-table", "See D:/work/skills/‹tide-table›/SKILL.md or /home/a/.claude/skills/«tide-table»."),
        ("new", "Give the ‹new› skill a name."),
        ("tmp", "Put logs in /tmp, or copy them to /tmp. Then run «/tmp»."),
        ("docs", "It is served at `/docs`. Read docs/api.md. See ‹/docs›, and the «/docs» command."),
        ("tide-table", "Then «/tide-table». It is served at ‹/tide-table›.\n```sh\n«/tide-table» now\n```"),
        ("tide-table", "For tides, see «tide-table». A ‹tide-table› format. My tide-table-2, tide-table.md"),
        ("tide-table", "Invoke «tide-table». `‹tide-table›` handles it, not the `tide-table` package."),
        ("tide-table", "用户：«/tide-table» github.com/port/tools/tree/main/skills/tide-table"),
        ("tide-table", "«/tide-table» user login\n\nThe /tide-table route."),
        ("tide-table", "find . -path '*/‹tide-table›/SKILL.md'"),
        ("tide-table", "~/.claude/skills/«tide-table»/go.sh, .claude\\skills\\«tide-table»\\go.sh"),
    ],
)
def test_prose_is_changed_if_certain_and_offered_if_doubtful(editor, name, body):
    files = {DOCK: skill("dock", body=body)}
    assert marked(editor, files, f".claude/skills/{name}/SKILL.md", name) == files


@pytest.mark.parametrize("fields", ["compatibility: [a]", "license: 'unclosed"])
def test_the_mentions_of_a_refused_skill_follow_too(editor, fields):
    dock, body = "lib/dock/SKILL.md", "Run /{0}, or the `{0}` skill."
    editor.write({"lib/ship/SKILL.md": skill("ship", fields), dock: skill("dock", body=body.format("ship"))})
    editor.choose_targets(["standard"])
    box = renamed(editor.indexed(), dock, skill("dock", body=body.format("ship").replace("/", "/‸")), "sail")
    assert box.read(dock) == skill("dock", body=body.format("sail"))
    assert box.read("lib/sail/SKILL.md") == skill("sail", fields)


def test_a_loose_skill_is_not_every_decorator_or_variable(editor):
    body = "Apply the `@guidance` decorator. Ask @guidance. Print $guidance. Use the «@guidance» skill."
    files = {"lib/dock/SKILL.md": skill("dock", body=body)}
    assert marked(editor, files, "lib/guidance/SKILL.md", "guidance") == files


def test_claude_codes_own_files_follow(editor):
    rules = ["Skill(«ship»)", "Skill(«ship» *)", "Skill(«ship»:*)", "Skill(shipment)", "Bash(ship *)"]
    settings = {"permissions": {"allow": rules}, "skillOverrides": {"«ship»": "on"}, "env": {"ship": "ship"}}
    files = {
        DOCK: skill("dock", "allowed-tools: Read Skill(«ship»)\nwhen_to_use: After «/ship»."),
        ".claude/settings.json": json.dumps(settings, ensure_ascii=False),
        ".claude/settings.local.json": '{"permissions": {"deny": ["Skill(«ship»)"]}}',
        ".claude/agents/pilot.md": "---\nname: ship\nskills: dock, «ship»\n---\nUse the «ship» skill.\n",
        ".claude/agents/crew/mate.md": "---\nskills:\n  - «ship»\ntools: Skill(«ship»)\n---\n",
        "CLAUDE.md": "Release with «/ship».",
    }
    assert marked(editor, files) == files


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        (".gemini", {".gemini/settings.json": '{"skills": {"disabled": ["«ship»"]}, "theme": "ship"}'}),
        (".github", {".github/copilot/settings.json": '{"disabledSkills": ["«ship»"]}'}),
        (".opencode", {"opencode.jsonc": '// ship\n{"permission": {"skill": {"«ship»": "deny"}}}'}),
        (".infer", {".infer/config.yaml": "agent:\n  skills:\n    disabled_skills: [«ship»]\n"}),
        (".codex", {".codex/skills/ship/agents/openai.yaml": "interface:\n  default_prompt: Try «$ship».\n"}),
        (".codex", {"AGENTS.md": "Release with «$ship»."}),
    ],
)
def test_other_agents_files_follow(editor, folder, files):
    assert marked(editor, files, f"{folder}/skills/ship/SKILL.md") == files


@pytest.mark.parametrize(("folder", "name"), [(".codex", "‹ship›"), ("../home/.codex", "«ship»")])
def test_the_users_own_settings_need_confirmation_unless_the_skill_is_theirs(start, folder, name):
    config = f'[mcp_servers.a]\nname = "ship"\n[[skills.config]]\nname = "{name}"\nenabled = true\n'
    files = {"../home/.codex/config.toml": config}
    assert marked(start(), files, f"{folder}/skills/ship/SKILL.md") == files


def test_a_plugins_skill_is_renamed_with_and_without_its_prefix(editor):
    text = "Run /port:{0} or /{0}, the `{0}` skill, the port:{0} skill, ${{CLAUDE_PLUGIN_ROOT}}/skills/{0}/a."
    files = {
        "port/.claude-plugin/plugin.json": '{{"name": "port", "skills": ["./skills/{0}"]}}',
        "port/skills/dock/SKILL.md": skill("dock", body=text),
        "port/agents/pilot.md": "---\nskills: [{0}, port:{0}]\n---\n",
        ".claude/settings.json": '{{"permissions": {{"allow": ["Skill(port:{0})", "Skill(bay:ship)"]}}}}',
        "bay/.claude-plugin/plugin.json": '{{"name": "bay"}}',
        "bay/skills/ship/SKILL.md": skill("ship", body="The `ship` skill, /bay:ship and /port:{0}."),
    }
    editor.write({name: text.format("ship") for name, text in files.items()})
    box = renamed(editor, "port/skills/ship/SKILL.md", skill("sh‸ip"), "sail")
    assert {name: box.read(name) for name in files} == {name: files[name].format("sail") for name in files}


def test_a_plugin_keeps_the_name_that_it_shares_with_its_skill(editor):
    files = {
        "ship/.claude-plugin/plugin.json": '{"name": "ship"}',
        "ship/skills/dock/SKILL.md": skill(
            "dock", "allowed-tools: Skill(ship:*)", "Run «/ship:ship», /ship:*."
        ),
        ".claude/settings.json": '{"permissions": {"allow": ["Skill(ship:*)", "Skill(«ship:ship»:*)"]}}',
    }
    assert marked(editor, files, "ship/skills/ship/SKILL.md") == files


def test_paths_follow_in_scripts_and_in_the_rest_of_the_project(editor):
    files = {
        ".claude/skills/ship/go.sh": 'cat .claude/skills/«ship»/a.txt "$(dirname "$0")/../«ship»" ship/log',
        ".claude/skills/ship/go.py": 'Path(".claude", "skills", "«ship»")\nimport ship\n',
        "Makefile": "go:\n\t./.claude/skills/«ship»/go.sh src/ship/go.sh\n",
        "README.md": "Run ‹/ship›, from [here](.claude/skills/«ship»/SKILL.md).",
        "docs/index.md": "[«ship»](../.claude/skills/«ship»/SKILL.md), [ship](https://example.com/ship)",
        "CHANGELOG.md": "Added .claude/skills/‹ship›.",
        "node_modules/a/README.md": ".claude/skills/ship/go.sh",
        "logo.png": "\0.claude/skills/ship/go.sh",
    }
    assert marked(editor, files) == files


def test_a_commands_file_name_is_certain_only_in_a_path_or_a_link(editor):
    text = "Write `‹notes.md›`. See [it](«notes.md») or .claude/commands/«notes.md»."
    files = {".claude/commands/dock.md": text}
    assert marked(editor, files, ".claude/commands/notes.md", "notes") == files


def test_a_copy_of_the_skill_keeps_the_references_that_are_nearer_to_it(editor):
    files = {
        "fr/skills/tide-table/SKILL.md": skill("tide-table", body="Run ~/.claude/skills/tide-table/go.sh"),
        "fr/README.md": "The tide-table skill is in skills/tide-table.",
        "en/README.md": "The «tide-table» skill is in skills/«tide-table».",
        "README.md": "The ‹tide-table› skill is in en/skills/«tide-table».",
    }
    assert marked(editor, files, "en/skills/tide-table/SKILL.md", "tide-table") == files


def test_a_link_to_the_whole_skills_folder_does_not_stop_a_rename(editor):
    editor.write({"skills/ship/SKILL.md": skill("ship"), ".claude/skills": {"symlink": "../skills"}})
    editor.write({"README.md": "skills/ship/SKILL.md .claude/skills/ship/SKILL.md"})
    box = renamed(editor, "skills/ship/SKILL.md", skill("sh‸ip"), "sail")
    assert box.read(".claude/skills/sail/SKILL.md") == skill("sail")
    assert box.read("README.md") == "skills/sail/SKILL.md .claude/skills/sail/SKILL.md"


def test_the_user_is_told_which_files_keep_the_old_name(editor):
    editor.write({DOCK: skill("dock", body="Run /ship."), "README.md": "Run /ship.", "a.txt": "shipment"})
    editor.write({".claude/skills/ship/notes.md": "A ship."})
    renamed(editor, SHIP, skill("sh‸ip"), "sail")
    (note,) = editor.client.messages
    assert note.message.startswith("`ship` is still in `README.md` and `.claude/skills/sail/notes.md`.")


def test_a_complete_rename_needs_no_message(editor):
    editor.write({DOCK: skill("dock", body="Run /ship.")})
    renamed(editor, SHIP, skill("sh‸ip"), "sail")
    assert not editor.client.messages


def test_a_client_that_cannot_confirm_gets_only_what_is_certain(plain):
    ship, dock = (f".codex/skills/{name}/SKILL.md" for name in ("ship", "dock"))
    files = {dock: skill("dock", body="Use «$ship», or `ship`.")}
    assert marked(plain, files, ship) == files
    assert f"`{dock}`" in plain.client.messages[-1].message


def test_the_doubtful_name_that_a_rename_starts_on_is_changed(editor):
    editor.write({SHIP: skill("ship")})
    box = renamed(editor, DOCK, skill("dock", body="First `sh‸ip`, then `ship`."), "sail")
    assert box.read(DOCK) == skill("dock", body="First `sail`, then `ship`.")


def test_references_are_the_places_that_a_rename_changes_or_offers(editor):
    editor.write({DOCK: skill("dock", "allowed-tools: Skill(ship)", MENTIONS.format("ship") + UNRELATED)})
    editor.write({"README.md": "Not yet.", ".claude/agents/pilot.md": "---\nskills: ship\n---\n"})
    editor.show("README.md", "Unsaved: run /ship, and /ship again.")
    changes, _ = rename(editor, SHIP, skill("sh‸ip"), "sail")
    context = types.ReferenceContext(include_declaration=True)
    found = editor.ask("references", **editor.show(SHIP, skill("sh‸ip")), context=context)
    edited = [types.Location(editor.uri(name), edit.range) for name in changes for edit in changes[name]]
    assert sorted(found, key=str) == sorted(edited, key=str)
    assert editor.places(found).count(("README.md", "/ship")) == 2
