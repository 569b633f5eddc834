"""The skills that come with Claude Code, as far as they take room in the model's listing."""

from collections.abc import Mapping

from skill_lsp.targets.agents.claude_code.settings import is_on
from skill_lsp.text.records import NamedTuple


class ClaudeBundled(NamedTuple):
    name: str
    # In UTF-16 units.
    description_size: int
    # Its description stays however full the listing is.
    has_priority: bool = True
    # Where the description has a line break, which takes no room.
    breaks: tuple[int, ...] = ()

    def width(self, limit: int) -> int:
        """Of the description, once it is cut to the limit."""
        return min(self.description_size, limit) - sum(place < limit - 1 for place in self.breaks)


_BUNDLED = (
    ClaudeBundled("dataviz", 1436),
    ClaudeBundled("update-config", 690),
    ClaudeBundled("keybindings-help", 228),
    ClaudeBundled("code-review", 1060),
    ClaudeBundled("simplify", 176),
    ClaudeBundled("fewer-permission-prompts", 163),
    ClaudeBundled("loop", 336),
    ClaudeBundled("claude-api", 1172, breaks=(104, 817)),
    ClaudeBundled("workflow-authoring", 230),
    ClaudeBundled("run", 361),
    ClaudeBundled("plugin-authoring", 255),
    ClaudeBundled("init", 59, has_priority=False),
    ClaudeBundled("security-review", 71, has_priority=False),
)


def bundled_skills(settings: Mapping[str, object], variables: Mapping[str, str]) -> list[ClaudeBundled]:
    """Those that are not switched off, in the order of the listing."""
    if settings.get("disableBundledSkills") is True or is_on(variables, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"):
        return [skill for skill in _BUNDLED if skill.name == "plugin-authoring"]
    absent = set()
    if settings.get("disableWorkflows") is True or is_on(variables, "CLAUDE_CODE_DISABLE_WORKFLOWS"):
        absent.add("workflow-authoring")
    if is_on(variables, "CLAUDE_CODE_DISABLE_CRON"):
        absent.add("loop")
    return [skill for skill in _BUNDLED if skill.name not in absent]
