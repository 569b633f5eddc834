import { commands, Disposable, Uri, workspace } from "vscode";
import type { Server } from "./server";

const SCHEME = "skill-lsp-rule";

/** Shows a rule's manual, which the server has, in Markdown's preview. A code action calls it. */
export function registerRuleManuals(server: Server): Disposable {
  return Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async ({ path }) =>
        (await server.rule(path.slice(1, -".md".length))).markdown,
    }),
    commands.registerCommand("skill-lsp.showRule", (rule: string) =>
      commands.executeCommand(
        "markdown.showPreviewToSide",
        Uri.from({ scheme: SCHEME, path: `/${rule}.md` }),
      ),
    ),
  );
}
