import { Range, type TextDocument, Uri, window, workspace } from "vscode";
import { plainText } from "./messages";
import type { Server } from "./server";

const TITLE = "New Skill";

export async function createSkill(server: Server): Promise<void> {
  const folder = await pickProject();
  if (!folder) return;
  const { available, forNewSkill } = await server.targetsIn(folder);
  const places = forNewSkill ?? available.map((target) => ({ ...target, folder: "" }));
  const agent = await window.showQuickPick(
    places.map(({ target, title, folder }) => ({ target, label: title, description: folder })),
    {
      title: TITLE,
      placeHolder: "The agent whose skills folder it goes in",
      matchOnDescription: true,
    },
  );
  if (!agent) return;

  const { target } = agent;
  const created = await askForName((name) =>
    server.newSkill({ folder: folder.toString(), name, target }),
  );
  if (created) await open(Uri.parse(created.uri));
}

/** The box stays open, with the refusal as its error, until `create` takes a name. */
function askForName<Result>(
  create: (name: string) => Promise<Result>,
): Promise<Result | undefined> {
  const box = Object.assign(window.createInputBox(), {
    title: TITLE,
    prompt: "The skill's name, in lower-case letters, digits and hyphens.",
    ignoreFocusOut: true,
  });
  return new Promise<Result | undefined>((resolve) => {
    box.onDidHide(() => resolve(undefined));
    box.onDidChangeValue(() => {
      box.validationMessage = undefined;
    });
    box.onDidAccept(async () => {
      const name = box.value.trim();
      if (!name || box.busy) return;
      box.busy = true;
      await create(name).then(resolve, (error: Error) => {
        box.validationMessage = plainText(error.message);
      });
      box.busy = false;
    });
    box.show();
  }).finally(() => box.dispose());
}

async function open(skill: Uri): Promise<void> {
  // The active group may be the preview's, which the new file would cover.
  const viewColumn = (window.activeTextEditor ?? window.visibleTextEditors[0])?.viewColumn;
  const document = await workspace.openTextDocument(skill);
  const selection = descriptionIn(document);
  await window.showTextDocument(document, { preview: false, viewColumn, selection });
}

/** It is the first thing that an author writes over. */
function descriptionIn(document: TextDocument): Range | undefined {
  const found = /(?<=^description: ).+/m.exec(document.getText());
  if (!found) return undefined;
  const start = document.positionAt(found.index);
  return new Range(start, start.translate(0, found[0].length));
}

async function pickProject(): Promise<Uri | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 1) return folders[0]?.uri;
  if (folders.length > 1) return (await window.showWorkspaceFolderPick())?.uri;
  const picked = await window.showOpenDialog({
    title: "The project for the new skill",
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return picked?.[0];
}
