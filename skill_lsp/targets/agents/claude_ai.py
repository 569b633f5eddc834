"""Uploads to claude.ai and the Skills API, from Anthropic's documentation and from users' reports."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import LENIENT
from skill_lsp.files.paths import name_of
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, SKIPS, Fault, FaultKind, Problem
from skill_lsp.text.units import over_limit
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.files.bundle import Bundle

_MAX_FILES = 200
# The documentation says "30 MB". This is the larger of the two readings.
_MAX_BYTES = 30 * 2**20


@register
class ClaudeAi(Installer):
    id = "claude-ai"
    title = "claude.ai"
    release = "its documentation of 2026-11"
    basis = "docs"
    refusal = "refuse the upload"

    takes_folder_alone = True
    parsing = Parsing(dialect=LENIENT, coercions=(scalars.as_written,))
    name_folder_mismatch = "rejects"
    allows_any_metadata = True

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        if candidate.resource_of is None:
            return None
        cause = f"The file is one of those of {code(name_of(candidate.resource_of))}"
        return FaultKind.NOT_PUBLISHED.at(FILE_START, cause).costing("harmless", "not take it for a skill")

    def identify(self, skill: ParsedSkill) -> None:
        if skill.header:
            for unknown in skill.unknown:
                if not unknown.within:
                    skill.report(_extra_key(skill.header.span(unknown.key), unknown.key.text))
        super().identify(skill)
        if not skill.faults_in("description") and not {"<", ">"}.isdisjoint(skill.description):
            cause = "`description` has an angle bracket, which Anthropic's own packaging script refuses"
            fault = FaultKind.INVALID_VALUE.at(skill.span("description"), cause, "Use words instead.")
            skill.report(fault.costing("harmless").in_field("description"))
        skill.report(*self._problems_with_folder(skill))

    def cost_of_unsupported(self, outcome: str, *, is_asked_for: bool) -> Cost | None:
        """The skill runs there, with no placeholders and no inline shell."""
        return Cost("alters", outcome)

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """Each skill is uploaded by itself."""

    def problems_with_bundle(self, bundle: "Bundle") -> Iterator[Problem]:
        paths = [file.path for file in bundle.files]
        if len(paths) > _MAX_FILES:
            count = f"{len(paths):,}" if bundle.is_complete else f"more than {len(paths):,}"
            fault = _fault("The skill has too many files", "Remove some, or join small ones.")
            yield fault.costing("rejects", SKIPS, detail=f"{count}, and the limit is {_MAX_FILES}")
        if (size := sum(file.size for file in bundle.files)) > _MAX_BYTES:
            largest = max(bundle.files, key=lambda file: file.size)
            fault = _fault("The skill's files are too large", f"The largest is {code(largest.path)}.")
            yield fault.costing("rejects", SKIPS, detail=over_limit(size, _MAX_BYTES, "bytes"))
        if second := next((path for path in paths if path.endswith("/" + SKILL_FILE)), None):
            cause = f"{code(second)} is a second `{SKILL_FILE}`"
            yield _fault(cause, "Rename it, or move it out of the skill.").costing("rejects", SKIPS)
        # These two are not documented.
        if archive := next((path for path in paths if name_of(path).lower().endswith(".zip")), None):
            cause = f"{code(archive)} is a zip, and users report that uploads with one fail"
            yield _fault(cause, "Unpack it.").costing("alters")
        if odd := next((path for path in paths if not path.isascii() or "\\" in path), None):
            cause = f"Users report that uploads fail with a path such as {code(odd)}"
            yield _fault(cause, "Name it with ASCII letters, digits, `.`, `_` and `-`.").costing("alters")

    def _problems_with_folder(self, skill: ParsedSkill) -> list[Problem]:
        """In the files that `pack` would take. Git is slow, so it is asked only if it could matter."""
        from skill_lsp.files.bundle import bundle_of

        if skill.candidate.is_flat:
            return []
        folder, env = skill.candidate.folder, skill.env
        ignored_in = env.derived(_IgnoredFiles).within
        try:
            may_ask_later = not env.disk.listing(folder).has(".git")
            if may_ask_later and not any(
                self.problems_with_bundle(bundle_of(folder, env.disk, lambda _: ()))
            ):
                return []
            return list(self.problems_with_bundle(bundle_of(folder, env.disk, ignored_in)))
        except OSError:
            # `check` reports a folder that cannot be read.
            return []


class _IgnoredFiles:
    """Git's answers, kept so that an editor does not ask again at each keystroke."""

    def __init__(self, env: Environment) -> None:
        self._project = env.disk.real(env.project)
        self._answers: dict[str, Collection[str]] = {}

    def within(self, folder: str) -> Collection[str]:
        from skill_lsp.files.bundle import ignored_by_git

        if folder not in self._answers:
            self._answers[folder] = ignored_by_git(folder, self._project)
        return self._answers[folder]


def _fault(cause: str, remedy: str) -> Fault:
    return FaultKind.REFUSED_PACKAGE.at(FILE_START, cause, remedy)


def _extra_key(span: Span, key: str) -> Problem:
    cause = f"{code(key)} is not one of the specification's six fields"
    fault = FaultKind.REFUSED_FIELD.at(span, cause, "Move it under `metadata`, or remove it.")
    return fault.costing("rejects", SKIPS).in_field(key)
