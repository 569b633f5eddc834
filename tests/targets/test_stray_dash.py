"""A dash too many in a hook is named as the cause, and its fix gives the hook that was meant."""

import pytest

CLAUDE, CMAGENT = ".claude/skills/ship/SKILL.md", ".cmagent/skills/ship/SKILL.md"
RUN = "hooks:\n      - type: command\n        command: make"


def skill(hooks):
    fields = f"user-invocable: true\nhooks:\n{hooks}"
    return f"---\nname: ship\ndescription: Ships it. Use when asked to.\n{fields}\n---\nShip it.\n"


@pytest.mark.parametrize(
    ("name", "hooks", "key"),
    [
        (CLAUDE, f"  PreToolUse:\n    - matcher: Edit|Write\n    ~ {RUN}", "hooks"),
        (CLAUDE, f"  PreToolUse:\n    - {RUN}\n    ~ matcher: Bash", "matcher"),
        (CLAUDE, "  Stop:\n    - hooks:\n      - type: command\n      ~ command: make", "command"),
        (CLAUDE, f"  Stop:\n    - {RUN}\n      ~ timeout: 5", "timeout"),
        (CLAUDE, f"~ Stop:\n    - {RUN}", "Stop"),
        (CMAGENT, "  - events: [before_tool_call]\n  ~ command: make", "command"),
    ],
)
def test_a_stray_dash_is_named_and_fixed(box, name, hooks, key):
    (finding,) = box.write({name: skill(hooks.replace("~", "-"))}).check()
    assert f"the dash before `{key}`" in finding["message"]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(name) == skill(hooks.replace("~", " "))
    assert box.check() == []


def test_a_dash_with_nothing_after_it_is_named(box):
    (finding,) = box.write({CLAUDE: skill(f"  Stop:\n    - {RUN}\n    -")}).check()
    assert "nothing follows its dash" in finding["message"]


def test_an_item_that_only_lacks_a_key_blames_no_dash(box):
    hooks = f"  PreToolUse:\n    - matcher: Edit\n    - matcher: Bash\n      {RUN}"
    (finding,) = box.write({CLAUDE: skill(hooks)}).check()
    assert "dash" not in finding["message"]
