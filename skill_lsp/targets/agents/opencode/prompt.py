"""The text that OpenCode's model gets for a skill: one form for `/name`, another for the skill tool."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.tokens import Token
from skill_lsp.files.paths import joined
from skill_lsp.targets.calling.expansion import Values, position_of, substitute
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.javascript import SPACES, trim

_WORD = r"""(?i)\[Image\s+\d+\]|"[^"]*"|'[^']*'|[^\s"']+"""
_SAMPLED_FILES = 10


def as_command(skill: ParsedSkill, arguments: str) -> list[Segment]:
    segments = substitute(skill.document.text, skill.body, skill.tokens, _values(skill, arguments))
    segments.append(Segment(_base_directory(skill, "references/"), "added"))
    if arguments.strip() and all(token.kind == "shell" for token in skill.tokens):
        segments += [Segment("\n\n", "added"), Segment(arguments.rstrip(SPACES), "argument")]
    # The whole is trimmed last, so the trimming may reach past an empty placeholder.
    for index, segment in enumerate(segments):
        segments[index] = segment._replace(text=segment.text.lstrip(SPACES))
        if segments[index].text:
            break
    return segments


def as_tool_result(skill: ParsedSkill) -> list[Segment]:
    files = "\n".join(
        f"<file>{path}</file>" for path in islice(_files(skill.candidate.folder), _SAMPLED_FILES)
    )
    sample = f"\nNote: file list is sampled.\n\n<skill_files>\n{files}\n</skill_files>\n</skill_content>"
    return [
        Segment(f'<skill_content name="{skill.name}">\n# Skill: {skill.name}\n\n', "added"),
        Segment(trim(skill.body_text)),
        Segment(_base_directory(skill, "reference/") + sample, "added"),
    ]


def _values(skill: ParsedSkill, arguments: str) -> Values:
    words = [word[1:-1] if word[0] in "\"'" else word for word in re.findall(_WORD, arguments)]
    highest = max((position_of(token) for token in skill.tokens if token.kind == "index"), default=0)
    # The arguments are the replacement text of JavaScript's `replaceAll`, in which `$$` and `$&` are special.
    everything = re.sub(r"\$[$&]", lambda mark: "$" if mark[0] == "$$" else "$ARGUMENTS", arguments)

    def value_of(token: Token) -> str:
        if token.kind == "all":
            return everything
        number = position_of(token)
        if number == highest:
            return " ".join(words[number - 1 :])
        return "".join(words[number - 1 : number]) if number else "undefined"

    return value_of


def _base_directory(skill: ParsedSkill, example: str) -> str:
    return (
        f"\n\nBase directory for this skill: {skill.candidate.folder}\n"
        f"Relative paths in this skill (e.g., scripts/, {example}) are relative to this base directory."
    )


def _files(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - {".git"})
        yield from (joined(folder, name) for name in sorted(names) if name != SKILL_FILE)
