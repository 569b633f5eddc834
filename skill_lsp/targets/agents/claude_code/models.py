"""The model that Claude Code starts with, and the size of its context."""

import re
from collections.abc import Mapping

from skill_lsp.targets.agents.claude_code.settings import count_in, is_on
from skill_lsp.targets.environment import strings
from skill_lsp.text.records import NamedTuple

_SMALL_CONTEXT, _LARGE_CONTEXT = 200_000, 1_000_000
_ASKS_FOR_LARGE = "[1m]"
_DEFAULT = "opus" + _ASKS_FOR_LARGE
_LATEST = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_FAMILY_OF = {
    **{family: family for family in _LATEST},
    "opusplan": "sonnet",
    "best": "opus",
    # Retired, and replaced without notice.
    **dict.fromkeys(
        ("claude-opus-4-0", "claude-opus-4-1", "claude-opus-4-20250514", "claude-opus-4-1-20250805"), "opus"
    ),
}
# Up to 4.6, under any provider's spelling. Every other name is taken for a recent model.
_OLDER = r"claude-(?:3-|(?:opus|sonnet|haiku)-4(?![-.](?:[7-9]|[0-9]{2})\b))"


class ClaudeModel(NamedTuple):
    name: str
    context_tokens: int
    units_per_token: int


SMALLER_MODEL = ClaudeModel("claude-sonnet-4-6", _SMALL_CONTEXT, 4)


def model_in_use(
    asked: str | None, settings: Mapping[str, object], variables: Mapping[str, str]
) -> ClaudeModel:
    written = asked or _chosen(settings, variables)
    name, suffix, _ = written.strip().lower().partition(_ASKS_FOR_LARGE)
    if family := _FAMILY_OF.get(name):
        name = variables.get(f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL", "").lower() or _LATEST[family]
    if not name.endswith(_ASKS_FOR_LARGE):
        name += suffix
    is_older = re.search(_OLDER, name) is not None
    is_large = name.endswith(_ASKS_FOR_LARGE) or not is_older
    context = _LARGE_CONTEXT if is_large else _SMALL_CONTEXT
    if is_on(variables, "CLAUDE_CODE_DISABLE_1M_CONTEXT"):
        context = _SMALL_CONTEXT
    if "claude-" not in name and not name.endswith(_ASKS_FOR_LARGE):
        context = count_in(variables, "CLAUDE_CODE_MAX_CONTEXT_TOKENS") or context
    return ClaudeModel(
        name if is_older else name.removesuffix(_ASKS_FOR_LARGE), context, 4 if is_older else 3
    )


def _chosen(settings: Mapping[str, object], variables: Mapping[str, str]) -> str:
    chosen = variables.get("ANTHROPIC_MODEL") or "".join(strings(settings, "model"))
    allowed = strings(settings, "availableModels") if "availableModels" in settings else [chosen]
    if chosen and any(name.lower() in chosen.lower() for name in allowed):
        return chosen
    return variables.get("ANTHROPIC_DEFAULT_MODEL") or _DEFAULT
