"""Whatever its `Bash` rule, a command must keep to the working folders, or have a rule for the path."""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import is_within
from skill_lsp.targets.agents.claude_code.shell.commands import FROM_CALL, FROM_SHELL, SimpleCommand
from skill_lsp.targets.agents.claude_code.shell.obstacles import Obstacle, cited, doubt
from skill_lsp.targets.agents.claude_code.shell.operands import PathUse
from skill_lsp.targets.agents.claude_code.shell.read_only import is_read_only
from skill_lsp.targets.agents.claude_code.shell.rules import Folders, Policy

_PROTECTED = r"(?:\A|/)\.(?:claude|git|vscode)(?:/(?!plugins/|projects/|worktrees/)|\Z)"
# The settings of some other programs are protected too, and a session has folders of its own.
_MAY_BE_PROTECTED = r"(?:\A|/)\.(?:claude|git\w|idea|husky|mcp|\w+rc\b|\w*profile)"
_MAY_BE_SESSIONS = r"/\.claude/projects/|\A/tmp/claude"
# A `$`, another user's home, or `..` after a name, which may be a link.
_UNCLEAR = r"\$|\A~[^/]|[^./]/\.\.(?:/|\Z)"


def protected_writes(uses: list[PathUse]) -> Iterator[Obstacle]:
    """These hold even if all of `Bash` is allowed."""
    for written in (use.written for use in uses if use.tool == "Edit"):
        if re.search(_PROTECTED, written):
            yield Obstacle(f"No rule lets a command write to {cited(written)}", remedy="Use another folder.")
        elif re.search(_MAY_BE_PROTECTED, written):
            yield doubt(f"{cited(written)} may be protected")


def unclear_operands(programs: list[SimpleCommand]) -> Iterator[Obstacle]:
    for name, *arguments in (program.values for program in programs):
        if name in ("cp", "mv") and any(one.startswith("-") for one in arguments):
            yield Obstacle(f"Only `Bash` as a whole allows {cited(name)} with options")


def after_changing_folder(
    programs: list[SimpleCommand], uses: list[PathUse], folders: Folders
) -> Iterator[Obstacle]:
    moves = [program.values[1:] for program in programs if program.values[0] == "cd"]
    remedy = "Name the folder in the command itself."
    if len(moves) > 1:
        yield Obstacle("No rule allows more than one `cd`", remedy=remedy)
    if len(moves) != 1:
        return
    stays = [PathUse(one, "Read").resolved(folders) for one in moves[0]] == [folders.project]
    is_sure = not any(FROM_CALL in one for one in moves[0])
    if not stays and any(program.values[0] == "git" for program in programs):
        remedy = "Use `git -C`, and allow that."
        yield Obstacle("No rule allows `git` together with `cd`", remedy=remedy, is_sure=is_sure)
    for use in uses:
        if use.tool == "Edit" or use.is_redirect:
            cause = f"No rule allows the use of {cited(use.written)} together with `cd`"
            is_relative = not stays and not use.written.startswith(("/", "~"))
            yield Obstacle(cause, remedy=remedy, is_sure=is_sure and is_relative)
    if any(program.values[0] == "sed" and not is_read_only(program) for program in programs):
        yield doubt("`sed` may be taken for a write, which is not allowed together with `cd`")


def obstacle_in_path(use: PathUse, policy: Policy) -> Obstacle | None:
    path = use.resolved(policy.folders)
    if FROM_SHELL in use.written:
        return doubt("A path is known only once the command runs") if use.tool == "Edit" else None
    if re.search(_UNCLEAR, use.written):
        remedy = "Write it without `$` and `..`."
        return Obstacle(f"No rule allows a path such as {cited(use.written)}", remedy=remedy)
    is_inside = any(is_within(path, folder) for folder in policy.folders.working)
    needs_rule = use.tool == "Edit" and use.is_redirect and not policy.accepts_edits
    if (is_inside and not needs_rule) or policy.allow.covering_path(use.tool, path, policy.folders):
        return None
    if re.search(_MAY_BE_SESSIONS, path) or (FROM_CALL in path and policy.allow.of(use.tool)):
        return doubt(f"{cited(use.written)} may be open to the session")
    verb = "read" if use.tool == "Read" else "write to"
    where = "" if is_inside else ", which is outside the project"
    cause = f"No rule lets a command {verb} {cited(use.written)}{where}"
    return Obstacle(cause, _narrowest_rule(use, path.replace(FROM_CALL, "*"), policy.folders))


def _narrowest_rule(use: PathUse, path: str, folders: Folders) -> str | None:
    if is_within(path, folders.project):
        return f"{use.tool}({path[len(folders.project) :]})"
    if use.written.startswith("..") or path in ("/", folders.home):
        return None
    return f"{use.tool}(/{path})"
