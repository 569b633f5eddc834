import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import * as path from "node:path";
import { createInterface } from "node:readline";
import which from "which";

const VSIX = path.join(import.meta.dirname, "..", "..", "skill-lsp.vsix");
// These would lead out of the new home folder. The rest, such as a proxy, is needed to install.
const NOT_INHERITED = /^(XDG_|VSCODE_|CLAUDE_|CODEX_|PYTHON|VIRTUAL_ENV|CONDA_PREFIX)/;

/** Installs the .vsix in a new profile with no settings, and serves VS Code on a free local port. */
export async function startCodeServer(home, searchPath) {
  const program = which.sync("code-server");
  const profile = [
    `--user-data-dir=${path.join(home, "data")}`,
    `--extensions-dir=${path.join(home, "extensions")}`,
  ];
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  // VSCODE_CLI stops a login shell from replacing PATH, and an empty gallery keeps VS Code offline.
  const env = {
    ...Object.fromEntries(inherited),
    HOME: home,
    PATH: searchPath,
    VSCODE_CLI: "1",
    EXTENSIONS_GALLERY: "{}",
  };
  execFileSync(program, [...profile, "--install-extension", VSIX], { env });

  const flags = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
  ];
  const child = spawn(program, [...profile, ...flags], {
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
