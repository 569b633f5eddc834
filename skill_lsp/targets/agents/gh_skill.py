"""`gh skill publish`, which checks a repository's skills and releases them only if all of them pass."""

import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import Fences, Split
from skill_lsp.document.source import Document
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.go_yaml import GO_YAML_VALUE
from skill_lsp.files.paths import name_of, parent, shown
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.not_found import NEVER_FINDS, never_found, wrong_file_name
from skill_lsp.targets.discovery.repository import (
    LIBRARY,
    is_for_own_agent,
    passed_over,
    path_in_repository,
    top_of,
)
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FILE_START, SKIPS, Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_NAME = r"(?![^/]*\.\.)[a-zA-Z0-9][a-zA-Z0-9._\- ]{0,63}"
# The folders of skills, from the top of the repository.
_PLACES = (
    rf"(?!(?:skills|plugins)$){_NAME}|skills/{_NAME}(?:/{_NAME})?|plugins/{_NAME}/skills/{_NAME}"
    rf"|(?!(?:.*/)?plugins(?:/|$))(?:[^./][^/]*/)+skills/{_NAME}(?:/{_NAME})?"
)
_MOVE = f"Move it to a folder of its own in `{LIBRARY}/`."
# Its YAML parser takes a second line of dashes for the start of the document.
_FENCES = Fences(r"[\r\n]*+---(?:[\r\n]++---(?=\s))?[\r\n]*+", r"\n---")


def _bad_bytes_in_header(document: Document, split: Split | None) -> Fault | None:
    fault = document.undecodable
    return fault if fault and split and fault.span.start < split.header.end else None


@register
class GhSkill(Installer):
    id = "gh-skill"
    title = "gh skill"
    release = "2.102.0"
    basis = "observed"
    refusal = "not publish this skill"
    needs_all_to_pass = True
    needs_library = True

    takes_folder_alone = True
    parsing = Parsing(
        needs_utf8=False,
        fences=_FENCES,
        find_refusal=_bad_bytes_in_header,
        dialect=GO_YAML_VALUE,
        coercions=(scalars.as_written,),
    )
    name_folder_mismatch = "rejects"
    allows_any_metadata = True

    def is_in_place(self, candidate: Candidate, env: Environment) -> bool:
        relative = path_in_repository(candidate, env)
        is_for_agent = (
            relative is not None and is_for_own_agent(relative) and not _is_in_published_place(relative)
        )
        if not is_for_agent:
            return True
        env.disk.depend_on_name(SKILL_FILE)
        return bool(env.derived(_usual_names))

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        if candidate.parts[-1] != SKILL_FILE:
            return wrong_file_name(candidate).costing("rejects", NEVER_FINDS)
        relative = path_in_repository(candidate, env)
        if relative is None or relative == SKILL_FILE or not self.is_in_place(candidate, env):
            return None
        if SKILL_FILE in env.disk.listing(env.project).files:
            # The finding on that file is enough.
            cause = f"The `{SKILL_FILE}` at the top of the repository hides it"
            return FaultKind.NOT_PUBLISHED.at(FILE_START, cause).costing("harmless", NEVER_FINDS)
        if candidate.real != f"{env.disk.real(env.project)}/{shown(candidate.path, env.project)}":
            problem = never_found("The skill is behind a symbolic link", "Put a copy in the link's place.")
        elif _is_in_published_place(relative):
            return None
        elif not re.fullmatch(_NAME, candidate.default_name):
            problem = never_found(f"{code(candidate.default_name)} is not a valid folder name", "Rename it.")
        else:
            problem = never_found("The skill is in none of the places for published skills", _MOVE)
        return passed_over(problem, candidate, relative, env.derived(_usual_names), env)

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        pair = skill.header and skill.header.entries.get("allowed-tools")
        return (
            Cost("harmless") if fault.field == "allowed-tools" and pair and pair[1].kind != "list" else usual
        )

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        if path_in_repository(skill.candidate, skill.env) == SKILL_FILE:
            cause = "The skill is at the top of the repository, where its name is compared with `.`"
            skill.reject(FaultKind.NEVER_FOUND, FILE_START, cause, _MOVE)
        for key in skill.fields.get("metadata", ()):
            if key.startswith("github-"):
                cause = f"{code('metadata.' + key)} is left over from installing the skill"
                remedy = "Remove it, or run `gh skill publish --fix`."
                fault = FaultKind.REFUSED_FIELD.at(skill.key_span("metadata", key), cause, remedy)
                skill.report(fault.costing("rejects", SKIPS).in_field("metadata"))
        if not self.is_in_place(skill.candidate, skill.env):
            skill.report_if_asked_for(_nothing_to_publish(skill.env))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """Each skill is named after its folder, and those of equal names are all published."""


def _published(env: Environment, may_enter: str) -> Iterator[str]:
    """The names of the skills that gh finds in the folders that match a pattern."""
    pending = [env.project] if top_of(env) else []
    while pending:
        folder = pending.pop()
        listing = env.disk.listing(folder)
        is_skill = SKILL_FILE in listing.files and SKILL_FILE not in listing.links
        if is_skill and _is_in_published_place(shown(f"{folder}/{SKILL_FILE}", env.project)):
            yield name_of(folder)
        for name in listing.folders:
            is_closed = name in listing.links or name.startswith(".") or name == "node_modules"
            if not is_closed and re.fullmatch(may_enter, shown(f"{folder}/{name}", env.project)):
                pending.append(f"{folder}/{name}")


def _usual_names(env: Environment) -> frozenset[str]:
    """From the places near the top, since searching all of a large repository would hold up an editor."""
    return frozenset(_published(env, r"[^/]+|plugins/[^/]+|(?:plugins/)?(?:[^/]+/)?skills(?:/[^/]+){0,2}"))


def _is_in_published_place(relative: str) -> bool:
    return re.fullmatch(_PLACES, parent(relative)) is not None


def _nothing_to_publish(env: Environment) -> Iterator[Problem]:
    if not any(_published(env, ".*")):
        yield never_found("The repository has skills only in hidden folders", _MOVE)
