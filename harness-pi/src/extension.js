
/** Each tool's name for hooks, and the fields of its input that they know by another name. */
const TOOLS = {
  bash: ["Bash"],
  read: ["Read", { path: "file_path" }],
  write: ["Write", { path: "file_path" }],
  edit: ["Edit", { path: "file_path" }],
  grep: ["Grep"],
  find: ["Glob"],
  ls: ["LS"],
};

/**
 * @param {any} context
 * @returns {Fields}
 */
function session(context) {
  return {
    session_id: context.sessionManager.getSessionId(),
    transcript_path: context.sessionManager.getSessionFile() ?? null,
    cwd: context.cwd,
  };
}

/**
 * @param {{ toolName: string, toolCallId: string, input: Fields }} event
 * @param {any} context
 * @returns {Fields}
 */
function callOf(event, context) {
  const call = toolCall(event.toolName, event.input, context.cwd);
  if (call.tool_name === "Edit") {
    const edits = call.tool_input.edits ?? [call.tool_input];
    call.tool_input.old_string = edits.map((edit) => edit.oldText).join("\n");
    call.tool_input.new_string = edits.map((edit) => edit.newText).join("\n");
  }
  return { ...session(context), ...call, tool_use_id: event.toolCallId };
}

/** @param {any} pi */
export default function (pi) {
  /** @type {(string | undefined)[]} */
  let contextForPrompt = [];
  /** @type {Map<string, string>} */
  const contextForResult = new Map();
  let isContinuing = false;

  pi.on("session_start", async ({ reason }, context) => {
    if (reason === "reload") return;
    const source = { new: "clear", fork: "resume" }[reason] ?? reason;
    const answer = await fire("SessionStart", { ...session(context), source });
    contextForPrompt = [answer.context];
  });

  pi.on("session_shutdown", async (_event, context) => {
    await fire("SessionEnd", { ...session(context), reason: "other" });
  });

  pi.on("input", async ({ text }, context) => {
    const fields = { ...session(context), prompt: text };
    const answer = await fire("UserPromptSubmit", fields);
    if (answer.block) {
      context.ui.notify(answer.block, "error");
      return { action: "handled" };
    }
    contextForPrompt.push(answer.context);
  });

  pi.on("before_agent_start", () => {
    const content = contextForPrompt.filter(Boolean).join("\n");
    contextForPrompt = [];
    if (content) {
      return { message: { customType: "hook", content, display: false } };
    }
  });

  pi.on("tool_call", async (event, context) => {
    const answer = await fire("PreToolUse", callOf(event, context));
    if (answer.block) return { block: true, reason: answer.block };
    if (answer.ask) {
      const detail = `${answer.ask}\n\n${JSON.stringify(event.input)}`;
      const title = `Allow ${event.toolName}?`;
      if (!context.hasUI || !(await context.ui.confirm(title, detail))) {
        return { block: true, reason: `${answer.ask} It was not approved.` };
      }
    }
    if (answer.command && event.toolName === "bash") {
      event.input.command = answer.command;
    }
    if (answer.context) contextForResult.set(event.toolCallId, answer.context);
  });

  pi.on("tool_result", async (event, context) => {
    const output = event.content.map((part) => part.text ?? "").join("");
    const text = [
      contextForResult.get(event.toolCallId),
      await afterTool(callOf(event, context), output, event.isError),
    ]
      .filter(Boolean)
      .join("\n");
    contextForResult.delete(event.toolCallId);
    if (text) return { content: [...event.content, { type: "text", text }] };
  });

  pi.on("agent_before_settle", async (event, context) => {
    const fields = { ...session(context), stop_hook_active: isContinuing };
    const { block } = await fire("Stop", fields);
    isContinuing = Boolean(block);
    if (!block) return;
    const message = { customType: "hook", content: block, display: true };
    const entry = { type: "custom_message", ...message };
    return { entries: [...event.entries, entry], continue: true };
  });
}
