import {
  commands,
  type ExtensionContext,
  languages,
  type TextDocument,
  Uri,
  workspace,
} from "vscode";
import { createSkill } from "./createSkill";
import { CurrentSkill } from "./currentSkill";
import { toggleBuiltInSkillSupport } from "./markdown";
import { showError } from "./messages";
import { pickTargets } from "./pickTargets";
import { Preview } from "./preview";
import { registerRuleManuals } from "./ruleManuals";
import { Server } from "./server";
import { Status } from "./status";

// Any Markdown file activates the extension, but only one of these is worth starting Python for.
const SIGNS_OF_SKILLS = `{${[
  "**/SKILL.md",
  "**/skill-lsp.toml",
  "**/.*/**/skills/**/*.md",
  "**/.*/**/commands/**/*.md",
  "**/.*-plugin/*.json",
  "**/gemini-extension.json",
].join(",")}}`;

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const skill = new CurrentSkill(server, context.workspaceState);
  const preview = new Preview(server, skill, Uri.joinPath(context.extensionUri, "dist"));
  const startFor = (document: TextDocument) => {
    if (languages.match({ scheme: "file", pattern: SIGNS_OF_SKILLS }, document)) {
      void server.start();
    }
  };

  context.subscriptions.push(
    server,
    skill,
    preview,
    new Status(server),
    registerRuleManuals(server),
    commands.registerCommand("skill-lsp.showPreview", (uri) => preview.show(uri)),
    commands.registerCommand("skill-lsp.pickTargets", () =>
      pickTargets(server, skill).catch(report),
    ),
    commands.registerCommand("skill-lsp.createSkill", () => createSkill(server).catch(report)),
    commands.registerCommand("skill-lsp.toggleBuiltIn", toggleBuiltInSkillSupport),
    commands.registerCommand("skill-lsp.restart", () => server.restart()),
    commands.registerCommand("skill-lsp.showLog", () => server.log.show()),
    workspace.onDidOpenTextDocument(startFor),
  );

  workspace.textDocuments.forEach(startFor);
  if (!server.isWanted && (await workspace.findFiles(SIGNS_OF_SKILLS, undefined, 1)).length > 0) {
    void server.start();
  }
}

function report(error: Error): void {
  showError(error.message);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
