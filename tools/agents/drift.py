"""A recording's report: which releases moved, which answers changed, and where skill-lsp is now wrong."""

import json
import operator
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

_BEFORE_DIFFERENCE, _EXCERPT = 30, 130


class Outcome(NamedTuple):
    """Of asking one agent about one case."""

    agent: str
    label: str
    # None if the case had no record.
    before: Any
    after: Any
    # Why there is no new record.
    failure: str | None = None
    # How skill-lsp differs from a record that changed.
    disagreements: tuple[str, ...] = ()

    @property
    def has_changed(self) -> bool:
        return self.failure is None and self.before is not None and self.before != self.after

    @property
    def needs_work(self) -> bool:
        return self.failure is not None or bool(self.disagreements)


def report(outcomes: list[Outcome], before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """`before` and `after` have each agent's release."""
    by_agent = {agent: [one for one in outcomes if one.agent == agent] for agent in after}
    summaries, details = [], []
    for agent, own in by_agent.items():
        release = after[agent] if before[agent] == after[agent] else f"{before[agent]} -> {after[agent]}"
        summaries.append(f"{agent} {release}: {_counts(own)}")
        if lines := [*_failures(own), *_changed_cases(own)]:
            details += ["", agent, *lines]
    return "\n".join(map(_printable, summaries + details)) or "No case needs recording."


def _counts(outcomes: list[Outcome]) -> str:
    def state(one: Outcome) -> str:
        if one.failure is not None:
            return "not recorded"
        return "changed" if one.has_changed else "new" if one.before is None else "the same"

    counts = Counter(map(state, outcomes))
    text = ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
    if counts["changed"]:
        text += f"; skill-lsp is wrong on {sum(bool(one.disagreements) for one in outcomes)} of the changed"
    return text


def _failures(outcomes: list[Outcome]) -> Iterator[str]:
    by_cause: dict[str, list[str]] = {}
    for one in outcomes:
        if one.failure is not None:
            by_cause.setdefault(one.failure, []).append(one.label)
    for cause, (first, *others) in by_cause.items():
        yield f"  {first}{f' and {len(others)} more' if others else ''}: NOT RECORDED"
        yield f"    {cause}"


def _changed_cases(outcomes: list[Outcome]) -> Iterator[str]:
    for one in sorted(outcomes, key=lambda one: not one.disagreements):
        if one.has_changed:
            yield f"  {one.label}: skill-lsp {'is WRONG' if one.disagreements else 'agrees'}"
            yield from (f"    {line}" for line in changes(one.before, one.after))
            yield from (f"    skill-lsp, {line}" for line in one.disagreements)


def changes(before: Any, after: Any, where: str = "") -> Iterator[str]:
    """Lines that say how two records differ. They can be any JSON, so this serves every kind of case."""
    if before == after:
        return
    if _are_named(before) and _are_named(after):
        old, new = ({item["name"]: item for item in items} for items in (before, after))
        yield from (f"{where}: gone: {_shown(name)}" for name in old if name not in new)
        yield from (f"{where}: new: {_shown(name)}" for name in new if name not in old)
        for name in filter(new.__contains__, old):
            yield from changes(old[name], new[name], f"{where} {_shown(name)}")
        if old == new:
            yield f"{where}: in another order"
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            step = key if key.isidentifier() else _shown(key)
            yield from changes(before.get(key), after.get(key), f"{where} {step}".lstrip())
    elif isinstance(before, list) and isinstance(after, list):
        yield from _changed_items(before, after, where)
    else:
        start = max(0, _shared_length(before, after) - _BEFORE_DIFFERENCE)
        yield f"{where}:"
        yield f"  was {_shown(before, start)}"
        yield f"  now {_shown(after, start)}"


def _shared_length(before: Any, after: Any) -> int:
    """Of the start that two texts have in common."""
    if not isinstance(before, str) or not isinstance(after, str):
        return 0
    return sum(takewhile(bool, map(operator.eq, before, after)))


def _changed_items(before: list[Any], after: list[Any], where: str) -> Iterator[str]:
    old, new = (Counter(json.dumps(item) for item in items) for items in (before, after))
    gone, added = ([json.loads(item) for item in items.elements()] for items in (old - new, new - old))
    if len(gone) == len(added):
        for pair in zip(gone, added, strict=True):
            yield from changes(*pair, where)
    else:
        yield from (f"{where}: gone: {_shown(item)}" for item in gone)
        yield from (f"{where}: new: {_shown(item)}" for item in added)
    if old == new:
        yield f"{where}: in another order"


def _are_named(items: Any) -> bool:
    """Whether it is a list of maps, such as skills, that each have a name of their own."""
    if not isinstance(items, list) or not all(isinstance(item, dict) and "name" in item for item in items):
        return False
    return len({item["name"] for item in items}) == len(items)


def _shown(value: Any, start: int = 0) -> str:
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)[: 2 * _EXCERPT]
    excerpt = json.dumps(value[start : start + _EXCERPT], ensure_ascii=False)
    return f"{'...' if start else ''}{excerpt}{'...' if len(value) > start + _EXCERPT else ''}"


def _printable(line: str) -> str:
    """An agent's text must not start a line of its own, or control the terminal."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in line)
