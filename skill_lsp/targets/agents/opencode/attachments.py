"""OpenCode's `@file`, in a skill that is called as a command."""

import re
from collections.abc import Iterator

from skill_lsp.targets.calling.attachments import Attachments, FileMention
from skill_lsp.targets.discovery.parents import repository_of
from skill_lsp.targets.environment import Environment
from skill_lsp.text.edits import Span

# A path ends at white space, a backtick, a comma, or a dot with no name after it.
_MENTION = r"@(?<![A-Za-z0-9_`]@)(\.?[^\s`,.]*+(?:\.[^\s`,.]++)*+)"

_BINARY_SUFFIXES = tuple(
    ".7z .a .bin .class .dat .dll .doc .docx .exe .gz .jar .o .ppt .pptx .pyc .so .tar .wasm .xls .xlsx "
    ".zip".split()
)


class OpenCodeAttachments(Attachments):
    instruction_files = ("AGENTS.md", "CLAUDE.md")

    def mentions(self, text: str, within: Span) -> Iterator[FileMention]:
        matches = re.compile(_MENTION).finditer(text, *within)
        return (FileMention(Span(*match.span(1)), match[1]) for match in matches if match[1])

    def base(self, env: Environment) -> str:
        """The top of the repository, or outside one, of the file system."""
        return repository_of(env) or "/"

    def why_not_sent(self, path: str, env: Environment) -> str | None:
        return "has the extension of a binary file" if path.lower().endswith(_BINARY_SUFFIXES) else None
