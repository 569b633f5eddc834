"""A config or a baseline lies in a skill's folder, where it does not count.

Otherwise a skill could switch off its own checks. Such a file counts only when the skill's folder is the top
of the project. Move its settings to the project's config, under `[[overrides]]`.
"""

from skill_lsp.lint.rule import EXAMPLE_PATH, Example, sample

_CONFIG = 'allowed-fields = ["team"]\n'
EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(), "tide-table/skill-lsp.toml": _CONFIG},
    {EXAMPLE_PATH: sample(), "../../skill-lsp.toml": _CONFIG},
)
