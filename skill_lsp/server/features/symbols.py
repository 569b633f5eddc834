"""A skill's outline, and the workspace's skills by name."""

from lsprotocol import types

from skill_lsp.files.paths import parent, shown
from skill_lsp.ide.outline import Section, sections
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.search import search
from skill_lsp.server.session import Session
from skill_lsp.targets.catalog.entry import Entry

_KINDS = {"key": types.SymbolKind.Property, "heading": types.SymbolKind.String}
_MAX_SKILLS = 200


def document_symbols(
    session: Session, view: SkillView, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    positions, found = session.positions(view.document), sections(view.document)

    def title(section: Section) -> str:
        return section.title or "(untitled)"

    if not session.capability("text_document.document_symbol.hierarchical_document_symbol_support"):
        uri = params.text_document.uri
        return [
            types.SymbolInformation(
                name=title(one),
                kind=_KINDS[one.kind],
                location=types.Location(uri, positions.range(one.span)),
            )
            for one in found
        ]
    top: list[types.DocumentSymbol] = []
    enclosing = [(len(view.document.text), top)]
    for one in found:
        while enclosing[-1][0] < one.span.end:
            enclosing.pop()
        children: list[types.DocumentSymbol] = []
        ranges = positions.range(one.span), positions.range(one.head)
        enclosing[-1][1].append(
            types.DocumentSymbol(title(one), _KINDS[one.kind], *ranges, children=children)
        )
        enclosing.append((one.span.end, children))
    return top


def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    checker = session.index.current().checker
    entries = []
    for real, file in checker.files.items():
        # A skill that does not load is the more worth finding.
        if summary := next(filter(None, checker.reports[real].summaries), None):
            entries.append(Entry(file.assignments[0].candidate, summary._replace(rejection=None)))
    return [
        types.SymbolInformation(
            name=entry.name.strip() or entry.candidate.default_name,
            kind=types.SymbolKind.Module,
            location=session.location(entry.path, entry.name_span),
            container_name=shown(parent(entry.path), checker.files[entry.candidate.real].context.project),
        )
        for entry in search(entries, params.query)[:_MAX_SKILLS]
    ]
