// The language features, and the commands.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import {
  LANGUAGE,
  openWorkbench,
  STATUS,
  skill,
  TOAST,
  USER_SETTINGS,
  WORKSPACE_SETTINGS,
} from "./support/workbench.mjs";

const GOOD = ".claude/skills/good/SKILL.md";
const DRAFT = ".claude/skills/draft/SKILL.md";
const DEPLOY = ".claude/skills/deploy/SKILL.md";
const PLACES = [".github/skills", ".agents/skills", "library", "~/.claude/skills"];
const CLAUDE_FIELDS = `allowed-tools: Read
model: opus
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: make audit
`;
const DEAD_LINK = "# Steps\n\nSee [the list](missing.md).\n";
const PROBLEM = ".markers-panel .marker-message-line";
const SUGGESTION = ".suggest-widget .monaco-list-row .label-name";
const TICKED = '.quick-input-list .monaco-list-row[aria-checked="true"] .label-name';

const code = openWorkbench({
  [GOOD]: skill("good", { fields: CLAUDE_FIELDS, body: DEAD_LINK }),
  [DRAFT]: skill("draft", { fields: "\n", body: "First line.\n\nSecond line.\n" }),
  ".claude/skills/draft/notes.md": "Notes.\n",
  ".github/prompts/review.prompt.md": "---\ncolour: red\n---\nReview it.\n",
  "README.md": "# Shop\n\nShopping.\n",
  // VS Code merges this with the extension's default.
  [WORKSPACE_SETTINGS]: { "files.associations": { "*.tmpl": "html" } },
});

async function showProblemsOf(pattern) {
  await code.run("View: Focus Problems");
  await code.find(".viewpane-filter input").fill(pattern);
}

async function submit(text) {
  await code.find(".quick-input-box input").fill(text);
  await code.press("Enter");
}

async function chooseTargets({ ticked, toggle }) {
  await code.click(STATUS);
  await code.seeOnly(TICKED, ticked);
  for (const title of toggle) await code.pick(title);
  await code.click(".quick-input-action a", "OK");
}

// One voice

code.step("Claude Code's fields raise no problem, and a dead link raises one", async () => {
  await code.open(GOOD);
  await code.see(STATUS, "Claude Code");
  await code.see(LANGUAGE, "Markdown");
  await code.run("View: Focus Problems");
  await code.see(PROBLEM, /missing\.md.*skill-lsp/s);
  assert.equal((await code.texts(PROBLEM)).length, 1);
  await code.click(".pane-header", "Outline");
  await code.click(".pane-header", "shop");
  await code.see(".outline-tree .outline-element", "allowed-tools");
  await code.see(".outline-tree .outline-element", "# Steps");
  const outline = await code.texts(".outline-tree .outline-element");
  assert.equal(outline.filter((row) => row.includes("Steps")).length, 1);
  await code.screenshot("one-voice");
  assert.deepEqual(code.settings(USER_SETTINGS), {});
});

code.step("VS Code's own checks are one command away, and one command back", async () => {
  await code.open(GOOD);
  await code.run("Skill: Toggle VS Code's Own Skill Support");
  await code.see(PROBLEM, "Attribute 'model' is not supported");
  await code.see(PROBLEM, /missing\.md.*skill-lsp/s);
  await code.see(TOAST, "files.associations in your user settings");
  await code.run("Skill: Toggle VS Code's Own Skill Support");
  await code.seeNo(PROBLEM, "is not supported");
  await code.see(TOAST, "support is off");
  assert.deepEqual(code.settings(USER_SETTINGS), {});
  await code.run("Notifications: Clear All Notifications");
});

code.step("it is the same wherever a skill lives", async () => {
  for (const [index, place] of PLACES.entries()) {
    const name = `place-${index}`;
    code.write({ [`${place}/${name}/SKILL.md`]: skill(name, { body: DEAD_LINK }) });
    await code.open(`${place}/${name}/SKILL.md`);
    await code.see(LANGUAGE, "Markdown");
    await showProblemsOf(`**/${name}/**`);
    await code.eventually(async () => {
      assert.match((await code.texts(PROBLEM)).join("|"), /^[^|]*missing\.md[^|]*skill-lsp[^|]*$/);
    });
  }
});

code.step("a prompt file keeps VS Code's own checks", async () => {
  await code.open(".github/prompts/review.prompt.md");
  await code.see(LANGUAGE, "Prompt");
  await showProblemsOf("**/*.prompt.md");
  await code.see(PROBLEM, "Attribute 'colour' is not supported");
  await code.run("View: Toggle Panel Visibility");
});

code.step("keys are suggested as you type, once each, and indented as YAML", async () => {
  await code.open(DRAFT, "asked for it.\n");
  await code.type("argument-h");
  await code.seeOnly(SUGGESTION, ["argument-hint"]);
  await code.press("Enter");
  await code.see(".view-line", "argument-hint:");
  await code.type("file");
  await code.see(".statusbar-item", "Spaces: 2");
});

code.step("a link's target is suggested once", async () => {
  await code.open(DRAFT, "First line.");
  await code.type(" Read [the notes](");
  await code.see(SUGGESTION, "notes.md");
  await code.type("not");
  await code.seeOnly(SUGGESTION, ["notes.md"]);
  await code.press("Enter");
  await code.see(".view-line", "(notes.md)");
});

code.step("prose gets no suggestions, in a skill or in other Markdown", async () => {
  for (const [file, line] of [
    [DRAFT, "Second line."],
    ["README.md", "Shopping."],
  ]) {
    await code.open(file, line);
    await code.type(" S");
    // Saving waits for a longer pause in typing than suggestions do.
    await code.eventually(() => assert.ok(code.read(file).includes(`${line} S`)));
    assert.deepEqual(await code.texts(SUGGESTION), []);
  }
  await code.seeNo(STATUS);
});

