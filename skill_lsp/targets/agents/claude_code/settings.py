"""Claude Code's settings. A comment, a trailing comma or one bad value voids a whole file."""

from codecs import BOM_UTF16_LE
from collections.abc import Callable, Iterator
from typing import Any

from skill_lsp.document.json_text import first_extra, key_span
from skill_lsp.document.source import Document
from skill_lsp.targets.environment import BadConfig, Environment, parse_config
from skill_lsp.text.faults import FILE_START

MANAGED_FOLDER = "/etc/claude-code"

# A test of a value, and what passes it.
_Kind = tuple[Callable[[Any], bool], str]


def _is_positive(value: Any) -> bool:
    return type(value) in (int, float) and value > 0


_TEXT: _Kind = (lambda value: isinstance(value, str), "a string")
_SWITCH: _Kind = (lambda value: isinstance(value, bool), "`true` or `false`")
_OBJECT: _Kind = (lambda value: isinstance(value, dict), "an object")
_LIST: _Kind = (lambda value: isinstance(value, list), "a list")
_COUNT: _Kind = (lambda value: _is_positive(value) and value % 1 == 0, "a whole number above 0")
# Each was seen to void its file with a value of another kind. Some other settings do not.
_SETTINGS: dict[str, _Kind] = {
    **dict.fromkeys(("apiKeyHelper", "model", "outputStyle"), _TEXT),
    **dict.fromkeys(
        ("alwaysThinkingEnabled", "disableAllHooks", "enableAllProjectMcpServers", "includeCoAuthoredBy"),
        _SWITCH,
    ),
    **dict.fromkeys(
        ("enabledPlugins", "env", "permissions", "sandbox", "skillOverrides", "statusLine"), _OBJECT
    ),
    **dict.fromkeys(("cleanupPeriodDays", "skillListingMaxDescChars"), _COUNT),
    "disableSkillShellExecution": (lambda value: isinstance(value, bool | None), _SWITCH[1]),
    "skillListingBudgetFraction": (lambda value: _is_positive(value) and value <= 1, "above 0 and at most 1"),
}
_PERMISSION_LISTS = ("additionalDirectories", "allow", "ask", "deny")
_ENTRIES: dict[str, _Kind] = {
    "skillOverrides": (
        lambda value: value in ("on", "name-only", "user-invocable-only", "off"),
        '`"on"`, `"name-only"`, `"user-invocable-only"` or `"off"`',
    ),
    "enabledPlugins": (
        lambda value: all(map(_TEXT[0], value)) if isinstance(value, list) else isinstance(value, bool),
        _SWITCH[1],
    ),
}


def read_settings(env: Environment, user_folder: str | None) -> dict[str, Any]:
    """All the settings files merged. Maps are merged one level down."""
    paths = [f"{env.project}/.claude/settings.json", f"{env.project}/.claude/settings.local.json"]
    if user_folder is not None:
        paths = [f"{user_folder}/settings.json", *paths, f"{MANAGED_FOLDER}/managed-settings.json"]
    merged: dict[str, Any] = {}
    for path in paths:
        for key, value in env.config(path, parse_settings).items():
            is_map = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if is_map else value
    return merged


def parse_settings(document: Document) -> dict[str, Any]:
    """Raises ValueError. No message quotes the file, which may hold credentials."""
    text = document.text
    if document.data and document.data.startswith(BOM_UTF16_LE):
        text = document.data.decode("utf-16", errors="replace")
    # Offsets in UTF-16 are none in the document.
    is_located = text is document.text
    settings = parse_config(text, "json")
    if extra := first_extra(text):
        span, name = extra
        raise BadConfig(f"JSON does not allow {name}", "Remove it.", span if is_located else FILE_START)
    for path, name, value, (is_valid, wanted) in _values(settings):
        if not is_valid(value):
            span = key_span(text, path) if is_located else FILE_START
            raise BadConfig(f"{name} is not {wanted}", "Correct it, or remove it.", span)
    return settings


def _values(settings: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], str, Any, _Kind]]:
    """Each value that is judged, with its path and name. An object comes before what is in it."""
    for key, value in settings.items():
        if key in _SETTINGS:
            yield (key,), f"The setting `{key}`", value, _SETTINGS[key]
        for inner, item in (value if isinstance(value, dict) else {}).items():
            if key in _ENTRIES:
                yield (key, inner), f"An entry of `{key}`", item, _ENTRIES[key]
            elif key == "permissions" and inner in _PERMISSION_LISTS:
                yield (key, inner), f"The setting `{key}.{inner}`", item, _LIST
