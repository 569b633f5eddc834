"""A turn in cmagent: the skill that was called, those that match the message, and their tools and hooks."""

import hashlib
import json
import math
import re
import time
from collections.abc import Iterator

from skill_lsp.document.tokens import ARGUMENT_KINDS
from skill_lsp.files.globs import glob_flaw, glob_matcher, usable_globs
from skill_lsp.targets.agents.cmagent.manifest import manifest_entry
from skill_lsp.targets.agents.cmagent.tools import CmagentTools
from skill_lsp.targets.calling.turn import ActiveSkill, Dispatch, Hook, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.environment import strings, tables
from skill_lsp.text.lists import split_items
from skill_lsp.text.wording import code, series

_WORD_POINTS, _SUBSTRING_POINTS, _KEYWORD_CAP = 10, 5, 30
_TAG_POINTS, _TAG_CAP = 3, 15
_PATTERN_POINTS, _PATTERN_CAP = 20, 40
_SECONDS_FOR_A_PATTERN, _SECONDS_FOR_ALL_PATTERNS = 0.1, 2.0
_LONGEST_PATH = 512


def resolve(turn: Turn, called: tuple[Entry, str] | None, entries: list[Entry]) -> None:
    message = turn.message
    if called:
        entry, message = called
        invoked = turn.activate(entry, "command", message)
        if entry.fields.get("command-dispatch") and entry.fields.get("command-tool"):
            _dispatch(turn, invoked, message)
            return
        invoked.fork = entry.fields.get("context") == "fork"
        has_placeholder = any(token.kind in ARGUMENT_KINDS for token in invoked.skill.tokens)
        turn.user_message = message if message and not has_placeholder else f"Run the {entry.name} skill."
        entries = [other for other in entries if other is not entry]
    deadline = time.monotonic() + _SECONDS_FOR_ALL_PATTERNS
    scored = [(_score(entry, message, turn, deadline), entry) for entry in entries]
    for score, entry in sorted(scored, key=lambda pair: -pair[0]):
        if score and _paths_allow(entry, message, turn):
            turn.activate(entry, "keywords")
            if entry.fields.get("context") == "fork":
                turn.notes.append(
                    f"{code(entry.name)} forks only when called by name, so it runs in this conversation."
                )


def _dispatch(turn: Turn, invoked: ActiveSkill, arguments: str) -> None:
    tool = invoked.skill.fields["command-tool"]
    invoked.segments, turn.user_message = [], ""
    try:
        value = json.loads(arguments or "{}", parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        turn.fail(f"The arguments go straight to the tool {code(tool)}, so they must be valid JSON: {error}.")
    else:
        turn.dispatch = Dispatch(tool, value)
        turn.notes.append(f"The tool {code(tool)} is called directly, and no model is.")


def _finite(written: str) -> float:
    """Python reads NaN and Infinity, which JSON does not have."""
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{code(written)} is not a number that JSON has")
    return number


def _score(entry: Entry, message: str, turn: Turn, deadline: float) -> int:
    def terms(name: str) -> list[str]:
        return [term.lower() for term in strings(entry.fields, "activation", name) if term]

    lowered = message.lower()
    if any(term in lowered for term in terms("exclude_keywords")):
        return 0
    keywords = sum(
        _WORD_POINTS if re.search(rf"(?<!\w){re.escape(term)}(?!\w)", lowered) else _SUBSTRING_POINTS
        for term in terms("keywords")
        if term in lowered
    )
    tags = _TAG_POINTS * sum(term in lowered for term in terms("tags"))
    patterns = _PATTERN_POINTS * sum(_pattern_hits(entry, message, turn, deadline))
    return min(keywords, _KEYWORD_CAP) + min(tags, _TAG_CAP) + min(patterns, _PATTERN_CAP)


def _pattern_hits(entry: Entry, message: str, turn: Turn, deadline: float) -> Iterator[bool]:
    for pattern in strings(entry.fields, "activation", "patterns"):
        from skill_lsp.text.regexes import search_within

        seconds = min(_SECONDS_FOR_A_PATTERN, deadline - time.monotonic())
        outcome = search_within(pattern, message, seconds)
        if isinstance(outcome, str):
            turn.notes.append(
                f"The pattern {code(pattern)} of {code(entry.name)} {outcome}, and was skipped."
            )
        yield outcome is True


def _paths_allow(entry: Entry, message: str, turn: Turn) -> bool:
    written = entry.fields.get("paths", [])
    globs = [text for _, text in split_items(written, "commas")] if isinstance(written, str) else written
    patterns = [pattern for pattern in usable_globs(globs) if pattern]
    skipped = set(globs) - {"", *patterns}
    for pattern in filter(skipped.__contains__, globs):
        flaw = glob_flaw(pattern) or "is too large"
        turn.notes.append(f"The glob {code(pattern)} of {code(entry.name)} {flaw}, and was skipped.")
    if not patterns:
        return True
    max_spaces = max(pattern.count(" ") for pattern in patterns)
    if any(map(glob_matcher(patterns), _mentioned_paths(message, turn.env.project, max_spaces))):
        return True
    turn.notes.append(f"{code(entry.name)} matched, but the message names no file in its `paths`.")
    return False


def _mentioned_paths(message: str, project: str, max_spaces: int) -> Iterator[str]:
    """Quoted text, and each run of words that could be one path."""
    words = message.split()
    runs = [
        " ".join(words[start : start + size + 1])
        for size in range(min(max_spaces, 8) + 1)
        for start in range(len(words))
    ]
    for text in dict.fromkeys(runs + re.findall(r"[\"'`]([^\"'`\n]+)[\"'`]", message)):
        path = text.lstrip("\"'`([<@").rstrip("\"'`)]>.,;:!?").replace("\\", "/")
        if len(path) <= _LONGEST_PATH:
            yield re.sub(r"(?::\d+){1,2}$", "", path).removeprefix(project + "/").removeprefix("./")


def apply_to_turn(turn: Turn, entry: Entry, active: ActiveSkill) -> None:
    """The tools that an active skill gives up, and its hooks."""
    turn.withhold(CmagentTools().withheld_by(active.skill))
    hooks = [hook for hook in tables(entry.fields, "hooks") if hook.get("command")]
    if not hooks:
        return
    # A hook's name and timeout are left out, so that changing them does not ask for a new grant.
    definitions = sorted(
        [sorted(strings(hook, "events")), hook.get("matcher", ""), hook["command"]] for hook in hooks
    )
    fingerprint = hashlib.sha256(json.dumps(definitions).encode()).hexdigest()[:32]
    manifest = manifest_entry(entry, turn.env)
    is_trusted = manifest.get("trust", "installed" if manifest.get("source") else "trusted") == "trusted"
    registered = is_trusted or fingerprint in turn.grants
    turn.hooks += [
        Hook(
            entry.name, event, hook.get("matcher"), hook["command"], registered, fingerprint, hook.get("name")
        )
        for hook in hooks
        for event in strings(hook, "events")
    ]
    if not registered:
        names = series(code(hook.get("name") or hook["command"]) for hook in hooks)
        why = (
            "they have changed since they were granted, or never were"
            if turn.grants
            else "they are not granted"
        )
        turn.notes.append(
            f"The hooks of {code(entry.name)} ({names}) did not register: the skill is installed, and {why}. "
            f"Approve them with --grant {fingerprint}"
        )
