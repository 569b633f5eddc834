"""The edits that rename an argument or a skill, and the reasons to refuse."""

import re
from typing import NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.paths import home_folder, is_link, is_within, name_of, parent
from skill_lsp.ide.mentions import Directory, paths_through, spellings
from skill_lsp.ide.occurrences import declared_arguments, of_arguments, of_skills, words_for
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.view import SkillView, own_folder
from skill_lsp.lint.analyses.argument_names import ALL_ARGUMENTS
from skill_lsp.resolver.scaffold import folder_name_flaw
from skill_lsp.resolver.workspace import Assignment
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.loading.constraints import text_problems
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.edits import Edit, apply_edits
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.wording import code


class Move(NamedTuple):
    old: str
    new: str


class Renaming(NamedTuple):
    edits: dict[Document, list[Edit]]
    # Of the skill's folder, or of a flat file. It follows the edits.
    move: Move | None = None


def rename_argument(view: SkillView, old: str, new: str) -> Renaming:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", new) or new.startswith(ALL_ARGUMENTS):
        raise Refusal(f"{code(new)} cannot name an argument. Use a letter, then letters, digits and `_`.")
    if new != old and any(item.text == new for item in declared_arguments(view)):
        raise Refusal(f"There is already an argument called {code(new)}.")
    edits = [Edit(one.span, new) for one in of_arguments(view) if one.kind == "argument" and one.key == old]
    after = view.with_text(apply_edits(view.document.text, edits))
    names = [new if item.text == old else item.text for item in declared_arguments(view)]
    if _uses(after, new) > _uses(view, old):
        raise Refusal(f"The body already has {code('$' + new)}, which would become this argument.")
    if _uses(after, new) < _uses(view, old) or names != [item.text for item in declared_arguments(after)]:
        raise Refusal(f"YAML or the agent would not read {code(new)} as this name. Choose another.")
    return _checked(Renaming({view.document: edits}))


def rename_skill(view: SkillView, new: str, *, can_move: bool) -> Renaming:
    for problem in text_problems(STANDARD.schema.properties["name"], "The name", new, FILE_START):
        raise Refusal(f"{problem.fault.cause}. {problem.fault.remedy}")
    move = move_for(view, new) if can_move else None
    if move:
        _require_free_move(view, move)
    naming = _name_edits(view, new)
    if not naming and not move:
        raise Refusal("The skill takes its name from its path, which this editor cannot rename.")
    respelt = _new_spellings(
        view, Document(view.document.path, apply_edits(view.document.text, naming)), new, move
    )
    edits = {view.document: naming}
    for holder in view.texts_holding(words_for(view, view.file.real)):
        document = holder.document
        found = [
            Edit(one.span, respelt[one.span.of(document.text)])
            for one in of_skills(holder, view.file.real)
            if not one.is_declaration and one.span.of(document.text) in respelt
        ]
        if move:
            folders = [
                parent(document.path),
                *(assignment.skill_set.env.project for assignment in holder.assignments),
            ]
            spans = paths_through(document, move.old, folders, home_folder())
            ends = {edit.span.end for edit in [*found, *edits.get(document, ())]}
            found += [Edit(span, name_of(move.new)) for span in spans if span.end not in ends]
        edits[document] = edits.get(document, []) + found
    renaming = Renaming({document: found for document, found in edits.items() if found}, move)
    for document in renaming.edits:
        if not view.snapshot.disk.may_write(document.path):
            raise Refusal(f"`{document.path}` would change, and it is behind a link that leaves the project.")
    return _checked(renaming)


def move_for(view: SkillView, new: str) -> Move | None:
    """None if the folder has that name, or is not the skill's own."""
    candidate = view.assignments[0].candidate
    if candidate.is_flat:
        move = Move(candidate.path, f"{candidate.folder}/{new}.{candidate.path.rpartition('.')[2]}")
    elif folder := own_folder(view.file):
        move = Move(folder, f"{parent(folder)}/{new}")
    else:
        return None
    return move if move.old != move.new else None


def _require_free_move(view: SkillView, move: Move) -> None:
    new = name_of(move.new)
    if flaw := folder_name_flaw(new.partition(".")[0]):
        raise Refusal(flaw)
    for name in view.snapshot.disk.names(parent(move.new)) - {name_of(move.old)}:
        # Windows and macOS cannot hold two names that differ only in case.
        if name.lower() == new.lower():
            raise Refusal(f"{code(name)} already exists beside this skill. Choose another name.")
    for path in {view.file.path, *(assignment.candidate.path for assignment in view.assignments)}:
        if not is_within(path, move.old) or is_link(move.old):
            raise Refusal(f"The skill is also reached through a link, as `{path}`. Renaming would break it.")


def _name_edits(view: SkillView, new: str) -> list[Edit]:
    header = view.document.frontmatter
    pair = header and header.entries.get("name")
    if not (header and pair and pair[1].text):
        return []
    if pair[1].is_plain:
        return [Edit(header.span(pair[1]), as_scalar(new))]
    written = header.span_within(pair[1], pair[1].text.strip())
    is_found = written.of(view.document.text) == pair[1].text.strip()
    return [Edit(written, new if is_found else as_scalar(new))]


def _new_spellings(view: SkillView, document: Document, new: str, move: Move | None) -> dict[str, str]:
    """What each way to name the skill becomes, as its targets would have it."""
    respelt: dict[str, str] = {}
    for assignment, directory in zip(view.assignments, view.directories, strict=True):
        _require_free_name(directory, view.file.real, new)
        moved = assignment._replace(candidate=_moved(assignment, move)) if move else assignment
        entry = view.snapshot.checker.cross_checks[assignment.skill_set].arranged(
            moved.candidate, assignment.skill_set.load(moved.candidate, document).summary()
        )
        if clash := next((problem for problem in entry.problems if problem.effect != "harmless"), None):
            raise Refusal(f"{clash.fault.cause} in {assignment.target.title}. Choose another name.")
        if (before := directory.entries.get(view.file.real)) and entry.status != "rejected":
            respelt |= _paired(before, entry, directory.sigils)
    return respelt


def _require_free_name(directory: Directory, real: str, new: str) -> None:
    for other_real, other in directory.entries.items():
        if other_real != real and other.name == new:
            raise Refusal(f"`{other.path}` is already called {code(new)}. Choose another name.")


def _moved(assignment: Assignment, move: Move) -> Candidate:
    candidate = assignment.candidate
    path = move.new + candidate.path[len(move.old) :]
    parts = tuple(path.split("/")[-len(candidate.parts) :])
    # The catalog still knows the skill by where it is now.
    return Candidate.at(path, candidate.root, parts, assignment.skill_set.env.disk)._replace(
        real=candidate.real
    )


def _paired(before: Entry, after: Entry, sigils: set[str]) -> dict[str, str]:
    """A spelling keeps its form if it still can, and else becomes the command."""
    valid, pairs = spellings(after, sigils), {}
    for spelling in spellings(before, sigils):
        names = [(before.name, after.name), (before.candidate.default_name, after.candidate.default_name)]
        forms = [spelling.removesuffix(old) + new for old, new in names if spelling.endswith(old)]
        pairs[spelling] = next((form for form in [*forms, spelling] if form in valid), valid[0])
    return pairs


def _uses(view: SkillView, name: str) -> int:
    return sum(token.kind == "named" and token.key == name for token, _ in view.tokens)


def _checked(renaming: Renaming) -> Renaming:
    for document in renaming.edits:
        if document.undecodable:
            raise Refusal(f"`{document.path}` is not UTF-8, so it cannot be edited safely. Save it as UTF-8.")
    return renaming
