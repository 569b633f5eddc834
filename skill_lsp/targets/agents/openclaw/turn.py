"""A turn in OpenClaw. It sends no skill's text: it names the skills, and tells the model to read them."""

import re

from skill_lsp.targets.agents.openclaw.frontmatter import text_of
from skill_lsp.targets.calling.turn import Dispatch, Segment, Turn, Via, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.javascript import locale_order, trim
from skill_lsp.text.units import measure
from skill_lsp.text.wording import code

INSTRUCTION = (
    "Use the following explicitly referenced skills for this request. "
    "Read each skill's SKILL.md before acting:"
)
_BEFORE_REQUEST = "\n\nUser request:\n"
_MAX_SKILLS, _MAX_LINE, _MAX_INSTRUCTION = 8, 512, 1000


def reference(skill: ParsedSkill) -> Segment:
    """A skill that is not in the listing comes with its path."""
    is_listed = skill.fields.get("disable-model-invocation") is not True
    path = "" if is_listed else f" (SKILL.md: {skill.candidate.real})"
    return Segment(f"\n- {skill.name}{path}", "added")


def resolve(turn: Turn, entries: list[Entry], builtins: frozenset[str]) -> None:
    offered = [entry for entry in active(entries) if entry.command]
    typed = slash_command(trim(turn.message))
    if typed is None:
        found = (_loosely_named(name, offered) for name in _mentions(turn.message))
        _refer_to(turn, list(dict.fromkeys(filter(None, found))), "mention", "")
        return
    command, arguments = typed
    if command.lower() == "/skill" and arguments:
        name = arguments.split()[0]
        command, arguments = f"/{name}", arguments[len(name) :].strip()
        called = _loosely_named(name, offered)
    else:
        called = next((entry for entry in offered if entry.command == command.lower()), None)
    if called:
        _refer_to(turn, [called], "command", arguments)
    elif command[1:].lower() in builtins:
        turn.fail(f"{code(command)} is a built-in command of OpenClaw, so it calls no skill.")
    else:
        turn.fail_unknown(command, entries)


def _mentions(message: str) -> list[str]:
    """Each `$name` that is not escaped. One without a lower-case letter is taken for a shell variable."""
    found = re.findall(r"(?a)\\[\\$]|\$([\w:-]+)", message)
    return [name.rstrip(":") for name in found if re.search("[a-z]", name)]


def _loosely_named(name: str, entries: list[Entry]) -> Entry | None:
    def loose(text: str) -> str:
        return re.sub(r"[\s_]+", "-", text.lower())

    matching = [e for e in entries if loose(name) in (loose(e.name), loose(str(e.command)[1:]))]
    return min(matching, key=lambda entry: locale_order(entry.name), default=None)


def _refer_to(turn: Turn, entries: list[Entry], via: Via, arguments: str) -> None:
    for entry in entries:
        turn.activate(entry, via, arguments)
    if not entries:
        return
    if via == "command" and (tool := _dispatched_tool(turn.skills[0].skill)):
        names = {"commandName": str(entries[0].command)[1:], "skillName": entries[0].name}
        turn.dispatch = Dispatch(tool, {"command": arguments, **names})
        turn.skills[0].segments, turn.user_message = [], ""
        turn.notes.append(f"In a chat, the tool {code(tool)} is called directly, and no model is.")
        return
    lines = [measure(skill.segments[-1].text, "utf-16") for skill in turn.skills]
    # One instruction comes before all of the names.
    for later in turn.skills[1:]:
        del later.segments[0]
    if len(entries) > _MAX_SKILLS:
        _refuse(turn, f"more than {_MAX_SKILLS} skills")
    elif max(lines) - 1 > _MAX_LINE or len(INSTRUCTION + _BEFORE_REQUEST) + sum(lines) > _MAX_INSTRUCTION:
        _refuse(turn, "skills whose names and paths are this long")
    else:
        turn.notes.append(
            "OpenClaw sends no skill's text. The model is told to read the file, as it is written."
        )


def _refuse(turn: Turn, what: str) -> None:
    turn.skills.clear()
    turn.fail(f"OpenClaw refuses a message that names {what}.")


def _dispatched_tool(skill: ParsedSkill) -> str | None:
    kind, tool = (
        text_of(skill, f"command-{key}") or text_of(skill, f"command_{key}") for key in ("dispatch", "tool")
    )
    return tool if kind and kind.lower() == "tool" else None
