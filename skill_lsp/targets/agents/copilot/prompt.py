"""The text that Copilot gives its model for a skill."""

import os
import re
from pathlib import PurePosixPath

from skill_lsp.document.tokens import Token
from skill_lsp.targets.calling.expansion import position_of, substitute, takes_arguments, with_lf
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Span

_INVOKED = 'The user explicitly invoked the "/{}" skill. Follow its instructions now.\n\n'
_MAX_FILES, _MAX_DEPTH, _MAX_FOLDER_ENTRIES = 100, 10, 50
_UNLISTED_FOLDERS = frozenset(
    ".cache .git .next .nuxt .venv __pycache__ bin build coverage dist node_modules obj out target vendor "
    "venv".split()
)


def prompt_segments(skill: ParsedSkill, arguments: str | None) -> list[Segment]:
    folder = skill.candidate.folder
    opening = f'<skill-context name="{skill.name}">\nBase directory for this skill: {folder}\n\n'
    if arguments is not None:
        opening = _INVOKED.format(skill.name) + opening
    body = _body(skill, arguments)
    if arguments and not takes_arguments(body):
        body += [Segment("\n\nARGUMENTS: ", "added"), Segment(arguments, "argument")]
    return [Segment(opening + _related_files(folder), "added"), *body, Segment("\n</skill-context>", "added")]


def _body(skill: ParsedSkill, arguments: str | None) -> list[Segment]:
    text, (start, end) = skill.document.text, skill.body
    if skill.header is not None:
        blank = text[start : end - len(skill.body_text.lstrip())]
        start += blank.rfind("\n") + 1
    words = _words(arguments or "")

    def value_of(token: Token) -> str | None:
        if arguments is None:
            return None
        if token.kind == "index":
            return words[position_of(token)] if position_of(token) < len(words) else ""
        return arguments if token.kind == "all" else token.key

    return with_lf(substitute(text, Span(start, end), skill.tokens, value_of))


def _words(arguments: str) -> list[str]:
    """Quotes group, even if they are never closed. A backslash is an ordinary character."""
    quoted = r""""([^"]*)"?|'([^']*)'?"""
    return [
        re.sub(quoted, lambda match: match[1] or match[2] or "", word[0])
        for word in re.finditer(rf"""(?:[^\s"']|{quoted})++""", arguments)
    ]


def _related_files(folder: str) -> str:
    """The files beside the skill. For a large folder, only the count is given."""
    files: list[str] = []
    large, pending = [], [("", 0)]
    while pending and len(files) <= _MAX_FILES:
        relative, depth = pending.pop()
        try:
            with os.scandir(f"{folder}/{relative}") as scan:
                entries = list(scan)
        except OSError:
            continue
        if depth and len(entries) > _MAX_FOLDER_ENTRIES:
            large.append(f"  - {relative} ({len(entries)} items)\n")
            continue
        for entry in entries:
            if entry.is_file(follow_symlinks=False) and entry.name.lower() != LOWER_SKILL_FILE:
                files.append(relative + entry.name)
            elif (
                entry.is_dir(follow_symlinks=False)
                and entry.name not in _UNLISTED_FOLDERS
                and depth < _MAX_DEPTH
            ):
                pending.append((f"{relative}{entry.name}/", depth + 1))
    lines = ["Summarized directories:\n", *sorted(large)] if large else []
    if files:
        lines += ["Related files (use view tool to read):\n"]
        lines += [f"  - {folder}/{file}\n" for file in sorted(files[:_MAX_FILES], key=PurePosixPath)]
    if len(files) > _MAX_FILES:
        lines.append("  ...and more files (listing truncated)\n")
    return "".join([*lines, "\n"]) if lines else ""
