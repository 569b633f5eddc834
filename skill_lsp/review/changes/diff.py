"""Compares the model at a commit with that of the working tree. It writes to neither, nor to the index."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.files.git import is_repository
from skill_lsp.files.paths import lineage, on_disk, resolved, shown
from skill_lsp.files.revision import Revision, RevisionError, find_commit
from skill_lsp.files.revision_disk import RevisionDisk
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.review.changes import abilities
from skill_lsp.review.changes.change import SkillChange, merged
from skill_lsp.review.changes.one_skill import Version, changes_to
from skill_lsp.review.changes.packages import unaffected_packages
from skill_lsp.review.changes.pairing import paired_skills
from skill_lsp.review.changes.side import Loaded, Side
from skill_lsp.review.inspection import inspect
from skill_lsp.targets.registry import STANDARD, targets_named
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple


class Diff(NamedTuple):
    # As it was asked for.
    base: str
    # None before the first commit.
    commit: str | None
    # The top of the repository.
    top: str
    changes: list[SkillChange]
    # What the reader should know of how the comparison was made.
    notes: list[str]


def diff(
    ref: str = "HEAD",
    folder: str | os.PathLike[str] = ".",
    *,
    targets: Iterable[str] = (),
    mapper: Mapper = map,
) -> Diff:
    """For the whole repository that the folder is in.

    Raises ValueError, in words for the user, if there is nothing to compare with; and ConfigError.
    """
    chosen = targets_named(targets)
    top = next(filter(is_repository, lineage(resolved(on_disk(folder)))), None)
    if top is None or not os.path.isdir(folder):
        raise RevisionError("This folder is not in a git repository, so there is nothing to compare it with.")
    commit = find_commit(top, ref)
    with closing(Revision(top, commit)) as revision:
        comparison = _Comparison(revision, chosen)
        changes = comparison.changes(mapper)
    notes = comparison.notes if commit else ["There is no commit yet, so every skill is new."]
    return Diff(ref, commit, top, changes, notes)


class _Comparison:
    def __init__(self, revision: Revision, targets: list[Target]) -> None:
        self._top = top = revision.top
        self.notes = [
            f"The submodule `{shown(path, top)}` lacks the commit to compare with, so it was left out."
            for path in revision.missing_submodules
        ]
        working = self._working = CachingDisk()
        ignored = working.ignored_in(top)
        self._earlier = RevisionDisk(revision, working, ignored)
        sides = [Side(disk, top, targets, ignored) for disk in (self._earlier, working)]
        for config in sides[1].layout.configs:
            if config.error:
                raise config.error
        if _scope_of(sides[0]) != _scope_of(sides[1]):
            self.notes.append("skill-lsp's own config changed, so it was not applied to either side.")
            sides = [Side(disk, top, targets, ignored, Config()) for disk in (self._earlier, working)]
        self._before, self._after = sides

    def changes(self, mapper: Mapper) -> list[SkillChange]:
        reals = list(dict.fromkeys([*self._after.files, *self._before.files]))
        unedited = set()
        for real, (old, new, is_same) in zip(reals, mapper(self._load, reals), strict=True):
            for side, loaded in (self._before, old), (self._after, new):
                if loaded:
                    side.keep(real, loaded)
            if is_same:
                unedited.add(real)
        unaffected = self._arrange_packages(unedited, mapper)
        changes = list(self._changes_to_hooks())
        for old, new in paired_skills(self._before, self._after):
            if new and new.real in unaffected:
                continue
            before = Version(self._before, old)
            after = Version(self._after, new)
            changes += changes_to(before, after, self._top, is_edited=new is None or new.real not in unedited)
        return sorted(changes, key=lambda change: change.path)

    def _arrange_packages(self, unedited: set[str], mapper: Mapper) -> set[str]:
        """Gives the skills that need no comparing, since neither they nor their packages change."""
        before, after = self._before, self._after
        alike = unaffected_packages(before, after, self._earlier)

        def is_unaffected(real: str) -> bool:
            old, new = ([one.skill_set for one in side.assignments(real)] for side in (before, after))
            return before.files[real].path == after.files[real].path and list(map(alike.get, old)) == new

        unaffected = set(filter(is_unaffected, unedited)) if alike else set()
        after.arrange_packages(after.files.keys() - unaffected, mapper)
        before.arranged |= {old: after.arranged[new] for old, new in alike.items() if new in after.arranged}
        before.arrange_packages(before.files.keys() - unaffected, mapper)
        return unaffected

    def _load(self, real: str) -> tuple[Loaded | None, Loaded | None, bool]:
        """Both sides in turn, while the file is still parsed, and whether the skill's files are the same."""
        self._working.make_room()
        sides = [side for side in (self._before, self._after) if real in side.files]
        is_same = len(sides) == 2 and all(map(self._earlier.is_unchanged, _extent(self._after, real)))
        if not is_same:
            for side in sides:
                side.details(real)
        old, new = (side.load(real) if side in sides else None for side in (self._before, self._after))
        return old, new, is_same

    def _changes_to_hooks(self) -> Iterator[SkillChange]:
        """Those of plugins and of the project, which belong to no one skill."""
        for folder in {self._top, *self._before.plugin_folders, *self._after.plugin_folders}:
            old, new = (
                inspect(side.workspace, side.contents.hooks_alone(folder))
                for side in (self._before, self._after)
            )
            by_target = abilities.differences_in_capabilities(old.capabilities, new.capabilities, STANDARD)
            found = [difference for difference, _ in by_target]
            found += abilities.new_warnings(old, new)
            ids = [
                published.target.id
                for side in (self._after, self._before)
                for published in side.layout.publications.plugins_at(folder)
            ]
            name = new.name if folder in self._after.plugin_folders else old.name
            yield from merged(name, folder, ((difference, ids) for difference in found))


def _extent(side: Side, real: str) -> list[str]:
    """The file or the folders that hold all of the skill."""
    file = side.files[real]
    return [file.path] if file.candidates[0].is_flat else side.contents.folders_of(file)


def _scope_of(side: Side) -> dict[str, object]:
    """What the configs say of which files count, and for which targets. A change could hide behind it."""
    scopes = {
        config.folder: [config.table.get(key) for key in ("targets", "exclude", "overrides")]
        for config in side.layout.configs
    }
    return {folder: scope for folder, scope in scopes.items() if any(scope)}
