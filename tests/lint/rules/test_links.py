import pytest

from skill_lsp.lint.example import sample

BESIDE = {"docs/North quay.md": "# Quay\n", "docs/gauges.md": "# Gauges\n\n## `Old` gauge\n", "run.py": ""}


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("See [é](gone.md).", "gone.md"),
        ('See [it](./docs/gone.md "Title").', "./docs/gone.md"),
        ("See [it](<docs/South quay.md>).", "docs/South quay.md"),
        ("![Chart](chart.png)", "chart.png"),
        ("See [it][g].\n\n[g]: docs/gone.md", "docs/gone.md"),
        ("See [it](Docs/gauges.md#gauges).", "Docs/gauges.md#gauges"),
        ("See [it](docs\\gauges.md).", "docs\\gauges.md"),
        ("See [it](../other/SKILL.md).", "../other/SKILL.md"),
        ("`[a](gone.md)`\n\n| A |\n|-|\n| [`b`](gone.md) |", "gone.md"),
        ("See [it](a%00b.md#x).", "a%00b.md#x"),
    ],
)
def test_broken_link(lint, body, marked):
    assert lint(body, beside=BESIDE) == [("broken-link", marked)]


@pytest.mark.parametrize(
    "body",
    [
        '[a](docs/North%20quay.md) [b](<docs/North quay.md>) [c](docs/gauges.md "Title")',
        "[a](docs/) [b](run.py:3)",
        "[a][g] [b](run.py#L3) [c](docs/gauges.md?plain=1)\n\n[g]: ./docs/gauges.md 'Title'",
        "[a](https://example.com/gone.md) [b](mailto:a@example.com) [c](www.example.com) [d](/about.html)",
        "[a](url) [b](path/to/file.md) [c]({name}.md) Series[float](gauge) \\[e](gone.md)",
        "`[a](gone.md)`\n\n```\n[b](gone.md)\n```\n\n    [c](gone.md)\n\n<!-- [d](gone.md) -->",
        "Text[^1]\n\n[^1]: gone.md",
        "[a](docs/gauges.md#old-gauge) [b](#tides--times)\n\n## Tides & times",
        "[a](#x) [b](#top)\n\n<a id='x'></a>",
        "[a](#ebb-1) [b](#flöd)\n\n# Ebb\n\n# Ebb\n\nFlöd\n----",
        "[from the project's folder](skill-lsp.toml) [a](../../../skill-lsp.toml)",
        'Run `python "${CLAUDE_SKILL_DIR}/run.py"`, or read ${CLAUDE_SKILL_DIR}/docs/gauges.md.',
        'Read "${CLAUDE_SKILL_DIR}/docs/North quay.md" or **${CLAUDE_SKILL_DIR}/run.py**',
        "See [the docs](${CLAUDE_SKILL_DIR}/docs).",
        "Read ${CLAUDE_SKILL_DIR}/docs/<name>.md or ${CLAUDE_SKILL_DIR}/docs/*.md.",
        "Read ${CLAUDE_SKILL_DIR}/$0.md.",
        "Save the result to `${CLAUDE_SKILL_DIR}/out.json`. Later read `${CLAUDE_SKILL_DIR}/out.json`.",
        "Read `${CLAUDE_SKILL_DIR}/notes.md` if it exists.",
    ],
)
def test_valid_links(lint, body):
    assert lint(body, beside=BESIDE) == []


@pytest.mark.parametrize("destination", ["#gone", "docs/gauges.md#new-gauge"])
def test_broken_anchor(lint, destination):
    assert lint(f"See [it]({destination}).", beside=BESIDE) == [("broken-anchor", destination)]


def test_links_that_work_only_from_a_linked_files_real_folder_are_one_finding(box):
    body = "See [a](ebb.md), [b](flood.md) and [c](gone.md)."
    box.write({"docs/tides.md": sample(body=body), "docs/ebb.md": "", "docs/flood.md": ""})
    box.write({".gemini/skills/tide-table/SKILL.md": {"symlink": "../../../docs/tides.md"}})
    linked, gone = box.check()
    assert (linked["marked"], gone["marked"]) == ("ebb.md", "gone.md")
    assert "symbolic link" in linked["message"]


