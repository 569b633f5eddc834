"""How Claude Code treats particular fields, beyond what its schema says."""

from skill_lsp.targets.agents.claude_code.hooks import GUARD_EVENTS
from skill_lsp.targets.schema import Quirks, QuirksByField

MODEL_ALIASES = ("inherit", "haiku", "sonnet", "opus", "fable")

_TOOL_RULES = Quirks(has_exact_types=True, splits_list_items=True)
_GUARD = Quirks(outcome="drop all of this skill's hooks, and its `allowed-tools`")

QUIRKS: QuirksByField = {
    "name": Quirks(outcome="use the folder's name instead"),
    "description": Quirks(outcome="use the body's first line instead"),
    "arguments": Quirks(has_exact_types=True),
    "user-invocable": Quirks(outcome="take it for false and give this skill no command"),
    "allowed-tools": _TOOL_RULES._replace(confused_with="tools"),
    "disallowed-tools": _TOOL_RULES,
    "disallowedTools": _TOOL_RULES,
    "model": Quirks(known_values=MODEL_ALIASES),
    "agent": Quirks(known_values=("general-purpose", "Explore", "Plan")),
    "paths": Quirks(has_exact_types=True),
    "shell": Quirks(outcome="use `bash`"),
    "hooks": Quirks(has_exact_types=True, new_keys="(?:[A-Z][a-z]+)+"),
    **{f"hooks.{event}": _GUARD for event in GUARD_EVENTS},
}
