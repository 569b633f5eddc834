import json

import pytest

from skill_lsp.lint.example import sample

SKILL = ".gemini/skills/tide-table/SKILL.md"


def named(name, body="Go."):
    return f"---\nname: {name}\ndescription: Prints tides.\n---\n{body}\n"


def commands(box):
    return {skill["name"]: skill["command"] for skill in box.listed("gemini")}


def extension(folder, name="kit"):
    return {f"{folder}/gemini-extension.json": json.dumps({"name": name, "version": "1.0.0"})}


def test_a_builtin_keeps_its_name_but_not_its_aliases(box):
    box.write({f".gemini/skills/{name}/SKILL.md": named(name) for name in ("clear", "compact")})
    assert commands(box) == {"clear": "/clear1", "compact": "/compact"}
    assert box.spots() == [("builtin-collision", "warning", "clear")]
    assert box.cli("run", "/clear").status == 1


def test_every_claimant_of_a_command_is_numbered(box):
    names = {"a": "ship it", "b": "ship-it", "c": "tidy"}
    box.write({f".gemini/skills/{folder}/SKILL.md": named(name) for folder, name in names.items()})
    box.write({".gemini/commands/tidy.toml": 'prompt = "Tidy up."'})
    assert commands(box) == {"ship it": "/ship-it1", "ship-it": "/ship-it2", "tidy": "/tidy1"}


@pytest.mark.parametrize(
    ("message", "sent"), [("/tide-table  at\nnoon ", "at noon"), ("/tide-table", "Use the skill tide-table")]
)
def test_arguments_follow_as_the_users_message(box, message, sent):
    box.write({SKILL: sample()})
    assert box.run("gemini", message)["user_message"] == sent


def test_an_extensions_skill_has_a_prefix_and_variables(box):
    body = "Run ${extensionPath}/a in ${workspacePath} ${other}"
    box.write(
        {**extension("~/.gemini/extensions/x"), "~/.gemini/extensions/x/skills/a/SKILL.md": named("a", body)}
    )
    expanded = f"Run {box.home.as_posix()}/.gemini/extensions/x/a in {box.project.as_posix()} ${{other}}"
    assert expanded in box.run("gemini", "/kit:a")["skills"][0]["prompt"]


def test_an_extension_can_be_off_in_one_project(box):
    overrides = {"kit": {"overrides": ["/*", f"!/{box.project.as_posix().lstrip('/')}/"]}}
    box.write({**extension("~/.gemini/extensions/x"), "~/.gemini/extensions/x/skills/a/SKILL.md": named("a")})
    box.write({"~/.gemini/extensions/extension-enablement.json": json.dumps(overrides)})
    assert [skill["status"] for skill in box.listed("gemini")] == ["disabled"]


def test_an_extensions_own_repository_is_checked_for_gemini(box):
    box.write({**extension("."), "skills/a/SKILL.md": "---\nname: a\n---\nGo.\n"})
    assert [(finding["rule"], finding["targets"]) for finding in box.check()] == [
        ("missing-field", ["gemini"])
    ]


def test_a_variable_moves_the_home_folder(box, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(box.path("~/moved")))
    box.write({"~/moved/.agents/skills/a/SKILL.md": named("a"), "~/.gemini/skills/b/SKILL.md": named("b")})
    assert commands(box) == {"a": "/a"}


def test_the_catalog_lists_lower_ranks_first_and_escapes_nothing(box):
    box.write({SKILL: sample(description="For <tides>."), "~/.gemini/skills/z/SKILL.md": named("z")})
    text = box.cli("catalog", "--target", "gemini", "--format", "json").json["text"]
    assert text.index("<name>z</name>") < text.index("<description>For <tides>.</description>")


@pytest.mark.parametrize(
    ("header", "found"),
    [
        ("name: a\ndescription: Use when: asked", [("invalid-yaml", "info")]),
        ("name: a\ndescription: >\n  One.\n\n  Two.\nnote: a: b", [("invalid-yaml", "warning")]),
        ("name: a\ndescription: One.\ndescription: Two.", [("duplicate-key", "warning")]),
        ("name: a\ndescription:", [("missing-field", "warning")]),
        ("name: a/b\ndescription: One.", [("invalid-name", "warning")]),
        ("name: 42", [("missing-field", "error")]),
        ("name: a: b", [("missing-field", "error")]),
    ],
)
def test_severity_follows_what_the_line_scan_finds(box, header, found):
    box.write({SKILL: f"---\n{header}\n---\nGo.\n"})
    spots = [(rule, severity) for rule, severity, _ in box.spots() if severity == found[0][1]]
    assert spots == found
    assert box.cli("check").status == (found[0][1] == "error")
