"""Which of ShadowCode's files are active, and under which commands."""

from collections.abc import Container

from skill_lsp.files.paths import shown
from skill_lsp.targets.agents.shadowcode.roots import (
    LOCATIONS,
    MAX_FILES,
    MAX_TOTAL_BYTES,
    PROFILE,
    FileSize,
    is_in_claude_folder,
    is_skill,
    profile_source,
)
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import (
    RENAME,
    another_of,
    clashes,
    disable,
    drop_excess,
    path_label,
    shadow,
)
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.text.faults import Effect, FaultKind
from skill_lsp.text.wording import code, counted


def arrange(entries: list[Entry], env: Environment, builtins: Container[str]) -> None:
    _limit_discovery(entries)
    in_project = [entry for entry in entries if entry.candidate.root.scope != "user"]
    for group in clashes(in_project, lambda entry: (entry.name, entry.candidate.root.walk.kind)):
        if own := [entry for entry in group if not is_in_claude_folder(entry.candidate)]:
            first = own[0].candidate.root
            outranked = [e for e in group if first.scope == "extra" and e.candidate.root != first]
            shadow(
                own[0],
                outranked or [entry for entry in group if is_in_claude_folder(entry.candidate)],
                env,
            )
    _disable(entries, env)
    _hide_profile_entries(entries, env)
    _give_commands(active(entries), env, builtins)


def _disable(entries: list[Entry], env: Environment) -> None:
    rulebook = env.config(env.user_path(".config/shadow-agent/rulebook.json", LOCATIONS.relocations))
    switched_off = strings(rulebook, "disabled") + strings(rulebook, "projects", env.disk.real(env.project))
    profile = env.user_path(PROFILE, LOCATIONS.relocations) or ""

    def key(entry: Entry) -> str:
        if entry.candidate.root.scope == "user":
            return f"profile:{shown(entry.path, profile)}"
        return f"project:{shown(entry.path, env.project)}"

    disable(entries, switched_off, "`rulebook.json`", key)


def _give_commands(entries: list[Entry], env: Environment, builtins: Container[str]) -> None:
    claims = entries_by_name(entries)
    for entry in entries:
        names = _names(entry)
        commands = [f"/{name}" for name in names if len(claims[name]) == 1 and name not in builtins]
        if is_skill(entry):
            commands += [f"/skill {name}" for name in names if sum(map(is_skill, claims[name])) == 1]
        entry.command, entry.aliases = next(iter(commands), None), tuple(commands[1:])
        for name in names:
            effect: Effect = "alters" if f"/skill {name}" in commands or name != entry.name else "loses"
            if len(claims[name]) > 1:
                other = another_of(claims[name], entry)
                entry.reason = cause = f"{path_label(other, env)} also answers to {code(name)}"
                entry.report(
                    FaultKind.NAME_COLLISION,
                    effect,
                    cause,
                    f"refuse `/{name}` as ambiguous",
                    RENAME,
                    other,
                )
            elif name in builtins:
                entry.reason = cause = f"`/{name}` is a built-in command"
                outcome = (
                    f"run this only as `{entry.command}`" if entry.command else "give this file no command"
                )
                entry.report(FaultKind.BUILTIN_COLLISION, effect, cause, outcome, "Rename it.")


def _names(entry: Entry) -> list[str]:
    return list(dict.fromkeys(filter(None, [entry.name, *entry.summary.other_names])))


def entries_by_name(entries: list[Entry]) -> dict[str, list[Entry]]:
    claims: dict[str, list[Entry]] = {}
    for entry in entries:
        for name in _names(entry):
            claims.setdefault(name, []).append(entry)
    return claims


def _limit_discovery(entries: list[Entry]) -> None:
    totals: dict[str | None, tuple[int, int]] = {}
    all_dropped: dict[str | None, list[Entry]] = {}
    for entry in entries:
        source = profile_source(entry)
        files, size = totals.get(source, (0, 0))
        totals[source] = files, size = files + 1, size + entry.traits(FileSize).bytes
        if (files > MAX_FILES or size > MAX_TOTAL_BYTES) and entry.status == "active":
            all_dropped.setdefault(source, []).append(entry)
    for dropped in all_dropped.values():
        cause = (
            f"There are more than {MAX_FILES} skill and command files, or {MAX_TOTAL_BYTES:,} bytes of them"
        )
        outcome = f"skip {counted(len(dropped), 'file')}, from this one on"
        drop_excess(dropped, cause, outcome, "Remove some.")


def _hide_profile_entries(entries: list[Entry], env: Environment) -> None:
    holders: dict[tuple[str, bool], Entry] = {}
    for entry in active(entries):
        keys = [(name, is_skill(entry)) for name in _names(entry)]
        source = profile_source(entry)
        rivals = [holders[key] for key in keys if key in holders]
        if source and (winner := next((e for e in rivals if profile_source(e) != source), None)):
            shadow(winner, [entry], env)
        else:
            for key in keys:
                holders.setdefault(key, entry)
