"""Claude Code's `@file`."""

import os
import re
from collections.abc import Iterator

from skill_lsp.targets.calling.attachments import Attachments, FileMention
from skill_lsp.targets.environment import Environment
from skill_lsp.text.edits import Span

# Without quotes, a path ends at its last ASCII letter or digit.
_MENTION = r"""@(?<![^\s。、？！]@)(?:"([^"\n]{1,1000})"|([^\s"]\S{0,1000})(?a:\b))"""
_MAX_BYTES = 256 * 1024
# Images and PDF files are sent as such.
_BINARY_SUFFIXES = tuple(
    ".7z .a .bin .bmp .bz2 .class .dat .db .dll .doc .docx .dylib .exe .gz .ico .jar .mov .mp3 .mp4 .o .otf "
    ".ppt .pptx .psd .pyc .rar .so .sqlite .tar .tiff .ttf .wasm .wav .woff .woff2 .xls .xlsx .xz "
    ".zip".split()
)
_NOT_TEXT = (".gif", ".jpeg", ".jpg", ".pdf", ".png", ".webp")


class ClaudeCodeAttachments(Attachments):
    instruction_files = ("CLAUDE.md",)

    def mentions(self, text: str, within: Span) -> Iterator[FileMention]:
        for match in re.compile(_MENTION).finditer(text, *within):
            group = 1 if match[1] else 2
            path, _, fragment = match[group].partition("#")
            lines = re.fullmatch(r"L(\d+(?:-\d+)?)", fragment)
            yield FileMention(Span(0, len(path)).moved(match.start(group)), path, lines and lines[1])

    def why_not_sent(self, path: str, env: Environment) -> str | None:
        from skill_lsp.targets.agents.claude_code.settings import permission_settings
        from skill_lsp.targets.agents.claude_code.shell.rules import Folders, RuleList

        if denied := permission_settings(env).deny:
            folders = Folders(env.project, env.home or env.project, ())
            if RuleList(denied).covering_path("Read", path, folders):
                return "is denied by a `Read` rule in the settings"
        if not os.path.isfile(path) or path.lower().endswith(_NOT_TEXT):
            return None
        if path.lower().endswith(_BINARY_SUFFIXES):
            return "has the extension of a binary file"
        return f"is larger than {_MAX_BYTES // 1024} KiB" if os.path.getsize(path) > _MAX_BYTES else None
