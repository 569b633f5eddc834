// The preview panel.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { openWorkbench, skill, USER_SETTINGS, WORKSPACE_SETTINGS } from "./support/workbench.mjs";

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
const MENU_WAIT_MS = 8_000;
const NARROW_PANE_PX = 316;

const code = openWorkbench(FILES);
const chooseAgent = (name) => code.preview.getByRole("radio", { name }).check();
const agents = () => code.preview.locator("#agents label").allInnerTexts();
const typeArguments = (text) => code.preview.getByLabel("Arguments").fill(text);

async function chooseOther(name) {
  await code.preview.locator("#others summary").click();
  const button = await code.seeInPreview("#others button", name);
  await code.screenshot("others");
  await button.click();
}

/** Writes a new skill, and opens it and its preview. */
async function previewNew(name) {
  const file = `.claude/skills/${name}/SKILL.md`;
  code.write({ [file]: skill(name) });
  await code.open(file);
  await code.seeInPreview("h1", name);
  return file;
}

code.step("the code lens opens the preview", async () => {
  await code.run("View: Close All Editors");
  await code.run("View: Toggle Primary Side Bar Visibility");
  await code.open(DEPLOY);
  await code.click(".codelens-decoration a", "Preview");
  await code.seeInPreview("h1", "deploy");
  await code.seeInPreview("#turn", /fork.*Edit.*Write.*PreToolUse.*make audit/s);
  await code.see(".codelens-decoration", /Refused\sby\sCopilot\s·\sLoads\sin\sClaude\sCode/);
});

code.step("it follows typed arguments, and trailing spaces leave the command whole", async () => {
  await typeArguments("");
  await code.seeInPreview('mark:empty[data-source="$region"]');
  await code.type("checkout eu-west-1");
  await code.seeInPreview("#prompt pre", "Deploy checkout to eu-west-1.");
  await code.seeInPreview("mark.argument", /^eu-west-1$/);
  await code.seeInPreview("mark.variable");
  await code.seeInPreview("mark.shell", "git log");
  await typeArguments("cart    ");
  await code.seeInPreview("#prompt pre", "Deploy cart to");
  assert.equal(await code.preview.locator("#command").innerText(), "/deploy");
  await typeArguments("checkout eu-west-1");
});

code.step("it follows the theme", async () => {
  const colours = new Set();
  for (const theme of ["light", "dark"]) {
    if (theme === "dark") await code.run("Preferences: Toggle between Light/Dark Themes");
    const prompt = await code.seeInPreview(`.vscode-${theme} #prompt pre`);
    colours.add(await prompt.evaluate((node) => getComputedStyle(node).color));
    await code.screenshot(`preview-${theme}`);
  }
  assert.equal(colours.size, 2);
});

code.step("it shows the agent that is picked", async () => {
  await chooseAgent("Copilot");
  await code.seeInPreview(".verdict.refused", /Refused by .*Copilot/);
  await code.screenshot("refused");
  await chooseAgent("Claude Code");
  await code.seeInPreview(".verdict.loads", "Loads in Claude Code");
});

code.step("the other targets are folded away, and say where to install", async () => {
  assert.deepEqual(await agents(), ["Claude Code", "Copilot"]);
  await code.seeNo("#others button", undefined, code.preview);
  await chooseOther("Codex");
  await code.seeInPreview(".verdict.would-load", ".codex/skills");
  await code.seeInPreview("#command", "$deploy");
  await code.seeInPreview("#prompt pre", "Deploy $service to $region.");
  await code.screenshot("would-load");
});

code.step("what is not known gets no cross", async () => {
  await chooseOther("Cursor");
  await code.seeInPreview(".verdict.unknown", "Unknown for Cursor");
  await code.seeInPreview("#agents .unknown", "Cursor");
  await code.screenshot("unknown");
  await chooseAgent("Claude Code");
});

code.step("it follows unsaved edits", async () => {
  await code.run("File: Toggle Auto Save");
  await code.eventually(() => assert.equal(code.settings(USER_SETTINGS)["files.autoSave"], "off"));
  await code.open(DEPLOY, "if it rises.");
  await code.type(" Tell the owners of $service.");
  await code.seeInPreview("#prompt pre", "Tell the owners of checkout.");
  assert.doesNotMatch(code.read(DEPLOY), /owners/);
  await code.press("Control+s");
});

