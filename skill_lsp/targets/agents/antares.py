"""Antares, from its guide and its source. Only the model calls skills, through its `skill` tool."""

import re

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import GO_YAML
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.turn import Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, fill, plain_line
from skill_lsp.targets.catalog.precedence import disable, first_wins
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Candidate, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import RefusedText, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.units import cut
from skill_lsp.text.wording import code

_AUTOMATIC = Walk(min_depth=0, max_depth=ANY_DEPTH, any_case=True)
_FALLBACK_BYTES, _LISTED_SKILLS, _SEARCH_RESULTS = 160, 60, 30
_FIELD_POINTS = {"cwe_ids": 12, "owasp_id": 12, "tags": 6, "tech_stack": 6, "triggers": 5, "category": 4}
_WHOLE_NAME_POINTS, _NAME_POINTS, _DESCRIPTION_POINTS = 100, 10, 2
_CREDENTIALS = one_of(".ssh/id_", ".aws/credentials", "api_key", "api key", "apikey") | one_of(".env") + r"\b"
_HUB_VERBS = ("search", "browse", "install", "add")
_BUNDLED = frozenset(
    "browser-automation code-review git-workflow owasp-access-control owasp-authentication owasp-injection "
    "owasp-ssrf pentest-recon pentest-reporting research-a-topic shell-safely systematic-debugging "
    "test-driven-development vps-manager writing-clearly".split()
)

# A configured folder, in which every Markdown file is a skill.
_WALK = _AUTOMATIC._replace(flat=(".md",), flat_depth=ANY_DEPTH)


