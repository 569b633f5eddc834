"""The short names, such as `r0`, by which Codex's listing refers to its roots."""

import re
from collections import Counter
from collections.abc import Sequence

from skill_lsp.files.paths import is_within

_CACHED_PLUGIN = r"(.*/plugins/cache/[^/]+)/[^/]+/[^/]+"


def alias_table(roots: Sequence[str]) -> dict[str, str]:
    """From the root of each listed skill, in Codex's order of roots, to each aliased folder's alias.

    Plugins with only one skill share the folder of their marketplace.
    """
    plugins = {root: re.match(_CACHED_PLUGIN, root) for root in set(roots)}
    counts = Counter(plugin[0] for plugin in map(plugins.get, roots) if plugin)
    folders = dict.fromkeys(
        plugin[1] if (plugin := plugins[root]) and counts[plugin[0]] == 1 else root for root in roots
    )
    return {folder: f"r{number}" for number, folder in enumerate(folders)}


def shortened(path: str, table: dict[str, str]) -> str:
    """By the innermost folder that has an alias."""
    folder = max((folder for folder in table if is_within(path, folder)), key=len)
    return table[folder] + path[len(folder) :]
