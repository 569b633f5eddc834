"""One turn: the user's message, and what the agent makes of it before any model is called."""

import re
from collections.abc import Callable, Collection
from typing import Any, Literal, Protocol

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

# added: text that the agent puts around the body.
SegmentKind = Literal["text", "argument", "variable", "shell", "added"]
# Called by name, named in passing, matched by its keywords, picked by the model, or preloaded by a subagent.
# paths: a file matches, so the skill is listed. Its prompt is then only its line in the listing.
Via = Literal["command", "mention", "keywords", "model", "preload", "paths"]


class Segment(NamedTuple):
    """A part of a prompt."""

    text: str
    kind: SegmentKind = "text"
    # The placeholder or inline shell as the skill has it.
    source: str | None = None
    # For inline shell: the command, with each argument in it kept apart.
    command: tuple["Segment", ...] = ()

    @property
    def command_text(self) -> str:
        return "".join(part.text for part in self.command)


class Hook(NamedTuple):
    skill: str
    event: str
    matcher: str | None
    command: str
    registered: bool = True
    fingerprint: str | None = None
    name: str | None = None


class Dispatch(NamedTuple):
    tool: str
    input: Any


class ActiveSkill:
    def __init__(self, skill: ParsedSkill, name: str, via: Via, segments: list[Segment]) -> None:
        self.skill = skill
        self.name = name
        self.via = via
        self.segments = segments
        self.fork = False
        # The subagent that runs the fork.
        self.subagent: str | None = None

    @property
    def prompt(self) -> str:
        return "".join(segment.text for segment in self.segments)


class Activator(Protocol):
    """The part of a target that a turn calls."""

    id: str

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]: ...

    def on_activation(self, turn: "Turn", entry: Entry, active: ActiveSkill) -> None: ...


class Turn:
    def __init__(
        self,
        target: Activator,
        message: str,
        env: Environment,
        load: Callable[[Entry], ParsedSkill],
        grants: Collection[str] = (),
    ) -> None:
        self.target = target.id
        self._activator = target
        self.message = message
        self.env = env
        self.grants = grants
        self.load = load
        self.skills: list[ActiveSkill] = []
        self.user_message = message
        self.mode: str | None = None
        self.withheld_tools: list[str] = []
        self.hooks: list[Hook] = []
        self.dispatch: Dispatch | None = None
        # The paths of the files that are sent along.
        self.attachments: list[str] = []
        self.notes: list[str] = []
        # False if the message was a command that did not work.
        self.resolved = True

    def activate(self, entry: Entry, via: Via, arguments: str | None = None) -> ActiveSkill:
        """Add a skill to the turn. With no `arguments`, not even empty ones, none are substituted."""
        skill = self.load(entry)
        active = ActiveSkill(skill, entry.name, via, self._activator.expand(skill, arguments))
        self.skills.append(active)
        self._activator.on_activation(self, entry, active)
        return active

    def withhold(self, tools: list[str]) -> None:
        self.withheld_tools = list(dict.fromkeys([*self.withheld_tools, *tools]))

    def attach(self, path: str) -> None:
        if path not in self.attachments:
            self.attachments.append(path)

    def note_once(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def fail(self, note: str) -> None:
        self.resolved = False
        self.notes.append(note)

    def abort(self, note: str) -> None:
        """The agent drops the call, and sends nothing to the model."""
        self.skills, self.withheld_tools, self.attachments, self.notes = [], [], [], []
        self.hooks = [hook._replace(registered=False) for hook in self.hooks]
        self.fail(note)

    def fail_unknown(self, command: str, entries: list[Entry]) -> None:
        """Say why the command calls no skill."""
        for entry in entries:
            if command[1:] in (entry.name, entry.candidate.default_name) and entry.command != command:
                if entry.command:
                    why = f"Its command is {code(entry.command)}"
                else:
                    why = entry.reason or entry.condition or "It is not user-invocable"
                self.fail(f"{code(command)} does not call the skill {code(entry.name)}. {why}.")
                return
        meant = near_miss(
            command, [entry.command for entry in entries if entry.command and entry.command != command]
        )
        self.fail(f"No skill has the command {code(command)}." + (f" {did_you_mean(meant)}" if meant else ""))

    def as_json(self) -> dict[str, Any]:
        import hashlib

        skills = [
            {
                "name": active.name,
                "path": active.skill.candidate.path,
                "via": active.via,
                "prompt": active.prompt,
                "fork": active.fork,
                "subagent": active.subagent,
                "sha256": hashlib.sha256(active.skill.document.text.encode(errors="replace")).hexdigest(),
            }
            for active in self.skills
        ]
        return {
            "target": self.target,
            "skills": skills,
            "attachments": self.attachments,
            "user_message": self.user_message,
            "mode": self.mode,
            "withheld_tools": self.withheld_tools,
            "hooks": [hook._asdict() for hook in self.hooks],
            "dispatch": self.dispatch and self.dispatch._asdict(),
            "notes": self.notes,
        }


def slash_command(message: str) -> tuple[str, str] | None:
    """The command that opens the message, with its slash, and the arguments after it."""
    match = re.match(r"/\S+", message)
    return (match[0], message[match.end() :].strip()) if match else None
