"""Tells a path to one of the skill's own files from an example, the user's file or another skill's.

The file is missing, so this goes by the words around the path and by what else the skill has.
"""

import re
from functools import cached_property

from skill_lsp.document.search import text_after, text_before
from skill_lsp.files.disk import Listing
from skill_lsp.files.paths import parent
from skill_lsp.lint.analyses.intent import SHELL_LANGUAGES, code_at, is_about_skills, lead_in
from skill_lsp.lint.analyses.path_words import PathWord, project_of
from skill_lsp.lint.analyses.script_runs import ScriptRun, follows_change_of_folder, run_at
from skill_lsp.lint.rule import Resource

_REFERENCE_FOLDERS = ("references", "reference", "resources")
USUAL_FOLDERS = (*_REFERENCE_FOLDERS, "scripts", "assets", "templates", "examples")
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
# Words before a path that make it an example, the user's file, or one that is yet to be made.
_NOT_OWN_BEFORE = (
    r"(?i)\be\.g\b|\bexamples?\**:|for (?:example|instance)|such as|\blike\b|\ban? `$"
    r"|[`*] skill's `?$|(?<![\w-])(?!this|the|a\b)[\w-]+ skill `?$"
    r"|\b(?:your|their|user's|project's|repo\w*'s)\b[^.`(]*`?$"
    r"|\b(?:creat|generat|produc|renam|delet|remov)\w*\b[^.`]{0,40}`?$|\b(?:add|write)s? (?:\w+ ){0,2}`?$"
)
_NOT_OWN_AFTER = (
    r"(?i)[`*) ]*(?:exists?\b|\| *(?:removed|deleted)\b|\(?(?:to be|will be|is) (?:created|generated|written)"
    r"|(?:in|from|of) (?!this skill)(?:the |your )?(?:[\w`*/.-]+ ){0,2}(?:skill|repo|project|plugin))"
)
_FORBIDS = r"(?i)\b(?:never|do not|don't|no longer|instead of|there is no)\b[^.]*$"
_POINTED_TO = r"(?i)(?:\b(?:see|read|follow|load|consult|refer to|template from)|→ [\w ]+:)[ *`]*$"
_CALLED_OWN = r"(?i)\bbundled\b|\b(?:included|provided|helper) script|(?:with|in) this skill|\bskill's\b"
_LIST_OF_OWN_FILES = (
    r"(?i)#+ (?:\w+ )?(?:resources|scripts|assets|references?|reference files|files|templates)\s*$"
)
_TOLD_TO_USE = _POINTED_TO + r"|\brun [\w ]{0,20}`[\w ]*$"
# As in "`moon-phase` (`references/a.md`, `references/b.md`)".
_AFTER_A_NAME = r"`([a-z]\w*(?:-\w+)+)`(?: skill)?\s+(?:\(|— )(?:`[\w/.-]+`,\s+)*`\Z"
# A path that starts a sentence, an item or a cell, or that follows a label or a word that points to it.
_INTRODUCED = (
    r"(?i)(?:[.:!?|→—–]\s|\n\s*(?:[-*+>]|\d+\.|#+) |\n(?:---)?[ \r]*\n|[^\0-\u2e7f]"
    r"|\b(?:in|from|at|per|with|via|under)\s"
    r"|\b(?:see|read|follow|load|consult|check|use|using|open|run|copy|refer|review)\b[^.]{0,80}?)"
    r"[\s*`\"'(]*\Z"
)
_INTRODUCTION_LENGTH = 100
_NEARBY = 300


