"""Hovers on the name, the description and a glob."""

from collections.abc import Callable
from itertools import islice

from skill_lsp.files.globs import glob_flaw, usable_globs
from skill_lsp.ide.hover.project_files import files_of
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView, grouped
from skill_lsp.resolver.preview import TargetResult, listing_line
from skill_lsp.text.edits import Span
from skill_lsp.text.units import UNIT_NAMES, measure
from skill_lsp.text.wording import code, counted

_FILES_SEARCHED = 10_000
_FILES_SHOWN = 15
_CAVEATS_SHOWN = 3
_STATES = {"rejected": "not loaded", "shadowed": "shadowed", "disabled": "disabled"}


def explain_name(markup: Markup, view: SkillView) -> None:
    markup.items(grouped(view.chosen, _outcome))
    markup.say("Checked for:")
    markup.items(grouped(view.chosen, lambda one: one.assignment.why))
    if view.others:
        markup.say("If it were installed for another agent:")
        markup.items(grouped(view.others, _outcome))


def _outcome(one: TargetResult) -> str:
    entry = one.entry
    if entry.status != "active":
        return f"{_STATES[entry.status]}. {entry.reason}."
    call = code(one.command) if one.command else f"loads as {code(entry.name)}, with no command"
    return ". ".join([call, *one.caveats[:_CAVEATS_SHOWN]]) + "."


def explain_description(markup: Markup, view: SkillView) -> None:
    header = view.document.frontmatter
    pair = header and header.entries.get("description")
    written = pair[1].text if pair else ""

    def size(one: TargetResult) -> str | None:
        field = one.assignment.target.schema.properties.get("description")
        if field is None or field.limit is None:
            return (
                f"{counted(len(written), 'character')}, with no limit to load" if one in view.chosen else None
            )
        used = measure(written.strip() if field.get("x-clean") else written, field.unit)
        verdict = f", which is {used - field.limit:,} too many" if used > field.limit else ""
        return f"{used:,} of {field.limit:,} {UNIT_NAMES[field.unit]}{verdict}"

    markup.items(grouped([*view.chosen, *view.others], size))
    for who, line in grouped(view.chosen, lambda one: listing_line(one.skill)):
        markup.say("the model chooses the skill by this line", title=who)
        markup.verbatim(line)
    markup.items(
        grouped(view.chosen, lambda one: None if listing_line(one.skill) else "not in the model's listing")
    )


def explain_glob(markup: Markup, view: SkillView, offset: int) -> Span | None:
    for _, skill, _ in view.possible:
        for field_value in (
            field_value for field_value in skill.field_values if field_value.field.get("x-syntax") == "globs"
        ):
            for pattern, span in skill.items_in(field_value.field, field_value.node):
                if span.holds(offset):
                    _list_matches(markup, view, pattern, skill.target.paths_matcher([pattern]))
                    return span
    return None


def _list_matches(markup: Markup, view: SkillView, pattern: str, matches: Callable[[str], bool]) -> None:
    if flaw := glob_flaw(pattern):
        return markup.say(f"{code(pattern)} {flaw}, so it matches nothing.")
    if not usable_globs([pattern]):
        return markup.say(f"{code(pattern)} is too large to try here.")
    files = list(islice(files_of(view.file.context.project, view.snapshot.disk), _FILES_SEARCHED))
    found = list(filter(matches, files))
    among = f"among the project's first {len(files):,}" if len(files) == _FILES_SEARCHED else "in the project"
    markup.say(f"{code(pattern)} matches {counted(len(found), 'file') if found else 'no file'} {among}.")
    return (
        markup.verbatim("\n".join(found[:_FILES_SHOWN] + ["…"] * (len(found) > _FILES_SHOWN)))
        if found
        else None
    )
