"""Reads all of one skill or plugin, for what it can do and for risky content."""

from collections.abc import Iterable, Sequence
from itertools import islice

from skill_lsp.document.json.reader import STRICT, json_in
from skill_lsp.document.source import Document
from skill_lsp.files.disk import Unreadable, link_leaves_project
from skill_lsp.files.paths import name_of, shown
from skill_lsp.lint.active_rules import active_rules
from skill_lsp.lint.finding import Finding, FindingBuilder
from skill_lsp.lint.registry import RULES, Reported, reported
from skill_lsp.lint.resource_kinds import ResourceKind
from skill_lsp.lint.resources import check_resource
from skill_lsp.lint.rule import Resource, Subject
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.review.capabilities import unasked
from skill_lsp.review.capabilities.capability import CAPABILITY_KINDS, Capability
from skill_lsp.review.capabilities.reach import reach_of_program, reach_of_text
from skill_lsp.review.contents import Component, ComponentKind, Unread
from skill_lsp.review.file_types import COMPILED, binary_type, is_markdown, is_script
from skill_lsp.review.naming import written_name
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE
from skill_lsp.text.records import NamedTuple

_ONLY_RISKS = {rule.id: "off" for rule in RULES.values() if not rule.is_about_risk}
_BATCH_SIZE = 16


class Inventory(NamedTuple):
    name: str
    # A skill's file, or else the folder.
    path: str
    kind: ComponentKind
    capabilities: list[Capability]
    findings: list[Finding]
    unread: list[Unread]
    files_read: int


def inspect(workspace: Workspace, component: Component) -> Inventory:
    return inspect_all(workspace, [component])[0]


def inspect_all(
    workspace: Workspace, components: Sequence[Component], mapper: Mapper = map
) -> list[Inventory]:
    """One component can have most of a repository's files, so those are shared out first, in batches."""
    batches = [
        (component, component.files[start : start + _BATCH_SIZE])
        for component in components
        for start in range(0, len(component.files), _BATCH_SIZE)
    ]
    parts: dict[Component, list[Inventory]] = {component: [] for component in components}
    read = mapper(lambda batch: _Inspection(workspace, batch[0]).of_files(batch[1]), batches)
    for (component, _), part in zip(batches, read, strict=True):
        parts[component].append(part)
    return list(mapper(lambda one: _Inspection(workspace, one).of_whole(parts[one]), list(components)))


