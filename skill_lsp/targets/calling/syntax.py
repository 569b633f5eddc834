"""What a user types to call a skill, and what is special in the skill's body."""

from collections.abc import Mapping
from typing import Any

from skill_lsp.text.records import NamedTuple

# The `placeholders` that several agents share.
ARGUMENTS_FROM_0 = {
    "$ARGUMENTS": "Everything typed after the command.",
    "$ARGUMENTS[0]": "One argument, counted from 0.",
    "$0": "One argument, counted from 0.",
}


class CommandSyntax(NamedTuple):
    # What comes before a skill's name to call it. None if a user cannot call skills.
    sigil: str | None = None
    # The names of the agent's own commands.
    builtins: frozenset[str] = frozenset()


class PromptSyntax(NamedTuple):
    """By default, a body is plain text."""

    # Each form of placeholder, as completion offers it, with its help.
    placeholders: Mapping[str, str] = {}
    # Put before a placeholder, this keeps it as text. None if there is no way to.
    escape: str | None = None
    # Whether `$7` with no such argument becomes empty, and does not stay as written.
    blanks_missing_arguments: bool = False
    # The number of the first argument.
    first_index: int = 0
    # The names that `${...}` takes, with their help.
    variables: Mapping[str, str] = {}
    # The variables that stand for the skill's own folder.
    folder_variables: tuple[str, ...] = ()
    # The variables that are replaced in the text only, and that a script does not find in its environment.
    unexported_variables: tuple[str, ...] = ()
    # The program for inline shell where the skill names none. None if there is no inline shell.
    default_shell: str | None = None
    # What stands in for inline shell that prints nothing.
    empty_shell_output: str = ""

    def shell_for(self, fields: Mapping[str, Any]) -> str:
        """The program that runs the inline shell of a skill with these fields."""
        return fields.get("shell") or self.default_shell or "sh"
