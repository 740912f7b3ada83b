
const FILE_FIELDS = {
  filePath: "file_path",
  oldString: "old_string",
  newString: "new_string",
  replaceAll: "replace_all",
};

/** Each tool's name for hooks, and the fields of its input that they know by another name. */
const TOOLS = {
  bash: ["Bash"],
  read: ["Read", FILE_FIELDS],
  write: ["Write", FILE_FIELDS],
  edit: ["Edit", FILE_FIELDS],
  apply_patch: ["apply_patch", { patchText: "command" }],
  grep: ["Grep", { include: "glob" }],
  glob: ["Glob"],
  list: ["LS"],
  webfetch: ["WebFetch"],
  websearch: ["WebSearch"],
  todowrite: ["TodoWrite"],
  task: ["Agent"],
  skill: ["Skill", { name: "skill" }],
};

/**
 * Makes opencode ask before the commands that start with these words. Its last matching rule wins,
 * so this is done only where it lifts no deny, and where no later rule would undo it.
 * @param {Fields} config
 * @param {string[]} prefixes
 * @returns {boolean} Whether opencode will ask.
 */
function addAskRules(config, prefixes) {
  const rulesOf = (/** @type {any} */ rules) =>
    typeof rules === "string" ? { "*": rules } : (rules ?? {});
  const says = (/** @type {any} */ rules, /** @type {string} */ action) =>
    Object.entries(rulesOf(rules))
      .filter(([tool]) => tool === "bash" || tool.includes("*"))
      .some(([, own]) => Object.values(rulesOf(own)).includes(action));
  const rules = rulesOf(config.permission);
  const tools = Object.keys(rules);
  const later = "bash" in rules ? tools.slice(tools.indexOf("bash")) : [];
  const agents = Object.values(config.agent ?? {});
  if (
    prefixes.length === 0 ||
    says(rules, "deny") ||
    later.some((tool) => tool.includes("*")) ||
    agents.some((agent) => says(agent?.permission, "allow"))
  ) {
    return false;
  }
  const bash = { ...rulesOf(rules.bash) };
  for (const prefix of prefixes) {
    delete bash[`${prefix} *`];
    bash[`${prefix} *`] = "ask";
  }
  config.permission = { ...rules, bash };
  return true;
}

/** @param {{ client: any, directory: string }} project */
export const Flicker = async ({ client, directory }) => {
  /** @type {string[]} */
  let servers = [];
  let guardSuffix = "";
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Set<string>} */
  const continuing = new Set();
  /** @type {Set<string>} */
  const subagents = new Set();
  /** @type {Map<string, string>} */
  const contextForResult = new Map();

  const session = (/** @type {string} */ id) => ({
    session_id: id,
    transcript_path: null,
    cwd: directory,
  });

  // opencode calls a server's tool SERVER_TOOL, so only the config shows where the name splits.
  const callOf = (/** @type {Fields} */ call, /** @type {Fields} */ input) => {
    const { tool, sessionID, callID } = call;
    const server = servers.find((name) => tool.startsWith(`${name}_`));
    const name =
      server === undefined || Object.hasOwn(TOOLS, tool)
        ? tool
        : `mcp__${server}__${tool.slice(server.length + 1)}`;
    const fields = toolCall(name, input, directory);
    return { ...session(sessionID), ...fields, tool_use_id: callID };
  };

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {})
        .map((name) => name.replace(/[^\w-]/g, "_"))
        .sort((a, b) => b.length - a.length);
      const prefixes = readTable()?.askPrefixes ?? [];
      guardSuffix = addAskRules(config, prefixes) ? " plain" : "";
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (continuing.has(sessionID) || subagents.has(sessionID)) return;
      const fields = session(sessionID);
      const answers = [];
      if (!started.has(sessionID)) {
        started.add(sessionID);
        const start = { ...fields, source: "startup" };
        answers.push(await fire("SessionStart", start));
      }
      const prompt = parts.map((part) => part.text ?? "").join("");
      const answer = await fire("UserPromptSubmit", { ...fields, prompt });
      if (answer.block) throw new Error(answer.block);
      const contexts = [...answers, answer].map(({ context }) => context);
      const text = contexts.filter(Boolean).join("\n");
      if (!text) return;
      parts.push({
        id: `prt_${message.id.slice(4)}${parts.length}`,
        messageID: message.id,
        sessionID,
        type: "text",
        text,
        synthetic: true,
      });
    },

    "tool.execute.before": async (call, { args }) => {
      const answer = await fire("PreToolUse", callOf(call, args), guardSuffix);
      if (answer.block) throw new Error(answer.block);
      if (answer.command && call.tool === "bash") args.command = answer.command;
      if (answer.context) contextForResult.set(call.callID, answer.context);
    },

    "tool.execute.after": async (call, result) => {
      const parts = result.content?.map((part) => part.text ?? "");
      const output = result.output ?? parts?.join("") ?? "";
      const hasFailed = Boolean(result.isError || result.metadata?.exit);
      const text = [
        contextForResult.get(call.callID),
        await afterTool(callOf(call, call.args), output, hasFailed),
      ]
        .filter(Boolean)
        .join("\n");
      contextForResult.delete(call.callID);
      if (!text) return;
      if (parts) result.content.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) {
        subagents.add(properties.info.id);
      }
      const id = properties?.sessionID;
      if (type !== "session.idle" || subagents.has(id)) return;
      const stop = { ...session(id), stop_hook_active: continuing.delete(id) };
      const { block } = await fire("Stop", stop);
      if (!block) return;
      continuing.add(id);
      const body = { parts: [{ type: "text", text: block }] };
      await client.session.prompt({ path: { id }, body });
    },
  };
};
