"""What the rest of skill-lsp asks about Claude Code's inline shell."""

from collections.abc import Sequence

from skill_lsp.document.shell import read_script
from skill_lsp.document.shell_flow import last_step
from skill_lsp.document.tokens import ARGUMENT_KINDS, Token
from skill_lsp.targets.agents.claude_code.settings import settings_of
from skill_lsp.targets.agents.claude_code.shell.commands import FROM_CALL
from skill_lsp.targets.agents.claude_code.shell.read_only import SEARCHES
from skill_lsp.targets.agents.claude_code.shell.session import CommandJudge
from skill_lsp.targets.agents.claude_code.turn import invalid_guard
from skill_lsp.targets.calling.expansion import substitute
from skill_lsp.targets.calling.inline_shell import InlineShell, Permission
from skill_lsp.targets.loading.parsed_skill import ParsedSkill

# For these, status 1 is no failure. It means no match, a difference, or false.
_MAY_EXIT_WITH_1 = (*SEARCHES, "find", "diff", "test", "[", "git diff", "git grep")


class ClaudeCodeShell(InlineShell):
    def can_abort(self, skill: ParsedSkill) -> bool:
        return settings_of(skill.env).get("disableSkillShellExecution") is not True

    def permissions_as_written(self, skill: ParsedSkill, commands: Sequence[Token]) -> list[Permission]:
        def value_of(token: Token) -> str | None:
            if token.kind in ARGUMENT_KINDS:
                return FROM_CALL
            return token.key if token.kind == "escape" else None

        judge = CommandJudge(skill, _granted(skill), is_portable=True)
        text = skill.document.text
        segments = substitute(text, skill.body, skill.tokens, value_of)
        by_source = {segment.source: segment.command_text for segment in segments if segment.kind == "shell"}
        return [judge.permission(by_source.get(token.span.of(text), token.key)) for token in commands]

    def permissions_in_call(
        self, skill: ParsedSkill, commands: Sequence[str], called: ParsedSkill
    ) -> list[Permission]:
        """A fork's rules also count for the skills that its subagent preloads."""
        granting = (one for one in dict.fromkeys([skill, called]) if not invalid_guard(one))
        granted = [rule for one in granting for rule in _granted(one)]
        judge = CommandJudge(skill, granted, is_portable=False)
        return [judge.permission(command) for command in commands]

    def aborts(self, command: str, status: int) -> bool:
        """It goes by the last command in the text, whether or not that is the one that failed."""
        if status != 1:
            return status != 0
        script = read_script(command)
        step = script and last_step(script)
        return not step or _program([word.literal or "" for word in step.words]) not in _MAY_EXIT_WITH_1

    def output(self, printed: str, status: int) -> str:
        """Without its blank lines at the start, and without any white space at the end."""
        indent = printed[: len(printed) - len(printed.lstrip())].rpartition("\n")[2]
        return indent + printed.strip() if printed.strip() else ""


def _granted(skill: ParsedSkill) -> list[str]:
    return [item.text for item in skill.items("allowed-tools")]


def _program(words: list[str]) -> str:
    """For git, with its subcommand."""
    if words[:1] != ["git"]:
        return "".join(words[:1])
    rest = iter(words[1:])
    for word in rest:
        if word in ("-C", "-c"):
            next(rest, None)
        elif not word.startswith("-"):
            return f"git {word}"
    return "git"
