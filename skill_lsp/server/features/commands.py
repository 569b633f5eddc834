"""The commands behind a preview, a status item, New Skill and a rule's manual. Each takes one object."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from skill_lsp.ide.preview import preview_of, targets_of
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.snapshot import fresh_layout
from skill_lsp.lint.manual import manual_of
from skill_lsp.lint.registry import RULES, explain_unknown_rule
from skill_lsp.resolver.new_skill_roots import likely_roots
from skill_lsp.resolver.scaffold import ScaffoldError, create_skill
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of, uri_of
from skill_lsp.targets.environment import setting
from skill_lsp.targets.registry import targets_named
from skill_lsp.targets.target import Target


def resolve(session: Session, request: object = None, *_: object) -> dict[str, Any] | None:
    view = session.view(_required(request, "uri"))
    named, arguments = _text(request, "target"), _text(request, "arguments")
    return preview_of(view, _target(named) if named else None, arguments) if view else None


def targets(session: Session, request: object = None, *_: object) -> dict[str, Any]:
    answer = targets_of(session.view(_text(request, "uri") or ""))
    if folder := path_of(_text(request, "folder") or ""):
        layout = fresh_layout([folder])
        short_path = layout.environment(folder).short_path
        answer["forNewSkill"] = [
            {"target": target.id, "title": target.label, "folder": short_path(root.path)}
            for target, root in likely_roots(layout, folder)
        ]
    return answer


def new_skill(session: Session, request: object = None, *_: object) -> dict[str, str]:
    name, target = _required(request, "name"), _target(_required(request, "target"))
    if (folder := path_of(_required(request, "folder"))) is None:
        raise Refusal("A skill can be made only in a folder on this machine.")
    try:
        path = create_skill(fresh_layout([folder]), folder, name, [target]).path
    except ScaffoldError as error:
        raise Refusal(str(error)) from None
    except OSError as error:
        raise Refusal(f"`{error.filename}` cannot be written ({error.strerror}).") from None
    session.documents.changed_on_disk([path])
    return {"uri": uri_of(path)}


def rule(session: Session, request: object = None, *_: object) -> dict[str, str]:
    if (name := _required(request, "rule")) not in RULES:
        raise JsonRpcInvalidParams(". ".join(explain_unknown_rule(name)))
    return {"markdown": manual_of(name)}


COMMANDS = {
    "skill-lsp.resolve": resolve,
    "skill-lsp.targets": targets,
    "skill-lsp.newSkill": new_skill,
    "skill-lsp.rule": rule,
}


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
