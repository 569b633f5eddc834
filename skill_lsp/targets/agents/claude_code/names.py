"""Claude Code's two names for a skill: one from its path, and the one that the menu shows."""

import re
import unicodedata

from skill_lsp.document.yaml.dialects.bun_yaml import typed
from skill_lsp.document.yaml.scalars import plain_value
from skill_lsp.files.paths import name_of
from skill_lsp.targets.agents.claude_code.text import refused_character
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import RENAME, first_wins, path_label, replace_builtin
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.constraints import violated
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.javascript import to_string
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code, kinds_of

# The commands and bundled skills of every session. A folder can replace one, and `name` cannot.
_ALWAYS_BUILT_IN = frozenset(
    "__remote-workflow agents auto-mode-setup autocompact batch clear code-review color compact config "
    "context dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump "
    "init insights keybindings-help list-agents loop mcp model output-style plugin-authoring recap "
    "reload-plugins reload-skills rename run run-skill-generator security-review simplify team-onboarding "
    "update-config usage verify workflow-launch-exec claude-api workflow-authoring".split()
)
# Bundled skills that only the user's own skills can replace.
_PINNED = ("claude-api", "workflow-authoring")
# The rest exist only in the terminal, or only for some accounts.
BUILT_IN = _ALWAYS_BUILT_IN | frozenset(
    "add-dir advisor artifacts autofix-pr background branch btw bug cd chrome copy desktop diff "
    "exit export feedback fork help hooks ide import install-github-app install-slack-app keybindings login "
    "logout memory mobile passes permissions plan plugin powerup privacy-settings radio release-notes "
    "remote-control remote-env restart resume rewind sandbox schedule scroll-speed setup-bedrock "
    "setup-vertex skill-doctor skills status statusline stickers stop subtask tasks teleport terminal-setup "
    "theme tui ultrareview upgrade usage-credits voice web-setup workflows".split()
)

# Other names of those commands, which a skill takes over just the same.
_ALIASES = frozenset(
    "allowed-tools android app bashes bg checkpoint checkup continue cost ios new peers proactive quit rc "
    "reset review routines settings share stats tp undo update".split()
)


class ClaudeCodeTraits(NamedTuple):
    """What it needs to know of a skill in a catalog, beyond its fields."""

    # The name that comes from its path.
    own_name: str = ""
    # The name that a plugin's skill gives itself, without the plugin's prefix.
    bare_name: str | None = None
    # It has a `description` or a `when_to_use` of its own.
    is_described: bool = False
    # It appears only once the model touches a file that matches its `paths`.
    waits_for_paths: bool = False


def path_name(candidate: Candidate) -> str:
    """The folder's name, or a command file's path with colons. Collisions are decided by this name."""
    root, name = candidate.root, candidate.default_name
    if root.declared:
        name = root.declared.name
    elif root.walk.kind == "command":
        name = ":".join([*candidate.parts[: -1 if candidate.is_flat else -2], name])
    if root.plugin is None:
        return name
    return f"{root.plugin.name}:{name if candidate.is_flat else re.sub(r'[^a-zA-Z0-9_:-]', '-', name)}"


def own_name_in_plugin(skill: ParsedSkill, from_path: str, bare: str | None) -> str:
    """A skill whose own folder is named by a manifest, or is the plugin's, is known by its `name` alone."""
    root = skill.candidate.root
    if root.walk.kind == "command" or len(skill.candidate.parts) > 1:
        return from_path
    if bare is None and root.plugin and root.plugin.folder == root.path and "name" not in skill.fields:
        fault = FaultKind.MISSING_FIELD.at(
            FILE_START, "`name` is missing from a plugin's only skill", "Add it."
        )
        skill.report(fault.costing("alters", "name the installed skill after the plugin's version"))
    return skill.name


def assign_name(skill: ParsedSkill, own: str) -> str | None:
    """Name the skill as the menu would if there were no other skills.

    Returns the name that a plugin's skill declares, without the plugin's prefix.
    """
    declared = _declared_name(skill)
    if skill.plugin is None:
        skill.name = declared or own
        _check_names(skill, own, declared)
        return None
    bare = declared.removeprefix(f"{skill.plugin.name}:") if declared else None
    skill.name = own if bare is None else f"{skill.plugin.name}:{bare}"
    return bare


