"""The rules for faults that are found in finding and reading files."""

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

register(
    Rule(
        "body-too-long",
        """The agent reads only the start of this body.

The finding is on the line where the agent stops. The last steps, often the checks and warnings, never reach
the model. Move detail to files beside the skill, and link to them.
""",
        Example(
            "shadowcode",
            sample(body="Read the next gauge.\n" * 2000),
            sample(),
            described_as="A body of 42,000 bytes.",
        ),
        reports=FaultKind.BODY_TOO_LONG,
    )
)

register(
    Rule(
        "file-too-large",
        """The file is larger than the agent will load.

Move reference material to files beside the skill, which the model can read when it needs them.
""",
        Example(
            "shadowcode",
            sample(body="Read the next gauge.\n" * 4000),
            sample(),
            described_as="A file of 84,000 bytes.",
        ),
        reports=FaultKind.FILE_TOO_LARGE,
    )
)

register(
    Rule(
        "link-leaves-project",
        """A symbolic link leads out of the project, so skill-lsp did not read the file.

The agent will follow the link, and may give the model a private file of whoever has the project. A link to a
`SKILL.md`, or to a file in that skill's real folder, is read, and so are links in your own skills roots.
`.git` and `.env` files count as outside the project.
""",
        Example(
            "claude-code",
            {"tide-table/SKILL.md": "-> ../../../../notes.txt", "../../../notes.txt": "High tide at noon.\n"},
            sample(),
            described_as="A `SKILL.md` that is a link to `~/notes.txt`.",
        ),
        reports=FaultKind.LINK_LEAVES_PROJECT,
        is_about_risk=True,
    )
)

register(
    Rule(
        "never-found",
        """The skill is in the agent's folder, but not where the agent looks.

The file may be named `skill.md`, lie in a category folder, have no folder of its own, be hidden, be inside
another skill, or be behind a link that the agent does not follow or that leads nowhere. No agent reports any
of these.
""",
        Example("infer", {"marine/tide-table/SKILL.md": sample()}, sample()),
        reports=FaultKind.NEVER_FOUND,
    )
)

register(
    Rule(
        "not-utf8",
        """The file is not saved as UTF-8.

Agents read skills as UTF-8. With a Windows code page or UTF-16, they skip the skill or garble its text. No
fix is applied to such a file, since writing it back would lose the bytes.
""",
        Example(
            "standard",
            sample(body="Ask at the caf\udce9."),
            sample(body="Ask at the café."),
            described_as="A skill with an `é`, saved as Windows-1252.",
        ),
        reports=FaultKind.NOT_UTF8,
    )
)

register(
    Rule(
        "unreadable-file",
        """The file or folder cannot be read.

It may lack permissions, have vanished during the check, or be a folder or a pipe that is named `SKILL.md`.
Other files are still checked.
""",
        Example(
            "standard", {"tide-table/SKILL.md/notes.txt": "A folder where the file should be.\n"}, sample()
        ),
        reports=FaultKind.UNREADABLE_FILE,
    )
)
