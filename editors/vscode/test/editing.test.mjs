import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import { Workbench } from "./workbench.mjs";

const DEPLOY = ".claude/skills/deploy/SKILL.md";
const MARKUP = ".claude/skills/markup/SKILL.md";
const COMMAND = ".claude/commands/greet.md";
const HOSTILE = `<img src="x" onerror="document.body.remove()"></pre><script>alert(1)</script>`;
const FILES = {
  [DEPLOY]: `---
name: deploy
description: Ship a service. Use when: a release is approved.
arguments: [service, region]
context: fork
disallowed-tools: Edit Write
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: make audit
---
Deploy $service to $region.

Latest commit: !\`git log -1 --oneline\`

1. Follow \${CLAUDE_SKILL_DIR}/checklist.md.
2. Watch the error rate of $service for five minutes.
3. Roll back if it rises.
`,
  ".claude/skills/deploy/checklist.md": "Run the tests.\n",
  [MARKUP]: `---\nname: markup\ndescription: Shows HTML.\n\n---\n${HOSTILE}\n`,
  [COMMAND]: "---\ndescription: Greets someone.\n---\nSay hello to $ARGUMENTS.\n",
  // This makes Copilot a target, and Copilot does not repair the unquoted colon.
  ".github/skills/triage/SKILL.md":
    "---\nname: triage\ndescription: Sorts bugs.\n---\nSort them.\n",
  "README.md": "# Shop\n",
};
const LANGUAGE = '.statusbar-item[id="status.editor.mode"]';
const STATUS = '.statusbar-item[id="skill-lsp.skill-lsp.targets"]';

const code = new Workbench();
const chooseAgent = (name) => code.preview.getByRole("radio", { name }).check();
const typeArguments = (text) => code.preview.getByLabel("Arguments").fill(text);

before(() => code.launch(FILES));
after(() => code.close());

code.step("a fault gets a squiggle, and the status item names the targets", async () => {
  await code.open(DEPLOY);
  await code.see(".squiggly-error");
  await code.see(STATUS, "Claude Code");
});

code.step("the code lens opens the preview", async () => {
  await code.find(".codelens-decoration a", "Preview").click();
  await code.seeInPreview("h1", "deploy");
  await code.seeInPreview("#turn", /fork.*Edit.*Write.*PreToolUse.*make audit/s);
  assert.equal(await code.preview.locator("#targets tbody tr").count(), 12);
});

code.step("the preview follows typed arguments", async () => {
  await typeArguments("");
  await code.seeInPreview('mark:empty[data-source="$region"]');
  await code.type("checkout eu-west-1");
  await code.seeInPreview("#prompt pre", "Deploy checkout to eu-west-1.");
  await code.seeInPreview("mark.argument", /^eu-west-1$/);
  await code.seeInPreview("mark.variable");
  await code.seeInPreview("mark.shell", "git log");
});

code.step("a skill is served as Markdown too", async () => {
  await code.open(DEPLOY, "Ship a service");
  await code.see(LANGUAGE, "Skill");
  await code.run("Change Language Mode");
  await code.find(".quick-input-box input").fill("Markdown");
  await code.pick("(markdown)");
  await code.see(LANGUAGE, "Markdown");
  await code.type(" safely");
  await code.seeInPreview("#catalog", "safely");
  await code.see(".squiggly-error");
});

code.step("the preview follows the theme", async () => {
  await code.run("View: Toggle Primary Side Bar Visibility");
  const colours = new Set();
  for (const colorScheme of ["dark", "light"]) {
    await code.page.emulateMedia({ colorScheme });
    const prompt = await code.seeInPreview(`.vscode-${colorScheme} #prompt pre`);
    colours.add(await prompt.evaluate((node) => getComputedStyle(node).color));
    await code.screenshot(`preview-${colorScheme}`);
  }
  assert.equal(colours.size, 2);
});

