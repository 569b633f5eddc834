import json
import re

import pytest

from skill_lsp.lint.example import sample

FOLDER = ".github/skills/tide-table"
PATH = f"{FOLDER}/SKILL.md"
SETTINGS = "~/.copilot/settings.json"


def skills(*names, root=".github/skills", **fields):
    return {f"{root}/{name}/SKILL.md": sample(name=name, **fields) for name in names}


def listed(box, key):
    return {skill["name"]: skill[key] for skill in box.listed("copilot")}


def prompt(box, message):
    return box.run("copilot", message)["skills"][0]["prompt"].replace(box.path(FOLDER).as_posix(), "DIR")


def test_the_prompt_wraps_the_body_and_lists_the_files_beside_it(box):
    files = ["a-b/x.md", "a/y.md", "bin/tool", "inner/SKILL.md", *(f"data/{n}" for n in range(51))]
    box.write(
        {PATH: "---\r\nname: tide-table\r\n---\r\n\r\n List.\r\n"} | {f"{FOLDER}/{f}": "" for f in files}
    )
    assert prompt(box, " /TIDE-table Dover ") == (
        'The user explicitly invoked the "/tide-table" skill. Follow its instructions now.\n\n'
        '<skill-context name="tide-table">\nBase directory for this skill: DIR\n\n'
        "Summarized directories:\n  - data/ (51 items)\n"
        "Related files (use view tool to read):\n  - DIR/a/y.md\n  - DIR/a-b/x.md\n\n"
        " List.\n\n\nARGUMENTS: Dover\n</skill-context>"
    )


@pytest.mark.parametrize(
    ("body", "arguments", "expanded"),
    [
        ("$ARGUMENTS|$ARGUMENTS[1]|$0|$9|", "p q", "p q|q|p||"),
        ("$ARGUMENTS_ ${ARGUMENTS} US$1.50", "p q", "$ARGUMENTS_ ${ARGUMENTS} USq.50"),
        (r"\$1 \$HOME $0", "$1 b", "$1 $HOME $1"),
        ("[$0][$1][$2]", r"""'a b' c\ d""", r"[a b][c\][d]"),
        ("[$0][$1]", "it's a b", "[its a b][]"),
        ("[$0][$1]", '"" a"b c"d', "[][ab cd]"),
        ("!`date` [$ARGUMENTS]", "", "!`date` []"),
    ],
)
def test_arguments(box, body, arguments, expanded):
    box.write({PATH: f"---\nname: tide-table\n---\n{body}"})
    assert prompt(box, f"/tide-table {arguments}").endswith(f"DIR\n\n{expanded}\n</skill-context>")


@pytest.mark.parametrize(
    ("message", "called"),
    [
        ("use /ebb, then /flood.", ["ebb", "flood"]),
        ("/flood and /ebb", ["flood", "ebb"]),
        ("use /Ebb or a/ebb or ` /ebb `", []),
    ],
)
def test_commands_inside_a_message(box, message, called):
    turn = box.write(skills("ebb", "flood")).run("copilot", message)
    assert [skill["name"] for skill in turn["skills"]] == called
    assert turn["user_message"] == message


def test_who_gets_a_command(box):
    hidden = "user-invocable: false"
    box.write({PATH: sample(hidden), ".claude/commands/note.md": sample(hidden, name="note")})
    box.write(skills("Review", "Ebb") | skills("ebb", root=".agents/skills"))
    assert listed(box, "command") == {
        "tide-table": None,
        "note": "/note",
        "Review": None,
        "Ebb": "/Ebb",
        "ebb": None,
    }


def test_the_user_and_a_trusted_repository_can_each_disable_skills(box):
    box.write(skills("ebb", "flood", "neap") | {SETTINGS: '{"disabledSkills": ["ebb", "Neap"]}'})
    box.write({".github/copilot/settings.local.json": '{"disabledSkills": ["flood"]}'})
    assert listed(box, "status") == {"ebb": "disabled", "flood": "active", "neap": "active"}
    box.write({"~/.copilot/config.json": json.dumps({"trustedFolders": [str(box.project)]})})
    assert listed(box, "status") == {"ebb": "disabled", "flood": "disabled", "neap": "active"}


