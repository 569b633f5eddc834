"""`npx skills add`, which offers a repository's skills and copies those that the user picks."""

import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects import npm_yaml
from skill_lsp.files.paths import is_within, name_of, parent, shown
from skill_lsp.targets.agents.skills_cli.copying import lost_in_copying
from skill_lsp.targets.agents.skills_cli.search import (
    FULL_DEPTH,
    LIBRARY_DEPTH,
    LOCK_FILE,
    SETTINGS_FILE,
    SKIPPED_FOLDERS,
    RepositorySearch,
    is_within_full_search,
)
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import RENAME, another_of, are_copies, clashes, path_label, shadow
from skill_lsp.targets.discovery.not_found import NEVER_FINDS, wrong_file_name
from skill_lsp.targets.discovery.repository import (
    LIBRARY,
    enclosing_skill,
    is_meant_for_users,
    passed_over,
    path_in_repository,
)
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate
from skill_lsp.targets.environment import Environment, setting
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import register
from skill_lsp.text import javascript
from skill_lsp.text.faults import FILE_START, FaultKind, Problem
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code, counted

# Its YAML parser takes a second line of dashes for the start of the document.
_FENCES = Fences(r"\ufeff?(?:---\r?\n){1,2}", r"\r?\n---\r?\n?")
# In the order in which they are removed.
_TERMINAL_CODES = (
    r"(?s)\x1b\].*?(?:\x07|\x1b\\)",
    r"(?s)\x1b[P^_].*?\x1b\\",
    r"\x1b\[[0-?]*[ -/]*[@-~]",
    r"\x1b[ -~]",
    r"[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]",
)
_MAX_FOLDER_NAME = 255


class _Hidden(NamedTuple):
    by_top_skill: bool = False


@register
class SkillsCli(Installer):
    id = "skills-cli"
    title = "npx skills"
    release = "1.8.1"
    basis = "observed"
    judges_libraries = True

    takes_folder_alone = True
    parsing = Parsing(needs_utf8=False, fences=_FENCES, dialect=npm_yaml.NPM_YAML, typing=npm_yaml.typed)
    allows_any_metadata = True

    def files_in_repository(self, env: Environment, *, is_chosen: bool) -> list[str]:
        """With nothing in the usual places, a repository may well hold separate libraries."""
        search = env.derived(RepositorySearch)
        return search.opened + search.everywhere if is_chosen and _falls_back(search, env) else search.opened

    def judges_unchosen(self, candidate: Candidate, env: Environment) -> bool:
        search = env.derived(RepositorySearch)
        relative = None if candidate.real in search.ranks else path_in_repository(candidate, env)
        if relative is None or relative.startswith(f"{LIBRARY}/"):
            return True
        return not search.opened and is_within_full_search(relative)

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        if candidate.parts[-1] != SKILL_FILE:
            return wrong_file_name(candidate).costing("rejects", NEVER_FINDS)
        search = env.derived(RepositorySearch)
        if candidate.real in search.ranks:
            return None
        relative = path_in_repository(candidate, env)
        if relative is None or _is_in_full_search(relative, candidate.real, search, env):
            return None
        problem = _outside_usual_places(relative, search, env)
        if not candidate.resource_of and _is_internal(self.parsing.fields_in(env.disk.read(candidate.path))):
            return None
        return passed_over(problem, candidate, relative, search.usual_folder_names, env)

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.name, skill.description = _cleaned(skill.name), _cleaned(skill.description)
        for key, value in ("name", skill.name), ("description", skill.description):
            if not value and not skill.faults_in(key):
                skill.reject(
                    FaultKind.MISSING_FIELD, skill.span(key), f"`{key}` is empty", "Give it a value."
                )
        search = skill.env.derived(RepositorySearch)
        if skill.candidate.real in search.ranks and not skill.is_rejected and not _is_internal(skill.fields):
            skill.report(*lost_in_copying(skill, search.opened[search.ranks[skill.candidate.real]]))
        if search.top_skill is None:
            return
        if skill.candidate.real != skill.env.disk.real(search.top_skill):
            is_below = is_within(skill.candidate.path, search.top)
            skill.traits = _Hidden(is_below and _is_offered(search.top_skill, search, skill.env))
        elif not skill.is_rejected and not _is_internal(skill.fields):
            skill.report(*_hides_others(skill, search))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        search = env.derived(RepositorySearch)
        for entry in active(entries):
            if _is_internal(entry.fields):
                entry.deactivate("disabled", "`metadata.internal` hides it, unless it is asked for by name")
            elif search.is_installed_copy(entry.path, entry.name):
                entry.deactivate("disabled", f"`{LOCK_FILE}` says that it was installed from elsewhere")
            elif entry.traits(_Hidden).by_top_skill:
                entry.deactivate("shadowed", f"Hidden by the `{SKILL_FILE}` at the top of the repository")
        for group in clashes(entries):
            winner, *losers = sorted(group, key=lambda entry: search.rank_of(entry.candidate.real))
            shadow(winner, [one for one in losers if one.candidate.root == winner.candidate.root], env)
            for loser in active(losers):
                _shadow_from_elsewhere(winner, loser, search, env)
        for group in clashes(entries, _installed_folder):
            for entry in group:
                other = another_of(group, entry)
                cause = f"{path_label(other, env)} is also installed as {code(_installed_folder(entry))}"
                entry.report(
                    FaultKind.NAME_COLLISION, "alters", cause, "overwrite one of them", RENAME, other
                )


