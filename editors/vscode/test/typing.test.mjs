// Completion and rename, key by key.
import assert from "node:assert/strict";
import { openWorkbench, STATUS, skill, TOAST } from "./support/workbench.mjs";

const NEW = ".claude/skills/ship/SKILL.md";
const DOCS = ".claude/skills/docs/SKILL.md";
const DOCK = ".claude/skills/dock/SKILL.md";
const SCRIPT = ".claude/skills/docs/build.sh";
const SETTINGS = ".claude/settings.json";
const SUBAGENT = ".claude/agents/writer.md";
const PLUGIN_ROOT = "$" + "{CLAUDE_PLUGIN_ROOT}";
const SUGGESTION = ".suggest-widget .monaco-list-row .label-name";
const FOCUSED = ".suggest-widget .monaco-list-row.focused .label-name";
const PROBLEM = ".markers-panel .marker-message-line";
// A quick typist, who leaves the editor time to open its suggestions.
const KEY_DELAY_MS = 150;

const dock = (name) =>
  skill("dock", {
    fields: `allowed-tools: Skill(${name})\nwhen_to_use: After the ${name} skill.\n`,
    body: `Run /${name} first. The result is served at \`/docs\`.\n`,
  });
const script = (name) => `#!/bin/sh\ncat .claude/skills/${name}/SKILL.md\n`;
const settings = (name) => `{ "permissions": { "allow": ["Skill(${name})"] } }\n`;
const subagent = (name) => `---\nname: writer\ndescription: Writes.\nskills: ${name}\n---\n`;

const code = openWorkbench({
  [NEW]: "",
  ".claude/skills/ship/scripts/audit.sh": "#!/bin/sh\n",
  [DOCS]: skill("docs", {
    fields: "arguments: [page]\nargument-hint: <page>\n",
    body: "Write $page.\n",
  }),
  [DOCK]: dock("docs"),
  [SCRIPT]: script("docs"),
  [SETTINGS]: settings("docs"),
  [SUBAGENT]: subagent("docs"),
  "README.md": "Run /docs.\n",
});

function type(text) {
  return code.page.keyboard.type(text, { delay: KEY_DELAY_MS });
}

/** Types the start of a suggestion, and takes it with Enter. */
async function accept(start, label) {
  await type(start);
  await code.seeOnly(FOCUSED, [label]);
  await code.press("Enter");
}

/** Presses Enter once no suggestion is shown. One that stays fails the step. */
async function typeLine(text) {
  await type(text);
  await code.seeNo(SUGGESTION);
  await code.press("Enter");
}

function seeSaved(file, text) {
  return code.eventually(() => assert.ok(code.read(file).includes(text), code.read(file)));
}

async function rename(file, before, name) {
  await code.open(file, before);
  await code.press("F2");
  await (await code.see(".rename-box input")).fill(name);
  await code.press("Enter");
}

// Completion

code.step("three dashes in an empty file open the skeleton", async () => {
  await code.open(NEW);
  await code.see(STATUS, "Claude Code");
  await accept("---", "--- frontmatter");
  await type("Ships it. Use when asked to ship.");
  await code.press("Escape");
  await seeSaved(NEW, "---\nname: ship\ndescription: Ships it. Use when asked to ship.\n---\n");
});

code.step("accepting a key opens its values", async () => {
  await code.press("Enter");
  await accept("conte", "context");
  await code.seeOnly(SUGGESTION, ["fork", "inline"]);
  await code.press("Enter");
  await seeSaved(NEW, "\ncontext: fork\n");
});

code.step("Enter after a finished value starts a new line", async () => {
  await code.press("Enter");
  await typeLine("model: opus");
  await typeLine("allowed-tools: Read Grep ");
  await typeLine("disallowed-tools: Task");
  await seeSaved(NEW, "\nmodel: opus\nallowed-tools: Read Grep \ndisallowed-tools: Task\n\n---");
  await code.open(NEW, "name: shi");
  await code.press("Delete");
  await typeLine("p");
  await seeSaved(NEW, "name: ship\n\ndescription");
  await code.press("Backspace");
  await seeSaved(NEW, "name: ship\ndescription");
});

