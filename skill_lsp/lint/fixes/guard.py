"""What a fix must not do. A rule only proposes its fix, and these checks judge the result.

No fix leaves a new error or collision. After a safe one, every target that loaded the skill with its fields,
chosen or not, still does, and reads the same values and body; and no line that looks like a field has become
part of a value. A target may gain what it had to drop: a header that it could not read, or a mistyped value.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.diagnose import diagnose
from skill_lsp.document.yaml.header import Header
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixes.draft import Draft, Location
from skill_lsp.resolver.load import load
from skill_lsp.targets.loading.decode import KeyPath
from skill_lsp.targets.registry import TARGETS, field_readers
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import BOM


def leaves_new_fault(before: Draft, after: Draft) -> bool:
    """Whether the fixes since the base cost a target the skill, or trade one fault for another."""
    earlier = before.summaries
    for assignment, summary in after.summaries.items():
        if summary.rejection and assignment in earlier and not earlier[assignment].rejection:
            return True
    readers = {assignment.target.id for assignment, summary in earlier.items() if summary.fields}
    for finding in after.report.findings:
        # A key that has been corrected for one agent is rightly ignored by the others.
        if finding.rule == "ignored-field" or (finding.severity == "info" and not finding.fix):
            continue
        location = after.locate(finding)
        if not (targets := _newly_affected(before, finding, location)):
            continue
        # A corrected placeholder is rightly plain text to the others, unless it was not before.
        if finding.rule == "unexpanded-placeholder" and not _was_expanded(before, location, targets):
            continue
        # What the whole file lacks is reported on its first line, and is not about that line.
        is_in_fix = (finding.line > 1 or finding.is_in_other_file) and any(
            map(location.touches, after.edited)
        )
        # To a target that could not read the header, a fault in other text was there all along.
        was_read = not readers.isdisjoint(targets)
        is_serious = finding.severity == "error" or finding.rule == "duplicate-key"
        if (is_in_fix or was_read) if is_serious else (is_in_fix and was_read):
            return True
    return False


def _newly_affected(before: Draft, finding: Finding, location: Location) -> set[str]:
    """The finding's targets that did not have it, or not as an error."""
    earlier = [verdict for other in before.findings_at(location, finding.rule) for verdict in other.verdicts]
    as_error = {verdict.target for verdict in earlier if verdict.severity == "error"}
    at_all = {verdict.target for verdict in earlier}
    return {
        verdict.target
        for verdict in finding.verdicts
        if verdict.target not in (as_error if verdict.severity == "error" else at_all)
    }


def _was_expanded(before: Draft, location: Location, targets: set[str]) -> bool:
    skills = (
        assignment.skill_set.load(assignment.candidate, before.document)
        for assignment in before.summaries
        if assignment.target.id in targets
    )
    return any(token.span.touches(location.span) for skill in skills for token in skill.tokens)


def keeps_meaning(before: Draft, after: Draft) -> bool:
    known, key = before.trials.meanings, (before.steps, after.steps)
    if key not in known:
        with before.forgetting_faults():
            known[key] = _keeps_meaning(before, after)
    return known[key]


def _keeps_meaning(before: Draft, after: Draft) -> bool:
    for real, new in after.documents.items():
        old = before.documents[real]
        if old.text != new.text:
            header = _yaml_in(after, real)
            if header and _swallows_field(old, new, header):
                return False
    return not before.file.assignments or all(_reads_the_same(*pair) for pair in _loads(before, after))


def _yaml_in(draft: Draft, real: str) -> Header | None:
    """A file's YAML as its author meant it, even where only a lenient target finds the fences."""
    document = draft.documents[real]
    if real == draft.file.real:
        splits = map(
            document.split, [OWN_LINES, *(assignment.target.parsing.fences for assignment in draft.summaries)]
        )
        span = next((split.header for split in splits if split), None)
    elif document.path.endswith((".yaml", ".yml")):
        span = Span(int(document.text.startswith(BOM)), len(document.text))
    else:
        return None
    return span and diagnose(document.yaml, document.excerpt(span)).header


def _swallows_field(old: Document, new: Document, header: Header) -> bool:
    """Whether a value that has been edited goes on over a line that looks like a field."""
    values = (header.span(node).of(new.text) for node in header.nodes if node.kind == "scalar")
    edited = (value for value in values if "\n" in value and value not in old.text)
    return any(_looks_like_field(line) for value in edited for line in value.split("\n")[1:])


def _looks_like_field(line: str) -> bool:
    """A sentence may open with `Note:`, but hardly with `note:`, `Model:` or `allowed-tools`."""
    match = re.match(r"""[\s"']*([A-Za-z][\w-]*)["']?[ \t]*(:(?!//)|[：=]|)""", line)
    if match is None:
        return False
    word, name = match[1], match[1].lower().replace("_", "-")
    fields = [reader.schema.properties[name] for reader in field_readers().get(name, ())]
    if any(not field.is_inert for field in fields) and (match[2] or "-" in name):
        return True
    return match[2] == ":" and (word[0].islower() or "-" in name)


def _loads(before: Draft, after: Draft) -> Iterator[tuple[Skill, Skill]]:
    """The skill before and after, for each target that loaded it with its header."""
    assignments = before.file.assignments
    chosen = {assignment.target for assignment in assignments}
    views = [
        (assignment.target, assignment.candidate, assignment.skill_set.env) for assignment in assignments
    ]
    loose, env = assignments[0].candidate.as_loose(), assignments[0].skill_set.env
    views += [(target, loose, env) for target in TARGETS.values() if target not in chosen]
    for target, candidate, env in views:
        old = load(target, candidate, before.document, env, before.package)
        if old.header is not None and not old.rejection:
            yield old, load(target, candidate, after.document, env, after.package)


def _reads_the_same(old: Skill, new: Skill) -> bool:
    return not new.rejection and old.body_text == new.body_text and _is_kept(old, old.fields, new.fields, ())


def _is_kept(skill: Skill, old: object, new: object, path: KeyPath) -> bool:
    """Whether nothing is lost from a value that `skill` had at this path."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_kept(skill, old[key], new[key], (*path, key)) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        # An item that was dropped may be back among the others.
        rest = iter(new)
        return all(
            any(_is_kept(skill, item, other, (*path, i)) for other in rest) for i, item in enumerate(old)
        )
    if isinstance(old, str) and isinstance(new, str) and _unfolded(old) == _unfolded(new):
        return True
    return repr(old) == repr(new) or _is_label_as_written(skill, new, path)


def _unfolded(text: str) -> str:
    """Agents that repair a value differ on whether its lines are joined."""
    return " ".join(line.strip() for line in text.splitlines() if line.strip())


def _is_label_as_written(skill: Skill, new: object, path: KeyPath) -> bool:
    """In a field that no agent acts on, quotes around `1.10` or `[file]` only keep it as it is written."""
    pair = skill.header and skill.header.find(path)
    if not (skill.header and pair and skill.target.schema.properties[str(path[0])].is_inert):
        return False
    return new == skill.header.span(pair[1]).of(skill.document.text)
