import { type DocumentSelector, languages, workspace } from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/**
 * The server reads scripts and settings from disk, so its edits would land in the wrong places in
 * one that has unsaved changes. `synced` matches the files whose unsaved text it does get.
 */
export function guardUnsavedFiles(synced: DocumentSelector): Middleware {
  return {
    provideRenameEdits: async (document, position, newName, token, next) => {
      const edit = await next(document, position, newName, token);
      const unsaved = workspace.textDocuments.find(
        (other) => other.isDirty && edit?.has(other.uri) && !languages.match(synced, other),
      );
      if (!unsaved) return edit;
      throw new Error(
        `Save ${workspace.asRelativePath(unsaved.uri)} first: the rename changes it.`,
      );
    },
  };
}
