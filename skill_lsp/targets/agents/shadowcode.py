"""ShadowCode, from its guide and its source. It refuses what it cannot honour, and has no precedence."""

import os
from collections.abc import Hashable, Iterator

from skill_lsp.document.frontmatter.fences import Fences, Split, explain_no_header
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token, in_order, scan
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import Dialect, quoting_fix
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.paths import is_within, parent, shown
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.expansion import substitute, takes_arguments, trimmed, with_lf
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import Segment, Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, Withheld, fill
from skill_lsp.targets.catalog.precedence import (
    RENAME,
    another_of,
    clashes,
    disable,
    drop_excess,
    path_label,
    shadow,
)
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.not_found import never_found
from skill_lsp.targets.discovery.roots import Candidate, Root, Walk
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.loading.checks import limit_body, require_body, require_valid_default_name
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Quirks
from skill_lsp.targets.target import register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, Effect, Fault, FaultKind, Problem
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import cut, measure
from skill_lsp.text.wording import code, counted, series

_MAX_FILES, _MAX_TOTAL_BYTES = 256, 2_000_000
_MAX_ARGUMENT_BYTES, _MAX_EXPANDED_BYTES, _MAX_LOADED_BYTES = 32_000, 128_000, 32_000
_LISTED_SKILLS, _LISTING_BYTES, _LISTED_DESCRIPTION_BYTES = 48, 6_000, 240
_MAX_IMPORTS = 8
_LEGACY_SUFFIXES = (".yaml", ".yml")
_PROFILE = ".config/shadowcode/profile"

_EXACT_FENCES = Fences(r"---\r?\n", r"\n---(?:\r?\n|\Z)")
_FOLDERS = Walk(hidden=True, folder_links=False)
_SKILLS = _FOLDERS._replace(flat=(".md",))
_COMMANDS = _FOLDERS._replace(max_depth=0, flat=(".md", *_LEGACY_SUFFIXES), kind="command", exclusive=False)
_SHARED_ROOTS = {".agents/skills": _SKILLS, ".claude/commands": _COMMANDS, ".claude/skills": _FOLDERS}
_PROFILE_ROOTS = {"commands": _COMMANDS, "skills": _SKILLS, **_SHARED_ROOTS}


class _FileSize(NamedTuple):
    bytes: int = 0


def _inexact_closer(document: Document, split: Split | None) -> Fault | None:
    """Frontmatter that is opened must be closed, by a line with nothing but the dashes."""
    text = document.text
    if split is None:
        return explain_no_header(text, _EXACT_FENCES) if text.startswith(("---\n", "---\r\n")) else None
    if text[split.body_start : split.body_start + 1] in ("", "\r", "\n"):
        return None
    # The cause is in the first line of dashes, so later ones must not be taken for the closer.
    return explain_no_header(text[: split.body_start + 1], _EXACT_FENCES)


def _json_only(header: Header) -> Iterator[Fault]:
    """The frontmatter is read into JSON values."""
    for node in header.nodes:
        if node.tag and node.tag != "!" and not node.tag.startswith(scalars.CORE_TAG):
            cause = f"{code(node.tag)} is read as a YAML tag"
        elif node.kind == "map" and any(key.kind != "scalar" for key, _ in node.pairs()):
            cause = "This is read as a YAML map whose key is not text"
        else:
            continue
        yield FaultKind.INVALID_YAML.at(
            header.span(node), cause, "Quote the value.", fix=quoting_fix(header, node)
        )


_BUILTINS = frozenset(
    "help status model models router plan review test run git diff new clear sessions branch resume pin "
    "cost context skills skill goals goal background memory checkpoints undo rollback settings health "
    "expand quit exit understand doctor why shadowcode compact".split()
)


