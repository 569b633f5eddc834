import json

import pytest

from skill_lsp.lint.example import sample

PROFILE = "~/.config/shadowcode/profile"


def states(box):
    return [(skill["status"], skill["command"]) for skill in box.listed("shadowcode")]


def status_of(box, message):
    return box.cli("run", "--target", "shadowcode", message).status


@pytest.mark.parametrize("command", ["/tide-table", "/tides", "/skill tide-table", "/skill tides"])
def test_calling_by_name_or_alias(box, command):
    box.write(
        {
            ".agents/skills/tide-table/SKILL.md": sample(
                "alias: tides\nmode: review", "Read $ARGUMENTS and {{args}}."
            )
        }
    )
    turn = box.run("shadowcode", f"{command} {{{{args}}}} $(ls)")
    assert (turn["skills"][0]["prompt"], turn["mode"]) == (
        "Read {{args}} $(ls) and {{args}} $(ls).",
        "review",
    )


def test_arguments_are_appended_without_a_placeholder(box):
    box.write({".shadow/commands/note.yaml": "Take a note.\r\nBe brief.\r\n"})
    assert (
        box.run("shadowcode", "/note today")["skills"][0]["prompt"]
        == "Take a note.\nBe brief.\n\nAdditional user request:\ntoday"
    )


def test_a_reserved_name_needs_the_skill_command(box):
    box.write({".shadow/skills/review.md": "Review it.", ".shadow/commands/diff.md": "Compare."})
    assert states(box) == [("active", None), ("active", "/skill review")]
    assert (status_of(box, "/review"), status_of(box, "/skill review")) == (1, 0)
    assert [severity for _, severity, _ in box.spots()] == ["error", "warning"]


def test_a_shared_name_or_alias_is_ambiguous(box):
    box.write({".shadow/skills/a.md": sample("alias: b", name="a"), ".shadow/commands/b.md": "Command."})
    assert "ambiguous" in box.run("shadowcode", "/b")["notes"][0]
    assert (status_of(box, "/a"), status_of(box, "/skill b")) == (0, 0)


def test_its_own_files_hide_claudes_and_the_projects_hide_the_profiles(box):
    files = [
        ".shadow/skills/x.md",
        ".claude/skills/x/SKILL.md",
        f"{PROFILE}/skills/x.md",
        f"{PROFILE}/imports/a/skills/x.md",
    ]
    box.write(dict.fromkeys(files, "Body."))
    assert [status for status, _ in states(box)] == ["active", "shadowed", "shadowed", "shadowed"]
    rulebook = {"projects": {box.project.as_posix(): ["project:.shadow/skills/x.md"]}}
    box.write({"~/.config/shadow-agent/rulebook.json": json.dumps(rulebook)})
    assert [status for status, _ in states(box)] == ["disabled", "shadowed", "active", "shadowed"]


@pytest.mark.parametrize("field", ["model: x", "hooks:", "allowed-tools: Read", "permission-mode: plan"])
@pytest.mark.parametrize(
    ("root", "status"),
    [
        (".shadow/skills", "rejected"),
        (".agents/skills", "rejected"),
        (".claude/skills", "active"),
        (f"{PROFILE}/skills", "active"),
    ],
)
def test_operative_fields_are_refused_in_its_own_folders(box, field, root, status):
    assert states(box.write({f"{root}/tide-table/SKILL.md": sample(field)}))[0][0] == status


@pytest.mark.parametrize(
    "text",
    [
        sample("user-invocable: false"),
        sample("mode: write"),
        sample(name="tide table"),
        sample(description="x" * 1001),
        sample(body=" "),
        sample(body="x" * 64_000),
        sample().replace("\n---", "\n--- "),
        "---\nname: a\nBody.",
        "---\n---\nBody.",
        "---\n# A comment\n---\nBody.",
        "---\ndescription:\n---\nBody.",
        sample("user-invocable: yes"),
        sample(body="A\0B"),
    ],
)
def test_rejections(box, text):
    assert states(box.write({".shadow/skills/tide-table.md": text})) == [("rejected", None)]
    assert box.cli("check").status == 1


def test_only_the_user_calls_a_skill_hidden_from_the_model(box):
    box.write({".shadow/skills/tide-table.md": sample("disable-model-invocation: true")})
    assert box.cli("catalog", "--format", "json").json["skills"] == []
    assert status_of(box, "/skill tide-table") == 0


@pytest.mark.parametrize(("placeholders", "size", "status"), [(1, 32_000, 0), (1, 32_001, 1), (5, 30_000, 1)])
def test_size_limits_of_a_call(box, placeholders, size, status):
    box.write({".shadow/skills/big.md": "$ARGUMENTS " * placeholders})
    assert status_of(box, "/big " + "x" * size) == status


def test_links_stay_inside_the_project(box):
    box.write({"~/outside.md": "Body.", "inside.md": "Body.", "lib/a/SKILL.md": "Body."})
    links = {"a": "../../lib/a", "b.md": "../../inside.md", "c.md": str(box.path("~/outside.md"))}
    box.write({f".shadow/skills/{name}": {"symlink": target} for name, target in links.items()})
    assert [status for status, _ in states(box)] == ["rejected", "active", "rejected"]


@pytest.mark.parametrize("path", [".shadow/commands/note.yaml", f"{PROFILE}/commands/note.yml"])
@pytest.mark.parametrize(
    "text",
    [
        "name: other\ndescription: Takes notes\nprompt: Note {{args}}",
        "---\nname: other\nprompt: Note {{args}}",
        "---\nname: other\nmodel: large\nprompt: {{args}}\n---",
    ],
)
def test_a_legacy_yaml_command_is_plain_text(box, path, text):
    box.write({path: text})
    assert box.check(str(box.path(path)), "--user") == []
    assert states(box) == [("active", "/note")]
    assert box.run("shadowcode", "/note it")["skills"][0]["prompt"] == text.replace("{{args}}", "it")


def test_empty_optional_fields_and_a_plugins_name_are_accepted(box):
    box.write({".shadow/skills/sea--tide.md": '---\nalias: ""\nmode: ""\nargument-hint: [a, b]\n---\nBody.'})
    assert states(box) == [("active", "/sea--tide")]
    assert box.run("shadowcode", "/sea--tide")["mode"] is None