// Never stale

code.step(
  "a collision ends when the other skill is moved or deleted with its tab open",
  async () => {
    const [first, second] = ["first", "second"].map((name) => `.claude/skills/twin-${name}`);
    const twin = { [`${second}/SKILL.md`]: skill("twin-first", { body: "Differs.\n" }) };
    code.write({ [`${first}/SKILL.md`]: skill("twin-first"), ...twin });
    await code.open(`${second}/SKILL.md`);
    await code.run("View: Keep Editor");
    await code.open(`${first}/SKILL.md`);
    await showProblemsOf("**/twin-first/**");
    await code.see(PROBLEM, "twin-second");
    fs.renameSync(code.path(second), code.path("~/twin-second"));
    await code.seeNo(PROBLEM, "twin-second");
    code.write(twin);
    await code.see(PROBLEM, "twin-second");
    fs.rmSync(code.path(`${second}/SKILL.md`));
    await code.seeNo(PROBLEM, "twin-second");
    await code.see(".tab", "twin-second");
    await code.run("View: Toggle Panel Visibility");
  },
);

// Hovers and fixes

code.step("a quick fix clears its problem", async () => {
  code.write({
    [DEPLOY]: `---
name: deploy
description: Ship a service. Use when: a release is approved.
arguments: [service, region]
---
Deploy $service to $region.
`,
  });
  await code.open(DEPLOY, "Use when:");
  // The skill in .github makes Copilot a target, and Copilot does not repair the unquoted colon.
  await code.see(".squiggly-error");
  await code.press("Control+.");
  await code.see(".action-widget .monaco-list-row.focused", /quote/i);
  await code.press("Enter");
  await code.seeNo(".squiggly-error");
});

code.step("a hover shows the expansion", async () => {
  await code.open(DEPLOY, "Deploy $ser");
  await code.run("Show or Focus Hover");
  await code.see(".monaco-hover", /Deploy [^$\s]+ to [^$\s]+/);
  await code.screenshot("hover");
  await code.press("Escape");
});

// Commands

code.step(
  "New Skill shows a refusal as an error, and then writes and opens the skill",
  async () => {
    await code.run("Skill: New Skill");
    await code.see('.quick-input-list .monaco-list-row[data-index="1"]', ".claude/skills");
    await code.pick("Claude Code");
    await code.see(".quick-input-message", "name");
    await submit("deploy");
    const refusal = await code.see(".quick-input-message", "exists");
    assert.doesNotMatch(await refusal.innerText(), /`/);
    await code.see(".quick-input-box .monaco-inputbox.error");
    await code.screenshot("new-skill");
    await submit("cut-release");
    await code.see(".view-line", /name:\scut-release/);
    await code.see(".statusbar-item", /Ln 3, .* selected/);
    assert.ok(code.exists(".claude/skills/cut-release/SKILL.md"));
  },
);

code.step("Choose Targets ticks those in force, and saves only a change", async () => {
  const saved = () => code.settings(WORKSPACE_SETTINGS)["skill-lsp.targets"];
  await code.see(STATUS, "Claude Code, Copilot");
  await chooseTargets({ ticked: ["Claude Code", "Copilot"], toggle: [] });
  await code.click(STATUS);
  await code.seeOnly(TICKED, ["Claude Code", "Copilot"]);
  await code.seeNo(".quick-input-list", "`");
  await code.screenshot("targets");
  assert.equal(saved(), undefined);
  await code.press("Escape");

  await chooseTargets({ ticked: ["Claude Code", "Copilot"], toggle: ["Copilot", "OpenCode"] });
  await code.see(STATUS, "Claude Code, OpenCode");
  assert.deepEqual(saved(), ["claude-code", "opencode"]);
});

code.step("the targets outlast a restart, and choosing none removes the setting", async () => {
  const starts = code.serversUsed.length;
  await code.run("Skill: Restart Server");
  await code.eventually(() => assert.equal(code.serversUsed.length, starts + 1));
  const both = ["Claude Code", "OpenCode"];
  await chooseTargets({ ticked: both, toggle: both });
  await code.see(STATUS, "Claude Code, Copilot");
  assert.ok(!("skill-lsp.targets" in code.settings(WORKSPACE_SETTINGS)));
  assert.deepEqual(await code.texts(TOAST), []);
});

code.step("a wrong target's name is reported as plain text", async () => {
  const link = "[Fix it](command:workbench.action.showCommands)";
  code.write({ [WORKSPACE_SETTINGS]: { "skill-lsp.targets": [link] } });
  await code.see(TOAST, "is not a target");
  await code.run("Notifications: Clear All Notifications");
  await code.seeNo(TOAST);
  await code.run("Skill: Restart Server");
  const toast = await code.see(TOAST, "is not a target");
  assert.match(await toast.innerText(), /“\[Fix it\] \(command:/);
});

code.step("with no folder open, Choose Targets writes no settings", async () => {
  await code.closeFolder();
  await code.open("~/.claude/skills/place-3/SKILL.md");
  await code.see(STATUS, "Claude Code");
  await chooseTargets({ ticked: ["Claude Code"], toggle: ["OpenCode"] });
  await code.see(STATUS, "Claude Code, OpenCode");
  assert.deepEqual(code.settings(USER_SETTINGS), {});
  assert.deepEqual(code.settings("~/data/Machine/settings.json"), {});
});
