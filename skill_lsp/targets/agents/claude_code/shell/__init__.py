"""Claude Code's inline shell: the permission check before a command runs, and what a failure costs."""
