import pytest

from skill_lsp.lint.example import sample

SKILLS = {"own/tide-table/SKILL.md": sample("team: x"), "vendor/tide-table/SKILL.md": sample("team: x")}


def levels(box, *arguments):
    return [(finding["path"].split("/")[0], finding["severity"]) for finding in box.check(*arguments)]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", [("own", "info"), ("vendor", "info")]),
        ('exclude = ["vendor/"]', [("own", "info")]),
        ('allowed-fields = ["team"]', []),
        ('[rules]\nunknown-field = "off"', []),
        (
            '[[overrides]]\npaths = ["own/**"]\nrules = {unknown-field = "error"}',
            [("own", "error"), ("vendor", "info")],
        ),
        ('\ufeffexclude = ["vendor"]\r\n', [("own", "info")]),
    ],
)
def test_settings(box, config, expected):
    assert levels(box.write({**SKILLS, "skill-lsp.toml": config})) == expected


def test_pyproject(box):
    assert levels(box.write({**SKILLS, "pyproject.toml": '[tool.skill-lsp]\nexclude = ["own"]'})) == [
        ("vendor", "info")
    ]


def test_a_pyproject_that_is_not_ours_is_not_judged(box):
    assert box.write({**SKILLS, "pyproject.toml": "[broken"}).cli("check").status == 0


def test_the_nearest_config_applies_from_any_folder(box, monkeypatch):
    box.write({**SKILLS, "skill-lsp.toml": 'allowed-fields = ["team"]', "vendor/skill-lsp.toml": ""})
    assert levels(box) == [("vendor", "info")]
    monkeypatch.chdir("own/tide-table")
    assert box.check() == []


def test_a_named_config_replaces_all_others(box):
    box.write({**SKILLS, "vendor/skill-lsp.toml": "", "ci.toml": 'allowed-fields = ["team"]'})
    assert box.check("--config", "ci.toml") == []


def test_named_files_that_are_all_excluded_pass(box):
    box.write({**SKILLS, "skill-lsp.toml": 'exclude = ["vendor"]'})
    assert box.cli("check", "vendor/tide-table/SKILL.md", "--format", "json").json["files"] == 0


@pytest.mark.parametrize("command", ["check", "list"])
@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("\ntargets = [", "not valid TOML"),
        ('\ntarget = ["codex"]', ":2: `target` is not a setting. Did you mean `targets`?"),
        ('targets = "codex"', "`targets` must be a list"),
        ('targets = ["claude"]', "Did you mean `claude-code`?"),
        ("[rules]\nunknown-field = false", ":2: `unknown-field` must be `off`"),
        ("[[overrides]]\ntargets = []", "needs `paths`"),
        ("exclude =\xa0[]", "no-break space"),
        ("exclude = [“a”]", "curly"),
        ("exclude = [1]", "Each item of `exclude`"),
        ("# caf\udce9", "not UTF-8"),
    ],
)
def test_a_bad_config_stops_the_command_and_names_the_cause(box, command, config, message):
    result = box.write({**SKILLS, "skill-lsp.toml": config}).cli(command)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("skill-lsp: skill-lsp.toml:")
    assert message in result.err


def test_an_unknown_rule_is_refused(box):
    result = box.write({**SKILLS, "skill-lsp.toml": '[rules]\nunknown-feild = "off"'}).cli("check")
    assert result.status == 2
    assert "Did you mean `unknown-field`?" in result.err


def test_an_opt_in_rule_across_files_runs_where_an_override_switches_it_on(box):
    box.write({f"{library}/{name}/SKILL.md": sample(name=name) for library in ("on", "off") for name in "ab"})
    box.write({"skill-lsp.toml": '[[overrides]]\npaths = ["on/**"]\nrules.similar-descriptions = "on"\n'})
    assert [(f["path"], f["rule"]) for f in box.check()] == [("on/b/SKILL.md", "similar-descriptions")]
