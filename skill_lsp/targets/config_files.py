"""Agents' config files and manifests, each read and parsed once."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from skill_lsp.document.json.reader import WITH_COMMENTS, JsonDialect, JsonReader, json_in
from skill_lsp.document.source import Document
from skill_lsp.document.yaml import tree
from skill_lsp.document.yaml.scalars import CORE, plain_value
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_network_path, name_of
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.lines import BOM

# Reads a config file as one agent does. Raises ValueError.
ConfigParser = Callable[[Document], dict[str, Any]]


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


def parse_toml(document: Document) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(document.text.removeprefix(BOM))


def _parse_yaml(document: Document) -> dict[str, Any]:
    text = document.text.removeprefix(BOM)
    root = tree.parse(text)
    if isinstance(root, tree.ParseError):
        line = text.count("\n", 0, root.offset) + 1
        raise ValueError(f"invalid YAML on line {line}")
    return _require_map(plain_value(root, CORE) or {})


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
