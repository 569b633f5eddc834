"""What `catalog` says that skills cost, and the views of `list`."""

import json
import re

import pytest

from skill_lsp.api import Project, cost
from skill_lsp.lint.example import sample

ROOT = "~/.claude/skills"
SMALL_MODEL = {"~/.claude/settings.json": '{"model": "claude-sonnet-4-5"}'}


def skill(name, description="Lists the tides.", fields="", body="List them.", root=ROOT):
    return {f"{root}/{name}/SKILL.md": sample(fields, body, name=name, description=description)}


def many(count, root=ROOT, length=None):
    files = {}
    for n in range(count):
        files |= skill(f"zone-{n}", ("Predicts-tides" * 70)[: 300 + 7 * n][:length], root=root)
    return files


def catalog(box, target="claude-code"):
    return box.cli("catalog", "--target", target, "--format", "json").json


def test_each_skill_has_both_figures_and_the_largest_comes_first(box):
    box.write(skill("brief", body="Read the gauge. " * 500) | skill("wordy", "Lists the tides. " * 20))
    brief, wordy = catalog(box)["skills"]
    assert brief["tokens"] < 12 < 60 < wordy["tokens"] < 120
    assert wordy["body_tokens"] < 6 < 1500 < brief["body_tokens"] < 2500
    out = box.cli("catalog").out
    assert out.index("\nwordy ") < out.index("\nbrief ") < out.index("  | - brief: Lists the tides.")
    assert out.count("estimates") == 1


@pytest.mark.parametrize(
    ("body", "real"),
    [
        ("Look up the next high tide for the harbour, and give the time in the local zone.", 19),
        ('for (i = 0; i < n; i++) { total += rows[i]["height"] * 2.5; }', 28),
        ("查询港口的下一次涨潮时间，并按照当地时区给出结果。", 18),
        ("Найдите время следующего прилива в гавани и укажите его по местному времени.", 20),
    ],
)
def test_the_estimate_is_near_a_real_tokenizers_count(box, body, real):
    (one,) = catalog(box.write(skill("tides", body=body)))["skills"]
    assert one["body_tokens"] == pytest.approx(real, rel=0.25)


def test_sums_by_scope_and_plugin(box):
    plugin = {".claude-plugin/plugin.json": '{"name": "sea"}'} | skill("waves", root="skills")
    found = catalog(box.write(plugin | skill("a") | skill("b", fields="disable-model-invocation: true")))
    groups = {(group["scope"], group["plugin"]): group for group in found["groups"]}
    assert {key: group["skills"] for key, group in groups.items()} == {
        ("plugin", None): 1,
        ("plugin", "sea"): 1,
        ("user", None): 2,
    }
    assert groups["plugin", None]["tokens"] + groups["user", None]["tokens"] == sum(
        one["tokens"] for one in found["skills"]
    )
    assert [(one["name"], one["tokens"]) for one in found["unlisted"]] == [("b", 0)]


@pytest.mark.parametrize(
    ("target", "root", "count"),
    [
        ("claude-code", ROOT, 12),
        ("copilot", ".github/skills", 40),
        ("infer", ".infer/skills", 14),
        ("openclaw", ".agents/skills", 40),
    ],
)
def test_the_advice_makes_the_listing_fit(box, target, root, count):
    ways = catalog(box.write(many(count, root) | SMALL_MODEL), target)["to_fit"]
    assert ways["shorten"][0] == ways["switch_off"][0] == f"zone-{count - 1}"
    assert catalog(box.write(many(count, root, ways["shorten_to"] + 10)), target)["to_fit"]
    assert catalog(box.write(many(count, root, ways["shorten_to"])), target)["to_fit"] is None
    box.write(many(count, root))
    for name in ways["switch_off"]:
        assert catalog(box, target)["to_fit"]
        box.path(f"{root}/{name}/SKILL.md").unlink()
    assert catalog(box, target)["to_fit"] is None


def test_the_budget_that_is_advised_for_codex_is_enough(box):
    config = "[features]\nomit_skill_descriptions = false\n"
    ways = catalog(box.write(many(50, ".agents/skills") | {"~/.codex/config.toml": config}), "codex")[
        "to_fit"
    ]
    tokens = re.search(r"`skills.max_context_tokens` to (\d+)", ways["more_room"])[1]
    box.write({"~/.codex/config.toml": f"{config}[skills]\nmax_context_tokens = {tokens}\n"})
    assert catalog(box, "codex")["to_fit"] is None


def test_a_crowded_catalog_fits_the_terminal_and_keeps_its_text(box, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = box.write(many(60) | SMALL_MODEL).cli("catalog").out
    assert max(map(len, out.splitlines())) <= 80
    assert out.splitlines()[2].startswith("[######!!!")
    assert "50 more; see them with --limit 0." in out
    exact = [line[4:] for line in box.cli("catalog", "--listing").out.splitlines() if line.startswith("  |")]
    assert exact == catalog(box)["text"].split("\n")


def test_list_fits_the_terminal(box, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    name = "a-long-name-for-a-skill-that-lists-tides"
    out = box.write(skill(name) | skill(name, root=".claude/skills")).cli("list").out
    assert max(map(len, out.splitlines())) <= 80
    assert ["active", f"/{name}"] in map(str.split, out.splitlines())
    assert "2 skills: 1 active, 1 shadowed. See the 1 problem with --problems." in out


def test_list_can_show_only_the_problems(box):
    meant = skill("manual", fields="disable-model-invocation: true") | skill("later", fields="paths: a.py")
    assert "No problems in 3 skills." in box.write(skill("fine") | meant).cli("list", "--problems").out
    settings = {"model": "claude-sonnet-4-5", "skillOverrides": {"off": "off"}}
    box.write(skill("off") | skill("deep", root=f"{ROOT}/sea") | skill("huge", "Tides. " * 218))
    box.write(skill("first", "Tides. " * 100))
    box.write({"~/.claude/settings.json": json.dumps(settings)})
    listed = box.listed("claude-code", "--problems")
    assert {one["name"]: one["obstacle"]["kind"] for one in listed} == {
        "off": "switched-off",
        "deep": "misplaced",
        "huge": "dropped",
    }
    assert "Fix: Move `deep` straight into `skills`." in box.cli("list", "--problems").out


def test_the_budget_is_not_held_against_a_library(box):
    box.write({".claude-plugin/plugin.json": '{"name": "sea"}'} | many(30, "skills") | SMALL_MODEL)
    assert box.listed("claude-code", "--problems") == []
    assert "if all are installed" in box.cli("catalog").out


def test_the_python_api(box):
    costs = cost(Project(box.write(many(12) | SMALL_MODEL).project).catalog("claude-code"))
    assert costs.tokens > costs.groups[0].tokens == sum(one.tokens for one in costs.skills)
    assert costs.to_fit.switch_off[0].name == "zone-11"
