"""Finds every YAML error in a header, by fixing one error after another."""

from skill_lsp.document.yaml import tree as yaml_tree
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.reader import OLD_LINE_BREAKS, YamlReader
from skill_lsp.document.yaml.tree import ParseError
from skill_lsp.text import limits
from skill_lsp.text.edits import Edit, Excerpt, Fix
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.records import NamedTuple

_MAX_ROUNDS = 24
# Each round parses the whole text again, so a text longer than this gets only two.
_USUAL_LENGTH = 16_384
_LIMITS = {
    yaml_tree.TOO_LONG: f"The YAML is longer than {limits.MAX_YAML_LENGTH:,} characters",
    yaml_tree.TOO_DEEP: f"The YAML nests more than {limits.MAX_YAML_DEPTH} levels deep",
    yaml_tree.TOO_LARGE: f"The YAML expands past {limits.MAX_YAML_VALUES:,} values or "
    f"{limits.MAX_YAML_CHARACTERS:,} characters",
}


class Diagnosis(NamedTuple):
    faults: list[Fault]
    # The frontmatter with its faults fixed, if they all could be.
    header: Header | None


def diagnose(reader: YamlReader, excerpt: Excerpt, ordinary: str | None = OLD_LINE_BREAKS) -> Diagnosis:
    faults: list[Fault] = []
    for _ in range(_MAX_ROUNDS if len(excerpt.text) < _USUAL_LENGTH else 2):
        tree = reader.parse(excerpt.text, ordinary)
        if not isinstance(tree, ParseError):
            return Diagnosis(_all_or_nothing(faults), Header(excerpt, tree))
        if tree.problem in _LIMITS:
            span = excerpt.locate(tree.offset, tree.offset + 1)
            return Diagnosis([FaultKind.LIMIT_EXCEEDED.at(span, _LIMITS[tree.problem], "Simplify it.")], None)
        from skill_lsp.document.yaml.explain import explain

        found = explain(excerpt.text, tree)
        span = excerpt.locate(*found.span)
        # A fault in text that one of these fixes wrote is not the author's.
        is_own = not faults or span.of(reader.file_text) == found.span.of(excerpt.text)
        if is_own and all(fault.span != span for fault in faults):
            fix = _in_file(found.fix, excerpt, reader.file_text)
            faults.append(found._replace(span=span, fix=fix))
        if found.fix is None or not is_own:
            break
        excerpt = excerpt.edited(found.fix.edits)
    # A fix must leave a file that parses.
    return Diagnosis([fault._replace(fix=None) for fault in faults], None)


def faults_after_rewrite(
    reader: YamlReader, written: Excerpt, rewritten: Excerpt, ordinary: str | None
) -> list[Fault]:
    """The faults that a dialect's rewrite has left, with fixes for the text as it was written."""
    faults = diagnose(reader, rewritten, ordinary).faults
    if rewritten is written or all(fault.fix for fault in faults):
        return faults
    fixes = {fault.span: fault.fix for fault in diagnose(reader, written, ordinary).faults}
    return [fault._replace(fix=fault.fix or fixes.get(fault.span)) for fault in faults]


def _all_or_nothing(faults: list[Fault]) -> list[Fault]:
    """Safe fixes alone must leave a file that parses, so one that is not safe makes them all unsafe."""
    if all(fault.fix and fault.fix.safe for fault in faults):
        return faults
    return [fault._replace(fix=fault.fix and fault.fix._replace(safe=False)) for fault in faults]


def _in_file(fix: Fix | None, excerpt: Excerpt, file_text: str) -> Fix | None:
    """The fix in the file's offsets, unless it touches text that is not as the file has it."""
    if fix is None:
        return None
    edits = []
    for span, text in fix.edits:
        located = excerpt.locate(*span)
        if located.of(file_text) != span.of(excerpt.text):
            return None
        edits.append(Edit(located, text))
    return fix._replace(edits=tuple(edits))