def test_variables_move_and_add_roots(box, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(box.path("~/moved")))
    monkeypatch.setenv("COPILOT_SKILLS_DIRS", f"{box.path('~/one')}, {box.path('~/two')}")
    roots = {
        "ebb": "~/moved/skills",
        "flood": "~/two",
        "neap": "~/.agents/skills",
        "slack": "~/.copilot/skills",
    }
    for name, root in roots.items():
        box.write(skills(name, root=root))
    assert listed(box, "scope") == {"ebb": "user", "flood": "configured"}


def test_plugins_keep_bare_names_until_two_of_them_clash(box):
    installed = [
        {"name": n, "enabled": n != "off", "cache_path": str(box.path(f"~/{n}"))} for n in ("sea", "off")
    ]
    market = {"plugins": [{"name": "bay", "source": "./bay"}]}
    settings = {
        "extraKnownMarketplaces": {
            "coast": {"source": {"source": "directory", "path": str(box.path("~/coast"))}}
        },
        "enabledPlugins": {"bay@coast": True},
    }
    configs = {
        "~/.copilot/config.json": {"installedPlugins": installed},
        SETTINGS: settings,
        "~/coast/.claude-plugin/marketplace.json": market,
        "~/coast/bay/plugin.json": {"name": "bay", "skills": "./own"},
    }
    box.write({path: json.dumps(config) for path, config in configs.items()})
    box.write(skills("ebb", "flood", root="~/sea/skills") | skills("neap", root="~/off/skills"))
    box.write(skills("ebb", root="~/coast/bay/own") | skills("slack", root="~/coast/bay/skills"))
    assert listed(box, "command") == {"sea:ebb": "/sea:ebb", "flood": "/sea:flood", "bay:ebb": "/bay:ebb"}


def test_a_manifest_makes_copilot_the_target(box):
    box.write(
        {
            ".github/plugin/plugin.json": '{"name": "sea"}',
            "skills/ebb/SKILL.md": sample("argument-hint: [port]", name="ebb"),
        }
    )
    assert [(f["rule"], f["severity"], f["targets"]) for f in box.check()] == [
        ("wrong-type", "error", ["copilot"])
    ]


def test_skills_past_the_budget_are_only_named(box, monkeypatch):
    monkeypatch.setenv("SKILL_CHAR_BUDGET", "150")
    box.write(skills("ebb", "flood", "neap", description="Tides & <times>"))
    box.write({PATH: sample("disable-model-invocation: true")})
    assert box.cli("catalog", "--target", "copilot", "--format", "json").json["text"] == (
        "<available_skills>\n<skill>\n  <name>ebb</name>\n"
        "  <description>Tides &amp; &lt;times&gt;</description>\n"
        "  <location>project</location>\n</skill>\n"
        "Additional skills available (invoke by name): flood, neap, customize-cloud-agent, github-pr-media\n"
        "</available_skills>"
    )


@pytest.mark.parametrize(("size", "status"), [(2**20, "active"), (2**20 + 1, "rejected")])
def test_the_size_limit(box, size, status):
    box.write({PATH: sample().ljust(size, "x")})
    assert listed(box, "status") == {"tide-table": status}


def test_the_listing_of_a_marketplace_has_each_skill_once_and_then_the_commands(box):
    entries = [{"name": name, "source": f"./{name}"} for name in ("north", "south")]
    marketplace = {"name": "coast", "owner": {"name": "Harbour"}, "plugins": entries}
    box.write({".github/plugin/marketplace.json": json.dumps(marketplace)})
    for name in ("north", "south"):
        box.write(skills(f"{name}-tides", root=f"{name}/skills"))
        box.write({f"{name}/plugin.json": json.dumps({"name": name}), f"{name}/commands/{name}-go.md": "Go."})
    listing = box.cli("catalog", "--target", "copilot", "--listing").out
    assert re.findall("<name>(.*)</name>", listing) == ["north-tides", "south-tides", "north-go", "south-go"]
