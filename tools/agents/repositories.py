#!/usr/bin/env python3
"""Generate repositories with skills in usual and odd places, as cases for the installers.

repositories.py /tmp/layouts.jsonl --seed 7
cases.py record /tmp/layouts.jsonl
cases.py compare /tmp/layouts.jsonl --bar 99
"""

import argparse
import json
import posixpath
from pathlib import Path
from random import Random
from typing import Any

from case_files import Case, save

INSTALLERS = ["skills-cli", "gh-skill"]
NAMES = [
    "tides",
    "swell",
    "wind",
    "charts",
    "moorings",
    "Tide Table",
    "tide_table",
    ".draft",
    "dist",
    "skills",
]
# The folders that hold skills. The common ones are repeated.
# fmt: off
LIBRARIES = [
    *["skills"] * 8, *[""] * 2, *["plugins/sea/skills"] * 3, *[".claude/skills", ".agents/skills"] * 2,
    "skills/marine", "skills/marine/coast", "skills/marine/coast/north", "skills/.curated",
    "skills/.hidden", "skills/.experimental/a/b", "skills/dist", "skills/tides", "skills/tides/examples",
    "skills/tides/skills", "plugins/sea", "plugins/sea/extra", "plugins/sea/skills/marine",
    "plugins/a/b/skills", "plugins/sky/skills", "src", "src/skills", "src/skills/marine", "a/b/c/d",
    "a/b/c/d/e", "a/b/c/d/skills", "tools/skills", "tools/skills/a/b", "data/skills", "agent/skills",
    ".github/skills", ".cursor/skills", ".gemini/skills", ".claude/skills/marine", "app/.claude/skills",
    "tests/fixtures", "docs/fr/skills", "build", "Skills", "skill", "examples", ".config",
]
PATHS = [
    "./tools/skills", "./tools/skills/", "tools/skills", "./src", "./src/tides", "./src/skills/swell", "./",
    ".", "./extra/wind", "./extra", "./a/b/c/d/e/tides", "./a/b", "./../x",
    "./skills/marine/coast/north/tides", 7, None,
]
# fmt: on
SOURCES = [
    "./plugins/sea",
    "./plugins/sky",
    "plugins/sea",
    "./sea",
    "./",
    "./src",
    {"source": "github"},
    None,
]


class Repository:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.files: dict[str, Any] = {}
        self.folders: list[str] = []

    def text(self, folder: str) -> str:
        """Each has its own description, which shows the winner of a clash."""
        chance = self.random.random
        name = posixpath.basename(folder) if folder and chance() < 0.85 else self.random.choice(NAMES)
        lines = [f"name: {name}", f"description: Number {len(self.files)}."]
        if chance() < 0.1:
            lines.pop(self.random.randrange(2))
        if chance() < 0.12:
            flag = self.random.choice(["true", "true", '"true"', '"1"', "1", "yes", "false"])
            lines.append(f"metadata:\n  internal: {flag}")
        return "\n".join(["---", *lines, "---", "Follow the steps.\n"])

    def add(self, path: str, content: Any) -> None:
        """Unless it would be inside a file or a link, or in a folder's place."""
        if not any(
            f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/") for other in self.files
        ):
            self.files[path] = content

    def any_folder(self) -> str:
        name = self.random.choice(NAMES[:5] if self.random.random() < 0.85 else NAMES)
        return posixpath.join(self.random.choice(LIBRARIES), name)

    def skill(self) -> None:
        self.folders.append(folder := self.any_folder())
        self.add(f"{folder}/{'SKILL.md' if self.random.random() < 0.96 else 'skill.md'}", self.text(folder))

    def top_skill(self) -> None:
        self.add("SKILL.md", self.text(""))

    def link(self) -> None:
        folder, other = self.random.choice(self.folders), self.any_folder()
        target, path = self.random.choice(
            [
                (folder, other),
                (f"{folder}/SKILL.md", f"{other}/SKILL.md"),
                (posixpath.dirname(folder), posixpath.dirname(other)),
            ]
        )
        if target and path:
            self.add(path, {"symlink": posixpath.relpath(target, posixpath.dirname(path) or ".")})

    def paths(self) -> Any:
        near = [f"./{folder}" for folder in self.folders + [posixpath.dirname(f) for f in self.folders]]
        paths = self.random.choices([*PATHS, *near * 3], k=self.random.randint(1, 3))
        return paths if self.random.random() < 0.85 else paths[0]

    def manifest(self, path: str, value: Any) -> None:
        text = json.dumps(value)
        self.add(path, self.random.choice([*[text] * 12, "\ufeff" + text, text[:-1] + ",}", "[]"]))

    def marketplace(self) -> None:
        plugins = []
        for source in self.random.choices(SOURCES, [6, 3, 1, 2, 4, 1, 1, 1], k=self.random.randint(1, 3)):
            plugins.append({"name": f"plugin-{len(plugins)}", "source": source})
            if self.random.random() < 0.5:
                plugins[-1]["skills"] = self.paths()
        root = self.random.choice([{}, {}, {}, {"pluginRoot": "./plugins"}, {"pluginRoot": "plugins"}])
        self.manifest(
            ".claude-plugin/marketplace.json", {"name": "quay", "metadata": root, "plugins": plugins}
        )

    def plugin(self) -> None:
        self.manifest(".claude-plugin/plugin.json", {"name": "sea", "skills": self.paths()})

    def settings(self) -> None:
        self.manifest("skills.sh.json", {"paths": self.paths()})

    def lock(self) -> None:
        entry = {"source": "harbour/quay", "sourceType": "github", "computedHash": ""}
        skills = dict.fromkeys(self.random.sample(NAMES, 4), entry)
        self.manifest("skills-lock.json", {"version": self.random.choice([1, 2, 2, 9]), "skills": skills})


CHANCES = {
    Repository.top_skill: 0.12,
    Repository.link: 0.25,
    Repository.marketplace: 0.3,
    Repository.plugin: 0.15,
    Repository.settings: 0.15,
    Repository.lock: 0.15,
}


def repository(random: Random) -> dict[str, Any]:
    made = Repository(random)
    for _ in range(random.randint(1, 7)):
        made.skill()
    for step, chance in CHANCES.items():
        if random.random() < chance:
            step(made)
    return made.files


def generate(seed: int, count: int) -> list[Case]:
    random = Random(seed)
    return [
        {"name": f"repository-{seed}-{number}", "files": repository(random), "agents": INSTALLERS}
        for number in range(count)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    save(args.file, generate(args.seed, args.count))


if __name__ == "__main__":
    main()
