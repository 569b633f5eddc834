"""What the preview shows, as JSON data. `editors/vscode/src/protocol.ts` has its types."""

from typing import Any

from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import TargetResult, listing_line, preview
from skill_lsp.targets.calling.turn import Turn
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.target import Target

_NO_SUCH_FILES = "It reads no file of this name in this place"


def preview_of(view: SkillView, target: Target | None, arguments: str | None) -> dict[str, Any]:
    """Without a `target` the most relevant one is used, and without `arguments`, samples."""
    results = {one.assignment.target: one for one in [*view.chosen, *view.others]}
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
    loaded = [one for one in [*view.expanders, *view.chosen] if one.entry.status != "rejected"]
    return (loaded or view.chosen)[0].assignment.target


def _call(result: TargetResult, arguments: str | None) -> dict[str, Any]:
    called = preview(result.skill, arguments)
    return {
        "name": result.entry.name,
        "arguments": called.arguments,
        "message": called.message,
        "turn": called.turn.as_json(),
        "segments": [
            {"text": part.text, "kind": part.kind, "source": part.source} for part in called.segments
        ],
        "catalogLine": listing_line(result.skill),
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


def _row(view: SkillView, target: Target, one: TargetResult | None) -> dict[str, Any]:
    why = next((assignment.why for assignment in view.assignments if assignment.target is target), None)
    return {
        "target": target.id,
        "title": target.label,
        "chosen": why is not None,
        "alsoJudges": any(assignment.target is target for assignment in view.also_judging),
        "why": why,
        "status": one.entry.status if one else "rejected",
        "reason": next(iter(one.caveats), None) if one else _NO_SUCH_FILES,
        "name": one and one.entry.name,
        "command": one and one.entry.command,
        "ignored": one.ignored_fields if one else [],
    }
