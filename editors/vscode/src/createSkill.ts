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
  const name = await window.showInputBox({
    title: TITLE,
    prompt: "The skill's name, in lower-case letters, digits and hyphens.",
    placeHolder: "release-notes",
  });
  if (!name) return;

  const created = await server.newSkill({
    folder: folder.toString(),
    name,
    target: agent.description,
  });
  await window.showTextDocument(Uri.parse(created.uri), { preview: false });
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
