"""What becomes of a turn's inline shell: it is shown or run, or it aborts the call."""

from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn
from skill_lsp.targets.target import Target
from skill_lsp.text.wording import code


def resolve_inline_shell(turn: Turn, target: Target, timeout: float | None) -> None:
    """With a timeout the commands are run, unless the agent would refuse any of them."""
    with_shell = [active for active in turn.skills if _commands_of(active)]
    aborted = next(filter(None, (_check_permissions(turn, active, target) for active in with_shell)), None)
    if not aborted and timeout is not None:
        aborted = next(filter(None, (_run_commands(active, target, timeout) for active in with_shell)), None)
    if aborted:
        turn.abort(aborted)
    elif timeout is None:
        note = "has inline shell, shown here as written. The agent runs it."
        turn.notes += [f"`{active.name}` {note}" for active in with_shell]


def _commands_of(active: ActiveSkill) -> list[Segment]:
    return [segment for segment in active.segments if segment.kind == "shell"]


def _check_permissions(turn: Turn, active: ActiveSkill, target: Target) -> str | None:
    """Note the commands that the agent may refuse. Returns why the call is aborted, if it is."""
    commands = _commands_of(active)
    texts = [command.command_text for command in commands]
    permissions = target.inline_shell().permissions_in_call(active.skill, texts, turn.skills[0].skill)
    for command, permission in zip(commands, permissions, strict=True):
        if permission.answer == "refused":
            return f"{permission.cause}, so {_aborts(target, active)}. {permission.advice}"
        if permission.answer == "unknown":
            what = f"It is not known whether {target.title} permits {_quoted(command)}"
            turn.notes.append(f"{what}. {permission.cause}.")
    return None


def _run_commands(active: ActiveSkill, target: Target, timeout: float) -> str | None:
    """Put each command's output in its place. Returns why the call is aborted, if it is."""
    from skill_lsp.resolver.inline_shell.run import run_command

    behaviour, project = target.inline_shell(), active.skill.env.project
    shell = target.prompt.shell_for(active.skill.fields)
    for index, segment in enumerate(active.segments):
        if segment.kind != "shell":
            continue
        output, status = run_command(segment, shell, project, timeout, keeps_errors=behaviour.keeps_errors)
        if status is not None:
            if behaviour.aborts(segment.command_text, status):
                failure = f"{_quoted(segment)} exited with status {status}, so {_aborts(target, active)}."
                return f"{failure} It printed: {output.strip()}" if output.strip() else failure
            output = behaviour.output(output, status) or target.prompt.empty_shell_output
        active.segments[index] = segment._replace(text=output)
    return None


def _aborts(target: Target, active: ActiveSkill) -> str:
    return f"{target.title} aborts the call of {code(active.name)}"


def _quoted(command: Segment) -> str:
    return code(command.command_text.strip())
