"""Definitions, references and links."""

from lsprotocol import types

from skill_lsp.ide.names import SubagentView, named_definition
from skill_lsp.ide.navigation import definitions, references_to, working_links
from skill_lsp.ide.occurrences import occurrence_at
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.server.uris import uri_of


def definition(
    session: Session, view: SkillView | SubagentView, params: types.DefinitionParams
) -> list[types.Location] | None:
    offset = session.documents.positions(view.document).offset(params.position)
    if named := named_definition(view, offset):
        return [session.documents.location(*named)]
    if isinstance(view, SubagentView) or (found := occurrence_at(view, offset)) is None:
        return None
    return [session.documents.location(path, span) for path, span in definitions(view, found)] or None


def references(
    session: Session, view: SkillView, params: types.ReferenceParams
) -> list[types.Location] | None:
    documents = session.documents
    found = occurrence_at(view, documents.positions(view.document).offset(params.position))
    if found is None:
        return None
    locations = []
    for document, occurrences in references_to(view, found):
        wanted = [one for one in occurrences if params.context.include_declaration or not one.is_declaration]
        if wanted:
            uri, positions = documents.uris_for(document.path)[0], documents.positions(document)
            locations += [types.Location(uri, positions.range(one.span)) for one in wanted]
    return locations


def document_links(
    session: Session, view: SkillView, params: types.DocumentLinkParams
) -> list[types.DocumentLink]:
    positions = session.documents.positions(view.document)
    return [types.DocumentLink(positions.range(link.span), uri_of(link.key)) for link in working_links(view)]