@register
class ShadowCode(Agent):
    id = "shadowcode"
    title = "ShadowCode"
    release = "commit f30b033"
    basis = "source"

    locations = Locations(
        project_roots={
            ".shadow/commands": _COMMANDS,
            ".shadow/skills": _SKILLS,
            ".shadowcode/skills": _SKILLS,
            **_SHARED_ROOTS,
        },
        user_roots={f"{_PROFILE}/{relative}": walk for relative, walk in _PROFILE_ROOTS.items()},
        walk=_SKILLS,
        own_folders=(".shadow", ".shadowcode", _PROFILE),
        relocations={".config": "XDG_CONFIG_HOME"},
    )
    parsing = Parsing(
        max_file_bytes=64_000,
        # Only the first later line that starts with the dashes can close, and it must be just the dashes.
        fences=Fences(_EXACT_FENCES.opener, r"\n---"),
        needs_header=False,
        find_refusal=_inexact_closer,
        dialect=Dialect(checks=(_json_only,)),
        typing=scalars.SERDE,
    )
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)
    quirks = {"user-invocable": Quirks(refused_values=("false",))}
    prompt = PromptSyntax(
        placeholders=dict.fromkeys(("$ARGUMENTS", "{{args}}"), "Everything typed after the command.")
    )

    def roots_of_user(self, env: Environment) -> list[Root]:
        profile = self.user_path(env, _PROFILE)
        if profile is None or os.path.islink(profile):
            return []
        imports = [f"{profile}/imports/{name}" for name in env.disk.listing(f"{profile}/imports").folders]
        return [
            Root(f"{source}/{relative}", "user", walk)
            for source in [profile, *reversed(imports[:_MAX_IMPORTS])]
            for relative, walk in _PROFILE_ROOTS.items()
        ]

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        missed = super().why_not_found(candidate, env)
        if (
            missed
            or candidate.root.scope != "project"
            or is_within(candidate.real, env.disk.real(env.project))
        ):
            return missed
        return never_found("A link takes this file outside the project", "Copy it into the project instead.")

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(
            candidates, key=lambda candidate: (len(candidate.parts) == 1, candidate.parts[0].lower())
        )

    def parsing_for(self, candidate: Candidate, document: Document) -> Parsing:
        is_legacy = candidate.path.endswith(_LEGACY_SUFFIXES)
        return self.parsing._replace(is_plain_text=True) if is_legacy else self.parsing

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.other_names = tuple(filter(None, [skill.fields.get("alias")]))
        skill.description = skill.fields.get("description", "Project workflow")
        skill.traits = _FileSize(len(skill.document.utf8))
        if skill.is_rejected:
            return
        if (nul := skill.document.text.find("\0")) >= 0:
            cause = "The file has a NUL character"
            skill.reject(FaultKind.NOT_UTF8, Span(nul, nul + 1), cause, "Remove it, or save as UTF-8.")
            return
        if skill.header and skill.header.root.kind != "map":
            remedy = "Add `name` and `description`, or remove both `---` lines."
            skill.reject(FaultKind.MISSING_FRONTMATTER, FILE_START, "The frontmatter is empty", remedy)
            return
        require_valid_default_name(skill)
        require_body(skill)
        if skill.fields.get("user-invocable") is False:
            remedy = "Remove it; ShadowCode has no skills that only the model can use."
            skill.reject(
                FaultKind.REFUSED_FIELD, skill.span("user-invocable"), "`user-invocable` is false", remedy
            )
        if (
            skill.header
            and skill.candidate.root.scope != "user"
            and not _is_in_claude_folder(skill.candidate)
        ):
            for name in skill.header.entries:
                if (field := self.schema.properties.get(name)) and field.is_refused:
                    remedy = "Remove it, or keep the skill in `.claude/skills`, where it is ignored."
                    skill.reject(
                        FaultKind.REFUSED_FIELD, skill.key_span(name), f"`{name}` is not supported", remedy
                    )
                    skill.mark_known(name)
        if skill.candidate.root.walk.kind == "skill" and not skill.fields.get("disable-model-invocation"):
            limit_body(skill, _MAX_LOADED_BYTES, "bytes", "cut it here when the model loads the skill")

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        """All the files of one source share its allowance."""
        return super().clash_keys(entry, env) | {("allowance", _profile_source(entry))}

    def file_allowance(self, env: Environment) -> int:
        return _MAX_FILES

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        _limit_discovery(entries)
        in_project = [entry for entry in entries if entry.candidate.root.scope != "user"]
        for group in clashes(in_project, lambda entry: (entry.name, entry.candidate.root.walk.kind)):
            if own := [entry for entry in group if not _is_in_claude_folder(entry.candidate)]:
                first = own[0].candidate.root
                outranked = [e for e in group if first.scope == "extra" and e.candidate.root != first]
                shadow(
                    own[0],
                    outranked or [entry for entry in group if _is_in_claude_folder(entry.candidate)],
                    env,
                )
        self._disable(entries, env)
        _hide_profile_entries(entries, env)
        self._give_commands(active(entries), env)

    def _disable(self, entries: list[Entry], env: Environment) -> None:
        rulebook = env.config(self.user_path(env, ".config/shadow-agent/rulebook.json"))
        switched_off = strings(rulebook, "disabled") + strings(
            rulebook, "projects", env.disk.real(env.project)
        )
        profile = self.user_path(env, _PROFILE) or ""

        def key(entry: Entry) -> str:
            if entry.candidate.root.scope == "user":
                return f"profile:{shown(entry.path, profile)}"
            return f"project:{shown(entry.path, env.project)}"

        disable(entries, switched_off, "`rulebook.json`", key)

    def _give_commands(self, entries: list[Entry], env: Environment) -> None:
        claims = _claims(entries)
        for entry in entries:
            names = _names(entry)
            commands = [
                f"/{name}" for name in names if len(claims[name]) == 1 and name not in self.commands.builtins
            ]
            if _is_skill(entry):
                commands += [f"/skill {name}" for name in names if sum(map(_is_skill, claims[name])) == 1]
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
                elif name in self.commands.builtins:
                    entry.reason = cause = f"`/{name}` is a built-in command"
                    outcome = (
                        f"run this only as `{entry.command}`"
                        if entry.command
                        else "give this file no command"
                    )
                    entry.report(FaultKind.BUILTIN_COLLISION, effect, cause, outcome, "Rename it.")

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        lines = []
        for entry in sorted(active(entries), key=lambda entry: entry.name):
            if _is_skill(entry) and entry.is_model_invocable:
                description = cut(entry.description, _LISTED_DESCRIPTION_BYTES, "bytes")
                is_cut = description != entry.description
                lines.append(ListingLine(entry, f"- {entry.name}: {description}", is_cut, description))
        return fill(lines, budget=_LISTING_BYTES, unit="bytes", max_entries=_LISTED_SKILLS)

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        if _is_skill(entry):
            return super().why_withheld(entry, env)
        return Withheld("It is a command, and only skills are listed", "Move it to a folder of skills.")

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        text, body = skill.document.text, skill.body
        return in_order(scan(text, body, r"\$(?P<all>ARGUMENTS)"), scan(text, body, r"\{\{(?P<all>args)\}\}"))

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        text = skill.document.text
        segments = with_lf(substitute(text, trimmed(text, skill.body), skill.tokens, lambda _: arguments))
        if arguments and not takes_arguments(segments):
            segments += [Segment("\n\nAdditional user request:\n", "added"), Segment(arguments, "argument")]
        return segments

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        typed = slash_command(turn.message)
        if typed is None:
            return
        (command, arguments), choices = typed, active(entries)
        if command == "/skill":
            if not arguments:
                turn.fail("`/skill` needs a skill's name.")
                return
            command, arguments = slash_command(f"/{arguments}") or typed
            choices = [entry for entry in choices if _is_skill(entry)]
        elif command[1:] in self.commands.builtins:
            turn.fail(
                f"`{command}` is a built-in command. A skill of that name needs `/skill {command[1:]}`."
            )
            return
        matches = _claims(choices).get(command[1:], [])
        if len(matches) == 1:
            _run(turn, matches[0], arguments)
        elif matches:
            paths = series(path_label(entry, turn.env) for entry in matches)
            turn.fail(f"{code(command)} is ambiguous between {paths}.")
        elif command[1:] in _claims(active(entries)):
            turn.fail(f"{code(command)} is a command file, which `/skill` does not call.")
        else:
            turn.fail_unknown(command, entries)


