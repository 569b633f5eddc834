import json

import pytest

from skill_lsp.lint.example import sample

PATH = "tide-table/SKILL.md"
DEAD_LINK = "See [the chart](chart.md)."
TWO_FAULTS = sample(name="other", body=DEAD_LINK)
VAGUE = sample(description="Tide tables for the harbour and the estuary.")


def rules(box, *arguments):
    return [finding["rule"] for finding in box.check(*arguments)]


def baseline_rules(box):
    return sorted(row["rule"] for row in json.loads(box.read("skill-lsp-baseline.json"))["findings"])


def test_concise_is_a_line_for_each_finding(box):
    result = box.write({PATH: TWO_FAULTS}).cli("check", "--format", "concise")
    expected = [
        f"{f['path']}:{f['line']}:{f['column']}: {f['severity']}[{f['rule']}] {f['message']}"
        for f in box.check()
    ]
    assert len(expected) == 2
    assert (result.status, result.out.splitlines(), result.err) == (1, expected, "")


def test_concise_lists_every_repeat_of_an_info(box):
    box.write({f"s{n}/SKILL.md": sample("team: x", name=f"s{n}") for n in range(8)})
    assert len(box.cli("check", "--format", "concise").out.splitlines()) == 8


def test_concise_prints_nothing_for_a_clean_skill(box):
    assert box.write({PATH: sample()}).cli("check", "--format", "concise") == (0, "", "")


def test_concise_keeps_skill_text_on_its_line(box):
    box.write({PATH: sample('"a\\nb\\e[2J": 1')})
    out = box.cli("check", "--format", "concise").out
    assert out.count("\n") == 1
    assert "\x1b" not in out


def test_only_selected_rules_are_reported_and_decide_the_status(box):
    box.write({PATH: TWO_FAULTS})
    assert rules(box, "--select", "broken-link") == ["broken-link"]
    assert box.cli("check").status == 1
    assert box.cli("check", "--select", "broken-link").status == 0
    assert box.cli("check", "--select", "broken-link", "--strict").status == 1


def test_rules_are_selected_by_repeating_or_with_commas(box):
    first, second = rules(box.write({PATH: TWO_FAULTS}))
    assert rules(box, "--select", first, "--select", second) == [first, second]
    assert rules(box, "--select", f"{second}, {first},") == [first, second]


@pytest.mark.parametrize("config", [{}, {"skill-lsp.toml": '[rules]\nvague-description = "off"\n'}])
def test_a_selected_rule_runs_even_if_it_is_off(box, config):
    box.write({PATH: VAGUE} | config)
    assert rules(box) == []
    assert rules(box, "--select", "vague-description") == ["vague-description"]


def test_an_opt_in_rule_runs_with_a_named_config_and_in_a_nested_repository(box):
    box.write({"other.toml": "", "inner/.git/HEAD": "", f"inner/{PATH}": VAGUE})
    for options in ([], ["--config", "other.toml"]):
        assert rules(box, "inner", "--select", "vague-description", *options) == ["vague-description"]


def test_the_configured_level_and_overrides_still_apply(box):
    config = (
        '[rules]\nbroken-link = "error"\n[[overrides]]\npaths = ["old/"]\nrules = {broken-link = "off"}\n'
    )
    box.write({name + "/SKILL.md": sample(name=name, body=DEAD_LINK) for name in ("old", "new")})
    found = box.write({"skill-lsp.toml": config}).check("--select", "broken-link")
    assert [(finding["path"], finding["severity"]) for finding in found] == [("new/SKILL.md", "error")]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("broken-lnk", "Did you mean `broken-link`?"),
        ("zzz", "`skill-lsp rule` lists them."),
        ("", "needs a rule"),
    ],
)
def test_an_unknown_rule_is_refused(box, value, said):
    result = box.write({PATH: sample()}).cli("check", "--select", value)
    assert (result.status, result.out) == (2, "")
    assert said in result.err


def test_a_comment_for_another_rule_is_still_in_use(box):
    box.write({PATH: sample(body=f"{DEAD_LINK} <!-- skill-lsp: ignore[broken-link] -->")})
    report = box.cli("check", "--select", "unused-suppression", "--format", "json").json
    assert (report["findings"], report["silenced"]) == ([], 0)
    box.write({PATH: sample(body="Nothing. <!-- skill-lsp: ignore[broken-link] -->")})
    assert rules(box, "--select", "unused-suppression") == ["unused-suppression"]


def test_other_rules_do_not_use_up_the_limit_on_findings(box):
    links = "\n".join(f"See [chart](chart{n}.md)." for n in range(120))
    box.write({PATH: sample("team: x", body=links)})
    assert "unknown-field" not in rules(box)
    assert rules(box, "--select", "unknown-field") == ["unknown-field"]


def test_writing_the_baseline_renews_only_the_selected_rules(box):
    box.write({PATH: sample("team: x", body=DEAD_LINK)}).cli("check", "--write-baseline")
    assert baseline_rules(box) == ["broken-link", "unknown-field"]
    box.write({PATH: TWO_FAULTS.replace(DEAD_LINK, "Nothing.")})
    box.cli("check", "--write-baseline", "--select", "broken-link")
    assert baseline_rules(box) == ["unknown-field"]
    (new,) = rules(box)
    box.cli("check", "--write-baseline", "--select", new)
    assert baseline_rules(box) == sorted([new, "unknown-field"])


def test_only_the_selected_rules_are_fixed(box):
    text = sample("licence: MIT", name="other")
    first, second = rules(box.write({PATH: text}))
    diff = box.cli("check", "--diff", "--unsafe-fixes", "--select", second).out
    assert "+license" in diff
    assert "+name" not in diff
    box.cli("check", "--fix", "--unsafe-fixes", "--select", second)
    assert box.read(PATH) == text.replace("licence", "license")
    box.cli("check", "--fix", "--unsafe-fixes", "--select", first)
    assert rules(box) == []


def test_a_fault_that_a_fix_uncovers_is_not_fixed_unless_selected(box):
    text = sample("licence: MIT", description="Tides. Use when: the user asks.")
    box.write({PATH: text}).cli("check", "--fix", "--unsafe-fixes", "--select", "invalid-yaml")
    assert rules(box) == ["misspelt-field"]
