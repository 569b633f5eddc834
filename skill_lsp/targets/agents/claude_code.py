from skill_lsp.targets.base import Target
from skill_lsp.targets.roots import Walk


class ClaudeCode(Target):
    id = "claude-code"
    title = "Claude Code"
    release = "2.1.358"
    basis = "observed"

    project_roots = {".claude/skills": Walk()}
    own_folders = (".claude",)
