import json

import pytest

from skill_lsp.lint.example import sample


@pytest.mark.parametrize(
    ("at_home", "longest"), [(35, "that in `~/.claude/skills/home-0/SKILL.md` is"), (25, "this skill's is")]
)
def test_the_longest_description_is_named_wherever_it_is(box, at_home, longest):
    def skills(root, stem, repeats):
        description = "Lists the tides of one zone. " * repeats
        return {
            f"{root}/{stem}-{n}/SKILL.md": sample(name=f"{stem}-{n}", description=description)
            for n in range(5)
        }

    box.write(skills(".claude/skills", "zone", 30) | skills("~/.claude/skills", "home", at_home))
    box.write(settings(model="claude-sonnet-4-5"))
    (finding,) = [finding for finding in box.check("--user") if finding["rule"] == "catalog-over-budget"]
    assert finding["path"] == ".claude/skills/zone-0/SKILL.md"
    assert f"{longest} the longest" in finding["message"]


def zones(count, size=300, root=".claude/skills"):
    description = ("Lists the tides. " * 100)[: size - 1] + "."
    return {
        f"{root}/z{n:02}/SKILL.md": sample(name=f"z{n:02}", description=description) for n in range(count)
    }


def settings(**values):
    return {".claude/settings.json": json.dumps(values)}


def verdicts(box, *arguments):
    return [(finding["rule"], finding["severity"]) for finding in box.check(*arguments)]


OVER, ONLY_LARGE = [("catalog-over-budget", "warning")], [("needs-large-model", "info")]


@pytest.mark.parametrize(
    ("count", "chosen", "expected"),
    [
        (5, {}, []),
        (6, {}, ONLY_LARGE),
        (76, {}, ONLY_LARGE),
        (77, {}, OVER),
        (5, {"model": "claude-sonnet-4-5"}, []),
        (6, {"model": "claude-sonnet-4-5"}, OVER),
        (100, {"model": "claude-sonnet-4-5[1m]"}, ONLY_LARGE),
        (6, {"env": {"ANTHROPIC_MODEL": "claude-haiku-4-5"}, "model": "opus"}, OVER),
        (20, {"model": "claude-sonnet-4-5", "disableBundledSkills": True}, []),
        (20, {"skillListingBudgetFraction": 0.02}, []),
        (20, {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "20000"}}, []),
        (100, {"permissions": {"deny": ["Skill"]}}, []),
    ],
)
def test_the_verdict_follows_the_model_and_the_bundled_skills(box, count, chosen, expected):
    assert verdicts(box.write(zones(count) | settings(**chosen))) == expected


def test_a_bundled_skill_that_loses_its_description_is_no_finding(box):
    box.write(zones(5, 310) | settings(model="claude-sonnet-4-5"))
    listing = box.cli("catalog", "--target", "claude-code", "--format", "json").json
    assert listing["needed"] > listing["budget"] == 8000
    assert (listing["cut"], box.check()) == ([], [])


def test_the_messages_name_the_model_and_the_bundled_share(box):
    (info,) = box.write(zones(10)).check()
    assert "cut or drop 5 descriptions for a model with a context of 200,000 tokens" in info["message"]
    (warning,) = box.write(settings(model="claude-sonnet-4-5")).check()
    assert (
        "the 6,449 of its bundled skills, and the budget for `claude-sonnet-4-5` is 8,000"
        in warning["message"]
    )


def test_another_model_can_be_asked_about(box):
    box.write(zones(10) | settings(model="opus"))
    assert verdicts(box, "--model", "claude-sonnet-4-5") == OVER
    box.write({"skill-lsp.toml": 'model = "claude-sonnet-4-5"'})
    assert verdicts(box) == OVER
    assert verdicts(box, "--model", "sonnet") == ONLY_LARGE


def test_each_agent_takes_only_its_own_model(box):
    def models(*arguments):
        ask = ("catalog", "--format", "json", *arguments, "--target")
        return [box.cli(*ask, target).json["model"] for target in ("claude-code", "codex")]

    box.write(zones(1) | zones(1, root=".agents/skills"))
    assert models("--model", "gpt-5.5") == ["claude-opus-5-6", "gpt-5.5"]
    assert models("--model", "local", "--model", "haiku") == ["claude-haiku-5-5", "local"]
    box.write({"skill-lsp.toml": 'model = ["gpt-5.5", "claude-opus-4-6"]'})
    assert models() == ["claude-opus-4-6", "gpt-5.5"]
    assert models("--model", "sonnet") == ["claude-sonnet-5-6", "gpt-5.5"]


def test_a_model_of_the_wrong_type_is_explained(box):
    result = box.write(zones(1) | {"skill-lsp.toml": "model = 4"}).cli("check")
    assert result.status == 2
    assert "`model` must be text in quotes or a list." in result.err


def test_show_has_the_line_of_the_whole_listing(box):
    def line(name, *arguments):
        shown = box.cli("show", name, "--target", "claude-code", "--format", "json", *arguments)
        return shown.json["targets"][0]["line"]

    box.write(
        zones(10) | {".claude/skills/own/SKILL.md": sample("disable-model-invocation: true", name="own")}
    )
    assert line("z09").startswith("- z09: Lists the tides.")
    assert line("z09", "--model", "claude-sonnet-4-5") == "- z09"
    assert line("own") is None


def test_a_lower_limit_on_one_description_is_reported(box):
    (finding,) = box.write(zones(1) | settings(skillListingMaxDescChars=200)).check()
    assert (finding["rule"], finding["severity"]) == ("field-too-long", "warning")
    assert "the limit is 200" in finding["message"]


DESCRIBED = "[features]\nomit_skill_descriptions = false\n"


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", []),
        (DESCRIBED, OVER),
        (f'model = "gpt-6.2-sol"\n{DESCRIBED}', ONLY_LARGE),
        (f"{DESCRIBED}[skills]\ninclude_instructions = false", []),
    ],
)
def test_codex_follows_the_config_of_the_project(box, config, expected):
    assert verdicts(box.write(zones(30, 900, ".codex/skills") | {".codex/config.toml": config})) == expected


def test_codex_ignores_the_config_of_a_project_that_the_user_does_not_trust(box):
    box.write(zones(30, 900, ".codex/skills") | {".codex/config.toml": DESCRIBED})
    assert verdicts(box, "--user") == []
    box.write({"~/.codex/config.toml": f"[projects.'{box.project}']\ntrust_level = 'trusted'"})
    assert verdicts(box, "--user") == OVER
