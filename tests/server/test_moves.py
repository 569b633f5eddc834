"""Skills come, go and move: the diagnostics are those of a fresh server, and nothing is indexed again."""

import json
import os
import random
import shutil
import sys

import pytest
from server.editor import checked, skill

_NAMES = (
    "tide-table",
    "tide-tables",
    "Tide-Table",
    "moon",
    "moon1",
    "help",
    "help2",
    "scripts",
    "examples",
    "fixtures",
)
_FIELDS = (
    *[""] * 4,
    "allowed-tools: Skill(tide-table) Skill(kit:moon)",
    "disable-model-invocation: true",
    "metadata: {internal: true}",
    "activation:\n  keywords: [a]",
    "x: [",
)
_BODIES = (
    "Go.",
    "Use the `tide-table` skill, and then run `/moon`.",
    "See [a](../moon/SKILL.md), [b](../tide-table/references/tables.md) and [c](moon/SKILL.md).",
    "The `moon` skill has them: read `references/tables.md` first.",
    "Run `bash scripts/go.sh`, and read [a](/tide-table/SKILL.md).",
)
_OTHER_FILES = {"references/tables.md": "# Tables\n\nSee [a](gone.md).\n", "scripts/go.sh": "date\r\n"}
_KEPT = ("anchor", ".git")
_PLUGIN = json.dumps({"name": "kit"})
_MARKETPLACE = {"name": "quay", "owner": {"name": "Quay"}, "plugins": [{"name": "kit", "source": "./kit"}]}
# Each has the folders in which skills come and go, and its other files.
LAYOUTS = {
    "library": (["skills", "skills/sea", "more"], {}),
    "skills at the top": (["."], {f"{number}.txt": "" for number in range(195)}),
    "roots": (
        [".claude/skills", ".agents/skills", "~/.claude/skills", "app/.claude/skills", "skills"],
        {".codex/config.toml": "", ".claude/agents/pilot.md": skill("pilot", "skills: [moon, tide-table]")},
    ),
    "plugins": (
        ["kit/skills", "kit/extra", "skills"],
        {
            "kit/.claude-plugin/plugin.json": _PLUGIN,
            ".claude-plugin/marketplace.json": json.dumps(_MARKETPLACE),
        },
    ),
    "linked root": (["skills", ".agents/skills"], {".claude/skills": {"symlink": "../skills"}}),
    "all targets": (["skills", ".agents/skills", "more"], {"skill-lsp.toml": 'targets = ["all"]\n'}),
    "ignored": (["skills", "build/a/b", ".claude/skills"], {".gitignore": "build\nmoon\n"}),
}


