"""Finds every reference to one skill: in the skills, in its agents' own files, and in its project."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import any_of
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import common_folder, home_folder, is_within, name_of
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.references.directory import (
    SIGILS,
    Directory,
    all_spellings,
    short_names,
    skill_called,
)
from skill_lsp.resolver.references.in_file import declared_in_skill, name_span, references_in
from skill_lsp.resolver.references.paths import find_paths
from skill_lsp.resolver.references.project_files import files_in, holds_any
from skill_lsp.resolver.references.prose import Verdict, is_distinctive
from skill_lsp.resolver.references.reference import SkillReference
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import MARKDOWN_SUFFIXES, Plugin
from skill_lsp.targets.naming import NamingFile, SkillName
from skill_lsp.targets.registry import COMPANIONS, audience_of
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

MAX_PROJECT_FILES = 20_000
# Longer than any plugin's prefix, or the arguments in a tool rule.
_MAX_SPELLING = 200
_INSTALLED = {"project", "user"}
# What these say of the past stays true after a rename.
_HISTORY = r"(?i)change-?log|changes\b|history\b|release[-_]?notes|news\b"


class FileReferences(NamedTuple):
    document: Document
    references: list[SkillReference]
    # The skill that the file is, or belongs to.
    owner: SkillFile | None


def own_folder(file: SkillFile) -> str | None:
    """None for a flat file, and for a skill whose folder is also a repository or a skills root."""
    candidate = file.assignments[0].candidate
    is_shared = candidate.is_flat or len(candidate.parts) <= 1
    return None if is_shared or is_within(file.context.project, candidate.folder) else candidate.folder


def own_path(file: SkillFile) -> str | None:
    """The folder or the flat file that has the skill's name."""
    candidate = file.assignments[0].candidate
    return candidate.path if candidate.is_flat else own_folder(file)


