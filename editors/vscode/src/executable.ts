import { homedir } from "node:os";
import * as path from "node:path";
import { type LogOutputChannel, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { lastLine } from "./messages";
import {
  childEnvironment,
  findPrograms,
  inEnvironment,
  mayRun,
  PROBE_TIMEOUT_MS,
  PROGRAM,
  run,
} from "./programs";

const ENVIRONMENTS = [".venv", "venv"];
const BUNDLED_IS_BROKEN = "skill-lsp's server no longer runs. Its Python may have been removed.";

/** A failure that installing the bundled server would fix. */
export class NotInstalled extends Error {}

/** Finds a server that runs, or throws an error that says what to do. */
export async function findServer(
  bundled: string | undefined,
  log: LogOutputChannel,
): Promise<Executable> {
  const setting = workspace.getConfiguration("skill-lsp").get("path", "").trim();
  const command = await (setting ? fromSetting(setting, log) : discover(bundled, log));
  const options = { cwd: workingFolder(), env: childEnvironment() };
  return { command, args: ["serve", "--stdio"], options };
}

/** A wrong setting is reported: falling back would run a program that the user did not ask for. */
async function fromSetting(setting: string, log: LogOutputChannel): Promise<string> {
  const expanded = expand(setting);
  const file = path.resolve(folders()[0] ?? homedir(), expanded);
  const isBare = path.basename(expanded) === expanded;
  const found = await findPrograms(isBare ? [expanded, file] : [file]);
  const program = found.find(mayRun);
  if (program) return verify(program, log);
  if (found[0]) throw new Error(restricted(found[0]));
  const fault = isBare ? `${expanded}, which is not on PATH` : `${file}, which is not a program`;
  throw new Error(`skill-lsp.path names ${fault}. Correct or clear the setting.`);
}

/** The user's own copies come first. One that does not run, such as a stale shim, is passed over. */
async function discover(bundled: string | undefined, log: LogOutputChannel): Promise<string> {
  const inWorkspace = folders().flatMap((folder) =>
    ENVIRONMENTS.map((name) => inEnvironment(path.join(folder, name), PROGRAM)),
  );
  const own = await findPrograms([...inWorkspace, PROGRAM]);
  const refused = own.find((program) => !mayRun(program));
  let reason = refused ? restricted(refused) : "skill-lsp needs its language server.";
  for (const program of [...own.filter(mayRun), ...(bundled ? [bundled] : [])]) {
    try {
      return await verify(program, log);
    } catch (error) {
      const { message } = error as Error;
      log.warn(message);
      reason = program === bundled ? BUNDLED_IS_BROKEN : message;
    }
  }
  throw new NotInstalled(reason);
}

function expand(setting: string): string {
  return setting
    .replace(/^~(?=[/\\])|\$\{userHome\}/g, homedir)
    .replace(/\$\{workspaceFolder(?::([^}]+))?\}/g, (variable, name) => {
      const folder = workspace.workspaceFolders?.find((one) => !name || one.name === name);
      if (!folder) throw new Error(`skill-lsp.path uses ${variable}, but no such folder is open.`);
      return folder.uri.fsPath;
    });
}

async function verify(program: string, log: LogOutputChannel): Promise<string> {
  const options = { cwd: workingFolder(), timeout: PROBE_TIMEOUT_MS };
  const version = await run(program, ["--version"], options).catch((error: Error) => {
    log.warn(error.message);
    throw new Error(`${program} does not run (${lastLine(error)}).`);
  });
  if (!version.startsWith(`${PROGRAM} `)) throw new Error(`${program} is not skill-lsp.`);
  log.info(`Using ${version} at ${program}`);
  return program;
}

function restricted(program: string): string {
  return `${program} belongs to this workspace, so it is not run in Restricted Mode.`;
}

function folders(): string[] {
  return (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

/** A version manager's shim picks the interpreter from files in the working directory. */
function workingFolder(): string {
  return (workspace.isTrusted && folders()[0]) || homedir();
}
