"""What `npx skills` is said to do. Which skills it offers is in tests/cases/installers.jsonl."""

import pytest

from skill_lsp.lint.example import sample

TARGET = ("--target", "skills-cli")
TIDES = {"skills/tide-table/SKILL.md": sample()}


def found(box, *arguments):
    return [(f["path"], f["rule"], f["severity"]) for f in box.check(*arguments)]


def statuses(box):
    return {skill["name"]: skill["status"] for skill in box.listed("skills-cli")}


@pytest.mark.parametrize("arguments", [TARGET, ()])
def test_a_skill_at_the_top_is_one_warning_for_all_that_it_hides(box, arguments):
    box.write(TIDES | {"SKILL.md": sample(name="project"), "skills/swell/SKILL.md": sample(name="swell")})
    (finding,) = box.check(*arguments)
    assert (finding["path"], finding["rule"], finding["severity"]) == (
        "SKILL.md",
        "hides-other-skills",
        "warning",
    )
    assert "offer it alone, and not `skills/swell` and 1 more" in finding["message"]
    assert statuses(box) == {"project": "active", "swell": "shadowed", "tide-table": "shadowed"}


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": sample()},
        {"SKILL.md": sample(name="project", body="For tides, read skills/tide-table/SKILL.md.")},
        {"SKILL.md": sample("metadata:\n  internal: true", name="project")},
    ],
    ids=["copy", "part", "internal"],
)
def test_a_skill_at_the_top_may_hide_nothing_that_matters(box, files):
    assert found(box.write(TIDES | files), *TARGET) == []


def test_an_internal_skill_is_hidden_with_no_finding(box):
    internal = "metadata:\n  internal: true"
    box.write(TIDES | {"skills/wip/SKILL.md": sample(internal, name="wip")})
    box.write({"src/tools/release/SKILL.md": sample(internal, name="release")})
    assert found(box, *TARGET) == found(box) == []
    assert statuses(box) == {"tide-table": "active", "wip": "disabled", "release": "disabled"}


@pytest.mark.parametrize(
    ("folder", "severity"), [("src/marine/swell", "warning"), ("skills/a/b/c/d/swell", "error")]
)
def test_a_missed_skill_is_an_error_only_if_its_name_does_not_find_it_either(box, folder, severity):
    box.write(TIDES | {f"{folder}/SKILL.md": sample(name="swell")})
    assert found(box, *TARGET) == [(f"{folder}/SKILL.md", "never-found", severity)]


def test_the_remedy_for_a_missed_skill_works(box):
    box.write(TIDES | {"src/marine/swell/SKILL.md": sample(name="swell")})
    assert "add `./src/marine` to `paths` in `skills.sh.json`" in box.check(*TARGET)[0]["message"]
    assert found(box.write({"skills.sh.json": '{"paths": ["./src/marine"]}'}), *TARGET) == []


def test_the_remedy_does_not_hide_the_skills_that_only_the_full_search_finds(box):
    box.write({"src/a/tide-table/SKILL.md": sample(), "src/a/b/c/d/swell/SKILL.md": sample(name="swell")})
    assert box.check(*TARGET)[0]["message"].endswith("will never find this skill. Move it up.")


@pytest.mark.parametrize(
    "folder", ["tests/data/swell", "dist/a/swell", "skills/tide-table/examples/swell", "fr/skills/tide-table"]
)
def test_what_is_not_meant_for_users_is_missed_in_silence(box, folder):
    box.write(TIDES | {f"{folder}/SKILL.md": "No frontmatter.\n"})
    assert found(box, *TARGET) == []


def test_without_a_repository_no_skill_is_out_of_place(box):
    box.path(".git").rmdir()
    box.write({"one/SKILL.md": sample(name="one"), "a/b/c/d/e/f/two/SKILL.md": sample(name="two")})
    assert found(box, *TARGET) == []


def test_equal_names_collide_across_folders(box):
    box.write(TIDES | {"skills/marine/tide-table/SKILL.md": sample(body="List the tides in feet.")})
    for arguments in TARGET, (), ("skills/tide-table",):
        assert found(box, *arguments) == [(*TIDES, "name-collision", "warning")]
    assert found(box.write({"skills/marine/tide-table/SKILL.md": sample()}), *TARGET) == []


def test_unless_it_is_chosen_it_judges_only_what_seems_published_for_it(box):
    box.write({"one/tide-table/SKILL.md": sample(), "two/tide-table/SKILL.md": sample(body="In feet.")})
    box.write({"app/src/main/resources/bundled/swell/SKILL.md": sample(name="swell")})
    assert found(box) == []
    assert [rule for _, rule, _ in found(box, *TARGET)] == ["never-found", "name-collision"]


def test_names_that_give_one_folder_collide(box):
    box.write({"skills/a/SKILL.md": sample(name="潮汐"), "skills/b/SKILL.md": sample(name="海浪")})
    assert ["installed as `unnamed-skill`" in f["message"] for f in box.check(*TARGET)] == [True, True]


def test_a_link_out_of_the_skill_is_not_copied(box):
    box.write({"skills/tide-table/SKILL.md": sample(body="Read references/ports.md and ports.md.")})
    box.write(
        {"shared/ports.md": "North quay\n", "skills/tide-table/references": {"symlink": "../../shared"}}
    )
    box.write({"skills/tide-table/NOTICE": {"symlink": "../../shared/ports.md"}})
    assert box.spots(*TARGET) == [("not-copied", "warning", "references")]


def test_a_linked_skill_file_is_not_copied(box):
    box.write(
        {
            "src/tide-table/SKILL.md": sample(),
            "skills/tide-table/SKILL.md": {"symlink": "../../src/tide-table/SKILL.md"},
        }
    )
    assert [(rule, severity) for _, rule, severity in found(box, *TARGET)] == [("not-copied", "error")]


def test_fields_and_syntax_for_agents_are_passed_on(box):
    text = sample("disable-model-invocation: true\nteam: quay", "Look up $ARGUMENTS in !`cat ports`.")
    assert found(box.write({"skills/tide-table/SKILL.md": text}), *TARGET) == []
