"""Renames a skill: its name, its folder, and the mentions of both."""

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.paths import home_folder, is_link, is_within, name_of, parent
from skill_lsp.ide.mentions import Directory, paths_through, spellings
from skill_lsp.ide.occurrences import of_skills, words_for
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.rename.result import Move, Renaming
from skill_lsp.ide.view import SkillView, own_folder
from skill_lsp.resolver.scaffold import folder_name_flaw
from skill_lsp.resolver.workspace import Assignment
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.loading.constraints import text_problems
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.edits import Edit, apply_edits
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.wording import code


def rename_skill(view: SkillView, new: str, *, can_move: bool) -> Renaming:
    for problem in text_problems(STANDARD.schema.properties["name"], "The name", new, FILE_START):
        raise Refusal(f"{problem.fault.cause}. {problem.fault.remedy}")
    wanted_move = _move_for(view, new)
    move = wanted_move if can_move else None
    if move:
        _require_free_move(view, move)
    name_edits = _name_edits(view, new)
    if not name_edits and not move:
        raise Refusal("The skill takes its name from its path, which this editor cannot rename.")
    renamed = Document(view.document.path, apply_edits(view.document.text, name_edits))
    new_spellings = _new_spellings(view, renamed, new, move)
    edits = {view.document: name_edits}
    for other in view.files_containing(words_for(view, view.file.real)):
        found = edits.setdefault(other.document, [])
        found += _mention_edits(other, view.file.real, new_spellings)
        if move:
            ends = {edit.span.end for edit in found}
            found += [edit for edit in _path_edits(other, move) if edit.span.end not in ends]
    edits = {document: found for document, found in edits.items() if found}
    for document in edits:
        if not view.snapshot.disk.may_write(document.path):
            raise Refusal(f"`{document.path}` would change, and it is behind a link that leaves the project.")
    return Renaming(edits, move, skipped_move=None if can_move else wanted_move)


def _mention_edits(view: SkillView, real: str, new_spellings: dict[str, str]) -> list[Edit]:
    text = view.document.text
    return [
        Edit(one.span, new_spellings[one.span.of(text)])
        for one in of_skills(view, real)
        if not one.is_declaration and one.span.of(text) in new_spellings
    ]


def _path_edits(view: SkillView, move: Move) -> list[Edit]:
    folders = [parent(view.document.path), *(one.skill_set.env.project for one in view.assignments)]
    spans = paths_through(view.document, move.old, folders, home_folder())
    return [Edit(span, name_of(move.new)) for span in spans]


def _move_for(view: SkillView, new: str) -> Move | None:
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
    """The new form of each of the skill's commands and names, in all of its targets."""
    spellings_after: dict[str, str] = {}
    for assignment, directory in zip(view.assignments, view.directories, strict=True):
        _require_free_name(directory, view.file.real, new)
        moved = assignment._replace(candidate=_moved(assignment, move)) if move else assignment
        entry = view.snapshot.checker.cross_checks[assignment.skill_set].entry_if(
            moved.candidate, assignment.skill_set.load(moved.candidate, document).summary()
        )
        if clash := next((problem for problem in entry.problems if problem.effect != "harmless"), None):
            raise Refusal(f"{clash.fault.cause} in {assignment.target.title}. Choose another name.")
        if (before := directory.entries.get(view.file.real)) and entry.status != "rejected":
            spellings_after |= _paired(before, entry, directory.sigils)
    return spellings_after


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
    """Each old spelling with its new one: of the same form if that still works, or else the command."""
    valid, pairs = spellings(after, sigils), {}
    for spelling in spellings(before, sigils):
        names = [(before.name, after.name), (before.candidate.default_name, after.candidate.default_name)]
        forms = [spelling.removesuffix(old) + new for old, new in names if spelling.endswith(old)]
        pairs[spelling] = next((form for form in [*forms, spelling] if form in valid), valid[0])
    return pairs
