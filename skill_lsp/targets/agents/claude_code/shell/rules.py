"""Permission rules, and how they match a command or a path."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from skill_lsp.files.paths import is_within
from skill_lsp.targets.agents.claude_code.paths import paths_matcher
from skill_lsp.targets.agents.claude_code.shell.commands import FROM_CALL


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
            if match := re.fullmatch(r"(?s)(\w+)(?:\((.*)\))?", rule.strip()):
                specifier = re.sub(r"\\([()\\])", r"\1", match[2] or "")
                self._specifiers.setdefault(match[1], []).append("" if specifier == "*" else specifier)

    def of(self, tool: str) -> list[str]:
        """The specifiers of a tool's rules. An empty one stands for the whole tool."""
        return self._specifiers.get(tool, [])

    def spells_out(self, command: str) -> bool:
        return "*" not in command and not command.startswith("(") and command in self.of("Bash")

    def may_spell_out(self, command: str) -> bool:
        """Whether some rule does with the right arguments, going by the text around them."""
        pieces = command.split(FROM_CALL)
        exact = (specifier for specifier in self.of("Bash") if "*" not in specifier)
        return len(pieces) > 1 and any(_has_in_order(one, [*map(str.strip, pieces)]) for one in exact)

    def covering(self, command: str) -> str | None:
        """The first rule that matches the text of a command."""
        return next((f"Bash({one})" for one in self.of("Bash") if one and _matches(one, command)), None)

    def may_cover(self, command: str) -> bool:
        """Whether some rule does with the right arguments, going by the text before them."""
        start, is_given, _ = _single_spaced(command).partition(FROM_CALL)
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


def covers_specifier(rule: str, other: str) -> bool:
    """Whether a rule matches all that another rule for its tool does. The other's wildcards count as text."""
    tool = rule.partition("(")[0]
    wide, narrow = ("".join(RuleList([one]).of(tool)) for one in (rule, other))
    if not wide or not narrow:
        return False
    if tool in ("Bash", "PowerShell"):
        return _matches(wide, re.sub(r":\*\Z", " *", narrow))
    # In a path, only `**` goes past a slash.
    if wide.endswith("**") and "*" not in wide[:-2]:
        return narrow.startswith(wide[:-2]) and ".." not in narrow
    is_level = wide.count("/") == narrow.count("/") and "**" not in narrow
    return is_level and "*" in wide and _has_in_order(narrow, wide.split("*"))


def _matches(specifier: str, command: str) -> bool:
    if "*" not in specifier:
        return specifier == command
    specifier, command = _single_spaced(specifier), _single_spaced(command)
    pieces = [f"{specifier[:-2]} ", ""] if specifier.endswith(":*") else specifier.split("*")
    # A final ` *` is optional, if it is the only wildcard.
    end = " " if len(pieces) == 2 and pieces[0].endswith(" ") and not pieces[1] else ""
    return any(_has_in_order(text + end, pieces) for text in (command, command.removeprefix("xargs ")))


def _has_in_order(text: str, pieces: list[str]) -> bool:
    first, *middle, last = pieces
    done = len(first)
    for piece in middle:
        if (found := text.find(piece, done)) < 0:
            return False
        done = found + len(piece)
    return text.startswith(first) and text[done:].endswith(last)


def _single_spaced(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text).strip()
