import pytest
from systems import needs_program

from skill_lsp.lint.example import sample

BROKEN = sample(description="a: b")


def flagged(box, *arguments):
    return sorted({finding["path"] for finding in box.check(*arguments)})


@needs_program("git")
def test_walks_dot_folders_and_skips_what_git_ignores(box):
    checked = [".kiro/skills/a/SKILL.md", "docs/keep/SKILL.md", "library/a/SKILL.md"]
    skipped = [
        "node_modules/a/SKILL.md",
        ".git/a/SKILL.md",
        "build/a/SKILL.md",
        "docs/old/SKILL.md",
        "mine/a/SKILL.md",
    ]
    box.write(dict.fromkeys(checked + skipped, BROKEN))
    box.write({".gitignore": "build/\n", "docs/.gitignore": "/*/\n!/keep/\n", ".git/info/exclude": "mine\n"})
    assert flagged(box) == checked


@needs_program("git")
def test_an_agents_root_is_checked_even_if_git_ignores_it(box):
    box.write(
        {".gitignore": ".infer/\n", ".infer/skills/a/SKILL.md": BROKEN, ".infer/tmp/b/SKILL.md": BROKEN}
    )
    assert flagged(box) == [".infer/skills/a/SKILL.md"]


@pytest.mark.parametrize("named", ["build", "build/a", "build/a/SKILL.md"])
def test_a_named_path_is_checked_even_if_git_ignores_it(box, named):
    box.write({".gitignore": "build/\n", "build/a/SKILL.md": BROKEN})
    assert flagged(box, named) == ["build/a/SKILL.md"]


def test_takes_file_names_and_passes_over_those_that_are_no_skill(box):
    box.write({"a/SKILL.md": BROKEN, "b/SKILL.md": BROKEN, "README.md": "# Hello\n"})
    assert flagged(box, "README.md", "a/SKILL.md") == ["a/SKILL.md"]


def test_a_named_file_collides_with_one_that_is_not_named(box):
    box.write(
        {
            ".infer/skills/tide-table/SKILL.md": sample(),
            ".agents/skills/tide-table/SKILL.md": sample(body="Other."),
        }
    )
    (finding,) = box.check(".agents/skills/tide-table/SKILL.md")
    assert (finding["rule"], finding["targets"]) == ("name-collision", ["infer"])
    assert ".infer/skills/tide-table/SKILL.md" in finding["message"]


@pytest.mark.parametrize("root", ["library", ".agents/skills", ".claude/skills"])
@pytest.mark.parametrize("folders", [("copy", "tide-table"), ("a", "b")])
def test_siblings_of_one_name_collide_in_both_files(box, root, folders):
    paths = [f"{root}/{folder}/SKILL.md" for folder in folders]
    box.write({path: sample(body=path) for path in paths})
    assert [finding["path"] for finding in box.check() if finding["rule"] == "name-collision"] == paths


def test_two_libraries_do_not_collide(box):
    box.write({"one/tide-table/SKILL.md": sample(), "two/tide-table/SKILL.md": sample(body="Other.")})
    assert box.check("--target", "infer") == []


def test_two_links_to_one_file_are_one_skill(box):
    box.write(
        {
            ".agents/skills/tide-table/SKILL.md": sample("team: x"),
            ".neenee/skills": {"symlink": "../.agents/skills"},
        }
    )
    report = box.cli("check", "--format", "json").json
    assert report["files"] == 1
    assert [(f["rule"], f["targets"]) for f in report["findings"]] == [
        ("unknown-field", ["standard", "neenee"])
    ]