code.step("it moves to the next skill, whose markup stays text", async () => {
  await code.open(MARKUP);
  await code.seeInPreview("#prompt pre", HOSTILE);
  assert.equal(await code.preview.locator("main img, main script").count(), 0);
});

code.step("it shows a command file, and stays there for other Markdown", async () => {
  await code.open(COMMAND);
  await code.seeInPreview("#command", "/greet");
  await code.open("README.md");
  await typeArguments("Ada");
  await code.seeInPreview("#prompt pre", "Say hello to Ada.");
});

code.step("it remembers each skill's arguments", async () => {
  await code.open(DEPLOY);
  await code.seeInPreview("#prompt pre", "Deploy checkout to eu-west-1.");
});

code.step("nothing overflows a narrow pane", async () => {
  const long = "migrate-the-billing-database-to-the-new-cluster";
  code.write({ [`.claude/skills/${long}/SKILL.md`]: skill(long, { body: "Move $ARGUMENTS.\n" }) });
  const wide = code.page.viewportSize();
  const activityBar = await code.find(".part.activitybar").boundingBox();
  await code.page.setViewportSize({ ...wide, width: 2 * NARROW_PANE_PX + activityBar.width });
  for (const name of [long, "deploy"]) {
    if (name === "deploy") await code.preview.locator("#others summary").click();
    await code.open(`.claude/skills/${name}/SKILL.md`);
    await code.seeInPreview("h1", name);
    await code.screenshot(`narrow-${name}`);
    const { width, overflowing } = await code.preview.locator("main").evaluate((main) => ({
      width: innerWidth,
      overflowing: [...main.querySelectorAll("*")]
        .filter(
          (node) => node.getBoundingClientRect().right > main.getBoundingClientRect().right + 1,
        )
        .map((node) => node.id || node.tagName),
    }));
    assert.ok(width <= NARROW_PANE_PX, `The pane is ${width} px wide.`);
    assert.deepEqual(overflowing, []);
  }
  await code.preview.locator("#others summary").click();
  await code.page.setViewportSize(wide);
});

code.step("a shadowed skill shows no prompt", async () => {
  await code.open(COMMAND);
  await code.seeInPreview("#prompt pre", "Say hello");
  code.write({ ".claude/skills/greet/SKILL.md": skill("greet") });
  await code.seeInPreview(".verdict.shadowed", ".claude/skills/greet/SKILL.md");
  await code.see(".codelens-decoration", /Shadowed\sin\sClaude\sCode/);
  await code.seeNo("#prompt", undefined, code.preview);
  await code.screenshot("shadowed");
  fs.rmSync(code.path(".claude/skills/greet"), { recursive: true });
  await code.seeInPreview("#prompt pre", "Say hello");
});

code.step("a published skill leads with its own target, and then its judges", async () => {
  const file = "skills/summarise/SKILL.md";
  code.write({ [file]: skill("summarise", { body: "Summarise $ARGUMENTS in a paragraph.\n" }) });
  await code.open(file);
  await code.seeInPreview("h1", "summarise");
  await code.seeInPreview(".verdict.would-load", ".claude/skills");
  assert.deepEqual((await agents()).slice(0, 3), ["Standard", "Claude Code", "Codex"]);
  await code.screenshot("library");
});

// Hovers and fixes

const ACTION = ".action-widget .monaco-list-row";

/** Opens a new skill with the cursor at the end of `text`, once it has a problem. */
async function openFaulty(name, content, text) {
  const file = `.claude/skills/${name}/SKILL.md`;
  code.write({ [file]: skill(name, content) });
  await code.open(file, text);
  await code.see(".squiggly-error, .squiggly-warning");
}

/** VS Code drops the request if the file's problems are published again meanwhile. */
function openFixes() {
  return code.eventually(async () => {
    await code.press("Control+.");
    await code.find(ACTION).waitFor({ timeout: MENU_WAIT_MS });
  });
}

async function takeFirstFix(title, fixed) {
  await openFixes();
  await code.see(`${ACTION}.focused`, title);
  await code.press("Enter");
  await code.see(".view-line", fixed);
  await code.press("Control+s");
}

