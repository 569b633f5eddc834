"""The files that a skill's body names, by a link or after a variable for a folder."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice

from skill_lsp.document.markdown.links import DESTINATION, LocalPath, local_path, real_destinations, unescaped
from skill_lsp.document.search import matches, text_before
from skill_lsp.document.source import Document
from skill_lsp.files.paths import is_within, joined, name_of
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.lint.resource_kinds import kind_of
from skill_lsp.lint.rule import Resource, Subject
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.cues import CuedPattern, one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

APPARENT_LINK = one_of("](", "]:") + rf"(?!https?:)(?={DESTINATION})"
# A glob, a blank to fill in or an obvious example does not name a real file.
_NOT_A_REAL_PATH = (
    r"[*{}<>$|\[\]…]|\.\.\.|path/to/|your[-_]|my(?<!\wmy)[-_]|xxx|XXX|YYYY|NNN|[A-Z]-ID\.|SCRIPT\."
)
_DOMAINS = (".com", ".org", ".net", ".io", ".dev", ".ai")
RESOURCE_FOLDERS = ("references", "scripts", "assets")
_USUAL_FOLDERS = (".", "..", *RESOURCE_FOLDERS)
_MAX_REFERENCES = 100


class MentionedPath(NamedTuple):
    """`span` and `written` include the variable, and `relative` follows it and its slash."""

    span: Span
    written: str
    folder: str
    relative: str


def variable_paths(skill: Skill) -> Iterator[MentionedPath]:
    if not skill.target.prompt.variables or not _any_variable(skill.target).may_match(
        skill.document.haystack
    ):
        return
    variables = [token for token in skill.tokens if token.kind == "variable"]
    folders = skill.target.body_folders(skill) if variables else {}
    for token in variables[:MAX_CANDIDATES]:
        if token.key in folders and (path := path_after(skill.document.text, token.span, folders[token.key])):
            yield path


@cache
def _any_variable(target: Target) -> CuedPattern:
    return one_of(*(f"${{{name}}}" for name in target.prompt.variables))


def path_after(text: str, variable: Span, folder: str) -> MentionedPath | None:
    """The one file or folder that is named after a variable which stands for `folder`."""
    name = r"""[^\s"'`;&|(),:#=]"""
    pattern = rf'"?[/\\]({name}{{1,500}}+)'
    if text.endswith('"', 0, variable.start):
        pattern = rf'/((?:{name}| ){{1,500}}\.\w{{1,5}})(?=")|{pattern}'
    match = re.compile(pattern).match(text, variable.end)
    if not match or not match.lastindex:
        return None
    relative = re.sub(r"(?:[.!?\\]|\*\*|[^\x00-\x7f\w].*)$", "", match[match.lastindex])
    if not relative or re.search(_NOT_A_REAL_PATH, relative):
        return None
    span = Span(variable.start, match.start(match.lastindex) + len(relative))
    return MentionedPath(span, span.of(text), folder, relative)


def links_where(document: Document, is_faulty: Callable[[LocalPath], object]) -> list[tuple[Span, LocalPath]]:
    """The local links that pass a test. Markdown is parsed only if something shaped like a link does."""
    faulty = [(span, path) for span, path in document.derived(apparent_links) if is_faulty(path)]
    return [(span, path) for span, path in faulty if span in document.derived(_real_links)]


def _real_links(document: Document) -> set[Span]:
    return set(real_destinations(document, [span for span, _ in document.derived(apparent_links)]))


def apparent_links(document: Document) -> list[tuple[Span, LocalPath]]:
    """Local links by their shape alone, so some may be in code."""
    text, links = document.text, []
    for match in islice(matches(document, APPARENT_LINK, document.body.start), MAX_CANDIDATES):
        is_possible = match[0] == "](" or re.match(r"[\s>*-]*\[", text_before(text, match.start()))
        if is_possible and (path := _named_by(match[1] or match[2] or "")):
            links.append((Span(*match.span(1 if match[1] else 2)), path))
    return links


@lru_cache(maxsize=4096)
def _named_by(written: str) -> LocalPath | None:
    destination = unescaped(written)
    if ":" in destination:
        destination = re.sub(r"(?<=\w):\d+(?:[-:]\d+)?$", "", destination)
    local = local_path(destination)
    return local if local and (not local.path or is_file_path(local.path)) else None


def own_file(skill: Skill, relative: str) -> str | None:
    """The path, if it really is in the skill's folder once links are followed."""
    if "\0" in relative:
        return None
    folder, disk = skill.candidate.folder, skill.env.disk
    path = joined(folder, relative)
    return path if is_within(disk.real(path), disk.real(folder)) else None


def is_led_to(resource: Resource) -> bool:
    """Whether the model may come to a file: the skill names it or its folder, or names a file that does."""
    package = resource.owner.skills[0].package
    if resource.kind == "skill" or _is_named_by_skill(resource.path, resource.owner):
        return True
    named = package.derived(_named_references, lambda: _named_references(resource.owner))
    name = name_of(resource.path)
    return any(name in package.read(path).text for path in named)


def _named_references(owner: Subject) -> list[str]:
    package = owner.skills[0].package
    references = (path for path in package.resources if kind_of(package.relative(path)) == "reference")
    return [path for path in islice(references, _MAX_REFERENCES) if _is_named_by_skill(path, owner)]


def _is_named_by_skill(path: str, owner: Subject) -> bool:
    top = owner.skills[0].package.relative(path).partition("/")[0]
    return name_of(path) in owner.document.text or f"{top}/" in owner.document.text


# Files repeat their paths, and several rules ask about each.
@lru_cache(maxsize=4096)
def is_file_path(path: str) -> bool:
    """False for what only looks like a path, such as `url`, `www.example.com` or a web site's `/about`."""
    first, extension = path.partition("/")[0], path.rpartition(".")[2]
    is_elsewhere = path.startswith(("/", "~", "@", "www.")) or first.endswith(_DOMAINS)
    has_extension = extension != path and extension.isalnum() and extension[0].isalpha()
    is_path = has_extension or path.endswith("/") or ("/" in path and first in _USUAL_FOLDERS)
    return is_path and not is_elsewhere and not re.search(_NOT_A_REAL_PATH, path)
