import pytest

from skill_lsp.lint.example import sample

LOOSE = "library/tide-table/SKILL.md"


@pytest.mark.parametrize("value", ["yes", "1.10", "2026-01-05", "2024-13-45", "0x_", "1:30", "="])
def test_the_specification_takes_scalars_as_written(box, value):
    box.write({LOOSE: sample(description=value)})
    assert box.check("--target", "standard") == []
    assert box.listed("standard")[0]["description"] == value


@pytest.mark.parametrize(
    ("target", "fields", "loads"),
    [
        ("shadowcode", "alias: 1.10", False),
        ("shadowcode", "alias: yes", True),
        ("shadowcode", "alias: 010", True),
        ("shadowcode", "alias:", False),
        ("shadowcode", "user-invocable: yes", False),
        ("shadowcode", "other: {{args}}", False),
        ("shadowcode", "other: !custom x", False),
        ("neenee", "version: 1.10", True),
        ("neenee", "tags: a, b", False),
        ("neenee", "tags:", True),
        ("neenee", "tags: null", False),
        ("neenee", "other: 1\nother: 2", True),
        ("neenee", "version: a\nversion: b", False),
        ("neenee", "policy:\n  allow_implicit_invocation: no", False),
        ("neenee", "dependencies:\n  - type: mcp", False),
        ("antares", 'enabled: "yes"', True),
        ("antares", 'enabled: "false"', False),
        ("antares", "tags: [a, ~, 2]", True),
        ("antares", "other: 1\nother: 2", False),
        ("antares", "base: &b {tags: text}\n<<: *b", False),
    ],
)
def test_each_target_types_values_its_own_way(box, target, fields, loads):
    box.write({LOOSE: sample(fields)})
    assert (box.listed(target)[0]["status"] == "active") is loads
    assert box.cli("check", "--target", target).status == (0 if loads else 1)


@pytest.mark.parametrize(("target", "status"), [("standard", 0), ("infer", 1), ("shadowcode", 1)])
def test_limits_count_in_the_targets_unit(box, target, status):
    box.write({LOOSE: sample(description="潮" * 400)})
    assert box.cli("check", "--target", target).status == status


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Tide", "has capitals,"),
        ("a b", "has spaces,"),
        ("Tide Table", "has capitals and spaces,"),
        ("tide_table/é", "has underscores, `/` and letters outside ASCII,"),
        ("-a", "starts with"),
        ("a--b", "`--`"),
        ("a" * 65, "too long"),
    ],
)
def test_name_rules(box, name, cause):
    (finding,) = box.write({LOOSE: sample(name=name)}).check()
    assert (finding["severity"], finding["marked"]) == ("error", name)
    assert cause in finding["message"]


def test_a_miscased_required_key_is_one_error(box):
    box.write({LOOSE: sample().replace("description", "Description")})
    assert box.spots() == [("misspelt-field", "error", "Description")]


def test_nested_key_is_suggested(box):
    (finding,) = box.write({LOOSE: sample("activation:\n  keyword: [tide]")}).check("--target", "cmagent")
    assert (finding["rule"], finding["marked"]) == ("misspelt-field", "keyword")
    assert "`keywords`" in finding["message"]


def test_a_plural_of_another_shape_is_not_a_typo(box):
    box.write({LOOSE: sample("user-invocable: true\nshells: [a, b]")})
    assert box.spots("--target", "cmagent") == [("unknown-field", "info", "shells")]


def test_other_agents_fields_make_one_finding_under_the_specification(box):
    box.write({LOOSE: sample("user-invocable: true\nalias: tides")})
    (finding,) = box.check()
    assert finding["severity"] == "info"
    assert "`user-invocable` works only in agents such as Claude Code and Copilot" in finding["message"]
    assert "`alias` works only in ShadowCode" in finding["message"]
    assert box.spots("--target", "standard") == [("ignored-field", "warning", "user-invocable")]


def test_other_agents_values_are_still_checked(box):
    box.write({".agents/skills/tide-table/SKILL.md": sample('paths: "src/[a"\nuser-invocable: yes')})
    assert [spot for spot in box.spots() if spot[1] != "info"] == [("invalid-glob", "warning", "src/[a")]


