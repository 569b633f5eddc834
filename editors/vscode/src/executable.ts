import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { type LogOutputChannel, Uri, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import which from "which";

const PROGRAM = "skill-lsp";
const ENVIRONMENTS = [".venv", "venv"];
const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";
const VERSION_TIMEOUT_MS = 20_000;
const HOW_TO_INSTALL =
  'Run "pipx install ." in a clone of skill-lsp, or set skill-lsp.path to the program.';

/** Finds the server and checks that it runs, or throws an error that says what to do. */
export async function findServer(log: LogOutputChannel): Promise<Executable> {
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = await locate(folders);
  // A version manager's shim picks the interpreter from files in the working directory.
  const cwd = (workspace.isTrusted && folders[0]) || homedir();
  log.info(`Using ${await versionOf(command, cwd)} at ${command}`);
  return { command, args: ["serve", "--stdio"], options: { cwd } };
}

async function locate(folders: string[]): Promise<string> {
  const setting = workspace.getConfiguration("skill-lsp").get("path", "");
  // A wrong setting is reported: falling back would run a program that the user did not ask for.
  const candidates = setting ? [absolute(setting, folders)] : [...inEnvironments(folders), PROGRAM];
  const matches = await Promise.all(
    candidates.map((candidate) => which(candidate, { all: true, nothrow: true })),
  );
  const found = matches.flatMap((programs) => programs ?? []).map((file) => path.resolve(file));
  const allowed = found.find((program) => workspace.isTrusted || !isInWorkspace(program));
  if (allowed) return allowed;
  if (found.length > 0) {
    throw new Error(
      `${found[0]} belongs to this workspace, so it is not run in Restricted Mode. ` +
        "Trust the workspace, or install skill-lsp outside it.",
    );
  }
  throw new Error(
    setting
      ? `skill-lsp.path names ${candidates[0]}, which is not a program. Correct or clear the setting.`
      : `The skill-lsp program was not found in the workspace's .venv or on PATH. ${HOW_TO_INSTALL}`,
  );
}

function absolute(setting: string, folders: string[]): string {
  const expanded = setting.replace(/^~(?=[/\\])/, homedir);
  return path.resolve(folders[0] ?? homedir(), expanded);
}

function inEnvironments(folders: string[]): string[] {
  return folders.flatMap((folder) =>
    ENVIRONMENTS.map((environment) => path.join(folder, environment, SCRIPTS, PROGRAM)),
  );
}

/** PATH and the user's own setting can lead into the workspace too, directly or by a link. */
function isInWorkspace(program: string): boolean {
  return [program, realpathSync(program)].some((file) =>
    workspace.getWorkspaceFolder(Uri.file(file)),
  );
}

async function versionOf(command: string, cwd: string): Promise<string> {
  const run = promisify(execFile)(command, ["--version"], { cwd, timeout: VERSION_TIMEOUT_MS });
  const { stdout } = await run.catch((error: Error) => {
    throw new Error(`${command} does not run. ${HOW_TO_INSTALL} ${error.message}`);
  });
  if (!stdout.startsWith(`${PROGRAM} `)) {
    throw new Error(`${command} is not skill-lsp. ${HOW_TO_INSTALL}`);
  }
  return stdout.trim();
}
