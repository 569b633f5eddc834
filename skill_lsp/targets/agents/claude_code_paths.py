"""A skill's `paths`, which Claude Code reads as the lines of a .gitignore, with braces and in any case."""

from collections.abc import Callable, Sequence

from skill_lsp.document.bun_yaml import typed
from skill_lsp.document.edits import Fix
from skill_lsp.document.globs import glob_matcher
from skill_lsp.document.lists import split_items
from skill_lsp.document.problem import Problem
from skill_lsp.document.wording import code
from skill_lsp.targets.skill import Skill


def settle_paths(skill: Skill) -> None:
    """A command file or a plugin's skill never waits for a file, nor does one whose globs match all."""
    root = skill.candidate.root
    if skill.header is None or root.plugin or root.walk.kind == "command":
        return
    values = [node for node in skill.header.entries["paths"][1].walk() if node.kind == "scalar"]
    texts = [node.text for node in values if isinstance(typed(node), str)]
    globs = {glob.removesuffix("/**") for text in texts for _, glob in split_items(text, "commas")}
    skill.facts["waits_for_paths"] = bool(globs - {"", "**"})
    for glob in skill.items("paths"):
        if glob.text.startswith("./"):
            is_as_written = glob.span.of(skill.document.text) == glob.text
            fix = Fix.replacing(glob.span, glob.text[1:], "Remove the dot") if is_as_written else None
            cause, remedy = f"The glob {code(glob.text)} starts with `./`", "Remove the dot."
            skill.problems.append(
                Problem("invalid-glob", "loses", glob.span, cause, "match no file with it", remedy, fix=fix)
            )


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
        return any(next((verdict for test, verdict in rules if test(step)), False) for step in steps)

    return matches
