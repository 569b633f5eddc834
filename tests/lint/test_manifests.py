"""Findings in manifests and settings. What installing does is in the records of tests/cases/."""

import json

import pytest

from skill_lsp.lint.example import sample

MANIFEST, MARKETPLACE, HOOKS = (
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    "hooks/hooks.json",
)
SETTINGS = ".claude/settings.json"
SKILLS = {f"skills/{name}/SKILL.md": sample(name=name) for name in ("tides", "swell")}


def manifest(**fields):
    return json.dumps({"name": "harbour", **fields}, indent=2)


def marketplace(*entries, **fields):
    plugins = [{"name": "harbour", "source": "./", **entry} for entry in entries or [{}]]
    return json.dumps({"name": "quay", "owner": {"name": "Pilots"}, "plugins": plugins, **fields}, indent=2)


def hooks(event="Stop", command="date", **group):
    return {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}


def states(box, target="claude-code"):
    return {skill["name"]: skill["status"] for skill in box.listed(target)}


def test_a_refused_plugin_has_one_error_in_its_manifest_and_no_active_skill(box):
    box.write(SKILLS | {MANIFEST: manifest(skills="skills/")})
    (finding,) = box.check()
    assert (finding["path"], finding["severity"], finding["marked"]) == (MANIFEST, "error", '"skills/"')
    assert states(box) == {"harbour:swell": "rejected", "harbour:tides": "rejected"}
    (row,) = box.cli("show", "skills/tides", "--target", "claude-code", "--format", "json").json["targets"]
    assert row["status"] == "rejected"
    assert "`plugin.json`" in row["reason"]
    assert box.run("claude-code", "/harbour:tides")["skills"] == []


@pytest.mark.parametrize("path", [MANIFEST, ".claude-plugin", "skills/tides/SKILL.md"])
def test_the_manifest_is_checked_by_its_own_path_and_with_any_of_its_skills(box, path):
    box.write(SKILLS | {MANIFEST: manifest(version=1)})
    assert box.spots(path) == [("wrong-type", "error", "1")]


def test_a_plugin_with_no_skill_is_checked(box):
    box.write({MANIFEST: manifest()})
    assert box.cli("check").status == 0
    box.write({MANIFEST: manifest(skills="./skills")})
    assert box.spots() == [("broken-plugin-path", "error", '"./skills"')]


def test_checking_one_plugin_leaves_out_the_faults_of_other_entries(box):
    files = {f"plugins/harbour/{path}": text for path, text in SKILLS.items()}
    good, bad = {"source": "./plugins/harbour"}, {"name": "charts", "source": "./plugins/charts"}
    box.write(files | {MARKETPLACE: marketplace(good, bad)})
    assert box.spots("plugins/harbour") == []
    assert box.spots() == [("broken-plugin-path", "error", '"./plugins/charts"')]
    box.write({MARKETPLACE: marketplace(good | {"version": 2})})
    assert box.spots("plugins/harbour") == [("wrong-type", "error", "2")]


def test_a_manifest_shows_its_line_and_settings_do_not(box):
    box.write({".claude/skills/tides/SKILL.md": sample(name="tides"), MANIFEST: '{"name": "harbour-kit",}'})
    box.write({SETTINGS: '{"env": {"PASS": "hunter-two",}}'})
    checked, diff = box.cli("check").out, box.cli("check", "--diff").out
    assert "harbour-kit" in checked
    assert "harbour-kit" in diff
    assert SETTINGS in checked
    assert SETTINGS in diff
    assert "hunter-two" not in checked + diff


def test_fix_repairs_manifests_and_settings_and_then_checks_what_they_say(box):
    box.write(SKILLS | {".claude/skills/own/SKILL.md": sample(name="own"), SETTINGS: '{"model": "opus",}'})
    box.write({MANIFEST: '{"name": "harbour", "skills": ["skills/tides/SKILL.md", "skills",],}'})
    box.write({MARKETPLACE: marketplace({"source": ".\\"})})
    result = box.cli("check", "--fix", "--format", "json").json
    assert (result["files_fixed"], result["findings"]) == (3, [])
    assert json.loads(box.read(MANIFEST))["skills"] == ["./skills/tides", "./skills"]
    assert json.loads(box.read(SETTINGS)) == {"model": "opus"}


