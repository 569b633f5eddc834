"""Which inline commands Claude Code refuses, going by `allowed-tools` and the project's settings."""

import re
from collections.abc import Iterator, Sequence

from skill_lsp.document.tokens import Token
from skill_lsp.targets.agents.claude_code.settings import project_grants
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.faults import Fault
from skill_lsp.text.wording import code

# The list of commands that only read keeps growing, so this has those that can never be on it.
_RUNS_OR_WRITES = (
    r"(?:(?:ba|z)?sh|python[\d.]*|node|ruby|perl|npx|uvx|make|curl|wget|mkdir|touch|rm|mv|cp"
    r"|(?:npm|pnpm|yarn|bun|uv|cargo|go) (?:run|test|build|install))(?: (?!--?(?:[vV]|version|h|help)\b)|\Z)"
    r"|(?:\./|\$\{\w+\}/)"
)
_QUOTED = r"""'[^']*+'|"(?:\\.|[^"\\])*+"|\\."""
_MAX_LENGTH = 4_000


def unapproved(skill: ParsedSkill, commands: Sequence[Token]) -> Iterator[Fault]:
    if skill.fields.get("shell", "bash") != "bash":
        return
    prefixes = _allowed_prefixes(skill)
    if "" not in prefixes:
        yield from filter(None, (_fault_in(command, prefixes) for command in commands))


def _allowed_prefixes(skill: ParsedSkill) -> tuple[str, ...]:
    """How each allowed command starts. What follows a wildcard is taken to match."""
    rules = [*(item.text for item in skill.items("allowed-tools")), *project_grants(skill.env)]
    matches = (re.match(r"Bash(?:\Z|\(([^*]*?)(?::?\*|\)\Z))", rule) for rule in rules)
    return tuple(_unquoted(match[1] or "") for match in matches if match)


def _fault_in(token: Token, prefixes: tuple[str, ...]) -> Fault | None:
    script = token.key[:_MAX_LENGTH]
    expanded = re.sub(_QUOTED, lambda quoted: quoted[0] if quoted[0][0] == '"' else "", script)
    if re.search(r"\$\((?!\()", expanded):
        cause = "No rule short of `Bash` allows a command with `$(...)`"
        return Fault(token.span, cause, "Move it to a script, and allow that.")
    # The lines of a here-document are not commands.
    for simple in re.finditer(rf"(?:{_QUOTED}|[^'\"\\;&|\n])++", script.partition("<<")[0]):
        command = _unquoted(simple[0]).rstrip()
        if re.match(_RUNS_OR_WRITES, command) and not f"{command} ".startswith(prefixes):
            program = command.split()[0]
            remedy = f"Add {code(f'Bash({program} *)')}, or a narrower rule, to `allowed-tools`."
            return Fault(token.span, f"No rule allows this use of {code(program)}", remedy)
    return None


def _unquoted(command: str) -> str:
    return re.sub(r"\s+", " ", re.sub("[\"']", "", command)).lstrip()
