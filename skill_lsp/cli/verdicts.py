"""The text of verdicts: whether a skill can trigger, what the model sees of it, and what competes with it."""

from collections.abc import Iterator

from skill_lsp.cli.terminal import Painter, wrapped
from skill_lsp.resolver.preview import listing_line
from skill_lsp.resolver.results import loads_skills
from skill_lsp.resolver.triggering.explanation import AgentVerdict, Explanation
from skill_lsp.resolver.triggering.obstacles import ObstacleKind, SkillObstacle
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.masking import masked
from skill_lsp.text.wording import code, series

LABELS: dict[ObstacleKind, str] = {
    "misplaced": "misplaced",
    "not-installed": "not installed",
    "refused": "refused",
    "unknown": "in doubt",
    "shadowed": "shadowed",
    "switched-off": "switched off",
    "closed": "closed to the model",
    "waiting": "waiting on `paths`",
    "dropped": "dropped by the budget",
    "name-only": "listed by name only",
    "undescribed": "listed without a description",
    "cut": "cut by the budget",
    "too-long": "cut short",
}
_SHOWN_WORDS = 5


def verdict_sections(found: Explanation) -> Iterator[str]:
    """Agents with the same verdict share one."""
    groups: dict[object, list[AgentVerdict]] = {}
    for verdict in found.verdicts:
        groups.setdefault((_headline(verdict), *verdict.obstacles[:1]), []).append(verdict)
    paint, lines = Painter(), []
    for verdicts in groups.values():
        heading = wrapped(f"{_titles(verdicts)}: {_headline(verdicts[0])}.", hanging="  ")
        lines.append(paint(heading, "warning" if verdicts[0].obstacles else "good"))
        lines += [wrapped(detail, "  ") for detail in _details(verdicts)]
    yield "\n".join(lines)
    if result := found.foremost:
        condition = next(one.condition for one in found.verdicts if one.target == result.target.id)
        sees = "sees" if result.is_installed and not condition else "would see"
        heading = f"In {result.target.title}, the model {sees}:"
        line = masked(listing_line(result) or "")
        yield "\n".join([paint(heading, "dim"), *(wrapped(part, "  | ") for part in line.splitlines())])
    if found.competitors:
        rivals = (
            wrapped(f"{match.entry.name} ({', '.join(match.words[:_SHOWN_WORDS])})", "  ", "    ")
            for match in found.competitors
        )
        yield "\n".join([paint("It competes most with (an estimate, from shared words):", "dim"), *rivals])


def _headline(verdict: AgentVerdict) -> str:
    target = TARGETS[verdict.target]
    if verdict.obstacles:
        headline = LABELS[verdict.obstacles[0].kind]
    elif not loads_skills(target):
        headline = "accepted"
    elif isinstance(target, Agent) and target.lets_model_choose:
        headline = "listed, so the model can choose it"
    else:
        headline = "loaded, and the agent picks it by its own rules"
    return f"{headline}, {verdict.condition}" if verdict.condition else headline


def _titles(verdicts: list[AgentVerdict]) -> str:
    return series(TARGETS[verdict.target].label for verdict in verdicts)


def _details(verdicts: list[AgentVerdict]) -> Iterator[str]:
    obstacles = verdicts[0].obstacles
    if obstacles:
        yield obstacles[0].cause
        if obstacles[0].remedy:
            yield f"Fix: {obstacles[0].remedy}"
    later: dict[SkillObstacle, list[AgentVerdict]] = {}
    for verdict in verdicts:
        for obstacle in verdict.obstacles[1:]:
            later.setdefault(obstacle, []).append(verdict)
    for (kind, cause, remedy), affected in later.items():
        # That an agent lists no descriptions is no news to someone who has yet to install the skill.
        if kind != "name-only":
            yield f"Then it would be {LABELS[kind]} in {_titles(affected)}. {cause} {remedy}"
    yield from dict.fromkeys(note for verdict in verdicts for note in verdict.notes)
    if commands := dict.fromkeys(code(verdict.command) for verdict in verdicts if verdict.command):
        yield f"You can {'still call' if obstacles else 'call'} it with {series(commands, 'or')}."
