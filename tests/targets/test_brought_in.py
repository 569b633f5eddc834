"""What comes along with a turn: attached files, preloaded skills and skills that wait for a file."""

import pytest

from skill_lsp.lint.example import sample

MAIN = ".claude/skills/main/SKILL.md"
FILES = {"notes.txt": "the text", "my file.txt": "", "src/a.py": "", ".claude/skills/main/ref.md": ""}
FORK = "context: fork\nagent: pilot"


def main(body="Go.", fields=""):
    return {MAIN: sample(fields, body, name="main")}


def other(name, fields="", body="Go."):
    return {f".claude/skills/{name}/SKILL.md": sample(fields, body, name=name, description="Helps.")}


def pilot(skills):
    return {".claude/agents/one.md": f"---\nname: pilot\ndescription: Plans.\nskills: {skills}\n---\n"}


def attached(box, message="/main", target="claude-code"):
    top = box.project.as_posix()
    return [path.removeprefix(f"{top}/") for path in box.run(target, message)["attachments"]]


def joined(turn):
    return [(skill["name"], skill["via"]) for skill in turn["skills"]]


@pytest.mark.parametrize(
    ("body", "in_claude_code", "in_opencode"),
    [
        ("See @notes.txt, and @./notes.txt.", ["notes.txt"], ["notes.txt"]),
        ("```\n@notes.txt\n```", ["notes.txt"], ["notes.txt"]),
        ("Is it in @notes.txt?", ["notes.txt"], []),
        ("See @notes.txt#L1", ["notes.txt"], []),
        ('See @"my file.txt"', ["my file.txt"], []),
        ("See @${CLAUDE_SKILL_DIR}/ref.md", [".claude/skills/main/ref.md"], []),
        ("-@notes.txt", [], ["notes.txt"]),
        ("`@notes.txt` (@notes.txt) me@notes.txt @ref.md @src @gone.txt", [], []),
    ],
)
def test_mentions_in_a_body(box, body, in_claude_code, in_opencode):
    box.write(FILES | main(body))
    assert (attached(box), attached(box, target="opencode")) == (in_claude_code, in_opencode)


def test_a_mention_made_of_an_argument_and_one_in_the_message(box):
    box.write(FILES | main("See @$0") | {"src/CLAUDE.md": ""})
    assert attached(box, "/main notes.txt @src/a.py") == ["notes.txt"]
    assert attached(box, "Fix @src/a.py") == ["src/a.py", "src/CLAUDE.md"]


def test_the_text_of_a_file_is_never_shown(box):
    box.write(FILES | main("See @notes.txt"))
    shown = box.cli("run", "/main", "--target", "claude-code").out
    assert "attached: notes.txt" in shown
    assert "the text" not in shown + str(box.run("claude-code", "/main"))


@pytest.mark.parametrize(
    ("name", "files", "reason"),
    [
        ("ref.md", {}, "looked for in the project"),
        ("big.txt", {"big.txt": "x" * 263_000}, "larger than 256 KiB"),
        ("a.zip", {"a.zip": ""}, "binary"),
        (
            "notes.txt",
            {".claude/settings.json": '{"permissions": {"deny": ["Read(./notes.txt)"]}}'},
            "denied",
        ),
    ],
)
def test_a_note_says_why_a_file_is_not_attached(box, name, files, reason):
    turn = box.write(FILES | files | main(f"See @{name}")).run("claude-code", "/main")
    assert turn["attachments"] == []
    assert reason in turn["notes"][0]


def test_a_fork_preloads_its_subagents_skills(box):
    box.write(FILES | main(fields=FORK) | pilot("[closed, open, gone, waiting, open]"))
    box.write(
        other("open", "context: fork", "[$ARGUMENTS] $0 @notes.txt") | other("waiting", 'paths: "*.py"')
    )
    turn = box.write(other("closed", "disable-model-invocation: true")).run("claude-code", "/main now")
    assert joined(turn) == [("main", "command"), ("open", "preload")]
    assert [skill["subagent"] for skill in turn["skills"]] == ["pilot", None]
    assert turn["skills"][1]["prompt"].endswith("[] $0 @notes.txt\n")
    assert turn["attachments"] == []
    assert [note.partition(" is not preloaded")[0] for note in turn["notes"]] == [
        "`closed`",
        "`gone`",
        "`waiting`",
    ]


def test_a_fork_with_no_such_subagent(box):
    turn = box.write(main(fields=FORK)).run("claude-code", "/main")
    assert turn["skills"][0]["subagent"] == "general-purpose"
    assert "No subagent is called `pilot`" in turn["notes"][0]
    assert box.write(main(fields=FORK + "é")).run("claude-code", "/main")["skills"] == []


def test_a_preloaded_skills_command_can_abort_the_call(box):
    box.write(FILES | main("See @notes.txt", FORK) | pilot("open") | other("open", body="!`gh pr diff`"))
    turn = box.run("claude-code", "/main")
    assert (turn["skills"], turn["attachments"]) == ([], [])
    box.write(main(fields=f"{FORK}\nallowed-tools: Bash(gh *)"))
    assert joined(box.run("claude-code", "/main")) == [("main", "command"), ("open", "preload")]


@pytest.mark.parametrize("message", ["Fix @src/a.py", "Write @src/new.py"])
def test_a_mention_lists_a_skill_that_waits_for_it(box, message):
    turn = box.write(FILES | other("python", 'paths: "*.py"')).run("claude-code", message)
    assert joined(turn) == [("python", "paths")]
    assert turn["skills"][0]["prompt"] == "- python: Helps."


@pytest.mark.parametrize("message", ["Fix src/a.py", "Fix @notes.txt", "Fix @src", "Fix @../a.py"])
def test_other_messages_do_not(box, message):
    assert box.write(FILES | other("python", 'paths: "*.py"')).run("claude-code", message)["skills"] == []


def test_a_mention_lets_a_waiting_skill_be_preloaded(box):
    box.write(FILES | main("See @src/a.py", FORK) | pilot("python") | other("python", 'paths: "*.py"'))
    assert ("python", "preload") in joined(box.run("claude-code", "/main"))
