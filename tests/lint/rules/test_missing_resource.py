import pytest

from skill_lsp.lint.example import sample

SKILL = "skills/tide-table/SKILL.md"
BESIDE = {"scripts/tides.py": "", "guides/north.md": "North\n", "forms.md": "Forms\n"}


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("See `{}`.", "references/x.md"),
        ("For the gauges, follow {}.", "references/gauges.md"),
        ("| Gauges | **`{}`** |", "./reference/gauges.md"),
        ("详见{}的说明", "references/gauges.md"),
        ("To create a chart, see `{}`.", "assets/chart.json"),
        ("Run `python3 {} --all`.", "scripts/surge.py"),
        ("```sh\n{} north\n```", "scripts/surge"),
        ("```python\n# See {}\n```", "references/gauges.md"),
        ("- `{}`: the south quay", "guides/south.md"),
        ("## Templates\n\n- `{}`", "templates/table.html"),
        ("Run the bundled `node {}`.", "surge.js"),
        ("Run `python {}`.", "<skill-dir>/tools/surge.py"),
        ("Run `python {}`.", ".claude/skills/tide-table/surge.py"),
        ("Run `python {}`.", "${TIDE_TABLE_SKILL_DIR}/tools/surge.py"),
        ("The gauges are listed in `{}`.", "references/gauges.md"),
        ("`{}` has the gauges.", "references/gauges.md"),
        ("Check the list of gauges (`{}`) first.", "references/gauges.md"),
        ("For forms, read {}.", "FORMS.md"),
        ("Now: !`sh {}`", "tools/build.sh"),
        ("Now: !`sh {}`", "${CLAUDE_PROJECT_DIR}/tools/build.sh"),
    ],
)
def test_a_named_file_is_missing(lint, body, marked):
    assert lint(body.format(marked), "allowed-tools: Bash", beside=BESIDE) == [("missing-resource", marked)]


@pytest.mark.parametrize(
    "body",
    [
        "Run `python scripts/tides.py`, and read guides/north.md.",
        "Edit `src/main.py` and `docs/index.md`. Then run `./tools/deploy.sh` and `templates/make.py`.",
        "Add a file for each harbour, e.g. `references/dover.md`.",
        "Save it to `references/notes.md`. Next time, read `references/notes.md`.",
        "Create `scripts/migrate.py`.",
        "Read `references/local.md` if it exists.",
        "Read `references/<harbour>.md`, `references/*.md` or `references/{name}.md`.",
        "Run `python scripts/script_name.py --help`.",
        "Run your project's `scripts/test.sh`, or `scripts/lint.sh` in the repository.",
        "Run `python ${MOON_SKILL_DIR}/scripts/phase.py`, or `python <moon-skill-dir>/scripts/phase.py`.",
        "See the `moon` skill's `references/phases.md`.",
        "Settings are read from `.harbour-skills/tide-table/settings.md`.",
        "Run `python ~/.cache/tide-table/skills/moon/phase.py`.",
        "The key is read from `scripts/.env`. Settings are saved to `scripts/settings.json`.",
        "See the moon skill references/phases.md, and read `$BASE_DIR/settings.json`.",
        "| `references/old.md` | Removed |",
        "Phases are for `moon-phase` (`references/phases.md`,\n`references/eclipses.md`).",
        "Where it says `${CLAUDE_SKILL_DIR}/path`, resolve it to this folder.",
        "Older projects may still have `references/state.md`.",
        "It keeps the format of moon's\n`references/phases.md`.",
        "The queue is at `~/.claude/skills/tide-table/queue.jsonl`.",
        "See https://example.com/references/gauges.md.",
        "```sh\ngit clone https://example.com/gauge && cd gauge\npython scripts/train.py\n```",
        "```markdown\nSee `references/gauges.md`.\n```",
        "```\nERROR scripts/helper.py:42\n```",
        "SKILL.md " * 5 + "Put the schema in `references/schema.md`.",
    ],
)
def test_a_path_that_is_not_the_skills_own(lint, body):
    assert lint(body, beside=BESIDE) == []


def test_a_file_of_the_project_or_of_a_skill_named_nearby(lint, box):
    box.write({"scripts/build.sh": "", ".claude/skills/moon/references/phases.md": "Full\n"})
    assert lint("Run `sh scripts/build.sh`. The moon skill has `references/phases.md`.", beside=BESIDE) == []


@pytest.mark.parametrize(
    ("start", "rule"), [("", "missing-resource"), ("${CLAUDE_SKILL_DIR}/", "missing-file")]
)
def test_a_missing_folder_is_one_finding(lint, start, rule):
    body = " ".join(f"See `{start}references/{name}.md`." for name in "abcd")
    assert lint(body) == [(rule, f"{start}references/a.md")]


@pytest.mark.parametrize(
    ("name", "text", "rule", "fixed"),
    [
        ("SKILL.md", "See [it](north.md#quay).", "broken-link", "See [it](guides/north.md#quay)."),
        ("SKILL.md", "See `references/north.md`.", "missing-resource", "See `guides/north.md`."),
        ("references/a.md", "See [it](north.md).", "broken-reference-link", "See [it](../guides/north.md)."),
        ("references/a.md", "See `references/north.md`.", "missing-resource", "See `guides/north.md`."),
    ],
)
def test_the_file_of_that_name_elsewhere_is_the_fix(box, name, text, rule, fixed):
    path = f"skills/tide-table/{name}"
    box.write({SKILL: sample(body="See `references/a.md`."), "skills/tide-table/references/a.md": "A\n"})
    box.write({"skills/tide-table/guides/north.md": "# Quay\n", path: sample(body=text)})
    assert [(one["path"], one["rule"], one["fix"]) for one in box.check()] == [(path, rule, "unsafe")]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(path) == sample(body=fixed)


def test_two_files_of_that_name_give_no_fix(box):
    box.write({SKILL: sample(body="See [it](north.md).")})
    box.write({f"skills/tide-table/{language}/north.md": "North\n" for language in ("en", "fr")})
    assert [(one["rule"], one["fix"]) for one in box.check()] == [("broken-link", None)]


def test_a_script_that_is_copied_from_a_template_is_the_projects(lint):
    assert lint("Run `python scripts/build.py`.", beside=BESIDE | {"templates/scripts/build.py": ""}) == []


@pytest.mark.parametrize(
    ("text", "count"), [("See `references/b.md`.", 1), ("Their docs have `references/b.md` too.", 0)]
)
def test_a_reference_must_send_the_model_to_the_file(lint, text, count):
    assert len(lint("See `references/a.md`.", beside={"references/a.md": text})) == count


@pytest.mark.parametrize(("files", "findings"), [(4, 4), (5, 1)])
def test_one_mistake_in_many_files_is_one_finding(box, files, findings):
    box.write({SKILL: sample(body="See `references/`.")})
    box.write({f"skills/tide-table/references/{n}.md": "See [all](all.md).\n" for n in range(files)})
    messages = [finding["message"] for finding in box.check()]
    assert len(messages) == findings
    assert ("in 4 more of the skill's files" in messages[0]) == (findings == 1)
