"""The paths that manifests give, and what is wrong with those that lead nowhere."""

import posixpath
import re
from typing import Literal

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined, lineage, name_of, parent, shown
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.plugins.manifest import Manifest
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

_BROKEN = FaultKind.BROKEN_PLUGIN_PATH
_ROOT_VARIABLE = r"^\$\{\w+\}"


def steps_to(path: str, top: str) -> list[str]:
    """Each folder below `top` on the way to the path, and the path itself."""
    return [step for step in lineage(path) if step != top and is_within(step, top)][::-1]


def kind_at(path: str, top: str, disk: Disk) -> Literal["file", "folder"] | None:
    """Letter case counts on every system, as it does for most users. Nothing outside `top` exists."""
    if not is_within(path, top) or _first_missing(path, top, disk) or not disk.exists(path):
        return None
    return "file" if disk.is_file(path) else "folder"


def _first_missing(path: str, top: str, disk: Disk) -> str | None:
    return next((step for step in steps_to(path, top) if name_of(step) not in disk.names(parent(step))), None)


def as_meant(written: str) -> str:
    """In the form that every agent takes: with `./` before it, and forward slashes."""
    relative = re.sub(_ROOT_VARIABLE, "", written.strip()).replace("\\", "/").lstrip("/")
    return "./" + ("" if relative == "." else relative.removeprefix("./"))


def without_dot_slash(written: Manifest, what: str, top: str | None, disk: Disk) -> Fault:
    """`top` is the folder of the plugin or marketplace, as `what` says, if its files are at hand."""
    meant = as_meant(written.text)
    if top and ".." in meant.split("/"):
        return with_parent_steps(written, what, top, disk)
    cause = f"{code(written.text) if written.text else 'An empty path'} does not start with `./`"
    if not written.text or "://" in written.text or (top and kind_at(joined(top, meant), top, disk) is None):
        return written.fault(_BROKEN, cause, f"Write a path that starts with `./`, at the {what}'s folder.")
    return written.fault(_BROKEN, cause, f"Write {code(meant)}.", meant=meant, is_safe=top is not None)


def with_parent_steps(written: Manifest, what: str, top: str, disk: Disk) -> Fault:
    path = joined(top, written.text)
    if kind_at(path, top, disk) is None:
        return outside(written, what, top, disk)
    meant = as_meant(shown(path, top))
    return written.fault(
        _BROKEN, f"{code(written.text)} has `..`", f"Write {code(meant)}.", meant=meant, is_safe=True
    )


def with_backslash(written: Manifest) -> Fault:
    cause = f"{code(written.text)} has a backslash"
    return written.fault(_BROKEN, cause, "Use `/`.", meant=as_meant(written.text), is_safe=True)


def not_a_folder(written: Manifest) -> Fault:
    meant = as_meant(posixpath.dirname(as_meant(written.text)))
    remedy = f"Name its folder, {code(meant)}."
    is_skill = name_of(written.text) == SKILL_FILE
    return written.fault(_BROKEN, f"{code(written.text)} is a file", remedy, meant=meant, is_safe=is_skill)


def outside(written: Manifest, what: str, top: str, disk: Disk) -> Fault:
    """Authors often start a path at the manifest's own folder, and go up from there."""
    from_manifest = joined(parent(written.path), written.text)
    if kind_at(from_manifest, top, disk) and not posixpath.isabs(written.text):
        meant = as_meant(shown(from_manifest, top))
        cause = f"{code(written.text)} has `..`, and paths start at the {what}'s folder"
        return written.fault(_BROKEN, cause, f"Write {code(meant)}.", meant=meant)
    cause = f"{code(written.text)} leads out of the {what}'s folder"
    return written.fault(_BROKEN, cause, f"Move what it names into the {what}.")


def absent(written: Manifest, path: str, top: str, disk: Disk, above: str | None = None) -> Fault:
    """`above` is another folder at which the author may have thought that the path starts."""
    cause = f"{code(written.text)} does not exist"
    beside = joined(parent(written.path), written.text)
    if kind_at(beside, top, disk):
        remedy = (
            f"Paths do not start in {code(shown(parent(written.path), top))}: "
            f"move {code(shown(beside, top))} to {code(shown(path, top))}."
        )
        return written.fault(_BROKEN, cause, remedy)
    if "*" in written.text:
        return written.fault(_BROKEN, cause, "Wildcards are not expanded: name the folder.")
    for other in filter(None, [_with_typo_fixed(path, top, disk), above and joined(above, written.text)]):
        if kind_at(other, top, disk):
            meant = as_meant(shown(other, top))
            return written.fault(_BROKEN, cause, did_you_mean(meant), meant=meant)
    return written.fault(_BROKEN, cause, "Correct the path, or remove it.")


def _with_typo_fixed(path: str, top: str, disk: Disk) -> str | None:
    step = _first_missing(path, top, disk)
    meant = step and near_miss(name_of(step), sorted(disk.names(parent(step))))
    return f"{parent(step)}/{meant}{path[len(step) :]}" if step and meant else None
