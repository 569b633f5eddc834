import pytest
from pygls.exceptions import JsonRpcException
from server.editor import skill

from skill_lsp.api import TARGET_IDS

SHIP = ".claude/skills/ship/SKILL.md"
SAILS = skill("ship", "arguments: [port, day]\ncontext: fork", "Sail to $port on $day.")


def resolve(editor, name=SHIP, **query):
    return editor.command("resolve", uri=editor.uri(name), **query)


def test_resolve_gives_the_turn_that_run_gives(editor):
    editor.open(SHIP, SAILS)
    result = resolve(editor, arguments="Oslo Monday")
    assert (result["name"], result["target"], result["message"]) == (
        "ship",
        "claude-code",
        "/ship Oslo Monday",
    )
    assert result["turn"] == editor.box.run("claude-code", "/ship Oslo Monday")
    assert "".join(part["text"] for part in result["segments"]) == result["turn"]["skills"][0]["prompt"]
    assert result["catalogLine"].startswith("- ship: Does work.")


def test_resolve_sees_the_last_edit_and_keeps_an_empty_placeholder(editor):
    editor.open(SHIP, skill("ship"))
    editor.show(SHIP, SAILS)
    assert resolve(editor)["arguments"] == "port day"
    filled = [
        (part["source"], part["text"])
        for part in resolve(editor, arguments="Oslo")["segments"]
        if part["source"]
    ]
    assert filled == [("$port", "Oslo"), ("$day", "")]


def test_resolve_has_a_row_for_every_target(editor):
    editor.open(SHIP, SAILS)
    rows = {row["target"]: row for row in resolve(editor)["targets"]}
    assert len(rows) == len(TARGET_IDS)
    assert [target for target, row in rows.items() if row["chosen"]] == ["claude-code"]
    assert (rows["codex"]["command"], rows["codex"]["ignored"]) == ("$ship", ["arguments", "context"])


def test_a_row_says_what_a_skill_that_loads_has_lost(editor):
    editor.open(SHIP, skill("ship", "stray"))
    (row,) = [row for row in resolve(editor)["targets"] if row["chosen"]]
    assert row["status"] == "active"
    assert "none of its fields" in row["reason"]


def test_resolve_takes_a_target_that_rejects_the_file(editor):
    editor.open(SHIP, skill("ship", description="Use when: asked"))
    result = resolve(editor, target="copilot")
    assert (result["message"], result["segments"], result["turn"]["skills"]) == (None, [], [])


def test_resolve_picks_an_agent_that_expands_a_loose_skill(editor):
    editor.open("ship/SKILL.md", SAILS)
    assert resolve(editor, "ship/SKILL.md")["target"] == "claude-code"


def test_resolve_takes_a_command_file_to_an_agent_that_has_none(editor):
    editor.open(".claude/commands/greet.md", "Greet $ARGUMENTS.\n")
    assert resolve(editor, ".claude/commands/greet.md")["message"] == "/greet first second"
    result = resolve(editor, ".claude/commands/greet.md", target="codex")
    assert (len(result["targets"]), result["segments"]) == (len(TARGET_IDS), [])


def test_targets_says_which_were_chosen_and_why(editor):
    editor.write({SHIP: SAILS, "README.md": ""}).indexed()
    answer = editor.command("targets", uri=editor.uri(SHIP))
    assert answer["chosen"] == [{"target": "claude-code", "why": "in `.claude/skills`"}]
    assert {"target": "codex", "title": "Codex"} in answer["available"]
    assert editor.command("targets", uri=editor.uri("README.md"))["chosen"] == []
    assert resolve(editor, "README.md") is None


def test_targets_that_only_judge_a_library_are_not_chosen(editor):
    path = "skills/ship/SKILL.md"
    editor.write({path: SAILS}).indexed()
    answer = editor.command("targets", uri=editor.uri(path))
    assert [one["target"] for one in answer["chosen"]] == ["standard"]
    assert {"claude-code", "codex"} <= {one["target"] for one in answer["alsoJudging"]}


def test_a_new_skill_is_offered_the_projects_own_agent_first_and_then_the_common_ones(editor):
    editor.write({".cursor/skills/ship/SKILL.md": SAILS})
    places = editor.command("targets", folder=editor.box.project.as_uri())["forNewSkill"]
    assert places[0] == {"target": "cursor", "title": "Cursor", "folder": ".cursor/skills"}
    assert [place["target"] for place in places[1:3]] == ["standard", "claude-code"]


def test_new_skill_writes_a_file_and_never_over_another(editor):
    request = {"folder": editor.box.project.as_uri(), "name": "ship", "target": "claude-code"}
    assert editor.command("newSkill", **request) == {"uri": editor.uri(SHIP)}
    assert editor.box.check() == []
    with pytest.raises(JsonRpcException, match=f"`{SHIP}` already exists"):
        editor.command("newSkill", **request)


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ({"target": "codx"}, "Did you mean `codex`"),
        ({"target": "all"}, "one target"),
        ({"arguments": 3}, "string"),
    ],
)
def test_a_bad_query_is_explained(editor, query, complaint):
    editor.open(SHIP, SAILS)
    with pytest.raises(JsonRpcException, match=complaint):
        resolve(editor, **query)
