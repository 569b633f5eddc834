import os

import pytest

from skill_lsp.lint.example import sample

ROOT = ".neenee/skills"
NO_DRIVES = pytest.mark.skipif(os.name == "nt", reason="neenee's mentions cannot hold a drive's colon")


def states(box):
    return {skill["name"]: skill["status"] for skill in box.listed("neenee")}


def test_every_documented_field_is_accepted(box):
    fields = (
        'short-description: Tides\nversion: "1.0.0"\ntags: [sea, charts]\n'
        "policy:\n  allow_implicit_invocation: true\n"
        "dependencies:\n  - type: mcp\n    value: charts"
    )
    assert box.write({f"{ROOT}/tide-table/SKILL.md": sample(fields)}).check() == []


def test_fallbacks(box):
    box.write(
        {
            f"{ROOT}/bare/SKILL.md": "Only a body.",
            f"{ROOT}/brief/SKILL.md": "\n---\nshort-description: Brief\n---\n",
        }
    )
    assert [(s["name"], s["description"]) for s in box.listed("neenee")] == [("bare", ""), ("brief", "Brief")]


def test_the_walk_is_deep_but_skips_hidden_folders(box):
    folders = ["team/ci", "1/2/3/4/5/6/seven", "1/2/3/4/5/6/7/eight", ".old/draft"]
    box.write({f"{ROOT}/{folder}/SKILL.md": "Body." for folder in folders})
    assert states(box) == {"ci": "active", "seven": "active", "eight": "rejected", "draft": "rejected"}


def test_precedence_and_disabling(box, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(box.path("~/data")))
    roots = [ROOT, ".claude/skills", ".agents/skills", "~/team", "~/data/neenee/skills", "~/.claude/skills"]
    box.write({f"{root}/tide-table/SKILL.md": sample(description=root) for root in roots})
    box.write({"~/.config/neenee/config.toml": '[skills]\npaths = ["~/team"]\ndisabled = ["tide-table"]\n'})
    listed = box.listed("neenee")
    assert [skill["description"] for skill in listed] == roots
    assert [skill["status"] for skill in listed] == ["disabled"] + ["shadowed"] * 5


@pytest.mark.parametrize(
    ("message", "loads"),
    [
        ("see @tide-table now", True),
        ("@skill:tide-table", True),
        ("@skills:tide-table, @tide-table", True),
        ("skill://tide-table", True),
        pytest.param("skill://{path}", True, marks=NO_DRIVES),
        ("see tide-table", False),
        ("see @tide-table.", False),
        ("@Tide-Table", False),
    ],
)
def test_mentions(box, message, loads):
    path = f"{ROOT}/tide-table/SKILL.md"
    turn = box.write({path: sample()}).run("neenee", message.format(path=box.path(path).as_posix()))
    assert len(turn["skills"]) == loads


def test_policy_blocks_mentions_only(box):
    box.write({f"{ROOT}/tide-table/SKILL.md": sample("policy:\n  allow_implicit_invocation: false")})
    assert box.run("neenee", "@tide-table")["skills"] == []
    assert len(box.run("neenee", "/skill tide-table")["skills"]) == 1


def test_a_bom_hides_the_frontmatter(box):
    box.write({f"{ROOT}/folder/SKILL.md": "\ufeff" + sample()})
    assert states(box) == {"folder": "active"}
    assert box.spots() == [("byte-order-mark", "error", "---")]


def test_a_clash_within_one_root_is_said_to_be_a_race(box):
    box.write({f"{ROOT}/{folder}/SKILL.md": sample(body=folder) for folder in "ab"})
    assert ["undefined" in skill["reason"] for skill in box.listed("neenee")] == [True, True]


def test_the_listing_starts_with_the_lowest_root_and_a_winner_keeps_its_losers_place(box):
    config = '[skills]\npaths = ["~/team"]\nurls = ["https://example.com/s"]\ndisabled = ["off"]\n'
    skills = {
        "~/.cache/neenee/skills/remote/s": ["far"],
        "~/.agents/skills": ["shared", "zulu"],
        "~/team": ["off"],
        ROOT: ["alpha", "shared"],
    }
    for root, names in skills.items():
        box.write({f"{root}/{name}/SKILL.md": sample(name=name, description=f"In {root}") for name in names})
    box.write({"~/.config/neenee/config.toml": config, f"{ROOT}/bare/SKILL.md": "Body."})
    box.write({"~/.agents/skills/alpha/SKILL.md": sample("tags: broken", name="alpha")})
    assert box.cli("catalog", "-t", "neenee", "--format", "json").json["text"].split("\n") == [
        "Available skills:",
        *("- [remote] far", "  In ~/.cache/neenee/skills/remote/s"),
        *("- [repo] shared", f"  In {ROOT}"),
        *("- [user] zulu", "  In ~/.agents/skills"),
        *("- [extra] off (disabled)", "  In ~/team"),
        *("- [repo] alpha", f"  In {ROOT}"),
        *("- [repo] bare", "  No description"),
    ]
    turn = box.run("neenee", "@alpha @zulu @off @shared")
    assert [skill["name"] for skill in turn["skills"]] == ["shared", "zulu", "alpha"]
    assert "`off` is mentioned but not loaded" in turn["notes"][0]


def test_a_disabled_skill_can_be_printed_although_it_hides_another(box):
    box.write({f"{root}/tide-table/SKILL.md": sample(body=root) for root in (ROOT, "~/.agents/skills")})
    box.write({"~/.config/neenee/config.toml": '[skills]\ndisabled = ["tide-table"]\n'})
    assert box.run("neenee", "/skill tide-table")["skills"][0]["prompt"].strip() == ROOT


@pytest.mark.parametrize(
    ("field", "status"),
    [
        ("name:", "active"),
        ("tags:", "active"),
        ("policy: {}", "active"),
        ('name: ""', "rejected"),
        ("dependencies: [{type: mcp}]", "rejected"),
    ],
)
def test_empty_and_partial_fields(box, field, status):
    assert states(box.write({f"{ROOT}/folder/SKILL.md": f"---\n{field}\n---\nBody."})) == {"folder": status}


def test_the_listing_leaves_out_a_skill_whose_rival_is_outside_the_working_folder(box, monkeypatch):
    box.write(dict.fromkeys(["skills/old/SKILL.md", "skills/tide-table/SKILL.md"], sample()))
    monkeypatch.chdir(box.path("skills/tide-table"))
    assert [skill["status"] for skill in box.listed("neenee")] == ["shadowed"]
    shown = box.cli("catalog", "--target", "neenee", "--listing")
    assert (shown.status, "[repo]" in shown.out) == (0, False)
