
const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * @typedef {{ event: string, matcher?: string, command: string, timeout?: number, isGuard: boolean }} Hook
 * @typedef {{ hooks: Hook[], askPrefixes: string[] }} Table
 * @typedef {{ status: number | null, stdout: string, stderr: string }} Exit
 * @typedef {{ block?: string, ask?: string, context?: string, command?: string }} Answer
 * @typedef {Record<string, any>} Fields
 */

/** @returns {Table | undefined} */
function readTable() {
  try {
    const table = JSON.parse(readFileSync(resolve(root, TABLE), "utf8"));
    return Array.isArray(table.hooks) ? table : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string | undefined} matcher
 * @param {string | undefined} name
 * @returns {boolean}
 */
function matches(matcher, name) {
  if (matcher === undefined || name === undefined) return true;
  if (/^[\w|-]+$/.test(matcher)) return matcher.split("|").includes(name);
  return new RegExp(matcher).test(name);
}

/**
 * @param {string} command
 * @param {string} input
 * @param {number} seconds
 * @returns {Promise<Exit>}
 */
function runShell(command, input, seconds) {
  return new Promise((done) => {
    const options = { cwd: root, detached: true };
    const child = spawn("/bin/sh", ["-c", command], options);
    const exit = { status: null, stdout: "", stderr: "" };
    const timer = setTimeout(() => {
      done(exit);
      try {
        process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }, seconds * 1000);
    const finish = (/** @type {number | null} */ status) => {
      clearTimeout(timer);
      done({ ...exit, status });
    };
    child.on("error", () => finish(null)).on("close", finish);
    child.stdout.setEncoding("utf8").on("data", (s) => (exit.stdout += s));
    child.stderr.setEncoding("utf8").on("data", (s) => (exit.stderr += s));
    // A hook need not read its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

/**
 * @param {Hook} hook
 * @param {Exit} exit
 * @returns {Answer}
 */
function answerOf(hook, { status, stdout, stderr }) {
  if (status === 2 || (status !== 0 && hook.isGuard)) {
    return { block: stderr.trim() || "The permission check did not finish." };
  }
  if (status !== 0) return {};
  let json;
  try {
    json = stdout.startsWith("{") ? JSON.parse(stdout) : undefined;
  } catch {
    // It is ordinary text.
  }
  if (json === undefined) {
    const isContext = ["SessionStart", "UserPromptSubmit"].includes(hook.event);
    return isContext ? { context: stdout.trim() } : {};
  }
  if (json.continue === false && hook.event !== "Stop") {
    return { block: json.stopReason || "Stopped by a hook." };
  }
  const own = json.hookSpecificOutput ?? {};
  const question = own.permissionDecisionReason || "A hook asks for approval.";
  return {
    ask: own.permissionDecision === "ask" ? question : undefined,
    context: own.additionalContext,
    command: own.updatedInput?.command,
  };
}

/**
 * Runs an event's hooks side by side, and joins their answers.
 * @param {string} event
 * @param {Fields} fields
 * @param {string} guardSuffix More arguments for the permission check.
 * @returns {Promise<Answer>}
 */
async function fire(event, fields, guardSuffix = "") {
  const table = readTable();
  if (table === undefined) {
    const block = `${TABLE} is missing or damaged, so every call is blocked.`;
    return event === "PreToolUse" ? { block } : {};
  }
  const name = fields.tool_name ?? fields.source ?? fields.reason;
  // A patch is split into one Edit or Write for each of its files.
  const names = name === "apply_patch" ? [name, "Edit", "Write"] : [name];
  const hooks = table.hooks.filter(
    (hook) =>
      hook.event === event && names.some((name) => matches(hook.matcher, name)),
  );
  const input = JSON.stringify({ hook_event_name: event, ...fields });
  const answers = await Promise.all(
    hooks.map(async (hook) => {
      const command = hook.command + (hook.isGuard ? guardSuffix : "");
      const exit = await runShell(command, input, hook.timeout ?? 600);
      return answerOf(hook, exit);
    }),
  );
  const all = (/** @type {keyof Answer} */ key) =>
    answers.map((answer) => answer[key]).filter(Boolean);
  return {
    block: all("block").join("\n"),
    ask: all("ask").join("\n"),
    context: all("context").join("\n"),
    command: all("command").at(-1),
  };
}

/**
 * Gives a call of one of the harness's tools the names that hooks know.
 * @param {string} name
 * @param {Fields} input
 * @param {string} cwd
 * @returns {{ tool_name: string, tool_input: Fields }}
 */
function toolCall(name, input, cwd) {
  if (!Object.hasOwn(TOOLS, name)) {
    return { tool_name: name, tool_input: input ?? {} };
  }
  const [tool_name, renamed = {}] = TOOLS[name];
  const fields = Object.entries(input ?? {});
  const tool_input = Object.fromEntries(
    fields.map(([key, value]) => [renamed[key] ?? key, value]),
  );
  if (typeof tool_input.file_path === "string") {
    const path = tool_input.file_path.replace(/^@/, "");
    tool_input.file_path = resolve(cwd, path.replace(/^~(?=\/)/, homedir));
  }
  return { tool_name, tool_input };
}

/**
 * Runs the hooks that follow a tool call, and returns what to add to its result.
 * @param {Fields} call
 * @param {string} output
 * @param {boolean} hasFailed
 * @returns {Promise<string>}
 */
async function afterTool(call, output, hasFailed) {
  const { block, context } = hasFailed
    ? await fire("PostToolUseFailure", { ...call, error: output })
    : await fire("PostToolUse", { ...call, tool_response: output });
  return [block, context].filter(Boolean).join("\n");
}
