import { commands, Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import { plainText } from "./messages";
import type { Targets } from "./protocol";
import type { Server } from "./server";

const TITLES_SHOWN = 2;

/** The status bar item: the active skill's targets, or the reason that there is no server. */
export class Status implements Disposable {
  private readonly item = window.createStatusBarItem("targets", StatusBarAlignment.Right, 100);
  private readonly subscriptions: Disposable;
  private latestRequest = 0;

  constructor(private readonly server: Server) {
    this.item.name = "Skill Targets";
    this.subscriptions = Disposable.from(
      this.item,
      server.onDidChange(() => this.update()),
      window.onDidChangeActiveTextEditor(() => this.update()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async update(): Promise<void> {
    if (!this.server.isWanted) return;
    const request = ++this.latestRequest;
    const uri = window.activeTextEditor?.document.uri;
    const answer = await this.server.targets(uri).catch((error: Error) => error);
    if (request !== this.latestRequest) return;

    const isSkill = !(answer instanceof Error) && answer.chosen.length > 0;
    if (answer instanceof Error) this.showFailure(answer);
    else if (isSkill) this.showTargets(answer);
    else this.item.hide();
    await commands.executeCommand("setContext", "skill-lsp.isSkill", isSkill);
  }

  private showTargets({ available, chosen, alsoJudging = [] }: Targets): void {
    const titleOf = new Map(available.map(({ target, title }) => [target, title]));
    const titles = chosen.map(({ target }) => titleOf.get(target));
    const rest = titles.length > TITLES_SHOWN ? ` +${titles.length - TITLES_SHOWN}` : "";
    const reasons = chosen.map(({ target, why }) => `${titleOf.get(target)}: ${plainText(why)}`);
    const judges = alsoJudging.map(({ target }) => titleOf.get(target));
    if (judges.length > 0) reasons.push(`Also judged by ${judges.join(", ")}`);
    this.item.text = `$(target) ${titles.slice(0, TITLES_SHOWN).join(", ")}${rest}`;
    this.item.tooltip = [...reasons, "", "Click to choose the targets."].join("\n");
    this.item.command = "skill-lsp.pickTargets";
    this.item.backgroundColor = undefined;
    this.item.show();
  }

  private showFailure(error: Error): void {
    this.item.text = "$(warning) skill-lsp";
    this.item.tooltip = `${plainText(error.message)}\n\nClick to try again.`;
    this.item.command = "skill-lsp.restart";
    this.item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
    this.item.show();
  }
}
