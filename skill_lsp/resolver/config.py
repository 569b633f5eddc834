"""skill-lsp's own configuration: `skill-lsp.toml`, or `[tool.skill-lsp]` in pyproject.toml."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined, parent
from skill_lsp.targets.config_files import BadConfig, parse_toml
from skill_lsp.targets.environment import setting, strings
from skill_lsp.targets.registry import targets_named
from skill_lsp.targets.schema import read_schema
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean, series

if TYPE_CHECKING:
    from skill_lsp.files.ignore_patterns import PatternGroups

PYPROJECT = "pyproject.toml"
CONFIG_FILES = ("skill-lsp.toml", PYPROJECT)
_TYPE_WORDS = {"array": "a list", "string": "text in quotes", "object": "a table"}


class ConfigError(Exception):
    def __init__(self, document: Document, message: str, span: Span = FILE_START) -> None:
        super().__init__(message)
        self.path = document.path
        cause, _, remedy = message.partition(". ")
        self.fault = FaultKind.INVALID_CONFIG.at(span, cause.removesuffix("."), remedy)
        self.line = document.lines.position(span.start)[0] + 1


class FileSettings(NamedTuple):
    """What the configuration says for one file."""

    targets: tuple[Target, ...] = ()
    allowed_fields: frozenset[str] = frozenset()
    levels: Mapping[str, str] = {}

    def changed_by(self, table: dict[str, Any]) -> "FileSettings":
        return FileSettings(
            tuple(targets_named(table["targets"])) if "targets" in table else self.targets,
            self.allowed_fields | set(table.get("allowed-fields", ())),
            {**self.levels, **table.get("rules", {})},
        )


class Config:
    """With no document, the defaults. A bad file also gives the defaults, and its `error`."""

    def __init__(self, document: Document | None = None, table: dict[str, Any] | None = None) -> None:
        self.document = document
        self.folder = parent(document.path) if document else ""
        self.table = table or {}
        self.error: ConfigError | None = None
        self.settings = FileSettings().changed_by(self.table)
        self.baseline = joined(self.folder, self.table["baseline"]) if "baseline" in self.table else None
        self.models = strings(self.table, "model")

    def switch_on(self, rules: Iterable[str]) -> None:
        """For all files but those whose overrides switch them off. A level that is set stays."""
        levels = self.settings.levels
        switched = {rule: "on" for rule in rules if levels.get(rule, "off") == "off"}
        self.settings = self.settings._replace(levels={**levels, **switched})

    def excludes(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        return "exclude" in self.table and bool(self._matching(self._excluded, path))

    def settings_for(self, *paths: str) -> FileSettings:
        """With the overrides that match any of the paths, such as a skill's and that of a script of it."""
        settings = self.settings
        if overrides := self.table.get("overrides"):
            for index in sorted(
                {index for path in paths for index in self._matching(self._overridden, path)}
            ):
                settings = settings.changed_by(overrides[index])
        return settings

    def fail(self, word: str, message: str) -> None:
        """Record a fault at the place where `word` is written."""
        assert self.document is not None
        self.error = ConfigError(self.document, message, _find(self.document.text, word))

    @property
    def rule_names(self) -> list[str]:
        return [
            name
            for table in [self.table, *self.table.get("overrides", ())]
            for name in table.get("rules", ())
        ]

    @cached_property
    def _excluded(self) -> "PatternGroups":
        return _pattern_groups([self.table["exclude"]])

    @cached_property
    def _overridden(self) -> "PatternGroups":
        return _pattern_groups(override["paths"] for override in self.table["overrides"])

    def _matching(self, groups: "PatternGroups", path: str) -> set[int]:
        return groups.matching(path[len(self.folder) + 1 :]) if is_within(path, self.folder) else set()


def _pattern_groups(groups: Iterable[list[str]]) -> "PatternGroups":
    from skill_lsp.files.ignore_patterns import PatternGroups

    return PatternGroups(groups)


def read_config(path: str, disk: Disk) -> Config | None:
    """None for a pyproject.toml that does not configure skill-lsp."""
    document = disk.read(path)
    is_shared = path.endswith("/" + PYPROJECT)
    if is_shared and not mentions_our_table(document):
        return None
    try:
        table = _parse(document)
        table = setting(table, "tool", "skill-lsp") if is_shared else table
        if table is None:
            return None
        _validate(document, table)
        config = Config(document, table)
        if config.baseline and not disk.access.stays_in_project(config.folder, disk.real(config.baseline)):
            message = "`baseline` leads out of the project. To keep a baseline elsewhere, pass --baseline."
            raise ConfigError(document, message, _find(document.text, "baseline"))
        return config
    except ConfigError as error:
        config = Config(document)
        config.error = error
        return config


def mentions_our_table(pyproject: Document) -> bool:
    # Without its zero bytes, UTF-16 is readable enough to tell whose mistake the encoding is.
    text = pyproject.text.replace("\0", "").replace("\r", "\n")
    return re.search(r"""(?m)^[\ufeff\ufffd \t]*(?:\[+ *)?(?:tool\.)?["']?skill-lsp\b""", text) is not None


def _parse(document: Document) -> dict[str, Any]:
    if fault := document.unreadable or document.undecodable:
        raise ConfigError(document, f"{fault.cause}. {fault.remedy}", fault.span)
    try:
        return parse_toml(document)
    except BadConfig as error:
        raise ConfigError(document, f"{error.fault.cause}.", error.fault.span) from None


def _validate(document: Document, table: Any) -> None:
    from skill_lsp.targets.validation import first_error

    if error := first_error(read_schema("config.json"), table):
        word, message = _describe_error(error)
        raise ConfigError(document, message, _find(document.text, word))
    for section in [table, *table.get("overrides", ())]:
        for word in section.get("targets", ()):
            try:
                targets_named([word])
            except ValueError as unknown:
                raise ConfigError(document, str(unknown), _find(document.text, word)) from None


def _describe_error(error: Any) -> tuple[str, str]:
    """The word to point at, and the message."""
    key = next((step for step in reversed(error.absolute_path) if isinstance(step, str)), "skill-lsp")
    if error.validator == "additionalProperties":
        known = list(error.schema["properties"])
        unknown = next(name for name in error.instance if name not in known)
        meant = near_miss(unknown, known)
        hint = did_you_mean(meant) if meant else f"The settings here are {series(map(code, known))}."
        return unknown, f"{code(unknown)} is not a setting. {hint}"
    if error.validator == "enum":
        return key, f"{code(key)} must be {series(map(code, error.validator_value), 'or')}, in quotes."
    if error.validator == "required":
        return key, f"Each entry of `{key}` needs {series(map(code, error.validator_value))}."
    subject = (
        f"Each item of {code(key)}"
        if isinstance(next(reversed(error.absolute_path), None), int)
        else code(key)
    )
    kinds = [error.validator_value] if isinstance(error.validator_value, str) else error.validator_value
    return key, f"{subject} must be {series((_TYPE_WORDS[kind] for kind in kinds), 'or')}."


def _find(text: str, word: str) -> Span:
    section = max(text.find("tool.skill-lsp"), 0)
    found = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(word)})(?![\w-])").search(text, section)
    return Span(*found.span(1)) if found else FILE_START
