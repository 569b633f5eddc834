import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import which from "which";
import { writeFiles } from "./codeServer.mjs";
import { Workbench } from "./workbench.mjs";

const SKILL = ".agents/skills/broken/SKILL.md";
const RECORDING_SERVER = `#!/bin/sh\ntouch "$0.ran"\nexec "${which.sync("skill-lsp")}" "$@"\n`;
const pathSetting = (program) => ({
  ".vscode/settings.json": JSON.stringify({ "skill-lsp.path": program }),
});
const FILES = {
  [SKILL]: "---\nname: broken\ndescription: Use when: never.\n---\nText.\n",
  "tools/skill-lsp": RECORDING_SERVER,
  ...pathSetting("tools/skill-lsp"),
};
const searchPath = process.env.PATH.split(path.delimiter)
  .filter((folder) => !fs.existsSync(path.join(folder, "skill-lsp")))
  .join(path.delimiter);

const code = new Workbench();
const hasRun = (program) => fs.existsSync(path.join(code.project, `${program}.ran`));
const setPath = (program) => writeFiles(code.project, pathSetting(program));

before(() => code.launch(FILES, { searchPath, trusted: false }));
after(() => code.close());

code.step("with no server, it says how to install one", async () => {
  await code.open(SKILL);
  await code.see(".notification-toast", /not found.*pipx install/);
  await code.see(".statusbar-item.warning-kind", "skill-lsp");
  await code.screenshot("no-server");
});

code.step("an untrusted workspace's programs are not run", async () => {
  writeFiles(code.project, { ".venv/bin/skill-lsp": RECORDING_SERVER });
  await code.run("Skill: Restart Server");
  await code.see(".notification-toast", /\.venv.*Restricted Mode/);
  assert.ok(!hasRun(".venv/bin/skill-lsp") && !hasRun("tools/skill-lsp"));
});

code.step("once it is trusted, the setting comes first", async () => {
  await code.find(".statusbar-item", "Restricted Mode").click();
  await code.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
  await code.see(".squiggly-error");
  assert.ok(hasRun("tools/skill-lsp"));
});

code.step("a wrong setting is reported, not passed over", async () => {
  setPath("tools/missing");
  await code.see(".notification-toast", /tools\/missing, which is not a program/);
  await code.seeNo(".squiggly-error");
});

code.step("without the setting, the workspace's environment is used", async () => {
  setPath("");
  await code.see(".squiggly-error");
  assert.ok(hasRun(".venv/bin/skill-lsp"));
});
