"""What keeps a script that exists from running. All of it was seen with bash on Linux."""

import os
import re
from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.lint.analyses.script_runs import SHELLS
from skill_lsp.targets.calling.tools import Flaw
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import FILE_START, Fault
from skill_lsp.text.lines import BOM, line_ending
from skill_lsp.text.wording import code

_INTERPRETERS = {
    "py": "python3",
    "js": "node",
    "mjs": "node",
    "cjs": "node",
    "rb": "ruby",
    "pl": "perl",
    "php": "php",
}
_SHEBANG = r"#![ \t]*(?P<program>\S{1,500})[ \t]*(?P<rest>[^\r\n]{0,500})"
# What is at the same path on macOS and on the usual kinds of Linux.
_USUAL_PROGRAM = (
    r"/bin/(?:ba|z|da|k|t?c)?sh|/usr/bin/(?!(?:(?:ba|z)?sh|python|node|bun|deno|uv|pwsh)$)[a-z]+3?"
)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def flaw_in_mode(disk: Disk, path: str) -> Flaw | None:
    """For a script that is run directly."""
    if path.endswith((".ps1", ".bat", ".cmd")):
        return None
    if not disk.is_executable(path):
        return Flaw("is not executable", "Run `chmod +x` on it, or name its interpreter.")
    if disk.git.is_not_executable(disk.real(path)):
        remedy = "Run `git update-index --chmod=+x` on it, or name its interpreter."
        return Flaw("is not executable as git records it", remedy)
    return None


def interpreter_for(script: Document) -> str | None:
    """The program that its shebang names, or else the usual one for its suffix."""
    if shebang := re.match(f"{BOM}?{_SHEBANG}", script.text):
        program = shebang["program"].rpartition("/")[2]
        return re.sub(r"^-S ", "", shebang["rest"].strip()) or None if program == "env" else program
    suffix = script.path.rpartition(".")[2]
    return "bash" if suffix in ("sh", "bash") else _INTERPRETERS.get(suffix)


def faults_as_saved(script: Document, interpreter: str, disk: Disk, *, is_shared: bool) -> Iterator[Fault]:
    """`interpreter` is empty if it is run directly. `is_shared` means that it must run on other machines."""
    text = script.text
    if script.path.endswith(".ps1"):
        return
    if script.data and script.data.startswith(_UTF16_MARKS):
        yield Fault(
            FILE_START,
            "The script is saved as UTF-16, which its interpreter cannot read",
            "Save it as UTF-8.",
        )
    if not text or "\0" in text or (interpreter and interpreter not in SHELLS):
        return
    if text.startswith(BOM):
        fix = Fix.replacing(Span(0, 1), "", "Remove the byte order mark")
        cause = "The script starts with a byte order mark, which breaks its first line"
        yield Fault(FILE_START, cause, "Save it as UTF-8 without one.", fix=fix)
    shebang = re.compile(_SHEBANG).match(text, int(text.startswith(BOM)))
    if "\r\n" in text and _fails_with_crlf(script, interpreter, shebang, disk):
        fix = Fix("Change the line ends to LF", (Edit(Span(0, len(text)), text.replace("\r\n", "\n")),))
        first = text.index("\r\n")
        span = Span(text.rfind("\n", 0, first) + 1, first)
        cause = "The script has CRLF line ends, which break it on Linux and macOS"
        yield Fault(span, cause, "Save it with LF, and give it `eol=lf` in `.gitattributes`.", fix=fix)
    if not interpreter:
        fault = _in_shebang(shebang, is_shared=is_shared) if shebang else _without_shebang(script)
        if fault:
            yield fault


def _fails_with_crlf(script: Document, interpreter: str, shebang: re.Match[str] | None, disk: Disk) -> bool:
    # Git for Windows adds them to its own checkout, and its shell accepts them.
    if os.name == "nt" and disk.git.has_added_crlf(disk.real(script.path)):
        return False
    if interpreter or interpreter_for(script) in SHELLS:
        return True
    # `env -S` takes the carriage return for a space.
    return bool(
        shebang and script.text.startswith("\r", shebang.end()) and not shebang["rest"].startswith("-S")
    )


def _in_shebang(shebang: re.Match[str], *, is_shared: bool) -> Fault | None:
    program, rest = shebang["program"], shebang["rest"].strip()
    name = re.sub(r".*[/\\]|\.exe$", "", program)
    command = rest if name == "env" else f"{name} {rest}".strip()
    if "/" not in program:
        cause = f"A shebang needs a whole path, and {code(program)} is not one"
    elif is_shared and not re.fullmatch(_USUAL_PROGRAM, program):
        cause = f"Many machines have no {code(program)}"
    elif name == "env" and " " in rest and not rest.startswith("-"):
        cause = f"Linux takes {code(rest)} for the name of one program"
    else:
        return None
    meant = f"#!/usr/bin/env {'-S ' if ' ' in command and not command.startswith('-') else ''}{command}"
    span = Span(*shebang.span())
    return Fault(span, cause, f"Write {code(meant)}.", fix=Fix.changing(span, meant))


def _without_shebang(script: Document) -> Fault | None:
    """The shell then runs the file itself, which is right for a shell script."""
    text, suffix = script.text, script.path.rpartition(".")[2]
    if suffix not in _INTERPRETERS and suffix not in ("ts", "mts"):
        return None
    start = int(text.startswith(BOM))
    if late := re.compile(r"(?m)^[ \t]*#!/[^\r\n]*").search(text, start, 1000):
        cause = "The shebang is not at the very start, which makes the script run as shell commands"
        is_blank = not text[start : late.start()].strip()
        fix = Fix.replacing(Span(start, text.index("#!", late.start())), "", "Move the shebang to the start")
        return Fault(Span(*late.span()), cause, "Move it there.", fix=fix if is_blank else None)
    cause = "The script is run directly and has no shebang, which makes it run as shell commands"
    if suffix not in _INTERPRETERS:
        return Fault(FILE_START, cause, "Add one, or name the interpreter in the command.")
    line = f"#!/usr/bin/env {_INTERPRETERS[suffix]}"
    fix = Fix.replacing(Span(start, start), line + line_ending(text), f"Add {code(line)}")
    return Fault(FILE_START, cause, f"Start it with {code(line)}.", fix=fix)
