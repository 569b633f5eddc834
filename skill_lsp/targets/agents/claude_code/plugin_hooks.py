"""A Claude Code plugin's hooks. A bad one that may have been a guard costs the whole plugin."""

from collections.abc import Iterator

from skill_lsp.document.json.reader import STRICT, json_in
from skill_lsp.targets.agents.claude_code.hooks import GUARD_EVENTS
from skill_lsp.targets.plugins.manifest import Manifest, ManifestKind
from skill_lsp.targets.plugins.plugin import LoadedPlugin
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

_LOSES_FILE = "run none of this file's hooks"
_FILE = ManifestKind("claude-code-hooks.json", _LOSES_FILE)
_EVENTS = _FILE.schema.properties["hooks"].properties
_UNDER_EVENT = 'Put each hook under its event, as in `"hooks": {"Stop": [{"hooks": [...]}]}`.'


def add_hooks_file(plugin: LoadedPlugin, path: str) -> None:
    file = plugin.read(path, _FILE)
    failures = [problem for problem in file.problems if problem.effect == "rejects"]
    reader = json_in(file.document)
    is_list_of_hooks = isinstance(reader.value, list) and any(map(_is_group, reader.value))
    is_suspect = (
        is_list_of_hooks or _holds_guard(reader.value) or any(p in failures for p in file["hooks"].problems)
    )
    # What cannot be parsed is not searched for guards.
    is_guarded = is_suspect and not reader.faults(STRICT)
    for problem in failures:
        if is_guarded:
            plugin.refuse(problem.fault)
        else:
            plugin.lose(problem.fault, _LOSES_FILE)
    if not file.is_readable or failures:
        return
    strays = list(_strays_beside_hooks(file))
    for stray in strays:
        plugin.refuse(stray.invalid(f"{code(stray.key)} is outside `hooks`", _UNDER_EVENT))
    if "hooks" in file:
        _add_events(plugin, file["hooks"])
    elif not strays and not file["modules"].value:
        event = next((part for name, part in file.members().items() if name in _EVENTS), None)
        cause = f"{code(event.key)} is outside `hooks`" if event else "The file has no `hooks`"
        plugin.lose((event or file).invalid(cause, _UNDER_EVENT), _LOSES_FILE)


def add_hooks(plugin: LoadedPlugin, manifest: Manifest) -> None:
    """Those that are written in the manifest itself."""
    for event in GUARD_EVENTS:
        if manifest[event].value:
            plugin.refuse(manifest[event].invalid(f"`{event}` is outside `hooks`", _UNDER_EVENT))
    for events in manifest["hooks"].items():
        if isinstance(events.value, dict):
            _add_events(plugin, events)


def add_hooks_of_entry(plugin: LoadedPlugin, setting: Manifest) -> None:
    if isinstance(setting.value, str | list):
        cause = "A marketplace's entry can have `hooks` only as a map of events"
        remedy = "Write them here, or name the file in the plugin's `plugin.json`."
        plugin.lose(setting.invalid(cause, remedy), "ignore it")
        return
    for name, hooks in setting.members().items():
        if any(events[name].value for events in plugin.hooks):
            fault = hooks.invalid(f"The plugin has its own hooks for {code(name)}", "Keep them in one place.")
            plugin.report(fault.costing("alters", "run these in their place"))
    plugin.hooks.append(setting)


def _add_events(plugin: LoadedPlugin, events: Manifest) -> None:
    plugin.hooks.append(events)
    for name, hooks in events.members().items():
        if name in GUARD_EVENTS:
            for problem in hooks.problems:
                if hooks.value is not None and problem.fault.kind is not FaultKind.MISSPELT_FIELD:
                    plugin.refuse(problem.fault)
        elif name == "hooks" and isinstance(hooks.value, dict):
            fault = hooks.invalid("`hooks` is inside `hooks`", "Put the events straight under the outer one.")
            if _holds_guard(hooks.value):
                plugin.refuse(fault)
            else:
                plugin.lose(fault, "run none of these")
        elif name not in _EVENTS and (_is_group(hooks.value) or (name == "hooks" and hooks.value)):
            plugin.refuse(hooks.invalid(f"{code(name)} is not an event", _UNDER_EVENT))
        elif _holds_guard(hooks.value):
            plugin.refuse(hooks.invalid(f"{code(name)} holds the hooks of another event", _UNDER_EVENT))


def _strays_beside_hooks(file: Manifest) -> Iterator[Manifest]:
    for name, part in file.members().items():
        is_unknown = name not in (*_EVENTS, "hooks") and any(_is_group(item.value) for item in part.items())
        if is_unknown or (name != "hooks" and _holds_guard({name: part.value})):
            yield part


def _is_group(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("hooks"), list)


def _holds_guard(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(value.get, GUARD_EVENTS)) or any(map(_holds_guard, value.values()))
    return isinstance(value, list) and any(map(_holds_guard, value))
