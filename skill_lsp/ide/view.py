"""One skill as the features see it. Each part is worked out when first asked for."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.files.paths import is_within
from skill_lsp.ide.mentions import Directory
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.resolver.preview import TargetResult, assignments_for_all, result_for
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment, SkillFile
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.wording import series

_MARKDOWN = (".md", ".markdown", ".mdx")


class SkillView:
    """`document` is the skill's own text or, in a search, one of the Markdown files in its folder."""

    def __init__(self, views: "Views", snapshot: Snapshot, file: SkillFile, document: Document) -> None:
        self.views = views
        self.snapshot = snapshot
        self.file = file
        self.document = document
        self.assignments = snapshot.checker.assignments(file.real)

    @property
    def is_reference(self) -> bool:
        return self.snapshot.disk.real(self.document.path) != self.file.real

    @property
    def targets(self) -> list[Target]:
        return [assignment.target for assignment in self.assignments]

    @property
    def is_for_any_agent(self) -> bool:
        return any(target.is_specification for target in self.targets)

    @property
    def possible_targets(self) -> list[Target]:
        """Those that were chosen, and for a skill that is written for any agent, the rest after them."""
        return list(dict.fromkeys([*self.targets, *(TARGETS.values() if self.is_for_any_agent else ())]))

    @cached_property
    def chosen(self) -> list[TargetResult]:
        return [
            result_for(
                assignment,
                self.document,
                self.snapshot.checker.cross_checks[assignment.skill_set].entries.get(self.file.real),
            )
            for assignment in self.assignments
        ]

    @cached_property
    def others(self) -> list[TargetResult]:
        """With each target that was not chosen, as if the skill were installed there by itself."""
        assignments = assignments_for_all(self.snapshot.workspace, self.file)
        return [
            result_for(assignment, self.document)
            for assignment in assignments
            if assignment.target not in self.targets
        ]

    @property
    def possible(self) -> Iterator[TargetResult]:
        """With each of `possible_targets`."""
        yield from self.chosen
        yield from self.others if self.is_for_any_agent else ()

    @cached_property
    def commands(self) -> list[str]:
        """What calls the skill in its targets or, if it is for any agent, in the most agents."""
        if own := [command for one in self.chosen if (command := one.command)]:
            return list(dict.fromkeys(own))
        others = self.others if self.is_for_any_agent else []
        return [
            command for command, _ in Counter(one.command for one in others if one.command).most_common(1)
        ]

    @cached_property
    def expanders(self) -> list[TargetResult]:
        """Those that find placeholders or inline shell in the body, the most telling first."""
        others = [one for one in self.others if one.skill.tokens] if self.is_for_any_agent else []
        others.sort(key=lambda one: (one.command is None, -len(one.skill.tokens)))
        found = [one for one in self.chosen if one.skill.tokens] + others
        return sorted(found, key=lambda one: one.entry.status == "rejected")

    @cached_property
    def tokens_by_start(self) -> dict[int, tuple[Token, TargetResult]]:
        """Each with the first of the expanders that has one there."""
        return {token.span.start: (token, one) for one in self.expanders[::-1] for token in one.skill.tokens}

    @cached_property
    def tokens(self) -> list[tuple[Token, TargetResult]]:
        """In the order of the text."""
        return [self.tokens_by_start[start] for start in sorted(self.tokens_by_start)]

    def with_text(self, text: str) -> "SkillView":
        return SkillView(self.views, self.snapshot, self.file, Document(self.document.path, text))

    @cached_property
    def directories(self) -> list[Directory]:
        """The skills beside this one, for each chosen target."""
        return [self.views.directory(self.snapshot, assignment) for assignment in self.assignments]

    def texts_holding(self, words: Collection[str]) -> Iterator["SkillView"]:
        """The skills of the workspace, and their reference files, that have any of the words."""
        for file, path in _texts(self.snapshot):
            document = self.document if path == self.file.path else self.snapshot.disk.read(path)
            if any(word in document.text for word in words):
                yield SkillView(self.views, self.snapshot, file, document)


def own_folder(file: SkillFile) -> str | None:
    """None for a flat file, and if the folder is more than the skill's: a repository or a root."""
    candidate = file.assignments[0].candidate
    is_shared = candidate.is_flat or len(candidate.parts) <= 1
    return None if is_shared or is_within(file.context.project, candidate.folder) else candidate.folder


def _texts(snapshot: Snapshot) -> Iterator[tuple[SkillFile, str]]:
    """Each real file once, with the skill that it belongs to."""
    skills = [file for real, file in snapshot.checker.files.items() if snapshot.checker.is_skill(real)]
    seen = {file.real for file in skills}
    for file in skills:
        yield file, file.path
        if own_folder(file):
            for path in Package(file.assignments[0].candidate, snapshot.disk).resources:
                if path.lower().endswith(_MARKDOWN) and (real := snapshot.disk.real(path)) not in seen:
                    seen.add(real)
                    yield file, path


def grouped(
    results: Iterable[TargetResult], say: Callable[[TargetResult], str | None]
) -> list[tuple[str, str]]:
    """The targets of which the same is said, and that. One of which nothing is said is left out."""
    groups: dict[str, list[str]] = {}
    for one in results:
        if said := say(one):
            groups.setdefault(said, []).append(one.assignment.target.title)
    return [(series(titles), said) for said, titles in groups.items()]


class Views:
    """Keeps the last view, since an editor asks several things after each edit."""

    def __init__(self) -> None:
        self._last: tuple[str, SkillView] | None = None
        self._snapshot: Snapshot | None = None
        self._directories: dict[SkillSet, Directory] = {}

    def clear(self) -> None:
        self._last = None

    def get(self, snapshot: Snapshot, path: str) -> SkillView | None:
        if snapshot is not self._snapshot:
            self._snapshot, self._last, self._directories = snapshot, None, {}
        if self._last is None or self._last[0] != path:
            real = snapshot.disk.real(path)
            if not snapshot.checker.is_skill(real):
                return None
            self._last = (
                path,
                SkillView(self, snapshot, snapshot.checker.files[real], snapshot.disk.read(path)),
            )
        return self._last[1]

    def directory(self, snapshot: Snapshot, assignment: Assignment) -> Directory:
        entries, known = (
            snapshot.checker.cross_checks[assignment.skill_set].all_entries(),
            self._directories.get(assignment.skill_set),
        )
        if known is None or known.entries is not entries:
            known = self._directories[assignment.skill_set] = Directory(assignment.target, entries)
        return known
