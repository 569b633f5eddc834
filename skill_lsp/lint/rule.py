"""What a rule's module holds. Its name is the rule's id, and its docstring is the rule's manual.

A rule that reports what loading or arranging met has only that text and an `EXAMPLE`. The others
also have one or more of these, each of which yields problems:

    check_value(skill, marked)   a kept value whose schema has the module's `SYNTAX`
    check_skill(skill)           once for each target
    check_unknown_keys(skill)    the same, if the target has keys that it does not read
    check_file(subject)          once for the file, whatever its targets
    check_catalog(catalog)       across files; yields each problem with its entry

With `CUES`, a tuple of literals, `check_skill` and `check_file` run only for a file that holds one.
"""

from collections.abc import Mapping
from typing import NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.skill import Skill

EXAMPLE_PATH = "tide-table/SKILL.md"


class Subject(NamedTuple):
    """A file under examination."""

    file: SkillFile
    document: Document
    # One for each target that finds the file.
    skills: list[Skill]


class Example(NamedTuple):
    """A skill that the rule reports, and the same skill mended. Both run as tests.

    Each is the text of `EXAMPLE_PATH`, or several files by their paths from the target's skills root.
    """

    target: str
    wrong: str | Mapping[str, str]
    right: str | Mapping[str, str]
    # What to show in place of `wrong`, where that is too long or cannot be printed.
    told: str | None = None


def sample(
    fields: str = "",
    body: str = "List the next high and low tide.",
    *,
    name: str = "tide-table",
    description: str = "Prints tide times. Use when the user asks about tides.",
) -> str:
    """A small sound skill, with the given parts changed."""
    return (
        "\n".join(filter(None, ["---", f"name: {name}", f"description: {description}", fields, "---"]))
        + f"\n{body}\n"
    )