class Project:
    """Makes random changes. Each gives the paths that an editor's watcher would report."""

    def __init__(self, box, layout, seed):
        self._box, self._random = box, random.Random(seed)
        self._shelves, others = LAYOUTS[layout]
        box.write({f"{shelf}/anchor/SKILL.md": skill("anchor") for shelf in self._shelves} | others)
        for _ in range(6):
            self._add()

    def change(self):
        actions = (
            [self._add] * 3 + [self._remove, self._move] * 2 + [self._link, self._add_file, self._remove_file]
        )
        return self._random.choice(actions)()

    def _folders(self):
        tops = [self._box.path(shelf) for shelf in self._shelves]
        found = {path for top in tops for pattern in ("*", "*/*") for path in top.glob(pattern)}
        return sorted(
            path for path in found if (path.is_dir() or path.is_symlink()) and path.name not in _KEPT
        )

    def _free_place(self):
        folders = [self._box.path(shelf) for shelf in self._shelves]
        if self._random.random() < 0.2:
            folders += [folder for folder in self._folders() if folder.is_dir()]
        place = self._random.choice(folders) / self._random.choice(_NAMES)
        return None if os.path.lexists(place) or not place.parent.is_dir() else place

    def _text(self, folder):
        name = self._random.choice([folder.name, folder.name, "tide-table", "moon", "Moon"])
        description = self._random.choice(["Works. Use when asked.", "Use when asked. " * 60])
        return skill(name, self._random.choice(_FIELDS), self._random.choice(_BODIES), description)

    def _add(self):
        if not (place := self._free_place()):
            return []
        files = {"SKILL.md": self._text(place)}
        files |= {name: text for name, text in _OTHER_FILES.items() if self._random.random() < 0.3}
        for name, text in files.items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(text.encode())
        return self._random.choice([[place], [place / name for name in files]])

    def _remove(self):
        for folder in self._one_folder():
            folder.unlink() if folder.is_symlink() else shutil.rmtree(folder)
            return [folder]
        return []

    def _move(self):
        place = self._free_place()
        for folder in self._one_folder():
            if place and not place.resolve().is_relative_to(folder.parent.resolve() / folder.name):
                folder.rename(place)
                return [folder, place]
        return []

    def _link(self):
        place = self._free_place()
        for folder in self._one_folder():
            if place and os.name != "nt":
                place.symlink_to(os.path.relpath(folder, place.parent.resolve()))
                return [place]
        return []

    def _add_file(self):
        for folder in filter(os.path.isdir, self._one_folder()):
            path = folder / self._random.choice(["SKILL.md", "SKILL.md", f"{folder.name}.md", "../moon.md"])
            path.write_bytes(self._text(folder).encode())
            return [path.parent.resolve() / path.name]
        return []

    def _remove_file(self):
        for folder in self._one_folder():
            if (folder / "SKILL.md").is_file():
                (folder / "SKILL.md").unlink()
                return [folder / "SKILL.md"]
        return []

    def _one_folder(self):
        folders = self._folders()
        return self._random.sample(folders, min(len(folders), 1))


@pytest.mark.skipif(sys.platform != "linux", reason="It has links, and names that differ only in case")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_diagnostics_equal_those_of_a_fresh_server(box, start, layout):
    project = Project(box, layout, seed=layout)
    editor = start().indexed()
    for _ in range(24):
        editor.report(map(str, project.change()))
        editor.indexed().until(editor.findings, checked(box))
    fresh = start().indexed()
    fresh.until(fresh.findings, editor.findings())
    assert fresh.findings()


# The real server, which leaves a line in a file for each full index, and for each skill that it examines.
_COUNTING_SERVER = """
from skill_lsp.cli.main import run
from skill_lsp.ide.snapshot import Snapshot
fill = Snapshot.fill
def count_and_fill(snapshot, *arguments):
    with open("../indexes", "a") as log:
        log.write("full\\n" if snapshot.is_complete else "")
    return fill(snapshot, *arguments)
examine = Snapshot.examine
def count_and_examine(snapshot, file):
    with open("../examined", "a") as log:
        log.write(f"{file.path}\\n" if snapshot.is_complete else "")
    return examine(snapshot, file)
Snapshot.fill, Snapshot.examine = count_and_fill, count_and_examine
run()
"""


@pytest.mark.parametrize("shelf", ["skills", ".claude/skills", "kit/skills", "linked"])
def test_a_skill_comes_moves_and_goes_without_a_new_index(box, connect, shelf):
    first, second, third = (f"{shelf}/{name}/SKILL.md" for name in ("ship", "sail", "dock"))
    box.write({first: skill("ship"), "kit/.claude-plugin/plugin.json": _PLUGIN, ".agents/skills/.keep": ""})
    box.write({f"{shelf}/{number}/SKILL.md": skill(f"n{number}", body=_BODIES[2]) for number in range(10)})
    if shelf == "linked":
        box.write({".claude/skills": {"symlink": "../linked"}})
    wire = connect([sys.executable, "-c", _COUNTING_SERVER, "serve"]).initialize(rootUri=box.project.as_uri())

    def skills_after(*changed):
        events = [{"uri": box.path(name).parent.as_uri(), "type": 2} for name in changed]
        wire.notify("workspace/didChangeWatchedFiles", {"changes": events})
        symbols = wire.request("workspace/symbol", {"query": ""})["result"]
        folders = (symbol["location"]["uri"].split("/")[-2] for symbol in symbols)
        return sorted(filter(str.isalpha, folders))

    assert skills_after() == ["ship"]
    wire.open(box.path(second).as_uri(), skill("sail"))
    assert skills_after() == ["sail", "ship"]
    box.write({second: skill("sail")})
    assert skills_after(second) == ["sail", "ship"]
    box.path(second).parent.rename(box.path(third).parent)
    assert skills_after(second, third) == ["dock", "ship"]
    shutil.rmtree(box.path(third).parent)
    assert skills_after(third) == ["ship"]
    assert box.read("../indexes") == "full\n"
    assert box.read("../examined").count("/7/SKILL.md") == 1


