"""What the editor has declared that it can take, and the options that it has set."""

from functools import partial
from typing import Any

from lsprotocol import types

from skill_lsp.targets.environment import setting
from skill_lsp.text.records import NamedTuple

_REFRESH_REQUESTS = {
    "code_lens": types.WORKSPACE_CODE_LENS_REFRESH,
    "inlay_hint": types.WORKSPACE_INLAY_HINT_REFRESH,
    "semantic_tokens": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}
_OPTION_KEYS = {
    "preview": "preview",
    "rule_manuals": "ruleManuals",
    "change_notifications": "changeNotifications",
    "heading_symbols": "headingSymbols",
    "link_completions": "linkCompletions",
    "trigger_suggest": "triggerSuggest",
}


class Client:
    """Anything that LSP makes optional is sent only if it is declared here."""

    def __init__(self, params: types.InitializeParams) -> None:
        declared = partial(_capability, params.capabilities)
        self.hover_format = _first_known(declared("text_document.hover.content_format"))
        item = "text_document.completion.completion_item"
        self.completion_format = _first_known(declared(f"{item}.documentation_format"))
        self.has_snippets = bool(declared(f"{item}.snippet_support"))
        # An editor that lists its kinds also promises to cope with any other.
        self.has_all_completion_kinds = bool(declared(f"{item}_kind.value_set"))
        diagnostics = "text_document.publish_diagnostics"
        tags = declared(f"{diagnostics}.tag_support.value_set") or ()
        self.fades_diagnostics = types.DiagnosticTag.Unnecessary in tags
        self.has_related_information = bool(declared(f"{diagnostics}.related_information"))
        self.has_action_literals = bool(declared("text_document.code_action.code_action_literal_support"))
        self.has_preferred_actions = bool(declared("text_document.code_action.is_preferred_support"))
        self.has_symbol_trees = bool(
            declared("text_document.document_symbol.hierarchical_document_symbol_support")
        )
        self.applies_edits = bool(declared("workspace.apply_edit"))
        # Neovim applies `documentChanges`, but declares only the operations that they can hold.
        is_neovim = params.client_info is not None and params.client_info.name == "Neovim"
        self.has_document_changes = bool(declared("workspace.workspace_edit.document_changes")) or is_neovim
        operations = declared("workspace.workspace_edit.resource_operations") or ()
        self.moves_files = self.has_document_changes and types.ResourceOperationKind.Rename in operations
        self.confirms_edits = (
            self.has_document_changes
            and declared("workspace.workspace_edit.change_annotation_support") is not None
            and bool(declared("text_document.rename.honors_change_annotations"))
        )
        self.watches_files = bool(declared("workspace.did_change_watched_files.dynamic_registration"))
        self.shows_progress = bool(declared("window.work_done_progress"))
        self.refresh_requests = [
            method
            for name, method in _REFRESH_REQUESTS.items()
            if declared(f"workspace.{name}.refresh_support")
        ]


class Options(NamedTuple):
    """`docs/server.md` describes them."""

    preview: bool = False
    rule_manuals: bool = False
    change_notifications: bool = False
    heading_symbols: bool = True
    link_completions: bool = True
    trigger_suggest: bool = False

    def updated(self, settings: object) -> "Options":
        """An option that the settings leave out keeps its value."""
        given = {name: setting(settings, key) for name, key in _OPTION_KEYS.items()}
        return self._replace(**{name: value for name, value in given.items() if isinstance(value, bool)})


def _capability(capabilities: types.ClientCapabilities, dotted_path: str) -> Any:
    declared: object = capabilities
    for name in dotted_path.split("."):
        declared = getattr(declared, name, None)
    return declared


def _first_known(formats: list[types.MarkupKind] | None) -> types.MarkupKind | None:
    """An editor lists the formats in its order of preference."""
    return next((kind for kind in formats or () if isinstance(kind, types.MarkupKind)), None)
