/** Installs a wheel in a new virtual environment, with whatever the machine has. */

import { rm } from "node:fs/promises";
import * as path from "node:path";
import type { LogOutputChannel } from "vscode";
import { lastLine } from "./messages";
import { findPrograms, inEnvironment, mayRun, PROBE_TIMEOUT_MS, run } from "./programs";

const OLDEST_MINOR = 11;
const OLDEST = `3.${OLDEST_MINOR}`;
const NO_INSTALLER = `It needs uv, or Python ${OLDEST} or later, and neither was found. Install one of them.`;
// `python3` is often older than a `python3.N` beside it. On Windows, `py` may be all there is.
const PYTHONS = [
  "python3",
  "python",
  "py",
  ...Array.from({ length: 10 }, (_, newer) => `python3.${OLDEST_MINOR + newer}`),
];
const PRINT_INTERPRETER = `
import json, sys
assert sys.version_info >= (3, ${OLDEST_MINOR}), "It is Python " + sys.version.split()[0]
print(json.dumps(sys.executable))`;

export interface Job {
  wheel: string;
  environment: string;
  signal: AbortSignal;
  log: LogOutputChannel;
  report(step: string): void;
}

/** Throws an error that names the cause. Only pip may know of the user's mirror, so it follows uv. */
export async function installWheel(job: Job): Promise<void> {
  let failure: string | undefined;
  const [uv] = (await findPrograms(["uv"])).filter(mayRun);
  if (uv) {
    try {
      return await withUv(job, uv);
    } catch (error) {
      failure = explainFailure("uv", error as Error);
    }
  }
  for await (const python of suitablePythons(job)) {
    await rm(job.environment, { recursive: true, force: true });
    job.report("Making a Python environment");
    try {
      await step(job, python, ["-I", "-m", "venv", job.environment]);
    } catch (error) {
      failure ??= explainVenvFailure(python, error as Error);
      continue;
    }
    return withPip(job);
  }
  throw new Error(failure ?? NO_INSTALLER);
}

async function withUv(job: Job, uv: string): Promise<void> {
  const { environment, wheel } = job;
  job.report("Making a Python environment with uv");
  await step(job, uv, ["venv", "--no-project", "--python", `>=${OLDEST}`, environment]);
  job.report("Downloading its libraries with uv");
  await step(job, uv, ["pip", "install", "--compile-bytecode", "--python", environment, wheel]);
}

async function withPip(job: Job): Promise<void> {
  job.report("Downloading its libraries");
  const pip = ["-I", "-m", "pip", "--no-input", "--disable-pip-version-check"];
  const python = inEnvironment(job.environment, "python");
  await step(job, python, [...pip, "install", "--no-user", job.wheel]).catch((error: Error) => {
    throw new Error(explainFailure("pip", error));
  });
}

async function* suitablePythons(job: Job): AsyncGenerator<string> {
  for (const program of (await findPrograms(PYTHONS)).filter(mayRun)) {
    const version = path.parse(program).name === "py" ? ["-3"] : [];
    const args = [...version, "-I", "-c", PRINT_INTERPRETER];
    const python = await step(job, program, args, PROBE_TIMEOUT_MS)
      .then(JSON.parse)
      .catch(() => undefined);
    if (python && mayRun(python)) yield python;
  }
}

function explainFailure(installer: "uv" | "pip", error: Error): string {
  // pip's own error for a network failure says that there is no such package.
  if (/Retrying \(|Failed to fetch/.test(error.message)) {
    return `${installer} could not reach the package index. Check the connection and any proxy settings.`;
  }
  return `${installer} failed: ${error.message.match(/^error: (.*)/im)?.[1] ?? lastLine(error)}`;
}

function explainVenvFailure(python: string, error: Error & { stdout?: string }): string {
  return /ensurepip|No module named venv/.test(error.message + error.stdout)
    ? `${python} lacks the venv or ensurepip module. Install uv or, on Debian and Ubuntu, python3-venv.`
    : `${python} could not make an environment: ${lastLine(error)}`;
}

/** Runs away from the workspace, whose files could choose the interpreter or the package index. */
async function step(job: Job, program: string, args: string[], timeout?: number): Promise<string> {
  const options = { cwd: path.dirname(job.environment), signal: job.signal, timeout };
  try {
    const output = await run(program, args, options);
    job.log.info(`${program}: ${output || "done"}`);
    return output;
  } catch (error) {
    job.log.warn(`${(error as Error).message}${(error as { stdout?: string }).stdout ?? ""}`);
    throw error;
  }
}
