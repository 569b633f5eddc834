"""Hovers on the name and the description."""

from skill_lsp.ide.hover.grouping import grouped
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import TargetResult, listing_line
from skill_lsp.text.units import UNIT_NAMES, measure
from skill_lsp.text.wording import code, counted

_CAVEATS_SHOWN = 3
_STATES = {"rejected": "not loaded", "shadowed": "shadowed", "disabled": "disabled"}


def explain_name(markup: Markup, view: SkillView) -> None:
    markup.items(grouped(view.chosen, _outcome))
    markup.say("Checked for:")
    markup.items(grouped(view.chosen, lambda one: one.assignment.why))
    judges = [assignment.target for assignment in view.also_judging]
    if judging := [one for one in view.others if one.assignment.target in judges]:
        markup.say("Also judged by, since anyone may install it:")
        markup.items(grouped(judging, _outcome))
    if rest := [one for one in view.others if one.assignment.target not in judges]:
        markup.say("If it were installed for another agent:")
        markup.items(grouped(rest, _outcome))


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
        used = measure(written.strip() if field.cleaning else written, field.unit)
        excess = f", which is {used - field.limit:,} too many" if used > field.limit else ""
        return f"{used:,} of {field.limit:,} {UNIT_NAMES[field.unit]}{excess}"

    markup.items(grouped([*view.chosen, *view.others], size))
    for who, line in grouped(view.chosen, lambda one: listing_line(one.skill)):
        markup.say("the model chooses the skill by this line", title=who)
        markup.verbatim(line)
    markup.items(
        grouped(view.chosen, lambda one: None if listing_line(one.skill) else "not in the model's listing")
    )
