"""A rule's own text, as Markdown for `skill-lsp rule` and the rules page."""

import posixpath
from collections.abc import Mapping

from skill_lsp.lint.example import EXAMPLE_PATH, Example
from skill_lsp.lint.registry import definition_of
from skill_lsp.targets.discovery.repository import LIBRARY
from skill_lsp.targets.registry import TARGETS


def summary_of(rule_id: str) -> str:
    rule = definition_of(rule_id)
    summary = rule.manual.partition("\n")[0]
    return f"{summary} (opt-in)" if rule.is_opt_in else summary


def description_of(rule_id: str) -> str:
    """The manual's prose as one paragraph, without the example."""
    return " ".join(definition_of(rule_id).manual.split())


def manual_of(rule_id: str) -> str:
    rule = definition_of(rule_id)
    example = rule.example
    parts = [f"## {rule_id}", rule.manual.strip()]
    if rule.is_opt_in:
        parts.append(f'Off by default. Switch it on with `{rule_id} = "on"` under `[rules]`.')
    if example.described_as:
        return "\n\n".join([*parts, f"Reported, for `{example.target}`: {example.described_as}"]) + "\n"
    parts += [
        f"Reported, for `{example.target}`:",
        _shown(example, example.wrong),
        "Fixed:",
        _shown(example, example.right),
    ]
    return "\n\n".join(parts) + "\n"


def example_files(example: Example, files: str | Mapping[str, str]) -> dict[str, str]:
    """The files by their paths in a project."""
    target = TARGETS[example.target]
    roots = [
        path
        for path, walk in {**target.locations.project_roots, **target.locations.user_roots}.items()
        if walk.kind == "skill"
    ]
    root = next(filter(target.locations.owns, roots), LIBRARY)
    named = {EXAMPLE_PATH: files} if isinstance(files, str) else files
    return {posixpath.normpath(f"{root}/{path}"): text for path, text in named.items()}


def _shown(example: Example, files: str | Mapping[str, str]) -> str:
    blocks = []
    for path, text in example_files(example, files).items():
        fence = "````" if "```" in text else "```"
        title = "" if isinstance(example.wrong, str) and isinstance(files, str) else f"`{path}`\n\n"
        blocks.append(f"{title}{fence}text\n{text.rstrip()}\n{fence}")
    return "\n\n".join(blocks)
