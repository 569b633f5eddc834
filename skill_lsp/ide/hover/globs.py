"""The hover on a glob: the files that it matches."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from skill_lsp.files.disk import Disk
from skill_lsp.files.globs import glob_flaw, usable_globs
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores, Ignored
from skill_lsp.text.edits import Span
from skill_lsp.text.wording import code, counted

_FILES_SEARCHED = 10_000
_FILES_SHOWN = 15


def explain_glob(markup: Markup, view: SkillView, offset: int) -> Span | None:
    for skill in (one.skill for one in view.possible):
        for value in skill.field_values:
            if value.field.syntax != "globs":
                continue
            for pattern, span in skill.items_in(value.field, value.node):
                if span.holds(offset):
                    _explain_pattern(markup, view, pattern, skill.target.paths_matcher([pattern]))
                    return span
    return None


def _explain_pattern(markup: Markup, view: SkillView, pattern: str, matches: Callable[[str], bool]) -> None:
    if flaw := glob_flaw(pattern):
        markup.say(f"{code(pattern)} {flaw}, so it matches nothing.")
        return
    if not usable_globs([pattern]):
        markup.say(f"{code(pattern)} is too large to try here.")
        return
    files = list(islice(_files_of(view.file.context.project, view.snapshot.disk), _FILES_SEARCHED))
    found = list(filter(matches, files))
    among = f"among the project's first {len(files):,}" if len(files) == _FILES_SEARCHED else "in the project"
    markup.say(f"{code(pattern)} matches {counted(len(found), 'file') if found else 'no file'} {among}.")
    if len(found) > _FILES_SHOWN:
        found[_FILES_SHOWN:] = ["…"]
    if found:
        markup.verbatim("\n".join(found))


def _files_of(top: str, disk: Disk) -> Iterator[str]:
    """Relative paths, the shallowest first, without the folders that git ignores."""
    git = GitIgnores(disk, [top])
    pending = deque([("", Ignored())])
    while pending:
        relative, ignored = pending.popleft()
        folder = f"{top}/{relative}".rstrip("/")
        ignored = git.entering(folder, ignored, top)
        listing = disk.listing(folder)
        yield from (relative + name for name in listing.files)
        for name in listing.folders:
            if (
                name not in NEVER_ENTERED
                and name not in listing.links
                and not ignored.has(f"{folder}/{name}")
            ):
                pending.append((f"{relative}{name}/", ignored))
