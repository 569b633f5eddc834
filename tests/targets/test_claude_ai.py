import os

import pytest

from skill_lsp.lint.example import sample

TARGET = ("--target", "claude-ai")
FOLDER = "skills/tide-table"
PATH = f"{FOLDER}/SKILL.md"


def gauges(count, folder="data"):
    return {f"{FOLDER}/{folder}/{number}.csv": "1\n" for number in range(count)}


@pytest.mark.parametrize(
    ("text", "spots"),
    [
        (sample("license: MIT\ncompatibility: git\nmetadata:\n  a: b\nallowed-tools: [Read]"), []),
        (sample("version: 1.2.0"), [("refused-field", "error", "version")]),
        (sample("argument-hint: port"), [("refused-field", "error", "argument-hint")]),
        (sample(description="Reads <file>"), [("invalid-value", "error", "Reads <file>")]),
        (sample(description="Tides > 2 m"), [("invalid-value", "info", "Tides > 2 m")]),
        (sample(description="x" * 1024), []),
        (sample(description="x" * 1025), [("field-too-long", "error", "x" * 1025)]),
        (sample(name="tides"), [("name-folder-mismatch", "error", "tides")]),
    ],
)
def test_the_frontmatter(box, text, spots):
    assert box.write({PATH: text}).spots(*TARGET) == spots


def test_a_tag_in_the_description_has_no_fix(box):
    assert box.write({PATH: sample(description="Reads <file>")}).check(*TARGET)[0]["fix"] is None


@pytest.mark.parametrize("name", ["claude-tides", "anthropic-tides"])
def test_a_reserved_word_in_the_name(box, name):
    box.write({f"skills/{name}/SKILL.md": sample(name=name)})
    assert box.spots(*TARGET) == [("invalid-name", "error", name)]


def test_the_limit_on_files_counts_the_skills_own(box):
    assert box.write({PATH: sample()} | gauges(199)).check(*TARGET) == []
    (finding,) = box.write(gauges(200)).check(*TARGET)
    assert (finding["rule"], finding["severity"]) == ("refused-package", "error")
    assert "201, and the limit is 200" in finding["message"]


def test_files_that_are_not_packed_do_not_count(box):
    box.write({PATH: sample(), ".gitignore": "out/\n"} | gauges(200, "out") | gauges(200, "node_modules"))
    assert box.check(*TARGET) == []


def test_the_limit_on_size(box):
    box.write({PATH: sample(), f"{FOLDER}/chart.bin": ""})
    os.truncate(box.path(f"{FOLDER}/chart.bin"), 29 * 2**20)
    assert box.check(*TARGET) == []
    os.truncate(box.path(f"{FOLDER}/chart.bin"), 30 * 2**20)
    assert "The largest is `chart.bin`" in box.check(*TARGET)[0]["message"]


@pytest.mark.parametrize(
    ("name", "severity"), [("examples/SKILL.md", "error"), ("fonts.zip", "warning"), ("marées.md", "warning")]
)
def test_a_file_that_fails_the_upload(box, name, severity):
    box.write({PATH: sample(), f"{FOLDER}/{name}": "Text.\n"})
    assert [(f["path"], f["rule"], f["severity"]) for f in box.check(*TARGET)] == [
        (PATH, "refused-package", severity)
    ]
