"""`cases.py record --latest`, on a copy of the tools, with stand-ins for npm and two releases of Codex."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import case_files
import drift
import observe
import pinned
import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the observers need Linux")

NPM = '#!/bin/sh\nif [ "$1" = view ]; then echo 999.0.0; fi\n'
# CHANGE is how the newest release differs.
CODEX = """
import json, re, sys
from pathlib import Path

for _ in range(3):
    input()
is_newest = "999.0.0" in Path(sys.argv[0]).parents[2].joinpath("package.json").read_text()
skills = []
for path in sorted(Path.cwd().glob(".agents/skills/*/SKILL.md")):
    description = re.search("description: (.*)", path.read_text())[1]
    skill = {"name": path.parent.name, "description": description, "path": str(path), "scope": "repo"}
    if is_newest:
        CHANGE
    skills.append(skill)
print(json.dumps({"id": 2, "result": {"data": [{"skills": skills, "errors": []}]}}))
"""


class Recording:
    def __init__(self, folder):
        self.folder, self.cases = folder, folder / "tests/cases/sea/codex.jsonl"
        shutil.copytree(Path(pinned.__file__).parent, folder / "tools/agents")
        self.cases.parent.mkdir(parents=True)
        case_files.save(self.cases, map(self.case, ["ebb", "flow"]))
        self.program("bin/npm", NPM)
        self.program("bin/skill-lsp", f'#!/bin/sh\nexec "{sys.executable}" -m skill_lsp "$@"\n')

    def case(self, name):
        text = f"---\nname: {name}\ndescription: Lists the {name}.\n---\nBody.\n"
        return {"name": name, "agents": ["codex"], "files": {f"{{root}}/{name}/SKILL.md": text}}

    def program(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)

    def record(self, *options):
        variables = os.environ | {
            "SKILL_AGENTS_DIR": str(self.folder / "agents"),
            "SKILL_AGENTS_ISOLATED": "1",
        }
        variables["PATH"] = f"{self.folder / 'bin'}:{variables['PATH']}"
        command = [sys.executable, self.folder / "tools/agents/cases.py", "record", *options]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)

    def upgrade(self, change):
        self.program(
            "agents/node_modules/.bin/codex", f"#!{sys.executable}" + CODEX.replace("CHANGE", change)
        )
        first = self.record()
        assert (first.returncode, first.stdout) == (0, f"codex {pinned.release('codex')}: 2 new\n")
        done = self.record("--latest")
        summary, *details = done.stdout.splitlines()
        return done.returncode, summary.removeprefix(f"codex {pinned.release('codex')} -> 999.0.0: "), details

    def names(self):
        records = [case["observed"]["codex"] for case in case_files.load(self.cases)]
        return [skill["name"] for record in records for skill in record["skills"]]


@pytest.fixture
def recording(tmp_path):
    return Recording(tmp_path)


@needs_linux
def test_a_release_that_changes_nothing_moves_only_its_own_pin(recording):
    assert recording.upgrade("pass") == (0, "2 the same", [])
    pins = (recording.folder / "tools/agents/package.json").read_text()
    assert pins == pinned.PINS.read_text().replace(f'"{pinned.release("codex")}"', '"999.0.0"')


@needs_linux
def test_a_change_is_recorded_and_reported_with_what_skill_lsp_gets_wrong(recording):
    status, summary, details = recording.upgrade('if skill["name"] == "ebb": continue')
    assert (status, summary) == (1, "1 changed, 1 the same; skill-lsp is wrong on 1 of the changed")
    assert details[2:4] == ["  codex.jsonl ebb: skill-lsp is WRONG", '    skills: gone: "ebb"']
    assert recording.names() == ["flow"]


@needs_linux
def test_a_change_that_skill_lsp_agrees_with_is_no_failure(recording):
    status, summary, _ = recording.upgrade('skill["description"] += " " * (skill["name"] == "ebb")')
    assert (status, summary) == (0, "1 changed, 1 the same; skill-lsp is wrong on 0 of the changed")


@needs_linux
@pytest.mark.parametrize(
    ("change", "summary", "cause"),
    [
        ('if skill["name"] == "ebb": del skill["path"]', "1 not recorded, 1 the same", "cannot be read"),
        ('skill["scope"] = "system"', "2 not recorded", "misses a plain skill"),
    ],
)
def test_an_answer_that_is_not_understood_leaves_the_record_alone(recording, change, summary, cause):
    status, counts, details = recording.upgrade(change)
    assert (status, counts) == (1, summary)
    assert cause in details[-1]
    assert recording.names() == ["ebb", "flow"]


def test_every_observed_program_has_a_pin_that_can_be_moved():
    assert all(pinned.release(agent)[0].isdigit() for agent in observe.AGENTS)


def test_a_long_text_is_shown_from_just_before_the_difference():
    before, after = ({"prompts": {"/tides": "x" * 500 + ending}} for ending in ("ebb", "flow"))
    assert list(drift.changes(before, after)) == [
        'prompts "/tides":',
        f'  was ..."{"x" * 30}ebb"',
        f'  now ..."{"x" * 30}flow"',
    ]


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        (["a"], ["a", "b"], ['items: new: "b"']),
        (["a", "b"], ["b", "a"], ["items: in another order"]),
        ([{"name": "a", "size": 1}], [{"name": "a", "size": 2}], ['items "a" size:', "  was 1", "  now 2"]),
        ([{"name": "a"}] * 2, [{"name": "a"}], [f"items: gone: {json.dumps({'name': 'a'})}"]),
    ],
)
def test_any_change_in_a_list_is_named(before, after, lines):
    assert list(drift.changes({"items": before}, {"items": after})) == lines


def test_an_agents_text_stays_on_its_line():
    outcome = drift.Outcome("codex", "ebb", None, None, failure="a\n::error::b\r\x1b[2J\udcff")
    lines = drift.report([outcome], {"codex": "1"}, {"codex": "2"}).splitlines()
    assert lines[-1] == r"    a\n::error::b\r\x1b[2J\udcff"
