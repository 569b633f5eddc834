"""A skill's outline, and the workspace's skills by name."""

from lsprotocol import types

from skill_lsp.ide.outline import Section, key_sections, sections
from skill_lsp.ide.skill_search import find_skills
from skill_lsp.ide.view import SkillView
from skill_lsp.server.positions import Positions
from skill_lsp.server.session import Session

_KINDS = {"key": types.SymbolKind.Property, "heading": types.SymbolKind.String}


def document_symbols(
    session: Session, view: SkillView, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    positions = session.documents.positions(view.document)
    found = sections(view.document) if session.options.heading_symbols else key_sections(view.document)
    if session.client.has_symbol_trees:
        return _as_tree(found, positions)
    return [
        types.SymbolInformation(
            name=_title(one),
            kind=_KINDS[one.kind],
            location=types.Location(params.text_document.uri, positions.range(one.span)),
        )
        for one in found
    ]


def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    return [
        types.SymbolInformation(
            name=skill.name,
            kind=types.SymbolKind.Module,
            location=session.documents.location(skill.path, skill.name_span),
            container_name=skill.folder,
        )
        for skill in find_skills(session.index.current(), params.query)
    ]


def _as_tree(found: list[Section], positions: Positions) -> list[types.DocumentSymbol]:
    top: list[types.DocumentSymbol] = []
    # The end and the children of each section that the next one may be inside.
    enclosing: list[tuple[int, list[types.DocumentSymbol]]] = []
    for one in found:
        while enclosing and enclosing[-1][0] < one.span.end:
            enclosing.pop()
        siblings = enclosing[-1][1] if enclosing else top
        children: list[types.DocumentSymbol] = []
        whole, head = positions.range(one.span), positions.range(one.head)
        siblings.append(types.DocumentSymbol(_title(one), _KINDS[one.kind], whole, head, children=children))
        enclosing.append((one.span.end, children))
    return top


def _title(section: Section) -> str:
    return section.title or "(untitled)"
