"""Subagents and the skills that they name, in the editor."""

from server.editor import CURSOR, skill

PILOT, SHIP, TIDES = ".claude/agents/one.md", ".claude/skills/ship/SKILL.md", ".claude/skills/tides/SKILL.md"
CLOSED = "disable-model-invocation: true"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}', "skills/tides/SKILL.md": skill("tides")}


def pilot(fields=""):
    return f"---\nname: pilot\ndescription: Plans.\n{fields}\n---\nPlan.\n"


def test_a_subagents_finding_follows_edits_to_both_files(editor):
    editor.write({PILOT: pilot("skills: [tides]"), TIDES: skill("tides")}).indexed()
    editor.show(TIDES, skill("tides", CLOSED))
    editor.until(lambda: editor.spots(PILOT), [("uncallable-skill", "warning", "tides")])
    editor.show(PILOT, pilot("skills: [currents]"))
    editor.until(lambda: editor.spots(PILOT), [("unknown-skill", "warning", "currents")])
    editor.show(TIDES, skill("currents"))
    editor.until(lambda: editor.spots(PILOT), [])


def test_a_forks_finding_follows_its_subagent(editor):
    editor.write({TIDES: skill("tides")}).open(SHIP, skill("ship", "context: fork\nagent: pilot"))
    editor.until(lambda: editor.rules(SHIP), ["unknown-subagent"])
    editor.write({PILOT: pilot()})
    editor.until(lambda: editor.rules(SHIP), [])
    editor.show(PILOT, pilot().replace("pilot", "mate"))
    editor.until(lambda: editor.rules(SHIP), ["unknown-subagent"])


def test_subagents_are_offered_by_their_full_names(editor):
    editor.write(PLUGIN | {"agents/one.md": pilot()}).indexed()
    name, text = "skills/tides/SKILL.md", skill("tides", f"context: fork\nagent: pi{CURSOR}")
    assert {"kit:pilot", "Explore"} <= editor.completions(name, text).keys()
    assert "\nagent: kit:pilot\n" in editor.completed(name, text, "kit:pilot")


def test_open_skills_are_offered_in_a_rule(editor):
    editor.write(
        PLUGIN | {"skills/ship/SKILL.md": skill("ship"), "skills/a/SKILL.md": skill("a", CLOSED)}
    ).indexed()
    text = skill("ship", f"allowed-tools: Read Skill({CURSOR})")
    assert list(editor.completions("skills/ship/SKILL.md", text)) == ["kit:tides"]


def test_skills_are_offered_only_in_a_subagents_list(editor):
    editor.write({PILOT: pilot(), TIDES: skill("tides"), SHIP: skill("ship", CLOSED)}).indexed()
    for fields in (f"skills: [{CURSOR}]", f"skills:\n  - ti{CURSOR}", f"skills: other, {CURSOR}"):
        assert list(editor.completions(PILOT, pilot(fields))) == ["tides"]
    assert editor.completions(PILOT, pilot(f"tools: {CURSOR}")) == {}


def test_definitions_lead_both_ways(editor):
    editor.write({PILOT: pilot(), TIDES: skill("tides")}).indexed()
    where = editor.open(TIDES, skill("tides", f"context: fork\nagent: pi{CURSOR}lot"))
    (found,) = editor.ask("definition", **where)
    assert (editor.name_of(found.uri), editor.marked(PILOT, found.range)) == (PILOT, "pilot")
    (found,) = editor.ask("definition", **editor.open(PILOT, pilot(f"skills: [ti{CURSOR}des]")))
    assert (editor.name_of(found.uri), editor.marked(TIDES, found.range)) == (TIDES, "tides")


def test_the_preview_has_what_the_call_brings_in(editor):
    waiting = {".claude/skills/python/SKILL.md": skill("python", 'paths: "*.py"')}
    editor.write({PILOT: pilot("skills: tides"), TIDES: skill("tides"), "a.py": ""} | waiting)
    editor.open(SHIP, skill("ship", "context: fork\nagent: pilot", "Check @a.py."))
    turn = editor.indexed().command("resolve", uri=editor.uri(SHIP))["turn"]
    joined = [(one["name"], one["via"]) for one in turn["skills"]]
    assert joined == [("ship", "command"), ("tides", "preload"), ("python", "paths")]
    assert [path.rpartition("/")[2] for path in turn["attachments"]] == ["a.py"]
