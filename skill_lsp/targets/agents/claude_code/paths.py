"""A skill's `paths`, which Claude Code reads as the lines of a .gitignore, with braces and in any case."""

import re
from collections.abc import Callable, Sequence

from skill_lsp.document.yaml.dialects.bun_yaml import typed
from skill_lsp.files.globs import glob_matcher
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.lists import split_items
from skill_lsp.text.wording import code


def check_paths(skill: ParsedSkill) -> bool:
    """Report the globs that can never match. Returns whether the skill waits for a matching file.

    A command file or a plugin's skill never waits, nor does a skill whose globs match everything.
    """
    root = skill.candidate.root
    if skill.header is None or root.plugin or root.walk.kind == "command":
        return False
    for glob in skill.items("paths"):
        if flaw := _flaw(glob.text):
            says, remedy, fixed = flaw
            is_as_written = glob.span.of(skill.document.text) == glob.text
            fix = Fix.replacing(glob.span, fixed, remedy[:-1]) if fixed and is_as_written else None
            fault = FaultKind.INVALID_GLOB.at(
                glob.span, f"The glob {code(glob.text)} {says}", remedy, fix=fix
            )
            skill.report(fault.costing("loses", "match no file with it"))
    values = [node for node in skill.header.entries["paths"][1].walk() if node.kind == "scalar"]
    texts = [node.text for node in values if isinstance(typed(node), str)]
    globs = {glob.removesuffix("/**") for text in texts for _, glob in split_items(text, "commas")}
    return bool(globs - {"", "**"})


def _flaw(glob: str) -> tuple[str, str, str | None] | None:
    """Why a valid glob can match no path from the project's folder, the remedy, and the corrected glob."""
    if glob.startswith("./"):
        return "starts with `./`", "Remove the dot.", glob[1:]
    if re.match(r"(?:~|\.\.|[A-Za-z]:)[/\\]", glob):
        return "is outside the project", "Write it from the project's folder.", None
    if "/" not in glob and re.search(r"[\w*]\\(?:\w|\*[*.])", glob):
        return "has backslashes between its folders", "Use forward slashes.", glob.replace("\\", "/")
    return None


def paths_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """The last pattern that matches decides, for each folder on the way and then for the file."""
    rules = []
    for pattern in reversed(patterns):
        glob = pattern.lower().removeprefix("!").removesuffix("/**").removesuffix("/")
        if not glob.startswith("./"):
            anchored = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
            rules.append((glob_matcher([anchored]), not pattern.startswith("!")))

    def matches(path: str) -> bool:
        parts = path.lower().split("/")
        steps = ("/".join(parts[: count + 1]) for count in range(len(parts)))
        return any(next((is_included for test, is_included in rules if test(step)), False) for step in steps)

    return matches
