"""What the preview shows, as JSON data. `editors/vscode/src/protocol.ts` has its types."""

from typing import Any

from skill_lsp.ide.outcomes import wording_of
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import listing_line, preview
from skill_lsp.resolver.results import TargetResult, loads_skills
from skill_lsp.targets.calling.turn import Turn
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.target import Target

_NO_SUCH_FILES = "It reads no file of this name in this place"


def preview_of(view: SkillView, target: Target | None, arguments: str | None) -> dict[str, Any]:
    """Without a `target` the most relevant one is used, and without `arguments`, samples."""
    results = {one.target: one for one in [*view.chosen, *view.others]}
    target = target or _default_target(view)
    rows = [_row(view, other, results.get(other)) for other in TARGETS.values()]
    result = results.get(target)
    call = _call(result, arguments) if result else _no_call(view, target, arguments)
    return {"target": target.id, "targets": rows, **call}


def targets_of(view: SkillView | None) -> dict[str, Any]:
    """All the targets, those that were chosen for the skill and those that also judge it, with reasons."""
    chosen, judging = (view.assignments, view.also_judging) if view else ([], [])
    return {
        "available": [{"target": target.id, "title": target.label} for target in TARGETS.values()],
        "chosen": [{"target": one.target.id, "why": one.why} for one in chosen],
        "alsoJudging": [{"target": one.target.id, "why": one.why} for one in judging],
    }


def _default_target(view: SkillView) -> Target:
    """The agent that owns the folder, even if it refuses the skill. Elsewhere, one that has most to show."""
    installed = [one for one in view.chosen if one.is_installed]
    owners = [one for one in installed if _owns_folder(one)]
    agents = [one for one in view.chosen if loads_skills(one.target)]
    written_for = [assignment.target for assignment in view.also_judging if assignment.role == "intended"]
    intended = [one for one in view.judging if one.target in written_for]
    expanding = [one for one in view.expanders if one.skill.rejection is None]
    return [*owners, *installed, *agents, *intended, *expanding, *view.chosen][0].target


def _owns_folder(result: TargetResult) -> bool:
    root = result.skill.candidate.root
    return any(f"/{folder}/" in f"{root.path}/" for folder in result.target.locations.own_folders)


def _call(result: TargetResult, arguments: str | None) -> dict[str, Any]:
    called = preview(result, arguments)
    return {
        "name": result.entry.name,
        "arguments": called.arguments,
        "message": called.message,
        "turn": called.turn.as_json(),
        "segments": [
            {"text": part.text, "kind": part.kind, "source": part.source} for part in called.segments
        ],
        "catalogLine": listing_line(result),
    }


def _no_call(view: SkillView, target: Target, arguments: str | None) -> dict[str, Any]:
    """For a target that would not take the file for a skill."""
    first = view.chosen[0]
    turn = Turn(target, "", first.skill.env, lambda entry: first.skill)
    turn.notes.append(f"{_NO_SUCH_FILES}.")
    return {
        "name": first.entry.name,
        "arguments": arguments or "",
        "message": None,
        "turn": turn.as_json(),
        "segments": [],
        "catalogLine": None,
    }


def _row(view: SkillView, target: Target, result: TargetResult | None) -> dict[str, Any]:
    reasons = {assignment.target: assignment.why for assignment in (*view.also_judging, *view.assignments)}
    role = {
        "title": target.label,
        "chosen": target in view.targets,
        "alsoJudges": target in reasons and target not in view.targets,
        "why": reasons.get(target),
    }
    if result is None:
        return _not_a_skill(target) | role
    label, template = wording_of(result)
    return {
        **result.as_json(),
        **role,
        "label": label,
        "headline": template.format(target.short_title),
        "installIn": result.install_in,
        "reason": next(iter(result.caveats), None),
        "ignored": result.ignored_fields,
    }


def _not_a_skill(target: Target) -> dict[str, Any]:
    """`show` has no row for such a target."""
    return {
        "target": target.id,
        **dict.fromkeys(("name", "command", "scope", "installIn")),
        "status": "rejected",
        "installed": False,
        "outcome": "not-a-skill",
        "label": "Not a skill",
        "headline": f"Not a skill to {target.short_title}",
        "reason": _NO_SUCH_FILES,
        "ignored": [],
    }
