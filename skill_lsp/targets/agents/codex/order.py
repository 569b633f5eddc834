"""The order in which Codex keeps its skills."""

from skill_lsp.targets.catalog.entry import Entry, active

_SCOPE_ORDER = {"system": 0, "user": 2, "plugin": 2}


def in_order(entries: list[Entry]) -> list[Entry]:
    return sorted(
        active(entries), key=lambda e: (_SCOPE_ORDER.get(e.candidate.root.scope, 1), e.name, e.path)
    )
