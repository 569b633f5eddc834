import {
  Disposable,
  type TextEditor,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  type WebviewPanelSerializer,
  window,
} from "vscode";
import type { FromPage, PageState, Query, ToPage } from "./protocol";
import type { Server } from "./server";

const VIEW_TYPE = "skill-lsp.preview";
const TITLE = "Skill Preview";

/** The one preview panel. It follows the active skill, and relays its page's queries. */
export class Preview implements Disposable, WebviewPanelSerializer<PageState | undefined> {
  private panel: WebviewPanel | undefined;
  private uri: string | undefined;
  private latestRequest = 0;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly assets: Uri,
  ) {
    this.subscriptions = Disposable.from(
      server.onDidChange(() => this.refresh()),
      window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      window.registerWebviewPanelSerializer(VIEW_TYPE, this),
    );
  }

  /** A code lens passes the URI as a string, the editor's menu as a Uri, the palette not at all. */
  show(uri: Uri | string | undefined = window.activeTextEditor?.document.uri): void {
    this.uri = uri?.toString() ?? this.uri;
    if (this.panel) {
      this.panel.reveal(undefined, true);
      this.refresh();
    } else {
      const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.adopt(window.createWebviewPanel(VIEW_TYPE, TITLE, beside, { enableFindWidget: true }));
    }
  }

  async deserializeWebviewPanel(panel: WebviewPanel, state: PageState | undefined): Promise<void> {
    if (this.panel || !state) return panel.dispose();
    this.uri = state.query.uri;
    this.adopt(panel);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      message.kind === "ready" ? this.refresh() : this.answer(message.query),
    );
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = emptyPage(panel.webview, this.assets);
  }

  private async follow(editor: TextEditor | undefined): Promise<void> {
    const uri = editor?.document.uri;
    if (!this.panel || !uri?.path.endsWith(".md")) return;
    // The status item reports a server that is down.
    const targets = await this.server.targets(uri).catch(() => null);
    if (!targets?.chosen.length) return;
    this.uri = uri.toString();
    this.refresh();
  }

  private refresh(): void {
    if (this.uri && this.panel?.visible) this.post({ kind: "refresh", uri: this.uri });
  }

  private async answer(query: Query): Promise<void> {
    const request = ++this.latestRequest;
    const message = await this.server.resolve(query).then(
      (resolution): ToPage =>
        resolution
          ? { kind: "resolved", query, resolution }
          : { kind: "notice", text: "Open a skill to see what the model receives." },
      (error: Error): ToPage => ({ kind: "notice", text: error.message }),
    );
    if (request === this.latestRequest) this.post(message);
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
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
