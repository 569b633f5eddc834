from skill_lsp.lint.example import sample


def states(box):
    return {skill["name"]: skill["status"] for skill in box.listed("antares")}


def test_the_catalogue_has_names_and_descriptions(box):
    box.write(
        {"~/.antares/skills/tides.md": sample("tags: [sea]\ntriggers: [ebb]", description="Prints tides.")}
    )
    assert box.cli("catalog", "--format", "json").json["text"] == "- tide-table: Prints tides."
    assert box.cli("run", "/tide-table").status == 1


def test_automatic_roots_take_only_skill_files_in_any_case(box):
    files = ["a/skill.MD", "team/b/SKILL.md", "team/b/notes.md", ".old/c/SKILL.md"]
    box.write({f".agent/skills/{path}": "# Title\n\nFirst line.\n" for path in files})
    assert states(box) == {"a": "active", "b": "active", "c": "rejected"}
    assert box.listed("antares")[0]["description"] == "First line."


def test_a_configured_folder_takes_every_markdown_file(box, monkeypatch):
    monkeypatch.setenv("ANTARES_HOME", str(box.path("~/moved")))
    box.write({"~/moved/skills/a/SKILL.md": "A.", "~/moved/skills/a/references/notes.md": "Notes."})
    assert states(box) == {"a": "active", "notes": "active"}


def test_later_roots_win(box):
    roots = [
        "~/second",
        "~/first",
        ".github/skills",
        ".agent/skills",
        "~/.omp/agent/managed-skills",
        "~/.agent/skills",
    ]
    box.write({f"{root}/tide-table/SKILL.md": sample(description=root) for root in roots})
    box.write({"~/.antares/config.yaml": "skills:\n  dirs: [~/first, ~/second]\n"})
    listed = box.listed("antares")
    assert [skill["description"] for skill in listed] == roots
    assert [skill["status"] for skill in listed] == ["active"] + ["shadowed"] * 5


def test_disabling_is_by_exact_name_in_the_active_profile(box):
    box.write({f".agents/skills/{name}/SKILL.md": sample("enabled: false", name=name) for name in ("a", "b")})
    box.write(
        {
            "~/.antares/active_profile": "work\n",
            "~/.antares/profiles/work/config.yaml": "skills:\n  disabled: [a, B]\n",
        }
    )
    assert states(box) == {"a": "disabled", "b": "active"}


def test_its_own_search_weighs_the_fields(box):
    skills = {
        "ship": "",
        "shipyard": "",
        "tagged": "tags: [shipping]",
        "triggered": "triggers: [ship]",
        "other": "",
    }
    box.write(
        {f".agents/skills/{name}/SKILL.md": sample(fields, name=name) for name, fields in skills.items()}
    )
    note = box.run("antares", "/skills ship")["notes"][-1]
    assert note.endswith("ship (100), shipyard (10), tagged (6), triggered (5).")


def test_the_global_switch_turns_every_skill_off(box):
    box.write({"~/.antares/skills/tides.md": sample(), ".agent/skills/b/SKILL.md": sample(name="b")})
    box.write({"~/.antares/config.yaml": "skills:\n  enabled: false\n"})
    assert states(box) == {"tide-table": "disabled", "b": "disabled"}
    assert "`skills.enabled`" in box.listed("antares")[0]["reason"]
    assert box.cli("catalog", "-t", "antares", "--format", "json").json["text"] == ""
    box.write({"~/.antares/config.yaml": "skills:\n  enabled: true\n"})
    assert states(box) == {"tide-table": "active", "b": "active"}


def test_a_headers_switch_counts_only_until_it_has_been_imported(box):
    box.write({"~/.antares/skills/tides.md": sample("enabled: false")})
    assert states(box) == {"tide-table": "disabled"}
    box.write({"~/.antares/config.yaml": "skills:\n  frontmatter_migrated: true\n"})
    assert states(box) == {"tide-table": "active"}


def test_the_skills_command_filters_by_name_and_description_and_shows_what_is_off(box):
    box.write(
        {f".agent/skills/{name}/SKILL.md": sample("tags: [sea]", name=name) for name in ("ebb", "flow")}
    )
    box.write({"~/.antares/config.yaml": "skills:\n  disabled: [ebb]\n"})
    assert box.run("antares", "/skills")["notes"] == ["The command shows: ebb (off), flow."]
    assert box.run("antares", "/skills FLO")["notes"][0] == "The command shows: flow."
    assert box.run("antares", "/skills sea")["notes"][0] == "The command shows: nothing."
    assert box.run("antares", "/skills ebb")["notes"][-1].endswith("finds: nothing.")
    assert "online hub" in box.run("antares", "/skills search flow")["notes"][0]


def test_a_configured_folder_wins_even_if_it_is_an_automatic_root_too(box):
    roots = ["~/.claude/skills", ".agent/skills"]
    box.write({f"{root}/tide-table/SKILL.md": sample(description=root) for root in roots})
    box.write({"~/.antares/config.yaml": "skills:\n  dirs: [~/.claude/skills]\n"})
    assert [(s["description"], s["status"]) for s in box.listed("antares")] == [
        ("~/.claude/skills", "active"),
        (".agent/skills", "shadowed"),
    ]


def test_automatic_roots_stay_in_the_home_folder(box, monkeypatch):
    monkeypatch.setenv("ANTARES_HOME", str(box.path("~/moved")))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(box.path("~/moved")))
    box.write({"~/.config/opencode/skills/a/SKILL.md": "A.", "~/moved/opencode/skills/b/SKILL.md": "B."})
    assert states(box) == {"a": "active"}
