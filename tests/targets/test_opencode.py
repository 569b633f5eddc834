import json

import pytest
from systems import needs_program

from skill_lsp.lint.example import sample

SKILL = ".opencode/skills/tide-table/SKILL.md"


def named(name, body="Go."):
    return f"---\nname: {name}\ndescription: Prints tides.\n---\n{body}\n"


def names(box, *arguments):
    return {skill["name"] for skill in box.listed("opencode", *arguments)}


def offered(box):
    return [skill["name"] for skill in box.cli("catalog", "--format", "json").json["skills"]]


def test_duplicates_race_and_both_say_so(box):
    box.write({SKILL: sample(), ".claude/skills/tide-table/SKILL.md": sample(description="Prints ebbs.")})
    listed = box.listed("opencode")
    assert [skill["status"] for skill in listed] == ["active", "shadowed"]
    assert all(skill["reason"].startswith("Races with") for skill in listed)


def test_roots_are_searched_up_to_the_repositorys_root(box):
    box.write({".claude/skills/a/SKILL.md": named("a"), "apps/web/.opencode/skill/b/SKILL.md": named("b")})
    box.write({"../.agents/skills/c/SKILL.md": named("c")})
    assert names(box, "--project", "apps/web") == {"a", "b"}


@pytest.mark.parametrize(
    ("variable", "value", "found"),
    [
        ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1", {"opencode", "user"}),
        ("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS", "true", {"opencode", "agents", "user"}),
        ("OPENCODE_DISABLE_PROJECT_CONFIG", "1", {"claude", "agents", "user"}),
        ("OPENCODE_CONFIG_DIR", "x/opencode", {"opencode", "claude", "agents", "user", "moved"}),
        ("XDG_CONFIG_HOME", "x", {"opencode", "claude", "agents", "moved"}),
        ("OPENCODE_CONFIG_CONTENT", '{"skills": ["x"]}', {"opencode", "claude", "agents", "user", "moved"}),
    ],
)
def test_variables_change_the_roots(box, monkeypatch, variable, value, found):
    box.write({f".{name}/skills/a/SKILL.md": named(name) for name in ("opencode", "claude", "agents")})
    box.write(
        {
            "~/.config/opencode/skills/a/SKILL.md": named("user"),
            "x/opencode/skills/a/SKILL.md": named("moved"),
        }
    )
    monkeypatch.setenv(variable, value)
    assert names(box) == found


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, ["_x", "alpha", "Beta"]),
        ({"permission": {"skill": {"*": "deny", "a*": "ask"}}}, ["alpha"]),
        ({"permission": {"skill": {"a*": "allow", "*": "deny"}}}, []),
        ({"permission": "deny"}, []),
        ({"tools": {"skill": False}}, []),
    ],
)
def test_the_catalog_is_sorted_and_obeys_permissions(box, config, expected):
    box.write({f".opencode/skills/{name}/SKILL.md": named(name) for name in ("Beta", "alpha", "_x")})
    box.write({"opencode.json": json.dumps(config)})
    assert offered(box) == expected


def test_a_skill_with_no_description_is_callable_but_not_offered(box):
    box.write({SKILL: "---\nname: a\n---\nGo.\n"})
    assert offered(box) == []
    assert box.listed("opencode")[0]["command"] == "/a"
    assert [(rule, severity) for rule, severity, _ in box.spots()] == [("missing-field", "warning")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (sample(description="Use when: asked"), [("invalid-yaml", "info")]),
        ("\ufeff" + sample().replace("description: ", "description: Use: "), [("invalid-yaml", "error")]),
        (
            sample(description='"Ship it" means: deploy'),
            [("invalid-yaml", "warning"), ("unknown-field", "info")],
        ),
        (sample("see-also: [a] [b]", description="Use when: asked"), [("invalid-yaml", "error")]),
        ("---\nname: a\ndescription: One.\n\nGo on.\n", [("unclosed-frontmatter", "error")]),
        ("---\nname: a\ndescription: One.\n\n# Title\n", [("unclosed-frontmatter", "warning")]),
    ],
)
def test_severity_follows_what_the_repair_achieves(box, text, found):
    box.write({SKILL: text})
    assert [(rule, severity) for rule, severity, _ in box.spots()] == found


@needs_program("bash")
def test_inline_shell_runs_anywhere_but_never_from_an_argument(box):
    box.write({SKILL: named("a", "Now:!`echo noon` $ARGUMENTS")})
    turn = box.run("opencode", "/a !`echo late`", "--exec")
    assert turn["skills"][0]["prompt"].startswith("Now:noon\n !`echo late`\n")
    assert "OpenCode runs that too" in turn["notes"][0]
