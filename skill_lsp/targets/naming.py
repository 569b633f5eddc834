"""Where an agent's own files can name a skill: its settings, its subagents and its tool rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Literal

from skill_lsp.document.json.reader import json_in
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.text.edits import Span
from skill_lsp.text.lists import split_items
from skill_lsp.text.records import NamedTuple

# rule: in a tool rule. preload: among a subagent's skills. setting: in a setting, or in a skill's field.
NameRole = Literal["rule", "preload", "setting"]


class SkillName(NamedTuple):
    """Text that the agent reads as a skill's name, whether or not there is such a skill."""

    span: Span
    role: NameRole


class NamingFile(NamedTuple):
    """A file that the agent reads, which is not a skill and need not exist."""

    path: str
    names_in: Callable[[Document], Iterable[SkillName]] = lambda document: ()


class Naming:
    """A setting is given by its keys, with dots between them. It is a list of names, or a map from them."""

    def __init__(
        self,
        *,
        instructions: tuple[str, ...] = (),
        project_settings: Mapping[str, str] = {},
        user_settings: Mapping[str, str] = {},
        fields: tuple[str, ...] = (),
    ) -> None:
        """`instructions` are files in the project that the model reads, and `fields` are a skill's."""
        self._instructions = instructions
        self._project_settings = project_settings
        self._user_settings = user_settings
        self._fields = fields

    def files(
        self, env: Environment, plugin: Plugin | None, user_path: Callable[[str], str | None]
    ) -> Iterator[NamingFile]:
        """Those that can name a skill of this project or plugin. `user_path` is the target's."""
        for folder in env.ancestors():
            yield from (NamingFile(f"{folder}/{name}") for name in self._instructions)
            for name, keys in self._project_settings.items():
                yield NamingFile(f"{folder}/{name}", partial(self.in_settings, keys=keys))
        for name, keys in self._user_settings.items():
            if path := user_path(name):
                yield NamingFile(path, partial(self.in_settings, keys=keys))

    def in_rules(self, text: str, within: Span) -> Iterator[SkillName]:
        """In any tool rules that are written in this part of a text."""
        return iter(())

    def in_frontmatter(self, header: Header) -> Iterator[SkillName]:
        """In a skill's own fields."""
        yield from self.in_rules_of(header)
        for name in self._fields:
            yield from listed_names(header, name, "setting")

    def in_settings(self, document: Document, keys: str) -> Iterator[SkillName]:
        if document.path.endswith(".toml"):
            yield from _in_toml(document.text, keys)
        elif header := _settings_tree(document):
            yield from self.in_rules_of(header)
            yield from listed_names(header, keys, "setting")

    def in_rules_of(self, header: Header) -> Iterator[SkillName]:
        text = header.excerpt.text
        for name in self.in_rules(text, Span(0, len(text))):
            yield name._replace(span=header.excerpt.locate(*name.span))


def listed_names(header: Header, keys: str, role: NameRole) -> Iterator[SkillName]:
    """A list's items, a map's keys, or the words of a string."""
    if pair := header.find(keys.split(".")):
        value = pair[1]
        nodes = {"list": value.children, "map": value.children[::2], "scalar": [value]}[value.kind]
        for node in nodes:
            for offset, name in split_items(node.text, "words"):
                yield SkillName(header.span_within(node, name, offset), role)


def _settings_tree(document: Document) -> Header | None:
    if not document.path.endswith((".yaml", ".yml")):
        return json_in(document).header
    root = document.yaml.parse(document.text, None)
    excerpt = document.excerpt(Span(0, len(document.text)))
    return Header(excerpt, root) if isinstance(root, Node) else None


def _in_toml(text: str, keys: str) -> Iterator[SkillName]:
    """Python's TOML parser gives no positions, so this reads only a key under its table's own heading."""
    table, _, key = keys.rpartition(".")
    for section in re.finditer(rf"(?ms)^\[\[?{re.escape(table)}\].*?(?=^\[|\Z)", text):
        for value in re.compile(rf"(?m)^ *{key} *= *(\[[^\]]*|[^#\n]*)").finditer(text, *section.span()):
            for name in re.compile(r"""["']([^"'\n]+)["']""").finditer(text, *value.span(1)):
                yield SkillName(Span(*name.span(1)), "setting")
