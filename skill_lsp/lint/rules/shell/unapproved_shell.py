"""Inline shell needs a permission that the skill does not have, so calling the skill fails.

Claude Code does not ask about inline shell. A command that only reads, such as `git status`, just runs. A
script or a build tool needs a rule in `allowed-tools` or in the project's settings, and a command with
`$(...)` needs all of `Bash`. A user's own settings or permission mode may allow more, for that user alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.tokens import SHELL_START
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.environment import strings
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_BODY = "Today: !`python3 -m calendar`"
_EXAMPLE = Example("claude-code", sample(body=_BODY), sample("allowed-tools: Bash(python3 *)", _BODY))
_FAILS = "refuse the skill wherever the user has not allowed that"
# The list of commands that only read keeps growing, so this has those that can never be on it.
_RUNS_OR_WRITES = (
    r"(?:(?:ba|z)?sh|python[\d.]*|node|ruby|perl|npx|uvx|make|curl|wget|mkdir|touch|rm|mv|cp"
    r"|(?:npm|pnpm|yarn|bun|uv|cargo|go) (?:run|test|build|install))(?: (?!--?(?:[vV]|version|h|help)\b)|\Z)"
    r"|(?:\./|\$\{\w+\}/)"
)
_QUOTED = r"""'[^']*+'|"(?:\\.|[^"\\])*+"|\\."""
_MAX_LENGTH = 4_000


def _check(skill: Skill) -> Iterator[Problem]:
    field = skill.target.schema.properties.get("allowed-tools")
    settings_files = field and field.get("x-also-granted-in")
    if not settings_files or skill.fields.get("shell", "bash") != "bash":
        return
    commands = [token for token in skill.tokens if token.kind == "shell"][:MAX_CANDIDATES]
    openings = _allowed_openings(skill, settings_files) if commands else ()
    if "" in openings:
        return
    for token in commands:
        flaw = _flaw(token.key[:_MAX_LENGTH], openings)
        region = flaw and code_at(skill.document, token.span.start)
        # In a code block, the fault is that it runs at all.
        if flaw and (not region or region.span.start == token.span.start):
            yield Fault(token.span, flaw[0], flaw[1]).costing("alters", _FAILS)


def _allowed_openings(skill: Skill, settings_files: list[str]) -> tuple[str, ...]:
    """How each allowed command starts. What follows a wildcard is taken to match."""
    rules = [item.text for item in skill.items("allowed-tools")]
    for path in settings_files:
        settings = skill.target.settings_file(f"{skill.env.project}/{path}", skill.env)
        rules += strings(settings, "permissions", "allow")
    matches = (re.match(r"Bash(?:\Z|\(([^*]*?)(?::?\*|\)\Z))", rule) for rule in rules)
    return tuple(_unquoted(match[1] or "") for match in matches if match)


def _flaw(script: str, openings: tuple[str, ...]) -> tuple[str, str] | None:
    """The cause and the remedy."""
    active = re.sub(_QUOTED, lambda quoted: quoted[0] if quoted[0][0] == '"' else "", script)
    if re.search(r"\$\((?!\()", active):
        return (
            "No rule short of `Bash` allows a command with `$(...)`",
            "Move it to a script, and allow that.",
        )
    # The lines of a here-document are not commands.
    for simple in re.finditer(rf"(?:{_QUOTED}|[^'\"\\;&|\n])++", script.partition("<<")[0]):
        command = _unquoted(simple[0]).rstrip()
        if re.match(_RUNS_OR_WRITES, command) and not f"{command} ".startswith(openings):
            program = command.split()[0]
            remedy = f"Add {code(f'Bash({program} *)')}, or a narrower rule, to `allowed-tools`."
            return f"No rule allows this use of {code(program)}", remedy
    return None


def _unquoted(command: str) -> str:
    return re.sub(r"\s+", " ", re.sub("[\"']", "", command)).lstrip()


register(Rule("unapproved-shell", __doc__, _EXAMPLE, SkillCheck(_check, needs=(SHELL_START,))))
