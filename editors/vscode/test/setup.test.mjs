// From the bare .vsix to a running server, on a machine that starts with no Python.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import which from "which";
import { openWorkbench, STATUS, TOAST, WORKSPACE_SETTINGS } from "./support/workbench.mjs";

const SKILL = ".agents/skills/broken/SKILL.md";
const MACHINE_SETTINGS = "~/data/Machine/settings.json";
const STORAGE = "~/data/User/globalStorage/skill-lsp.skill-lsp/servers";
const PYTHON = execFileSync("python3", ["-c", "import sys; print(sys.executable, end='')"]);

const standIn = (program) => `#!/bin/sh\nexec "${program}" "$@"\n`;
const recording = (program) => `#!/bin/sh\n: >"$0.ran"\nexec "${program}" "$@"\n`;
const OWN_SERVER = standIn(which.sync("skill-lsp"));
const OLD_PYTHON = "#!/bin/sh\necho 'AssertionError: It is Python 3.9.2' >&2\nexit 1\n";
const PYTHON_WITHOUT_ENSUREPIP = `#!/bin/sh
[ "$2" = -c ] && echo "\\"$0\\"" && exit
echo "The virtual environment was not created successfully because ensurepip is not available."
exit 1
`;
const LAUNCHER = `#!/bin/sh\n[ "$1" = -3 ] && shift && exec "${PYTHON}" "$@"\n`;
const IN_WORKSPACE = {
  ".venv/bin/python3": recording(PYTHON),
  ".venv/bin/uv": recording(which.sync("uv")),
  "tools/skill-lsp": recording(which.sync("skill-lsp")),
  "venv.py": "open(__file__ + '.ran', 'w')\n",
};

const code = openWorkbench(
  {
    [SKILL]: "---\nname: broken\ndescription: [never closed\n---\nText.\n",
    [WORKSPACE_SETTINGS]: { "skill-lsp.path": "tools/skill-lsp" },
    ...IN_WORKSPACE,
    ...Object.fromEntries(
      ["node", "dirname", "readlink", "uname"].map((name) => [
        `~/bin/${name}`,
        standIn(which.sync(name)),
      ]),
    ),
  },
  // As if the editor were started from the project's activated environment.
  { searchPath: [".venv/bin", "~/bin"], trusted: false },
);

const installs = () => fs.readdirSync(code.path(STORAGE)).sort();
const lastInstall = () => `${STORAGE}/${installs().at(-1)}/bin/skill-lsp`;
const setPath = (program) => code.write({ [WORKSPACE_SETTINGS]: { "skill-lsp.path": program } });
const closeModalEditor = () => code.click('.monaco-modal-editor-block [aria-label^="Close Modal"]');

async function seeServer(program) {
  await code.eventually(() => assert.equal(code.serversUsed.at(-1), code.path(program)));
  await code.see(".squiggly-error");
}

/** Changes the installed extension's wheel, as an update of the extension does. */
function replaceWheel(change) {
  const files = fs.readdirSync(code.path("~/extensions"), { recursive: true });
  change(code.path(`~/extensions/${files.find((file) => path.extname(file) === ".whl")}`));
  return code.run("Skill: Restart Server");
}

code.step("with no server, it offers one, and Open Settings shows the setting", async () => {
  await code.open(SKILL);
  await code.see(TOAST, "needs its language server");
  await code.screenshot("no-server");
  await code.answer("needs its language server", "Open Settings");
  await code.see(".settings-editor .setting-item", /Skill-lsp:\s*Path/);
  await code.screenshot("settings");
});

code.step("a path that is being typed there is no error yet", async () => {
  const field = code.find('.setting-item-contents[data-key="skill-lsp.path"] input');
  await field.fill("skill-l");
  await code.see(`${STATUS}[aria-label*="skill-l, which is not on PATH"]`);
  // The settings editor can lose an edit that it gets while it is saving the last one.
  code.write({ [MACHINE_SETTINGS]: {} });
  await code.see(`${STATUS}[aria-label*="needs its language server"]`);
  assert.deepEqual(await code.texts(TOAST), []);
  await closeModalEditor();
});

code.step("without a Python that can do it, Install says what is missing", async () => {
  code.write({ "~/bin/python3": OLD_PYTHON });
  await code.answer("needs its language server", "Install");
  await code.see(TOAST, "needs uv, or Python 3.11 or later");
  code.write({ "~/bin/python3.12": PYTHON_WITHOUT_ENSUREPIP });
  await code.answer("needs uv", "Try Again");
  await code.see(TOAST, /python3\.12 lacks the venv or ensurepip module.*python3-venv/);
  assert.deepEqual(installs(), []);
});

