"""The examples in the rules' manuals, which also run as tests."""

from collections.abc import Mapping

from skill_lsp.text.records import NamedTuple

EXAMPLE_PATH = "tide-table/SKILL.md"


class Example(NamedTuple):
    """A skill that the rule reports, and the same skill fixed. Both run as tests.

    Each is the text of `EXAMPLE_PATH`, or several files by their paths from the target's skills root.
    A text that starts with `-> ` makes a symbolic link.
    """

    target: str
    wrong: str | Mapping[str, str]
    right: str | Mapping[str, str]
    # What to show in place of `wrong`, where that is too long or cannot be printed.
    described_as: str | None = None


def sample(
    fields: str = "",
    body: str = "List the next high and low tide.",
    *,
    name: str = "tide-table",
    description: str = "Prints tide times. Use when the user asks about tides.",
) -> str:
    """A small valid skill, with the given parts changed."""
    return (
        "\n".join(filter(None, ["---", f"name: {name}", f"description: {description}", fields, "---"]))
        + f"\n{body}\n"
    )


def many_samples(count: int, description: str) -> dict[str, str]:
    return {f"zone-{n}/SKILL.md": sample(name=f"zone-{n}", description=description) for n in range(count)}
