"""Agents' config files and manifests, each read and parsed once."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from skill_lsp.document.json.reader import WITH_COMMENTS, JsonDialect, JsonReader, json_in
from skill_lsp.document.source import Document
from skill_lsp.document.yaml import tree
from skill_lsp.document.yaml.scalars import CORE, plain_value
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_network_path, name_of
from skill_lsp.text.edits import Excerpt, Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.lines import BOM, line_around

# Reads a config file as one agent does. Raises ValueError.
ConfigParser = Callable[[Document], dict[str, Any]]

_PASTED = {
    "```": "a Markdown code fence was pasted in with it",
    "\xa0": "the line has a no-break space (U+00A0)",
    "\r": "the lines end in a lone carriage return",
}


class BadConfig(ValueError):
    """Why an agent takes nothing from a config file."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.cause)
        self.fault = fault

    @classmethod
    def at(cls, span: Span, cause: str, remedy: str) -> "BadConfig":
        return cls(FaultKind.MALFORMED_AGENT_CONFIG.at(span, cause, remedy))


class ConfigFiles:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._documents: dict[tuple[str, str], Document] = {}
        self._drafts: Mapping[str, Document] = {}
        self._results: dict[tuple[str, ConfigParser], dict[str, Any] | Fault] = {}
        # All that have been asked for, whether they exist or not.
        self.paths: set[str] = set()
        # How many times an environment has found that it cannot use one.
        self.faults_met = 0

    def with_drafts(self, drafts: Mapping[str, Document]) -> "ConfigFiles":
        """The same files, with other texts for some real paths."""
        drafted = ConfigFiles(self._disk)
        drafted._documents, drafted._drafts = self._documents, drafts
        return drafted

    def faults_in(self, path: str, document: Document) -> list[Fault]:
        """Why those who have failed to read a file would take nothing from this text of it."""
        failed = [
            parse
            for (other, parse), found in self._results.items()
            if other == path and isinstance(found, Fault)
        ]
        results = (_parsed(document, parse, is_users_own=True) for parse in failed)
        return [result for result in results if isinstance(result, Fault)]

    def document(self, path: str) -> Document:
        """Links to one file share a document, if they give it the same name."""
        self.paths.add(path)
        key = (self._disk.real(path) if self._disk.may_read(path) else path, name_of(path))
        if key[0] in self._drafts:
            return self._drafts[key[0]]
        if key not in self._documents:
            self._documents[key] = self._disk.read(path)
        return self._documents[key]

    def read(self, path: str, parse: ConfigParser, *, is_users_own: bool) -> dict[str, Any] | Fault:
        if (path, parse) not in self._results:
            self.paths.add(path)
            self._disk.depend_on(path)
            self._results[path, parse] = (
                _parsed(self.document(path), parse, is_users_own=is_users_own)
                if self._disk.exists(path)
                else {}
            )
        return self._results[path, parse]


def _parsed(document: Document, parse: ConfigParser, *, is_users_own: bool) -> dict[str, Any] | Fault:
    if document.unreadable:
        return document.unreadable
    try:
        config = document.derived(parse)
        return config if is_users_own or os.name != "nt" else _without_network_paths(config)
    except BadConfig as error:
        return error.fault
    except (ValueError, RecursionError) as error:
        return BadConfig.at(FILE_START, f"This file cannot be parsed ({error})", "Fix it.").fault


def parse_by_suffix(document: Document) -> dict[str, Any]:
    """TOML, YAML, or else JSON with comments."""
    if document.path.endswith(".toml"):
        return parse_toml(document)
    if document.path.endswith((".yaml", ".yml")):
        return _parse_yaml(document)
    return json_object(json_in(document), WITH_COMMENTS)


def json_object(reader: JsonReader, dialect: JsonDialect) -> dict[str, Any]:
    """Raises BadConfig."""
    if faults := reader.faults(dialect):
        raise BadConfig(faults[0])
    return _require_map(reader.value)


def parse_toml(document: Document, loads: Callable[[str], dict[str, Any]] | None = None) -> dict[str, Any]:
    """`loads` is a parser to use in place of `tomllib`. Raises BadConfig."""
    if fault := document.undecodable:
        raise BadConfig.at(fault.span, fault.cause, fault.remedy)
    if loads is None:
        import tomllib

        loads = tomllib.loads
    try:
        return loads(document.text.removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = document.lines.line_span(int(place[1]) - 1) if place else FILE_START
        reason = str(error)[: place.start()] if place else str(error)
        raise _not_valid("TOML", document, line, reason) from None


def _parse_yaml(document: Document) -> dict[str, Any]:
    text = document.text.removeprefix(BOM)
    root = tree.parse(text)
    if not isinstance(root, tree.ParseError):
        return _require_map(plain_value(root, CORE) or {})
    if root.problem in (tree.TOO_LONG, tree.TOO_DEEP, tree.TOO_LARGE):
        from skill_lsp.document.yaml.diagnose import diagnose

        raise BadConfig(diagnose(document.yaml, Excerpt(text)).faults[0]._replace(span=FILE_START))
    if fault := document.undecodable:
        raise BadConfig.at(fault.span, fault.cause, fault.remedy)
    # Where a key lacks its colon, the parser notices only on a later line.
    offset = root.context_offset if "simple key" in root.context else root.offset
    line = line_around(document.text, offset + len(document.text) - len(text))
    is_indented_by_tab = line.of(document.text).lstrip(" ").startswith("\t")
    raise _not_valid("YAML", document, line, "a tab indents the line" if is_indented_by_tab else root.problem)


def _not_valid(language: str, document: Document, line: Span, reason: str) -> BadConfig:
    """What is hard to see in the line explains more than the parser's own reason."""
    if odd := re.search(r"```|[\xa0“”‘’]|\r(?!\n)", document.text[line.start : line.end + 2]):
        reason = _PASTED.get(odd[0], "the quotes are curly ones")
    return BadConfig.at(line, f"This is not valid {language}: {reason}", "Fix it.")


def _require_map(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadConfig.at(FILE_START, "This file cannot be parsed (it holds no keys and values)", "Fix it.")
    return value


def _without_network_paths(value: Any) -> Any:
    """Opening someone else's project must not make Windows log in to a machine that it names."""
    if isinstance(value, dict):
        return {key: _without_network_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_network_paths(item) for item in value]
    return "" if isinstance(value, str) and is_network_path(value) else value
