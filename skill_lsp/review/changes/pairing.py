"""Which skill on one side is which on the other."""

from collections import deque
from collections.abc import Callable, Hashable

from skill_lsp.document.source import Document
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.review.changes.side import Side
from skill_lsp.review.naming import written_field, written_name

FilePair = tuple[SkillFile | None, SkillFile | None]


def paired_skills(before: Side, after: Side) -> list[FilePair]:
    """By path. A skill that is gone has moved if a new one has its name, or its description and body."""
    old, new = (
        {real: f for real, f in side.files.items() if side.contents.is_skill(f)} for side in (before, after)
    )
    pairs: list[FilePair] = [(old.pop(real), new.pop(real)) for real in list(new) if real in old]
    for key in _KEYS:
        waiting: dict[Hashable, deque[str]] = {}
        if old and new:
            for real, file in old.items():
                waiting.setdefault(key(file, before.disk.read(file.path)), deque()).append(real)
            for real, file in list(new.items()):
                if (value := key(file, after.disk.read(file.path))) and waiting.get(value):
                    pairs.append((old.pop(waiting[value].popleft()), new.pop(real)))
    return [*pairs, *((file, None) for file in old.values()), *((None, file) for file in new.values())]


def _body(document: Document) -> tuple[str, ...]:
    return tuple(document.body.of(document.text).split())


_KEYS: tuple[Callable[[SkillFile, Document], Hashable], ...] = (
    lambda file, _: file.path,
    lambda file, document: (written_name(file, document), _body(document)),
    written_name,
    lambda _, document: (written_field(document, "description"), _body(document)),
)