class PathInText:
    """One place where a missing file is named. `meant` is a file of the skill with much the same path."""

    def __init__(self, resource: Resource, word: PathWord, relative: str, meant: str | None) -> None:
        self._resource = resource
        self._document = resource.document
        self._skill = resource.owner.skills[0]
        self._word = word
        self._relative = relative
        self._meant = meant
        self._folder = relative.partition("/")[0]
        self._before = text_before(self._document.text, word.span.start)
        self._after = text_after(self._document.text, word.span.end)

    def is_own(self) -> bool:
        """The tests that parse the Markdown come last."""
        return (
            not self._is_link()
            and not self._is_example()
            and not self._is_copied_from_template()
            and self._leads_into_skill()
            and not self._is_aside()
            and self._is_instruction()
            and not self._is_of_skill_nearby()
        )

    @cached_property
    def _run(self) -> ScriptRun | None:
        return run_at(self._document.text, self._word)

    @cached_property
    def _is_pointed_to(self) -> bool:
        return re.search(_POINTED_TO, self._before) is not None

    @cached_property
    def _is_called_own(self) -> bool:
        return re.search(_CALLED_OWN, self._before) is not None

    def _is_link(self) -> bool:
        """A link, and the text of one, have their own rule."""
        return self._before.endswith(("](", "](<", "]: ")) or re.match(r"[`*]*\]\(", self._after) is not None

    def _is_example(self) -> bool:
        before = self._before
        if (
            re.search(_STAND_IN, self._relative)
            or re.search(_FORBIDS, before)
            or re.match(_NOT_OWN_AFTER, self._after)
        ):
            return True
        # In "to create a chart, see ...", the first verb is not about the path.
        if re.search(_NOT_OWN_BEFORE, before) and not re.search(_TOLD_TO_USE, before):
            return True
        is_guide = is_about_skills(self._resource.owner.document) or is_about_skills(self._document)
        return is_guide and not self._word.base and not self._meant

    def _is_copied_from_template(self) -> bool:
        """`templates/scripts/build.py` becomes the `scripts/build.py` of the user's project."""
        meant = self._meant or ""
        is_template = meant.startswith(("assets/", "templates/")) and meant.endswith(f"/{self._relative}")
        return is_template and self._folder == "scripts" and not self._word.base

    def _is_aside(self) -> bool:
        """It follows another skill's name, or is named without sending the model there."""
        start = self._word.span.start
        above = self._document.text[max(start - _NEARBY, 0) : start]
        owner = re.search(_AFTER_A_NAME, above)
        if owner and owner[1] != self._skill.candidate.default_name:
            return True
        if self._word.base or self._meant or self._run or self._is_pointed_to:
            return False
        if self._resource.kind == "reference":
            return not self._is_listed_as_own()
        return not (re.search(_INTRODUCED, above[-_INTRODUCTION_LENGTH:]) or self._is_called_own)

    def _leads_into_skill(self) -> bool:
        folder, relative, is_markdown = self._folder, self._relative, self._relative.endswith(".md")
        starts_at_known_folder = self._word.base or relative != self._word.relative
        if starts_at_known_folder or folder == "references" or self._is_called_own:
            return True
        listing = self._skill.env.disk.listing(self._skill.candidate.folder)
        has_folder = folder in listing.folders
        if self._run and self._run.is_inline:
            return has_folder or (project_of(self._resource.owner) is not None and "||" not in self._after)
        if "/" not in relative:
            return (
                is_markdown
                and (self._meant or "").lower() == relative.lower()
                and self._resource.kind == "skill"
            )
        if folder in _REFERENCE_FOLDERS and is_markdown:
            return True
        if folder in _PROJECT_FOLDERS:
            return has_folder and self._is_pointed_to and is_markdown
        if self._resource.kind == "reference":
            # A reference is mostly about some other project, and has that project's commands.
            return has_folder and (self._is_pointed_to or self._meant is not None or self._is_told_to_run())
        if has_folder:
            return True
        has_evidence = self._meant is not None or self._is_pointed_to or self._is_listed_as_own()
        return has_evidence and folder in USUAL_FOLDERS

    def _is_told_to_run(self) -> bool:
        return self._run is not None and re.search(_TOLD_TO_USE, self._before) is not None

    def _is_listed_as_own(self) -> bool:
        if not re.fullmatch(r"[\s*`#|-]*", self._before):
            return False
        line_start = self._word.span.start - len(self._before)
        headings = re.findall(r"(?m)^#+ .*", self._document.text[max(line_start - 1000, 0) : line_start])
        return bool(headings and re.match(_LIST_OF_OWN_FILES, headings[-1]))

    def _is_instruction(self) -> bool:
        """In a code block, a path may be part of a sample or of a program's output."""
        document, start = self._document, self._word.span.start
        region = code_at(document, start)
        if region and follows_change_of_folder(document, start) and not self._word.base:
            return False
        if region is None or not region.is_block:
            return True
        if re.search(r"(?i)(?:#|//) *see:? $", self._before):
            return region.language not in ("markdown", "md")
        if region.language:
            return region.language in SHELL_LANGUAGES
        is_sample = re.search(r"example|output|structure|layout", lead_in(document, region.span.start))
        return bool(self._run and self._run.interpreter) or not (self._before.strip() or is_sample)

    def _is_of_skill_nearby(self) -> bool:
        """As in "the `moon-phase` skill has it in `references/tables.md`"."""
        own, disk, (start, end) = self._skill.candidate.folder, self._skill.env.disk, self._word.span
        words = set(re.findall(r"[\w-]+", self._document.text[max(start - _NEARBY, 0) : end + _NEARBY]))
        siblings = words & disk.derived(parent(own), _folder_names)
        disk.depend_on_name(self._relative)
        return any(disk.exists(f"{parent(own)}/{name}/{self._relative}") for name in siblings)


def _folder_names(listing: Listing) -> frozenset[str]:
    return frozenset(listing.folders)
