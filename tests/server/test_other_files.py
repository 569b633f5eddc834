"""Diagnostics follow every file that they depend on or are in: scripts, references and manifests."""

import subprocess
import sys

import pytest
from server.editor import skill

ONE, TWO = ".claude/skills/one/SKILL.md", ".claude/skills/two/SKILL.md"
HOOK = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ./tools/log.sh"
FAULTY = "policy:\n  allow_implicit_invokation: false\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no executable bit.")
def test_a_script_that_two_skills_run_is_followed(editor):
    def faults():
        return [[found.message.split(",")[0] for found in editor.diagnostics(name)] for name in (ONE, TWO)]

    editor.write({ONE: skill("one", HOOK), TWO: skill("two", HOOK), "tools/other.sh": ""})
    editor.until(faults, [["`./tools/log.sh` does not exist"]] * 2)
    editor.indexed().write({"tools/log.sh": "date\n"})
    editor.until(faults, [["`./tools/log.sh` is not executable"]] * 2)
    editor.box.path("tools/log.sh").chmod(0o755)
    editor.report(["tools/log.sh"])
    editor.until(faults, [[], []])
    editor.delete("tools/log.sh")
    editor.until(faults, [["`./tools/log.sh` does not exist"]] * 2)


def test_a_reference_is_followed_on_disk_and_unsaved(editor):
    notes = ".claude/skills/one/notes.md"
    editor.write({ONE: skill("one", body="See [it](notes.md#tides)."), notes: "# Waves\n"})
    editor.until(lambda: editor.rules(ONE), ["broken-anchor"])
    editor.indexed().show(notes, "# Tides\n")
    editor.until(lambda: editor.rules(ONE), [])
    editor.close(notes)
    editor.until(lambda: editor.rules(ONE), ["broken-anchor"])
    editor.write({notes: "# Tides\n"})
    editor.until(lambda: editor.rules(ONE), [])


def test_a_manifest_is_followed_on_disk_and_unsaved(editor):
    name, manifest = "kit/skills/one/SKILL.md", "kit/.claude-plugin/plugin.json"

    def command():
        return editor.indexed().command("resolve", uri=editor.uri(name), target="claude-code")["message"]

    editor.write({name: skill("one")})
    assert command() == "/one"
    editor.write({manifest: '{"name": "kit"}'})
    assert command() == "/kit:one"
    editor.show(manifest, '{"name": "box"}')
    assert command() == "/box:one"
    editor.show(manifest, "{")
    editor.until(lambda: editor.rules(manifest), ["malformed-agent-config"])
    editor.close(manifest)
    editor.until(lambda: editor.rules(manifest), [])
    editor.delete(manifest)
    assert command() == "/one"


def test_a_file_that_two_skills_share_shows_each_finding_once(editor):
    links = [f".codex/skills/{name}/agents/openai.yaml" for name in ("one", "two")]
    editor.write({f".codex/skills/{name}/SKILL.md": skill(name) for name in ("one", "two")})
    editor.write({"shared.yaml": FAULTY} | {link: {"symlink": "../../../../shared.yaml"} for link in links})
    editor.until(lambda: list(map(editor.rules, links)), [["misspelt-field"]] * 2)
    editor.show("shared.yaml", FAULTY)
    assert editor.rules("shared.yaml") == ["misspelt-field"]
    assert list(map(editor.rules, links)) == [[], []]
    editor.show("shared.yaml", "policy: {}\n")
    assert editor.rules("shared.yaml") == []
    editor.close("shared.yaml")
    editor.delete(".codex/skills/one")
    editor.until(lambda: list(map(editor.rules, links)), [[], ["misspelt-field"]])


def test_a_comment_in_the_skill_reaches_its_other_file_at_once(editor):
    name, companion = ".codex/skills/one/SKILL.md", ".codex/skills/one/agents/openai.yaml"
    editor.write({name: skill("one"), companion: FAULTY})
    editor.until(lambda: editor.rules(companion), ["misspelt-field"])
    editor.show(name, skill("one", "# skill-lsp: ignore-file[misspelt-field]"))
    editor.until(lambda: editor.rules(companion), [])