class _Inspection:
    def __init__(self, workspace: Workspace, component: Component) -> None:
        self._layout = workspace.layout
        self._disk = workspace.disk
        self._component = component
        self._name = name_of(component.folder)
        self._rules = active_rules(_ONLY_RISKS)
        file = component.skill or workspace.file_read_by(component.path, ())
        self._target = file.assignments[0].target if file.assignments else STANDARD
        self._subject = Subject(file, Document(component.path, ""), [])
        self._capabilities: list[Capability] = []
        self._findings: list[Finding] = []
        self._unread: list[Unread] = []
        self._files_read = 0

    def of_files(self, paths: Iterable[str]) -> Inventory:
        for path in paths:
            self._read_file(path)
        return self._inventory()

    def of_whole(self, parts: Iterable[Inventory]) -> Inventory:
        """`parts` are what `of_files` gave for the component's other files."""
        component = self._component
        self._unread += component.unread
        actions = self._read_skill() if component.skill else self._read_hooks()
        for part in parts:
            self._capabilities += part.capabilities
            self._findings += part.findings
            self._unread += part.unread
            self._files_read += part.files_read
        for path in component.links_out:
            fault = link_leaves_project(self._disk.real(path)).fault
            cause = fault.cause.replace("not one of the project's files", "outside what is audited")
            self._skip(path, "a link that leads out", fault._replace(cause=cause, remedy=""))
        self._capabilities += unasked.as_capabilities(actions)
        self._read_commands(actions)
        return self._inventory()

    def _inventory(self) -> Inventory:
        component = self._component
        capabilities = sorted(
            dict.fromkeys(self._capabilities),
            key=lambda one: (
                CAPABILITY_KINDS.index(one.kind),
                one.path != component.path,
                one.path,
                one.line,
            ),
        )
        findings = sorted(self._findings, key=lambda finding: (finding.path, finding.span))
        return Inventory(
            self._name, component.path, component.kind, capabilities, findings, self._unread, self._files_read
        )

    def _read_skill(self) -> list[unasked.Action]:
        file = self._subject.file
        document = self._disk.read(file.path)
        skills = unasked.load_for_all(file, document)
        self._name = written_name(file, document)
        if document.unreadable:
            self._skip(file.path, _reason(document.unreadable), document.unreadable)
            return []
        if "\0" in document.text:
            document = _as_text(file.path, document.data or document.utf8)
        self._subject = Subject(file, document, skills)
        self._files_read += 1
        for rule, check in self._rules.for_file(document).of_file.items():
            problems = islice(check.run(self._subject), MAX_FINDINGS_PER_FILE)
            self._report(document, [(rule, problem) for problem in problems])
        self._capabilities += reach_of_text(document)
        faults = (problem.fault for skill in skills for problem in skill.problems)
        if limit := next((fault for fault in faults if fault.kind is FaultKind.LIMIT_EXCEEDED), None):
            self._skip(file.path, "frontmatter that is past a limit", limit)
        return list(unasked.actions_of_skill(skills))

    def _read_hooks(self) -> list[unasked.Action]:
        folder = self._component.folder
        if self._component.kind == "plugin":
            names = (plugin.name for _, plugin in self._layout.publications.plugins_at(folder))
            self._name = next(filter(None, names), self._name)
        actions = list(unasked.actions_of_entries(folder, self._layout))
        for path in self._component.files_of_hooks:
            document = self._disk.read(path)
            if not document.unreadable and json_in(document).header is None:
                # The agent may well run the hooks in a file that is only past skill-lsp's limits.
                last = json_in(document).faults(STRICT)[-1]
                limit = last if last.kind is FaultKind.LIMIT_EXCEEDED else None
                self._skip(path, "JSON that cannot be parsed, so no hook in it is listed", limit)
            actions += unasked.actions_of_file(document)
        return actions

    def _read_file(self, path: str) -> None:
        relative = shown(path, self._component.folder)
        try:
            data = self._disk.read_bytes(path)
        except Unreadable as error:
            # Large data files are usual, but a script, hooks or Markdown could be padded to escape the audit.
            matters = is_script(relative, b"") or is_markdown(path) or path in self._component.files_of_hooks
            self._skip(path, _reason(error.fault), error.fault if matters else None)
            if is_script(relative, b""):
                self._capabilities.append(Capability("script", relative, path, 1))
            return
        binary = binary_type(relative, data)
        runs = binary == COMPILED if binary else is_script(relative, data)
        if runs:
            self._capabilities.append(Capability("script", relative, path, 1))
        if binary:
            self._unread.append(Unread(path, binary))
            return
        self._files_read += 1
        if not data:
            return
        document = _as_text(path, data)
        self._report(document, self._problems_in(document, "script" if runs else "reference"))
        if runs:
            self._capabilities += reach_of_program(document)
        elif is_markdown(path):
            self._capabilities += reach_of_text(document)

    def _problems_in(self, document: Document, kind: ResourceKind) -> list[Reported]:
        return check_resource(Resource(document, document.path, kind, self._subject), self._rules)

    def _read_commands(self, actions: list[unasked.Action]) -> None:
        """Each runs whatever the text around it says, so it is judged as a script of its own."""
        listed = {(one.path, one.kind, one.detail) for one in self._capabilities}
        found = {(finding.path, finding.rule, finding.line) for finding in self._findings}
        first = {(one.document.path, one.text): one for one in reversed(actions) if one.text}
        for (path, text), action in reversed(first.items()):
            document, span = action.document, action.span
            script = Document(path, f"#!/bin/sh\n{text}\n")
            for one in reach_of_program(script):
                if (path, one.kind, one.detail) not in listed:
                    listed.add((path, one.kind, one.detail))
                    self._capabilities.append(Capability.at(one.kind, one.detail, document, span.start))
            start, end = (document.lines.position(offset)[0] + 1 for offset in span)
            problems = [
                (rule, problem._replace(fault=problem.fault._replace(span=span)))
                for rule, problem in self._problems_in(script, "script")
                if found.isdisjoint((path, rule, line) for line in range(start, end + 1))
            ]
            self._report(document, problems)

    def _skip(self, path: str, reason: str, fault: Fault | None) -> None:
        self._unread.append(Unread(path, reason))
        if fault:
            document = self._subject.document if path == self._component.path else Document(path, "")
            self._report(document, reported([fault._replace(span=FILE_START).costing("alters")]))

    def _report(self, document: Document, problems: list[Reported]) -> None:
        if problems:
            builder = FindingBuilder(document, Config(), lambda _: document)
            builder.add(problems, self._target, document.path)
            # The files are someone else's, so no fix is offered.
            self._findings += [finding._replace(fix=None) for finding in builder.findings()]


def _as_text(path: str, data: bytes) -> Document:
    """A shell passes over zero bytes, and without them UTF-16 is readable too."""
    return Document.from_bytes(path, data.replace(b"\0", b""))


def _reason(fault: Fault) -> str:
    return fault.cause.removeprefix("The file is ").removeprefix("This is ").removeprefix("The file ")
