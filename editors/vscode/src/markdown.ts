/**
 * VS Code's own skill checks, links and completions serve the language `skill`, so package.json
 * makes SKILL.md Markdown by default. This module fits the server in beside Markdown's features.
 */

import {
  commands,
  Disposable,
  languages,
  type Position,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEditor,
  type WorkspaceConfiguration,
  window,
  workspace,
} from "vscode";
import {
  CompletionRequest,
  CompletionTriggerKind,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";

const TYPING_PAUSE_MS = 50;
export const MARKDOWN_PATHS_SETTING = "markdown.suggest.paths.enabled";

export async function toggleBuiltInSkillSupport(): Promise<void> {
  if (!(await languages.getLanguages()).includes("skill")) {
    void window.showInformationMessage("This editor has no skill support of its own.");
    return;
  }
  const files = workspace.getConfiguration("files");
  const associations = { ...files.inspect<Record<string, string>>("associations")?.globalValue };
  const wasOn = associations["SKILL.md"] === "skill";
  if (wasOn) delete associations["SKILL.md"];
  else associations["SKILL.md"] = "skill";
  const hasAny = Object.keys(associations).length > 0;
  await files.update("associations", hasAny ? associations : undefined, true);
  void window.showInformationMessage(
    `VS Code's own skill support is ${wasOn ? "off" : "on"}. This changed files.associations in your user settings.`,
  );
}

/** The server's options that fit it to this editor, and leave out what Markdown gives already. */
export function markdownOptions(): Record<string, boolean> {
  const completesLinks = workspace.getConfiguration().get(MARKDOWN_PATHS_SETTING, false);
  return { headingSymbols: false, linkCompletions: !completesLinks, triggerSuggest: true };
}

/** Keeps the editor settings of the language `skill`. */
export class MarkdownAdapter implements Disposable {
  private timer: NodeJS.Timeout | undefined;
  /** The end of the word for which the editor has a list, which it filters by itself. */
  private listedAt: Position | undefined;
  private readonly subscriptions = Disposable.from(
    workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
    window.onDidChangeActiveTextEditor(indentForYaml),
  );

  constructor(private readonly client: () => LanguageClient | undefined) {
    indentForYaml(window.activeTextEditor);
  }

  readonly middleware: Middleware = {
    provideCompletionItem: async (document, position, context, token, next) => {
      // The editor is asking by itself.
      clearTimeout(this.timer);
      // Markdown does not offer link targets after the bracket unless it is asked.
      if (context.triggerCharacter === "(" && opensLinkTarget(document, position)) {
        void showSuggestions();
        return undefined;
      }
      this.listedAt = position;
      const offers = await next(document, position, context, token);
      if (isEmpty(offers)) this.listedAt = undefined;
      return offers;
    },
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  /** Markdown has no suggestions as you type, and its setting cannot be changed for skills alone. */
  private onEdit({ document, contentChanges: [change], reason }: TextDocumentChangeEvent): void {
    if (!change || document !== window.activeTextEditor?.document) return;
    clearTimeout(this.timer);
    const position = change.range.start.translate(0, change.text.length);
    // Asking again could reach the editor after Enter has taken a suggestion, and open another list.
    const isInList =
      this.listedAt?.isEqual(change.range.start) && /^[\p{L}\d_{-]$/u.test(change.text);
    this.listedAt = isInList ? position : undefined;
    if (isInList) return;
    const isTypedLetter = reason === undefined && /^\p{L}$/u.test(change.text);
    if (!isTypedLetter || document.languageId !== "markdown" || !wantsSuggestions(document)) return;
    this.timer = setTimeout(() => this.suggest(document, position), TYPING_PAUSE_MS);
  }

  /** Where the server has nothing to offer, the editor would list the words of the file instead. */
  private async suggest(document: TextDocument, position: Position): Promise<void> {
    const { version } = document;
    if (!(await this.hasOffers(document, position))) return;
    const editor = window.activeTextEditor;
    const isStillThere = editor?.document === document && editor.selection.active.isEqual(position);
    if (isStillThere && document.version === version) await showSuggestions();
  }

  private async hasOffers(document: TextDocument, position: Position): Promise<boolean> {
    const client = this.client();
    if (!client?.isRunning()) return false;
    const params = {
      ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
      // Nobody has asked, so the server leaves out what Enter should not take.
      context: { triggerKind: CompletionTriggerKind.TriggerForIncompleteCompletions },
    };
    const offers = await client.sendRequest(CompletionRequest.type, params).catch(() => null);
    return !isEmpty(offers);
  }
}

function isEmpty(offers: unknown[] | { items: unknown[] } | null | undefined): boolean {
  return !(Array.isArray(offers) ? offers : offers?.items)?.length;
}

function opensLinkTarget(document: TextDocument, position: Position): boolean {
  return document.lineAt(position).text.endsWith("](", position.character);
}

function skillSettings({ uri }: TextDocument): WorkspaceConfiguration {
  return workspace.getConfiguration("editor", { uri, languageId: "skill" });
}

/** Markdown's four spaces miss the keys of a YAML list item. A file's own indentation still wins. */
function indentForYaml(editor: TextEditor | undefined): void {
  if (!editor?.document.uri.path.endsWith("/SKILL.md")) return;
  if (/^[ \t]+\S/m.test(editor.document.getText())) return;
  const size = skillSettings(editor.document).get<number>("tabSize");
  editor.options = { tabSize: size, indentSize: size };
}

function wantsSuggestions(document: TextDocument): boolean {
  const editor = skillSettings(document);
  const setting = editor.get<boolean | string | { other?: boolean | string }>("quickSuggestions");
  const inText = typeof setting === "object" ? setting.other : setting;
  return inText !== false && inText !== "off";
}

function showSuggestions(): Thenable<unknown> {
  return commands.executeCommand("editor.action.triggerSuggest", { auto: true });
}
