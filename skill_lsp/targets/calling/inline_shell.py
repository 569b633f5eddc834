"""What an agent does around an inline command: whether it may run, and what comes of its result."""

from collections.abc import Sequence
from typing import Literal

from skill_lsp.document.tokens import Token
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code, series

_LONGEST_RULE = 200


class Permission(NamedTuple):
    answer: Literal["permitted", "refused", "unknown"]
    # Why it is refused or not known, as a sentence without its full stop.
    cause: str = ""
    # For a refusal: the narrowest rules for `allowed-tools` that lift it, or else what to do.
    rules: tuple[str, ...] = ()
    remedy: str = ""

    @property
    def advice(self) -> str:
        # A rule is shown whole, so that it can be copied.
        rules = [
            code(rule) if "`" in rule or len(rule) > _LONGEST_RULE else f"`{rule}`" for rule in self.rules
        ]
        return f"Add {series(rules)} to `allowed-tools`." if rules else self.remedy


PERMITTED = Permission("permitted")


class InlineShell:
    """By default every command runs, and a failure is reported in place of its output."""

    # Whether standard error is part of the output.
    keeps_errors = True

    def can_abort(self, skill: ParsedSkill) -> bool:
        """Whether a command of this skill can abort its call, by being refused or by failing."""
        return False

    def permissions_as_written(self, skill: ParsedSkill, commands: Sequence[Token]) -> list[Permission]:
        """For each command, whatever its arguments and wherever the skill is installed."""
        return [PERMITTED for _ in commands]

    def permissions_in_call(
        self, skill: ParsedSkill, commands: Sequence[str], called: ParsedSkill
    ) -> list[Permission]:
        """For each command with its arguments in it, on this machine. `called` is the turn's first skill."""
        return [PERMITTED for _ in commands]

    def aborts(self, command: str, status: int) -> bool:
        """Whether the call is aborted if the command exits with this status."""
        return False

    def output(self, printed: str, status: int) -> str:
        """What takes the place of a command that has finished."""
        return "\n".join(filter(None, [printed.strip(), f"[exit status {status}]" if status else ""]))
