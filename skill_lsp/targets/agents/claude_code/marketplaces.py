"""What Claude Code refuses in a marketplace, and in the fields that its entries share with manifests."""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.plugins.manifest import REFUSES_MARKETPLACE, REFUSES_PLUGIN, Manifest
from skill_lsp.targets.plugins.marketplace import REFUSES_ENTRY, Marketplace, PluginEntry
from skill_lsp.targets.plugins.outcomes import Outcomes
from skill_lsp.targets.plugins.paths import with_backslash, with_parent_steps, without_dot_slash
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

# Only Anthropic's own repositories may have these names.
_OFFICIAL = frozenset(
    "agent-skills anthropic-agent-skills anthropic-marketplace anthropic-plugin-directory anthropic-plugins "
    "claude-code-marketplace claude-code-plugins claude-community claude-for-financial-services "
    "claude-for-legal claude-plugin-directory claude-plugins-community claude-plugins-official "
    "claude-tag-plugins financial-services-plugins first-party-plugins healthcare knowledge-work-plugins "
    "life-sciences".split()
)
_RESERVED = "(?:inline|builtin|skills-dir|synced)$|claudeai-"
_SEEMS_OFFICIAL = (
    "official[._-]*(?:anthropic|claude)|(?:anthropic|claude)[._-]*official"
    "|^(?:anthropic|claude)[._-]*(?:marketplace|plugins)"
)
_OPTION_KEYS_MEANT = {"enum": "options", "secret": "sensitive", "minimum": "min", "maximum": "max"}
_PATH_KEYS = ("skills", "commands", "agents", "hooks", "lspServers", "outputStyles", "workflows", "themes")


def check_name(marketplace: Marketplace) -> None:
    written, name = marketplace.manifest["name"], marketplace.name.lower().rstrip(".")
    if written.problems:
        return
    if name in _OFFICIAL:
        # Where the repository is hosted decides, and the owner is the best sign of that.
        is_refused = "anthropic" not in str(marketplace.manifest["owner"].value).lower()
        why = "is reserved for Anthropic's own marketplace"
    elif re.match(_RESERVED, name):
        is_refused, why = True, "is reserved"
    else:
        is_refused, why = bool(re.search(_SEEMS_OFFICIAL, name)), "could be taken for an official one"
    if is_refused:
        cause = f"The name {code(marketplace.name)} {why}"
        marketplace.refuse(
            written.fault(FaultKind.INVALID_NAME, cause, "Choose another."), REFUSES_MARKETPLACE
        )


def check_entry(entry: PluginEntry, env: Environment) -> None:
    marketplace, manifest = entry.marketplace, entry.manifest
    # Elsewhere, a bad hook costs only that hook.
    hook_faults = {problem.fault for problem in manifest["hooks"].problems}
    for problem in manifest.problems:
        if problem.effect == "rejects" or problem.fault in hook_faults:
            marketplace.hand_over(entry, problem)
    if fault := entry.incomplete_source():
        entry.refuse(fault, REFUSES_ENTRY)
    source = manifest["source"]
    if isinstance(source.value, str):
        _place(entry, source, env)
    elif source["source"].text == "local" and source["path"].text:
        entry.place(source["path"], marketplace.folder, env.disk)
    check_components(manifest, entry, entry.folder, env, REFUSES_ENTRY)
    check_dependencies(manifest, entry, marketplace)
    events = manifest.kind.schema.at((*manifest.at, "hooks"))
    for name, hooks in manifest["hooks"].members().items():
        if events and name not in events.properties and not near_miss(name, events.properties):
            remedy = "Put the events straight under `hooks`." if name == "hooks" else "Remove it."
            entry.refuse(hooks.invalid(f"{code(name)} is not an event", remedy), REFUSES_ENTRY)


