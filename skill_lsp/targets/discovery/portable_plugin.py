"""The Agent Plugins format, which several agents read."""

from skill_lsp.targets.environment import strings


def is_portable(manifest: dict[str, object]) -> bool:
    return "".join(strings(manifest, "$schema")).startswith("https://agent-plugins.org/schemas/")
