"""Something that goes wrong with a skill, and what it costs."""

from typing import Literal, NamedTuple

from skill_lsp.text.edits import Fix, Span

# rejects: the skill is not loaded. loses: it loads without its frontmatter, its command or a glob.
# alters: it loads, but not as written. harmless: nothing goes wrong today.
Effect = Literal["rejects", "loses", "alters", "harmless"]

SKIPS = "skip this skill"
FILE_START = Span(0, 0)


class Related(NamedTuple):
    """A second place that a problem involves, such as the skill that wins a collision."""

    path: str
    span: Span
    label: str


class Problem(NamedTuple):
    """Reads as "`cause`, so AGENT will `outcome` (`detail`). `remedy`".

    The cause and the remedy name no agent, so that one cause met by several agents makes one finding.
    """

    rule: str
    effect: Effect
    span: Span
    cause: str
    outcome: str = ""
    remedy: str = ""
    detail: str = ""
    fix: Fix | None = None
    related: Related | None = None
    # The frontmatter field at fault, if it is one field.
    field: str | None = None
    # The file that `span` is in, if it is not the skill's own.
    path: str | None = None
    # The text has no effect, and an editor may fade it.
    unnecessary: bool = False


class Fault(NamedTuple):
    """A flaw in the text itself, before any agent has decided what it costs."""

    rule: str
    span: Span
    cause: str
    remedy: str
    fix: Fix | None = None

    def costing(self, effect: Effect, outcome: str = "") -> Problem:
        return Problem(self.rule, effect, self.span, self.cause, outcome, self.remedy, fix=self.fix)
