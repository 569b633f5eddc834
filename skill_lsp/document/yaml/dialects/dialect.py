"""YAML dialects: each is libyaml, with rewrites before it and checks after it."""

from collections.abc import Callable, Iterable

from skill_lsp.document.yaml import tree as yaml_tree
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.reader import OLD_LINE_BREAKS, YamlReader
from skill_lsp.document.yaml.tree import Node, ParseError
from skill_lsp.text.edits import Edit, Excerpt, Fix
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

Rewrite = Callable[[str], Iterable[Edit]]
HeaderCheck = Callable[[Header], Iterable[Fault]]

# Each parses the whole text again.
_MAX_REWRITES = 16


class Dialect(NamedTuple):
    # Characters that libyaml refuses or takes for line ends, and that this parser reads as text.
    ordinary: str | None = None
    # Turns what only this parser accepts into what libyaml accepts. Used when libyaml fails.
    adapt: Rewrite | None = None
    # The same, for the one place where libyaml still fails after that.
    adapt_at: Callable[[str, ParseError], list[Edit]] | None = None
    # Each finds what this parser refuses although libyaml accepts it.
    checks: tuple[HeaderCheck, ...] = ()
    merges: bool = False

    def read(self, reader: YamlReader, excerpt: Excerpt) -> Header | list[Fault]:
        """The header, or why this dialect cannot read it."""
        written, tree = excerpt, reader.parse(excerpt.text, self.ordinary)
        if isinstance(tree, ParseError) and self.adapt and tree.problem != yaml_tree.TOO_LONG:
            excerpt = excerpt.edited(self.adapt(excerpt.text))
            excerpt, tree = self._past_errors(reader, excerpt)
        if isinstance(tree, ParseError):
            from skill_lsp.document.yaml.diagnose import faults_after_rewrite

            return faults_after_rewrite(reader, written, excerpt, self.ordinary)
        header = reader.header(excerpt, tree, self.merges and "<<" in excerpt.text)
        faults: list[Fault] = []
        for check in self.checks:
            faults += check(header)
        return faults or header

    def _past_errors(self, reader: YamlReader, excerpt: Excerpt) -> tuple[Excerpt, Node | ParseError]:
        """The text with each rewrite of `adapt_at` that gets libyaml further, and its tree or error."""
        tree = reader.parse(excerpt.text, self.ordinary)
        for _ in range(_MAX_REWRITES):
            if not isinstance(tree, ParseError) or not self.adapt_at:
                break
            edited = excerpt.edited(self.adapt_at(excerpt.text, tree))
            after = reader.parse(edited.text, self.ordinary)
            growth = len(edited.text) - len(excerpt.text)
            if isinstance(after, ParseError) and after.offset <= tree.offset + growth:
                break
            excerpt, tree = edited, after
        return excerpt, tree


def break_cycle(text: str) -> list[Edit]:
    """For parsers that allow a value to hold itself. No field can use such a value."""
    alias = yaml_tree.circular_alias(text)
    return [Edit(alias, "[]")] if alias else []


def quoting_fix(header: Header, node: Node) -> Fix | None:
    """For a value on one line that was meant as text, and that a tag or brackets make something else."""
    written = header.excerpt.text[node.start : node.end]
    if "\n" in written or node.is_alias or not (node.is_plain or node.style == "flow"):
        return None
    return Fix.replacing(header.span(node), quoted(written), "Quote the value")


def duplicate_key(header: Header, key: Node) -> Fault:
    return FaultKind.DUPLICATE_KEY.at(
        header.span(key), f"{code(key.text)} is given twice", "Keep one of them."
    )


def no_duplicate_keys(header: Header) -> Iterable[Fault]:
    return [duplicate_key(header, key) for _, _, key in header.duplicates]


def no_duplicates_of(*names: str) -> HeaderCheck:
    """Refuses a repeat of these top-level keys, or of any top-level key if none is named."""

    def check(header: Header) -> Iterable[Fault]:
        return [
            duplicate_key(header, key)
            for owner, _, key in header.duplicates
            if owner is header.root and (not names or key.text in names)
        ]

    return check


YAML_1_2 = Dialect(ordinary=OLD_LINE_BREAKS, checks=(no_duplicate_keys,))
# Reads all that it can, for agents whose parser is not known.
LENIENT = Dialect(ordinary=OLD_LINE_BREAKS, merges=True)
GO_YAML = Dialect(checks=(no_duplicates_of(),), merges=True)