def _run(turn: Turn, entry: Entry, arguments: str) -> None:
    size = measure(arguments, "bytes")
    if size > _MAX_ARGUMENT_BYTES:
        turn.fail(f"The arguments are {size:,} bytes, over the limit of {_MAX_ARGUMENT_BYTES:,}.")
        return
    skill = turn.activate(entry, "command", arguments).skill
    expanded = measure(skill.body_text.strip(), "bytes") + len(skill.tokens) * size
    if expanded > _MAX_EXPANDED_BYTES:
        turn.skills.clear()
        turn.fail(
            f"The expanded text would be {expanded:,} bytes, over the limit of {_MAX_EXPANDED_BYTES:,}."
        )
    else:
        turn.mode, turn.user_message = entry.fields.get("mode") or None, arguments


def _is_in_claude_folder(candidate: Candidate) -> bool:
    return parent(candidate.root.path).endswith("/.claude")


def _profile_source(entry: Entry) -> str | None:
    """The folder of the profile, or of the import, that holds the entry. None outside the profile."""
    root = entry.candidate.root
    if root.scope != "user":
        return None
    return parent(root.path).removesuffix("/.claude").removesuffix("/.agents")


def _is_skill(entry: Entry) -> bool:
    return entry.candidate.root.walk.kind == "skill"


def _names(entry: Entry) -> list[str]:
    return list(dict.fromkeys(filter(None, [entry.name, *entry.summary.other_names])))


def _claims(entries: list[Entry]) -> dict[str, list[Entry]]:
    claims: dict[str, list[Entry]] = {}
    for entry in entries:
        for name in _names(entry):
            claims.setdefault(name, []).append(entry)
    return claims


def _limit_discovery(entries: list[Entry]) -> None:
    """The project, and each source of the profile, has its own allowance."""
    totals: dict[str | None, tuple[int, int]] = {}
    all_dropped: dict[str | None, list[Entry]] = {}
    for entry in entries:
        source = _profile_source(entry)
        files, size = totals.get(source, (0, 0))
        totals[source] = files, size = files + 1, size + entry.traits(_FileSize).bytes
        if (files > _MAX_FILES or size > _MAX_TOTAL_BYTES) and entry.status == "active":
            all_dropped.setdefault(source, []).append(entry)
    for dropped in all_dropped.values():
        cause = (
            f"There are more than {_MAX_FILES} skill and command files, or {_MAX_TOTAL_BYTES:,} bytes of them"
        )
        outcome = f"skip {counted(len(dropped), 'file')}, from this one on"
        drop_excess(dropped, cause, outcome, "Remove some.")


def _hide_profile_entries(entries: list[Entry], env: Environment) -> None:
    holders: dict[tuple[str, bool], Entry] = {}
    for entry in active(entries):
        keys = [(name, _is_skill(entry)) for name in _names(entry)]
        source = _profile_source(entry)
        rivals = [holders[key] for key in keys if key in holders]
        if source and (winner := next((e for e in rivals if _profile_source(e) != source), None)):
            shadow(winner, [entry], env)
        else:
            for key in keys:
                holders.setdefault(key, entry)