def _place(entry: PluginEntry, source: Manifest, env: Environment) -> None:
    """A bare name is looked for under `pluginRoot`, which no other path is."""
    top = base = entry.marketplace.folder
    root = entry.marketplace.manifest["metadata"]["pluginRoot"].text
    is_bare = bool(re.fullmatch(r"[^/\\.][^/\\]*", source.text))
    if is_bare and root and is_within(joined(top, root), top):
        base = joined(top, root)
    elif source.text != "." and not source.text.startswith("./"):
        entry.refuse(without_dot_slash(source, "marketplace", top, env.disk), REFUSES_ENTRY)
    elif "\\" in source.text:
        entry.refuse(with_backslash(source), REFUSES_ENTRY)
    elif ".." in source.text.split("/"):
        entry.refuse(with_parent_steps(source, "marketplace", top, env.disk), REFUSES_ENTRY)
    if source.text:
        entry.place(source, base, env.disk)


def has_valid_form(path: Manifest) -> bool:
    return path.text.startswith("./") or (path.text == "." and path.key == "skills")


def check_components(
    manifest: Manifest,
    outcomes: Outcomes,
    folder: str | None,
    env: Environment,
    refusal: str = REFUSES_PLUGIN,
) -> None:
    """`folder` is the plugin's, if its files are at hand."""
    paths = [path for key in _PATH_KEYS if key in manifest for path in manifest[key].strings()]
    for command in manifest["commands"].members().values():
        paths += command["source"].strings()
        if not command.problems and bool(command["source"].value) == bool(command["content"].value):
            cause = f"The command {code(command.key)} needs exactly one of `source` and `content`"
            outcomes.refuse(command.invalid(cause, "Give one of them."), refusal)
    for path in paths:
        if not has_valid_form(path) and not path.problems:
            outcomes.refuse(without_dot_slash(path, "plugin", folder, env.disk), refusal)
    for name, server in manifest["mcpServers"].members().items():
        needed = "url" if server["type"].text in ("http", "sse") else "command"
        if needed not in server and not server.problems and (needed == "url" or "type" not in server):
            remedy = 'Add `"type": "http"`.' if "url" in server else "Add it."
            cause = f"The MCP server {code(name)} has no `{needed}`"
            outcomes.refuse(server.fault(FaultKind.MISSING_FIELD, cause, remedy), refusal)
    for option in manifest["userConfig"].members().values():
        for fault in _faults_in_option(option):
            outcomes.refuse(fault, refusal)


def _faults_in_option(option: Manifest) -> Iterator[Fault]:
    """Of `userConfig`, where an unknown key is refused, as it is nowhere else in a manifest."""
    if not (option.key.isascii() and option.key.isidentifier()):
        cause = f"{code(option.key)} is not a valid name for an option"
        yield option.invalid(cause, "Use letters, digits and `_`.")
    field = option.kind.schema.at(option.at)
    assert field is not None
    misspelt = {
        problem.fault.span: problem.fault
        for problem in option.problems
        if problem.fault.kind is FaultKind.MISSPELT_FIELD
    }
    for key, part in option.members().items():
        if key not in field.properties:
            remedy = did_you_mean(_OPTION_KEYS_MEANT[key]) if key in _OPTION_KEYS_MEANT else "Remove it."
            unknown = part.invalid(f"{code(key)} is not a field of an option", remedy)
            yield misspelt.get(part.key_span) or unknown._replace(span=part.key_span)


def check_dependencies(manifest: Manifest, outcomes: Outcomes, marketplace: Marketplace) -> None:
    """What another marketplace has is unknown. Only an entry needs permission to depend on one."""
    allowed = strings(marketplace.manifest.value, "allowCrossMarketplaceDependenciesOn")
    for dependency in manifest["dependencies"].items():
        name, _, rest = (dependency.text or dependency["name"].text).partition("@")
        where = dependency["marketplace"].text or rest.partition("@")[0]
        is_here = not where or where == marketplace.name or where[0] in "^~"
        if not is_here and where not in allowed and isinstance(outcomes, PluginEntry):
            cause = f"The plugin needs one from another marketplace, {code(where)}"
            outcomes.refuse(dependency.invalid(cause, "Add that to `allowCrossMarketplaceDependenciesOn`."))
        elif name and is_here and name not in marketplace.by_name and not dependency.problems:
            meant = near_miss(name, marketplace.by_name)
            cause = f"The plugin needs {code(name)}, which the marketplace does not list"
            outcomes.refuse(
                dependency.invalid(cause, did_you_mean(meant) if meant else "Add an entry for it.")
            )
