"""Renames an argument: its declaration, its label in `argument-hint`, and its uses in the body."""

import re

from skill_lsp.ide.occurrences import Occurrence, declared_arguments, of_arguments
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.rename.result import Renaming
from skill_lsp.ide.view import SkillView
from skill_lsp.lint.analyses.argument_typos import ALL_ARGUMENTS
from skill_lsp.text.edits import Edit, apply_edits
from skill_lsp.text.wording import code


def rename_argument(view: SkillView, chosen: Occurrence, new: str) -> Renaming:
    old = chosen.key
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", new) or new.startswith(ALL_ARGUMENTS):
        raise Refusal(f"{code(new)} cannot name an argument. Use a letter, then letters, digits and `_`.")
    if new != old and any(item.text == new for item in declared_arguments(view)):
        raise Refusal(f"There is already an argument called {code(new)}.")
    places = [one for one in of_arguments(view) if one.kind == "argument" and one.key == old]
    edits = [Edit(one.span, new) for one in places if one.is_certain or one == chosen]
    doubtful = [Edit(one.span, new) for one in places if not one.is_certain and one != chosen]
    after = view.with_text(apply_edits(view.document.text, edits))
    names = [new if item.text == old else item.text for item in declared_arguments(view)]
    if _uses(after, new) > _uses(view, old):
        raise Refusal(f"The body already has {code('$' + new)}, which would become this argument.")
    if _uses(after, new) < _uses(view, old) or names != [item.text for item in declared_arguments(after)]:
        raise Refusal(f"YAML or the agent would not read {code(new)} as this name. Choose another.")
    return Renaming({view.document: edits}, {view.document: doubtful} if doubtful else {})


def _uses(view: SkillView, name: str) -> int:
    return sum(token.kind == "named" and token.key == name for token, _ in view.tokens)
