"""The Python API. docs/api.md describes it; no other module is public."""

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.project import Project
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.model_listing import ModelListing
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.turn import ActiveSkill, Dispatch, Hook, Turn

TARGET_IDS = tuple(TARGETS)

__all__ = [
    "TARGET_IDS",
    "ActiveSkill",
    "Catalog",
    "ConfigError",
    "Dispatch",
    "Entry",
    "Hook",
    "ModelListing",
    "Project",
    "Turn",
]
