"""How Claude Code reads a skill or a command file, and finds its name and description."""

from skill_lsp.document.frontmatter.fences import Fences, Split
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects import bun_yaml
from skill_lsp.document.yaml.scalars import as_javascript
from skill_lsp.targets.agents.claude_code import names
from skill_lsp.targets.agents.claude_code.names import ClaudeCodeTraits
from skill_lsp.targets.agents.claude_code.quirks import MODEL_ALIASES
from skill_lsp.targets.agents.claude_code.settings import settings_of
from skill_lsp.targets.agents.claude_code.text import displayed, first_line, listed_limit, listed_text
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.text.edits import Excerpt, Fix, Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.javascript import SPACE, trim
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.units import measure, over_limit
from skill_lsp.text.wording import code, did_you_mean

_MAX_HEADER_UNITS = 65_536


def _repair(document: Document, excerpt: Excerpt) -> Excerpt | None:
    from skill_lsp.targets.agents.claude_code.repair import repair

    return repair(document, excerpt) if len(excerpt.text) <= _MAX_HEADER_UNITS else None


def _circular_alias(document: Document, split: Split | None) -> Fault | None:
    """The frontmatter's size counts with aliases expanded, so an alias inside its own anchor is too much."""
    if split is None:
        return None
    text = split.header.of(document.text)
    alias = bun_yaml.circular_alias(document.yaml, text) if len(text) <= _MAX_HEADER_UNITS else None
    if alias is None:
        return None
    cause = f"{code(alias.of(text))} is inside its own anchor"
    return FaultKind.INVALID_YAML.at(alias.moved(split.header.start), cause, "Remove it.")


SKILL_PARSING = Parsing(
    max_file_bytes=1_000_000,
    needs_utf8=False,
    fences=Fences(rf"\ufeff?---{SPACE}*\n", rf"---{SPACE}*"),
    needs_header=False,
    find_refusal=_circular_alias,
    dialect=bun_yaml.BUN_YAML,
    repair=Repair(_repair),
    invalid_yaml="dropped",
    typing=bun_yaml.typed,
    coercions=(as_javascript,),
)
_PLUGIN_PARSING = SKILL_PARSING._replace(max_file_bytes=1024 * 1024)
_COMMAND_PARSING = _PLUGIN_PARSING._replace(skipped_fields=("name",))


def parsing_for(candidate: Candidate) -> Parsing:
    if candidate.root.plugin:
        return _PLUGIN_PARSING
    return _COMMAND_PARSING if candidate.root.walk.kind == "command" else SKILL_PARSING


def cost_of(fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
    if fault.field == "user-invocable":
        return Cost("loses", usual.outcome)
    if fault.field == "name" and (name := names.name_from_list(skill)):
        return Cost(usual.effect, f"turn it into {code(name)}")
    return usual


def identify(skill: ParsedSkill) -> None:
    own_name = names.path_name(skill.candidate)
    bare_name = names.assign_name(skill, own_name)
    if skill.plugin:
        own_name = names.own_name_in_plugin(skill, own_name, bare_name)
    if "model" in skill.fields:
        _check_model(skill)
    if declared := skill.candidate.root.declared:
        skill.fields = {**skill.fields, **dict(declared.fields)}
    written = trim(skill.fields.get("description", ""))
    skill.description = displayed(
        written or first_line(skill.document.text, skill.body.start) or _default_description(skill.candidate)
    )
    if skill.header and "user-invocable" in skill.header.entries and "user-invocable" not in skill.fields:
        skill.fields = {**skill.fields, "user-invocable": False}
    waits_for_paths = False
    if "paths" in skill.fields:
        from skill_lsp.targets.agents.claude_code.paths import check_paths

        waits_for_paths = check_paths(skill)
    is_described = bool(written or skill.fields.get("when_to_use"))
    skill.traits = ClaudeCodeTraits(own_name, bare_name, is_described, waits_for_paths)
    _limit_listed_text(skill)
    _limit_header(skill)


def _limit_listed_text(skill: ParsedSkill) -> None:
    size = measure(listed_text(skill.description, skill.fields), "utf-16")
    limit = listed_limit(settings_of(skill.env))
    if size <= limit or skill.fields.get("disable-model-invocation"):
        return
    if written := [name for name in ("description", "when_to_use") if name in skill.fields]:
        cause = " with ".join(map(code, written)) + " is too long"
        span = Span(min(map(skill.span, written)).start, max(map(skill.span, written)).end)
        detail = over_limit(size, limit, "utf-16")
        outcome = "cut it short in the model's listing"
        fault = FaultKind.FIELD_TOO_LONG.at(span, cause, "Shorten it.")
        skill.report(fault.costing("alters", outcome, detail=detail))


def _check_model(skill: ParsedSkill) -> None:
    """Any name may be a provider's model, so only a typo in an alias is sure to be wrong."""
    written = skill.fields["model"]
    if written.lower() not in MODEL_ALIASES and (meant := near_miss(written, MODEL_ALIASES)):
        span, cause = skill.span("model"), f"{code(written)} is not a model"
        fix, remedy = Fix.changing(span, meant), did_you_mean(meant)
        skill.report(FaultKind.INVALID_VALUE.at(span, cause, remedy, fix=fix).costing("alters"))


def _limit_header(skill: ParsedSkill) -> None:
    split = skill.document.split(SKILL_PARSING.fences)
    if split and (size := measure(split.header.of(skill.document.text), "utf-16")) > _MAX_HEADER_UNITS:
        detail = over_limit(size, _MAX_HEADER_UNITS, "utf-16")
        remedy = "Move detail to the body."
        skill.reject(FaultKind.FILE_TOO_LARGE, FILE_START, "The frontmatter is too large", remedy, detail)


def _default_description(candidate: Candidate) -> str:
    is_command = candidate.root.walk.kind == "command"
    if candidate.root.plugin:
        return "Plugin command" if is_command else "Plugin skill"
    return "Custom command" if is_command else "Skill"
