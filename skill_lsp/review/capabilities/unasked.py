"""What an agent does for a skill or a plugin without asking: inline shell, hooks and approved tools."""

from collections.abc import Iterable, Iterator
from functools import cache

from skill_lsp.document.json.reader import json_in
from skill_lsp.document.source import Document
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import load
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.review.capabilities.capability import Capability, CapabilityKind
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling import declared_hooks as declared
from skill_lsp.targets.registry import TARGETS, field_readers
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple


class Action(NamedTuple):
    kind: CapabilityKind
    detail: str
    document: Document
    span: Span
    target: str | None = None
    # What it runs or contacts, as the agent reads it: without the quotes and escapes of YAML or JSON.
    text: str = ""


@cache
def _acting_targets() -> list[Target]:
    readers = {target for name in ("hooks", "allowed-tools") for target in field_readers()[name]}
    agents = (target for target in TARGETS.values() if isinstance(target, Agent))
    return [agent for agent in agents if agent in readers or agent.prompt.default_shell]


def load_for_all(file: SkillFile, document: Document) -> list[Skill]:
    """By each agent that could act on the file, since it can be copied to any of them."""
    skill_set, candidate = file.assignments[0][:2]
    return [load(target, candidate.as_loose(), document, skill_set.env) for target in _acting_targets()]


def actions_of_skill(skills: list[Skill]) -> Iterator[Action]:
    for skill in skills:
        document, target = skill.document, skill.target
        for token in skill.inline_commands:
            command = token.key.strip().replace("\r\n", "\n")
            yield Action("shell", command, document, token.span, target.id, command)
        header = skill.header or document.frontmatter
        if header and target in field_readers()["hooks"]:
            yield from _as_actions(declared.declared_hooks(header), document, target.id)
    yield from _approved_tools(skills)


def _approved_tools(skills: list[Skill]) -> Iterator[Action]:
    """An agent that knows the syntax of a rule says where one ends, and the others are taken to agree."""
    readers = [skill for skill in skills if skill.target in field_readers()["allowed-tools"]]
    readers.sort(key=lambda skill: skill.schema.properties["allowed-tools"].syntax != "tools")
    for item in next(filter(None, (skill.items("allowed-tools") for skill in readers)), []):
        for skill in readers:
            yield Action("tool", item.text.strip(), skill.document, item.span, skill.target.id)
    for skill in skills:
        for item in skill.target.tools.also_approved(skill):
            yield Action("tool", item.text, skill.document, item.span, skill.target.id)


def actions_of_file(document: Document) -> Iterator[Action]:
    if header := json_in(document).header:
        is_mcp_file = document.path.endswith("mcp.json")
        yield from _as_actions(declared.declared_in_json(header, is_mcp_file=is_mcp_file), document)


def actions_of_entries(folder: str, layout: Layout) -> Iterator[Action]:
    """The hooks that a marketplace gives the plugin in the folder."""
    for _, plugin in layout.publications.plugins_at(folder):
        entry = plugin.entry.manifest if plugin.entry else None
        if entry and entry.header and (pair := entry.header.find(entry.at)):
            yield from _as_actions(declared.declared_in_json(entry.header, pair[1]), entry.document)


def _as_actions(
    hooks: Iterable[declared.DeclaredHook], document: Document, target: str | None = None
) -> Iterator[Action]:
    for hook in hooks:
        when = f"{hook.event} ({hook.matcher})" if hook.matcher else hook.event
        text = "" if hook.is_prompt else hook.action
        yield Action("hook", f"{when}: {hook.action}", document, hook.span, target, text)


def as_capabilities(actions: Iterable[Action]) -> list[Capability]:
    """One for each, however many agents act on it."""
    targets: dict[Capability, dict[str, None]] = {}
    for action in actions:
        acting = targets.setdefault(
            Capability.at(action.kind, action.detail, action.document, action.span.start), {}
        )
        if action.target:
            acting[action.target] = None
    return [capability._replace(targets=tuple(acting)) for capability, acting in targets.items()]