code.step("a hover leads with the expanded line, and labels examples", async () => {
  await code.open(DEPLOY, "error rate of $ser");
  await code.run("Show or Focus Hover");
  await code.see(".monaco-hover", /^\s*2\. Watch the error rate of service .*\^{7}.*the example/s);
  await code.screenshot("hover-placeholder");
  await code.press("Escape");
  await code.open(DEPLOY, "cont");
  await code.run("Show or Focus Hover");
  await code.see(".monaco-hover", "Example:");
  await code.press("Escape");
});

code.step("an unquoted glob gets its fix first", async () => {
  await openFaulty("globs", { fields: "paths:\n  - **/*.ts\n" }, "**/");
  await takeFirstFix("Quote the value", '"**/*.ts"');
});

code.step("both prices are marked, and one fix escapes them", async () => {
  await openFaulty("prices", { body: "Free is $0 and Pro is $9\n" }, "is $");
  await code.eventually(async () =>
    assert.equal((await code.texts(".squiggly-warning")).length, 2),
  );
  await takeFirstFix("Escape the placeholders", /\\\$0.*\\\$9/);
});

code.step("one fix changes every use of a guessed variable", async () => {
  code.write({ ".claude/skills/guess/run.sh": "date\n" });
  const body = "Run `sh {baseDir}/run.sh`.\n\nThen run `sh $SKILL_DIR/run.sh`.\n";
  await openFaulty("guess", { body }, "{base");
  await takeFirstFix("in 2 places", /Then.*CLAUDE_SKILL_DIR/);
});

code.step("with no fix, Enter opens the rule's manual and ignores nothing", async () => {
  await openFaulty("filler", { body: "1. Say what to do first.\n" }, "1. Say");
  await openFixes();
  await code.see(`${ACTION}.focused`, "Explain leftover-template");
  await code.see(ACTION, "Ignore leftover-template");
  await code.screenshot("no-fix");
  await code.press("Enter");
  await code.seeInPreview("h2", "leftover-template");
  await code.screenshot("manual");
  await code.run("View: Close Editor");
});

// Never stale

code.step("it follows a skill on disk after its tab is closed", async () => {
  await code.open("README.md");
  const file = await previewNew("closed");
  await code.run("View: Close Editor");
  code.write({ [file]: skill("closed", { body: "Changed on disk.\n" }) });
  await code.seeInPreview("#prompt pre", "Changed on disk.");
  fs.renameSync(code.path(".claude/skills/closed"), code.path(".claude/skills/moved"));
  await code.seeInPreview("#notice", `${file} was deleted or moved.`);
  await code.seeNo("main", undefined, code.preview);
  await code.screenshot("deleted");
  fs.renameSync(code.path(".claude/skills/moved"), code.path(".claude/skills/closed"));
  await code.seeInPreview("#prompt pre", "Changed on disk.");
});

code.step("it follows a change to the agent's settings", async () => {
  await previewNew("optional");
  code.write({ ".claude/settings.json": { skillOverrides: { optional: "off" } } });
  await code.seeInPreview(".verdict.disabled", "skillOverrides");
  fs.rmSync(code.path(".claude/settings.json"));
  await code.seeInPreview(".verdict.loads");
});

code.step("it drops a skill that is deleted while its tab is open", async () => {
  const file = await previewNew("doomed");
  fs.rmSync(code.path(file));
  await code.seeInPreview("#notice", `${file} was deleted or moved.`);
});

code.step("after an outage, it shows the skill that was opened meanwhile", async () => {
  await previewNew("before");
  code.write({ [WORKSPACE_SETTINGS]: { "skill-lsp.path": "missing" } });
  await code.seeInPreview("#notice", "skill-lsp.path names missing");
  await code.open(MARKUP);
  await code.open("README.md");
  code.write({ [WORKSPACE_SETTINGS]: {} });
  await code.seeInPreview("h1", "markup");
  await code.run("Notifications: Clear All Notifications");
});

code.step("after a reload, it has the same skill and arguments", async () => {
  await code.open(COMMAND);
  await code.seeInPreview("h1", "greet");
  await typeArguments("Grace");
  await code.seeInPreview("#prompt pre", "Say hello to Grace.");
  await code.reload();
  await code.seeInPreview("#prompt pre", "Say hello to Grace.");
});

code.step("after a reload, it shows the skill that was opened while it was hidden", async () => {
  await code.run("View: Join All Editor Groups");
  await code.open(DEPLOY);
  await code.seeNo("iframe.webview");
  await code.reload();
  await code.click(".tab", "Skill Preview");
  await code.seeInPreview("h1", "deploy");
});
