"""Permission rules, and how they match a command or a path."""

import re
from collections.abc import Iterable

from skill_lsp.files.paths import is_within
from skill_lsp.targets.agents.claude_code.paths import paths_matcher
from skill_lsp.targets.agents.claude_code.shell.commands import FROM_CALL
from skill_lsp.targets.agents.claude_code.specifiers import (
    has_in_order,
    matches_command,
    single_spaced,
    split_rule,
)
from skill_lsp.text.records import NamedTuple


class Folders(NamedTuple):
    project: str
    home: str
    # A command may read these without a rule.
    working: tuple[str, ...]


class RuleList:
    """The rules of one kind, such as all that allow."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._specifiers: dict[str, list[str]] = {}
        for rule in rules:
            tool, specifier = split_rule(rule)
            self._specifiers.setdefault(tool, []).append(specifier)

    def of(self, tool: str) -> list[str]:
        """The specifiers of a tool's rules. An empty one stands for the whole tool."""
        return self._specifiers.get(tool, [])

    def spells_out(self, command: str) -> bool:
        return "*" not in command and not command.startswith("(") and command in self.of("Bash")

    def may_spell_out(self, command: str) -> bool:
        """Whether some rule does with the right arguments, going by the text around them."""
        pieces = command.split(FROM_CALL)
        exact = (specifier for specifier in self.of("Bash") if "*" not in specifier)
        return len(pieces) > 1 and any(has_in_order(one, [*map(str.strip, pieces)]) for one in exact)

    def covering(self, command: str) -> str | None:
        """The first rule that matches the text of a command."""
        return next(
            (f"Bash({one})" for one in self.of("Bash") if one and matches_command(one, command)), None
        )

    def may_cover(self, command: str) -> bool:
        """Whether some rule does with the right arguments, going by the text before them."""
        start, is_given, _ = single_spaced(command).partition(FROM_CALL)
        fixed = [re.split(r":?\*", specifier)[0] for specifier in self.of("Bash")]
        is_compatible = any(one.startswith(start.rstrip()) or start.startswith(one) for one in fixed)
        return bool(is_given) and is_compatible

    def covering_path(self, tool: str, path: str, folders: Folders) -> str | None:
        """A pattern is a line of a .gitignore: from the root after `//`, from `~/`, or from the project."""
        for specifier in filter(None, self.of(tool)):
            if specifier.startswith(("//", "~/")):
                base, pattern = "" if specifier[0] == "/" else folders.home, specifier[1:]
            else:
                base, pattern = folders.project, specifier.removeprefix("./")
            if is_within(path, base) and paths_matcher([pattern])(path[len(base) + 1 :]):
                return f"{tool}({specifier})"
        return None


class Policy(NamedTuple):
    allow: RuleList
    # Nobody is asked about inline shell, so a rule that asks refuses it too.
    ask: RuleList
    deny: RuleList
    folders: Folders
    accepts_edits: bool


def is_read_whole(rule: str) -> bool:
    """In `allowed-tools`, brackets do not nest: a space or a comma after a `)` ends the rule."""
    return re.fullmatch(r"(?:\([^)]*+\)?|[^(\s,])*+", rule) is not None