def _shadow_from_elsewhere(winner: Entry, loser: Entry, search: RepositorySearch, env: Environment) -> None:
    """Nothing is lost with an exact copy, or with one that an agent's root has for the developers."""
    label = code(shown(winner.path, env.project))
    loser.deactivate("shadowed", f"Hidden by {label}")
    if not search.is_in_agent_root(loser.path) and not are_copies(winner, loser, env):
        cause = f"{label} is also called {code(loser.name)}"
        loser.report(FaultKind.NAME_COLLISION, "alters", cause, "offer only that one", RENAME, winner)


def _cleaned(text: str) -> str:
    if not text.isprintable():
        for pattern in _TERMINAL_CODES:
            text = re.sub(pattern, "", text)
        text = re.sub("\n+", " ", text)
    return javascript.trim(text)


def _installed_folder(entry: Entry) -> str:
    return re.sub("[^a-z0-9._]+", "-", entry.name.lower()).strip(".-")[:_MAX_FOLDER_NAME] or "unnamed-skill"


def _is_internal(fields: object) -> bool:
    value = setting(fields, "metadata", "internal")
    return value is True or value in ("true", "1")


def _offered_name(document: Document) -> str | None:
    """None if it would not offer the skill."""
    fields = SkillsCli.parsing.fields_in(document)
    texts = [_cleaned(text) for key in ("name", "description") if isinstance(text := fields.get(key), str)]
    return texts[0] if len(texts) == 2 and all(texts) and not _is_internal(fields) else None


def _is_offered(path: str, search: RepositorySearch, env: Environment) -> bool:
    name = env.disk.read(path).derived(_offered_name)
    return name is not None and not search.is_installed_copy(path, name)


def _falls_back(search: RepositorySearch, env: Environment) -> bool:
    if not search.is_repository or any(_is_offered(path, search, env) for path in search.opened):
        return False
    env.disk.depend_on_name(SKILL_FILE)
    return True


def _is_in_full_search(relative: str, real: str, search: RepositorySearch, env: Environment) -> bool:
    if not _falls_back(search, env):
        return False
    # Only a link can bring a file from further away.
    return is_within_full_search(relative) or real in search.ranks_everywhere


def _outside_usual_places(relative: str, search: RepositorySearch, env: Environment) -> Problem:
    *folders, _ = relative.split("/")
    library = code("./" + parent(parent(relative)))
    remedy = f"Move it to `{LIBRARY}/`, or add {library} to `paths` in `{SETTINGS_FILE}`."
    skipped = next((folder for folder in folders if folder in SKIPPED_FOLDERS), None)
    if outer := enclosing_skill(relative, env):
        which = "the one at the top of the repository" if outer == env.project else code(name_of(outer))
        cause, remedy = f"The skill is inside another, {which}", "Move it out."
    elif skipped:
        cause = f"The skill is inside {code(skipped)}"
    elif folders[0] == LIBRARY:
        cause = f"The skill is more than {counted(LIBRARY_DEPTH, 'folder')} below `{LIBRARY}/`"
        remedy = "Move it up."
    elif _falls_back(search, env) and search.everywhere:
        # One skill in a usual place would end the full search, and so hide all the others.
        cause, remedy = f"The skill is more than {FULL_DEPTH} folders deep", "Move it up."
    else:
        cause = f"The skill is in neither `{LIBRARY}/` nor a folder that a manifest names"
    fault = FaultKind.NEVER_FOUND.at(FILE_START, cause, remedy)
    if not is_within_full_search(relative):
        return fault.costing("rejects", NEVER_FINDS)
    return fault.costing("alters", "offer it only to those who ask for it by name")


def _hides_others(top_skill: ParsedSkill, search: RepositorySearch) -> Iterator[Problem]:
    """Nothing is lost with a copy of the top skill, a part that it refers to, or a developers' skill."""
    folders = [
        folder
        for path in search.usual
        if is_meant_for_users(folder := shown(parent(path), search.top) + "/")
        and folder not in top_skill.body_text
        and top_skill.env.disk.read(path).derived(_offered_name) not in (None, top_skill.name)
    ]
    if folders:
        others = code(folders[0][:-1]) + (f" and {len(folders) - 1:,} more" if folders[1:] else "")
        cause = f"This `{SKILL_FILE}` is at the top of the repository"
        remedy = f"Move this skill to {code(f'{LIBRARY}/{top_skill.name}/')}."
        fault = FaultKind.HIDES_OTHER_SKILLS.at(FILE_START, cause, remedy)
        yield fault.costing("alters", f"offer it alone, and not {others}")
