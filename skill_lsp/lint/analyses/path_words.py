"""Paths that are written as plain words, in prose or in code, and the files that they stand for."""

import re
from collections.abc import Iterable
from itertools import islice

from skill_lsp.document.search import occurrences
from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.lint.rule import Subject
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

_MAX_LENGTH = 200
# Matched against the text backwards. A quote may close a variable, as in `"$DIR"/run.sh`.
_BACKWARDS = re.compile(r"""(?a)(?:[\w.~${}<>:@-]++|/"(?=[}\w])|/)*+""")
# Chinese and Japanese put no space after a file's name.
_FORWARDS = re.compile(r"(?:[A-Za-z0-9_./@+-]|(?<!\.\w\w)(?<!\.\w{3})\w|[}>]\"?(?=/)){0,200}+")
_BASE = re.compile(r"""(?:\$\{?\w+\}?|\{\{?\w+\}\}?|<[\w/-]+>|[A-Z]+_[A-Z_]+)(?="?/)""")
_SKILL_FOLDER = r"(?i)skill.?(?:dir|root|path|folder|home|base)|(?<!\$)base.?dir|this.skill|path.to.skill\b"
_GENERIC_WORDS = r"(?:base|dir|path|to|absolute|installed|current|this|the|my|claude|codex|agent)*"


class PathWord(NamedTuple):
    span: Span
    # A variable or a blank that it starts with, such as `${SKILL_ROOT}` or `<skill-dir>`. Often empty.
    base: str
    # What follows the base and its slash, or `./`.
    relative: str

    @property
    def variable(self) -> str:
        return self.base.strip("${}")

    @property
    def starts_at_skill(self) -> bool:
        return bool(self.base and re.search(_SKILL_FOLDER, self.base))

    def names_other_skill(self, own_name: str) -> bool:
        """As `${MOON_SKILL_DIR}` does, in any skill but `moon`."""
        before = re.sub(r"[\W_]", "", self.base.lower()).partition("skill")[0]
        own = re.sub(r"[\W_]", "", own_name.lower())
        return not any(re.fullmatch(_GENERIC_WORDS, rest) for rest in (before, before.removesuffix(own)))


def word_at(text: str, offset: int) -> PathWord | None:
    """None if it goes on as a pattern or a blank to fill in."""
    before = _BACKWARDS.match(text[max(offset - _MAX_LENGTH, 0) : offset][::-1])
    after = _FORWARDS.match(text, offset)
    assert before and after
    if text.startswith(("{", "<", "$", "[", "*"), after.end()) and not text.startswith(
        ("**", "</", "<br"), after.end()
    ):
        return None
    start, end = offset - before.end(), offset + len(after[0].rstrip(".-"))
    start += text.startswith("@", start)
    if base := _BASE.match(text, start, end):
        return PathWord(Span(start, end), base[0], text[base.end() : end].lstrip('"')[1:])
    return PathWord(Span(start, end), "", text[start:end].removeprefix("./"))


def words_with(document: Document, literals: Iterable[str], start: int = 0) -> list[PathWord]:
    """Those that hold one of the literals, in the order of the text."""
    # A file's name may hold bytes that are not text, which the search cannot take.
    found = islice(occurrences(document, filter(str.isprintable, literals), start), MAX_CANDIDATES)
    return sorted({word for _, offset in found if (word := word_at(document.text, offset))})


def fix_for_words(document: Document, edits: list[Edit]) -> Fix | None:
    """None for a word such as `"$DIR"/run.sh`, where the change would leave a quote open."""
    if any('"' in edit.span.of(document.text) for edit in edits):
        return None
    return Fix(f"Change to {code(edits[0].text)}", tuple(edits))


def folder_of(word: PathWord, owner: Subject) -> str | None:
    """The folder that the word's base is meant to stand for, whether or not an agent expands it."""
    if not word.base:
        return None
    for skill in owner.skills:
        folders = skill.target.hooks.folders(skill) | skill.target.body_folders(skill)
        if word.variable in folders:
            return folders[word.variable]
    return owner.skills[0].candidate.folder if word.starts_at_skill else None


def after_own_folder(word: PathWord, owner: Subject) -> str | None:
    """The rest of a path that goes through a folder with the skill's name, as `skills/NAME/run.sh` does."""
    candidate = owner.skills[0].candidate
    through = f"/{name_of(candidate.folder)}/"
    if candidate.is_flat or through not in word.relative or "://" in word.relative:
        return None
    return word.relative.rpartition(through)[2] or None


def project_of(owner: Subject) -> str | None:
    """The folder in which the agent works, if the skill belongs to one project."""
    for skill in owner.skills:
        if skill.candidate.root.scope == "project":
            return skill.env.project
    return None


def is_personal(owner: Subject) -> bool:
    """Whether the skill is in the user's own folder, where it need work on one machine only."""
    return owner.skills[0].candidate.root.scope == "user"
