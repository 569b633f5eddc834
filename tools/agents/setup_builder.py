"""A random set-up under construction: where the agent starts, and the skills around it."""

import json
import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from case_files import Case

_SUBJECTS = "tide berth cargo crew fuel gale hull knot mast pilot quay reef sail tow wake Yard".split()
_ACTIONS = "audit chart check draft list plan review sync".split()
_PHRASES = (
    "",
    "",
    "",
    "",
    "Für Häfen. ",
    "港の潮を調べる。",
    "Ships 🚢 too. ",
    "Takes <file> & 'more'. ",
    'Say "go". ',
)


class Place(NamedTuple):
    setup: str
    cwd: str
    # The folders that get skills, whether or not the agent reads them. Each is empty or ends in a slash.
    folders: tuple[str, ...]


def _worktree(folder: str) -> str:
    """Git makes a worktree only in an empty folder, so the case's files there are moved aside."""
    commit = "git init -q; git commit -q --allow-empty -m first"
    add = f"git worktree add -q {folder}"
    return (
        f"{commit}; mkdir -p {folder}; mv {folder} ../aside; {add}; cp -R ../aside/. {folder}; rm -r ../aside"
    )


_PLACES = {
    Place("git init -q", ".", ("",)): 8,
    Place("git init -q", "pkg/app", ("pkg/app/", "pkg/", "", "../")): 4,
    Place("true", "pkg/app", ("pkg/app/", "pkg/", "", "../")): 2,
    Place("true", "../home/work/app", ("~/work/app/", "~/work/", "../")): 1,
    Place("git init -q; git init -q pkg", "pkg", ("pkg/", "")): 1,
    Place(_worktree("../tree"), "../tree", ("",)): 1,
    Place(_worktree("../tree"), "../tree/pkg", ("../tree/pkg/", "../tree/", "")): 1,
    Place(_worktree("pkg/tree"), "pkg/tree", ("pkg/tree/", "pkg/", "")): 1,
}


class SetUp:
    def __init__(self, agent: "AgentChoices", chance: random.Random) -> None:
        self.agent = agent
        self.chance = chance
        self.place = chance.choices(list(_PLACES), list(_PLACES.values()))[0]
        self.commands = [self.place.setup]
        self.files: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        self.names: list[str] = []
        self.bundled: list[str] = []
        # About how much room the listing has for the skills. A choice of model or setting changes it.
        self.room = agent.room
        self._configs: dict[str, dict[str, Any]] = {}
        self._marks = 0

    def any_folder(self) -> str:
        return self.chance.choice(self.place.folders)

    def config(self, path: str) -> dict[str, Any]:
        """The contents of a JSON or TOML file, to be added to."""
        return self._configs.setdefault(path, {})

    def mark(self) -> str:
        self._marks += 1
        return f"MARK{self._marks}x"

    def new_name(self) -> str:
        name = f"{self.chance.choice(_SUBJECTS)}-{self.chance.choice(_ACTIONS)}"
        return f"{name}-{len(self.names)}" if name in self.names else name

    def add_skill(self, root: str, size: int = 60, name: str = "", fields: str = "") -> str:
        name = name or self.new_name()
        self.names.append(name)
        description = f"{self.mark()} {self.chance.choice(_PHRASES)}{{words:{max(size, 1)}}}"
        header = f"name: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n{fields}"
        self.files[f"{root}/{name}/SKILL.md"] = f"---\n{header}---\nDo it. {self.mark()}\n"
        return name

    def add_skills(self) -> None:
        """Few, about as many as fit, or far too many, in roots of every kind."""
        chance, agent = self.chance, self.agent
        roots = [folder + root for folder in self.place.folders for root in agent.project_roots]
        roots += [f"~/{root}" for root in agent.user_roots]
        roots = [self.place.folders[0] + agent.project_roots[0], *chance.sample(roots, min(len(roots), 4))]
        left = max(self.room, 1000) * chance.choice((0.1, 0.6, 0.95, 1.05, 1.2, 1.6, 2.5))
        longest = min(agent.longest_description, max(int(left / chance.choice((4, 10, 25))), 80))
        while left > 0 and len(self.names) < 150:
            size = chance.randint(10, longest)
            is_repeat = agent.has_fixed_winner and self.names and chance.random() < 0.08
            fields = chance.choice(agent.fields) if chance.random() < 0.15 else ""
            self.add_skill(chance.choice(roots), size, chance.choice(self.names) if is_repeat else "", fields)
            left -= size + agent.line_size

    def as_case(self) -> Case:
        for path, config in self._configs.items():
            self.files[path] = _toml(config) if path.endswith(".toml") else json.dumps(config)
        calls = self.agent.sigil and self.chance.random() < 0.15
        message = f"{self.agent.sigil}{self.chance.choice(self.names)} north dock" if calls else "hi"
        more = {"variables": self.variables, "bundled": self.bundled}
        case = {"message": message, "setup": "; ".join(self.commands), "cwd": self.place.cwd}
        return case | {key: value for key, value in more.items() if value} | {"files": self.files}


Choice = Callable[[SetUp], None]


class AgentChoices(NamedTuple):
    """What can vary for one agent. Only the roots are needed."""

    project_roots: Sequence[str]
    user_roots: Sequence[str]
    # Made in every set-up, before the others.
    always: Sequence[Choice] = ()
    # Each is made in some set-ups: the first before the skills are added, and the others after.
    budgets: Sequence[Choice] = ()
    settings: Sequence[Choice] = ()
    # Lines of frontmatter that may bear on the listing.
    fields: Sequence[str] = ("disable-model-invocation: true\n", "user-invocable: false\n")
    room: int = 3000
    # What a skill takes besides its description.
    line_size: int = 30
    longest_description: int = 1000
    # How a message calls a skill, if one can without a terminal.
    sigil: str = ""
    # False if it is left to chance which of two skills with one name is kept.
    has_fixed_winner: bool = True
    counts_paths: bool = False


def _toml(table: dict[str, Any]) -> str:
    return "".join(f"{json.dumps(key)} = {_toml_value(value)}\n" for key, value in table.items())


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{json.dumps(key)} = {_toml_value(item)}" for key, item in value.items()) + " }"
        )
    return f"[{', '.join(map(_toml_value, value))}]" if isinstance(value, list) else json.dumps(value)
