import { execFile } from "node:child_process";

// Runs `codeintel hook`. A hook that fails must not fail the agent's tool, so its complaint is the answer.
function hook(args, event) {
  return new Promise((resolve) => {
    const child = execFile(settings.program, ["hook", ...args], (error, stdout, stderr) => {
      try {
        resolve(error ? { failure: stderr || `codeintel: ${error.message}` } : JSON.parse(stdout || "{}"));
      } catch (unreadable) {
        resolve({ failure: `codeintel: nothing was checked: ${unreadable.message}` });
      }
    });
    child.stdin.on("error", () => {}); // the exit status tells of it
    child.stdin.end(JSON.stringify(event));
  });
}

// Gives what a tool's edits broke, or undefined.
async function afterTool(event) {
  const answer = await hook(settings.quiet ? ["post-edit", "--quiet"] : ["post-edit"], event);
  return answer.hookSpecificOutput?.additionalContext ?? answer.failure;
}
