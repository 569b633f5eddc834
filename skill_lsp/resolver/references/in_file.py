"""The names of skills in one file, in the agents' own syntax and in prose."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from skill_lsp.document.source import Document
from skill_lsp.resolver.references.prose import find_mentions
from skill_lsp.resolver.references.reference import SkillReference
from skill_lsp.targets.naming import SkillName
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span


def declared_in_skill(document: Document, targets: Sequence[Target]) -> list[SkillName]:
    """The names that the targets read in a skill's frontmatter."""
    header = document.frontmatter
    return [name for reader in _readers(targets) if header for name in reader.naming.in_frontmatter(header)]


def references_in(
    document: Document,
    targets: Sequence[Target],
    declared: Iterable[SkillName],
    is_known: Callable[[str], object],
    within: Span | None = None,
) -> Iterator[SkillReference]:
    """Of the words that `is_known` takes, without paths. `declared` are those that an agent reads as names.

    To find references to skills that do not exist, take every word and keep the certain ones.
    """
    text = document.text
    within = within or Span(0, len(text))
    quoted_rules = (name for reader in _readers(targets) for name in reader.naming.in_rules(text, within))
    found = {name.span: SkillReference(name.span, "mention") for name in quoted_rules}
    found |= {name.span: SkillReference(*name) for name in declared if within.touches(name.span)}
    yield from (one for one in found.values() if is_known(one.span.of(text)))
    ends = {span.end for span in found}
    if own_name := name_span(document):
        ends.add(own_name.end)
    sigils = {target.commands.sigil for target in targets if target.commands.sigil}
    yield from (one for one in find_mentions(document, within, is_known, sigils) if one.span.end not in ends)


def name_span(document: Document) -> Span | None:
    """Of the frontmatter's `name`, which declares a name and refers to none."""
    header = document.frontmatter
    pair = header and header.entries.get("name")
    return header.span_within(pair[1], pair[1].text) if header and pair and pair[1].text else None


def _readers(targets: Sequence[Target]) -> list[Target]:
    return list(dict.fromkeys(reader for target in targets for reader in audience_of(target)))
