// A plugin's manifest, in a project that has no skill yet to start the server.
import assert from "node:assert/strict";
import { openWorkbench, WORKSPACE_SETTINGS } from "./support/workbench.mjs";

const MANIFEST = ".claude-plugin/plugin.json";
const SAVED = '{\n  "name": "kit",\n  "version": "1.0.0"\n}\n';
const SUGGESTION = ".suggest-widget .monaco-list-row .label-name";

const code = openWorkbench({
  [MANIFEST]: SAVED,
  "prompts/tides.md": "Report the tides.\n",
  [WORKSPACE_SETTINGS]: { "files.autoSave": "off" },
});

code.step("a hover explains a key", async () => {
  await code.open(MANIFEST, '"vers');
  await code.eventually(async () => {
    await code.run("Show or Focus Hover");
    assert.match((await code.texts(".monaco-hover")).join(), /Users get an update/);
  });
  await code.press("Escape");
});

code.step("a key is suggested as you type", async () => {
  await code.open(MANIFEST, '"kit",');
  await code.type('\n"');
  await code.see(SUGGESTION, "author");
  await code.type("command");
  await code.seeOnly(SUGGESTION, ["commands"]);
  await code.press("Enter");
  await code.see(".view-line", /"commands":\s\[\],/);
});

code.step("an unsaved fault is marked, and its quick fix clears it", async () => {
  await code.press("End");
  await code.press("ArrowLeft");
  await code.press("ArrowLeft");
  await code.type('"prompts"');
  await code.see(".squiggly-error");
  await code.press("Escape");
  await code.press("Control+.");
  await code.see(".action-widget .monaco-list-row.focused", "./prompts");
  await code.press("Enter");
  await code.see(".view-line", '["./prompts"]');
  await code.seeNo(".squiggly-error");
  assert.equal(code.read(MANIFEST), SAVED);
});
