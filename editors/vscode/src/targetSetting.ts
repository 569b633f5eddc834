import { ConfigurationTarget, Disposable, EventEmitter, workspace } from "vscode";

/**
 * `skill-lsp.targets`. A window with no folder has no settings of its own, and a choice in the
 * user's settings would override every project's config, so there it is kept in memory.
 */
export class TargetSetting implements Disposable {
  private forThisWindow: string[] | undefined;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription = workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration("skill-lsp.targets")) return;
    this.forThisWindow = undefined;
    this.changed.fire();
  });

  get value(): string[] {
    return this.forThisWindow ?? workspace.getConfiguration("skill-lsp").get("targets", []);
  }

  get isSaved(): boolean {
    return workspace.workspaceFolders !== undefined;
  }

  async update(targets: string[]): Promise<void> {
    if (!this.isSaved) {
      this.forThisWindow = targets;
      this.changed.fire();
      return;
    }
    const settings = workspace.getConfiguration("skill-lsp");
    const { globalValue, workspaceValue } = settings.inspect<string[]>("targets") ?? {};
    // An empty list is worth writing only where it hides the user's own.
    const value = targets.length > 0 || globalValue?.length ? targets : undefined;
    if (value || workspaceValue)
      await settings.update("targets", value, ConfigurationTarget.Workspace);
  }

  dispose(): void {
    Disposable.from(this.subscription, this.changed).dispose();
  }
}
