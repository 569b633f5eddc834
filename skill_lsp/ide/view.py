"""One skill as the features see it. Each part is worked out when first asked for."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.resolver.references.directory import Directory
from skill_lsp.resolver.references.search import own_folder
from skill_lsp.resolver.results import TargetResult
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import MARKDOWN_SUFFIXES
from skill_lsp.targets.registry import TARGETS, audience_of
from skill_lsp.targets.target import Target


class SkillView:
    """`document` is the skill's own text or, in a search, one of the Markdown files in its folder."""

    def __init__(self, views: "Views", file: SkillFile, document: Document) -> None:
        self.views = views
        self.snapshot = views.snapshot
        self.file = file
        self.document = document
        assignments = self.snapshot.checker.assignments(file.real)
        self.assignments = [assignment for assignment in assignments if assignment.is_chosen]
        self.also_judging = [assignment for assignment in assignments if not assignment.is_chosen]

    @property
    def targets(self) -> list[Target]:
        return [assignment.target for assignment in self.assignments]

    @property
    def is_for_any_agent(self) -> bool:
        return any(len(audience_of(target)) > 1 for target in self.targets)

    @property
    def possible_targets(self) -> list[Target]:
        """Those that were chosen, and for a skill that is written for any agent, the rest after them."""
        audience = (other for target in self.targets for other in audience_of(target))
        return list(dict.fromkeys([*self.targets, *audience]))

    @cached_property
    def chosen(self) -> list[TargetResult]:
        """What each chosen target makes of the skill."""
        return self._results_for(self.targets)

    @cached_property
    def judging(self) -> list[TargetResult]:
        return self._results_for(assignment.target for assignment in self.also_judging)

    @cached_property
    def rest(self) -> list[TargetResult]:
        """For the targets that do not check the file, although some may read it."""
        checking = {assignment.target for assignment in (*self.assignments, *self.also_judging)}
        return self._results_for(target for target in TARGETS.values() if target not in checking)

    @property
    def others(self) -> list[TargetResult]:
        """For every target that is not chosen."""
        return self.judging + self.rest

    def _results_for(self, targets: Iterable[Target]) -> list[TargetResult]:
        results = (self.snapshot.results.of(self.file, self.document, target) for target in targets)
        return [result for result in results if result]

    @property
    def possible(self) -> Iterator[TargetResult]:
        """The results for `possible_targets`."""
        yield from self.chosen
        if self.is_for_any_agent:
            yield from self.others

    @cached_property
    def commands(self) -> list[str]:
        """The skill's commands in its targets or, if it is for any agent, its most common command."""
        if own := [command for one in self.chosen if (command := one.command)]:
            return list(dict.fromkeys(own))
        others = self.others if self.is_for_any_agent else []
        commands = Counter(one.command for one in others if one.target.judges_libraries and one.command)
        return [command for command, _ in commands.most_common(1)]

    @cached_property
    def expanders(self) -> list[TargetResult]:
        """The targets that find placeholders or inline shell in the body, the most relevant first."""
        others = [one for one in self.others if one.skill.tokens] if self.is_for_any_agent else []
        others.sort(key=lambda one: (not one.target.may_have_command(one.skill), -len(one.skill.tokens)))
        found = [one for one in self.chosen if one.skill.tokens] + others
        return sorted(found, key=lambda one: one.skill.rejection is not None)

    @cached_property
    def tokens_by_start(self) -> dict[int, tuple[Token, TargetResult]]:
        """The token at each offset, as the first of the expanders that has one there reads it."""
        return {token.span.start: (token, one) for one in self.expanders[::-1] for token in one.skill.tokens}

    @cached_property
    def tokens(self) -> list[tuple[Token, TargetResult]]:
        """In the order of the text."""
        return [self.tokens_by_start[start] for start in sorted(self.tokens_by_start)]

    def of_skill(self, real: str) -> "SkillView | None":
        """This view or another skill's. None for a skill that is not checked."""
        return self if real == self.file.real else self.views.get(real)

    def with_text(self, text: str) -> "SkillView":
        return SkillView(self.views, self.file, Document(self.document.path, text))

    @cached_property
    def directories(self) -> list[Directory]:
        """The skills beside this one, for each chosen target."""
        return self.views.directories_of(self.file)

    def files_containing(self, words: Collection[str]) -> Iterator["SkillView"]:
        """The skills of the workspace, and their reference files, that have any of the words."""
        for file, path in _markdown_files(self.snapshot):
            document = self.document if path == self.file.path else self.snapshot.disk.read(path)
            if any(word in document.text for word in words):
                yield SkillView(self.views, file, document)


def _markdown_files(snapshot: Snapshot) -> Iterator[tuple[SkillFile, str]]:
    """Each real file once, with the skill that it belongs to."""
    skills = snapshot.skills
    seen = set(skills)
    for file in skills.values():
        yield file, file.path
        if own_folder(file):
            for path in Package(file.candidates, snapshot.disk).resources:
                if (
                    path.lower().endswith(MARKDOWN_SUFFIXES)
                    and (real := snapshot.disk.real(path)) not in seen
                ):
                    seen.add(real)
                    yield file, path


class Views:
    """The views of a snapshot until its next change. An editor asks several things after each edit."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._last: tuple[str, SkillView] | None = None
        self._directories: dict[SkillSet, Directory] = {}

    def get(self, path: str) -> SkillView | None:
        """None unless the file is a skill."""
        if self._last is None or self._last[0] != path:
            checker, disk = self.snapshot.checker, self.snapshot.disk
            if not checker.is_skill(real := disk.real(path)):
                return None
            self._last = path, SkillView(self, checker.files[real], disk.read(path))
        return self._last[1]

    def directories_of(self, file: SkillFile) -> list[Directory]:
        assignments = self.snapshot.checker.assignments(file.real)
        return [self._directory(assignment.skill_set) for assignment in assignments if assignment.is_chosen]

    def _directory(self, skill_set: SkillSet) -> Directory:
        if skill_set not in self._directories:
            entries = self.snapshot.checker.cross_checks[skill_set].all_entries()
            self._directories[skill_set] = Directory(skill_set.target, entries)
        return self._directories[skill_set]
