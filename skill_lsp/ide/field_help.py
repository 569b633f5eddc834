"""What the targets' schemas say of a key, for hover and completion."""

from collections.abc import Sequence

import yaml

from skill_lsp.document.outline import Path
from skill_lsp.ide.markup import Markup
from skill_lsp.targets.registry import TARGETS, program_titles
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target
from skill_lsp.text.wording import series


def fields_at(targets: list[Target], path: Path) -> list[Field]:
    """In the order of the targets."""
    return [field for target in targets if (field := target.schema.at(path)) and field.is_honoured]


def honouring(path: Path) -> list[Target]:
    return [
        target
        for target in TARGETS.values()
        if all(fields_at([target], path[:depth]) for depth in range(1, len(path) + 1))
    ]


def as_yaml(value: object) -> str:
    return yaml.dump(value, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=1000)


def explain_key(markup: Markup, chosen: list[Target], path: Path, likely: Sequence[Target] = ()) -> None:
    """`likely` has the targets that the value seems to be written for, which count after the chosen ones."""
    readers = honouring(path)
    fields = fields_at([target for target in (*chosen, *likely, *readers) if target in readers], path)
    field = next((field for field in fields if field.help), None)
    if field is None:
        return
    markup.say(field.help, title=str(path[-1]))
    if examples := field.examples:
        markup.say("Example:")
        markup.verbatim(as_yaml({path[-1]: examples[0]}), "yaml")
    others = program_titles(target for target in chosen if target not in readers)
    ignoring = f" Not by {series(others, 'or')}." if others else ""
    markup.say(f"Honoured by {series(target.title for target in readers)}.{ignoring}")
