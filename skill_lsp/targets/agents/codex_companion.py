"""Codex's `agents/openai.yaml`, which lies in a skill's folder. One bad type discards the whole file."""

from skill_lsp.document.edits import Excerpt, Fix, Span
from skill_lsp.document.header import Header
from skill_lsp.document.lines import BOM
from skill_lsp.document.problem import Fault, Problem
from skill_lsp.document.source import Document
from skill_lsp.document.spelling import near_miss
from skill_lsp.targets.agents.codex_yaml import dialect_for
from skill_lsp.targets.decode import Decoded, misspelt
from skill_lsp.targets.schema import root_field
from skill_lsp.targets.skill import Skill

_SCHEMA = "codex-openai.json"
_DIALECT = dialect_for(_SCHEMA)
_DISCARDS = "ignore this whole file"


def read_companion(skill: Skill, path: str) -> None:
    """Note the file's policy, and its problems, in the skill."""
    header = _header(skill.env.disk.read(path))
    if isinstance(header, list):
        problems = [fault.costing("alters", _DISCARDS) for fault in header]
    else:
        decoded = Decoded(skill.target, header, root_field(_SCHEMA))
        problems = [
            problem._replace(effect="alters", outcome=_DISCARDS)
            for problem in decoded.problems
            if problem.effect == "rejects" or problem.rule == "wrong-type"
        ]
        if not problems:
            skill.facts["policy"] = decoded.fields.get("policy", {})
            problems = decoded.problems + _misspellings(decoded)
    skill.problems += [problem._replace(path=path, field=None) for problem in problems]


def _header(document: Document) -> Header | list[Fault]:
    if fault := document.unreadable or document.undecodable:
        return [fault]
    start = int(document.text.startswith(BOM))
    header = _DIALECT.read(document, Excerpt(document.text[start:], start))
    if isinstance(header, list):
        return header
    root = header.root
    if root.kind != "map" and root.end > root.start:
        cause, remedy = "The file holds no keys with values", "Write each field as `key: value`."
        return [Fault("invalid-yaml", header.span(root), cause, remedy)]
    # The parser gives a BOM a column, so a key just after it is out of line with the other keys.
    if start and root.start == 0 and not root.style and len(header.entries) > 1:
        fix = Fix.replacing(Span(0, 1), "", "Remove the byte order mark", safe=True)
        cause = "A byte order mark (BOM) comes before the first key"
        return [Fault("byte-order-mark", Span(0, 2), cause, "Save the file as UTF-8 without a BOM.", fix)]
    return header


def _misspellings(decoded: Decoded) -> list[Problem]:
    return [
        misspelt(Problem("", "alters", decoded.header.span(key), "", "ignore it"), key.text, meant)
        for key, _, parent in decoded.unknown
        if (meant := near_miss(key.text, list(parent.properties)))
    ]
