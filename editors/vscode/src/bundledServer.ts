import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { installWheel } from "./installer";
import { inEnvironment, PROGRAM } from "./programs";

/** Written last, with the wheel's hash in it, so an install that was cut short is never used. */
const RECEIPT = "installed-wheel";

/**
 * The server that the .vsix carries as a wheel. Each install gets a folder of its own in the
 * extension's storage, since other windows may be installing too, or running an earlier one.
 */
export class BundledServer {
  private readonly assets: string;
  private readonly storage: string;
  private installing: Promise<boolean> | undefined;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.assets = context.asAbsolutePath("dist");
    this.storage = path.join(context.globalStorageUri.fsPath, "servers");
  }

  /** The newest install, which may have come from another version of the extension. */
  get program(): string | undefined {
    const newest = this.newest;
    return newest && inEnvironment(newest, PROGRAM);
  }

  get isOutdated(): boolean {
    const newest = this.newest;
    return newest !== undefined && readFileSync(path.join(newest, RECEIPT), "utf8") !== this.hash;
  }

  /** Gives false if the user cancels. */
  install(): Promise<boolean> {
    this.installing ??= this.installWithProgress().finally(() => {
      this.installing = undefined;
    });
    return this.installing;
  }

  private get wheel(): string {
    const name = readdirSync(this.assets).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension has no wheel. Run `npm run package`.");
    return path.join(this.assets, name);
  }

  private get hash(): string {
    return createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
  }

  /** Oldest first. */
  private get environments(): string[] {
    const names = existsSync(this.storage) ? readdirSync(this.storage) : [];
    return names.sort().map((name) => path.join(this.storage, name));
  }

  private get newest(): string | undefined {
    return this.environments.filter((folder) => existsSync(path.join(folder, RECEIPT))).at(-1);
  }

  private async installWithProgress(): Promise<boolean> {
    const title = `${this.isOutdated ? "Updating" : "Installing"} skill-lsp`;
    const options = { title, location: ProgressLocation.Notification, cancellable: true };
    return window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      try {
        await this.addEnvironment(abort.signal, (message) => progress.report({ message }));
        return true;
      } catch (error) {
        if (abort.signal.aborted) return false;
        throw error;
      }
    });
  }

  private async addEnvironment(signal: AbortSignal, report: (step: string) => void): Promise<void> {
    const previous = this.newest;
    const environment = path.join(this.storage, `${Date.now()}-${randomUUID().slice(0, 4)}`);
    await mkdir(this.storage, { recursive: true });
    try {
      await installWheel({ wheel: this.wheel, environment, signal, report, log: this.log });
      await writeFile(path.join(environment, RECEIPT), this.hash);
    } catch (error) {
      await this.remove(environment);
      throw error;
    }
    const unused = this.environments.filter((folder) => previous && folder < previous);
    await Promise.all(unused.map((folder) => this.remove(folder)));
  }

  /** Windows refuses while a program in the folder runs. A later install tries again. */
  private async remove(environment: string): Promise<void> {
    await rm(environment, { recursive: true, force: true }).catch((error) => this.log.warn(error));
  }
}
