"""Renames a skill: its name, its folder, and the references to both."""

from functools import partial

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.paths import is_link, name_of, parent
from skill_lsp.ide.navigation import reference_search, skill_references
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.rename.leftovers import leftover_notes
from skill_lsp.ide.rename.result import Move, Renaming
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.directory import SIGILS, Directory, all_spellings, short_names
from skill_lsp.resolver.references.reference import SkillReference
from skill_lsp.resolver.references.search import FileReferences, own_path
from skill_lsp.resolver.scaffold import folder_name_flaw
from skill_lsp.resolver.workspace import Assignment
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.loading.constraints import text_problems
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.edits import Edit, Span, apply_edits
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.wording import code


def rename_skill(view: SkillView, new: str, chosen: tuple[str, Span], *, can_move: bool) -> Renaming:
    """`chosen` is the file and the text that the rename was started on, which is therefore certain."""
    problems = text_problems(STANDARD.schema.properties["name"], "The name", new, FILE_START)
    if problem := next(iter(problems), None):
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
    search = reference_search(view)
    certain, doubtful = {view.document: name_edits}, dict[Document, list[Edit]]()
    files = list(skill_references(view, search))
    for found in filter(partial(_may_edit, view), files):
        document = view.document if found.document.path == view.document.path else found.document
        for one in found.references:
            if edit := _edit_for(one, document.text, new_spellings, move):
                is_certain = one.is_certain or (document.path, one.span) == chosen
                (certain if is_certain else doubtful).setdefault(document, []).append(edit)
    certain = {document: edits for document, edits in certain.items() if edits}
    for document in certain:
        if not view.snapshot.disk.may_write(document.path):
            raise Refusal(f"`{document.path}` would change, and it is behind a link that leaves the project.")
    renaming = Renaming(certain, doubtful, move)
    notes = leftover_notes(
        search, [found.document for found in files], renaming, new, view.file.context.project
    )
    if wanted_move and not can_move:
        notes.insert(
            0, f"This editor cannot rename folders. Rename {code(name_of(wanted_move.old))} yourself."
        )
    return renaming._replace(notes=notes)


def _may_edit(view: SkillView, found: FileReferences) -> bool:
    """A skill that must change and cannot stops the rename. Any other such file is left."""
    is_needed = found.owner is not None and any(one.is_certain for one in found.references)
    return is_needed or (view.snapshot.disk.may_write(found.document.path) and not found.document.undecodable)


def _edit_for(
    one: SkillReference, text: str, new_spellings: dict[str, str], move: Move | None
) -> Edit | None:
    old = one.span.of(text)
    new = (name_of(move.new) if move else old) if one.kind == "path" else new_spellings.get(old, old)
    return Edit(one.span, new) if new != old else None


def _move_for(view: SkillView, new: str) -> Move | None:
    """None if the folder has that name, or is not the skill's own."""
    old = own_path(view.file)
    if old is None:
        return None
    is_flat = view.assignments[0].candidate.is_flat
    name = f"{new}.{old.rpartition('.')[2]}" if is_flat else new
    # The editor follows the move only if it is made at the path that the skill was opened with.
    opened = view.document.path if is_flat else parent(view.document.path)
    if view.snapshot.disk.real(opened) == view.snapshot.disk.real(old):
        old = opened
    return Move(old, f"{parent(old)}/{name}") if name != name_of(old) else None


def _require_free_move(view: SkillView, move: Move) -> None:
    new = name_of(move.new)
    if flaw := folder_name_flaw(new.partition(".")[0]):
        raise Refusal(flaw)
    for name in view.snapshot.disk.names(parent(move.new)) - {name_of(move.old)}:
        # Windows and macOS cannot hold two names that differ only in case.
        if name.lower() == new.lower():
            raise Refusal(f"{code(name)} already exists beside this skill. Choose another name.")
    # A link to a folder further up, such as `.claude/skills`, still works afterwards.
    real = view.snapshot.disk.real
    for candidate in (assignment.candidate for assignment in view.assignments):
        own = candidate.path if candidate.is_flat else candidate.folder
        if is_link(own) or is_link(move.old) or real(own) != real(move.old):
            where = candidate.path
            raise Refusal(f"The skill is also reached through a link, as `{where}`. Renaming would break it.")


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
        if before := directory.entries.get(view.file.real):
            pairs = _paired(before, entry, directory.sigils)
            # People also mention a skill that is refused, but a target that loads it knows its names best.
            spellings_after = (
                pairs | spellings_after if entry.status == "rejected" else spellings_after | pairs
            )
    return spellings_after


def _require_free_name(directory: Directory, real: str, new: str) -> None:
    for other_real, other in directory.entries.items():
        if other_real != real and other.name == new:
            raise Refusal(f"`{other.path}` is already called {code(new)}. Choose another name.")


def _moved(assignment: Assignment, move: Move) -> Candidate:
    candidate = assignment.candidate
    above, name = parent(candidate.folder), name_of(move.new)
    path = f"{candidate.folder}/{name}" if candidate.is_flat else f"{above}/{name}/{name_of(candidate.path)}"
    parts = tuple(path.split("/")[-len(candidate.parts) :])
    # The catalog still knows the skill by where it is now.
    return Candidate.at(path, candidate.root, parts, assignment.skill_set.env.disk)._replace(
        real=candidate.real
    )


def _paired(before: Entry, after: Entry, sigils: set[str]) -> dict[str, str]:
    """Each old spelling with its new one: of the same form if that still works, or else the command."""
    valid, pairs = all_spellings(after, sigils), {}
    names = [(old, new) for old in short_names(before) for new in short_names(after) if new != old]
    for spelling in all_spellings(before, sigils):
        forms = [spelling.removesuffix(old) + new for old, new in names if spelling.endswith(old)]
        has_sigil = spelling.startswith(tuple(SIGILS))
        usual = valid[0] if has_sigil else valid[0].lstrip(SIGILS)
        pairs[spelling] = next((form for form in [*forms, spelling] if form in valid), usual)
    return pairs
