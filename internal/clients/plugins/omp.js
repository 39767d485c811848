const fileTools = ["read", "write", "edit", "ast_edit", "bash", "eval"];

// Subagents share this module with the session that started them.
let conversation;

function eventOf(ctx, fields) {
  const isSubagent = ctx.agent?.kind === "sub";
  if (!isSubagent) conversation = ctx.sessionManager.getSessionId();
  return {
    session_id: conversation,
    agent_id: isSubagent ? ctx.agent.id : undefined,
    cwd: ctx.cwd,
    workspace_roots: [ctx.cwd],
    ...fields,
  };
}

// A path may be a URL, or end in a selector. What an edit wrote is also found on the disk.
function fileOf({ path }) {
  return typeof path === "string" && !path.includes("://") ? path.split(":")[0] : undefined;
}

export default function (pi) {
  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    await hook(["start"], eventOf(ctx, { prompt }));
  });
  pi.on("tool_result", async ({ toolName, input, content }, ctx) => {
    if (!fileTools.includes(toolName)) return undefined;
    const told = await afterTool(eventOf(ctx, { tool_name: toolName, tool_input: { file_path: fileOf(input) } }));
    return told ? { content: [...content, { type: "text", text: told }] } : undefined;
  });
  pi.on("session_stop", async (_, ctx) => {
    const answer = await hook(["stop"], eventOf(ctx));
    return answer.decision === "block" ? answer : undefined;
  });
  pi.on("session_shutdown", async (_, ctx) => {
    await hook(["end"], eventOf(ctx));
  });
}
