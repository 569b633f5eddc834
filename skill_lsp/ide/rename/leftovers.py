"""Tells the user which files will still hold a skill's old name."""

import re

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import any_of
from skill_lsp.files.paths import is_within, shown
from skill_lsp.ide.rename.result import Move, Renaming
from skill_lsp.resolver.references.search import MAX_PROJECT_FILES, ReferenceSearch
from skill_lsp.text.edits import apply_edits
from skill_lsp.text.wording import code, counted, series

_MAX_FILES_NAMED = 10


def leftover_notes(
    search: ReferenceSearch, documents: list[Document], renaming: Renaming, new: str, project: str
) -> list[str]:
    """Files with a doubtful edit come first. They count, since the user may not accept it."""
    pattern = re.compile(rf"(?<![\w-])(?:{any_of(search.words - {new})})(?![\w-])")
    edits = {document.path: own for document, own in renaming.edits.items()}
    doubtful = {document.path for document in renaming.doubtful_edits}
    left = {
        document.path: found[0]
        for document in documents
        if (found := pattern.search(apply_edits(document.text, edits.get(document.path, ()))))
    }
    notes = []
    if left:
        paths = sorted(left, key=lambda path: (path not in doubtful, path))
        names = [f"`{shown(_after(renaming.move, path), project)}`" for path in paths[:_MAX_FILES_NAMED]]
        if len(paths) > len(names):
            names.append(counted(len(paths) - len(names), "more file"))
        notes.append(f"{code(left[paths[0]])} is still in {series(names)}. Check whether the skill is meant.")
    if search.is_cut_short:
        notes.append(f"Besides the skills, only {MAX_PROJECT_FILES:,} of the project's files were searched.")
    return notes


def _after(move: Move | None, path: str) -> str:
    return move.new + path[len(move.old) :] if move and is_within(path, move.old) else path
