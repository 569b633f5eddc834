"""A turn in ShadowCode: the file that a command calls, and the limits on its arguments."""

from collections.abc import Container

from skill_lsp.targets.agents.shadowcode.catalog import entries_by_name
from skill_lsp.targets.agents.shadowcode.roots import (
    is_skill,
)
from skill_lsp.targets.calling.turn import Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import (
    path_label,
)
from skill_lsp.text.units import measure
from skill_lsp.text.wording import code, series

_MAX_ARGUMENT_BYTES, _MAX_EXPANDED_BYTES = 32_000, 128_000


def resolve(turn: Turn, entries: list[Entry], builtins: Container[str]) -> None:
    typed = slash_command(turn.message)
    if typed is None:
        return
    (command, arguments), choices = typed, active(entries)
    if command == "/skill":
        if not arguments:
            turn.fail("`/skill` needs a skill's name.")
            return
        command, arguments = slash_command(f"/{arguments}") or typed
        choices = [entry for entry in choices if is_skill(entry)]
    elif command[1:] in builtins:
        turn.fail(f"`{command}` is a built-in command. A skill of that name needs `/skill {command[1:]}`.")
        return
    matches = entries_by_name(choices).get(command[1:], [])
    if len(matches) == 1:
        _run(turn, matches[0], arguments)
    elif matches:
        paths = series(path_label(entry, turn.env) for entry in matches)
        turn.fail(f"{code(command)} is ambiguous between {paths}.")
    elif command[1:] in entries_by_name(active(entries)):
        turn.fail(f"{code(command)} is a command file, which `/skill` does not call.")
    else:
        turn.fail_unknown(command, entries)


def _run(turn: Turn, entry: Entry, arguments: str) -> None:
    size = measure(arguments, "bytes")
    if size > _MAX_ARGUMENT_BYTES:
        turn.fail(f"The arguments are {size:,} bytes, over the limit of {_MAX_ARGUMENT_BYTES:,}.")
        return
    skill = turn.activate(entry, "command", arguments).skill
    expanded = measure(skill.body_text.strip(), "bytes") + len(skill.tokens) * size
    if expanded > _MAX_EXPANDED_BYTES:
        turn.skills.clear()
        turn.fail(
            f"The expanded text would be {expanded:,} bytes, over the limit of {_MAX_EXPANDED_BYTES:,}."
        )
    else:
        turn.mode, turn.user_message = entry.fields.get("mode") or None, arguments