def test_a_left_out_skill_is_not_active_and_an_unsafe_fix_lists_it(box):
    box.write(SKILLS | {MARKETPLACE: marketplace({"skills": ["./skills/tides"]})})
    assert box.spots() == [("unshipped-skill", "warning", '"skills"')]
    assert states(box) == {"harbour:tides": "active", "swell": "disabled"}
    (row,) = box.cli("show", "skills/swell", "--target", "claude-code", "--format", "json").json["targets"]
    assert "No entry of `marketplace.json`" in row["reason"]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(MARKETPLACE) == marketplace({"skills": ["./skills/tides", "./skills/swell"]})


def test_a_skill_that_another_entry_ships_or_that_is_set_aside_is_not_left_out(box):
    entries = [{"skills": ["./skills/tides"]}, {"name": "charts", "skills": ["./skills/swell"]}]
    box.write(
        SKILLS | {MARKETPLACE: marketplace(*entries), "skills/template/SKILL.md": sample(name="template")}
    )
    assert box.spots() == []


@pytest.mark.parametrize(("folder", "severity"), [("skills/harbour", "error"), (".", "warning")])
def test_naming_other_skills_costs_a_plugin_the_one_at_its_top(box, folder, severity):
    files = {"SKILL.md": sample(name="harbour"), "more/fog/SKILL.md": sample(name="fog")}
    files[MANIFEST] = manifest(skills=["./more"])
    box.write({f"{folder}/{path}": text for path, text in files.items()})
    in_manifest = [(one["rule"], one["severity"]) for one in box.check() if one["path"].endswith(MANIFEST)]
    assert in_manifest == [("unshipped-skill", severity)]
    box.cli("check", "--fix", "--unsafe-fixes", "--select", "unshipped-skill")
    assert states(box) == {"harbour:fog": "active", "harbour:harbour": "active"}


def test_other_data_in_a_marketplaces_place_is_an_error_only_at_the_top(box):
    box.write(SKILLS | {".git/HEAD": "", f"data/{MARKETPLACE}": '{"agents": []}'})
    assert box.spots() == []
    box.write({MARKETPLACE: '{"agents": []}'})
    assert {(finding["path"], finding["severity"]) for finding in box.check()} == {(MARKETPLACE, "error")}


def test_a_marketplace_chooses_its_agent_and_a_library_keeps_the_specification(box):
    box.write(
        {"skills/tides/SKILL.md": sample("allowed-tools: Webfetch", name="Tides"), MARKETPLACE: marketplace()}
    )
    found = {finding["rule"]: (finding["severity"], finding["targets"][0]) for finding in box.check()}
    assert found == {"invalid-name": ("error", "standard"), "misspelt-tool": ("warning", "claude-code")}


def test_agents_that_share_a_manifest_share_its_finding_and_can_be_chosen(box):
    box.write(SKILLS | {MANIFEST: manifest(version=1), MARKETPLACE: marketplace()})
    box.write({".agents/plugins/marketplace.json": marketplace()})
    assert [finding["targets"] for finding in box.check()] == [["claude-code", "codex"]]
    assert [finding["targets"] for finding in box.check("--target", "codex")] == [["codex"]]
    assert box.check("--target", "gemini") == []


def test_a_comment_silences_its_own_entry_or_the_file(box):
    silence = {"$comment": "skill-lsp: ignore[broken-plugin-path]"}
    entries = [silence | {"source": "./built"}, {"name": "charts", "source": "./charts"}]
    box.write({MARKETPLACE: marketplace(*entries)})
    assert box.spots() == [("broken-plugin-path", "error", '"./charts"')]
    box.write({MARKETPLACE: marketplace({"source": "./built"}, entries[1], **silence)})
    assert box.spots() == []
    box.write({MARKETPLACE: marketplace(**silence)})
    assert [finding["rule"] for finding in box.check()] == ["unused-suppression"]


