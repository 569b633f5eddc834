// Puts the project's wheel in dist/, for the extension to install.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

const project = path.join(import.meta.dirname, "..", "..");
const dist = path.join(import.meta.dirname, "dist");
const pip = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", dist, project];
const builders = [
  ["python3", pip],
  ["py", ["-3", ...pip]],
  ["python", pip],
  ["uv", ["build", "--quiet", "--wheel", "--out-dir", dist, project]],
];

for (const file of fs.readdirSync(dist)) {
  if (file.endsWith(".whl")) fs.rmSync(path.join(dist, file));
}
if (
  !builders.some(([program, args]) => spawnSync(program, args, { stdio: "inherit" }).status === 0)
) {
  throw new Error("The wheel could not be built. That needs uv, or Python 3.11 or later with pip.");
}
