"""The file or folder cannot be read.

It may lack permissions, have vanished during the check, or be a folder or a pipe that is named `SKILL.md`.
Other files are still checked.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard", {"tide-table/SKILL.md/notes.txt": "A folder where the file should be.\n"}, sample()
)
