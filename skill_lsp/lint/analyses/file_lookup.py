"""Looks for the files that a skill names, giving the same answer on disks that ignore case."""

from collections.abc import Iterator, Sequence

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined, name_of, parent, shown
from skill_lsp.lint.analyses.mentioned_paths import links_where
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

# More paths than this into one missing folder are reported as one finding.
_MAX_SEPARATE_FINDINGS = 3
_COMMON_NAMES = ("", "skill.md", "readme.md", "index.md", "__init__.py")


class MissingPath(NamedTuple):
    # What is wrong, as the end of a sentence about the path.
    flaw: str
    # The path that was probably meant.
    meant: str | None = None

    @property
    def remedy(self) -> str:
        return did_you_mean(self.meant) if self.meant else "Add the file, or fix the path."


_MISSING = MissingPath("does not exist")


class FileLookup:
    """For one check of one skill, during which each path is looked up once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._absences: dict[tuple[str, str], MissingPath | None] = {}
        self._nearest_names: dict[tuple[str, str], str | None] = {}

    @staticmethod
    def of(skill: Skill) -> "FileLookup":
        """The one that all the checks of the skill and its files share."""
        return skill.package.derived(FileLookup, lambda: FileLookup(skill.env.disk))

    def absence(self, folder: str, relative: str) -> MissingPath | None:
        """Why there is nothing at the path. A path with `..` is only tested for existence."""
        if (folder, relative) not in self._absences:
            self._absences[folder, relative] = self._find_absence(folder, relative)
        return self._absences[folder, relative]

    def absence_from_all(self, folders: Sequence[str], relative: str) -> MissingPath | None:
        """The absence in the first folder, unless the path leads to something from any of them."""
        missing = self.absence(folders[0], relative)
        return missing if missing and all(self.absence(other, relative) for other in folders[1:]) else None

    def _find_absence(self, folder: str, relative: str) -> MissingPath | None:
        if "\\" in relative:
            forward = relative.replace("\\", "/")
            is_there = self.absence(folder, forward) is None
            return (
                MissingPath("has backslashes, which work only on Windows", forward) if is_there else _MISSING
            )
        if ".." in relative.split("/"):
            # Past a link, `..` means one thing to the system and another to a model that normalises the path.
            is_there = self._disk.exists(f"{folder}/{relative}") or self._disk.exists(
                joined(folder, relative)
            )
            return None if is_there else _MISSING
        meant = self._nearest(folder, relative)
        if meant is None or not self._disk.exists(f"{folder}/{meant}"):
            return _MISSING
        if meant == relative:
            return None
        if meant.lower() == relative.lower():
            return MissingPath("differs in case from the file's name, which matters on Linux", meant)
        return _MISSING._replace(meant=meant)

    def with_namesake(
        self, missing: MissingPath, folder: str, relative: str, package: Package
    ) -> MissingPath:
        """Suggests the file of that name elsewhere in the skill, which is likelier than a typo."""
        if not package.resources:
            return missing
        name, own = name_of(relative).lower(), joined(package.folder, relative)
        # A path from the plugin's folder is often one from the skill's.
        if missing == _MISSING and not is_within(folder, package.folder) and package.has_resource(own):
            return missing._replace(meant=shown(own, folder))
        if (
            missing.flaw != _MISSING.flaw
            or name in _COMMON_NAMES
            or not is_within(joined(folder, relative), package.folder)
        ):
            return missing
        namesakes = package.derived(_by_name, lambda: _by_name(package.resources)).get(name, [])
        if len(namesakes) > 1:
            # Such as one for each language. The folder's name may tell them apart.
            namesakes = [path for path in namesakes if name_of(parent(path)) == name_of(parent(relative))]
        return missing._replace(meant=shown(namesakes[0], folder)) if len(namesakes) == 1 else missing

    def lacks_folder(self, folder: str, name: str) -> bool:
        return name not in (".", "..") and self._nearest_name(folder, name) is None

    def _nearest(self, folder: str, relative: str) -> str | None:
        found = []
        for name in relative.split("/"):
            known = name if name in ("", ".") else self._nearest_name(folder, name)
            if known is None:
                return None
            found.append(known)
            folder = folder if name in ("", ".") else f"{folder}/{known}"
        return "/".join(found)

    def _nearest_name(self, folder: str, name: str) -> str | None:
        if (folder, name) not in self._nearest_names:
            self._nearest_names[folder, name] = self._find_nearest_name(folder, name)
        return self._nearest_names[folder, name]

    def _find_nearest_name(self, folder: str, name: str) -> str | None:
        names = self._disk.names_near(folder, name)
        if name in names:
            return name
        # A suggestion would show a name from behind a link that leaves the project.
        if not self._disk.may_read(folder):
            return min((other for other in names if other.lower() == name.lower()), default=None)
        return near_miss(name, sorted(names))


def _by_name(paths: list[str]) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(name_of(path).lower(), []).append(path)
    return by_name


def broken_links(
    document: Document, skill: Skill, folders: Sequence[str]
) -> list[tuple[Span, str, MissingPath]]:
    """The links that lead nowhere from any of the folders. The first is the document's own."""
    files = FileLookup.of(skill)
    links = links_where(document, lambda link: link.path and files.absence_from_all(folders, link.path))
    return [
        (span, link.path, files.with_namesake(missing, folders[0], link.path, skill.package))
        for span, link in links
        if (missing := files.absence(folders[0], link.path))
    ]


def missing_path_faults(
    document: Document,
    absent: list[tuple[Span, str, MissingPath]],
    files: FileLookup,
    start: str,
    *,
    is_link: bool,
    shown_start: str = "",
) -> Iterator[Fault]:
    """`absent` has paths from the folder `start`. A link starts with its path, and a word ends with it."""
    paths = "links" if is_link else "paths"
    by_folder: dict[str, list[tuple[Span, str, MissingPath]]] = {}
    for span, path, missing in absent:
        folder, slash, _ = path.removeprefix("./").partition("/")
        by_folder.setdefault(folder if slash and not missing.meant else ".", []).append((span, path, missing))
    for folder, group in by_folder.items():
        if len(group) > _MAX_SEPARATE_FINDINGS and files.lacks_folder(start, folder):
            cause = f"{len(group)} {paths} lead into {code(f'{shown_start}{folder}/')}, which does not exist"
            yield Fault(group[0][0], cause, f"Add the folder, or fix the {paths}.")
            continue
        for span, path, missing in group:
            written = (
                Span(span.start, span.start + len(path)) if is_link else Span(span.end - len(path), span.end)
            )
            can_fix = missing.meant and " " not in missing.meant and written.of(document.text) == path
            fix = Fix.changing(written, missing.meant) if missing.meant and can_fix else None
            cause = f"{'The linked file ' if is_link else ''}{code(shown_start + path)} {missing.flaw}"
            remedy = did_you_mean(shown_start + missing.meant) if missing.meant else missing.remedy
            yield Fault(span, cause, remedy, fix=fix)
