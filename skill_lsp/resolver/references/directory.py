"""The words that stand for the skills of a catalog."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.target import Target

SIGILS = "/$@"


def spellings(entry: Entry, sigils: set[str]) -> list[str]:
    """The ways to name the skill that its agent knows, the one in the agent's menu first."""
    commands = [command for command in (entry.command, *entry.aliases) if command]
    named = [sigil + entry.name for sigil in sorted(sigils)]
    return list(dict.fromkeys([*commands, *named, entry.name, *(one.lstrip(SIGILS) for one in commands)]))


def short_names(entry: Entry) -> list[str]:
    """What people call the skill: its name without a plugin's prefix, and its folder's name."""
    names = [entry.name.removeprefix(f"{entry.plugin_name}:"), entry.candidate.default_name]
    return [name for name in dict.fromkeys(names) if name]


def all_spellings(entry: Entry, sigils: set[str]) -> list[str]:
    informal = [sigil + name for name in short_names(entry) for sigil in ("", *sorted(sigils))]
    return list(dict.fromkeys([*spellings(entry, sigils), *informal]))


class Directory:
    """Looks up the skills of one catalog by the words for them."""

    def __init__(self, target: Target, entries: Mapping[str, Entry]) -> None:
        self.target = target
        self.entries = entries
        # A skill that is written for no one agent may mention others with any agent's sigil.
        self.sigils = {agent.commands.sigil for agent in audience_of(target) if agent.commands.sigil}

    @cached_property
    def by_spelling(self) -> dict[str, Entry]:
        """By the words that the agent knows."""
        return {word: entry for entry in self._worst_first for word in spellings(entry, self.sigils)}

    @cached_property
    def by_any_spelling(self) -> dict[str, Entry]:
        """Also by those that only a reader would understand, such as a name without its plugin's prefix."""
        informal = {word: entry for entry in self._worst_first for word in all_spellings(entry, self.sigils)}
        return informal | self.by_spelling

    @property
    def _worst_first(self) -> list[Entry]:
        """A word that two skills share goes to the active one, or else to the higher in rank."""
        return sorted(self.entries.values(), key=lambda entry: entry.status != "active")[::-1]


def skill_called(word: str, directories: Iterable[Directory]) -> Entry | None:
    return next(filter(None, (directory.by_any_spelling.get(word) for directory in directories)), None)
