"""One place in a file that refers to a skill."""

from typing import Literal

from skill_lsp.targets.naming import NameRole
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# call: a command, with its sigil. mention: a name in running text. path: a part of a path.
# The rest are read by the agent itself.
ReferenceKind = Literal["call", "mention", "path"] | NameRole


class SkillReference(NamedTuple):
    span: Span
    kind: ReferenceKind
    # False if the text could well mean something else, such as a route or a program of the same name.
    is_certain: bool = True
