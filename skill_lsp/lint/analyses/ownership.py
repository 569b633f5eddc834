"""Tells a path to one of the skill's own files from an example, the user's file or another skill's.

The file is missing, so this goes by the words around the path and by what else the skill has.
"""

import re

from skill_lsp.files.disk import Listing
from skill_lsp.files.paths import parent
from skill_lsp.lint.analyses.intent import is_about_skills
from skill_lsp.lint.analyses.path_context import PathContext
from skill_lsp.lint.analyses.path_words import PathWord, project_of
from skill_lsp.lint.resource_kinds import REFERENCE_FOLDERS, USUAL_FOLDERS
from skill_lsp.lint.rule import Resource

# A project has these too, so a path into one is as likely to be the project's.
_PROJECT_FOLDERS = frozenset(
    "src lib app test tests docs doc config data agents hooks commands skills bin build dist".split()
)
_STAND_IN = (
    r"(?:^|/)(?i:(?:(?:file|script|some|other)[_-]?)?(?:name|file|script|foo|bar|topic|something))\.\w+$"
    r"|[a-z]N\.|XX"
    # Each user makes their own.
    r"|(?:^|/)\.env(?:\.local)?$|^(?:config|settings|state)\.\w+$|^\w+\.(?:jsonl|log|db)$"
)


class PathInText:
    """One place where a missing file is named. `meant` is a file of the skill with much the same path."""

    def __init__(self, resource: Resource, word: PathWord, relative: str, meant: str | None) -> None:
        self._resource = resource
        self._skill = resource.owner.skills[0]
        self._word = word
        self._relative = relative
        self._meant = meant
        self._folder = relative.partition("/")[0]
        self._context = PathContext(resource.document, word)

    def is_own(self) -> bool:
        """The cheapest tests come first."""
        return (
            self._leads_into_skill()
            and self._sends_model_there()
            and not self._is_example()
            and not self._is_copied_from_template()
            and self._context.is_instruction()
            and not self._is_of_another_skill()
        )

    def _leads_into_skill(self) -> bool:
        """Whether it starts at the skill's folder, and not at the project's."""
        context, folder, relative = self._context, self._folder, self._relative
        starts_at_known_folder = self._word.base or relative != self._word.relative
        if starts_at_known_folder or folder == "references" or context.is_called_own():
            return True
        has_folder = folder in self._skill.env.disk.listing(self._skill.candidate.folder).folders
        if context.run and context.run.is_inline:
            return has_folder or (project_of(self._resource.owner) is not None and not context.has_fallback())
        is_markdown = relative.endswith(".md")
        if "/" not in relative:
            differs_in_case = (self._meant or "").lower() == relative.lower()
            return is_markdown and differs_in_case and self._resource.kind == "skill"
        if folder in REFERENCE_FOLDERS and is_markdown:
            return True
        if folder in _PROJECT_FOLDERS:
            return has_folder and is_markdown and context.is_pointed_to()
        if self._resource.kind == "reference":
            # A reference is mostly about some other project, and has that project's commands.
            return has_folder and (self._is_clearly_wanted() or context.is_told_to_run())
        return has_folder or (
            folder in USUAL_FOLDERS and (self._is_clearly_wanted() or context.is_listed_as_own())
        )

    def _sends_model_there(self) -> bool:
        """False for a path that is only mentioned in passing."""
        context = self._context
        if self._word.base or context.run or self._is_clearly_wanted():
            return True
        if self._resource.kind == "reference":
            return context.is_listed_as_own()
        return context.is_introduced() or context.is_called_own()

    def _is_clearly_wanted(self) -> bool:
        """The skill has a file much like it, or the text points to it."""
        return bool(self._meant) or self._context.is_pointed_to()

    def _is_example(self) -> bool:
        if re.search(_STAND_IN, self._relative) or self._context.is_disowned():
            return True
        if self._word.base or self._meant:
            return False
        return any(
            one.derived(is_about_skills) for one in (self._resource.owner.document, self._resource.document)
        )

    def _is_copied_from_template(self) -> bool:
        """`templates/scripts/build.py` becomes the `scripts/build.py` of the user's project."""
        meant = self._meant or ""
        is_template = meant.startswith(("assets/", "templates/")) and meant.endswith(f"/{self._relative}")
        return is_template and self._folder == "scripts" and not self._word.base

    def _is_of_another_skill(self) -> bool:
        """It follows that skill's name, or a skill that is named nearby has the file."""
        if self._context.skill_named_before() not in (None, self._skill.candidate.default_name):
            return True
        library, disk = parent(self._skill.candidate.folder), self._skill.env.disk
        siblings = disk.derived(library, _folder_names).intersection(self._context.words_nearby())
        disk.depend_on_name(self._relative)
        return any(disk.exists(f"{library}/{name}/{self._relative}") for name in siblings)


def _folder_names(listing: Listing) -> frozenset[str]:
    return frozenset(listing.folders)
