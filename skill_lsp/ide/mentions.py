"""Where a text mentions a skill. Rename edits these, so anything doubtful is left out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from skill_lsp.document.markdown.parser import code_regions
from skill_lsp.document.shell_variables import variable_definitions
from skill_lsp.document.source import Document
from skill_lsp.files.paths import joined, name_of
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span

SIGILS = "/$@"
# A sigil at the start of a word.
CALL_START = rf"""[{SIGILS}](?<![^\s(`"'*\[“‘（].)(?<!\]\(.)"""
_MENTION = (
    rf"(?P<call>{CALL_START}[\w-]++(?:[:./][\w-]++)*+)(?![/\\=(\[{{]|\?\w)|`(?P<name>[\w:-]++)`(?= skill\b)"
)
_BEFORE_A_PATH = r"""(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|cd|mkdir) +`?|\]: +|=["'])\Z"""
_AFTER_A_PATH = r"""[`"']? (?:endpoint|route|path|page|folder|directory|variable|URL)\b"""
_PROSE_LANGUAGES = ("", "text", "txt", "md", "markdown")


def sigils_of(target: Target) -> set[str]:
    """A skill that is written for no one agent may mention others with any agent's sigil."""
    return {agent.commands.sigil for agent in audience_of(target) if agent.commands.sigil}


def spellings(entry: Entry, sigils: set[str]) -> list[str]:
    """The ways to name the skill, the one in the agent's menu first."""
    named = [sigil + entry.name for sigil in sorted(sigils)]
    return list(dict.fromkeys(filter(None, [entry.command, *entry.aliases, *named, entry.name])))


class Directory:
    """The skills of one catalog, by the words for them."""

    def __init__(self, target: Target, entries: Mapping[str, Entry]) -> None:
        self.target = target
        self.entries = entries
        self.sigils = sigils_of(target)

    @cached_property
    def by_spelling(self) -> dict[str, Entry]:
        """A word that two skills share goes to the active one, or else to the higher in rank."""
        ranked = sorted(self.entries.values(), key=lambda entry: entry.status != "active")
        return {spelling: entry for entry in reversed(ranked) for spelling in spellings(entry, self.sigils)}


class Mention(NamedTuple):
    span: Span
    entry: Entry


def find_mentions(
    document: Document, directories: Sequence[Directory], of: str | None = None
) -> Iterator[Mention]:
    """Those in the description and the body: of any skill, or of the one with this real path."""
    header = document.frontmatter
    description = header and header.entries.get("description")
    regions = [header.span(description[1])] if header and description else []
    for region in [*regions, document.body]:
        for match in re.compile(_MENTION).finditer(document.text, *region):
            span = Span(*match.span(match.lastgroup or 0))
            known = (directory.by_spelling.get(span.of(document.text)) for directory in directories)
            entry = next(filter(None, known), None)
            if entry and of in (None, entry.candidate.real) and _names_a_skill(document, span):
                yield Mention(span, entry)


def _names_a_skill(document: Document, span: Span) -> bool:
    text = document.text
    before, sigil = text[max(span.start - 20, 0) : span.start], text[span.start]
    if re.search(_BEFORE_A_PATH, before) or re.compile(_AFTER_A_PATH).match(text, span.end):
        return False
    if sigil == "$" and _is_shell_variable(document, span.of(text)[1:]):
        return False
    region = document.derived(code_regions).at(span.start)
    if region is None:
        return True
    if region.is_block:
        return sigil == "/" and region.language in _PROSE_LANGUAGES and bool(re.search(r"\n[ >]*\Z", before))
    return before.endswith("`") and not before.endswith("!`") and span.start - region.span.start <= 2


def _is_shell_variable(document: Document, name: str) -> bool:
    """A weaker sign is not enough, since English such as "for deploy" would then hide `$deploy`."""
    return any(form in ("assignment", "loop") for _, form in variable_definitions(document).get(name, ()))


def paths_through(document: Document, path: str, folders: Sequence[str], home: str | None) -> Iterator[Span]:
    """The last part of `path`, in each path in the text that leads to or through it from one of `folders`."""
    text, name = document.text, name_of(path)
    for match in re.finditer(rf"{re.escape(name)}(?![\w-]|\.\w)", text):
        before = text[max(match.start() - 300, 0) : match.start()]
        prefix = re.split(r"""[\s(\[<>`'=,;|&*@]""", before)[-1].replace('"', "")
        if not prefix.endswith("/") and (prefix or not ("." in name or text.startswith("/", match.end()))):
            continue
        # A variable at the start may stand for any of the folders.
        prefix = re.sub(r"^\$\{?\w+\}?/", "", prefix)
        prefix = home + prefix[1:] if home and prefix.startswith("~/") else prefix
        if any(joined(folder, prefix + name) == path for folder in folders):
            yield Span(*match.span())
