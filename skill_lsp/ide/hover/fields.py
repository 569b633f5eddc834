"""Hovers on the name and the description."""

from skill_lsp.ide.hover.grouping import grouped
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.outcomes import wording_of
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import listing_line
from skill_lsp.resolver.results import TargetResult, loads_skills
from skill_lsp.text.units import UNIT_NAMES, measure
from skill_lsp.text.wording import code, counted

_CAVEATS_SHOWN = 3


def explain_name(markup: Markup, view: SkillView) -> None:
    markup.items(grouped(view.chosen, _outcome))
    markup.say("Checked for:")
    reasons = {assignment.target: assignment.why for assignment in view.assignments}
    markup.items(grouped(view.chosen, lambda one: reasons[one.target]))
    reading = [one for one in view.rest if one.is_installed or not loads_skills(one.target)]
    sections = {
        "Also judged by, since anyone may install it:": view.judging,
        "Other targets, where it is now:": reading,
        "If it were installed for another agent:": [one for one in view.rest if one not in reading],
    }
    for heading, results in sections.items():
        if results:
            markup.say(heading)
            markup.items(grouped(results, _outcome))


def _outcome(one: TargetResult) -> str:
    label = wording_of(one).label.lower()
    if one.outcome in ("loads", "would-load"):
        label = f"{code(one.command)}, {label}" if one.command else f"{label}, with no command"
    return ". ".join([label, *one.caveats[:_CAVEATS_SHOWN]]) + "."


def explain_description(markup: Markup, view: SkillView) -> None:
    header = view.document.frontmatter
    pair = header and header.entries.get("description")
    written = pair[1].text if pair else ""

    def size(one: TargetResult) -> str | None:
        field = one.target.schema.properties.get("description")
        if field is None or field.limit is None:
            return (
                f"{counted(len(written), 'character')}, with no limit to load" if one in view.chosen else None
            )
        used = measure(written.strip() if field.cleaning else written, field.unit)
        excess = f", which is {used - field.limit:,} too many" if used > field.limit else ""
        return f"{used:,} of {field.limit:,} {UNIT_NAMES[field.unit]}{excess}"

    markup.items(grouped([*view.chosen, *view.others], size))
    for who, line in grouped(view.chosen, listing_line):
        markup.say("the model chooses the skill by this line", title=who)
        markup.verbatim(line)
    markup.items(
        grouped(view.chosen, lambda one: None if listing_line(one) else "not in the model's listing")
    )
