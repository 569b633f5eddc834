"""The `manifest.toml` in a skills root, where cmagent records what it has installed."""

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.environment import Environment, setting


def manifest_entry(entry: Entry, env: Environment) -> dict[str, object]:
    """What `manifest.toml` says of the skill, or else of its package."""
    skills = setting(env.config(f"{entry.candidate.root.path}/manifest.toml"), "skills")
    found = setting(skills, entry.name) or setting(skills, entry.candidate.parts[0])
    return found if isinstance(found, dict) else {}
