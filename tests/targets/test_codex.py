import json

import pytest

from skill_lsp.lint.example import sample

PATH = ".codex/skills/tide-table/SKILL.md"
COMPANION = ".codex/skills/tide-table/agents/openai.yaml"
CONFIG = "~/.codex/config.toml"
PORTABLE = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "sea"}


def skills(*names, root=".codex/skills", **fields):
    return {f"{root}/{name}/SKILL.md": sample(name=name, **fields) for name in names}


def statuses(box):
    return {skill["name"]: skill["status"] for skill in box.listed("codex")}


def catalog(box):
    return box.cli("catalog", "--target", "codex", "--format", "json").json


def test_a_repaired_colon_is_only_info(box):
    box.write({PATH: sample(description="Use when: the tide turns")})
    assert box.spots() == [("invalid-yaml", "info", ":")]


def test_a_repair_does_not_take_the_blame_for_a_missing_description(box):
    box.write({PATH: "---\nname: tide-table\nnote: a: b\n---\nList the tides.\n"})
    assert [rule for rule, severity, _ in box.spots() if severity == "error"] == ["missing-field"]


def test_the_last_config_rule_decides(box):
    rules = [
        ('name = "ebb"', "false"),
        ('name = "flood"', "false"),
        (f"path = '{box.path('.codex/skills/flood/SKILL.md')}'", "true"),
        ('path = "skills/neap/SKILL.md"', "false"),
        (f"path = '{box.path('.codex/skills/slack')}'", "false"),
    ]
    config = "".join(f"[[skills.config]]\n{selector}\nenabled = {state}\n" for selector, state in rules)
    box.write({CONFIG: config} | skills("ebb", "flood", "slack") | skills("neap", root="~/.codex/skills"))
    assert statuses(box) == {"ebb": "disabled", "flood": "active", "slack": "active", "neap": "disabled"}


def test_codex_home_moves_only_its_own_root(box, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(box.path("~/moved")))
    box.write(skills("ebb", root="~/.codex/skills") | skills("flood", root="~/moved/skills"))
    box.write(skills("neap", root="~/.agents/skills"))
    assert statuses(box).keys() == {"flood", "neap"}


def test_the_prompt_is_the_whole_file_with_nothing_expanded(box):
    text = sample(body="List $ARGUMENTS and $1.")
    turn = box.write({PATH: text}).run("codex", "$tide-table Dover")
    path = box.path(PATH).as_posix()
    assert (
        turn["skills"][0]["prompt"]
        == f"<skill>\n<name>tide-table</name>\n<path>{path}</path>\n{text}\n</skill>"
    )
    assert turn["user_message"] == "$tide-table Dover"


@pytest.mark.parametrize(
    ("message", "called"),
    [
        ("$flood, then x$ebb.", ["flood", "ebb"]),
        ("ask $flood and $ebb", ["ebb", "flood"]),
        ("ask $ebb: now", []),
        ("ask $Ebb", []),
        ("ask $home", []),
        ("[$ebb](elsewhere)", []),
    ],
)
def test_mentions(box, message, called):
    box.write(skills("ebb", "flood", "home"))
    assert [skill["name"] for skill in box.run("codex", message)["skills"]] == called


def test_a_shared_name_is_called_only_by_path(box):
    box.write({PATH: sample(), ".agents/skills/other/SKILL.md": sample()})
    assert [rule for rule, _, _ in box.spots("--target", "codex")] == ["name-collision"] * 2
    assert box.cli("run", "--target", "codex", "$tide-table").status == 1
    path = box.path(PATH).as_posix()
    assert [skill["path"] for skill in box.run("codex", f"[$tide-table]({path})")["skills"]] == [path]


@pytest.mark.parametrize(
    ("name", "rule", "command"),
    [
        ("tides.v2", "invalid-name", None),
        ("shell", "builtin-collision", None),
        ("skill-creator", "builtin-collision", "$skill-creator"),
    ],
)
def test_names_that_cannot_be_typed(box, name, rule, command):
    box.write(skills(name))
    assert box.spots() == [(rule, "warning", name)]
    assert box.listed("codex")[0]["command"] == command


def test_only_the_companion_hides_a_skill_from_the_model(box):
    box.write({PATH: sample(), COMPANION: "policy:\n  allow_implicit_invocation: false\n"})
    box.write({".codex/skills/ebb/SKILL.md": sample("disable-model-invocation: true", name="ebb")})
    assert [skill["line"] for skill in catalog(box)["skills"]] == ["- ebb: (file: r0/ebb/SKILL.md)"]
    assert box.run("codex", "$tide-table")["skills"]


@pytest.mark.parametrize(
    ("text", "rule", "marked", "is_discarded"),
    [
        ("interface: Tides", "wrong-type", "Tides", True),
        ("interface:\n  display_name: a: b", "invalid-yaml", ":", True),
        ("interface:\n  brand_color: blue", "invalid-value", "blue", False),
        ("interface:\n  display_nmae: Tides", "misspelt-field", "display_nmae", False),
        ("dependencies:\n  tools:\n    - type: mcp", "missing-field", "type: mcp", False),
    ],
)
def test_problems_in_the_companion(box, text, rule, marked, is_discarded):
    box.write({PATH: sample(), COMPANION: f"policy:\n  allow_implicit_invocation: false\n{text}\n"})
    assert box.spots() == [(rule, "warning", marked)]
    assert bool(catalog(box)["skills"]) is is_discarded


def test_descriptions_share_the_budget_when_they_are_switched_on(box):
    config = (
        "features.omit_skill_descriptions = false\n[skills]\nmax_context_tokens = 60\nbundled.enabled = false"
    )
    box.write(
        {CONFIG: config} | skills("aa", "bb", description="x" * 500) | skills("cc", description="Short")
    )
    listing = catalog(box)
    first, second, third = (skill["line"] for skill in listing["skills"])
    assert listing["cut"] == ["aa", "bb"]
    assert (first.count("x"), second.count("x")) == (74, 70)
    assert third == "- cc: Short (file: r0/cc/SKILL.md)"


def test_skills_fall_off_when_even_their_names_do_not_fit(box):
    box.write(
        {CONFIG: "[skills]\nmax_context_tokens = 17\nbundled.enabled = false"} | skills("aa", "bb", "cc")
    )
    assert catalog(box)["dropped"] == ["cc"]


@pytest.mark.parametrize(
    ("manifest", "fields", "is_cut"),
    [("plugin.json", PORTABLE, True), (".codex-plugin/plugin.json", {"name": "sea"}, False)],
)
def test_only_a_portable_plugin_cuts_long_skills(box, manifest, fields, is_cut):
    box.write(
        {manifest: json.dumps(fields)} | skills("ebb", root="skills", body="Read a gauge.\n" * 700 + "Stop.")
    )
    assert [rule for rule, _, _ in box.spots()] == (["body-too-long"] if is_cut else [])
    assert ("Stop." not in box.run("codex", "$sea:ebb")["skills"][0]["prompt"]) is is_cut


def test_the_walk_stops_after_two_thousand_folders(box):
    for number in range(1998):
        box.path(f".codex/skills/a{number}").mkdir(parents=True)
    box.write(skills("ebb", "flood"))
    assert statuses(box) == {"ebb": "active", "flood": "rejected"}
    assert box.spots() == [("too-many-skills", "error", "flood")]
