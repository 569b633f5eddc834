"""What the text between a permission rule's brackets matches."""

import re


def split_rule(rule: str) -> tuple[str, str]:
    """The tool, which is empty in a malformed rule, and the specifier, which is empty for the whole tool."""
    match = re.fullmatch(r"(?s)(\w+)(?:\((.*)\))?", rule.strip())
    if match is None:
        return "", ""
    specifier = re.sub(r"\\([()\\])", r"\1", match[2] or "")
    return match[1], "" if specifier == "*" else specifier


def covers_specifier(rule: str, other: str) -> bool:
    """Whether a rule matches all that another rule for its tool does. The other's wildcards count as text."""
    (tool, wide), (other_tool, narrow) = split_rule(rule), split_rule(other)
    if tool != other_tool or not wide or not narrow:
        return False
    if tool in ("Bash", "PowerShell"):
        return matches_command(wide, re.sub(r":\*\Z", " *", narrow))
    # In a path, only `**` goes past a slash.
    if wide.endswith("**") and "*" not in wide[:-2]:
        return narrow.startswith(wide[:-2]) and ".." not in narrow
    is_level = wide.count("/") == narrow.count("/") and "**" not in narrow
    return is_level and "*" in wide and has_in_order(narrow, wide.split("*"))


def matches_command(specifier: str, command: str) -> bool:
    if "*" not in specifier:
        return specifier == command
    specifier, command = single_spaced(specifier), single_spaced(command)
    pieces = [f"{specifier[:-2]} ", ""] if specifier.endswith(":*") else specifier.split("*")
    # A final ` *` is optional, if it is the only wildcard.
    end = " " if len(pieces) == 2 and pieces[0].endswith(" ") and not pieces[1] else ""
    return any(has_in_order(text + end, pieces) for text in (command, command.removeprefix("xargs ")))


def has_in_order(text: str, pieces: list[str]) -> bool:
    first, *middle, last = pieces
    done = len(first)
    for piece in middle:
        if (found := text.find(piece, done)) < 0:
            return False
        done = found + len(piece)
    return text.startswith(first) and text[done:].endswith(last)


def single_spaced(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text).strip()
