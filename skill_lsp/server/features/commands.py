"""The commands behind a preview, a status item and New Skill. Each takes one object."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.snapshot import fresh_layout
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import TargetResult, listing_line, preview
from skill_lsp.resolver.scaffold import ScaffoldError, create_skill
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of, uri_of
from skill_lsp.targets.calling.turn import Turn
from skill_lsp.targets.environment import setting
from skill_lsp.targets.registry import TARGETS, targets_named
from skill_lsp.targets.target import Target

_NO_SUCH_FILES = "It reads no file of this name in this place"


def resolve(session: Session, request: object = None, *_: object) -> dict[str, Any] | None:
    view = session.view(_required(request, "uri"))
    named, arguments = _text(request, "target"), _text(request, "arguments")
    if view is None:
        return None
    results = {one.assignment.target: one for one in [*view.chosen, *view.others]}
    loaded = [one for one in [*view.expanders, *view.chosen] if one.entry.status != "rejected"]
    target = _target(named) if named else (loaded or view.chosen)[0].assignment.target
    rows = [_row(view, other, results.get(other)) for other in TARGETS.values()]
    result = {"name": view.chosen[0].entry.name, "target": target.id, "targets": rows}
    if (one := results.get(target)) is None:
        skill = view.chosen[0].skill
        turn = Turn(target.id, "", skill.env, lambda entry: skill)
        turn.notes.append(f"{_NO_SUCH_FILES}.")
        empty: dict[str, Any] = {"message": None, "segments": [], "catalogLine": None}
        return {**result, **empty, "arguments": arguments or "", "turn": turn.as_json()}
    tried = preview(one.skill, arguments)
    return result | {
        "name": one.entry.name,
        "arguments": tried.arguments,
        "message": tried.message,
        "turn": tried.turn.as_json(),
        "segments": [
            {"text": part.text, "kind": part.kind, "source": part.source} for part in tried.segments
        ],
        "catalogLine": listing_line(one.skill),
    }


def targets(session: Session, request: object = None, *_: object) -> dict[str, Any]:
    view = session.view(_text(request, "uri") or "")
    return {
        "available": [{"target": target.id, "title": _label(target)} for target in TARGETS.values()],
        "chosen": [
            {"target": assignment.target.id, "why": assignment.why}
            for assignment in (view.assignments if view else ())
        ],
    }


def new_skill(session: Session, request: object = None, *_: object) -> dict[str, str]:
    name, target = _required(request, "name"), _target(_required(request, "target"))
    if (folder := path_of(_required(request, "folder"))) is None:
        raise Refusal("A skill can be made only in a folder on this machine.")
    try:
        path = create_skill(fresh_layout([folder]), folder, name, [target])
    except ScaffoldError as error:
        raise Refusal(str(error)) from None
    except OSError as error:
        raise Refusal(f"`{error.filename}` cannot be written ({error.strerror}).") from None
    session.index.notice([path])
    return {"uri": uri_of(path)}


COMMANDS = {"skill-lsp.resolve": resolve, "skill-lsp.targets": targets, "skill-lsp.newSkill": new_skill}


def _row(view: SkillView, target: Target, one: TargetResult | None) -> dict[str, Any]:
    why = next((assignment.why for assignment in view.assignments if assignment.target is target), None)
    return {
        "target": target.id,
        "title": _label(target),
        "chosen": why is not None,
        "why": why,
        "status": one.entry.status if one else "rejected",
        "reason": next(iter(one.caveats), None) if one else _NO_SUCH_FILES,
        "name": one and one.entry.name,
        "command": one and one.entry.command,
        "ignored": one.ignored_fields if one else [],
    }


def _label(target: Target) -> str:
    """The specification's title is worded for the middle of a sentence."""
    return target.id.capitalize() if target.is_specification else target.title


def _text(request: object, key: str) -> str | None:
    value = setting(request, key)
    if not isinstance(value, str | None):
        raise JsonRpcInvalidParams(f"`{key}` must be a string.")
    return value


def _required(request: object, key: str) -> str:
    if (value := _text(request, key)) is None:
        raise JsonRpcInvalidParams(f"The command takes one object, which needs `{key}`.")
    return value


def _target(name: str) -> Target:
    try:
        target, *others = targets_named([name])
    except ValueError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    if others:
        raise JsonRpcInvalidParams("Name one target.")
    return target
