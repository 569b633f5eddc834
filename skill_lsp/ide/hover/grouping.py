"""Says once what several targets have in common."""

from collections.abc import Callable, Iterable

from skill_lsp.resolver.results import TargetResult
from skill_lsp.text.wording import series


def grouped(
    results: Iterable[TargetResult], describe: Callable[[TargetResult], str | None]
) -> list[tuple[str, str]]:
    """Each distinct text from `describe`, after the titles of the targets that it is true of."""
    groups: dict[str, list[str]] = {}
    for one in results:
        if text := describe(one):
            groups.setdefault(text, []).append(one.target.title)
    return [(series(titles), text) for text, titles in groups.items()]
