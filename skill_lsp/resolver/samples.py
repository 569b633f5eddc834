"""Tells skills that are published from those that are only templates, test data or parts of another."""

import re

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, lineage, name_of, parent
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate

_SAMPLES = re.compile(
    r"_*(?:test[-_]?)?fixtures?_*|test[-_]?data|[._]+templates?|(?:skill[-_])?template|template[-_]skill"
    # What a skill's evaluation leaves behind.
    r"|(?:old-)?skill-snapshot(?:-[\w-]+)?|iteration-\d+"
    r"|(?P<templates>templates)|(?P<tests>_*(?:tests?|evals)_*)"
)
_COLLECTIONS = ("skills", "plugins", "extensions", "packages", "apps")


def holds_samples(folder: str, disk: Disk) -> bool:
    """Whether the folder's name says that the skills in it are templates or test fixtures."""
    match = _SAMPLES.fullmatch(name_of(folder).lower())
    if match is None or match.lastgroup is None:
        return match is not None
    # A category, a plugin or a skill can have one of these names too.
    if name_of(parent(folder)) in _COLLECTIONS:
        return False
    return match.lastgroup == "templates" or SKILL_FILE not in disk.listing(folder).files


def is_sub_skill(candidate: Candidate, project: str, disk: Disk) -> bool:
    """Whether the skill is a part of another, which is installed with it and leads the model to it."""
    for folder in lineage(candidate.folder):
        # Under `skills`, or at the top of a repository, a `SKILL.md` is only an index of separate skills.
        if name_of(folder) == "skills" or folder == project or not is_within(folder, project):
            break
        if folder != candidate.folder and SKILL_FILE in disk.listing(folder).files:
            return True
    return False