def test_a_skipped_link_is_reported_at_the_link(box):
    box.write(
        {"lib/tide-table/SKILL.md": sample(), ".infer/skills/tide-table": {"symlink": "../../lib/tide-table"}}
    )
    assert [(f["path"], f["rule"]) for f in box.check()] == [
        (".infer/skills/tide-table/SKILL.md", "never-found")
    ]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("tide-table/skill.md", "named `skill.md`"),
        ("tide-table/SKILLS.md", "named `SKILLS.md`"),
        ("tide-table/tide-table.md", "named `tide-table.md`"),
        ("tide-table/SKILL.md.txt", "named `SKILL.md.txt`"),
        ("tide-table/SKILL.txt", "named `SKILL.txt`"),
        ("tide-table/SKILL.mdc", "named `SKILL.mdc`"),
        ("tide-table.md", "flat file"),
        ("marine/tide-table/SKILL.md", "2 folders below"),
        ("SKILL.md", "directly in the skills root"),
    ],
)
def test_never_found(box, path, cause):
    (finding,) = box.write({f".infer/skills/{path}": sample()}).check()
    assert (finding["rule"], finding["severity"]) == ("never-found", "error")
    assert cause in finding["message"]


@pytest.mark.parametrize(
    ("inner", "body", "severity"),
    [("ebb", "Go.", "error"), ("ebb", "Read `ebb/SKILL.md`.", "info"), ("assets/ebb", "Go.", "info")],
)
def test_a_skill_inside_another_may_be_its_material(box, inner, body, severity):
    outer = ".infer/skills/tide-table"
    box.write({f"{outer}/SKILL.md": sample(body=body), f"{outer}/{inner}/SKILL.md": sample(name="ebb")})
    assert [spot[:2] for spot in box.spots()] == [("never-found", severity)]


@pytest.mark.parametrize("root", ["library", ".agents/skills"])
def test_a_template_in_a_skill_is_not_held_to_the_specification(box, root):
    box.write(
        {f"{root}/tide-table/SKILL.md": sample(), f"{root}/tide-table/templates/SKILL.md": "# {{name}}"}
    )
    assert [spot[:2] for spot in box.spots()] == [("never-found", "info")]


@pytest.mark.parametrize("link", ["gone", "gone/SKILL.md"])
def test_a_dangling_link(box, link):
    (finding,) = box.write({f".infer/skills/{link}": {"symlink": "nowhere"}}).check()
    assert "leads nowhere" in finding["message"]


def test_other_markdown_in_a_root_is_no_skill(box):
    files = {
        "README.md": "# Ours\n",
        "tide-table/SKILL.md": sample(),
        "tide-table/references/skill.md": "# Notes\n",
    }
    report = box.write({f".infer/skills/{path}": text for path, text in files.items()}).cli(
        "check", "--format", "json"
    )
    assert (report.json["files"], report.json["findings"]) == (1, [])


@pytest.mark.parametrize(
    ("files", "targets"),
    [
        ({".infer/skills/a/SKILL.md": BROKEN}, {"infer"}),
        ({".agents/skills/a/SKILL.md": BROKEN, ".github/workflows/ci.yml": ""}, {"standard"}),
        ({".agents/skills/a/SKILL.md": BROKEN, ".infer/config.yaml": ""}, {"standard", "infer"}),
        ({".agent/skills/a/SKILL.md": BROKEN}, {"antares"}),
        ({"skills/a/SKILL.md": BROKEN, ".cursor-plugin/plugin.json": "{}"}, {"cursor"}),
        ({"dotfiles/.cmagent/skills/a/SKILL.md": BROKEN}, {"cmagent"}),
        ({"a/SKILL.md": sample("activation:\n  keywords: [x]", description="a: b")}, {"standard", "cmagent"}),
        ({".infer/skills/a/SKILL.md": BROKEN, "skill-lsp.toml": 'targets = ["neenee"]'}, {"neenee"}),
    ],
)
def test_the_place_chooses_the_targets(box, files, targets):
    findings = box.write(files).check()
    assert {
        target for f in findings for target in f["severities"] if target not in f["also_judging"]
    } == targets


def test_a_guessed_target_raises_no_error(box):
    box.write({"help/SKILL.md": sample("user-invocable: true\nactivation:\n  keywords: [x]", name="help")})
    assert ("builtin-collision", "warning", "help") in box.spots()
    assert "cmagent: uses its field `activation`" in box.cli("check").out