CLAUDE_HOOKS = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {}"


@pytest.mark.parametrize(
    ("fields", "objections"),
    [
        (CLAUDE_HOOKS.format("date"), []),
        ("risk_level: low\n" + CLAUDE_HOOKS.format("date"), []),
        ("when_to_use: At sea.\nhooks:\n  - events: [on_session_end]\n    command: date", []),
        (CLAUDE_HOOKS.format("sh ${CLAUDE_PLUGIN_ROOT}/gone.sh"), [("broken-hook-script", ["claude-code"])]),
        ("hooks:\n  - matcher: Bash\n    type: command", [("wrong-type", ["claude-code"])]),
        ("hooks:\n  events: [on_session_end]\n  command: date", [("wrong-type", ["cmagent"])]),
        ("hooks:\n  - events: [on_sesion_end]\n    command: date", [("misspelt-event", ["cmagent"])]),
        ("disallowed-tools: Webfetch", [("misspelt-tool", ["claude-code"])]),
        ("disallowed-tools: Webfetch\nrisk_level: low", [("misspelt-tool", ["cmagent"])]),
    ],
)
def test_a_field_that_agents_define_differently_is_judged_by_the_one_it_is_for(box, fields, objections):
    findings = box.write({LOOSE: sample(fields)}).check("--quiet")
    assert [(finding["rule"], finding["targets"]) for finding in findings] == objections


@pytest.mark.parametrize(
    ("paths", "bad"),
    [
        ("src/**/*.{ts,tsx}, docs/[a-c]*.md, a\\[b, '[]]', '[[:alpha:]]', '[a-]'".replace("'", ""), []),
        ("ok/*.py, src/[abc/*.ts, fine", ["src/[abc/*.ts"]),
        ("\n  - a/*.{ts\n  - b/[z-a]\n  - c\\", ["a/*.{ts", "b/[z-a]", "c\\"]),
        ("x" + "{a,b}" * 10, ["x" + "{a,b}" * 10]),
        ("x{1..1001}, y{1..1000}", ["x{1..1001}"]),
    ],
)
def test_each_glob_is_judged_by_itself(box, paths, bad):
    box.write({LOOSE: sample(f"user-invocable: true\npaths: {paths}")})
    assert box.spots("--target", "cmagent") == [("invalid-glob", "error", pattern) for pattern in bad]


@pytest.mark.parametrize(
    ("description", "lost"),
    [
        ("Fixes issue #12 quickly", "#12 quickly"),
        ("Counts the # of tides", "# of tides"),
        ("Prints tides # keep this short", None),
        ("Builds C# projects", None),
        ('"Fixes issue #12"', None),
    ],
)
def test_a_hash_that_cuts_a_value(box, description, lost):
    box.write({LOOSE: sample(description=description)})
    assert box.spots() == ([("comment-cuts-value", "warning", lost)] if lost else [])


def test_one_cause_gives_one_finding_at_its_highest_severity(box):
    box.write({LOOSE: sample(description="a: b")})
    (finding,) = box.check("--target", "infer,neenee,cursor,codex")
    assert (finding["severity"], finding["targets"]) == ("error", ["neenee", "infer"])
    assert finding["severities"] == {
        "neenee": "error",
        "infer": "error",
        "cursor": "warning",
        "codex": "info",
    }
    assert finding["message"] == (
        "`: ` in an unquoted value is invalid YAML, so neenee and infer will skip this skill, "
        "and Cursor may skip this skill. Quote the value."
    )


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ('user-invocable: "true"', "user-invocable: true"),
        ('user-invocable: &open "true"\nlisted: *open', 'user-invocable: &open "true"\nlisted: *open'),
    ],
)
def test_the_fix_for_a_quoted_boolean_removes_no_anchor(box, written, fixed):
    box.write({LOOSE: sample(written)})
    box.cli("check", "--target", "copilot", "--fix")
    assert box.read(LOOSE) == sample(fixed)
