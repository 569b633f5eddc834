"""What else a turn in Claude Code brings in: a subagent's skills, files, and skills that wait for those."""

import os
import re
from copy import copy

from skill_lsp.files.paths import is_within, shown
from skill_lsp.targets.agents.claude_code.paths import paths_matcher
from skill_lsp.targets.calling.attachments import subfolders_holding
from skill_lsp.targets.calling.delegation import Delegation, Subagent, last_part, loaded_subagent
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.target import Target
from skill_lsp.text.wording import code


def bring_in(target: Target, delegation: Delegation, turn: Turn, entries: list[Entry]) -> None:
    attachments, called = target.attachments(), turn.skills[0] if turn.skills else None
    assert attachments is not None
    # In a call, an argument counts only where the prompt has it.
    paths = attachments.attach_from(turn, called) if called else attachments.attach(turn, turn.message)
    _note_nested_skills(turn)
    matched = _matched_by(paths, turn, entries)
    if called and called.fork:
        subagent = _start_fork(target, delegation, turn, called)
        if subagent is None:
            return
        _preload(delegation, turn, subagent, [matched.get(entry, entry) for entry in entries])
        if delegation.why_lacks(subagent, delegation.skill_tool):
            return
    for entry in matched.values():
        for line in target.listing([entry], turn.env).lines:
            listed = Segment(line.text or "", "added")
            turn.skills.append(ActiveSkill(turn.load(entry), entry.name, "paths", [listed]))


def words_brought_in(target: Target, delegation: Delegation, skill: ParsedSkill, arguments: str) -> list[str]:
    subagent = _subagent_of(target, delegation, skill)
    words = [last_part(name) for name in subagent.preloads] if subagent else []
    return [*words, "paths"] if "@" in arguments or "@" in skill.body_text else words


def _subagent_of(target: Target, delegation: Delegation, skill: ParsedSkill) -> Subagent | None:
    named = delegation.subagent_named_by(skill)
    if named is None:
        return None
    plugins = dict.fromkeys([skill.plugin, *(root.plugin for root in target.roots(skill.env))])
    return loaded_subagent(named.text, delegation.subagents(skill.env, filter(None, plugins), named.text))


def _start_fork(target: Target, delegation: Delegation, turn: Turn, called: ActiveSkill) -> Subagent | None:
    """None if the call is aborted."""
    subagent, named = (
        _subagent_of(target, delegation, called.skill),
        delegation.subagent_named_by(called.skill),
    )
    if named and not subagent:
        cause = f"No subagent is called {code(named.text)}"
        if not re.fullmatch(r"[!-~](?:[ -~]*[!-~])?", named.text):
            turn.abort(f"{cause}. That name has a hidden or non-ASCII character, so the call is aborted.")
            return None
        turn.notes.append(f"{cause}, so the fork runs as {code(delegation.default_subagent.name)}.")
    subagent = subagent or delegation.default_subagent
    called.subagent = subagent.name
    return subagent


def _preload(delegation: Delegation, turn: Turn, subagent: Subagent, entries: list[Entry]) -> None:
    """Only the text of these skills counts, so the turn keeps the fork's own hooks and tools."""
    hooks, withheld = list(turn.hooks), turn.withheld_tools
    for name in subagent.preloads:
        entry = delegation.find(name, "preload", entries, turn.env)
        if entry is None:
            is_built_in = name in delegation.built_in_skills
            why = (
                "is built in, and is not shown" if is_built_in else "is not preloaded: no skill has that name"
            )
            turn.notes.append(f"{code(name)} {why}.")
        elif closed := delegation.why_closed(entry, "preload", turn.env):
            turn.notes.append(f"{code(name)} is not preloaded: it {closed[0]}.")
        else:
            turn.activate(entry, "preload", "").fork = False
    turn.hooks, turn.withheld_tools = hooks, withheld


def _note_nested_skills(turn: Turn) -> None:
    env = turn.env
    for path in turn.attachments:
        for folder in subfolders_holding(path, env):
            if env.disk.listing(skills := f"{folder}/.claude/skills").folders:
                turn.note_once(
                    f"The skills in {code(env.short_path(skills))} join the listing, and are not shown."
                )


def _matched_by(paths: list[str], turn: Turn, entries: list[Entry]) -> dict[Entry, Entry]:
    """The skills that waited for one of the paths, each with a copy that no longer waits.

    A mention counts even if there is no such file.
    """
    env, matched = turn.env, {}
    inside = [
        shown(path, env.project) for path in paths if is_within(path, env.project) and not os.path.isdir(path)
    ]
    for entry in active(entries):
        if entry.condition and inside:
            matches = paths_matcher([glob.text for glob in turn.load(entry).items("paths")])
            if path := next(filter(matches, inside), None):
                matched[entry] = copy(entry)
                matched[entry].condition = None
                turn.notes.append(f"{code(path)} matches the `paths` of {code(entry.name)}.")
    return matched
