"""A sound repository of plugins, in one of the arrangements that people publish, ready to be changed."""

import json
import posixpath
import random
from collections.abc import Callable
from typing import Any

from case_files import MAY_SHIP, SHIPS
from install import HOOK_LOG

MANIFESTS = {
    "claude-code": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "copilot": "plugin.json",
    "gemini": "gemini-extension.json",
}
_MARKETPLACES = {
    "claude-code": ".claude-plugin/marketplace.json",
    "codex": ".agents/plugins/marketplace.json",
    "copilot": ".github/plugin/marketplace.json",
}
_PLUGINS = ("harbour", "charts", "pilot")
_WORDS = ("tide", "swell", "gauge", "berth", "buoy", "fog", "cargo", "ferry", "lock", "dredge")
Json = dict[str, Any]


class Repository:
    def __init__(self, agent: str, chance: random.Random) -> None:
        self.agent = agent
        self.chance = chance
        # Text, a link, or a value to write as JSON.
        self.files: dict[str, Any] = {}
        self.links: dict[str, str] = {}
        # What to do to a file's text once it is written as JSON.
        self.spoilers: dict[str, Callable[[str], str]] = {}
        self._count = 0
        self.marketplace: Json = {"name": "quay", "owner": {"name": "Harbour Office"}, "plugins": []}
        self.marketplace_path = _MARKETPLACES.get(agent, "")
        styles = {"claude-code": ["top", "shelf", "shelf", "library", "single"], "gemini": ["top"]}
        style = chance.choice(styles.get(agent, ["top", "shelf", "shelf"]))
        names = _PLUGINS[: 1 if style == "top" else chance.randint(1, 3)]
        self.plugins = [Kit(self, name, style) for name in names]
        if agent != "gemini":
            self.files[self.marketplace_path] = self.marketplace

    def fresh_name(self) -> str:
        self._count += 1
        return f"{self.chance.choice(_WORDS)}-{self._count}"

    def names(self) -> list[str]:
        """What a user would ask to install."""
        names = (plugin.entry.get("name") for plugin in self.plugins if plugin.is_listed)
        return [name if isinstance(name, str) and name else "unnamed" for name in names]

    def written(self) -> Json:
        indent = self.chance.choice([2, 2, 4, None])
        texts = {
            path: value if isinstance(value, str) else json.dumps(value, indent=indent) + "\n"
            for path, value in self.files.items()
        }
        spoilt = {path: spoil(texts[path]) for path, spoil in self.spoilers.items() if path in texts}
        return texts | spoilt | {path: {"symlink": target} for path, target in self.links.items()}


class Kit:
    """One plugin. In a `library`, entries share the repository's `skills/`. A `single` one is one skill."""

    def __init__(self, repository: Repository, name: str, style: str) -> None:
        self.repository = repository
        self.chance = chance = repository.chance
        self.agent = agent = repository.agent
        self.name, self.style, self.is_listed = name, style, True
        self.folder = {"shelf": f"plugins/{name}", "single": f"skills/{name}"}.get(style, ".")
        source: Any = "./" if self.folder == "." else f"./{self.folder}"
        if agent == "codex" and chance.random() < 0.7:
            source = {"source": "local", "path": source}
        self.entry: Json = {"name": name, "source": source}
        repository.marketplace["plugins"].append(self.entry)
        self.manifest_path = self.path(MANIFESTS[agent])
        self.manifest: Json = {"name": name, "version": "1.0.0"}
        self.has_manifest = agent in ("codex", "gemini") or (style != "library" and chance.random() < 0.8)
        if self.has_manifest:
            repository.files[self.manifest_path] = self.manifest
        if style == "single":
            self.skill(".")
            return
        skills = [self.skill("skills") for _ in range(chance.randint(1, 3))]
        if style == "library":
            self.entry |= {"skills": skills, **({"strict": False} if chance.random() < 0.6 else {})}
        elif agent in ("claude-code", "copilot") and chance.random() < 0.5:
            # A manifest that names other commands may be meant to replace these.
            self.command("commands", MAY_SHIP)

    @property
    def settings(self) -> Json:
        """Where its author would name its components."""
        return self.manifest if self.has_manifest else self.entry

    def path(self, relative: str) -> str:
        return posixpath.normpath(f"{self.folder}/{relative}")

    def write(self, relative: str, value: Any) -> None:
        self.repository.files[self.path(relative)] = value

    def link(self, relative: str, target: str) -> None:
        """`target` is from the top of the repository."""
        path = self.path(relative)
        self.repository.links[path] = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{path}"))

    def skill(self, folder: str, mark: str = SHIPS, name: str = "") -> str:
        """Gives the skill's folder, as a manifest would."""
        name = name or self.repository.fresh_name()
        own = "." if folder == "." else f"{folder}/{name}"
        self.write(
            f"{own}/SKILL.md", f"---\nname: {name}\ndescription: {self.about(mark)}\n---\nReport it.\n"
        )
        return f"./{own}"

    def command(self, folder: str, mark: str = SHIPS, name: str = "") -> str:
        path = f"{folder}/{name or self.repository.fresh_name()}.md"
        self.write(path, f"---\ndescription: {self.about(mark)}\n---\nReport it.\n")
        return f"./{path}"

    def about(self, mark: str = SHIPS) -> str:
        return f"{mark}-{self.repository.fresh_name()}"

    def hooks(self, mark: str = SHIPS) -> Json:
        command = f"echo {self.about(mark)} >> $HOME/{HOOK_LOG}"
        return {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}

    def declare(self, key: str, *paths: str, where: Json | None = None) -> None:
        """Add paths to a list, or else start one. One path may stand alone."""
        settings = self.settings if where is None else where
        if isinstance(settings.get(key), list):
            settings[key] = [*settings[key], *paths]
        elif isinstance(settings.get(key), str):
            settings[key] = [settings[key], *paths]
        elif key not in settings:
            is_replacing = key == "skills" and self.agent != "claude-code"
            listed = ["./skills", *paths] if is_replacing else list(paths)
            settings[key] = listed[0] if len(listed) == 1 and self.chance.random() < 0.5 else listed
