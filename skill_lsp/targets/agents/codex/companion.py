"""Codex's `agents/openai.yaml`, in a skill's folder. One bad type discards the whole file."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.agents.codex.yaml import dialect_for
from skill_lsp.targets.loading.decode import Decoded, decode, misspelt_key
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import root_field
from skill_lsp.text.edits import Excerpt, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.lines import BOM
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

_SCHEMA = "codex-openai.json"
_DIALECT = dialect_for(_SCHEMA)
_DISCARDS = "ignore this whole file"


class CodexPolicy(NamedTuple):
    """The file's `policy` section."""

    allow_implicit_invocation: bool = True
    # The products that may load the skill. Empty for all.
    products: tuple[str, ...] = ()


def read_companion(skill: ParsedSkill, path: str, parsing: Parsing) -> None:
    """Note the file's policy, and its problems, in the skill."""
    header = _header(skill.package.read(path))
    if isinstance(header, list):
        # Codex may well read a file that is past skill-lsp's limits.
        problems = [
            fault.costing("alters", "" if fault.kind is FaultKind.LIMIT_EXCEEDED else _DISCARDS)
            for fault in header
        ]
    else:
        decoded = decode(header, root_field(_SCHEMA), parsing)
        problems = [
            problem.fault.costing("alters", _DISCARDS, detail=problem.detail)
            for problem in decoded.problems
            if problem.effect == "rejects" or problem.fault.kind == FaultKind.WRONG_TYPE
        ]
        if not problems:
            _keep_policy(skill, decoded.fields.get("policy", {}))
            problems = [
                *decoded.problems,
                *_misplaced_keys(decoded),
                *_colour_and_icon_problems(skill, decoded),
            ]
    skill.report(*(problem.in_file(path).in_field(None) for problem in problems))


def _keep_policy(skill: ParsedSkill, policy: Mapping[str, Any]) -> None:
    is_implicit = policy.get("allow_implicit_invocation", True)
    skill.traits = CodexPolicy(is_implicit, tuple(policy.get("products", ())))
    if not is_implicit:
        # The policy does for Codex what this field does for other agents, so nothing is lost.
        skill.mark_known("disable-model-invocation")


def _header(document: Document) -> Header | list[Fault]:
    if fault := document.unreadable or document.undecodable:
        return [fault]
    start = int(document.text.startswith(BOM))
    header = _DIALECT.read(document.yaml, Excerpt(document.text[start:], start))
    if isinstance(header, list):
        return header
    root = header.root
    if root.kind != "map" and root.end > root.start:
        cause, remedy = "The file holds no keys with values", "Write each field as `key: value`."
        return [FaultKind.INVALID_YAML.at(header.span(root), cause, remedy)]
    # The parser gives a BOM a column, so a key just after it is out of line with the other keys.
    if start and root.start == 0 and not root.style and len(header.entries) > 1:
        fix = Fix.replacing(Span(0, 1), "", "Remove the byte order mark", safe=True)
        cause = "A byte order mark (BOM) comes before the first key"
        return [
            FaultKind.BYTE_ORDER_MARK.at(Span(0, 2), cause, "Save the file as UTF-8 without a BOM.", fix=fix)
        ]
    return header


def _misplaced_keys(decoded: Decoded) -> Iterator[Problem]:
    """Keys that are misspelt, or that belong in another section."""
    sections = root_field(_SCHEMA).properties
    for key, _, parent in decoded.unknown:
        span = decoded.header.span(key)
        if meant := near_miss(key.text, list(parent.properties)):
            yield misspelt_key(span, key.text, meant).costing("alters", "ignore it")
        elif section := next(
            (name for name, field in sections.items() if key.text in field.properties), None
        ):
            fault = FaultKind.UNKNOWN_FIELD.at(
                span, f"`{key.text}` is not read here", f"Move it under `{section}`."
            )
            yield fault.costing("alters", "ignore it")


def _colour_and_icon_problems(skill: ParsedSkill, decoded: Decoded) -> Iterator[Problem]:
    header, folder = decoded.header, skill.candidate.folder
    colour = header.find(("interface", "brand_color"))
    if colour and (
        cut := re.compile(r":[ \t]+(#[0-9A-Fa-f]{6})\b").match(header.excerpt.text, colour[0].end)
    ):
        fix = Fix.replacing(header.excerpt.locate(*cut.span(1)), f'"{cut[1]}"', "Quote the value")
        cause, span = "`#` starts a comment", header.span(colour[0])
        yield FaultKind.COMMENT_CUTS_VALUE.at(span, cause, "Quote the value.", fix=fix).costing(
            "alters", "get no colour"
        )
    for name in ("icon_small", "icon_large"):
        icon, pair = decoded.fields.get("interface", {}).get(name), header.find(("interface", name))
        if not icon or not pair:
            continue
        path, span = joined(folder, icon), header.value_span(pair)
        owners = [folder, skill.plugin.folder] if skill.plugin else [folder]
        # A skill that is checked apart from its plugin may still share the plugin's icons.
        is_shared = skill.candidate.root.scope == "loose" and icon.startswith("../") and "/assets/" in icon
        if not is_shared and not any(is_within(path, f"{owner}/assets") for owner in owners):
            cause = f"{code(icon)} is not under `assets/`"
            yield FaultKind.INVALID_VALUE.at(span, cause, "Move the icon there.").costing(
                "alters", "ignore it"
            )
        elif not is_shared and not skill.env.disk.exists(path):
            cause, remedy = f"{code(icon)} does not exist", "Add the file, or fix the path."
            yield FaultKind.MISSING_FILE.at(span, cause, remedy).costing("alters", "show no icon")
