"""Explains the mistakes that one dash too many causes in a list of maps, or before a map."""

from collections.abc import Iterator

from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code, series


def with_dashes_named(problems: list[Problem], header: Header, items: Node, field: Field) -> list[Problem]:
    """`problems` are those of the list's items, and `field` is an item's."""
    if items.style == "flow" or items.is_alias:
        return problems
    for parts in _split_items(header, items, field):
        whole = Span(header.span(parts[0]).start, header.span(parts[-1]).end)
        inner = [header.span(value) for part in parts for _, value in part.pairs() if value.children]
        caused = [
            problem
            for problem in problems
            if problem.fault.kind == FaultKind.MISSING_FIELD
            and whole.holds(problem.fault.span.start)
            and not any(span.holds(problem.fault.span.start) for span in inner)
        ]
        if caused:
            cause = f"{caused[0].fault.cause}, because {_dash_before(parts[1:])} starts a new item"
            first = caused[0]._replace(fault=_with_fix(caused[0].fault, cause, header, parts[1:]))
            problems = [first if one is caused[0] else one for one in problems if one not in caused[1:]]
    return problems


def dashed_map_fault(fault: Fault, header: Header, items: Node, field: Field) -> Fault:
    """For a list where `field` wants a map. If the items hold that map's keys, their dashes are the cause."""
    keys = [key.text for item in items.children for key, _ in item.pairs()]
    is_map = all(map(_is_block_map, items.children)) and len(set(keys)) == len(keys)
    if items.style == "flow" or items.is_alias or not is_map or not field.properties.keys() >= set(keys):
        return fault
    cause = f"{fault.cause}, because of {_dash_before(items.children)}"
    return _with_fix(fault, cause, header, items.children)


def _dash_before(items: list[Node]) -> str:
    return f"the dash before {series(code(item.children[0].text) for item in items)}"


def _with_fix(fault: Fault, cause: str, header: Header, items: list[Node]) -> Fault:
    before = (header.excerpt.text[: item.start].rstrip() for item in items)
    dashes = [len(text) - 1 for text in before if text.endswith("-")]
    edits = tuple(Edit(header.excerpt.locate(dash, dash + 1), " ") for dash in dashes)
    title = "Replace the dash with a space"
    fix = Fix(title, edits) if len(edits) == len(items) else None
    return fault._replace(cause=cause, remedy=f"{title}.", fix=fix)


def _split_items(header: Header, items: Node, field: Field) -> Iterator[list[Node]]:
    """Runs of items with no key in common, which have all that an item needs only when they are together."""
    runs: list[tuple[list[Node], dict[str, str]]] = []
    for item in items.children:
        values = {key: value.text for key, (_, value) in header.entries_of(item).items()}
        is_known = _is_block_map(item) and field.properties.keys() >= values.keys()
        if is_known and runs and runs[-1][0] and runs[-1][1].keys().isdisjoint(values):
            runs[-1][0].append(item)
            runs[-1][1].update(values)
        else:
            runs.append(([item] if is_known else [], values))
    yield from (parts for parts, values in runs if len(parts) > 1 and not field.lacking(values))


def _is_block_map(node: Node) -> bool:
    return node.kind == "map" and not (node.style or node.is_alias or node.anchor or node.tag)
