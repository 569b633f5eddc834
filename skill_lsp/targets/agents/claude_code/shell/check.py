"""The permission check of one inline command. docs/targets/claude-code.md states its rule."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile

from skill_lsp.document.shell import Script, read_script
from skill_lsp.targets.agents.claude_code.shell.commands import (
    ANY_WRAPPER,
    FROM_CALL,
    WRAPPER,
    SimpleCommand,
    simple_commands,
)
from skill_lsp.targets.agents.claude_code.shell.obstacles import Obstacle, cited, doubt
from skill_lsp.targets.agents.claude_code.shell.operands import WRITERS, PathUse, paths_used
from skill_lsp.targets.agents.claude_code.shell.path_check import (
    after_changing_folder,
    obstacle_in_path,
    protected_writes,
    unclear_operands,
)
from skill_lsp.targets.agents.claude_code.shell.read_only import is_read_only
from skill_lsp.targets.agents.claude_code.shell.rules import Policy
from skill_lsp.targets.agents.claude_code.shell.syntax import risky_statements, uncheckable_syntax

# A word with one of these varies from call to call, or is not matched as it is written.
_NOT_FOR_A_RULE = rf"[{FROM_CALL}()$`\\\n]"


def obstacles(text: str, policy: Policy) -> list[Obstacle]:
    if "" in policy.deny.of("Bash") + policy.ask.of("Bash"):
        return [_forbidden("Bash")]
    script = read_script(text.strip())
    if script is None or script.errors:
        cause = "The command is too long to parse" if script is None else "The command could not be parsed"
        return [] if "" in policy.allow.of("Bash") else [doubt(cause)]
    return _CommandCheck(text.strip(), script, policy).obstacles()


def _forbidden(rule: str) -> Obstacle:
    cause = f"The rule {cited(rule)} in the settings holds this command back"
    return Obstacle(cause, remedy="Change the command, or the settings.", is_forbidden=True)


class _CommandCheck:
    def __init__(self, text: str, script: Script, policy: Policy) -> None:
        self._text = text
        self._script = script
        self._policy = policy
        self._commands = simple_commands(script, text, policy.folders.home)
        self._programs = [command.unwrapped(ANY_WRAPPER) for command in self._commands]
        self._paths = list(paths_used(script, self._programs, policy.folders.home))

    def obstacles(self) -> list[Obstacle]:
        policy, operators = self._policy, {kind for kind, _ in self._script.operators}
        syntax = list(uncheckable_syntax(self._script, self._text, self._commands))
        if forbidding := next(filter(None, self._forbidding_rules([] if syntax else self._paths)), None):
            return [_forbidden(forbidding)]
        found = list(protected_writes(self._paths))
        if "" in policy.allow.of("Bash"):
            # `Bash` overrides every other objection, and one of those can hide this one.
            is_alone = not syntax and len(self._commands) == len(self._paths) == 1
            return found if is_alone else [doubt(obstacle.cause) for obstacle in found]
        if "&" in operators:
            return [Obstacle("Only `Bash` as a whole allows a command with `&`", remedy="Remove the `&`.")]
        is_spelled_out = policy.allow.spells_out(self._text)
        if syntax:
            return [] if is_spelled_out else self._unless_spelled_out(syntax)
        found += unclear_operands(self._programs)
        found += after_changing_folder(self._programs, self._paths, policy.folders)
        found += filter(None, (obstacle_in_path(use, policy) for use in self._paths))
        if is_spelled_out and "|" not in operators:
            return found
        risks = self._unless_spelled_out(list(risky_statements(self._script, self._text, self._commands)))
        if any(risk.is_sure for risk in risks):
            return found + risks
        return [*found, *risks, *self._declarations(), *filter(None, map(self._of_command, self._commands))]

    def _unless_spelled_out(self, found: list[Obstacle]) -> list[Obstacle]:
        if found and self._policy.allow.may_spell_out(self._text):
            return [doubt("A rule may match the whole command, depending on its arguments")]
        return [obstacle._replace(rule=f"Bash({self._text})") for obstacle in found]

    def _forbidding_rules(self, paths: list[PathUse]) -> Iterator[str | None]:
        """These see through quotes, assignments, wrappers and the program's folder."""
        policy = self._policy
        texts = [self._text, *(command.text for command in self._commands)]
        for name, *arguments in (program.values for program in self._programs):
            line = " ".join([posixpath.basename(name), *arguments])
            texts += [" ".join([name, *arguments]), line, line.removeprefix("xargs ")]
        yield from (rules.covering(text) for rules in (policy.deny, policy.ask) for text in texts)
        for use in paths:
            yield policy.deny.covering_path(use.tool, use.resolved(policy.folders), policy.folders)

    def _declarations(self) -> Iterator[Obstacle]:
        """After `export` and its like, the other commands are no longer taken for read-only."""
        for kind, span in self._script.constructs:
            if kind in ("declaration_command", "unset_command"):
                written = span.of(self._text)
                is_sure = not self._policy.allow.covering(written) and FROM_CALL not in written
                yield Obstacle(f"No rule allows {cited(written)}", f"Bash({self._text})", is_sure=is_sure)

    def _of_command(self, command: SimpleCommand) -> Obstacle | None:
        allow, forms = self._policy.allow, [command]
        # For a rule, a harmless variable is left out only if its value has no quotes.
        if command.has_harmless_assignments and not re.search("[\"']", "".join(command.assignments)):
            forms += [command.unwrapped(None), command.unwrapped(WRAPPER)]
        spellings = [spelling for form in forms for spelling in form.spellings()]
        name = command.values[0]
        is_accepted_edit = self._policy.accepts_edits and name in WRITERS and name != "tee"
        if is_accepted_edit or any(map(allow.covering, spellings)):
            return None
        read_only = is_read_only(command)
        if read_only and name == "xargs" and any(self._policy.deny.of("Read")):
            return doubt("`xargs` may be given a file that the settings deny")
        if read_only:
            return None
        if read_only is None or any(map(allow.may_cover, spellings)):
            return doubt(f"{cited(forms[-1].text)} may need a rule")
        return Obstacle(f"No rule allows {cited(forms[-1].text)}", _narrowest_rule(forms[-1]))


def _narrowest_rule(command: SimpleCommand) -> str | None:
    """The command itself, or its start and a wildcard if the rest cannot stand in a rule."""
    name = command.written[0] if command.assignments else command.values[0]
    words = [*command.assignments, name, *command.written[1:]]
    fixed = list(takewhile(lambda word: not re.search(_NOT_FOR_A_RULE, word), words))
    if len(fixed) <= len(command.assignments) or "$" in command.written[0]:
        return None
    if fixed != words:
        return f"Bash({' '.join(fixed)} *)"
    return f"Bash({command.text if command.assignments else name + command.text[len(command.written[0]) :]})"
