import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";

const VSIX = path.join(import.meta.dirname, "..", "skill-lsp.vsix");
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** Installs the .vsix in a new profile under `home`, and serves VS Code on a free local port. */
export async function startCodeServer(home, { searchPath, trusted }) {
  writeFiles(home, { "data/User/settings.json": JSON.stringify(QUIET_SETTINGS) });
  const profile = [
    `--user-data-dir=${path.join(home, "data")}`,
    `--extensions-dir=${path.join(home, "extensions")}`,
  ];
  // VSCODE_CLI stops a login shell from replacing PATH, and an empty gallery keeps VS Code offline.
  const env = { HOME: home, PATH: searchPath, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...profile, "--install-extension", VSIX], { env });

  const flags = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  const child = spawn("code-server", [...profile, ...flags], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = () => {
    process.kill(-child.pid, "SIGKILL");
    return exited;
  };
  // Its own process group does not get the terminal's Ctrl-C.
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => stop().then(() => process.exit(1)));
  }
  for await (const [line] of on(createInterface(child.stdout), "line", { close: ["close"] })) {
    const url = line.match(/listening on (http:\S+)/)?.[1];
    if (url) return { url, stop };
  }
  throw new Error("code-server exited before it listened.");
}
