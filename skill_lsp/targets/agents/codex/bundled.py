"""The skills that come with Codex."""

from typing import Any

from skill_lsp.targets.agents.codex.config import switched_off
from skill_lsp.targets.environment import Environment, setting
from skill_lsp.text.records import NamedTuple

# The length of each description, all of which are ASCII.
_DESCRIPTION_SIZES = {"imagegen": 570, "openai-docs": 624, "skill-creator": 106, "skill-installer": 225}


class CodexBundled(NamedTuple):
    name: str
    description_size: int
    # Where Codex unpacks it.
    root: str

    @property
    def path(self) -> str:
        return f"{self.root}/{self.name}/SKILL.md"


def bundled_skills(
    env: Environment, codex_home: str | None, config: dict[str, Any]
) -> dict[str, CodexBundled]:
    """Those that are switched on, by name."""
    if setting(config, "skills", "bundled", "enabled") is False:
        return {}
    root, is_off = f"{codex_home or '~/.codex'}/skills/.system", switched_off(env, codex_home)
    skills = (CodexBundled(name, size, root) for name, size in _DESCRIPTION_SIZES.items())
    return {skill.name: skill for skill in skills if not is_off(skill.name, skill.path)}
