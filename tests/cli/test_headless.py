import hashlib

import pytest

from skill_lsp.api import TARGET_IDS, ConfigError, Project
from skill_lsp.lint.example import sample

SHARED = ".agents/skills/tide-table/SKILL.md"


def test_list_gives_every_file_a_status_and_a_reason(box):
    box.write(
        {
            ".infer/skills/tide-table/SKILL.md": sample(),
            SHARED: sample(),
            ".infer/skills/bad/SKILL.md": sample(name="Bad"),
            ".infer/skills/low/skill.md": sample(name="low"),
            "~/.infer/skills/off/SKILL.md": sample(name="off"),
            ".infer/config.yaml": "agent:\n  skills:\n    disabled_skills: [off]\n",
        }
    )
    assert [(s["status"], s["scope"], s["command"], s["reason"]) for s in box.listed("infer")] == [
        ("rejected", "project", None, "`name` has capitals"),
        ("rejected", "project", None, "The file is named `skill.md`, not `SKILL.md`"),
        ("active", "project", "/tide-table", None),
        ("shadowed", "project", None, "Hidden by `.infer/skills/tide-table/SKILL.md`"),
        ("disabled", "user", None, "Switched off by `disabled_skills` in infer's config"),
    ]


def test_a_project_with_no_root_gives_its_loose_skills(box):
    box.write({"one/tide-table/SKILL.md": sample(), "two/tide-table/SKILL.md": sample()})
    assert [skill["status"] for skill in box.listed("infer")] == ["active", "active"]
    box.write({".neenee/skills/other/SKILL.md": sample(name="other")})
    assert box.listed("infer") == []


@pytest.mark.parametrize("folder", ["library", "library/tide-table"])
def test_a_skills_dir_has_the_highest_rank(box, folder):
    box.write({SHARED: sample(), "library/tide-table/SKILL.md": sample()})
    listed = box.listed("infer", "--skills-dir", folder)
    assert [(skill["scope"], skill["status"]) for skill in listed] == [
        ("extra", "active"),
        ("project", "shadowed"),
    ]


def test_text_groups_the_targets_that_agree_and_json_asks_for_one(box):
    box.write({SHARED: sample(), ".infer/config.yaml": "", ".shadow/instructions.md": ""})
    assert "shadowcode, infer\n" in box.cli("list").out
    result = box.cli("list", "--format", "json")
    assert result.status == 2
    assert "standard, shadowcode and infer" in result.err


def test_run_has_the_documented_shape(box):
    box.write({SHARED: sample()})
    assert box.run("neenee", "see @tide-table") == {
        "target": "neenee",
        "skills": [
            {
                "name": "tide-table",
                "path": box.path(SHARED).as_posix(),
                "via": "mention",
                "prompt": "List the next high and low tide.",
                "fork": False,
                "subagent": None,
                "sha256": hashlib.sha256(sample().encode()).hexdigest(),
            }
        ],
        "attachments": [],
        "user_message": "see @tide-table",
        "mode": None,
        "withheld_tools": [],
        "hooks": [],
        "dispatch": None,
        "notes": [],
    }


@pytest.mark.parametrize(
    ("message", "note"), [("/tide-tabel", "Did you mean `/tide-table`?"), ("/bad", "has capitals")]
)
def test_a_command_that_does_not_resolve_says_why(box, message, note):
    box.write({SHARED: sample(), ".agents/skills/bad/SKILL.md": sample(name="Bad")})
    result = box.cli("run", message, "--target", "infer")
    assert result.status == 1
    assert note in result.out


