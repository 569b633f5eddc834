"""Which skills an agent has changed by writing some files. It loads no rule, since often there are none."""

import os
from collections.abc import Sequence

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.files.paths import home_folder, is_within, on_disk, parent, shown
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.workspace import SkillFile, Workspace


def workspace_for(written: Sequence[str]) -> Workspace:
    """With the user's own skills and settings, as the agent that runs here has them."""
    here = on_disk(".")
    # Within the project nothing counts as named, so a test fixture that is broken on purpose stays a sample.
    elsewhere = [path for path in written if not is_within(path, here)]
    return Workspace(Layout(CachingDisk(), [here], home_folder(), os.environ, named=elsewhere))


def skills_changed_by(written: Sequence[str], workspace: Workspace) -> list[SkillFile]:
    """With the manifests, marketplaces and files of hooks that were written."""
    paths = [path for path in written if not os.path.isdir(path)]
    skills = [skill for skill in workspace.files_named(paths) if _is_changed(skill, written, workspace)]
    return skills + workspace.manifests_for(paths, ())


def _is_changed(skill: SkillFile, written: Sequence[str], workspace: Workspace) -> bool:
    """A skill at the top of a project has all of the project in its folder, but uses only what it names."""
    folder = parent(skill.path)
    manifests = {found.root.plugin.manifest for found in skill.candidates if found.root.plugin}
    is_loaded_from = skill.path in map(workspace.skill_path_for, written) or not manifests.isdisjoint(written)
    if is_loaded_from or folder != skill.context.project:
        return True
    text = workspace.disk.read(skill.path).text
    return any(shown(path, folder) in text for path in written)