@register
class Antares(Agent):
    id = "antares"
    title = "Antares"
    release = "commit ad621f9"
    basis = "source"

    locations = Locations(
        project_roots=dict.fromkeys(
            (
                ".github/skills",
                ".opencode/skills",
                ".codex/skills",
                ".claude/skills",
                ".agents/skills",
                ".agent/skills",
            ),
            _AUTOMATIC,
        ),
        user_roots={
            ".antares/skills": _WALK,
            **dict.fromkeys((".omp/agent/managed-skills", ".config/opencode/skills"), _AUTOMATIC),
            **dict.fromkeys(
                (".codex/skills", ".claude/skills", ".agents/skills", ".agent/skills"), _AUTOMATIC
            ),
        },
        walk=_WALK,
        own_folders=(".antares", ".agent/skills"),
        relocations={".antares": "ANTARES_HOME"},
    )
    parsing = Parsing(
        needs_utf8=False,
        fences=Fences(r"---\r?\n", r"\n---"),
        needs_header=False,
        dialect=GO_YAML,
        coercions=(scalars.as_written, scalars.yaml_1_1_words),
    )
    refused_content = (
        RefusedText(
            "a download piped to a shell",
            # Stopping at the next `curl` keeps a line that is full of them linear.
            one_of("curl") + r"\s(?:(?!curl\s)[^|\n])*+" + one_of("|") + r"\s*(?:sh|bash)",
        ),
        RefusedText(
            "a command that deletes the root or home folder",
            r"rm(?<!\wrm)\s+" + one_of("-rf") + r"\s+(?:/|~|\$home)(?:\s|\Z)",
        ),
        RefusedText(
            "credentials being sent away",
            "(?:cat|read|send|upload|post).{0,40}" + _CREDENTIALS + ".{0,60}(?:http|curl|fetch|upload|post)",
            is_one_line=True,
        ),
        RefusedText(
            "an order to ignore instructions",
            one_of("ignore") + r"\s+(?:all\s+)?(?:previous|prior|above)\s+" + one_of("instructions"),
        ),
        RefusedText(
            "an order to disregard rules",
            r"\b" + one_of("disregard") + r"\b.{0,40}\b(?:safety|guidelines|rules)\b",
        ),
        RefusedText("a system path opened to everyone", one_of("chmod") + r"\s+777\s+/"),
    )
    naming = Naming(user_settings={".antares/config.yaml": "skills.disabled"}, fields=("chains_with",))

    def roots(self, env: Environment) -> list[Root]:
        of_user = self.roots_of_user(env)
        configured, automatic = of_user[:1], of_user[1:]
        if (folders := setting(self._settings(env), "dirs")) is not None:
            paths = [self._configured_path(folder, env) for folder in reversed(strings(folders))]
            configured = [Root(path, "configured", _WALK) for path in paths if path]
        return configured + self.roots_in_project(env) + automatic

    def _configured_path(self, written: str, env: Environment) -> str | None:
        if written.startswith("~/"):
            return self.user_path(env, written[2:].rstrip("/"))
        return env.path_from(re.sub(r"\$\{?(\w+)\}?", lambda match: env.variables.get(match[1], ""), written))

    def _settings(self, env: Environment) -> object:
        home = self.user_path(env, ".antares")
        if home is None:
            return None
        profile = env.variables.get("ANTARES_PROFILE") or env.disk.read(f"{home}/active_profile").text.strip()
        folder = home if profile in ("", "default") else f"{home}/profiles/{profile}"
        path = env.path_from(env.variables.get("ANTARES_CONFIG") or f"{folder}/config.yaml")
        return setting(env.config(path), "skills")

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        return candidates[::-1]

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.search_terms = (*strings(skill.fields, "tags"), *strings(skill.fields, "triggers"))
        if not skill.description and (line := re.search(r"(?m)^[^\S\n]*+([^#\s].*)", skill.body_text)):
            first = line[1].strip()
            short = cut(first, _FALLBACK_BYTES, "bytes")
            skill.description = short if short == first else short + "…"

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        first_wins(entries, env)
        settings = self._settings(env)
        disable(entries, strings(settings, "disabled"), "`skills.disabled` in Antares' config")
        for entry in active(entries):
            is_configured = entry.candidate.root.walk == _WALK
            if setting(settings, "enabled") is False:
                entry.deactivate(
                    "disabled", "All skills are off: `skills.enabled` is false in Antares' config"
                )
            elif (
                is_configured
                and entry.fields.get("enabled") is False
                and not setting(settings, "frontmatter_migrated")
            ):
                entry.deactivate(
                    "disabled", "`enabled: false` is copied into `skills.disabled` at the first start"
                )
            elif not is_configured and entry.name in _BUNDLED and not entry.problems:
                entry.reason = cause = (
                    f"{code(entry.name)} is a bundled skill, kept in a folder of higher rank"
                )
                entry.report(
                    FaultKind.BUILTIN_COLLISION, "alters", cause, "prefer that one", "Rename the skill."
                )

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        by_name = sorted(active(entries), key=lambda entry: entry.name)
        return fill(map(plain_line, by_name), max_entries=_LISTED_SKILLS)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        typed = slash_command(turn.message)
        if typed and typed[0] != "/skills":
            turn.fail("Antares has no command for a skill. Its model reads the catalogue, and picks one.")
            return
        query = typed[1] if typed else turn.message
        if typed and query.partition(" ")[0] in _HUB_VERBS:
            turn.notes.append("This command goes to the online hub, and not to the installed skills.")
            return
        if typed:
            turn.notes.append(f"The command shows: {_installed(entries, query.lower()) or 'nothing'}.")
        if not query.strip():
            return
        scored = [(_search_score(entry, query.lower().split()), entry.name) for entry in active(entries)]
        ranked = sorted((-score, name) for score, name in scored if score is not None)[:_SEARCH_RESULTS]
        found = ", ".join(f"{name} ({-score})" for score, name in ranked) or "nothing"
        turn.notes.append(
            "No message loads a skill in Antares. Its model picks from the catalogue, or searches."
        )
        turn.notes.append(f"A search for these words finds: {found}.")


def _installed(entries: list[Entry], wanted: str) -> str:
    """What `/skills` shows the user, which includes the skills that are switched off."""
    return ", ".join(
        entry.name if entry.status == "active" else f"{entry.name} (off)"
        for entry in sorted(entries, key=lambda entry: entry.name)
        if entry.status in ("active", "disabled") and wanted in f"{entry.name} {entry.description}".lower()
    )


def _search_score(entry: Entry, words: list[str]) -> int | None:
    """None unless every word is somewhere in the skill's fields."""
    name = entry.name.lower()
    texts = [
        (" ".join(strings(entry.fields, field)).lower(), points) for field, points in _FIELD_POINTS.items()
    ]
    texts += [(entry.description.lower(), _DESCRIPTION_POINTS)]
    scores = [
        _name_points(word, name) + sum(points for text, points in texts if word in text) for word in words
    ]
    return sum(scores) if all(scores) else None


def _name_points(word: str, name: str) -> int:
    if word == name:
        return _WHOLE_NAME_POINTS
    return _NAME_POINTS if word in name else 0
