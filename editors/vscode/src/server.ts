import { commands, Disposable, EventEmitter, languages, type Uri, window, workspace } from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";
import { findServer } from "./executable";
import type { Query, Resolution, Targets } from "./protocol";

// Agents' configs can put flat skills in any folder, so the server decides which Markdown is one.
const DOCUMENTS = [
  { scheme: "file", language: "skill" },
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/agents/openai.yaml" },
  { scheme: "file", pattern: "**/{skill-lsp,pyproject}.toml" },
];
const CHANGE_BATCH_MS = 40;

export function configuredTargets(): string[] {
  return workspace.getConfiguration("skill-lsp").get("targets", []);
}

/** The server's process, and its commands. */
export class Server implements Disposable {
  readonly log = window.createOutputChannel("skill-lsp", { log: true });
  private readonly changed = new EventEmitter<void>();
  /** Fires when an answer that the server gave may have gone out of date. */
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  private launchFailure: string | undefined;
  private launching: Promise<void> | undefined;
  private restartIsQueued = false;
  private changeTimer: NodeJS.Timeout | undefined;
  private readonly subscriptions = Disposable.from(
    workspace.onDidChangeTextDocument(({ document }) => {
      if (languages.match(DOCUMENTS, document)) this.announceChange();
    }),
    languages.onDidChangeDiagnostics(() => this.announceChange()),
    workspace.onDidGrantWorkspaceTrust(() => this.relocate()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("skill-lsp.path")) this.relocate();
      if (event.affectsConfiguration("skill-lsp.targets")) this.announceChange();
    }),
  );

  get isWanted(): boolean {
    return this.launching !== undefined;
  }

  start(): Promise<void> {
    return this.launching ?? this.restart();
  }

  /** Restarts run one at a time, and those asked for during one become a single one. */
  restart(): Promise<void> {
    if (this.launching && this.restartIsQueued) return this.launching;
    this.restartIsQueued = true;
    this.launching = Promise.resolve(this.launching).then(() => {
      this.restartIsQueued = false;
      return this.launch();
    });
    return this.launching;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose().catch((error) => this.log.warn(error));
  }

  resolve(query: Query): Promise<Resolution | null> {
    return this.execute("skill-lsp.resolve", query);
  }

  targets(uri?: Uri): Promise<Targets> {
    return this.execute("skill-lsp.targets", {
      uri: uri?.scheme === "file" ? uri.toString() : undefined,
    });
  }

  newSkill(request: { folder: string; name: string; target: string }): Promise<{ uri: string }> {
    return this.execute("skill-lsp.newSkill", request);
  }

  dispose(): void {
    clearTimeout(this.changeTimer);
    Disposable.from(this.subscriptions, this.changed, this.log).dispose();
  }

  private async execute<Result>(command: string, argument: object): Promise<Result> {
    await this.start();
    if (!this.client?.isRunning()) {
      throw new Error(
        this.launchFailure ?? "The skill-lsp server has stopped. Its log may say why.",
      );
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  private relocate(): void {
    if (this.isWanted) void this.restart();
  }

  private async launch(): Promise<void> {
    await this.stop();
    try {
      this.client = new LanguageClient("skill-lsp", "skill-lsp", await findServer(this.log), {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
        initializationOptions: () => ({ targets: configuredTargets(), preview: true }),
        synchronize: { configurationSection: "skill-lsp" },
      });
      this.client.onDidChangeState(() => this.announceChange());
      await this.client.start();
      this.launchFailure = undefined;
    } catch (error) {
      this.launchFailure = (error as Error).message;
      void this.reportFailure(this.launchFailure);
    }
    this.announceChange();
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    const choice = await window.showErrorMessage(message, "Try Again", "Open Settings");
    if (choice === "Try Again") await this.restart();
    if (choice === "Open Settings") {
      await commands.executeCommand("workbench.action.openSettings", "skill-lsp.path");
    }
  }

  private announceChange(): void {
    this.changeTimer ??= setTimeout(() => {
      this.changeTimer = undefined;
      this.changed.fire();
    }, CHANGE_BATCH_MS);
  }
}