def test_the_many_skills_that_name_a_new_one_are_checked_without_a_new_index(box, connect):
    callers = [f".claude/skills/s{number}/SKILL.md" for number in range(60)]
    box.write({name: skill(name.split("/")[2], "allowed-tools: Skill(moon)") for name in callers})
    wire = connect([sys.executable, "-c", _COUNTING_SERVER, "serve"]).initialize(rootUri=box.project.as_uri())

    def count_unknown():
        latest = {sent["uri"]: sent["diagnostics"] for sent in wire.sent("textDocument/publishDiagnostics")}
        return sum(found["code"] == "unknown-skill" for several in latest.values() for found in several)

    wire.until(lambda: count_unknown() == len(callers))
    uri = box.path(".claude/skills/luna/SKILL.md").as_uri()
    wire.open(uri, skill("moon"))
    wire.until(lambda: count_unknown() == 0)
    wire.change(uri, skill("luna"), 2)
    wire.until(lambda: count_unknown() == len(callers))
    assert box.read("../indexes") == "full\n"


@pytest.mark.parametrize("name", [".ignore", ".fdignore"])
def test_an_agents_ignore_file_comes_and_goes(editor, name):
    ship = ".pi/skills/ship/SKILL.md"
    editor.open(ship, skill("ship"))
    assert editor.indexed().rules(ship) == []
    editor.write({f".pi/skills/{name}": "ship\n"})
    assert checked(editor.box)
    editor.indexed().until(editor.findings, checked(editor.box))
    editor.delete(f".pi/skills/{name}")
    editor.indexed().until(editor.findings, [])


def test_the_baseline_of_a_projects_first_skill_is_followed(box, start):
    baseline, ship = "skill-lsp-baseline.json", "skills/ship/SKILL.md"
    box.write({baseline: '{"version": 1, "findings": []}', "skills/README.txt": "", "skills/old/a.txt": ""})
    editor = start().indexed().write({ship: skill("ship", body="See [a](gone.md).")})
    editor.until(lambda: editor.rules(ship), ["broken-link"])
    box.cli("check", "--write-baseline")
    editor.report([baseline])
    editor.until(lambda: editor.rules(ship), [])


# The real server. A skill arrives just after it has listed the folder for an earlier one.
_OVERTAKEN_SERVER = """
import os
from skill_lsp.cli.main import run
from skill_lsp.ide.tracked_disk import TrackedDisk
list_again = TrackedDisk.list_again
def list_and_add(disk, *arguments):
    entries = list_again(disk, *arguments)
    if entries and os.path.isdir("../late"):
        os.rename("../late", "skills/late")
    return entries
TrackedDisk.list_again = list_and_add
run()
"""


def test_polling_finds_a_skill_that_arrives_during_an_update(box, connect):
    box.write({"skills/ship/SKILL.md": skill("ship"), "../late/SKILL.md": skill("late", body="[a](gone.md)")})
    wire = connect([sys.executable, "-c", _OVERTAKEN_SERVER, "serve"]).initialize(
        rootUri=box.project.as_uri()
    )
    wire.request("workspace/symbol", {"query": ""})
    box.write({"../sail/SKILL.md": skill("sail")}).path("../sail").rename(box.path("skills/sail"))
    late = box.path("skills/late/SKILL.md").as_uri()
    wire.until(lambda: late in [sent["uri"] for sent in wire.sent("textDocument/publishDiagnostics")])
