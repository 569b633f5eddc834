"""Rules about tool names, tool rules and hooks."""

from skill_lsp.lint.rules.tools import (
    broken_hook_script,
    dead_matcher,
    dead_tool_rule,
    misspelt_event,
    misspelt_tool,
    unprefixed_mcp_tool,
)