code.step("a hook is written by its suggestions and Enter alone", async () => {
  await code.open(NEW, "Task\n");
  await accept("hoo", "hooks");
  await accept("PreToolU", "PreToolUse");
  await accept("", "matcher");
  await accept("Edi", "Edit");
  await accept("|Wri", "Write");
  await code.press("Enter");
  await code.press("Control+Space");
  await code.seeOnly(FOCUSED, ["hooks"]);
  await code.press("Enter");
  await accept("", "type");
  await accept("", "command");
  await code.press("Enter");
  await accept("c", "command");
  await accept("${CLAUDE_PL", PLUGIN_ROOT);
  await accept("/", "scripts/");
  await accept("", "audit.sh");
  const hook = `hooks:
  PreToolUse:
    - matcher: Edit|Write
      hooks:
        - type: command
          command: ${PLUGIN_ROOT}/scripts/audit.sh
---`;
  await seeSaved(NEW, hook);
  await code.screenshot("hook");
});

code.step("a stray dash in a hook is named, and a suggestion removes one", async () => {
  const start = "hooks:\n  PreToolUse:\n    - matcher: Bash\n";
  const [stray, typed] = ["stray", "typed"].map((name) => `.claude/skills/${name}/SKILL.md`);
  code.write({
    [stray]: skill("stray", { fields: `${start}    - hooks: []\n` }),
    [typed]: skill("typed", { fields: start }),
  });
  await code.open(typed, "Bash");
  await code.press("Enter");
  await accept("- ho", "hooks");
  await seeSaved(typed, `${start}      hooks:\n        - `);
  await code.press("Escape");
  await code.run("View: Focus Problems");
  await code.see(PROBLEM, /the dash before .hooks. starts a new item/);
  await code.run("View: Toggle Panel Visibility");
});

code.step(
  "a price keeps its dollar sign, and only variables with a value are offered",
  async () => {
    await code.open(NEW, "# Ship");
    await code.press("Enter");
    await typeLine("It costs 5 $");
    await type("In ${CLAUDE_");
    await code.see(SUGGESTION, "CLAUDE_SKILL_DIR");
    assert.doesNotMatch((await code.texts(SUGGESTION)).join(), /PLUGIN/);
    await accept("SK", "$" + "{CLAUDE_SKILL_DIR}");
    await seeSaved(NEW, "It costs 5 $\nIn $" + "{CLAUDE_SKILL_DIR}\n");
  },
);

// Rename

code.step("an argument is renamed in its hint too", async () => {
  await rename(DOCS, "Write $pa", "topic");
  await seeSaved(DOCS, "arguments: [topic]\nargument-hint: <topic>\n---\nWrite $topic.");
});

code.step("a skill is renamed where that is certain, and the rest is offered", async () => {
  await rename(DOCS, "name: do", "manual");
  await code.see(".bulk-edit-panel", "README.md");
  await code.see(TOAST, /docs.? is still in .README\.md/);
  await code.screenshot("rename");
  await code.click(".bulk-edit-panel .monaco-button", "Apply");
  await seeSaved(DOCK, dock("manual"));
  await seeSaved(SCRIPT.replace("docs", "manual"), script("manual"));
  await seeSaved(SETTINGS, settings("manual"));
  await seeSaved(SUBAGENT, subagent("manual"));
  await seeSaved(DOCS.replace("docs", "manual"), "name: manual\n");
  assert.equal(code.read("README.md"), "Run /docs.\n");
  assert.ok(!code.exists(DOCS));
  await code.run("Notifications: Clear All Notifications");
});

code.step("find references lists what a rename would change", async () => {
  await code.open(DOCK, "Run /man");
  await code.run("References: Find All References");
  await code.see(".pane-body", /7 results in 5 files/);
});

code.step("a rename waits for a script that has unsaved changes", async () => {
  const moved = SCRIPT.replace("docs", "manual");
  await code.run("File: Toggle Auto Save");
  await code.open(moved, "#!/bin/sh");
  await code.type(" -e");
  await rename(DOCK, "Run /man", "guide");
  await code.see(TOAST, `Save ${moved} first`);
  assert.ok(code.exists(moved));
});
