"""A rule's own text, as Markdown for `skill-lsp rule` and the rules page."""

import posixpath
from collections.abc import Mapping

from skill_lsp.lint.rule import EXAMPLE_PATH, Example
from skill_lsp.lint.rules import is_opt_in, rule_named
from skill_lsp.targets.registry import TARGETS


def summary_of(rule_id: str) -> str:
    rule = rule_named(rule_id)
    return (rule.__doc__ or "").partition("\n")[0] + " (opt-in)" * is_opt_in(rule)


def description_of(rule_id: str) -> str:
    """The manual's prose as one paragraph, without the example."""
    return " ".join((rule_named(rule_id).__doc__ or "").split())


def manual_of(rule_id: str) -> str:
    rule = rule_named(rule_id)
    example: Example = rule.EXAMPLE
    parts = [f"## {rule_id}", (rule.__doc__ or "").strip()]
    if is_opt_in(rule):
        parts.append(f'Off by default. Switch it on with `{rule_id} = "on"` under `[rules]`.')
    if example.told:
        return "\n\n".join([*parts, f"Reported, for `{example.target}`: {example.told}"]) + "\n"
    parts += [
        f"Reported, for `{example.target}`:",
        _shown(example, example.wrong),
        "Mended:",
        _shown(example, example.right),
    ]
    return "\n\n".join(parts) + "\n"


def example_files(example: Example, files: str | Mapping[str, str]) -> dict[str, str]:
    """The files by their paths in a project."""
    target = TARGETS[example.target]
    roots = [
        path for path, walk in {**target.project_roots, **target.user_roots}.items() if walk.kind == "skill"
    ]
    root = next(filter(target.owns, roots))
    named = {EXAMPLE_PATH: files} if isinstance(files, str) else files
    return {posixpath.normpath(f"{root}/{path}"): text for path, text in named.items()}


def _shown(example: Example, files: str | Mapping[str, str]) -> str:
    blocks = []
    for path, text in example_files(example, files).items():
        fence = "````" if "```" in text else "```"
        title = "" if isinstance(example.wrong, str) and isinstance(files, str) else f"`{path}`\n\n"
        blocks.append(f"{title}{fence}text\n{text.rstrip()}\n{fence}")
    return "\n\n".join(blocks)
