// Checks each skill that OpenCode writes, and adds the findings to the tool's result.
import { execFile } from "node:child_process";

const WRITING_TOOLS = ["write", "edit", "apply_patch"];
// Away from the project, so that neither Windows nor a relative entry in PATH finds a program there.
const OPTIONS = { cwd: "/", timeout: 10_000, windowsHide: true };

function answerTo(event) {
  return new Promise((resolve) => {
    const child = execFile("skill-lsp", ["hook", "opencode"], OPTIONS, (error, out) => resolve(error ? "" : out));
    // A release with no `hook` command exits without reading.
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  });
}

export const SkillLsp = async ({ directory }) => ({
  "tool.execute.after": async (call, result) => {
    if (!WRITING_TOOLS.includes(call.tool)) return;
    // The write has succeeded, whatever becomes of the check.
    const answer = await answerTo({ ...call, cwd: directory }).catch(() => "");
    if (answer) result.output += `\n\n${JSON.parse(answer).additionalContext}`;
  },
});
