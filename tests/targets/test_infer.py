import pytest

from skill_lsp.lint.example import sample

PATH = ".infer/skills/tide-table/SKILL.md"


@pytest.mark.parametrize(
    ("name", "folder", "loads"),
    [
        ("-a--b", "-a--b", True),
        ("a", "b", False),
        ("a_b", "a_b", False),
        ("claude-api", "claude-api", False),
        ("inferno", "inferno", False),
    ],
)
def test_name_rules(box, name, folder, loads):
    box.write({f".infer/skills/{folder}/SKILL.md": sample(name=name)})
    assert (box.listed("infer")[0]["status"] == "active") is loads


def test_unknown_keys_and_leading_blanks_are_tolerated(box):
    box.write({PATH: "\ufeff\n\n" + sample("disabled: true\nallowed-tools: Read")})
    assert box.listed("infer")[0]["status"] == "active"
    assert box.cli("check").status == 0


def test_the_first_root_wins_unless_its_skill_is_rejected(box):
    roots = [".agents/skills", "~/.infer/skills", "~/.infer/plugins/sea/skills"]
    box.write({PATH: "broken", **{f"{root}/tide-table/SKILL.md": sample() for root in roots}})
    box.write({"~/.infer/plugins.yaml": "plugins:\n  - name: sea\n    enabled: true\n"})
    assert [skill["status"] for skill in box.listed("infer")] == [
        "rejected",
        "active",
        "shadowed",
        "shadowed",
    ]


@pytest.mark.parametrize(
    ("message", "joins"),
    [
        ("/tide-table", True),
        ("now /Tide-Table, please", True),
        ("/sea:tide-table", True),
        ("Use the tide-table skill.", True),
        ("use tide-table skill", True),
        ("/sea:tide-table, please", False),
        ("/tide-table: please", True),
        ("a/tide-table", False),
        ("the tide-table", False),
    ],
)
def test_activation_names_the_file_and_never_gives_the_body(box, message, joins):
    prompts = [skill["prompt"] for skill in box.write({PATH: sample()}).run("infer", message)["skills"]]
    assert [PATH in prompt and "next high" not in prompt for prompt in prompts] == [True] * joins


def test_the_budget_and_the_disabled_list_come_from_config_and_variables(box, monkeypatch):
    box.write({PATH: sample(), ".infer/config.yaml": "agent:\n  skills:\n    max_chars: 340\n"})
    assert box.cli("catalog", "--format", "json").json["dropped"] == ["tide-table"]
    monkeypatch.setenv("INFER_AGENT_SKILLS_MAX_CHARS", "0")
    assert box.cli("catalog", "--format", "json").json["dropped"] == []
    monkeypatch.setenv("INFER_AGENT_SKILLS_DISABLED_SKILLS", "other,tide-table")
    assert box.listed("infer")[0]["status"] == "disabled"


def test_a_skill_beats_a_built_in(box):
    box.write({".infer/skills/diff/SKILL.md": sample(name="diff")})
    assert box.spots() == [("builtin-collision", "warning", "diff")]
    assert box.run("infer", "/diff")["skills"][0]["name"] == "diff"


@pytest.mark.parametrize(
    ("user", "project", "variable", "status"),
    [
        ("false", "", "", "disabled"),
        ("true", "false", "", "disabled"),
        ("false", "true", "", "active"),
        ("false", "false", "true", "active"),
        ("true", "true", "FALSE", "disabled"),
        ("", "", "0", "disabled"),
        ("", "", "", "active"),
    ],
)
def test_the_global_switch(box, monkeypatch, user, project, variable, status):
    config = "agent:\n  skills:\n    enabled: {}\n".format
    box.write({PATH: sample(), "~/.infer/config.yaml": config(user), ".infer/config.yaml": config(project)})
    monkeypatch.setenv("INFER_AGENT_SKILLS_ENABLED", variable)
    assert box.listed("infer")[0]["status"] == status
    assert len(box.run("infer", "/tide-table")["skills"]) == (status == "active")
    assert len(box.cli("catalog", "--format", "json").json["skills"]) == (status == "active")


def test_the_listing_names_scopes_and_plugins_and_counts_what_does_not_fit(box, monkeypatch):
    roots = {"a": ".infer/skills", "b": ".agents/skills", "c": "~/.infer/skills"}
    roots |= dict.fromkeys("de", "~/.infer/plugins/sea/skills")
    box.write({f"{root}/{name}/SKILL.md": sample(name=name) for name, root in roots.items()})
    box.write({"~/.infer/plugins.yaml": "plugins:\n  - name: sea\n    enabled: true\n"})
    box.write({"config.yaml": "agent:\n  skills:\n    discovery:\n      enabled: true\n"})
    needed = box.cli("catalog", "-t", "infer", "--format", "json").json["needed"]
    monkeypatch.setenv("INFER_AGENT_SKILLS_MAX_CHARS", str(needed - 1))
    listing = box.cli("catalog", "-t", "infer", "--format", "json").json
    labels = [skill["line"].partition(": ")[0] for skill in listing["skills"]]
    assert labels == ["- a (project)", "- b (agents)", "- c (user)", "- sea:d (plugin)"]
    assert listing["text"].split("\n")[-1].startswith("... (1 more skills ")
    assert "online catalog" in listing["notes"][0]
