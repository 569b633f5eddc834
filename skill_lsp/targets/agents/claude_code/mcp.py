"""The MCP servers that a plugin brings. Claude Code puts the plugin's name into each of theirs."""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import is_within
from skill_lsp.targets.calling.tools import BundledServer
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment


def bundled_servers(plugin: Plugin, env: Environment) -> list[BundledServer]:
    names = {name: f"plugin:{plugin.name}:{name}" for name in _server_names(plugin, env)}
    return [BundledServer(own, full, _tool_prefix(full)) for own, full in names.items()]


def _tool_prefix(server: str) -> str:
    return "mcp__" + re.sub(r"(?a)[^\w-]", "_", server)


def _server_names(plugin: Plugin, env: Environment) -> Iterator[str]:
    """The manifest's `mcpServers` add to `.mcp.json`. They are a map, a path, or a list of both."""
    declared = env.config(plugin.manifest).get("mcpServers")
    for source in [".mcp.json", *(declared if isinstance(declared, list) else [declared])]:
        servers = source
        if isinstance(source, str) and source.endswith(".json"):
            path = env.path_from(source, plugin.folder)
            config = env.config(path) if path and is_within(path, plugin.folder) else {}
            servers = config.get("mcpServers", config)
        if isinstance(servers, dict):
            yield from (name for name, server in servers.items() if isinstance(server, dict))