def _check_names(skill: ParsedSkill, own: str, declared: str | None) -> None:
    candidate = skill.candidate
    what = "file" if candidate.is_flat else "folder"
    if _is_reserved(own, candidate) or (own.lower() == "synced" and candidate.root.walk.kind == "skill"):
        skill.reject(
            FaultKind.INVALID_NAME,
            skill.span("name"),
            f"The name {code(own)} is reserved",
            f"Rename the {what}.",
        )
    elif character := refused_character(own):
        cause = f"The {what}'s name contains {_character(character)}"
        skill.reject(FaultKind.INVALID_NAME, FILE_START, cause, f"Rename the {what}.")
    elif declared and declared != own and _is_reserved(declared, candidate):
        skill.reject(
            FaultKind.INVALID_NAME, skill.span("name"), f"The name {code(declared)} is reserved", "Change it."
        )


def name_from_list(skill: ParsedSkill) -> str | None:
    """What a `name` that is written as a list is turned into."""
    pair = skill.header and skill.header.entries.get("name")
    return to_string(plain_value(pair[1], typed)) if pair and pair[1].kind == "list" else None


def _declared_name(skill: ParsedSkill) -> str | None:
    faults = skill.faults_in("name")
    if any(fault.kind != FaultKind.WRONG_TYPE for fault in faults):
        return None
    name: str | None = skill.fields.get("name")
    if name is None and faults:
        name = name_from_list(skill)
    if not name:
        return None
    if character := " " if " " in name else refused_character(name):
        field, cause = skill.schema.properties["name"], f"`name` has {kinds_of(character)}"
        skill.report(violated(field, FaultKind.INVALID_NAME, skill.span("name"), cause, "Remove it."))
        return None
    return name


def _is_reserved(name: str, candidate: Candidate) -> bool:
    folded = name if name.isascii() else re.sub("[\u2010-\u2015]", "-", unicodedata.normalize("NFKC", name))
    is_pinned = folded.lower() in _PINNED and candidate.root.scope == "project"
    return is_pinned or folded.lower().partition(":")[0] == "anthropic-skills"


def _character(character: str) -> str:
    if character == " ":
        return "a stray space"
    return code(character) if character in "<>" else f"the invisible character U+{ord(character):04X}"


def own_name(entry: Entry) -> str:
    return entry.traits(ClaudeCodeTraits).own_name


def give_names(entries: list[Entry], env: Environment) -> None:
    """A skill that waits for its `paths` hides nothing and claims no name. A hidden one still claims."""
    loaded = active(entries)
    present = [entry for entry in loaded if entry.condition is None]
    first_wins(present, env, own_name)
    holders = {own_name(entry): entry for entry in active(present)}
    for entry in loaded:
        holder = holders.get(entry.name, entry)
        if entry.name != own_name(entry) and (holder is not entry or entry.name in _ALWAYS_BUILT_IN):
            _fall_back(entry, holder, env)
        elif entry.condition is None:
            holders.setdefault(entry.name, entry)
        if entry.status == "active" and entry.is_user_invocable:
            _give_commands(entry)


def _fall_back(entry: Entry, holder: Entry, env: Environment) -> None:
    """The skill does not get the `name` that it asks for."""
    wanted, entry.name = code(f"/{entry.name}"), own_name(entry)
    if entry.status == "shadowed":
        return
    outcome = f"call this skill {code('/' + entry.name)}"
    if holder is entry:
        entry.report(
            FaultKind.BUILTIN_COLLISION,
            "alters",
            f"{wanted} is a built-in command",
            outcome,
            "Change `name`.",
        )
    else:
        cause = f"{path_label(holder, env)} has the command {wanted}"
        entry.report(FaultKind.NAME_COLLISION, "alters", cause, outcome, RENAME, holder)
        cause = f"{path_label(entry, env)} also asks for the command {wanted}"
        holder.report(FaultKind.NAME_COLLISION, "alters", cause, "give it to this skill", RENAME, entry)


def _give_commands(entry: Entry) -> None:
    own = own_name(entry)
    commands = [f"/{name}" for name in dict.fromkeys((entry.name, own)) if " " not in name]
    if not commands:
        entry.reason = f"{code(own)} has a space in it"
        remedy = f"Rename {code(name_of(entry.path) if entry.candidate.is_flat else own)}."
        entry.report(FaultKind.INVALID_NAME, "loses", entry.reason, "give this skill no command", remedy)
    elif entry.condition is None:
        entry.command = commands.pop(0)
    bare = entry.traits(ClaudeCodeTraits).bare_name
    entry.aliases = (*commands, f"/{bare}") if bare and bare not in BUILT_IN else tuple(commands)
    if taken := next((name for name in (own, entry.name) if name in BUILT_IN or name in _ALIASES), None):
        replace_builtin(entry, f"/{taken}")