class ReferenceSearch:
    """`skills` are all of the workspace's, by real path. `directories_of` gives those beside one of them."""

    def __init__(
        self,
        skill: SkillFile,
        skills: Mapping[str, SkillFile],
        directories_of: Callable[[SkillFile], list[Directory]],
        layout: Layout,
    ) -> None:
        self._skill, self._skills, self._directories_of, self._layout = skill, skills, directories_of, layout
        # The layout's disk may watch all that it is asked about, so only the files that matter go through it.
        self._disk = Disk()
        self._disk.access = layout.disk.access
        self._directories = directories_of(skill)
        entries = [(one.entries[skill.real], one) for one in self._directories if skill.real in one.entries]
        self._spellings = {word for entry, one in entries for word in all_spellings(entry, one.sigils)}
        self._names = {name for entry, _ in entries for name in short_names(entry)}
        # Any text that refers to the skill holds one of these.
        self.words = self._names | {re.split("[/$@:]", word)[-1] for word in self._spellings} - {""}
        self._plugins = Package(skill.candidates, self._disk).plugins
        self._plugin_names = _plugin_names(skill)
        self._scopes = {candidate.root.scope for candidate in skill.candidates}
        readers = (reader for one in self._directories for reader in audience_of(one.target))
        self._agent_files = {file.path: file for file in self._files_of(readers)}
        installed = (one.target for one in skill.assignments if one.candidate.root.scope in _INSTALLED)
        # In these, a name means this skill even if another agent has one of the same name.
        self._own_agents_files = {file.path for file in self._files_of(installed)}
        self._namesakes: list[SkillFile] = []
        # The project has more files than were searched.
        self.is_cut_short = False

    def run(self, unsaved: Collection[str] = ()) -> list[FileReferences]:
        """Each file that may hold one of `words`. `unsaved` are the real paths of those in an editor."""
        wanted = [word.encode(errors="replace") for word in self.words]
        owners = {
            path: owner
            for real, (path, owner) in self._files().items()
            if real in unsaved or holds_any(path, wanted, self._disk)
        }
        documents = {path: self._layout.disk.read(path) for path in owners}
        self._namesakes = [
            other
            for other in self._skills.values()
            if other.real != self._skill.real and self._is_namesake(other, documents.get(other.path))
        ]
        return [
            FileReferences(documents[path], self._in_file(documents[path], owner), owner)
            for path, owner in owners.items()
        ]

    def _files(self) -> dict[str, tuple[str, SkillFile | None]]:
        """By real path, each file's path and the skill that it belongs to."""
        files: list[tuple[str, SkillFile | None]] = [(one.path, one) for one in self._skills.values()]
        for one in filter(own_folder, self._skills.values()):
            files += [(path, one) for path in Package(one.candidates, self._disk).resources]
        files += [(path, None) for path in self._agent_files]
        project = self._skill.context.project
        if not is_within(home_folder(), project):
            paths = list(islice(files_in(project, self._disk), MAX_PROJECT_FILES + 1))
            self.is_cut_short = len(paths) > MAX_PROJECT_FILES
            files += [(path, None) for path in paths]
        by_real: dict[str, tuple[str, SkillFile | None]] = {}
        for path, owner in files:
            by_real.setdefault(self._disk.real(path), (path, owner))
        return by_real

    def _files_of(self, targets: Iterable[Target]) -> Iterator[NamingFile]:
        projects = {self._skill.context.project}
        projects |= {assignment.skill_set.env.project for assignment in self._skill.assignments}
        plugins: list[Plugin | None] = [*self._plugins] or [None]
        for target, project, plugin in product(dict.fromkeys(targets), sorted(projects), plugins):
            env = self._layout.environment(project)
            env.disk = self._disk
            yield from target.naming.files(env, plugin, partial(target.user_path, env))

    def _is_namesake(self, other: SkillFile, document: Document | None) -> bool:
        declared = span.of(document.text) if document and (span := name_span(document)) else None
        return declared in self._names or other.candidates[0].default_name in self._names

    def _in_file(self, document: Document, owner: SkillFile | None) -> list[SkillReference]:
        nearness = self._nearness_at(document.path)
        found: dict[int, SkillReference] = {}
        if self._scopes == {"loose"} and nearness != "no":
            found |= {one.span.end: one for one in self._with_unknown_prefix(document.text)}
        found |= {one.span.end: one for one in self._names_in(document, owner, nearness)}
        if path := own_path(self._skill):
            bases = [owner.candidates[0].folder] if owner else []
            bases += [plugin.folder for plugin in self._plugins]
            for one in find_paths(document, path, self._skill.context.project, bases, if_likely=nearness):
                if one.span.end not in found or not found[one.span.end].is_certain:
                    found[one.span.end] = one
                # In `[name](../name/SKILL.md)`, the text is as certain as the path.
                label = _link_text_before(document.text, one.span) if one.is_certain else None
                if label and label.of(document.text) in self._spellings:
                    known = found.get(label.end, SkillReference(label, "mention"))
                    found[label.end] = known._replace(is_certain=True)
        references = sorted(found.values())
        is_users = not is_within(document.path, self._skill.context.project) and "user" not in self._scopes
        # A file of the user's own also serves other projects, which may have a skill of this name.
        if is_users or (owner is None and re.match(_HISTORY, name_of(document.path))):
            return [one._replace(is_certain=False) for one in references]
        return references

    def _nearness_at(self, path: str, *, has_prefix: bool = False) -> Verdict:
        """Whether this skill is the nearest of its name to a file. A prefix rules out other plugins'."""
        rivals = [one for one in self._namesakes if not has_prefix or self._plugin_names & _plugin_names(one)]
        own = len(common_folder([path, self._skill.path]))
        rival = max((len(common_folder([path, one.path])) for one in rivals), default=-1)
        return "certain" if own > rival else "doubtful" if own == rival else "no"

    def _names_in(
        self, document: Document, owner: SkillFile | None, nearness: Verdict
    ) -> Iterator[SkillReference]:
        agent_file = self._agent_files.get(document.path)
        beside = self._directories_of(owner) if owner else []
        targets = [one.target for one in beside or self._directories]
        declared: list[SkillName] = []
        if owner and owner.path == document.path:
            declared = declared_in_skill(document, targets)
        elif agent_file:
            declared = list(agent_file.names_in(document))
        if agent_file and (nearness == "certain" or document.path in self._own_agents_files):
            beside = beside or self._directories
        is_spelling = self._spellings.__contains__
        for part in self._parts_with_words(document.text):
            for one in references_in(document, targets, declared, is_spelling, part):
                word = one.span.of(document.text)
                # `name:*` stands for all of a plugin, which often has a skill of its own name.
                if word.lstrip(SIGILS) in self._plugin_names and document.text.startswith(":*", one.span.end):
                    continue
                seen = skill_called(word, beside)
                if seen and seen.candidate.real == self._skill.real:
                    yield self._from_same_catalog(one, document, owner)
                # A skill that does not see one of the project's own cannot be calling it.
                elif not seen and not (owner and self._scopes <= _INSTALLED):
                    yield from self._from_outside(one, document)

    def _parts_with_words(self, text: str) -> list[Span]:
        """A generated index may be megabytes long, and name the skill once."""
        parts: list[Span] = []
        for word in re.finditer(any_of(self.words), text):
            start, end = max(word.start() - _MAX_SPELLING, 0), min(word.end() + _MAX_SPELLING, len(text))
            parts.append(Span(parts.pop().start if parts and parts[-1].end >= start else start, end))
        return parts

    def _from_same_catalog(
        self, one: SkillReference, document: Document, owner: SkillFile | None
    ) -> SkillReference:
        """A call in a companion file is certain: the file is data, but the agent reads it."""
        is_companion = owner is not None and document.path.endswith(COMPANIONS)
        return one._replace(is_certain=True) if is_companion and one.kind == "call" else one

    def _from_outside(self, one: SkillReference, document: Document) -> Iterator[SkillReference]:
        """In a file that has no catalog with the skill in it, such as a README or another plugin's skill."""
        word = one.span.of(document.text)
        nearness = self._nearness_at(document.path, has_prefix=":" in word)
        is_plugins_name = word in self._plugin_names and not document.path.lower().endswith(MARKDOWN_SUFFIXES)
        if nearness == "no" or (is_plugins_name and not one.is_certain):
            return
        if is_distinctive(word) and nearness == "certain":
            yield one
        elif is_distinctive(word) or one.is_certain:
            yield one._replace(is_certain=False)

    def _with_unknown_prefix(self, text: str) -> Iterator[SkillReference]:
        """`plugin:name`, for a skill that may be published in a plugin which is put together elsewhere."""
        names = any_of(filter(is_distinctive, self._names))
        for name in re.finditer(rf"(?<=\w:)(?:{names})(?![\w:/-])", text):
            yield SkillReference(Span(*name.span()), "mention", is_certain=False)


def _plugin_names(skill: SkillFile) -> set[str]:
    return {candidate.root.plugin.name for candidate in skill.candidates if candidate.root.plugin}


def _link_text_before(text: str, path: Span) -> Span | None:
    """The text of the Markdown link whose destination has this part of a path."""
    link = re.compile(r"\[[`*]*([^\s`*\[\]]+)[`*]*\]\([^\s()]*\Z")
    match = link.search(text, max(path.start - 2 * _MAX_SPELLING, 0), path.start)
    return Span(*match.span(1)) if match else None
