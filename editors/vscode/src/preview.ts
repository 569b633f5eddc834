import { existsSync } from "node:fs";
import {
  Disposable,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  type WebviewPanelSerializer,
  window,
  workspace,
} from "vscode";
import type { CurrentSkill } from "./currentSkill";
import type { FromPage, Query, ToPage } from "./protocol";
import { isRefusal, type Server } from "./server";

const VIEW_TYPE = "skill-lsp.preview";
const TITLE = "Skill Preview";
const NO_SKILL = "Open a skill to see what the model receives.";

/** The one preview panel. It follows the current skill, and relays its page's queries. */
export class Preview implements Disposable, WebviewPanelSerializer {
  private panel: WebviewPanel | undefined;
  private refreshes = 0;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly skill: CurrentSkill,
    private readonly assets: Uri,
  ) {
    this.subscriptions = Disposable.from(
      server.onDidChange(() => this.refresh()),
      skill.onDidChange(() => this.refresh()),
      window.registerWebviewPanelSerializer(VIEW_TYPE, this),
    );
  }

  /** A code lens passes the URI as a string, the editor's menu as a Uri, the palette not at all. */
  show(uri?: Uri | string): void {
    if (uri) this.skill.choose(typeof uri === "string" ? Uri.parse(uri) : uri);
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.adopt(window.createWebviewPanel(VIEW_TYPE, TITLE, beside, { enableFindWidget: true }));
    }
  }

  async deserializeWebviewPanel(panel: WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.onDidChangeViewState(() => this.refresh());
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      message.kind === "ready" ? this.refresh() : this.send(this.answer(message.query)),
    );
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = emptyPage(panel.webview, this.assets);
  }

  private refresh(): void {
    this.refreshes++;
    if (this.panel?.visible) void this.send(this.subject());
  }

  private async subject(): Promise<ToPage> {
    const uri = await this.skill.find();
    if (!uri) return { kind: "notice", text: NO_SKILL };
    if (!isGone(uri)) return { kind: "refresh", uri: uri.toString() };
    return { kind: "notice", text: `\`${workspace.asRelativePath(uri)}\` was deleted or moved.` };
  }

  private async answer(query: Query): Promise<ToPage> {
    const resolution = await this.server.resolve(query);
    return resolution
      ? { kind: "resolved", query, resolution }
      : { kind: "notice", text: NO_SKILL };
  }

  /** A message that a later refresh has overtaken is dropped. */
  private async send(pending: Promise<ToPage>): Promise<void> {
    const refreshes = this.refreshes;
    const message = await pending.catch(
      (error: Error): ToPage => ({
        kind: "notice",
        text: error.message,
        isRefusal: isRefusal(error),
      }),
    );
    if (refreshes !== this.refreshes) return;
    void this.panel?.webview.postMessage(message);
  }
}

/** A deleted file still counts while it has unsaved edits. */
function isGone(uri: Uri): boolean {
  const document = workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  return !document?.isDirty && !existsSync(uri.fsPath);
}

/** No skill text is ever put in markup: the page's script adds it as text nodes. */
function emptyPage(webview: Webview, assets: Uri): string {
  const address = (file: string) => webview.asWebviewUri(Uri.joinPath(assets, file));
  const policy = [
    "default-src 'none'",
    `script-src ${webview.cspSource}`,
    `style-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${TITLE}</title>
    <link rel="stylesheet" href="${address("page.css")}">
  </head>
  <body><script src="${address("page.js")}"></script></body>
</html>`;
}
