"""The scripts that a skill's Markdown runs, or tells the model to run.

Commands here are mixed with prose and have blanks such as `<file>`, so this goes by the words around a path.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from skill_lsp.document.search import text_after, text_before
from skill_lsp.document.source import Document
from skill_lsp.files.paths import joined, name_of, parent
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, SHELL_LANGUAGES, code_at, is_warned_against
from skill_lsp.lint.analyses.path_words import (
    PathWord,
    after_own_folder,
    folder_of,
    project_of,
    word_at,
    words_with,
)
from skill_lsp.lint.resource_kinds import SCRIPT_SUFFIXES, SHELL_SUFFIXES
from skill_lsp.lint.rule import Resource
from skill_lsp.targets.discovery.package import Package
from skill_lsp.text.records import NamedTuple

SHELLS = ("sh", "bash", "zsh", "dash", "source", ".")
_NEVER_SHELL = set(SCRIPT_SUFFIXES) - set(SHELL_SUFFIXES)
_SUFFIX = re.compile(rf"\.(?:{'|'.join(SCRIPT_SUFFIXES)})\b")
_INTERPRETER = (
    r"(?:python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|powershell|uv|(?:ba|z|da)?sh|source|\.)"
)
_NOT_THE_INTERPRETER = r"-[\w-]+|run"
_SHELL_WORD = re.compile(r"[^\s`(\"']+")
_MAX_WORDS_BEFORE = 4
_COMMAND_START = (
    r"(?:^[\s>]*(?:\$ )?|(?:&&|\|\|?|;|\$\() *|(?P<span>`))(?:(?:\w+=\S*|sudo|exec|time|nohup|then|do|if) )*$"
)
_TOLD_TO_RUN = r"(?i)\b(?:run|execute|invoke|call)\b(?: [\w-]+){0,3}:? \**`$"
_IS_LISTING = r"\s*[-–—:→(←]\s|\s*$|\s+#"
_MAX_BLOCK_LENGTH = 4_000


class ScriptRun(NamedTuple):
    word: PathWord
    # The program that is given the script. Empty if the script is run directly.
    interpreter: str
    # Where the interpreter's name is written, or else the script's.
    start: int
    # The agent runs it as inline shell, with no model to correct the command.
    is_inline: bool


def apparent_runs(document: Document) -> list[ScriptRun]:
    """By their shape alone. `is_real` has to parse the Markdown, so it comes last."""
    text, start = document.text, document.body.start
    suffixes = islice(_SUFFIX.finditer(text, start), MAX_CANDIDATES)
    words = {word for suffix in suffixes if (word := word_at(text, suffix.start()))}
    # A program in these folders need not have a suffix.
    words.update(
        w for w in words_with(document, ["scripts/", "bin/"], start) if "." not in name_of(w.relative)
    )
    return [run for word in sorted(words) if (run := run_at(text, word))]


def run_at(text: str, word: PathWord) -> ScriptRun | None:
    if word.relative.endswith("/"):
        return None
    line = text_before(text, word.span.start)
    before = line.removesuffix('"').removesuffix("'")
    is_inline = "!`" in before and "`" not in before.rpartition("!`")[2]
    if interpreter := _interpreter_in(before):
        name, offset = interpreter
        return ScriptRun(word, name, word.span.start - len(line) + offset, is_inline)
    start = re.search(_COMMAND_START, before) if "/" in word.span.of(text) else None
    if start is None:
        return None
    if start[0].startswith("|") and before.count('"') % 2 and "$(" not in before:
        # The bar is inside a string.
        return None
    is_alone = (
        start["span"]
        and start.end("span") == len(before)
        and not re.match(r"\"? +[^`\s]", text_after(text, word.span.end))
    )
    if is_alone and not is_inline and not re.search(_TOLD_TO_RUN, before):
        return None
    return ScriptRun(word, "", word.span.start, is_inline)


def _interpreter_in(before: str) -> tuple[str, int] | None:
    """The name and offset of the program that is given the word which follows this text."""
    if not before.endswith(" "):
        return None
    for backwards in islice(_SHELL_WORD.finditer(before[::-1]), _MAX_WORDS_BEFORE):
        previous, end = backwards[0][::-1], len(before) - backwards.start()
        name, is_first = name_of(previous), backwards.end() == len(before)
        if re.fullmatch(_INTERPRETER, name) and (name != "." or is_first or "`" in before):
            return name, end - len(name)
        if not re.fullmatch(_NOT_THE_INTERPRETER, previous) or previous in ("-m", "-c", "-e", "-n"):
            break
    return None


def is_real(document: Document, run: ScriptRun) -> bool:
    """False for a name in a list of files, in another language, or in a command that is warned against."""
    text, span = document.text, run.word.span
    region = code_at(document, span.start)
    if region is None:
        return bool(run.interpreter) and not is_warned_against(document, span)
    if region.is_block and not run.is_inline:
        before = text_before(text, span.start)
        if region.language not in SHELL_LANGUAGES or before.lstrip().startswith("#"):
            return False
        is_continued = text[max(span.start - len(before) - 3, 0) : span.start].rstrip().endswith("\\")
        is_listed = not region.language and re.match(_IS_LISTING, text_after(text, span.end))
        if not run.interpreter and (
            is_continued or (is_listed and not span.of(text).startswith(("./", "$")))
        ):
            return False
    return run.is_inline or not is_warned_against(document, span)


def is_shorthand(resource: Resource, run: ScriptRun, script: Document) -> bool:
    """The model takes "run `x.py`" for a name, as it does a command whose interpreter is given elsewhere."""
    text, span = resource.document.text, run.word.span
    if run.interpreter or run.is_inline or text.startswith(("./", "$"), span.start):
        return False
    if not text.endswith("`", 0, span.start):
        return False
    if text.startswith("`", span.end) and script.path.rpartition(".")[2] in _NEVER_SHELL:
        return True
    others = (*resource.document.derived(apparent_runs), *resource.owner.document.derived(apparent_runs))
    return any(other.interpreter and name_of(other.word.relative) == name_of(script.path) for other in others)


def follows_change_of_folder(document: Document, offset: int) -> bool:
    """Whether an earlier command in its line or block enters another folder, or gets a repository."""
    region = code_at(document, offset)
    start = max(region.span.start if region else offset, offset - _MAX_BLOCK_LENGTH)
    return re.search(r"\b(?:cd|pushd|git clone) ", document.text[start:offset]) is not None


def scripts_run_by(resource: Resource) -> list[tuple[ScriptRun, str]]:
    """Each apparent run of a file that exists in the project, with the file's path."""
    package = resource.owner.skills[0].package
    return package.derived((scripts_run_by, resource.path), lambda: list(_resolved_runs(resource)))


