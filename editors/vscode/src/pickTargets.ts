import { ConfigurationTarget, window, workspace } from "vscode";
import { configuredTargets, type Server } from "./server";

export async function pickTargets(server: Server): Promise<void> {
  const { available, chosen } = await server.targets(window.activeTextEditor?.document.uri);
  const configured = configuredTargets();
  const picked = await window.showQuickPick(
    available.map(({ target, title }) => ({
      target,
      label: title,
      description: chosen.find((choice) => choice.target === target)?.why,
      picked: configured.includes(target) || configured.includes("all"),
    })),
    {
      title: "Check skills against",
      placeHolder: "Select none to leave it to the project's config and each file's place",
      canPickMany: true,
    },
  );
  if (!picked) return;

  const settings = workspace.getConfiguration("skill-lsp");
  const targets = picked.map(({ target }) => target);
  const scope = workspace.workspaceFolders
    ? ConfigurationTarget.Workspace
    : ConfigurationTarget.Global;
  await settings.update("targets", targets, scope);
}