@pytest.mark.parametrize("wanted", ["tide-table", SHARED, ".agents/skills/tide-table"])
def test_show_sets_the_targets_side_by_side(box, wanted):
    hooks = "hooks:\n  - events: [on_session_start]\n    command: date"
    box.write({SHARED: sample(f"license: MIT\n{hooks}")})
    shown = box.cli("show", wanted, "--format", "json").json
    rows = {row["target"]: row for row in shown["targets"]}
    assert (shown["license"], tuple(rows)) == ("MIT", TARGET_IDS)
    assert rows["shadowcode"]["status"] == "rejected"
    assert (rows["infer"]["command"], rows["infer"]["ignored_fields"]) == (
        "/tide-table",
        ["license", "hooks"],
    )
    assert (rows["cmagent"]["installed"], rows["cmagent"]["hooks"][0]["command"]) == (False, "date")
    assert "on_session_start" in box.cli("show", wanted, "--target", "all").out


@pytest.mark.parametrize(
    "command",
    [["list", "--format", "json"], ["show", "tide-table"], ["catalog"], ["search"], ["run", "@tide-table"]],
)
def test_a_secret_is_not_printed_back(box, command):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    box.write(
        {
            SHARED: sample(
                body=f"Use {token}.", description=f"Prints the tides of any harbour on the coast with {token}"
            )
        }
    )
    out = box.cli(*command, "--target", "neenee").out
    assert "ghp_****" in out
    assert "a1B2" not in out


def test_new_goes_to_the_top_of_the_repository(box, monkeypatch):
    monkeypatch.chdir(box.write({"src/main.py": ""}).path("src"))
    assert box.cli("new", "tide-table").out == f"../{SHARED}\n"


def test_show_suggests_a_name(box):
    result = box.write({SHARED: sample()}).cli("show", "tide-tabel")
    assert result.status == 1
    assert "Did you mean `tide-table`?" in result.err


def test_catalog_says_what_is_cut_and_what_falls_off(box):
    box.write(
        {f".shadow/skills/s{n:02}.md": sample(name=f"s{n:02}", description="x" * 300) for n in range(30)}
    )
    listing = box.cli("catalog", "--format", "json").json
    assert (listing["budget"], listing["dropped"][0], listing["cut"][0]) == (6000, "s24", "s00")
    assert "Left out: s24, s25" in box.cli("catalog").out


@pytest.mark.parametrize("target", TARGET_IDS)
def test_a_new_skill_passes_and_loads(box, target):
    path = box.cli("new", "tide-table", "--target", target, "--description", "Tides: high #1").out.strip()
    assert box.check(path, "--target", target) == []
    assert [(s["status"], s["description"]) for s in box.listed(target)] == [("active", "Tides: high #1")]


def test_new_picks_a_folder_that_all_its_targets_read(box):
    assert box.cli("new", "tide-table", "-t", "infer", "-t", "neenee").out == SHARED + "\n"


@pytest.mark.parametrize("name", ["tide-table", "../escape", "Bad", "help"])
def test_new_refuses_a_name_that_is_taken_or_invalid(box, name):
    box.write({".infer/skills/tide-table/SKILL.md": "mine"})
    assert box.cli("new", name, "--target", "infer").status == 2
    assert [path.read_text() for path in box.project.parent.rglob("SKILL.md")] == ["mine"]


def test_rule_lists_and_explains(box):
    assert "invalid-yaml" in box.cli("rule").out
    assert "Fixed:" in box.cli("rule", "invalid-yaml").out
    assert "Did you mean `invalid-yaml`?" in box.cli("rule", "invalid-ymal").err


def test_the_python_api(box):
    box.write({".shadow/skills/greet.md": "Greet $ARGUMENTS."})
    project = Project(box.project, user=False)
    catalog = project.catalog(*project.targets())
    assert [entry.command for entry in catalog.search("gret")] == ["/greet"]
    assert catalog.run("/greet Ada").skills[0].prompt == "Greet Ada."
    assert catalog.listing().text == "- greet: Project workflow"
    with pytest.raises(ValueError, match="not a target"):
        project.catalog("shadow")
    with pytest.raises(ConfigError):
        Project(box.write({"skill-lsp.toml": "?"}).project)
