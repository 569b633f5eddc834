"""Shows what each AI agent does with a SKILL.md file. The Python API is `skill_lsp.api`."""

__version__ = "0.2.0"