def _may_run_a_file(resource: Resource) -> bool:
    """Most files of a library name no script, and that is much quicker to see than what they run."""
    package, document = resource.owner.skills[0].package, resource.document
    if project_of(resource.owner) or document.haystack.contains("}/") or document.haystack.contains('}"/'):
        return True
    names = package.derived(_script_names, lambda: _script_names(package))
    return any(map(document.haystack.contains, names))


def _script_names(package: Package) -> set[bytes]:
    names = set(map(name_of, package.resources))
    return {name.encode(errors="replace") for name in names if "." not in name or _SUFFIX.search(name)}


def _resolved_runs(resource: Resource) -> Iterator[tuple[ScriptRun, str]]:
    if not _may_run_a_file(resource) or not resource.document.derived(apparent_runs):
        return
    owner = resource.owner
    skill, project = owner.skills[0], project_of(owner)
    own, is_file = skill.candidate.folder, cache(skill.env.disk.is_file)
    for run in resource.document.derived(apparent_runs):
        word = run.word
        if folder := folder_of(word, owner):
            paths = [joined(folder, word.relative)]
        elif rest := after_own_folder(word, owner):
            paths = [joined(own, rest)]
        elif word.base or word.relative.startswith(("/", "~")):
            continue
        else:
            folders = [project] if run.is_inline else [own, parent(resource.path), project]
            paths = [joined(folder, word.relative) for folder in dict.fromkeys(folders) if folder]
        path = next(filter(is_file, paths), None)
        if path and skill.env.disk.access.may_follow(own, path):
            yield run, path