@pytest.mark.parametrize(
    "config",
    ['exclude = [".claude-plugin/"]', '[[overrides]]\npaths = ["**/*.json"]\nrules = {wrong-type = "off"}'],
)
def test_the_config_silences_a_manifest(box, config):
    box.write(SKILLS | {MANIFEST: manifest(version=1), "skill-lsp.toml": config})
    assert box.spots() == []


def test_a_baseline_accepts_a_manifests_finding_and_forgets_it_once_fixed(box):
    box.write(SKILLS | {MANIFEST: manifest(version=1)}).cli("check", "--write-baseline")
    box.write({MANIFEST: manifest(description="Tides.", version=1, skills="./more")})
    assert [finding["rule"] for finding in box.check()] == ["broken-plugin-path"]
    box.write({MANIFEST: manifest()}).cli("check", "--write-baseline")
    assert json.loads(box.read("skill-lsp-baseline.json"))["findings"] == []


@pytest.mark.parametrize(
    ("events", "spot"),
    [
        (hooks("PreToolUse", matcher="Edit|Wirte"), ("dead-matcher", "warning", "Wirte")),
        (hooks("SesionStart"), ("misspelt-field", "warning", '"SesionStart"')),
        (hooks(command="sh scripts/log.sh"), ("broken-hook-script", "warning", "scripts/log.sh")),
        (
            hooks(command="sh ${CLAUDE_PLUGIN_ROOT}/x.sh"),
            ("broken-hook-script", "warning", '"sh ${CLAUDE_PLUGIN_ROOT}/x.sh"'),
        ),
        (hooks(matcher=5), ("wrong-type", "warning", "5")),
        (hooks("PreToolUse", matcher=5), ("wrong-type", "error", "5")),
    ],
)
@pytest.mark.parametrize("is_inline", [False, True])
def test_a_plugins_hooks_have_the_rules_of_a_skills(box, events, spot, is_inline):
    own = {MANIFEST: manifest(hooks=[events])} if is_inline else {HOOKS: json.dumps({"hooks": events})}
    box.write({MANIFEST: manifest(), "scripts/log.sh": "date\n"} | own)
    assert box.spots() == [spot]


def test_a_manifest_among_test_fixtures_fails_no_check(box):
    box.write(SKILLS | {f"tests/fixtures/bad/{MANIFEST}": "{"})
    assert [finding["severity"] for finding in box.check()] == ["info"]


@pytest.mark.parametrize("name", ["plugin.json", "marketplace.json"])
def test_another_programs_file_of_the_same_name_is_left_alone(box, name):
    box.write(
        {"lib/tides/SKILL.md": sample(name="tides"), name: '{"name": "Panel", "commands": [{"id": 1}]}'}
    )
    assert box.spots() == []


@pytest.mark.parametrize("value", [None, True, 5, "", "\0", "./\0", [], [None, [], {}], {}, {"source": {}}])
@pytest.mark.parametrize(
    "key", ["name", "source", "skills", "commands", "hooks", "dependencies", "userConfig"]
)
def test_a_value_of_any_shape_gives_findings_and_no_crash(box, key, value):
    manifests = (MANIFEST, ".codex-plugin/plugin.json", "plugin.json", "gemini-extension.json", HOOKS)
    marketplaces = (MARKETPLACE, ".agents/plugins/marketplace.json", ".github/plugin/marketplace.json")
    box.write(SKILLS | dict.fromkeys(manifests, manifest(**{key: value})))
    box.write(dict.fromkeys(marketplaces, marketplace({key: value}, {"name": "other"})))
    assert box.cli("check").status == 1
    assert box.cli("list", "--target", "all").status == 0


