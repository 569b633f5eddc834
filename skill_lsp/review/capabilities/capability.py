"""One thing that a skill can do."""

from typing import Literal

from skill_lsp.document.source import Document
from skill_lsp.text.records import NamedTuple

CapabilityKind = Literal["shell", "hook", "tool", "credential", "host", "script"]
# In the order in which they are shown.
CAPABILITY_KINDS: tuple[CapabilityKind, ...] = ("shell", "hook", "tool", "credential", "host", "script")


class Capability(NamedTuple):
    kind: CapabilityKind
    detail: str
    path: str
    line: int
    # The ids of the targets that act on it. Empty if it does not depend on the agent.
    targets: tuple[str, ...] = ()

    @classmethod
    def at(cls, kind: CapabilityKind, detail: str, document: Document, offset: int) -> "Capability":
        return cls(kind, detail, document.path, document.lines.position(offset)[0] + 1)
