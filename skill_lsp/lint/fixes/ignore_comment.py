"""The editor's action that silences one finding."""

import re

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.json.reader import WITH_COMMENTS, json_in
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.entries import entry_at
from skill_lsp.lint.analyses.intent import code_at
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.registry import RULES
from skill_lsp.lint.suppression import has_markdown
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.lines import BOM, line_around, line_ending

# What starts a comment, by the file's extension.
_MARKERS = {
    **dict.fromkeys(("yaml", "yml", "toml", "py", "sh", "bash", "zsh", "rb", "ps1"), "#"),
    **dict.fromkeys(("js", "mjs", "cjs", "ts", "jsonc"), "//"),
}


def suppressing_fix(document: Document, finding: Finding) -> Fix | None:
    """The edit that puts a comment where it silences the finding and changes nothing else."""
    if RULES[finding.rule].reports is FaultKind.UNUSED_SUPPRESSION:
        return None
    if document.path.endswith(".json") and not finding.is_in_other_file:
        edit = _in_manifest(document, finding)
    else:
        edit = _in_markdown(document, finding) if has_markdown(document) else _in_script(document, finding)
    return edit and Fix(f"Ignore {finding.rule} here", (edit,))


def _in_manifest(document: Document, finding: Finding) -> Edit | None:
    """In the marketplace's entry, or else at the top. Elsewhere an agent may refuse a key that it lacks."""
    reader = json_in(document)
    if reader.header is None or reader.faults(WITH_COMMENTS):
        return None
    header = reader.header
    entries = header.entries["plugins"][1].children if "plugins" in header.entries else []
    holder = next((node for node in entries if header.span(node).holds(finding.span.start)), header.root)
    if holder.kind != "map" or not holder.children or "$comment" in header.entries_of(holder):
        return None
    start = holder.children[0].start
    space = document.text[len(document.text[:start].rstrip()) : start] or " "
    return Edit(Span(start, start), f'"$comment": "skill-lsp: ignore[{finding.rule}]",{space}')


def _in_script(document: Document, finding: Finding) -> Edit | None:
    """For the whole file, since a line of a script may be inside a string or continue the one above."""
    text, marker = document.text, _MARKERS.get(document.path.rpartition(".")[2].lower())
    if marker is None:
        return None
    return _as_last_line(text, f"{marker} skill-lsp: ignore-file[{finding.rule}]")


def _as_last_line(text: str, comment: str) -> Edit:
    newline = line_ending(text)
    line = comment + newline
    return Edit(Span(len(text), len(text)), line if text.endswith("\n") else newline + line)


def _in_markdown(document: Document, finding: Finding) -> Edit:
    text, newline = document.text, line_ending(document.text)
    split, offset = document.split(OWN_LINES), finding.span.start
    directive = f"skill-lsp: ignore[{finding.rule}]"
    if split is None and (offset <= 1 or text.lstrip(BOM + " \r\n").startswith("---")):
        edit = _as_last_line(text, f"<!-- skill-lsp: ignore-file[{finding.rule}] -->")
    elif split and not split.header.holds(offset) and offset < split.body_start:
        edit = Edit(
            Span(split.header.start, split.header.start), f"# skill-lsp: ignore-file[{finding.rule}]{newline}"
        )
    elif split and offset < split.body_start:
        # Above the top-level key, since inside a value that spans lines a comment would be text.
        start = line_around(text, offset).start
        while start > split.header.start and not re.match(
            r"""[\w"'][^\n]*?:""", line_around(text, start).of(text)
        ):
            start = line_around(text, start - 1).start
        # In broken YAML, a line may belong to no key.
        if not entry_at(text, start).holds(offset):
            directive = directive.replace("ignore", "ignore-file", 1)
        edit = Edit(Span(start, start), f"# {directive}{newline}")
    elif (region := code_at(document, offset)) and region.is_block:
        line = line_around(text, region.span.start)
        indent = re.sub(r"[^>\t]", " ", text[line.start : region.span.start])
        edit = Edit(Span(line.start, line.start), f"{indent}<!-- {directive} -->{newline}")
    else:
        end = line_around(text, offset).end
        edit = Edit(Span(end, end), f" <!-- {directive} -->")
    return edit