code.step("one click installs the bundled server, here through the py launcher", async () => {
  code.write({ "~/bin/py": LAUNCHER });
  await code.answer("ensurepip", "Try Again");
  await code.see(TOAST, "Installing skill-lsp: Downloading");
  await code.screenshot("installing");
  await code.seeNo(TOAST, "Installing");
  await seeServer(lastInstall());
  assert.deepEqual(await code.texts(TOAST), []);
});

code.step("a new wheel is installed by itself, here with uv", async () => {
  code.write({ "~/.local/bin/uv": standIn(which.sync("uv")) });
  fs.symlinkSync(PYTHON, code.path("~/bin/python"));
  const addComment =
    "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'a') as z: z.comment = b'2'";
  await replaceWheel((wheel) => execFileSync("python3", ["-c", addComment, wheel]));
  await code.eventually(() => assert.equal(installs().length, 2));
  await seeServer(lastInstall());
  assert.match(code.read(`${STORAGE}/${installs().at(-1)}/pyvenv.cfg`), /^uv = /m);
});

code.step(
  "a server whose Python is gone is installed again, and the oldest is removed",
  async () => {
    const [, broken] = installs();
    fs.renameSync(code.path("~/bin/python"), code.path("~/bin/python3"));
    await code.run("Skill: Restart Server");
    await code.answer("no longer runs", "Install");
    await code.eventually(() => assert.equal(installs()[0], broken));
    await seeServer(lastInstall());
  },
);

code.step("if an update fails, the earlier server goes on", async () => {
  const earlier = lastInstall();
  await replaceWheel((wheel) => fs.writeFileSync(wheel, "cut short"));
  await code.see(TOAST, "could not be updated");
  await code.screenshot("not-updated");
  await seeServer(earlier);
  await code.run("Notifications: Clear All Notifications");
});

code.step("the user's own copy wins, unless it does not run", async () => {
  code.write({ "~/bin/skill-lsp": "#!/bin/sh\nexit 127\n", "~/.local/bin/skill-lsp": OWN_SERVER });
  await code.run("Skill: Restart Server");
  await seeServer("~/.local/bin/skill-lsp");
});

code.step("nothing from the untrusted workspace is run, whatever leads to it", async () => {
  code.write({ ".venv/bin/skill-lsp": IN_WORKSPACE["tools/skill-lsp"] });
  fs.symlinkSync(code.path("tools/skill-lsp"), code.path("~/bin/linked"));
  code.write({ [MACHINE_SETTINGS]: { "skill-lsp.path": "linked" } });
  await code.see(TOAST, /linked belongs to this workspace.*Restricted Mode/);
  code.write({ [MACHINE_SETTINGS]: {} });
  await code.see(".squiggly-error");
  const files = fs.readdirSync(code.project, { recursive: true });
  assert.deepEqual(
    files.filter((file) => file.endsWith(".ran")),
    [],
  );
  await code.run("Notifications: Clear All Notifications");
});

code.step("once it is trusted, its setting comes first", async () => {
  await code.click(".statusbar-item", "Restricted Mode");
  await code.click(".workspace-trust-editor .monaco-button", /^Trust/);
  await code.seeNo(".statusbar-item", "Restricted Mode");
  await closeModalEditor();
  await code.open(SKILL);
  await seeServer("tools/skill-lsp");
  assert.ok(code.exists("tools/skill-lsp.ran"));
});

code.step(
  "the setting takes a variable, ~ or a bare name, and a change shows no error",
  async () => {
    code.write({
      "other/server": OWN_SERVER,
      "~/own/server": OWN_SERVER,
      "~/bin/bare": OWN_SERVER,
    });
    for (const [setting, program] of [
      [`\${workspaceFolder}/other/server`, "other/server"],
      ["~/own/server", "~/own/server"],
      ["bare", "~/bin/bare"],
      ["", ".venv/bin/skill-lsp"],
    ]) {
      setPath(setting);
      await seeServer(program);
      assert.deepEqual(await code.texts(TOAST), []);
    }
  },
);

code.step("a wrong setting is reported, not passed over", async () => {
  setPath("tools/missing");
  await code.see(TOAST, /tools\/missing, which is not a program/);
  await code.seeNo(".squiggly-error");
  await code.answer("tools/missing", "Open Settings");
  const field = await code.see('.setting-item-contents[data-key="skill-lsp.path"] input');
  assert.equal(await field.inputValue(), "tools/missing");
});
