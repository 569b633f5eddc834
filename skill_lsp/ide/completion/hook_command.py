"""Completion in a hook's command, which has other variables than the body does."""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import shown
from skill_lsp.ide.completion.offers import Offer, files_after_variable, placeholder_at
from skill_lsp.ide.view import SkillView
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span

# A file's name that needs no quotes, either in YAML or in a shell.
_PLAIN_NAME = r"[\w.+-]+/?"


def command_offers(view: SkillView, target: Target, typed: Span, *, is_asked: bool) -> Iterator[Offer]:
    """The variables that stand for a folder, and the files in it."""
    text = view.document.text
    folders = next((target.hooks.folders(one.skill) for one in view.possible if one.target is target), {})
    if path := re.search(r"""\$\{?(\w+)\}?"?/([^\s"']*)\Z""", typed.of(text)):
        files = files_after_variable(view, folders.get(path[1]), path[2], typed.end, is_asked=is_asked)
        yield from (offer for offer in files if re.fullmatch(_PLAIN_NAME, offer.label))
    elif variable := re.search(r"\$\{?\w*\Z", typed.of(text)):
        span = placeholder_at(text, typed.end, variable[0])
        for name in filter(None, folders):
            where = shown(folders[name], view.file.context.project)
            yield Offer(f"${{{name}}}", "placeholder", span, detail=where)
