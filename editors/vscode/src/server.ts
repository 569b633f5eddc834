import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  languages,
  type Uri,
  window,
  workspace,
} from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  type Executable,
  ExecuteCommandRequest,
  LanguageClient,
  Message,
  ResponseError,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type ShowMessageParams,
} from "vscode-languageclient/node";
import { MARKDOWN_PATHS_SETTING, MarkdownAdapter, markdownOptions } from "./markdown";
import { plainText } from "./messages";
import type { Query, Resolution, Targets } from "./protocol";
import { guardUnsavedFiles } from "./rename";
import { Setup } from "./setup";
import { TargetSetting } from "./targetSetting";

// Agents' configs can put flat skills in any folder, so the server decides which Markdown is one.
const DOCUMENTS = [
  { scheme: "file", language: "skill" },
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/SKILL.md" },
  { scheme: "file", pattern: "**/agents/openai.yaml" },
  { scheme: "file", pattern: "**/{skill-lsp,pyproject}.toml" },
  { scheme: "file", pattern: "**/{plugin,marketplace,gemini-extension,hooks}.json" },
  { scheme: "file", pattern: "**/hooks/*.json" },
];
const MODEL_CHANGED = "skill-lsp/modelChanged";
const CHANGE_BATCH_MS = 40;

/** Whether the server itself rejected a request, as opposed to being out of reach. */
export function isRefusal(error: Error): boolean {
  return error instanceof ResponseError && error.code !== ErrorCodes.PendingResponseRejected;
}

/** A handler for the notification would miss those that come during start-up. */
function showAsPlainText<Result>(message: Message, next: (message: Message) => Result): Result {
  if (Message.isNotification(message) && message.method === ShowMessageNotification.method) {
    const params = message.params as ShowMessageParams;
    params.message = plainText(params.message);
  }
  return next(message);
}

/** The server's process, and its commands. */
export class Server implements Disposable {
  readonly log = window.createOutputChannel("skill-lsp", { log: true });
  readonly targetSetting = new TargetSetting();
  private readonly changed = new EventEmitter<void>();
  /** Fires when an answer that the server gave may have gone out of date. */
  readonly onDidChange = this.changed.event;

  private readonly setup: Setup;
  private readonly markdown = new MarkdownAdapter(() => this.client);
  private client: LanguageClient | undefined;
  private failure: Error | undefined;
  private launching: Promise<void> | undefined;
  private restartIsQueued = false;
  private changeTimer: NodeJS.Timeout | undefined;
  private readonly subscriptions = Disposable.from(
    this.targetSetting,
    this.markdown,
    this.targetSetting.onDidChange(() => this.sendSettings()),
    window.onDidChangeActiveTextEditor(() => this.reportFailureInSkill()),
    workspace.onDidGrantWorkspaceTrust(() => this.relocate()),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("skill-lsp.path")) void this.relocate();
      if (event.affectsConfiguration(MARKDOWN_PATHS_SETTING)) void this.sendSettings();
    }),
  );

  constructor(context: ExtensionContext) {
    this.setup = new Setup(context, this.log, () => this.restart());
  }

  get isWanted(): boolean {
    return this.launching !== undefined;
  }

  start(): Promise<void> {
    return this.launching ?? this.restart();
  }

  async restart(): Promise<void> {
    await this.queueLaunch();
    if (this.failure) this.setup.report(this.failure);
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

  targetsIn(folder: Uri): Promise<Targets> {
    return this.execute("skill-lsp.targets", { folder: folder.toString() });
  }

  newSkill(request: { folder: string; name: string; target: string }): Promise<{ uri: string }> {
    return this.execute("skill-lsp.newSkill", request);
  }

  rule(rule: string): Promise<{ markdown: string }> {
    return this.execute("skill-lsp.rule", { rule });
  }

  dispose(): void {
    clearTimeout(this.changeTimer);
    Disposable.from(this.subscriptions, this.changed, this.log).dispose();
  }

  private async execute<Result>(command: string, argument: object): Promise<Result> {
    await this.start();
    if (!this.client?.isRunning()) {
      throw this.failure ?? new Error("The skill-lsp server has stopped. Its log may say why.");
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  /** The library would send every setting, even to a server that a new path is shutting down. */
  private async sendSettings(): Promise<void> {
    await this.launching;
    if (!this.client?.isRunning()) return;
    const settings = { "skill-lsp": this.options() };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  private options(): object {
    const targets = this.targetSetting.value;
    return {
      targets,
      preview: true,
      ruleManuals: true,
      changeNotifications: true,
      ...markdownOptions(),
    };
  }

  private async relocate(): Promise<void> {
    if (!this.isWanted) return;
    await this.queueLaunch();
    this.reportFailureInSkill();
  }

  /** Settings are saved as they are typed, so a wrong path is an error only once the user is back. */
  private reportFailureInSkill(): void {
    const document = window.activeTextEditor?.document;
    if (this.failure && document && languages.match(DOCUMENTS, document)) {
      this.setup.report(this.failure);
    }
  }

  /** Launches run one at a time, and those asked for during one become a single one. */
  private queueLaunch(): Promise<void> {
    if (this.launching && this.restartIsQueued) return this.launching;
    this.restartIsQueued = true;
    this.launching = Promise.resolve(this.launching).then(() => {
      this.restartIsQueued = false;
      return this.launch();
    });
    return this.launching;
  }

  private async launch(): Promise<void> {
    this.failure = undefined;
    await this.stop();
    try {
      this.client = this.createClient(await this.setup.findServer());
      await this.client.start();
    } catch (error) {
      this.failure = error as Error;
      this.log.error(this.failure.message);
    }
    this.announceChange();
  }

  private createClient(executable: Executable): LanguageClient {
    const client = new LanguageClient("skill-lsp", "skill-lsp", executable, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      // Otherwise each request that a restart cuts short shows an error.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: () => this.options(),
      middleware: { ...this.markdown.middleware, ...guardUnsavedFiles(DOCUMENTS) },
      connectionOptions: { messageStrategy: { handleMessage: showAsPlainText } },
    });
    client.onNotification(MODEL_CHANGED, () => this.announceChange());
    client.onDidChangeState(() => this.announceChange());
    return client;
  }

  private announceChange(): void {
    this.changeTimer ??= setTimeout(() => {
      this.changeTimer = undefined;
      this.changed.fire();
    }, CHANGE_BATCH_MS);
  }
}
