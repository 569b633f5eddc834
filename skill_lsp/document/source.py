"""One file's text, and what has been computed from it so far."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from stringzilla import Str

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences, Split
from skill_lsp.document.shared_header import SharedHeader, shared_header
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.reader import OLD_LINE_BREAKS, YamlReader
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Excerpt, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.lines import LineIndex
from skill_lsp.text.masking import KNOWN_SECRETS
from skill_lsp.text.secrets import find_secrets

T = TypeVar("T")


class Document:
    """The text keeps its BOM and line ends, since agents treat those differently."""

    def __init__(
        self, path: str, text: str, *, unreadable: Fault | None = None, utf8: bytes | None = None
    ) -> None:
        self.path = path
        self.text = text
        self.utf8 = text.encode(errors="replace") if utf8 is None else utf8
        self.haystack = Str(self.utf8)
        self.secrets = find_secrets(text, self.haystack)
        if self.secrets:
            KNOWN_SECRETS.add(secret.value for secret in self.secrets)
        # Why there is no text.
        self.unreadable = unreadable
        # The first bytes that are not UTF-8. The text has U+FFFD in place of any such.
        self.undecodable: Fault | None = None
        # Kept only if they are not UTF-8.
        self.data: bytes | None = None
        self.yaml = YamlReader(text)
        self._excerpts: dict[Span, Excerpt] = {}
        self._derived: dict[Callable[[Document], Any], Any] = {}
        self._splits: dict[Fences, Split | None] = {}

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> "Document":
        try:
            document = cls(path, data.decode(), utf8=data)
        except UnicodeDecodeError as error:
            document = cls(path, data.decode(errors="replace"))
            offset = len(data[: error.start].decode())
            cause = f"The file is not UTF-8 (byte 0x{data[error.start]:02X} here is not valid in it)"
            remedy = 'Save it as UTF-8; in VS Code, that is "Save with Encoding".'
            document.data = data
            document.undecodable = FaultKind.NOT_UTF8.at(Span(offset, offset + 1), cause, remedy)
        return document

    def split(self, fences: Fences) -> Split | None:
        if fences not in self._splits:
            self._splits[fences] = fences.split(self.text)
        return self._splits[fences]

    def derived(self, compute: "Callable[[Document], T]") -> T:
        """The result of a function of this document, computed once and then cached."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def excerpt(self, span: Span) -> Excerpt:
        if span not in self._excerpts:
            self._excerpts[span] = Excerpt(span.of(self.text), span.start)
        return self._excerpts[span]

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def body(self) -> Span:
        """What follows the frontmatter, as its author sees it."""
        split = self.split(OWN_LINES)
        return Span(split.body_start if split else 0, len(self.text))

    @cached_property
    def frontmatter(self) -> Header | None:
        """The frontmatter as its author meant it, with YAML errors fixed where they can be."""
        split = self.split(OWN_LINES)
        if split is None or self._valid_frontmatter:
            return self._valid_frontmatter
        from skill_lsp.document.yaml.diagnose import diagnose

        return diagnose(self.yaml, self.excerpt(split.header)).header

    def written(self, field: str) -> str | None:
        """A field's text as its author meant it, whatever an agent makes of it. None if it is missing."""
        pair = self.frontmatter and self.frontmatter.entries.get(field)
        return pair[1].text if pair else None

    @cached_property
    def shared_header(self) -> SharedHeader | None:
        header = self._valid_frontmatter
        return shared_header(header, self.text) if header else None

    @cached_property
    def _valid_frontmatter(self) -> Header | None:
        split = self.split(OWN_LINES)
        if split is None:
            return None
        excerpt = self.excerpt(split.header)
        tree = self.yaml.parse(excerpt.text, OLD_LINE_BREAKS)
        return self.yaml.header(excerpt, tree) if isinstance(tree, Node) else None
