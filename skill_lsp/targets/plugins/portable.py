"""The Agent Plugins format, which several agents read: a `plugin.json` at the top, skills in `skills/`."""

from collections.abc import Collection

from skill_lsp.document.json.reader import json_in
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.plugins.manifest import ManifestKind
from skill_lsp.targets.plugins.plugin import LoadedPlugin
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

PORTABLE_MANIFEST = "plugin.json"
_KIND = ManifestKind("portable-plugin.json")
_SCHEMAS = "https://agent-plugins.org/schemas/"


def is_portable(folder: str, env: Environment) -> bool:
    if PORTABLE_MANIFEST not in env.disk.listing(folder).files:
        return False
    value = json_in(env.config_files.document(f"{folder}/{PORTABLE_MANIFEST}")).value
    return "".join(strings(value, "$schema")).startswith(_SCHEMAS)


def read_portable(plugin: LoadedPlugin, versions: Collection[str]) -> None:
    """`versions` are those of the format that the target knows."""
    manifest = plugin.manifest = plugin.read(f"{plugin.folder}/{PORTABLE_MANIFEST}", _KIND)
    plugin.name = manifest["name"].text or plugin.name
    known = [f"{_SCHEMAS}{version}/plugin.schema.json" for version in versions]
    if manifest["$schema"].text not in known:
        cause, remedy = "This version of the format is not supported", f"Use version {max(versions)}."
        plugin.refuse(manifest["$schema"].fault(FaultKind.INVALID_VALUE, cause, remedy, meant=max(known)))
    for key, part in manifest["author"].members().items():
        if key not in _KIND.schema.properties["author"].properties:
            plugin.refuse(part.invalid(f"{code(key)} is not a field of `author`", "Remove it."))
