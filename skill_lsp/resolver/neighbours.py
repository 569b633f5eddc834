"""Arranges one skill among only those that could affect it, without loading the rest."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable

from skill_lsp.document.frontmatter.fences import OWN_LINES, opening_text
from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import name_of
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.text_index import TextIndex
from skill_lsp.targets.calling.delegation import last_part
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.catalog.precedence import folded
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.skill import Skill
from skill_lsp.text.escapes import decoded
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import initial, near_miss

_PLAIN_NAME = re.compile(r"""(?m)^name: +(["']?)(\w[\w.:/ -]*)\1 *\r?$(?!\n[ \t])""")


class _Group(NamedTuple):
    own: Candidate
    keys: set[Hashable]
    # Highest rank first. The skill itself has no summary here, since that changes with each edit.
    members: list[tuple[Candidate, Summary | None]]
    is_whole: bool = False


def _names_among(keys: set[Hashable]) -> set[str]:
    """Any other clash key stands for an allowance that files share."""
    return {key for key in keys if isinstance(key, str) and key == folded(key)}


def _whole(name: str) -> str:
    return f"<{folded(last_part(name))}>"


def _written_names(document: Document, header: str) -> list[str]:
    """Only a `name` that is not on one plain line is worth parsing."""
    plain = [name for _, name in _PLAIN_NAME.findall(header)]
    if plain or "name" not in header:
        return plain
    entry = document.frontmatter and document.frontmatter.entries.get("name")
    return [node.text for node in entry[1].walk()] if entry else []


class Neighbours:
    """Files are known by their real paths. What is read of one is kept until it is forgotten."""

    def __init__(self, disk: Disk, is_excluded: Callable[[str], bool]) -> None:
        self._disk = disk
        self._is_excluded = is_excluded
        self._by_initial: dict[SkillSet, dict[str, dict[str, list[Candidate]]]] = {}
        self._indexes: dict[Root, TextIndex] = {}
        # By path, and for each real path the others that lead to it.
        self._naming_texts: dict[str, str] = {}
        self._linked_paths: dict[str, list[str]] = {}
        self._summaries: dict[SkillSet, dict[str, Summary | None]] = {}
        # For each skill set, the group around the last skill that was asked about.
        self._groups: dict[SkillSet, _Group] = {}
        self._possible_typos: set[str] = set()

    def catalog_around(self, skill: Skill, skill_set: SkillSet) -> Catalog:
        """The skill has the same entry in it as in the whole catalog that `list` shows."""
        own, env = Entry(skill.candidate, skill.summary()), skill_set.env.live
        keys, group = skill.target.clash_keys(own, env), self._groups.get(skill_set)
        if group is None or (group.own, group.keys) != (own.candidate, keys):
            group = self._groups[skill_set] = _Group(own.candidate, keys, self._members(own, keys, skill_set))
        entries = [Entry(candidate, summary) if summary else own for candidate, summary in group.members]
        skill.target.arrange(entries, env)
        if not group.is_whole and any(one.fault.kind is FaultKind.TOO_MANY_SKILLS for one in own.problems):
            # The first skill that is left out has the count of them all.
            members = [
                (candidate, summary if real != own.candidate.real else None)
                for real, candidate in skill_set.candidates.items()
                if (summary := self._summary_of(candidate, skill_set)) or real == own.candidate.real
            ]
            self._groups[skill_set] = _Group(own.candidate, keys, members, is_whole=True)
            return self.catalog_around(skill, skill_set)
        return Catalog(skill.target, env, entries)

    def at_paths_named(self, name: str, skill_set: SkillSet) -> list[Entry]:
        """The skills whose folder or file has this name. No other file is read."""
        self._disk.depend_on_name(_whole(name))
        return self._arranged(self._by_path_name(name, skill_set).get(name, ()), skill_set)

    def path_name_like(self, word: str, skill_set: SkillSet) -> str | None:
        """The name of a skill's folder or file that the word may be a typo for."""
        self._disk.depend_on_name(_whole(word))
        self._possible_typos.add(word)
        return near_miss(word, self._by_path_name(word, skill_set))

    def names_of(self, candidate: Candidate) -> set[str]:
        """Those that a search which would find the skill gives to `Disk.depend_on_name`."""
        return set(re.findall("<.*?>", self.naming_text(candidate)))

    def typos_for(self, path_names: Collection[str]) -> set[str]:
        """As `names_of`, for the searches for a word that is nearly one of these."""
        return {_whole(word) for word in self._possible_typos if near_miss(word, path_names)}

    def _by_path_name(self, word: str, skill_set: SkillSet) -> dict[str, list[Candidate]]:
        """Only the names that start as the word does."""
        if skill_set not in self._by_initial:
            by_initial = self._by_initial[skill_set] = {}
            for candidate in skill_set.candidates.values():
                name = candidate.default_name
                by_initial.setdefault(initial(name), {}).setdefault(name, []).append(candidate)
        return self._by_initial[skill_set].get(initial(word), {})

    def with_words(self, words: Collection[str], skill_set: SkillSet) -> list[Entry]:
        """The skills with one of the words in their path or header, highest rank first."""
        return self._arranged(self._holding(list(map(folded, words)), skill_set), skill_set)

    def named(self, name: str, skill_set: SkillSet) -> list[Entry]:
        """The skills whose folder, file or `name` is this, apart from case, punctuation and a prefix."""
        self._disk.depend_on_name(_whole(name))
        return self._arranged(self._holding([_whole(name)], skill_set), skill_set)

    def _holding(self, words: Collection[str], skill_set: SkillSet) -> list[Candidate]:
        """Those whose naming text has any of the words, highest rank first."""
        found: list[Candidate] = []
        for root, files in skill_set.roots_with_files.items():
            if root not in self._indexes or self._indexes[root].files is not files:
                self._indexes[root] = TextIndex(files, self.naming_text)
            found += self._indexes[root].holding(words)
        # Of several links to one file, only one counts.
        paths = {candidate.path for candidate in found}
        ranked = skill_set.among({candidate.real for candidate in found}).values()
        return [candidate for candidate in ranked if candidate.path in paths]

    def _arranged(self, candidates: Iterable[Candidate], skill_set: SkillSet) -> list[Entry]:
        def summarise(candidate: Candidate) -> Summary | None:
            self._disk.depend_on(candidate.path)
            return self._summary_of(candidate, skill_set)

        return Catalog.arranged(skill_set, candidates, summarise).entries

    def naming_text(self, candidate: Candidate) -> str:
        """The end of its path and its header, folded. They hold any name that an agent could give it.

        Its own names follow, each marked as a whole one.
        """
        by_path = self._naming_texts
        if candidate.path not in by_path:
            if candidate.path != candidate.real:
                self._linked_paths.setdefault(candidate.real, []).append(candidate.path)
            document = self._disk.read(candidate.path)
            split = document.split(OWN_LINES)
            header = split.header.of(document.text) if split else opening_text(document.text)
            fields = re.sub(r"(?m)^description:.*", "", header)
            if unescaped := decoded(fields):
                fields += unescaped.text
            names = [*candidate.parts, name_of(candidate.folder)]
            whole = map(_whole, [candidate.default_name, *_written_names(document, header)])
            by_path[candidate.path] = folded("".join([*names, fields])) + "".join(whole)
        return by_path[candidate.path]

    def forget(self, real: str) -> None:
        for path in (real, *self._linked_paths.pop(real, ())):
            self._naming_texts.pop(path, None)
        for index in self._indexes.values():
            index.forget(real)
        self.forget_summary(real)

    def forget_summary(self, real: str) -> None:
        """The file is the same, but something that loading it depends on has changed."""
        for summaries in self._summaries.values():
            summaries.pop(real, None)
        self._groups = {key: group for key, group in self._groups.items() if group.own.real == real}

    def forget_moved(self, reals: Iterable[str], skill_sets: Iterable[SkillSet]) -> None:
        """These files have come, gone or moved in these skill sets."""
        self._groups = {}
        for skill_set in skill_sets:
            self._by_initial.pop(skill_set, None)
        for real in reals:
            self.forget(real)

    def _members(
        self, own: Entry, keys: set[Hashable], skill_set: SkillSet
    ) -> list[tuple[Candidate, Summary | None]]:
        others = self._namesakes(_names_among(keys), skill_set, own.candidate.real)
        if len(_names_among(keys)) < len(keys):
            others |= self._sharing_allowance(skill_set)
        others.pop(own.candidate.real, None)
        ranked = (
            skill_set.among([own.candidate.real, *others]) if others else {own.candidate.real: own.candidate}
        )
        return [(candidate, others.get(real)) for real, candidate in ranked.items()]

    def _namesakes(self, names: set[str], skill_set: SkillSet, own: str) -> dict[str, Summary]:
        """Those that share one of the names, those that share a name with them, and so on."""
        found: dict[str, Summary] = {}
        pending = names
        while pending:
            learnt = set[str]()
            for candidate in self._holding(pending, skill_set):
                if (real := candidate.real) == own or real in found:
                    continue
                if summary := self._summary_of(candidate, skill_set):
                    theirs = _names_among(
                        skill_set.target.clash_keys(Entry(candidate, summary), skill_set.env)
                    )
                    if theirs & names:
                        found[real] = summary
                        learnt |= theirs
            names, pending = names | learnt, learnt - names
        return found

    def _sharing_allowance(self, skill_set: SkillSet) -> dict[str, Summary]:
        """Enough of each root's first files to tell whether the target stops before a later one."""
        target, env, found = skill_set.target, skill_set.env, dict[str, Summary]()
        allowance = target.file_allowance(env)
        counts: Counter[str] = Counter()
        for candidate in target.in_counting_order(list(skill_set.candidates.values()), env):
            # One more is dropped, and one may be the skill itself, which an edit can get rejected.
            is_needed = allowance is None or counts[candidate.root.path] < allowance + 2
            if is_needed and (summary := self._summary_of(candidate, skill_set)):
                found[candidate.real] = summary
                counts[candidate.root.path] += summary.rejection is None
        return found

    def _summary_of(self, candidate: Candidate, skill_set: SkillSet) -> Summary | None:
        summaries = self._summaries.setdefault(skill_set, {})
        if candidate.real not in summaries:
            is_left_out = candidate.root.scope == "loose" and self._is_excluded(candidate.path)
            summaries[candidate.real] = None if is_left_out else skill_set.summarise(candidate)
        return summaries[candidate.real]
