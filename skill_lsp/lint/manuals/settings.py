"""The rules for faults that are found in reading configs, baselines and ignore comments."""

from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

_CONFIG = 'allowed-fields = ["team"]\n'
register(
    Rule(
        "ignored-config",
        """A config or a baseline lies in a skill's folder, where it does not count.

Otherwise a skill could switch off its own checks. Such a file counts only when the skill's folder is the top
of the project. Move its settings to the project's config, under `[[overrides]]`.
""",
        Example(
            "standard",
            {EXAMPLE_PATH: sample(), "tide-table/skill-lsp.toml": _CONFIG},
            {EXAMPLE_PATH: sample(), "../../skill-lsp.toml": _CONFIG},
        ),
        reports=FaultKind.IGNORED_CONFIG,
    )
)

register(
    Rule(
        "malformed-agent-config",
        """An agent's own settings or manifest cannot be parsed, or the agent ignores all of it.

skill-lsp reads these files for extra skill folders, disabled skills and plugins' names. It carries on as if
the file were empty. Codex, Gemini CLI and OpenCode refuse to start. Claude Code ignores a settings file that
has a comment, a trailing comma or a value of the wrong kind. The finding shows none of the file's text.
""",
        Example(
            "infer",
            {"tide-table/SKILL.md": sample(), "../config.yaml": "agent: [skills\n"},
            {"tide-table/SKILL.md": sample(), "../config.yaml": "agent:\n  skills:\n    enabled: true\n"},
        ),
        reports=FaultKind.MALFORMED_AGENT_CONFIG,
    )
)

register(
    Rule(
        "unused-suppression",
        """A `skill-lsp: ignore` comment silences nothing.

The finding has gone, or the rule's id is misspelt. Left in place, the comment would hide the next real
finding. A rule that is switched off is not reported.
""",
        Example(
            "standard", sample("# skill-lsp: ignore[unknown-field]\nlicense: MIT"), sample("license: MIT")
        ),
        reports=FaultKind.UNUSED_SUPPRESSION,
    )
)

register(
    Rule(
        "invalid-config",
        """skill-lsp's own config cannot be used.

A command stops with exit status 2 and gives the line. The editor marks the line, and uses the defaults.
""",
        Example(
            "standard",
            {EXAMPLE_PATH: sample(), "../../skill-lsp.toml": 'target = ["codex"]\n'},
            {EXAMPLE_PATH: sample(), "../../skill-lsp.toml": 'targets = ["codex"]\n'},
        ),
        reports=FaultKind.INVALID_CONFIG,
    )
)

register(
    Rule(
        "invalid-baseline",
        """The baseline cannot be read.

A merge conflict is the usual cause. `check` stops with exit status 2, and never overwrites the file. The
editor marks it, and shows all findings.
""",
        Example(
            "standard",
            {EXAMPLE_PATH: sample(), "../../skill-lsp-baseline.json": "<<<<<<< HEAD\n"},
            {EXAMPLE_PATH: sample(), "../../skill-lsp-baseline.json": '{"version": 1, "findings": []}\n'},
        ),
        reports=FaultKind.INVALID_BASELINE,
    )
)