def test_an_open_reference_brings_in_a_skill_from_outside_the_workspace(editor):
    name, notes = f"../elsewhere/{ONE}", "../elsewhere/.claude/skills/one/notes.md"
    editor.box.write({name: skill("one", body="See [it](notes.md#tides)."), notes: "# Tides\n"})
    editor.indexed().show(notes, "# Waves\n")
    editor.until(lambda: editor.rules(name), ["broken-anchor"])


def test_a_linked_manifest_is_followed_at_its_real_path(editor):
    name, link = ".codex/skills/kit/one/SKILL.md", ".codex/skills/kit/.codex-plugin/plugin.json"
    editor.write(
        {name: skill("one"), "kit.json": '{"name": "kit"}', link: {"symlink": "../../../../kit.json"}}
    )
    assert editor.indexed().command("resolve", uri=editor.uri(name))["name"] == "kit:one"
    editor.show("kit.json", '{"name": "box"}')
    assert editor.indexed().command("resolve", uri=editor.uri(name))["name"] == "box:one"


def test_a_dead_link_shows_in_the_reference_and_is_fixed_there(editor):
    notes, moved = ".claude/skills/one/notes.md", ".claude/skills/one/guides/north.md"
    editor.write({ONE: skill("one", body="See [it](notes.md)."), notes: "[North](north.md)\n", moved: "N\n"})
    editor.until(lambda: editor.rules(notes), ["broken-reference-link"])
    assert editor.rules(ONE) == []
    editor.indexed().show(notes, "[North](guides/north.md)\n")
    editor.until(lambda: editor.rules(notes), [])
    editor.delete(moved)
    editor.until(lambda: editor.rules(notes), ["broken-reference-link"])


def test_a_scripts_faults_show_in_it_and_follow_the_skill(editor):
    script = ".claude/skills/one/scripts/x.sh"
    editor.write({ONE: skill("one", body="Run `sh scripts/x.sh`."), "other.txt": ""})
    editor.until(lambda: editor.rules(ONE), [])
    editor.indexed().write({script: "date\r\n"})
    editor.until(lambda: editor.rules(script), ["unrunnable-script"])
    editor.write({script: "cat $CLAUDE_SKILL_DIR/a\r\n"})
    editor.until(lambda: sorted(editor.rules(script)), ["unexpanded-variable", "unrunnable-script"])
    editor.show(ONE, skill("one", body="List the tides."))
    editor.until(lambda: editor.rules(script), ["unexpanded-variable"])
    editor.show(script, "date\n")
    editor.until(lambda: editor.rules(script), [])


def test_a_named_file_is_missing_until_it_is_made(editor):
    editor.write({ONE: skill("one", body="See `references/x.md`.")})
    editor.until(lambda: editor.rules(ONE), ["missing-resource"])
    editor.indexed().write({".claude/skills/one/references/x.md": "X\n"})
    editor.until(lambda: editor.rules(ONE), [])


def test_an_edit_to_one_copy_shows_in_both(editor):
    copy, text = ".codex/skills/one/SKILL.md", skill("one", body="Read the gauge.")
    editor.write({ONE: text, copy: text})
    editor.indexed().show(ONE, text + "Add the surge.\n")
    editor.until(lambda: [editor.rules(ONE), editor.rules(copy)], [["drifted-copy"]] * 2)
    editor.close(ONE)
    editor.until(lambda: [editor.rules(ONE), editor.rules(copy)], [[], []])


def test_the_mode_in_git_is_followed(editor):
    script = ".claude/skills/one/x.sh"
    editor.box.write({ONE: skill("one", body="Run `./x.sh`."), script: "#!/bin/sh\n"})
    editor.box.path(script).chmod(0o755)
    for command in (["init", "-q"], ["add", "--chmod=-x", "."]):
        subprocess.run(["git", *command], check=True)
    editor.report([ONE, script])
    editor.until(lambda: editor.rules(ONE), ["script-not-executable"])
    editor.indexed()
    subprocess.run(["git", "update-index", "--chmod=+x", script], check=True)
    editor.until(lambda: editor.rules(ONE), [])
