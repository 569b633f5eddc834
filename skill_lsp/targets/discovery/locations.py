"""The places in which a target looks for skills."""

from collections.abc import Mapping

from skill_lsp.files.paths import is_within
from skill_lsp.targets.discovery.roots import Walk
from skill_lsp.text.records import NamedTuple


class Locations(NamedTuple):
    # Relative to the project and to the home folder, highest rank first.
    project_roots: Mapping[str, Walk] = {}
    user_roots: Mapping[str, Walk] = {}
    # The walk of the main root, which is also used for --skills-dir.
    walk: Walk = Walk()
    # The target owns the roots in these folders, and a project that has one of them uses the target.
    own_folders: tuple[str, ...] = ()
    # Folders in the home folder ("" is the home folder itself), and the variables that move them.
    relocations: Mapping[str, str] = {}
    # Files that make their folder a plugin of this target.
    manifests: tuple[str, ...] = ()
    # Files that list plugins for it. Of several of either kind in one folder, it reads the first.
    marketplaces: tuple[str, ...] = ()
    # Files in a skill's folder that the target reads with it.
    companions: tuple[str, ...] = ()
    # It enters only so many folders of a root, so a new one can change any skill's `clash_keys`.
    counts_folders: bool = False

    def owns(self, relative_root: str) -> bool:
        return any(is_within(relative_root, folder) for folder in self.own_folders)
