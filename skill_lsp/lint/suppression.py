"""Comments that silence findings: `# skill-lsp: ignore[rule]` and `<!-- skill-lsp: ignore[rule] -->`."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.markdown.parser import code_regions
from skill_lsp.document.search import present
from skill_lsp.document.source import Document
from skill_lsp.lint.active_rules import is_on
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.rules import RULE_IDS, explain_unknown_rule
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Problem
from skill_lsp.text.limits import MAX_SUPPRESSIONS_PER_FILE
from skill_lsp.text.lines import BOM, line_around, line_ending

_MARKER = "skill-lsp:"
_COMMENT = (
    r"(?:#|<!--)[ \t]*skill-lsp:[ \t]*ignore(?P<file>-file)?(?![\w-])(?:\[(?P<rules>[^\]\n]{0,1000})\])?"
)
_UNUSED = "unused-suppression"
# These warn of risky content, or that content went unchecked, so a comment must name them.
_NEED_NAMING = frozenset(
    "accidental-shell committed-secret credential-upload hidden-characters limit-exceeded "
    "link-leaves-project piped-download refused-content".split()
)


class Suppression(NamedTuple):
    span: Span
    # Empty for every rule that need not be named.
    rules: tuple[str, ...]
    # The text in which findings are silenced, or None for the whole skill.
    reach: Span | None

    def silences(self, finding: Finding) -> bool:
        is_covered = finding.rule in self.rules if self.rules else finding.rule not in _NEED_NAMING
        return is_covered and self.reaches(finding)

    def reaches(self, finding: Finding) -> bool:
        return self.reach is None or (self.reach.holds(finding.span.start) and not finding.is_in_companion)


def find_suppressions(document: Document) -> list[Suppression]:
    text = document.text
    if not present(document, (_MARKER,)):
        return []
    suppressions = []
    regions = document.derived(code_regions)
    for match in islice(re.finditer(_COMMENT, text), MAX_SUPPRESSIONS_PER_FILE):
        in_header = match.start() < document.body.start
        if in_header != match[0].startswith("#") or regions.at(match.start()):
            continue
        line = line_around(text, match.start())
        if match["file"]:
            reach = None
        elif text[line.start : match.start()].strip():
            reach = line
        else:
            following = re.compile(r"(?:\s*(?:#|<!--)[ \t]*skill-lsp:.*){0,20}\s*").match(text, line.start)
            assert following is not None
            reach = _entry_at(text, following.end()) if in_header else _block_at(document, following.end())
        rules = tuple(re.findall(r"[^\s,]+", match["rules"] or ""))
        suppressions.append(Suppression(Span(*match.span()), rules, reach))
    return suppressions


def _entry_at(text: str, offset: int) -> Span:
    """A line of frontmatter, with the lines that belong to it."""
    line = line_around(text, offset)
    indent = offset - line.start
    rest = re.compile(rf"(?:\s*?\n {{{indent}}}(?: |- ).*)*").match(text, line.end)
    return Span(line.start, rest.end() if rest else line.end)


def _block_at(document: Document, offset: int) -> Span:
    """A line of the body, or the whole of the code block that it opens."""
    line, region = line_around(document.text, offset), document.derived(code_regions).at(offset)
    return Span(line.start, max(line.end, region.span.end if region else 0))


def unused(
    suppressions: list[Suppression], findings: list[Finding], levels: Mapping[str, str]
) -> Iterator[Problem]:
    for suppression in suppressions:
        used = {finding.rule for finding in findings if suppression.silences(finding)}
        if not suppression.rules and not used:
            risky = next((finding.rule for finding in findings if suppression.reaches(finding)), None)
            remedy = f"To silence `{risky}`, name it in square brackets." if risky else "Remove it."
            yield _unused(suppression, "This comment silences nothing", remedy)
        for rule in suppression.rules:
            if rule not in RULE_IDS:
                yield _unused(suppression, *explain_unknown_rule(rule))
            elif rule not in used and is_on(rule, levels):
                yield _unused(suppression, f"There is no `{rule}` here to silence", "Remove it.")


def _unused(suppression: Suppression, cause: str, remedy: str) -> Problem:
    return Problem(_UNUSED, "alters", suppression.span, cause, remedy=remedy, unnecessary=True)


def suppressing_fix(document: Document, finding: Finding) -> Fix | None:
    """The edit that puts a comment where it silences the finding and changes nothing else."""
    if finding.rule == _UNUSED:
        return None
    text, newline = document.text, line_ending(document.text)
    split, offset = document.split(OWN_LINES), finding.span.start
    directive = f"skill-lsp: ignore[{finding.rule}]"
    if split is None and (offset <= 1 or text.lstrip(BOM + " \r\n").startswith("---")):
        comment = f"<!-- skill-lsp: ignore-file[{finding.rule}] -->{newline}"
        edit = Edit(Span(len(text), len(text)), comment if text.endswith("\n") else newline + comment)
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
        if not _entry_at(text, start).holds(offset):
            directive = directive.replace("ignore", "ignore-file", 1)
        edit = Edit(Span(start, start), f"# {directive}{newline}")
    elif (region := document.derived(code_regions).at(offset)) and region.is_block:
        line = line_around(text, region.span.start)
        indent = re.sub(r"[^>\t]", " ", text[line.start : region.span.start])
        edit = Edit(Span(line.start, line.start), f"{indent}<!-- {directive} -->{newline}")
    else:
        end = line_around(text, offset).end
        edit = Edit(Span(end, end), f" <!-- {directive} -->")
    return Fix(f"Ignore {finding.rule} here", (edit,))
