"""Commands that exit non-zero in an ordinary situation, and not only when something is wrong."""

import fnmatch
import re

from skill_lsp.document.shell_flow import Step
from skill_lsp.files.paths import joined, name_of, parent
from skill_lsp.targets.skill import Skill
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code


class Failure(NamedTuple):
    status: int
    # Completes "exits with 1 ...".
    when: str


_FALSE = Failure(1, "when the test is false")
_HIDDEN = Failure(128, "when it fails, although its errors are hidden")
_NO_FILE = "when the file is missing"
# By a pattern for the start of the command. Each of these asks a question, and answers with its status.
_QUESTIONS = {
    r"(?:test|\[) ": _FALSE,
    r"(?:which|command -[vV]|type|hash)(?: -\w+)*+ (?!(?:git|sh|bash|python3|curl)\Z)": Failure(
        1, "when the program is not installed"
    ),
    r"(?:[ef]?grep|rg|git grep) ": Failure(1, "when nothing matches"),
    r"(?:pgrep|pidof|lsof) ": Failure(1, "when there is no such process"),
    r"printenv (?!(?:HOME|PATH|PWD|SHELL|USER)\Z)": Failure(1, "when the variable is not set"),
    r"(?:cmp|diff) |git diff(?:-index)? .*--(?:quiet|exit-code)": Failure(1, "when there is a difference"),
    r"git describe(?!.* --always)": Failure(128, "when there is no tag"),
    r"git config(?: --global| --local| --get| get)*+ [\w.-]+\Z": Failure(1, "when the setting has no value"),
    r"git .*@\{u(?:pstream)?\}": Failure(128, "when the branch has no upstream"),
    r"git rev-parse --is-inside-work-tree": Failure(128, "outside a repository"),
    r"git (?:rev-parse|show-ref) .*--verify (?!HEAD\Z)": Failure(128, "when there is no such ref"),
    r"git symbolic-ref .*refs/remotes/": Failure(128, "when the remote has no default branch"),
    r"git (?:check-ignore|merge-base --is-ancestor|ls-files --error-unmatch) ": _FALSE,
    r"gh auth status": Failure(1, "when nobody is logged in"),
    r"p?npm (?:outdated|audit)\b": Failure(1, "when it finds anything"),
}
# The status of each for a missing file. All their operands are files.
_READERS = {"cat": 1, "du": 1, "head": 1, "ls": 2, "stat": 1, "tail": 1, "wc": 1}
# These print nothing to standard error unless they fail. A script may be silenced only for its noise.
_QUIET = r"(?:git|gh|docker|kubectl|jq|ls|npm (?:ls|list))\b|\S+ (?:--version|-v|version)\Z"
_ALLOWS_FOR_ABSENCE = (
    r"(?i)\bif (?:there (?:is|are) )?(?:no|none|nothing)\b"
    r"|\bif [^.\n]{0,60}(?:missing|absent|empty|not found|n[o']t exist)"
)
_RELATIVE_PATH = r"(?!\.\.)(?:[\w. -]++/)*+[\w.* -]*"
_PROSE_LENGTH = 300


def ordinary_failures(
    step: Step, written: str, skill: Skill, end: int, *, changes_files: bool
) -> list[Failure]:
    """`written` is the step's text, and `end` is where its inline shell ends in the skill.

    `changes_files` means that the inline shell changes folder or makes files, so any file may be there.
    """
    if not step.words:
        return [_FALSE] if written.startswith("[[") else []
    values = ["".join(part.text for part in word.parts) for word in step.words]
    line = " ".join(values)
    failures = [failure for pattern, failure in _QUESTIONS.items() if re.match(pattern, line)]
    files, status = _files_read(values)
    if _hides_errors(step, written):
        if files:
            failures.append(Failure(status, _NO_FILE))
        elif not failures and re.match(_QUIET, line):
            failures.append(_HIDDEN)
    elif not changes_files:
        missing = next((path for path in files if _may_be_missing(path, skill, end)), None)
        failures += [Failure(status, f"when {code(missing)} is missing")] if missing else []
    return failures


def _files_read(values: list[str]) -> tuple[list[str], int]:
    """With the status for a missing one."""
    name, *arguments = values
    operands = [one for one in arguments if not re.match(r"-|\+?\d+[kKM]?\Z|%", one)]
    has_only_switches = all(re.fullmatch(r"[^-].*|-[EFcHhilLnoPqrRsvw]+", one) for one in arguments)
    if name in ("grep", "egrep", "fgrep") and has_only_switches:
        return [one for one in arguments if not one.startswith("-")][1:], 2
    if name == "jq" and all(re.fullmatch(r"[^-].*|-[rcS]", one) for one in arguments):
        return operands[1:], 2
    takes_patterns = any(re.match(r"-I|--(?:ignore|hide|exclude|sort|format)\Z", one) for one in arguments)
    return (operands, _READERS[name]) if name in _READERS and not takes_patterns else ([], 0)


def _hides_errors(step: Step, written: str) -> bool:
    return bool(step.redirects) and re.search(r"[2&]> ?/dev/null|> ?/dev/null 2>&1", written) is not None


def _may_be_missing(relative: str, skill: Skill, end: int) -> bool:
    """In a project, the disk tells. For a published skill, only its own words do."""
    disk, candidate = skill.env.disk, skill.candidate
    relative = relative.removeprefix("${CLAUDE_PROJECT_DIR}/")
    # A file of the skill's own is not missing, but named from the wrong folder.
    if not re.fullmatch(_RELATIVE_PATH, relative) or disk.exists(joined(candidate.folder, relative)):
        return False
    if candidate.root.scope != "project":
        return re.search(_ALLOWS_FOR_ABSENCE, skill.document.text[end : end + _PROSE_LENGTH]) is not None
    path = joined(skill.env.project, relative)
    if "*" not in relative:
        return not disk.exists(path)
    disk.depend_on(parent(path))
    return not fnmatch.filter(disk.names(parent(path)), name_of(path))
