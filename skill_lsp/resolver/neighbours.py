"""Arranges one skill among only those that could affect it, without loading the rest."""

import re
from collections.abc import Hashable, Iterable

from skill_lsp.document.frontmatter.fences import OWN_LINES, opening_text
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.catalog.precedence import folded
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.skill import Skill


class Neighbours:
    """Files are known by their real paths. What is read of one is kept until it is forgotten."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._naming_texts: dict[str, dict[str, str]] = {}
        self._summaries: dict[SkillSet, dict[str, Summary | None]] = {}
        # For each skill set, the last skill that was asked about, and the entries around it.
        self._last: dict[SkillSet, tuple[Entry, list[Entry]]] = {}

    def catalog_around(self, skill: Skill, skill_set: SkillSet) -> Catalog:
        """The skill has the same entry in it as in the whole catalog that `list` shows."""
        own, env = Entry(skill.candidate, skill.summary()), skill_set.env.live()
        last = self._last.get(skill_set)
        if last is None or (last[0].candidate, last[0].summary) != (own.candidate, own.summary):
            entries = self._with_rivals(own, skill_set)
            skill.target.arrange(entries, env)
            last = self._last[skill_set] = own, entries
        return Catalog(skill.target, env, last[1])

    def naming_text(self, candidate: Candidate) -> str:
        """The end of its path and its header, folded. They hold any name that an agent could give it."""
        by_path = self._naming_texts.setdefault(candidate.real, {})
        if candidate.path not in by_path:
            document = self._workspace.disk.read(candidate.path)
            split = document.split(OWN_LINES)
            header = split.header.of(document.text) if split else opening_text(document.text)
            fields = re.sub(r"(?m)^description:.*", "", header)
            by_path[candidate.path] = folded("".join([*candidate.parts, candidate.default_name, fields]))
        return by_path[candidate.path]

    def forget(self, real: str) -> None:
        self._naming_texts.pop(real, None)
        for summaries in self._summaries.values():
            summaries.pop(real, None)
        self._last = {key: last for key, last in self._last.items() if last[0].candidate.real == real}

    def _with_rivals(self, own: Entry, skill_set: SkillSet) -> list[Entry]:
        """Those that share a clash key with the skill, or with one of these, highest rank first."""
        target, env = skill_set.target, skill_set.env
        group = {own.candidate.real: own}
        keys = pending = target.clash_keys(own, env)
        while pending:
            found: set[Hashable] = set()
            for candidate in self._possible_holders(pending, skill_set):
                if candidate.real not in group and (summary := self._summary_of(candidate, skill_set)):
                    entry = Entry(candidate, summary)
                    if not keys.isdisjoint(theirs := target.clash_keys(entry, env)):
                        group[candidate.real] = entry
                        found |= theirs
            keys, pending = keys | found, found - keys
        return [group[real] for real in skill_set.among(group)] if len(group) > 1 else [own]

    def _possible_holders(self, keys: set[Hashable], skill_set: SkillSet) -> Iterable[Candidate]:
        """Any file may have a key that is not a name, such as a root's allowance of files."""
        names = [key for key in keys if isinstance(key, str) and key == folded(key)]
        if len(names) < len(keys):
            return skill_set.candidates.values()
        pattern = re.compile("|".join(names))
        return [
            candidate
            for candidate in skill_set.candidates.values()
            if pattern.search(self.naming_text(candidate))
        ]

    def _summary_of(self, candidate: Candidate, skill_set: SkillSet) -> Summary | None:
        summaries = self._summaries.setdefault(skill_set, {})
        if candidate.real not in summaries:
            is_left_out = candidate.root.scope == "loose" and self._workspace.is_excluded(candidate.path)
            summaries[candidate.real] = None if is_left_out else skill_set.summarise(candidate)
        return summaries[candidate.real]
