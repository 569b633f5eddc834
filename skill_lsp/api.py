"""The Python API. docs/api.md describes it; no other module is public."""

from skill_lsp.pack.packing import Packed, PackError, pack
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.cost import CatalogCost, cost
from skill_lsp.resolver.locate import NoSuchSkill
from skill_lsp.resolver.project import Project
from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.triggering.choice import Choice, model_choice
from skill_lsp.resolver.triggering.explanation import AgentVerdict, Explanation, explain
from skill_lsp.resolver.triggering.obstacles import SkillObstacle, problems
from skill_lsp.review.audit import Audit, audit
from skill_lsp.review.capabilities.capability import Capability
from skill_lsp.review.changes.change import SkillChange
from skill_lsp.review.changes.diff import Diff, diff
from skill_lsp.review.inspection import Inventory
from skill_lsp.targets.calling.turn import ActiveSkill, Dispatch, Hook, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.registry import TARGETS

TARGET_IDS = tuple(TARGETS)

__all__ = [
    "TARGET_IDS",
    "ActiveSkill",
    "AgentVerdict",
    "Audit",
    "Capability",
    "Catalog",
    "CatalogCost",
    "Choice",
    "ConfigError",
    "Diff",
    "Dispatch",
    "Entry",
    "Explanation",
    "Hook",
    "Inventory",
    "Match",
    "ModelListing",
    "NoSuchSkill",
    "PackError",
    "Packed",
    "Project",
    "SkillChange",
    "SkillObstacle",
    "Turn",
    "audit",
    "cost",
    "diff",
    "explain",
    "model_choice",
    "pack",
    "problems",
]
