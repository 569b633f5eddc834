"""The file is not saved as UTF-8.

Agents read skills as UTF-8. With a Windows code page or UTF-16, they skip the skill or garble its text. No
fix is applied to such a file, since writing it back would lose the bytes.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard",
    sample(body="Ask at the caf\udce9."),
    sample(body="Ask at the café."),
    told="A skill with an `é`, saved as Windows-1252.",
)
