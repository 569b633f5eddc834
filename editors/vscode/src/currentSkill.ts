import { type Disposable, EventEmitter, type Memento, type TextEditor, Uri, window } from "vscode";
import type { Server } from "./server";

const KEY = "recentFiles";
const MOST_CANDIDATES = 20;

/**
 * The skill that the user was in last. Only the server can tell a skill from other Markdown, so the
 * files that were visited since are kept too, through an outage or a reload, until it can be asked.
 */
export class CurrentSkill implements Disposable {
  /** Newest first. The last one is the known skill, if there is one yet. */
  private candidates: string[];
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription = window.onDidChangeActiveTextEditor((editor) =>
    this.visit(editor),
  );

  constructor(
    private readonly server: Server,
    private readonly state: Memento,
  ) {
    this.candidates = state.get(KEY, []);
    this.visit(window.activeTextEditor);
  }

  choose(uri: Uri): void {
    this.remember([uri.toString()]);
    this.changed.fire();
  }

  /** The file may have been deleted since, or be a skill no longer. */
  async find(): Promise<Uri | undefined> {
    const candidates = this.candidates;
    const skill = (await this.firstSkill(candidates.slice(0, -1))) ?? candidates.at(-1);
    if (skill === undefined) return undefined;
    // The file in view stays, since an edit or a config may yet make it a skill.
    if (candidates === this.candidates) this.remember([...candidates.slice(0, 1), skill]);
    return Uri.parse(skill);
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  private async firstSkill(uris: string[]): Promise<string | undefined> {
    for (const uri of uris) {
      if ((await this.server.targets(Uri.parse(uri))).chosen.length > 0) return uri;
    }
    return undefined;
  }

  private visit(editor: TextEditor | undefined): void {
    const uri = editor?.document.uri;
    if (uri?.scheme !== "file" || !/\.md$/i.test(uri.path)) return;
    this.remember([uri.toString(), ...this.candidates]);
    this.changed.fire();
  }

  private remember(uris: string[]): void {
    const distinct = [...new Set(uris)].slice(0, MOST_CANDIDATES);
    if (distinct.join() === this.candidates.join()) return;
    this.candidates = distinct;
    void this.state.update(KEY, distinct);
  }
}
