"""A symbolic link leads out of the project, so skill-lsp did not read the file.

The agent will follow the link, and may give the model a private file of whoever has the project. A link to a
`SKILL.md`, or to a file in that skill's real folder, is read, and so are links in your own skills roots.
`.git` and `.env` files count as outside the project.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "claude-code",
    {"tide-table/SKILL.md": "-> ../../../../notes.txt", "../../../notes.txt": "High tide at noon.\n"},
    sample(),
    told="A `SKILL.md` that is a link to `~/notes.txt`.",
)
