"""How one target's treatment of one skill differs: whether it loads, and how it is called and listed."""

from collections.abc import Iterator

from skill_lsp.review.changes.change import Difference
from skill_lsp.review.changes.side import Standing

NOT_FOUND = "not found"
# From the least open to the most.
_INVOCATIONS = ("only by the user", "not offered to the model", "offered to the model")


def status_of(standing: Standing) -> str:
    entry = standing.entry
    return "loads" if standing.loads else ": ".join(filter(None, [entry.status, entry.reason]))


def differences_in_loading(before: Standing, after: Standing, *, can_act: bool) -> Iterator[Difference]:
    """`can_act` says that the skill has a capability for this target."""
    if before.is_installed and not after.is_installed:
        yield Difference("status", status_of(before), NOT_FOUND, stops_loading=before.loads)
    elif after.is_installed and not before.is_installed:
        yield Difference("status", NOT_FOUND, status_of(after), widens=can_act and after.loads)
    elif before.entry.status != after.entry.status:
        yield Difference("status", status_of(before), status_of(after), can_act and after.loads, before.loads)
    elif after.loads:
        if before.entry.command != after.entry.command:
            yield Difference("command", before.entry.command, after.entry.command)
        old, new = _openness(before), _openness(after)
        if old != new:
            yield Difference("invocation", _INVOCATIONS[old], _INVOCATIONS[new], widens=new > old)
        elif after.assignment.is_chosen:
            yield from _differences_in_line(before, after)


def _openness(standing: Standing) -> int:
    entry = standing.entry
    if not entry.is_model_invocable:
        return 0
    has_triggers = any(map(entry.fields.get, standing.assignment.target.trigger_fields))
    return 2 if standing.line or has_triggers else 1


def _differences_in_line(before: Standing, after: Standing) -> Iterator[Difference]:
    if before.line is None or after.line is None:
        return
    old, new = before.line.text, after.line.text
    # A line that is cut to fit, or has a path in it, can differ through no change of the skill's own.
    if _own_words(before) != _own_words(after) and (old or "").split() != (new or "").split():
        yield Difference("listing", old, new)
    if _fit(before) != _fit(after) and (before.is_crowded or after.is_crowded):
        yield Difference("budget", _fit(before), _fit(after))


def lack_of_room(added: Standing) -> Iterator[Difference]:
    if added.line and added.is_crowded and added.assignment.is_chosen and _fit(added) != "listed whole":
        yield Difference("budget", None, _fit(added))


def _fit(standing: Standing) -> str:
    assert standing.line is not None
    if standing.line.text is None:
        return "left out of the listing"
    return "listed without all of its description" if standing.line.is_cut else "listed whole"


def _own_words(standing: Standing) -> list[list[str]]:
    entry = standing.entry
    texts = {name: value for name, value in entry.fields.items() if isinstance(value, str)}
    return [text.split() for text in (entry.name, entry.description, *map(texts.get, sorted(texts))) if text]
