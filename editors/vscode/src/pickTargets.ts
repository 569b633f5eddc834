import { window } from "vscode";
import type { CurrentSkill } from "./currentSkill";
import { plainText } from "./messages";
import type { Server } from "./server";

export async function pickTargets(server: Server, skill: CurrentSkill): Promise<void> {
  const { available, chosen } = await server.targets(await skill.find());
  const setting = server.targetSetting;
  const inForce = [...setting.value, ...chosen.map(({ target }) => target)];
  const choices = available.map(({ target, title }) => ({
    target,
    label: title,
    description: plainText(chosen.find((choice) => choice.target === target)?.why ?? ""),
    picked: inForce.includes(target) || inForce.includes("all"),
  }));
  const items = choices.sort((a, b) => Number(b.picked) - Number(a.picked));
  const picked = await window.showQuickPick(items, {
    title: setting.isSaved
      ? "Targets for every skill here, saved in the workspace's settings"
      : "Targets for this window, until it is closed or reloaded",
    placeHolder: "Select none to leave it to the project's config and each file's place",
    canPickMany: true,
  });
  // Saving one file's targets unchanged would force them on all the other files.
  if (!picked || items.every((item) => item.picked === picked.includes(item))) return;
  await setting.update(picked.map(({ target }) => target));
}
