import { commands, type ExtensionContext, env, type LogOutputChannel, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { BundledServer } from "./bundledServer";
import { findServer, NotInstalled } from "./executable";
import { showError } from "./messages";

const OFFER =
  "Install puts the bundled server in the extension's own storage, and downloads its libraries.";

/** Gets the user a server: says what is wrong, and installs or updates the bundled one. */
export class Setup {
  private readonly bundled: BundledServer;
  private reported: Error | undefined;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly restart: () => Promise<void>,
  ) {
    this.bundled = new BundledServer(context, log);
  }

  async findServer(): Promise<Executable> {
    const bundled = this.bundled.program;
    const executable = await findServer(bundled, this.log);
    // The earlier version serves in the meantime, and for as long as the update fails.
    if (executable.command === bundled && this.bundled.isOutdated) void this.install("updated");
    return executable;
  }

  /** Each failure is shown once. */
  report(failure: Error): void {
    if (failure === this.reported) return;
    this.reported = failure;
    const actions = { "Try Again": this.restart, "Open Settings": openPathSetting };
    if (failure instanceof NotInstalled) {
      const install = () => this.install("installed");
      showError(`${failure.message} ${OFFER}`, { Install: install, ...actions });
    } else {
      showError(failure.message, actions);
    }
  }

  private async install(outcome: "installed" | "updated"): Promise<void> {
    try {
      if (await this.bundled.install()) await this.restart();
    } catch (error) {
      showError(`The skill-lsp server could not be ${outcome}. ${(error as Error).message}`, {
        "Try Again": () => this.install(outcome),
        "Show Log": () => this.log.show(),
      });
    }
  }
}

/** Opens the tab that decides. In a remote window, the User tab hides a machine's settings. */
function openPathSetting(): Thenable<unknown> {
  const inWorkspace = workspace.getConfiguration("skill-lsp").inspect("path")?.workspaceValue;
  const forMachine = env.remoteName ? "openRemoteSettings" : "openSettings";
  const command = inWorkspace ? "openWorkspaceSettings" : forMachine;
  return commands.executeCommand(`workbench.action.${command}`, { query: "skill-lsp.path" });
}
