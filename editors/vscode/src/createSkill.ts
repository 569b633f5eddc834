import { Uri, window, workspace } from "vscode";
import type { Server } from "./server";

const TITLE = "New Skill";

export async function createSkill(server: Server): Promise<void> {
  const { available } = await server.targets();
  const folder = await pickProject();
  if (!folder) return;
  const agent = await window.showQuickPick(
    available.map(({ target, title }) => ({ label: title, description: target })),
    { title: TITLE, placeHolder: "The agent whose skills folder it goes in" },
  );
  if (!agent) return;

  let prompt = "The skill's name, in lower-case letters, digits and hyphens.";
  let name: string | undefined;
  for (;;) {
    name = await window.showInputBox({ title: TITLE, prompt, value: name, ignoreFocusOut: true });
    if (!name) return;
    const request = { folder: folder.toString(), name, target: agent.description };
    const created = await server.newSkill(request).catch((error: Error) => error);
    if (!(created instanceof Error)) return open(Uri.parse(created.uri));
    prompt = created.message;
  }
}

async function open(skill: Uri): Promise<void> {
  // The active group may be the preview's, which the new file would cover.
  const viewColumn = (window.activeTextEditor ?? window.visibleTextEditors[0])?.viewColumn;
  await window.showTextDocument(skill, { preview: false, viewColumn });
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
