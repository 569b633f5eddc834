"""What is wrong in a file, and what that costs one agent."""

from enum import Enum, auto
from typing import Literal

from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.records import NamedTuple

# rejects: the skill is not loaded. loses: it loads without its frontmatter, its command or a glob.
# alters: it loads, but not as written. harmless: nothing goes wrong today.
Effect = Literal["rejects", "loses", "alters", "harmless"]

SKIPS = "skip this skill"
FILE_START = Span(0, 0)


class FaultKind(Enum):
    """What can go wrong outside the rules' checks, as in reading, loading and arranging skills.

    Code that decides what a fault costs uses its kind. Only the linter knows which rule reports each.
    """

    BODY_TOO_LONG = auto()
    BROKEN_PLUGIN_PATH = auto()
    BUILTIN_COLLISION = auto()
    BYTE_ORDER_MARK = auto()
    COMMENT_CUTS_VALUE = auto()
    DROPPED_LINK = auto()
    DUPLICATE_KEY = auto()
    EARLY_FENCE = auto()
    EMPTY_BODY = auto()
    FIELD_TOO_LONG = auto()
    FILE_TOO_LARGE = auto()
    HIDES_OTHER_SKILLS = auto()
    IGNORED_CONFIG = auto()
    INVALID_BASELINE = auto()
    INVALID_CONFIG = auto()
    INVALID_GLOB = auto()
    INVALID_MANIFEST = auto()
    INVALID_NAME = auto()
    INVALID_VALUE = auto()
    INVALID_YAML = auto()
    LATE_FRONTMATTER = auto()
    LIMIT_EXCEEDED = auto()
    LINK_AS_TEXT = auto()
    LINK_LEAVES_PROJECT = auto()
    MALFORMED_AGENT_CONFIG = auto()
    MALFORMED_FENCE = auto()
    MISSING_FIELD = auto()
    MISSING_FILE = auto()
    MISSING_FRONTMATTER = auto()
    MISSPELT_FIELD = auto()
    NAME_COLLISION = auto()
    NAME_FOLDER_MISMATCH = auto()
    NEVER_FOUND = auto()
    NOT_COPIED = auto()
    NOT_PUBLISHED = auto()
    NOT_UTF8 = auto()
    REFUSED_FIELD = auto()
    REFUSED_PACKAGE = auto()
    TOO_MANY_SKILLS = auto()
    UNCLOSED_FRONTMATTER = auto()
    UNKNOWN_FIELD = auto()
    UNPORTABLE_YAML = auto()
    UNREADABLE_FILE = auto()
    UNSHIPPED_SKILL = auto()
    UNUSED_SUPPRESSION = auto()
    WRONG_FILE_NAME = auto()
    WRONG_TYPE = auto()

    def at(self, span: Span, cause: str, remedy: str = "", *, fix: Fix | None = None) -> "Fault":
        return Fault(span, cause, remedy, fix=fix, kind=self)


class Related(NamedTuple):
    """A second place that a fault involves, such as the skill that wins a collision."""

    path: str
    span: Span
    label: str


class Fault(NamedTuple):
    """A flaw in a file. Its text names no agent, so a fault that several agents share makes one finding."""

    span: Span
    cause: str
    remedy: str = ""
    fix: Fix | None = None
    # None where a rule's own check finds it.
    kind: FaultKind | None = None
    related: Related | None = None
    # The frontmatter field at fault, if it is one field.
    field: str | None = None
    # The file that `span` is in, if it is not the skill's own.
    path: str | None = None
    # For a fault in another file, the skill's link to that file. What silences it there silences it too.
    linked_from: Span | None = None
    # The text has no effect, and an editor may fade it.
    unnecessary: bool = False

    def costing(self, effect: Effect, outcome: str = "", *, detail: str = "") -> "Problem":
        return Problem(self, effect, outcome, detail)


class Problem(NamedTuple):
    """A fault and its cost. It reads as "`cause`, so AGENT will `outcome` (`detail`). `remedy`"."""

    fault: Fault
    effect: Effect
    outcome: str
    detail: str

    def with_fix(self, fix: Fix | None) -> "Problem":
        return self._replace(fault=self.fault._replace(fix=fix))

    def with_remedy(self, remedy: str) -> "Problem":
        return self._replace(fault=self.fault._replace(remedy=remedy))

    def in_field(self, name: str | None) -> "Problem":
        return self._replace(fault=self.fault._replace(field=name))

    def in_file(self, path: str | None) -> "Problem":
        return self._replace(fault=self.fault._replace(path=path))
