"""What a name can stand for, as seen from one skill or subagent. Only the files that may match are loaded."""

from skill_lsp.files.paths import is_within
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.calling.delegation import Delegation, Subagent, Use, last_part
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Plugin


class NameScope:
    def __init__(
        self,
        workspace: Workspace,
        skill_set: SkillSet,
        delegation: Delegation,
        path: str,
        plugin: Plugin | None,
    ) -> None:
        """`path` is the file that has the names, and `plugin` is the one that it comes with."""
        self._workspace = workspace
        self.skill_set = skill_set
        self._path = path
        self.delegation = delegation
        self.plugin = plugin
        self.env = skill_set.env
        # Several rules ask about each name.
        self._skills: dict[tuple[str, Use], Entry | None] = {}
        self._subagents: dict[str, list[Subagent]] = {}

    def skill(self, name: str, use: Use) -> Entry | None:
        """The one that the agent takes the name for, even if it is closed to this use."""
        if (name, use) not in self._skills:
            self._skills[name, use] = self._find_skill(name, use)
        return self._skills[name, use]

    def _find_skill(self, name: str, use: Use) -> Entry | None:
        word = last_part(name)
        by_path = self._workspace.neighbours.at_paths_named(word, self.skill_set)
        found = self.delegation.find(name, use, by_path, self.env)
        if found and not self.delegation.why_closed(found, use, self.env):
            return found
        return self.delegation.find(name, use, self.skills_named(word), self.env)

    def skills_named(self, word: str) -> list[Entry]:
        """Whether or not they load."""
        return self._workspace.neighbours.named(word, self.skill_set)

    def all_skills(self) -> list[Entry]:
        return self._workspace.neighbours.with_words([""], self.skill_set)

    def path_name_like(self, word: str) -> str | None:
        return self._workspace.neighbours.path_name_like(word, self.skill_set)

    def subagents(self, word: str = "") -> list[Subagent]:
        if word not in self._subagents:
            self._subagents[word] = self.delegation.subagents(self.env, self.skill_set.plugins, word)
        return self._subagents[word]

    @property
    def is_all_read(self) -> bool:
        """False while an editor has looked at only a part of a large workspace."""
        return not self._workspace.partly_listed

    @property
    def is_self_contained(self) -> bool:
        """Whether it is shared with a project or a plugin that should bring all that it names."""
        is_in_project = any(is_within(self._path, folder) for folder in self.env.ancestors())
        is_loose = any(root.scope == "loose" for root in self.skill_set.roots)
        is_shared = self.plugin or (is_in_project and not is_loose and self.env.project != self.env.home)
        return bool(is_shared) and not self.delegation.expects_other_plugins(self.env, self.plugin)

    def is_in_marketplace(self, name: str) -> bool:
        """Whether another plugin that is published with this one has a skill of this name."""
        layout, target = self._workspace.layout, self.skill_set.target
        return any(
            candidate.default_name == name
            for owner, marketplace in layout.publications.marketplaces_above(self._path)
            if owner is target
            for published in layout.publications.plugins_of(target, marketplace)
            if not self.plugin or published.plugin.plugin.name != self.plugin.name
            for root in published.plugin.roots
            for candidate in layout.discovery.files(root).candidates
        )


def scope_of_skill(workspace: Workspace, assignment: Assignment) -> NameScope | None:
    """None if its target has no subagents."""
    delegation, candidate = assignment.target.delegation, assignment.candidate
    if delegation is None:
        return None
    return NameScope(workspace, assignment.skill_set, delegation, candidate.path, candidate.root.plugin)


def scope_of_subagent(workspace: Workspace, file: SkillFile) -> NameScope | None:
    """None unless the file defines one."""
    skill_set = file.subagent_of
    if skill_set is None or skill_set.target.delegation is None:
        return None
    plugin = next((one for one in skill_set.plugins if is_within(file.path, one.folder)), None)
    return NameScope(workspace, skill_set, skill_set.target.delegation, file.path, plugin)
