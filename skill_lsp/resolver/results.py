"""What each target makes of one file. `show`, the preview, the code lens and the hovers are views of this."""

from functools import cached_property
from typing import Any, Literal

from skill_lsp.document.source import Document
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.new_skill_roots import roots_for_new_skill
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.target import Target

# An entry's status, with the distinctions that it lacks. accepted: by a target that loads no skills itself.
# unknown: the target's behaviour is not documented, or skill-lsp could not read the file.
Outcome = Literal["loads", "would-load", "accepted", "shadowed", "disabled", "refused", "unknown"]


class TargetResult:
    """The skill is loaded at once, and arranged among its neighbours only when its entry is needed."""

    def __init__(self, results: "Results", assignment: Assignment, document: Document) -> None:
        self._results = results
        self.assignment = assignment
        self.target = assignment.target
        self.skill = assignment.skill_set.load(assignment.candidate, document)

    @cached_property
    def catalog(self) -> Catalog:
        """The skill, and at least those that could affect it."""
        return self._results.neighbours.catalog_around(self.skill, self.assignment.skill_set)

    @cached_property
    def entry(self) -> Entry:
        candidate, layout = self.skill.candidate, self._results.workspace.layout
        entry = next(entry for entry in self.catalog.entries if entry.candidate.real == candidate.real)
        # It stays active, so that a skill can be tried before it is published.
        if entry.reason is None and entry.candidate.root.scope in ("loose", "plugin"):
            project = layout.at(candidate.folder).project
            entry.reason = layout.publications.why_left_out(self.target, entry.candidate, project)
        return entry

    def brought_in(self, arguments: str) -> list[Entry]:
        """At least the other skills that a call of this one can bring into the turn."""
        words = self.target.words_brought_in(self.skill, arguments)
        return self._results.neighbours.with_words(words, self.assignment.skill_set) if words else []

    @property
    def is_installed(self) -> bool:
        """False if the target does not read the file where it is, and is judged as if it did."""
        return self.entry.candidate.root.scope != "loose"

    @property
    def outcome(self) -> Outcome:
        status = self.entry.status
        if status == "rejected":
            return "refused" if self.skill.is_refusal_known else "unknown"
        if status != "active":
            return status
        if not loads_skills(self.target):
            return "accepted"
        return "loads" if self.is_installed else "would-load"

    @property
    def install_in(self) -> str | None:
        """The folder in which the target would find the skill, if it does not find it here."""
        if self.is_installed or not loads_skills(self.target):
            return None
        layout = self._results.workspace.layout
        project = layout.at(self.skill.candidate.folder).project
        roots = roots_for_new_skill(layout, project, self.target)
        return layout.environment(project).short_path(roots[0].path) if roots else None

    @property
    def command(self) -> str | None:
        """What calls the skill, even where the agent's menu does not show it."""
        return self.entry.command or next(iter(self.entry.aliases), None)

    @property
    def caveats(self) -> list[str]:
        """Why the skill may not work as written, the most serious first."""
        entry = self.entry
        if entry.status != "active":
            return [entry.reason] if entry.reason else []
        losses = [
            f"{problem.fault.cause}, so the agent will {problem.outcome}"
            for problem in self.skill.problems
            if problem.effect == "loses"
        ]
        clashes = (problem.fault.cause for problem in entry.problems)
        return list(dict.fromkeys(filter(None, [entry.reason, *losses, entry.condition, *clashes])))

    @property
    def ignored_fields(self) -> list[str]:
        ignored = [unknown.key.text for unknown in self.skill.unknown if not unknown.within]
        written, read = self.skill.document.frontmatter, self.skill.header
        # An agent that falls back on scanning lines never sees the keys that it does not look for.
        unseen = [key for key in written.entries if key not in read.entries] if written and read else []
        return ignored + unseen

    def as_json(self) -> dict[str, Any]:
        """The keys that a row of `show` and a row of the preview have in common."""
        return {
            "target": self.target.id,
            "name": self.entry.name,
            "command": self.entry.command,
            "scope": self.entry.candidate.root.scope,
            "status": self.entry.status,
            "installed": self.is_installed,
            "outcome": self.outcome,
        }


class Results:
    """Tell `neighbours` of each file that changes."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.neighbours = workspace.neighbours

    def of(self, file: SkillFile, document: Document, target: Target) -> TargetResult | None:
        """None if the target takes no file of this kind for a skill, as most do not take a command."""
        assignment = self._assignment(file, target)
        return assignment and TargetResult(self, assignment, document)

    def _assignment(self, file: SkillFile, target: Target) -> Assignment | None:
        """An agent may reach the file through a link in one of its roots, as installers arrange."""
        here = self.workspace.assignment_for(file, target)
        if here and here.candidate.root.scope != "loose":
            return here
        skill_set = self.workspace.layout.project_set(target, file.context.project)
        linked = skill_set.among([file.real]).get(file.real)
        return Assignment(skill_set, linked, "") if linked else here


def loads_skills(target: Target) -> bool:
    """False for an installer, and for a specification, which only stands for agents."""
    return isinstance(target, Agent) and len(audience_of(target)) == 1
