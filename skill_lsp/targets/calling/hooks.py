"""What an agent knows of hooks: their events, their matchers, and what their commands can rely on."""

from collections.abc import Iterator

from skill_lsp.targets.calling.tools import Flaw
from skill_lsp.targets.loading.decode import KeyPath
from skill_lsp.targets.loading.parsed_skill import ParsedSkill


class Hooks:
    # The known events, where they are values. Where they are keys, the schema lists them.
    events: tuple[str, ...] = ()
    # The events that come from a tool call, so that a hook can select by tool.
    tool_events: tuple[str, ...] = ()

    def event_at(self, path: KeyPath) -> str | None:
        """The event of the hook that has the value at this path, if the path tells."""
        return None

    def ignores_matcher(self, matcher: str, event: str) -> bool:
        """Whether the matcher is meant to select, and the hook runs every time."""
        return False

    def flaw_in_matcher(self, matcher: str, event: str) -> Flaw | None:
        """Why a matcher matches nothing at all."""
        return None

    def tools_in_matcher(self, matcher: str, event: str) -> Iterator[tuple[int, str]]:
        """The exact names of tools that a matcher lists, each with its offset."""
        return iter(())

    def flaw_in_matched_tool(self, name: str) -> Flaw | None:
        """Why one of those names cannot be a tool's."""
        return None

    def folders(self, skill: ParsedSkill) -> dict[str, str]:
        """The variables in a hook's command that stand for a known folder. The key "" is where it runs."""
        return {}

    def unset_variables(self, skill: ParsedSkill) -> tuple[str, ...]:
        """Those that an author may expect in a hook's command, and that are empty there."""
        return ()
