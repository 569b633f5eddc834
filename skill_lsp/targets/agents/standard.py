"""The Agent Skills specification. What it allows and only its reference validator refuses is harmless."""

from collections.abc import Iterator, Sequence

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences, explain_early_close, explain_no_header
from skill_lsp.document.yaml import scalars
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.turn import Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import first_wins, report_all_kept
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import Consequence, Target, register
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.lines import BOM

_VALIDATOR_FENCES = Fences("---", "---")
_VALIDATOR_NOTE = "the specification allows it, but its reference validator does not"

# The specification has no roots and no walk. This is the conventional root, searched to any depth.
_WALK = Walk(max_depth=ANY_DEPTH, hidden=True, skipped_folders=("node_modules",))
_ROOTS = {".agents/skills": _WALK}


@register
class Standard(Agent):
    id = "standard"
    title = "the Agent Skills specification"
    release = "2026-08-09"
    basis = "docs"

    locations = Locations(
        project_roots=_ROOTS,
        user_roots=_ROOTS,
        walk=_WALK,
        own_folders=(".agents",),
    )
    parsing = Parsing(coercions=(scalars.as_written,))
    name_folder_mismatch = "rejects"
    takes_folder_alone = True
    allows_any_metadata = True

    @property
    def label(self) -> str:
        return "Standard"

    @property
    def short_title(self) -> str:
        return "the specification"

    def consequence(self, problem: Problem, *, is_guessed: bool, is_alone: bool) -> Consequence | None:
        if problem.effect in ("rejects", "loses"):
            return Consequence("the skill", f"breaks {self.title}")
        # What agents do in general adds nothing where real ones are named.
        if not is_alone:
            return None
        if is_guessed:
            return Consequence("some agents", f"would {problem.outcome}")
        return Consequence("agents", f"will {problem.outcome}")

    def audience(self, all_targets: Sequence[Target]) -> Sequence[Target]:
        return all_targets

    @property
    def loads_nested_examples(self) -> bool:
        return False

    def cost_of_unsupported(self, outcome: str, *, is_asked_for: bool) -> Cost | None:
        """The specification forbids nothing in a body, so this is only a note on portability."""
        return Cost("harmless") if is_asked_for else None

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        if skill.header:
            faults = list(_validator_faults(skill))
            skill.report(*(fault.costing("harmless", detail=_VALIDATOR_NOTE) for fault in faults))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        # Most agents load a skill that breaks the specification, so its name still collides.
        by_name: dict[tuple[str, str], list[Entry]] = {}
        for entry in entries:
            if entry.fields.get("name") and not entry.candidate.resource_of:
                by_name.setdefault((entry.name, entry.candidate.root.path), []).append(entry)
        for group in by_name.values():
            if len(group) > 1:
                report_all_kept(group, env, "differ on which of them to use")
        first_wins((group[0] for group in by_name.values()), env)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        if typed := slash_command(turn.message):
            entry = next((entry for entry in active(entries) if f"/{entry.name}" == typed[0]), None)
            if entry is None:
                turn.fail_unknown(typed[0], entries)
                return
            turn.activate(entry, "command")
            turn.user_message = typed[1]
        turn.notes.append(
            "The specification defines no commands or placeholders. Name an agent as the target."
        )


def _validator_faults(skill: ParsedSkill) -> Iterator[Fault]:
    text, header = skill.document.text, skill.header
    assert header is not None
    if text.startswith(BOM):
        yield explain_no_header(text, _VALIDATOR_FENCES)
    elif "---" in header.excerpt.text and (split := skill.document.split(_VALIDATOR_FENCES)):
        yield from filter(None, [explain_early_close(text, split, skill.document.split(OWN_LINES))])
    for name, (_, value) in header.entries.items():
        if name not in skill.fields or (value.kind == "scalar" and not (value.anchor or value.tag)):
            continue
        odd = next((node for node in value.walk() if node.style == "flow" or node.anchor or node.tag), None)
        if odd and not skill.faults_in(name):
            what = "brackets" if odd.style == "flow" else "an anchor" if odd.anchor else "a tag"
            yield FaultKind.UNPORTABLE_YAML.at(
                header.span(odd), f"`{name}` is written with {what}", "Use plain block style."
            )
