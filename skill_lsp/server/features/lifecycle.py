"""Start-up, changes to the editor's settings and folders, and exit when the editor dies."""

import os
from functools import partial

from lsprotocol import types

from skill_lsp.server.client import Client
from skill_lsp.server.features.watching import start_polling
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of
from skill_lsp.targets.environment import setting
from skill_lsp.targets.registry import targets_named
from skill_lsp.targets.target import Target

_SECTION = "skill-lsp"
_SECONDS_BETWEEN_CHECKS = 1


def initialize(session: Session, params: types.InitializeParams) -> None:
    options = params.initialization_options
    session.connect(Client(params))
    session.options = session.options.updated(options)
    uris = [folder.uri for folder in params.workspace_folders or ()] or [session.workspace.root_uri or ""]
    session.index.configure(filter(None, map(path_of, uris)), _targets(session, options))
    start_polling(session)
    # The process id of an editor outside our container means nothing here.
    if params.process_id and _is_running(params.process_id):
        _exit_when_editor_dies(session, params.process_id)


def change_settings(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if (section := setting(params.settings, _SECTION)) is not None:
        session.options = session.options.updated(section)
        targets = _targets(session, section)
        if targets != list(session.index.targets):
            session.index.configure(session.index.folders, targets)


def change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {path_of(folder.uri) for folder in params.event.removed}
    added = filter(None, (path_of(folder.uri) for folder in params.event.added))
    kept = [folder for folder in session.index.folders if folder not in removed]
    session.index.configure([*kept, *added], session.index.targets)


def _targets(session: Session, settings: object) -> list[Target]:
    names = setting(settings, "targets") or []
    try:
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ValueError("The setting `targets` must be a list of names.")
        return targets_named(names)
    except ValueError as error:
        session.warn(f"{error} Until it is fixed, skill-lsp chooses the targets itself.")
        return []


def _exit_when_editor_dies(session: Session, process: int) -> None:
    """Input ends when the editor dies, unless another of its children holds the pipe open."""
    if not _is_running(process):
        session.protocol.exit()
    session.loop.schedule(partial(_exit_when_editor_dies, session, process), _SECONDS_BETWEEN_CHECKS)


def _is_running(process: int) -> bool:
    """False on Windows, where any signal would end the process."""
    if os.name != "posix" or process < 0:
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