def test_file_outside_the_skill_is_not_read(lint, box):
    box.write({"notes.md": "# Notes\n"})
    assert (
        lint(
            "[a](../../../notes.md#gone) [b](notes.md#gone)",
            beside={"notes.md": {"symlink": "../../../notes.md"}},
        )
        == []
    )


@pytest.mark.parametrize(
    "body", ["Run `python {}`.", "```bash\npython {} --all\n```", "See [it]({}).", "Read {}."]
)
@pytest.mark.parametrize("path", ["${CLAUDE_SKILL_DIR}/gone.py", "${CLAUDE_SKILL_DIR}/Run.py"])
def test_missing_file(lint, body, path):
    assert lint(body.format(path), beside=BESIDE) == [("missing-file", path)]


def test_case_is_fixed_and_the_anchor_kept(box):
    box.write({"tide-table/SKILL.md": sample(body="[a](Quay.md#quay)"), "tide-table/quay.md": "# Quay\n"})
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read("tide-table/SKILL.md") == sample(body="[a](quay.md#quay)")


def test_link_out_of_a_plugin(box):
    body = "[in](../../shared.md) [out](../../../notes.md)"
    box.write({"sea/.claude-plugin/plugin.json": '{"name": "sea"}', "sea/shared.md": "", "notes.md": ""})
    box.write({"sea/skills/tide-table/SKILL.md": sample(body=body)})
    assert box.spots() == [("link-leaves-skill", "warning", "../../../notes.md")]


def test_link_out_of_a_loose_skill(box):
    box.write({"skills/tide-table/SKILL.md": sample(body="[a](../../notes.md)"), "notes.md": ""})
    assert box.spots() == [("link-leaves-skill", "info", "../../notes.md")]
    assert box.spots("--target", "standard") == [("link-leaves-skill", "warning", "../../notes.md")]


def test_backslash_path(lint):
    beside = {"scripts/run.py": ""}
    assert lint("Run `python scripts\\run.py`.", beside=beside) == [("backslash-path", "scripts\\run.py")]
    assert lint("On Windows:\n\n```\npython scripts\\run.py\n```", beside=beside) == []


def test_a_missing_folder_is_one_cause(lint):
    body = " ".join(f"[a](./gone/{n}.md) [b](docs/{n}.md)" for n in range(4))
    marked = [marked for _, marked in lint(body, beside=BESIDE)]
    assert marked == ["./gone/0.md", *(f"docs/{n}.md" for n in range(4))]


@pytest.mark.parametrize(
    ("reference", "text", "reported"),
    [
        ("references/a.md", "[b](gone.md)", True),
        ("references/a.md", "[b](b.md) [b](references/b.md) `[c](gone.md)`", False),
        ("assets/a.md", "[b](gone.md)", False),
    ],
)
def test_links_in_a_reference_file(box, reference, text, reported):
    files = {"SKILL.md": sample(body=f"See [a]({reference})."), reference: text, "references/b.md": "B"}
    box.write({f"tide-table/{path}": content for path, content in files.items()})
    assert box.spots() == [("broken-reference-link", "warning", "gone.md")] * reported
    assert [finding["path"] for finding in box.check()] == [f"tide-table/{reference}"] * reported


def test_links_in_a_copied_page_or_in_a_file_that_nothing_leads_to(lint, box):
    beside = {"page.md": " ".join(f"[a]({name}.md)" for name in "abcde"), "old.md": "[a](gone.md)"}
    lint("See [it](page.md).", beside=beside)
    assert box.spots() == [("broken-reference-link", "info", "a.md")]


def test_links_to_skills_that_are_plugins_of_their_own(box):
    entries = ", ".join(f'{{"name": "{name}", "source": "./skills/{name}"}}' for name in ("tides", "moon"))
    marketplace = f'{{"name": "q", "owner": {{"name": "P"}}, "plugins": [{entries}]}}'
    box.write({".claude-plugin/marketplace.json": marketplace})
    body = "See [moon](../moon/SKILL.md), [again](../moon/SKILL.md) and [its table](../moon/table.md)."
    box.write({"skills/moon/SKILL.md": sample(name="moon"), "skills/moon/table.md": "Full\n"})
    box.write({"skills/tides/SKILL.md": sample(name="tides", body=body)})
    assert box.spots() == [
        ("link-leaves-skill", "info", "../moon/SKILL.md"),
        ("link-leaves-skill", "warning", "../moon/table.md"),
    ]
