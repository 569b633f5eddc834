"""Diagnostics, fixes, completion and hover in plugins' manifests and marketplaces."""

import json

import pytest
from lsprotocol import types
from server.editor import skill

MANIFEST, MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
HOOKS = "hooks/hooks.json"
PLUGIN = {MANIFEST: '{"name": "kit"}', **{f"skills/{name}/SKILL.md": skill(name) for name in ("one", "two")}}


def actions(editor, name):
    context = types.CodeActionContext([])
    document = types.TextDocumentIdentifier(editor.uri(name))
    found = editor.ask("codeAction", text_document=document, range=editor.whole(name), context=context)
    return {one.title: editor.applied(name, one.edit.changes[document.uri]) for one in found}


@pytest.mark.parametrize("files", [PLUGIN, {MANIFEST: PLUGIN[MANIFEST]}], ids=["skills", "no skill"])
def test_an_unsaved_fault_shows_once_in_the_manifest_and_goes_again(editor, files):
    editor.write(files).indexed().show(MANIFEST, '{"name": "kit", "version": 1}')
    editor.until(lambda: editor.spots(MANIFEST), [("wrong-type", "error", "1")])
    editor.close(MANIFEST)
    editor.until(lambda: editor.spots(MANIFEST), [])


def test_a_closed_marketplace_follows_the_files_that_it_names(editor):
    entry = {"name": "kit", "source": "./kit", "skills": "./more"}
    listed = json.dumps({"name": "quay", "owner": {"name": "Pilots"}, "plugins": [entry]})
    editor.write({MARKETPLACE: listed})
    editor.until(lambda: editor.spots(MARKETPLACE), [("broken-plugin-path", "error", '"./kit"')])
    editor.indexed().write({"kit/README.md": "Kit\n"})
    editor.until(lambda: editor.spots(MARKETPLACE), [("broken-plugin-path", "error", '"./more"')])
    editor.indexed().write({"kit/more/one/SKILL.md": skill("one")})
    editor.until(lambda: editor.spots(MARKETPLACE), [])


def test_a_manifest_has_quick_fixes_and_can_be_silenced(editor):
    editor.write(PLUGIN).indexed().show(MANIFEST, '{"name": "kit", "skills": "skills"}')
    editor.until(lambda: editor.rules(MANIFEST), ["broken-plugin-path"])
    offered = actions(editor, MANIFEST)
    fixed = '{"name": "kit", "skills": "./skills"}'
    assert offered["Change to `./skills`"] == offered["Apply all of skill-lsp's safe fixes"] == fixed
    editor.show(MANIFEST, offered["Ignore broken-plugin-path here"])
    editor.until(lambda: editor.rules(MANIFEST), [])


def test_settings_have_quick_fixes(editor):
    name = ".claude/settings.json"
    editor.write({".claude/skills/one/SKILL.md": skill("one")}).open(name, '{"model": "opus",}')
    editor.until(lambda: editor.indexed().rules(name), ["malformed-agent-config"])
    assert actions(editor, name)["Remove the comma"] == '{"model": "opus"}'


@pytest.mark.parametrize(
    ("name", "typed", "label", "completed"),
    [
        (MANIFEST, '{"name": "kit", ‸}', "skills", '{"name": "kit", "skills": []}'),
        (MANIFEST, '{\n"ver‸"\n"name": "kit"}', "version", '{\n"version": "",\n"name": "kit"}'),
        (MANIFEST, '{"name": "kit", "ver‸": "1"}', "version", '{"name": "kit", "version": "1"}'),
        (MANIFEST, '{"name": "kit", "author": {"‸', "email", '{"name": "kit", "author": {"email": ""'),
        (MANIFEST, '{"skills": ["./skills/‸"]}', "./skills/one", '{"skills": ["./skills/one"]}'),
        (MARKETPLACE, '{"plugins": [{}, {"strict": ‸}]}', "false", '{"plugins": [{}, {"strict": false}]}'),
        (HOOKS, '{"hooks": {"Pre‸"}}', "PreToolUse", '{"hooks": {"PreToolUse": []}}'),
        (
            HOOKS,
            '{"hooks": {"Stop": [{"hooks": [{"type": "‸"}]}]}}',
            "http",
            '{"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}',
        ),
        ("gemini-extension.json", "{‸}", "version", '{"version": ""}'),
    ],
)
def test_completion_follows_the_schema_in_half_typed_json(editor, name, typed, label, completed):
    assert editor.write(PLUGIN).completed(name, typed, label) == completed


def test_completion_leaves_out_the_keys_that_are_there(editor):
    offered = editor.write(PLUGIN).completions(MANIFEST, '{"version": "1", ‸ "skills": []}')
    assert next(iter(offered)) == "name"
    assert not {"version", "skills"} & offered.keys()


def test_hover_says_what_a_key_means_to_the_agent_whose_file_it_is(editor):
    text = '{"name": "kit", "ski‸lls": "./skills"}'
    assert "They add to `skills/`" in editor.write(PLUGIN).hover(MANIFEST, text)
    assert "in place of `skills/`" in editor.hover(".codex-plugin/plugin.json", text)
    assert editor.hover("package.json", text) is None


@pytest.mark.parametrize(
    ("name", "typed", "opens"),
    [
        (MANIFEST, '{"‸"}', True),
        (MANIFEST, '{"skills": "./‸"}', True),
        (MANIFEST, '{"name"‸}', False),
        (MANIFEST, "{‸}", False),
        (MANIFEST, '{"name": "kit", ‸}', False),
        (".claude/skills/one/SKILL.md", skill("one", 'context: "‸'), False),
    ],
)
def test_a_list_opens_by_itself_only_inside_a_manifests_string(editor, name, typed, opens):
    last = typed.partition("‸")[0][-1]
    assert last in editor.offered.completion_provider.trigger_characters
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, last)
    answer = editor.ask("completion", **editor.write(PLUGIN).show(name, typed), context=context)
    assert bool(answer.items) is opens
