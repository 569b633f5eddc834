"""Claude Code's settings. It ignores a whole file for a comment, a trailing comma or one bad value."""

import re
from codecs import BOM_UTF16_LE
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.json.reader import JsonReader, json_in
from skill_lsp.document.source import Document
from skill_lsp.targets.agents.claude_code.roots import shared_local_settings, user_folder
from skill_lsp.targets.config_files import BadConfig, json_object
from skill_lsp.targets.environment import Environment, setting, strings
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.javascript import to_string
from skill_lsp.text.records import NamedTuple

MANAGED_FOLDER = "/etc/claude-code"
_DIALECT = frozenset({Mistake.BYTE_ORDER_MARK, Mistake.EMPTY})

# A test of a value, and what passes it.
_Kind = tuple[Callable[[Any], bool], str]


def _is_positive(value: Any) -> bool:
    return type(value) in (int, float) and value > 0


_TEXT: _Kind = (lambda value: isinstance(value, str), "a string")
_SWITCH: _Kind = (lambda value: isinstance(value, bool), "`true` or `false`")
_OBJECT: _Kind = (lambda value: isinstance(value, dict), "an object")
_LIST: _Kind = (lambda value: isinstance(value, list), "a list")
_COUNT: _Kind = (lambda value: _is_positive(value) and value % 1 == 0, "a whole number above 0")
# A value of another kind in any of these was seen to disable the whole file. In some others it does not.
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
# A project cannot choose these permission modes.
_USERS_MODES = ("auto", "bypassPermissions")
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


class PermissionSettings(NamedTuple):
    """The lists of all the settings files, joined."""

    allow: list[str]
    ask: list[str]
    deny: list[str]
    extra_folders: list[str]
    accepts_edits: bool
    # A setting under which a command may run that no rule allows.
    leniency: str | None
    # A file that the agent may read and we cannot.
    unreadable: str | None


def settings_of(env: Environment) -> dict[str, Any]:
    """All the settings files merged. Maps are merged one level down."""
    return env.derived(_merged_settings)


def _merged_settings(env: Environment) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in _settings_files(env, _project_files(env, [env.project])):
        for key, value in env.config(path, _parse_settings).items():
            is_map = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if is_map else value
    return merged


def session_variables(env: Environment, settings: Mapping[str, object]) -> Mapping[str, str]:
    """The settings' `env` outranks the shell's."""
    own = settings.get("env")
    if not isinstance(own, dict):
        return env.variables
    return {**env.variables, **{name: to_string(value) for name, value in own.items()}}


def is_on(variables: Mapping[str, str], name: str) -> bool:
    return variables.get(name, "").strip().lower() in ("1", "true", "yes", "on")


def count_in(variables: Mapping[str, str], name: str) -> int | None:
    """Also when it is written as `20,000` or `2e4`."""
    written = re.match(r"\s*([0-9][0-9,_]{0,14})(?:[eE]([0-9])\b)?", variables.get(name, ""))
    return int(re.sub("[,_]", "", written[1]) + "0" * int(written[2] or 0)) if written else None


def permission_settings(env: Environment, *, from_any_folder: bool = False) -> PermissionSettings:
    """`from_any_folder` adds what the project's parents allow, since a session may start in one of them."""
    own = _settings_files(env, _project_files(env, [env.project]))
    starts = env.ancestors()[::-1] if from_any_folder else [env.project]
    paths = _settings_files(env, _project_files(env, starts))
    files = {path: env.config(path, _parse_settings) for path in paths}

    def joined(key: str, among: list[str]) -> list[str]:
        return [item for path in among for item in strings(files[path], "permissions", key)]

    modes = [
        mode
        for path in own
        for mode in strings(files[path], "permissions", "defaultMode")
        if mode not in _USERS_MODES or path in _settings_files(env, [])
    ]
    leniency = f"The mode `{modes[-1]}`" if modes and modes[-1] in (*_USERS_MODES, "plan") else None
    if any(setting(config, "sandbox", "enabled") is True for config in files.values()):
        leniency = "The sandbox"
    # The agent ignores a malformed file too.
    faults = {path: env.faults[path].kind for path in paths if path in env.faults}
    unreadable = (path for path, kind in faults.items() if kind is not FaultKind.MALFORMED_AGENT_CONFIG)
    return PermissionSettings(
        joined("allow", paths),
        joined("ask", own),
        joined("deny", own),
        list(filter(None, map(env.path_from, joined("additionalDirectories", paths)))),
        accepts_edits=modes[-1:] == ["acceptEdits"],
        leniency=leniency,
        unreadable=next(unreadable, None),
    )


def _project_files(env: Environment, folders: list[str]) -> list[str]:
    """Lowest rank first."""
    names = ("settings.json", "settings.local.json")
    paths = [f"{folder}/.claude/{name}" for folder in folders for name in names]
    shared = env.derived(shared_local_settings)
    return [*(path for path in paths if path != shared), shared] if shared else paths


def _settings_files(env: Environment, paths: list[str]) -> list[str]:
    """The project's files, between the user's and those of the organisation."""
    folder = user_folder(env)
    if folder is None:
        return paths
    return [f"{folder}/settings.json", *paths, f"{MANAGED_FOLDER}/managed-settings.json"]


def _parse_settings(document: Document) -> dict[str, Any]:
    """Raises BadConfig. No message quotes the file, which may hold credentials."""
    if not (document.data and document.data.startswith(BOM_UTF16_LE)):
        return _checked_settings(json_in(document))
    try:
        return _checked_settings(JsonReader(document.data.decode("utf-16", errors="replace")))
    except BadConfig as error:
        # The document was decoded as UTF-8, so these offsets mean nothing in it.
        raise BadConfig(error.fault._replace(span=FILE_START)) from None


def _checked_settings(reader: JsonReader) -> dict[str, Any]:
    settings = json_object(reader, _DIALECT)
    for path, name, value, (is_valid, wanted) in _values(settings):
        if not is_valid(value):
            header = reader.header
            span = header.span(pair[0]) if header and (pair := header.find(path)) else FILE_START
            raise BadConfig.at(span, f"{name} is not {wanted}", "Correct it, or remove it.")
    return settings


def _values(settings: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], str, Any, _Kind]]:
    """Each value that is judged, with its path and name. An object comes before what is in it."""
    for key, value in settings.items():
        if key in _SETTINGS:
            yield (key,), f"The setting `{key}`", value, _SETTINGS[key]
        if not isinstance(value, dict):
            continue
        for inner, item in value.items():
            if key in _ENTRIES:
                yield (key, inner), f"An entry of `{key}`", item, _ENTRIES[key]
            elif key == "permissions" and inner in _PERMISSION_LISTS:
                yield (key, inner), f"The setting `{key}.{inner}`", item, _LIST
