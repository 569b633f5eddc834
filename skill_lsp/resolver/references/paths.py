"""Finds the paths that lead to or through a skill's folder, or to a flat skill's file."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from skill_lsp.document.source import Document
from skill_lsp.files.paths import home_folder, is_within, joined, lineage, name_of, parent, resolved
from skill_lsp.resolver.references.prose import Verdict, is_distinctive
from skill_lsp.resolver.references.reference import SkillReference
from skill_lsp.text.edits import Span

_MAX_PATH_LENGTH = 300
_BEFORE_A_PATH = r"""[\s(\[`=,;|&*@#]|(?<![\w})])["']"""
# Such as `$ROOT/`, `{baseDir}/`, `<project>/` and the end of `$(dirname "$0")/`.
_UNKNOWN_START = r"\A.*[$%<>{})][^/]*/"
_URL = r"//|\A[\w.-]+\.(?:com|org|net|io|dev|ai)/"

# likely: it does not lead to the skill from here, but would where the skill is installed.
_Reading = Verdict | Literal["likely"]


def find_paths(
    document: Document, path: str, project: str, bases: Sequence[str] = (), *, if_likely: Verdict = "certain"
) -> Iterator[SkillReference]:
    """The last part of `path`, in each such path. `bases` are more folders that a path may start from.

    `if_likely` is the verdict on a path that would suit any copy of the skill.
    """
    text, name = document.text, name_of(path)
    # A manifest's paths start at its plugin, and other files' may start at any folder above them.
    above = [folder for folder in lineage(parent(document.path)) if is_within(folder, project)]
    folders = [parent(document.path), *bases, *above]
    is_json = document.path.endswith(".json")
    for match in re.finditer(rf"{re.escape(name)}(?![\w-]|\.\w)", text):
        before = text[max(match.start() - _MAX_PATH_LENGTH, 0) : match.start()]
        prefix = re.sub(r"""["']""", "", _with_slashes(re.split(_BEFORE_A_PATH, before)[-1]))
        after = re.compile(r"(?:[/\\][\w.-]*\w)*/?").match(text, match.end(), match.end() + _MAX_PATH_LENGTH)
        rest = _with_slashes(after[0]) if after else ""
        if before.endswith("*/"):
            reading: _Reading = _guess(rest, path)
        elif prefix:
            is_local = prefix.endswith("/") and prefix != "/" and not re.search(_URL, prefix)
            reading = _after_prefix(prefix, rest, path, folders, is_json) if is_local else "no"
        elif re.search(rf"""["']{re.escape(name_of(parent(path)))}["'] ?[,/] ?["']\Z""", before):
            # As in `join(root, "skills", "name")`.
            reading = "likely" if is_distinctive(name) or is_within(document.path, path) else "doubtful"
        else:
            reading = _at_start(rest, path, folders, is_link=before.endswith("]("))
        if reading != "certain" and if_likely == "no":
            continue
        verdict = if_likely if reading == "likely" else reading
        if verdict != "no":
            yield SkillReference(Span(*match.span()), "path", verdict == "certain")


def _with_slashes(written: str) -> str:
    return re.sub(r"\\+", "/", written)


def _after_prefix(prefix: str, rest: str, path: str, folders: list[str], is_json: bool) -> _Reading:
    known, name = re.sub(_UNKNOWN_START, "", prefix), name_of(path)
    if not known:
        return "likely" if os.path.isfile(path + rest) else _guess(rest, path)
    written = (home_folder() + known[1:] if known.startswith("~/") else known) + name
    # Dots alone say so little that they count only from the file's own folder, or in a manifest.
    starts = folders if prefix.strip("./") or (is_json and prefix == "./") else folders[:1]
    # On a code host, `/` is the top of the repository.
    from_top = [folders[-1] + written] if written.startswith("/") else []
    for target in [*(joined(folder, written) for folder in starts), *from_top]:
        if _is_same(target, path):
            return "certain"
        if os.path.lexists(target) and not known.startswith(("~", "/")):
            return "no"
    # On another machine, only an agent's own folder is sure to hold this copy of the skill.
    if re.match(r"(?:[A-Za-z]:)?/", known) and "/." not in known:
        return _guess(rest, path)
    if known.endswith(("skills/", f"/{name_of(parent(path))}/")):
        return "likely" if os.path.isfile(path + rest) or is_distinctive(name) else "doubtful"
    return "likely" if is_distinctive(name) and os.path.isfile(path + rest) else _guess(rest, path)


def _at_start(rest: str, path: str, folders: list[str], *, is_link: bool) -> _Reading:
    """`docs/api.md` may be in the user's project, even if this one has a skill called `docs`."""
    name = name_of(path)
    if not rest and "." not in name and not is_link:
        return "no"
    nearest = next((folder for folder in folders if os.path.lexists(f"{folder}/{name}")), None)
    leads_there = nearest is not None and _is_same(f"{nearest}/{name}", path)
    if leads_there and nearest == folders[0]:
        is_sure = is_link or is_distinctive(name) or (rest and os.path.isfile(path + rest))
        return "certain" if is_sure else "doubtful"
    if nearest and not leads_there and os.path.lexists(f"{nearest}/{name}{rest}"):
        return "no"
    return "likely" if rest and os.path.isfile(path + rest) else _guess(rest, path)


def _is_same(written: str, path: str) -> bool:
    """A folder further up may be a link. A link to the skill itself has a name of its own."""
    return written == path or (
        os.path.lexists(written) and resolved(parent(written)) == resolved(parent(path))
    )


def _guess(rest: str, path: str) -> _Reading:
    return "doubtful" if is_distinctive(name_of(path)) and os.path.lexists(path + rest) else "no"