def installed(box, source, cache="~/.claude/plugins/cache/quay/harbour/1"):
    record = {"installPath": box.path(cache).as_posix()}
    known = {"source": source, "installLocation": box.path("~/quay").as_posix()}
    box.write({f"{cache}/{path}": text for path, text in SKILLS.items()})
    return box.write(
        {
            "~/.claude/settings.json": '{"enabledPlugins": {"harbour@quay": true}}',
            "~/.claude/plugins/installed_plugins.json": json.dumps({"plugins": {"harbour@quay": [record]}}),
            "~/.claude/plugins/known_marketplaces.json": json.dumps({"quay": known}),
        }
    )


def test_an_installed_plugin_has_the_skills_that_its_entry_selects(box):
    installed(box, {"source": "git", "url": "https://example.com/quay.git"})
    box.write({f"~/quay/{MARKETPLACE}": marketplace({"skills": ["./skills/tides"]})})
    assert states(box) == {"harbour:tides": "active"}


def test_a_local_marketplace_is_read_in_place_of_its_stale_copy(box):
    installed(box, {"source": "directory", "path": box.path("~/quay").as_posix()})
    box.write({f"~/quay/{MARKETPLACE}": marketplace(), "~/quay/skills/fog/SKILL.md": sample(name="fog")})
    assert states(box) == {"harbour:fog": "active"}


def test_a_command_in_a_manifests_map_runs_with_what_the_map_says(box):
    commands = {
        "hello": {"content": "Greet $ARGUMENTS."},
        "today": {"source": "./docs/date.md", "allowedTools": ["Bash(make tides)"], "description": "Dates."},
    }
    box.write(
        {MANIFEST: manifest(commands=commands), "docs/date.md": "Tides: !`make tides`\n", "docs/x.md": ""}
    )
    assert box.run("claude-code", "/harbour:hello Dover")["skills"][0]["prompt"].strip() == "Greet Dover."
    assert {one["name"]: one["description"] for one in box.listed("claude-code")}["harbour:today"] == "Dates."
    assert box.spots() == []


@pytest.mark.parametrize(
    ("in_manifest", "in_file", "rules"),
    [("Bash(make tides)", "Read", []), ("Read", "Bash(make tides)", ["unapproved-shell"])],
)
def test_the_tools_in_a_manifests_map_replace_those_in_the_commands_file(box, in_manifest, in_file, rules):
    commands = {"today": {"source": "./date.md", "allowedTools": [in_manifest]}}
    text = f"---\ndescription: Dates.\nallowed-tools: {in_file}\n---\nTides: !`make tides`\n"
    box.write({MANIFEST: manifest(commands=commands), "date.md": text})
    assert [finding["rule"] for finding in box.check()] == rules
    assert bool(box.run("claude-code", "/harbour:today")["skills"]) == (not rules)
    assert box.cli("check", "--diff", "--unsafe-fixes").out == ""


@pytest.mark.parametrize("listed", ["./skills/sea", "./skills/sea/tides"])
def test_a_manifest_that_picks_from_groups_leaves_the_rest_to_the_library(box, listed):
    paths = {"tides": "sea", "moon": "sky", "old": "deprecated"}
    box.write({f"skills/{group}/{name}/SKILL.md": sample(name=name) for name, group in paths.items()})
    box.write({MANIFEST: manifest(skills=[listed])})
    (finding,) = box.check()
    assert (finding["rule"], finding["severity"]) == ("unshipped-skill", "warning")
    assert finding["message"].startswith("`skills/sky/moon` is in none")
    box.write({MANIFEST: manifest()})
    assert {rule for rule, _, _ in box.spots()} == {"never-found"}


def test_a_field_of_the_specification_is_info_in_a_plugin_whose_agent_ignores_it(box):
    box.write(
        {".codex-plugin/plugin.json": manifest(), "skills/tide-table/SKILL.md": sample("allowed-tools: Read")}
    )
    assert box.spots() == [("ignored-field", "info", "allowed-tools")]
