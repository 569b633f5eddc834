"""The rules for faults that an installer or an upload finds."""

from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

register(
    Rule(
        "hides-other-skills",
        """A `SKILL.md` at the top of a repository hides the repository's other skills.

`npx skills add` stops at it, and offers nothing else. Copies of the top skill do not count, nor do the
skills whose folders it refers to, which are installed inside it.
""",
        Example(
            "skills-cli",
            {"../SKILL.md": sample(name="harbour"), EXAMPLE_PATH: sample()},
            {"harbour/SKILL.md": sample(name="harbour"), EXAMPLE_PATH: sample()},
        ),
        reports=FaultKind.HIDES_OTHER_SKILLS,
    )
)

register(
    Rule(
        "not-copied",
        """The installer leaves behind a file that the skill needs.

`npx skills add` copies a skill's folder without the links that lead out of it, even if one is `SKILL.md`
itself, and without any file called `metadata.json`. Only files that the body names are reported.
""",
        Example(
            "skills-cli",
            {EXAMPLE_PATH: sample(body="Read `metadata.json`."), "tide-table/metadata.json": "{}"},
            {EXAMPLE_PATH: sample(body="Read `harbours.json`."), "tide-table/harbours.json": "{}"},
        ),
        reports=FaultKind.NOT_COPIED,
    )
)

register(
    Rule(
        "not-published",
        """An installer passes over a skill that does not seem to be meant for users.

Such a skill is a test fixture, an example, a part of another skill, or a copy of one that is published.
Switch this on to see them all. Any other skill that an installer misses is `never-found`.
""",
        Example(
            "skills-cli", {"../tests/swell/SKILL.md": sample(name="swell"), EXAMPLE_PATH: sample()}, sample()
        ),
        reports=FaultKind.NOT_PUBLISHED,
        is_opt_in=True,
    )
)

register(
    Rule(
        "refused-package",
        """The skill's files, taken together, cannot be uploaded.

claude.ai takes at most 200 files and 30 MB, with exactly one `SKILL.md`. Only the files that `skill-lsp pack`
would pack are counted, so caches and what git ignores are not.
""",
        Example("claude-ai", {EXAMPLE_PATH: sample(), "tide-table/examples/SKILL.md": sample()}, sample()),
        reports=FaultKind.REFUSED_PACKAGE,
    )
)
