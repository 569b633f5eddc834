"""Rules about the names by which skills and subagents call on each other."""

from skill_lsp.lint.rules.names import unavailable_tool, uncallable_skill, unknown_skill, unknown_subagent
