const fileTools = ["read", "edit", "multiedit", "write", "apply_patch", "bash"];

export const Codeintel = async ({ client, directory }) => {
  const parents = new Map(); // of subagents' sessions
  const lastPrompts = new Map(); // of the other sessions
  const failed = new Set();

  const eventOf = (session, fields) => ({
    session_id: parents.get(session) ?? session,
    agent_id: parents.has(session) ? session : undefined,
    cwd: directory,
    workspace_roots: [directory],
    ...fields,
  });

  // No hook can hold a turn open, so the objection comes as the next prompt.
  const stop = async (session) => {
    if (failed.delete(session) || !lastPrompts.has(session)) return;
    const answer = await hook(["stop"], eventOf(session));
    if (answer.decision !== "block") return;
    const body = { ...lastPrompts.get(session), parts: [{ type: "text", text: answer.reason }] };
    await client.session.promptAsync({ path: { id: session }, body });
  };

  const end = async (session) => {
    if (lastPrompts.delete(session)) await hook(["end"], eventOf(session));
  };

  return {
    "chat.message": async ({ sessionID, agent, model }, { parts }) => {
      failed.delete(sessionID);
      if (!parents.has(sessionID)) lastPrompts.set(sessionID, { agent, model });
      await hook(["start"], eventOf(sessionID, { prompt: parts.find((part) => part.type === "text")?.text }));
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!fileTools.includes(tool)) return;
      const input = { file_path: args?.filePath, command: args?.patchText };
      const told = await afterTool(eventOf(sessionID, { tool_name: tool, tool_input: input }));
      if (told) result.output += `\n\n${told}`;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        const parent = properties.info.parentID;
        parents.set(properties.info.id, parents.get(parent) ?? parent);
      }
      if (type === "session.error") failed.add(properties.sessionID);
      if (type === "session.idle") await stop(properties.sessionID);
      if (type === "session.deleted") await end(properties.info.id);
    },
    dispose: async () => {
      await Promise.all([...lastPrompts.keys()].map(end));
    },
  };
};