def test_the_home_folder_is_read_only_when_asked(box):
    box.write(
        {
            ".infer/skills/tide-table/SKILL.md": sample(),
            "~/.infer/skills/tide-table/SKILL.md": sample(body="Mine."),
        }
    )
    assert box.check() == []
    assert box.spots("--user") == [("name-collision", "info", "tide-table")]


def test_a_repository_that_is_one_skill_may_be_cloned_under_any_name(box):
    assert box.write({"SKILL.md": sample()}).spots() == [("name-folder-mismatch", "warning", "tide-table")]


def test_a_large_tree_gives_the_same_findings_on_all_cores(box):
    box.write({f"lib/s{n}/SKILL.md": sample(name=f"s{n}" if n % 3 else "Bad") for n in range(300)})
    findings = box.process("check", "--format", "json").json["findings"]
    assert {f["path"] for f in findings} == {f"lib/s{n}/SKILL.md" for n in range(0, 300, 3)}


@pytest.mark.parametrize("named", ["references/ports.md", "references", "scripts/run.py"])
def test_a_named_file_checks_the_skill_that_it_belongs_to(box, named):
    box.write(
        {"a/SKILL.md": BROKEN, "b/SKILL.md": BROKEN, "a/references/ports.md": "", "a/scripts/run.py": ""}
    )
    assert flagged(box, f"a/{named}") == ["a/SKILL.md"]


def test_a_named_manifest_checks_the_skills_of_its_plugin(box):
    manifests = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "panel/plugin.json": '{"id": "panel"}'}
    box.write(
        manifests | {f"{folder}/a/SKILL.md": BROKEN for folder in ("kit/skills", "panel/docs", "other")}
    )
    assert flagged(box, *manifests) == ["kit/skills/a/SKILL.md"]


def test_the_users_own_root_is_checked_as_the_users(box):
    box.write({"~/.claude/skills/claude-api/SKILL.md": sample(name="claude-api")})
    result = box.cli("check", str(box.path("~/.claude/skills")))
    assert result.status == 0
    assert "Target claude-code: in `.claude/skills`" in result.out


def test_with_no_skill_in_the_project_the_users_are_checked(box):
    box.write({"~/.infer/skills/a/SKILL.md": BROKEN})
    assert flagged(box, "--user") == ["../home/.infer/skills/a/SKILL.md"]


def test_our_table_in_a_utf16_pyproject_is_named(box):
    text = '[tool.skill-lsp]\ntargets = ["codex"]\n'.encode("utf-16").decode(errors="surrogateescape")
    result = box.write({"a/SKILL.md": BROKEN, "pyproject.toml": text}).cli("check")
    assert result.status == 2
    assert "pyproject.toml:1: The file is not UTF-8" in result.err


def test_an_excluded_skill_hides_no_other_in_its_library(box):
    box.write(dict.fromkeys(["skills/old/SKILL.md", "skills/tide-table/SKILL.md"], sample()))
    assert [skill["status"] for skill in box.listed("gemini")] == ["active", "shadowed"]
    box.write({"skill-lsp.toml": 'exclude = ["skills/old"]'})
    assert [skill["status"] for skill in box.listed("gemini")] == ["active"]
    assert "tide-table" in box.cli("catalog", "--target", "neenee", "--listing").out


def test_a_project_among_a_skills_examples_has_its_own_skills_once_it_is_opened(box, monkeypatch):
    box.write({"guide/SKILL.md": sample(name="guide")})
    box.write({"guide/examples/app/.claude/skills/tide-table/SKILL.md": sample()})
    assert [(rule, severity) for rule, severity, _ in box.spots()] == [("never-found", "info")]
    monkeypatch.chdir(box.path("guide/examples/app"))
    assert box.check() == []
    assert [skill["name"] for skill in box.run("claude-code", "/tide-table")["skills"]] == ["tide-table"]
