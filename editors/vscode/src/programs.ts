/** Finds and runs other programs. In Restricted Mode, nothing here may lead into the workspace. */

import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";
import which from "which";

export const PROGRAM = "skill-lsp";
/** For a program that only has to say what it is. */
export const PROBE_TIMEOUT_MS = 30_000;
// Python, uv and version managers load or start what they find through these.
const FOLDER_VARIABLES = ["PATH", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"];

export function inEnvironment(environment: string, program: string): string {
  return process.platform === "win32"
    ? path.join(environment, "Scripts", `${program}.exe`)
    : path.join(environment, "bin", program);
}

/** Every match for each name or path, in order. */
export async function findPrograms(names: string[]): Promise<string[]> {
  // pipx and uv install here, and an editor that was started from the desktop seldom has it on PATH.
  const folders = [process.env.PATH ?? "", path.join(homedir(), ".local", "bin")];
  const options = { path: folders.join(path.delimiter), all: true, nothrow: true } as const;
  const matches = await Promise.all(names.map((name) => which(name, options)));
  return [...new Set(matches.flatMap((files) => files ?? []).map((file) => path.resolve(file)))];
}

export function mayRun(file: string): boolean {
  if (workspace.isTrusted) return true;
  const folders = (workspace.workspaceFolders ?? []).flatMap(({ uri }) => spellings(uri.fsPath));
  return !spellings(file).some((one) => folders.some((folder) => isWithin(one, folder)));
}

/** An editor that was started from a project's activated environment has inherited its folders. */
export function childEnvironment(): NodeJS.ProcessEnv {
  if (workspace.isTrusted) return process.env;
  const env = { ...process.env };
  for (const name of FOLDER_VARIABLES) {
    const folders = process.env[name]?.split(path.delimiter) ?? [];
    const allowed = folders.filter((folder) => path.isAbsolute(folder) && mayRun(folder));
    env[name] = allowed.join(path.delimiter) || undefined;
  }
  return env;
}

/** Gives what the program printed. A failure's message ends with what it printed as errors. */
export async function run(
  program: string,
  args: string[],
  options: { cwd: string; timeout?: number; signal?: AbortSignal },
): Promise<string> {
  const env = childEnvironment();
  const { stdout } = await promisify(execFile)(program, args, { ...options, env });
  return stdout.trim();
}

function spellings(file: string): string[] {
  return existsSync(file) ? [file, realpathSync.native(file)] : [file];
}

function isWithin(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
