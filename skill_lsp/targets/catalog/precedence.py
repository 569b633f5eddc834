"""The ways in which agents resolve clashes between skills. Entries come highest rank first."""

import re
from collections.abc import Callable, Container, Hashable, Iterable
from functools import lru_cache
from operator import attrgetter

from skill_lsp.files.paths import is_within, parent, shown
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.environment import Environment
from skill_lsp.text.faults import Effect, FaultKind
from skill_lsp.text.lines import BOM
from skill_lsp.text.wording import code

Key = Callable[[Entry], Hashable]
BY_NAME: Key = attrgetter("name")
_PUNCTUATION = re.compile("[^a-z0-9]+")
RENAME = "Rename or remove one of them."


def folded(name: str) -> str:
    """Only the letters and digits, in lower case. Names that an agent confuses differ in nothing else."""
    return _PUNCTUATION.sub("", name.lower())


class Unnumbered(str):
    """A clash key that commands share if they differ only in a number at the end.

    It can be ignored until the agent gives one of them a number, which it must report as a problem.
    """

    __slots__ = ()


_unnumbered = lru_cache(maxsize=64)(Unnumbered)


def command_keys(command: str) -> set[Hashable]:
    """The clash keys of the command that a skill wants, for an agent that numbers the rivals for one."""
    key = folded(command)
    stem = key.rstrip("0123456789")
    return {key} if stem == key else {key, _unnumbered(stem)}


def clashes(entries: Iterable[Entry], key: Key = BY_NAME) -> list[list[Entry]]:
    """The groups of two or more active entries that share a key."""
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        if entry.status == "active":
            groups.setdefault(key(entry), []).append(entry)
    return [group for group in groups.values() if len(group) > 1]


def path_label(entry: Entry, env: Environment) -> str:
    """A short path to the entry that reads the same on any machine."""
    root = entry.candidate.root
    if root.scope != "loose" and env.home is not None:
        return f"`{env.short_path(entry.path)}`"
    return f"`{shown(entry.path, parent(root.path) if root.scope == 'loose' else env.project)}`"


def report_clash(
    entry: Entry, other: Entry, env: Environment, outcome: str, effect: Effect = "alters"
) -> None:
    """Report on `entry` that it shares a name with `other`."""
    shared = entry.name if entry.name == other.name else entry.candidate.default_name
    entry.report(
        FaultKind.NAME_COLLISION,
        effect,
        f"{path_label(other, env)} is also called {code(shared)}",
        outcome,
        RENAME,
        other,
    )


def another_of(group: list[Entry], entry: Entry) -> Entry:
    """The one to name in a report on `entry`, which is in the group."""
    return group[1] if entry is group[0] else group[0]


def are_copies(first: Entry, second: Entry, env: Environment) -> bool:
    """They may differ in how they were saved: in line ends, a byte order mark or blank lines at the end."""

    def lines(entry: Entry) -> list[str]:
        return env.disk.read(entry.path).text.removeprefix(BOM).rstrip().splitlines()

    return first.description.splitlines() == second.description.splitlines() and lines(first) == lines(second)


def shadow(winner: Entry, losers: list[Entry], env: Environment) -> None:
    for loser in losers:
        loser.deactivate("shadowed", f"Hidden by {path_label(winner, env)}")
        # Hiding an identical copy, such as one kept for another agent, loses nothing.
        effect: Effect = "harmless" if are_copies(winner, loser, env) else "alters"
        report_clash(loser, winner, env, "load that one and not this one", effect)
        if loser is losers[0]:
            # Overriding a skill from another scope is what scopes are for.
            is_from_above = loser.candidate.root.scope == "project" and not is_within(loser.path, env.project)
            overrides = is_from_above or winner.candidate.root.scope != loser.candidate.root.scope
            report_clash(
                winner, loser, env, "load this one and not that one", "harmless" if overrides else effect
            )


def first_wins(entries: Iterable[Entry], env: Environment, key: Key = BY_NAME) -> None:
    for winner, *losers in clashes(entries, key):
        shadow(winner, losers, env)


def report_all_kept(group: list[Entry], env: Environment, outcome: str, effect: Effect = "alters") -> None:
    """None of the group hides another; `outcome` says what happens instead."""
    for entry in group:
        report_clash(entry, another_of(group, entry), env, outcome, effect)


def report_either_used(group: list[Entry], env: Environment, outcome: str) -> None:
    """The agent may use any of the group, which does no harm if they are copies."""
    is_harmless = all(are_copies(group[0], other, env) for other in group[1:])
    report_all_kept(group, env, outcome, "harmless" if is_harmless else "alters")


def keep_any_one(group: list[Entry], env: Environment) -> None:
    """The agent keeps one of the group, and not always the same one. The first is shown as active."""
    first = group[0]
    report_either_used(group, env, "load only one of them, and not always the same")
    for entry in group:
        rival = path_label(another_of(group, entry), env)
        entry.reason = f"Races with {rival}: only one of them loads, and which is undefined"
        if entry is not first:
            entry.deactivate("shadowed", entry.reason)


def disable(entries: list[Entry], names: Container[Hashable], setting: str, key: Key = BY_NAME) -> None:
    """`setting` says where the names are listed."""
    if names:
        for entry in active(entries):
            if key(entry) in names:
                entry.deactivate("disabled", f"Switched off by {setting}")


def lose_to_builtin(entry: Entry, command: str) -> None:
    entry.reason = f"{code(command)} is a built-in command"
    entry.report(
        FaultKind.BUILTIN_COLLISION, "loses", entry.reason, "give this skill no command", "Rename the skill."
    )


def replace_builtin(entry: Entry, command: str) -> None:
    cause = f"{code(command)} is a built-in command"
    outcome = "run this skill in its place"
    entry.report(
        FaultKind.BUILTIN_COLLISION,
        "alters",
        cause,
        outcome,
        "Rename the skill, unless that is what you want.",
    )


def drop_excess(dropped: list[Entry], cause: str, outcome: str, remedy: str) -> None:
    """The agent stops looking before it reaches these. One finding, on the first, covers them all."""
    dropped[0].report(FaultKind.TOO_MANY_SKILLS, "rejects", cause, outcome, remedy)
    for entry in dropped:
        entry.deactivate("rejected", cause)
