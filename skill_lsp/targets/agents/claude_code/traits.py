"""What Claude Code needs to know of a skill in a catalog, beyond its fields."""

from skill_lsp.text.records import NamedTuple


class ClaudeCodeTraits(NamedTuple):
    # The name that comes from its path.
    own_name: str = ""
    # The name that a plugin's skill gives itself, without the plugin's prefix.
    bare_name: str | None = None
    # It has a `description` or a `when_to_use` of its own.
    is_described: bool = False
    # It appears only once the model touches a file that matches its `paths`.
    waits_for_paths: bool = False
