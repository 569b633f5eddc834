"""ShadowCode, from its guide and its source. It refuses what it cannot honour, and has no precedence."""

import os
from collections.abc import Hashable, Iterator

from skill_lsp.document.frontmatter.fences import Fences, Split, explain_no_header
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token, in_order, scan
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import Dialect, quoting_fix
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.paths import is_within
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.shadowcode.roots import (
    LEGACY_SUFFIXES,
    LOCATIONS,
    MAX_FILES,
    PROFILE,
    PROFILE_ROOTS,
    FileSize,
    is_in_claude_folder,
    is_skill,
    profile_source,
)
from skill_lsp.targets.calling.expansion import substitute, takes_arguments, trimmed, with_lf
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, Withheld, fill
from skill_lsp.targets.discovery.not_found import never_found
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.checks import limit_body, require_body, require_valid_default_name
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Quirks
from skill_lsp.targets.target import register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.units import cut
from skill_lsp.text.wording import code

_MAX_IMPORTS = 8
_MAX_LOADED_BYTES = 32_000
_LISTED_SKILLS, _LISTING_BYTES, _LISTED_DESCRIPTION_BYTES = 48, 6_000, 240
_EXACT_FENCES = Fences(r"---\r?\n", r"\n---(?:\r?\n|\Z)")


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

    locations = LOCATIONS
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
        profile = self.user_path(env, PROFILE)
        if profile is None or os.path.islink(profile):
            return []
        imports = [f"{profile}/imports/{name}" for name in env.disk.listing(f"{profile}/imports").folders]
        return [
            Root(f"{source}/{relative}", "user", walk)
            for source in [profile, *reversed(imports[:_MAX_IMPORTS])]
            for relative, walk in PROFILE_ROOTS.items()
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
        is_legacy = candidate.path.endswith(LEGACY_SUFFIXES)
        return self.parsing._replace(is_plain_text=True) if is_legacy else self.parsing

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.other_names = tuple(filter(None, [skill.fields.get("alias")]))
        skill.description = skill.fields.get("description", "Project workflow")
        skill.traits = FileSize(len(skill.document.utf8))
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
        if skill.header and skill.candidate.root.scope != "user" and not is_in_claude_folder(skill.candidate):
            for name in skill.header.entries:
                if (field := self.schema.properties.get(name)) and field.is_refused:
                    remedy = "Remove it, or keep the skill in `.claude/skills`, where it is ignored."
                    skill.reject(
                        FaultKind.REFUSED_FIELD, skill.key_span(name), f"`{name}` is not supported", remedy
                    )
                    skill.mark_known(name)
        if skill.candidate.root.walk.kind == "skill" and not skill.fields.get("disable-model-invocation"):
            limit_body(skill, _MAX_LOADED_BYTES, "cut it here when the model loads the skill")

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        """All the files of one source share its allowance."""
        return super().clash_keys(entry, env) | {("allowance", profile_source(entry))}

    def file_allowance(self, env: Environment) -> int:
        return MAX_FILES

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        from skill_lsp.targets.agents.shadowcode.catalog import arrange

        arrange(entries, env, _BUILTINS)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        lines = []
        for entry in sorted(active(entries), key=lambda entry: entry.name):
            if is_skill(entry) and entry.is_model_invocable:
                description = cut(entry.description, _LISTED_DESCRIPTION_BYTES, "bytes")
                is_cut = description != entry.description
                lines.append(ListingLine(entry, f"- {entry.name}: {description}", is_cut, description))
        return fill(lines, budget=_LISTING_BYTES, unit="bytes", max_entries=_LISTED_SKILLS)

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        if is_skill(entry):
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
        from skill_lsp.targets.agents.shadowcode.turn import resolve

        resolve(turn, entries, _BUILTINS)
