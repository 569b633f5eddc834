"""What each agent tells a hook after it has written files, and the answer that reaches its model.

This stands apart from `agents/` because the hook runs after every write, and most writes are not worth
the time that loading the targets takes.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from skill_lsp.text.records import NamedTuple

_PATCH_HEADER = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"


class FileEdits(NamedTuple):
    # Where the agent works.
    folder: str
    # Absolute, or relative to the folder. A patch may also have deleted or moved them.
    paths: list[str]


class EditHook(NamedTuple):
    # For each tool that writes files, how to get their paths from its arguments.
    tools: Mapping[str, Callable[[Any], Iterable[str]]]
    # Wraps text for the model.
    answer: Callable[[str], object]
    tool_key: str = "tool_name"
    arguments_key: str = "tool_input"
    folder: Callable[[Any], str] = lambda event: event["cwd"]

    def read(self, data: bytes) -> FileEdits | None:
        """None if the event is not about writing files. Raises ValueError if it is not this agent's."""
        try:
            event = json.loads(data)
            paths_in = self.tools.get(event[self.tool_key])
            if paths_in is None:
                return None
            edits = FileEdits(self.folder(event), list(paths_in(event[self.arguments_key])))
        except KeyError as error:
            raise ValueError(f"it has no `{error.args[0]}`") from None
        except (TypeError, IndexError, RecursionError):
            raise ValueError("it has another structure") from None
        if not all(isinstance(path, str) and "\0" not in path for path in [edits.folder, *edits.paths]):
            raise ValueError("it has an invalid path")
        return edits


def _path_at(key: str) -> Callable[[Any], list[str]]:
    # Older releases of Copilot give the arguments as JSON text.
    return lambda arguments: [(json.loads(arguments) if isinstance(arguments, str) else arguments)[key]]


def _paths_in_patch(patch: str) -> list[str]:
    return [path.strip() for path in re.findall(_PATCH_HEADER, patch)]


def _context_for(event_name: str) -> Callable[[str], object]:
    return lambda text: {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}


def _first_workspace_root(event: Any) -> str:
    # On Windows, Cursor writes `/c:/project`.
    return re.sub(r"^/(?=[A-Za-z]:)", "", event["workspace_roots"][0])


# By target id.
EDIT_HOOKS = {
    "claude-code": EditHook(
        dict.fromkeys(("Write", "Edit"), _path_at("file_path")), _context_for("PostToolUse")
    ),
    "codex": EditHook(
        {"apply_patch": lambda arguments: _paths_in_patch(arguments["command"])}, _context_for("PostToolUse")
    ),
    "gemini": EditHook(
        dict.fromkeys(("write_file", "replace"), _path_at("file_path")), _context_for("AfterTool")
    ),
    # The event is what OpenCode gives its plugins, to which ours adds `cwd`.
    "opencode": EditHook(
        {
            "write": _path_at("filePath"),
            "edit": _path_at("filePath"),
            "apply_patch": lambda arguments: _paths_in_patch(arguments["patchText"]),
        },
        lambda text: {"additionalContext": text},
        tool_key="tool",
        arguments_key="args",
    ),
    "copilot": EditHook(
        {"create": _path_at("path"), "edit": _path_at("path"), "apply_patch": _paths_in_patch},
        lambda text: {"additionalContext": text},
        tool_key="toolName",
        arguments_key="toolArgs",
    ),
    "cursor": EditHook(
        {"Write": _path_at("file_path")},
        lambda text: {"additional_context": text},
        folder=_first_workspace_root,
    ),
}