code.step("the preview shows the agent that is picked", async () => {
  await chooseAgent("Codex");
  await code.seeInPreview("#command", "$deploy");
  await code.seeInPreview("#prompt pre", "Deploy $service to $region.");
  await chooseAgent("Copilot");
  await code.seeInPreview(".obstacle", /Not loaded in .*Copilot/);
  await code.screenshot("rejected");
});

code.step("a quick fix clears its problem, in the editor and in the preview", async () => {
  await code.open(DEPLOY, "Use when:");
  await code.press("Control+.");
  await code.see(".action-widget .monaco-list-row.focused", /quote/i);
  await code.press("Enter");
  await code.seeNo(".squiggly-error");
  await code.seeNo(".obstacle", /Not loaded/, code.preview);
});

code.step("the preview follows unsaved edits", async () => {
  await chooseAgent("Claude Code");
  await code.open(DEPLOY, "if it rises.");
  await code.type(" Tell the owners of $service.");
  await code.seeInPreview("#prompt pre", "Tell the owners of checkout.");
});

code.step("a hover shows the expansion", async () => {
  await code.open(DEPLOY, "Deploy $ser");
  await code.run("Show or Focus Hover");
  await code.see(".monaco-hover", /Deploy [^$\s]+ to [^$\s]+/);
  await code.screenshot("hover");
  await code.press("Escape");
});

code.step("the preview moves to the next skill, whose markup stays text", async () => {
  await code.open(MARKUP);
  await code.seeInPreview("#prompt pre", HOSTILE);
  assert.equal(await code.preview.locator("main img, main script").count(), 0);
});

// VS Code's own skill support does not know this key, so the offer can only be the server's.
code.step("a completion is accepted", async () => {
  await code.open(MARKUP, "Shows HTML.\n");
  await code.type("disallo");
  await code.press("Control+Space");
  await code.see(".suggest-widget .monaco-list-row.focused", "disallowed-tools");
  await code.press("Enter");
  await code.see(".view-line", "disallowed-tools:");
  await code.press("Escape");
});

code.step("a command file is served, and other Markdown is left alone", async () => {
  await code.open(COMMAND);
  await code.seeInPreview("#command", "/greet");
  await code.see(STATUS, "Claude Code");
  await code.open("README.md");
  await code.seeNo(STATUS);
  await code.seeInPreview("#command", "/greet");
});

code.step("the preview remembers each skill's arguments", async () => {
  await code.open(DEPLOY);
  await code.seeInPreview("#prompt pre", "Deploy checkout to eu-west-1.");
});

code.step("the status item picks the targets, and they outlast a restart", async () => {
  await code.find(STATUS).click();
  await code.pick("Gemini");
  await code.find(".quick-input-action a", "OK").click();
  await code.see(STATUS, "Gemini");
  await code.run("Skill: Restart Server");
  await code.run("Skill: Show Server Log");
  await code.see(".panel .view-lines", /Using\sskill-lsp.*Using\sskill-lsp/s);
  await code.run("View: Toggle Panel Visibility");
  await code.open(MARKUP);
  await code.seeInPreview("h1", "markup");
  await code.seeInPreview("#agents .chosen", "Gemini");
});

code.step("New Skill writes a skill and opens it, but never over another", async () => {
  const submit = async (name) => {
    await code.find(".quick-input-box input").fill(name);
    await code.press("Enter");
  };
  await code.run("Skill: New Skill");
  await code.pick("claude-code");
  await code.see(".quick-input-message", "name");
  await submit("deploy");
  await code.see(".quick-input-message", "exists");
  await submit("cut-release");
  await code.see(".view-line", /name:\scut-release/);
  await code.seeInPreview("h1", "cut-release");
  assert.ok(fs.existsSync(path.join(code.project, ".claude/skills/cut-release/SKILL.md")));
});

code.step("the preview comes back after a reload of the window", async () => {
  await typeArguments("v2.4");
  await code.seeInPreview("button", "Use samples");
  await Promise.all([code.page.waitForEvent("load"), code.run("Developer: Reload Window")]);
  await code.seeInPreview("h1", "cut-release");
  assert.equal(await code.preview.getByLabel("Arguments").inputValue(), "v2.4");
});
