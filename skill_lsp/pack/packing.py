"""Finds a skill, gathers and judges its files, and writes the zip."""

import os
import re
import stat
from collections.abc import Collection, Iterable

from skill_lsp.files.bundle import ZIP_COMMENT, Bundle, BundledFile, LeftOut, bundle_of, ignored_by_git
from skill_lsp.files.disk import Disk, Unreadable
from skill_lsp.files.git import GitError, files_with_added_crlf
from skill_lsp.files.paths import name_of, on_disk, parent, resolved
from skill_lsp.lint.finding import Finding
from skill_lsp.pack.archive import Member, zip_of
from skill_lsp.pack.judge import refusals, secrets
from skill_lsp.resolver.locate import NoSuchSkill, skill_to_ship
from skill_lsp.resolver.project import PathLike, Project
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.registry import UPLOAD, targets_named
from skill_lsp.text.limits import MAX_PACKED_BYTES, MAX_RESOURCES
from skill_lsp.text.records import NamedTuple


class PackError(Exception):
    """The skill could not be packed, for a reason other than a finding."""


class Packed(NamedTuple):
    # The zip's path. None if an error in `findings` kept it from being written.
    output: str | None
    # The zip's one top folder.
    name: str
    # From that folder.
    files: list[str]
    left_out: list[LeftOut]
    findings: list[Finding]


def pack(
    skill: PathLike,
    output: PathLike | None = None,
    *,
    targets: Iterable[str] = (),
    project: Project | None = None,
) -> Packed:
    """Raises PackError, and ValueError for an unknown target."""
    chosen = targets_named(targets) or [UPLOAD]
    project = project or Project()
    try:
        path = skill_to_ship(project, os.fspath(skill))
    except NoSuchSkill as error:
        raise PackError(str(error)) from None
    # The skill may be outside the project.
    layout = Project(project.folder, skills_dirs=[parent(path)], user=False).layout
    name = _top_folder(path, layout.disk)
    destination = on_disk(f"{name}.zip" if output is None else output)
    try:
        old = _zip_to_replace(destination, layout.disk)
        bundle = _bundle(path, destination, project.folder, layout.disk)
        findings = refusals(path, name, bundle, chosen, layout)
        if not _has_error(findings):
            members = _members(bundle, parent(path), layout.disk)
            findings += secrets(path, {f"{parent(path)}/{one.path}": one.data for one in members}, layout)
        if not _has_error(findings):
            data = zip_of(member._replace(path=f"{name}/{member.path}") for member in members)
            layout.disk.write(destination, data, replacing=old)
    except OSError as error:
        raise PackError(f"`{error.filename}`: {error.strerror}. Nothing was written.") from None
    written = None if _has_error(findings) else destination
    return Packed(written, name, [file.path for file in bundle.files], bundle.left_out, findings)


def _has_error(findings: list[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def _top_folder(path: str, disk: Disk) -> str:
    """The skill's name, if that can name a folder. An upload needs the two to be the same."""
    name = disk.read(path).written("name") or ""
    return name if re.fullmatch(r"\w[\w.-]{0,200}", name) else name_of(parent(path))


def _zip_to_replace(destination: str, disk: Disk) -> bytes | None:
    if not os.path.lexists(destination):
        return None
    try:
        data = disk.read_bytes(destination, MAX_PACKED_BYTES)
    except Unreadable as error:
        raise PackError(f"`{destination}` cannot be replaced. {error.fault.cause}.") from None
    # An empty file is what `mktemp` makes.
    if data and not data.endswith(ZIP_COMMENT):
        remedy = "Remove it, or name another output file."
        raise PackError(f"`{destination}` was not written by `pack`, so it was left as it is. {remedy}")
    return data


def _bundle(path: str, destination: str, project: str, disk: Disk) -> Bundle:
    """With the skill's own file in it as `SKILL.md`, even if git ignores it."""

    def ignored_in(folder: str) -> Collection[str]:
        return set(ignored_by_git(folder, disk.real(project), must_answer=True)) - {disk.real(path)}

    try:
        bundle = bundle_of(parent(path), disk, ignored_in, resolved(destination))
    except GitError as error:
        raise PackError(f"{error}, so there is no telling which files it ignores.") from None
    own = name_of(path)
    if reason := next((one.reason for one in bundle.left_out if one.path == own), None):
        raise PackError(f"`{path}` is {reason}. Pack the folder that has the file itself.")
    files = [file._replace(path=SKILL_FILE) if file.path == own else file for file in bundle.files]
    return bundle._replace(files=sorted(files))


def _members(bundle: Bundle, folder: str, disk: Disk) -> list[Member]:
    if not bundle.is_complete or sum(file.size for file in bundle.files) > MAX_PACKED_BYTES:
        limits = f"{MAX_RESOURCES:,} files or {MAX_PACKED_BYTES // 2**20:,} MiB"
        raise PackError(f"The skill has more than {limits}, which is more than can be packed.")
    members = [Member(file.path, _contents(file, disk), _is_executable(file, disk)) for file in bundle.files]
    # A checkout on Windows has CRLF where the repository, and any other checkout, has LF.
    has_crlf = any(b"\r\n" in member.data for member in members)
    converted = files_with_added_crlf(disk.real(folder)) if has_crlf else ()
    return [
        member._replace(data=member.data.replace(b"\r\n", b"\n")) if file.real in converted else member
        for file, member in zip(bundle.files, members, strict=True)
    ]


def _contents(file: BundledFile, disk: Disk) -> bytes:
    if re.search("[\ud800-\udfff]", file.path):
        raise PackError(f"The name of `{file.real}` is not UTF-8. Rename it.")
    try:
        return disk.read_bytes(file.real, MAX_PACKED_BYTES)
    except Unreadable as error:
        raise PackError(f"`{file.real}`: {error}") from None


def _is_executable(file: BundledFile, disk: Disk) -> bool:
    if os.name == "nt":
        # Windows has no such bit, but git records it.
        return disk.git.is_executable(file.real)
    return bool(os.stat(file.real).st_mode & stat.S_IXUSR)
