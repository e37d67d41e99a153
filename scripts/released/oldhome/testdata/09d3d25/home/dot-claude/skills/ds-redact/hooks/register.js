// Passes all text on its way to the model, and tool calls that have placeholders, to ds-redact and applies its
// replies. It holds no policy, except that nothing passes when ds-redact does not answer.
//
// A command hook cannot change a prompt, attached context or a failed result. And what it restores is seen by
// rules, prompts and auto mode's review, which sends it to the API.

const PROGRAM = "ds-redact"
const WITHHELD = "[ds-redact withheld this text because it did not answer. The user can run ds-doctor, or set DOWNSHIFT_REDACT_ON_FAILURE=pass.]"
const REFUSED = "ds-redact did not answer, so the placeholders in this call could not be restored. Ask the user to run ds-doctor."

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").ApiContentBlock} Block */
/** @typedef {{tool: string, tool_use_id?: string, agentId?: string, [field: string]: unknown}} Call */
/**
 * @typedef {object} Reply
 * @property {"ask" | "deny"} [permissionDecision]
 * @property {string} [permissionDecisionReason]
 * @property {Record<string, unknown>} [updatedInput]
 * @property {Block[]} [updatedToolOutput]
 * @property {string} [additionalContext]
 * @property {boolean} [done]
 */

/**
 * Asks ds-redact, in the format of a command hook. It throws when there is no answer.
 * @param {Engine} $
 * @param {object} fields
 * @returns {Promise<Reply>}
 */
async function ask($, fields) {
  const [session, cwd, root] = await Promise.all([$.session.id(), $.session.cwd(), $.session.root()])
  const stdin = JSON.stringify({ session_id: session, cwd, downshift_mod: {}, ...fields })
  const run = await $.process.run([PROGRAM, "hook"], { stdin, env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: 8000 })
  if (run.exitCode !== 0) throw new Error("ds-redact failed")
  const reply = JSON.parse(run.stdout)
  // An event that it cannot read, such as one past the size limit, gets an empty reply and a complaint.
  if (Object.keys(reply).length === 0 && run.stderr.startsWith("ds-redact: ")) throw new Error("ds-redact read no event")
  if (reply.systemMessage) $.ui.log(reply.systemMessage.replace(/^ds-redact:? /, "")) // the client puts our name in front
  return reply.hookSpecificOutput ?? {}
}

/**
 * @param {Engine} $
 * @param {string} name
 * @param {Call} call
 */
async function askAbout($, name, { tool, tool_use_id, agentId, ...input }) {
  const mode = (await $.state.get({ plugin: "engine", key: "mode" })).value
  return ask($, { hook_event_name: name, permission_mode: mode, agent_id: agentId, tool_name: tool, tool_use_id, tool_input: input })
}

/**
 * Returns a text that the user typed, redacted or withheld.
 * @param {Engine} $
 * @param {string} text
 */
async function redacted($, text) {
  try {
    const reply = await ask($, { hook_event_name: "session.append", tool_response: [{ type: "text", text }], downshift_mod: { quiet: true } })
    return String(reply.updatedToolOutput?.[0]?.text ?? text)
  } catch {
    return (await $.env.get("DOWNSHIFT_REDACT_ON_FAILURE")) === "pass" ? text : WITHHELD
  }
}

/** @type {Set<string>} */
const marks = new Set()

/**
 * Runs a restored command. The command hooks fire for it again, so it is marked as one that they have passed.
 * @param {Engine} $
 * @param {Record<string, unknown>} input
 */
async function repeat($, input) {
  const mark = `#${crypto.randomUUID()}`
  marks.add(mark)
  try {
    await $.env.set("DOWNSHIFT_REPEATED", [...marks].join(" "))
    return await $.tool.call({ ...input, tool: "Bash", command: `${input.command}\n${mark}` })
  } finally {
    marks.delete(mark)
    await $.env.set("DOWNSHIFT_REPEATED", [...marks].join(" ") || undefined).catch(() => {})
  }
}

/** @param {object} call */
const hasPlaceholder = (call) => JSON.stringify(call).includes("[REDACTED-")

/** @param {Block} block */
const withhold = (block) =>
  block.type === "text" ? { ...block, text: WITHHELD } : block.type === "tool_result" ? { ...block, content: WITHHELD } : block

/** @param {Call} e The result that Write or Edit would have given, with the placeholders still in it. */
const resultOf = (e) =>
  e.tool === "Write"
    ? { type: "update", filePath: e.file_path, content: e.content, structuredPatch: [], originalFile: null }
    : { filePath: e.file_path, oldString: e.old_string, newString: e.new_string, originalFile: null, structuredPatch: [], userModified: false, replaceAll: e.replace_all ?? false }

/** @param {import("claude-code").On} on */
export const register = (on) => {
  /** @type {Set<string | undefined>} The agents that have answered, and so are past their first message. */
  const underway = new Set()
  /** @type {Set<string>} Calls whose command hooks are running. Ours sees its call listed and stands back. */
  const claims = new Set()
  /** @type {Map<string | undefined, Call>} The edits as the model wrote them, while a stand-in goes through the checks. */
  const edits = new Map()

  // This keeps a typed secret out of the client's history file. The prompt's row is seen again below.
  on("prompt.submit", async ($, e, next) => next({ ...e, text: await redacted($, e.text) }))

  on("session.compact", async ($, e, next) =>
    next(e.instructions ? { ...e, instructions: await redacted($, e.instructions) } : e))

  on("session.append", async ($, e, next) => {
    if (e.message.role === "assistant") underway.add(e.agentId)
    if (e.message.role !== "user" || e.message.content.length === 0) return next(e)
    const opening = e.door === "attachment" && !underway.has(e.agentId)
    let content = e.message.content
    try {
      const reply = await ask($, { hook_event_name: "session.append", agent_id: e.agentId, tool_response: content, downshift_mod: { opening } })
      content = [...(reply.updatedToolOutput ?? content), ...(reply.additionalContext ? [{ type: "text", text: reply.additionalContext }] : [])]
    } catch {
      if ((await $.env.get("DOWNSHIFT_REDACT_ON_FAILURE")) !== "pass") content = content.map(withhold)
    }
    return next({ ...e, message: { ...e.message, content } })
  }).catch(($, e, next) => next(next.called || e.message.role !== "user" ? e : { ...e, message: { ...e.message, content: e.message.content.map(withhold) } }))

  // Edit checks old_string against the file before any other event.
  on("tool.call", { tool: "Edit", old_string: /\[REDACTED-/ }, async ($, e, next) => {
    const reply = await askAbout($, "tool.call", e)
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (!reply.updatedInput) return next(e)
    edits.set(e.tool_use_id, e)
    try {
      return await next({ ...e, ...reply.updatedInput })
    } finally {
      edits.delete(e.tool_use_id)
    }
  }).catch(($, e, next) => (next.called ? next(e) : { deny: REFUSED }))

  on("classic.PreToolUse", async ($, e, next) => {
    const id = e.tool_use_id
    if (!hasPlaceholder(e)) return next(e)
    const reply = await askAbout($, "PreToolUse", e)
    if (reply.permissionDecision === "deny") return { deny: reply.permissionDecisionReason ?? REFUSED }
    claims.add(id)
    try {
      await $.env.set("DOWNSHIFT_CLAIMED_REDACT", [...claims].join(" "))
      const result = await next(e)
      if (reply.permissionDecision !== "ask" || result.deny !== undefined) return result
      return { ask: reply.permissionDecisionReason ?? "", updatedInput: result.updatedInput, additionalContext: result.additionalContext }
    } finally {
      claims.delete(id)
      await $.env.set("DOWNSHIFT_CLAIMED_REDACT", [...claims].join(" ") || undefined).catch(() => {})
    }
  }).catch(($, e, next) => (next.called || !hasPlaceholder(e) ? next(e) : { deny: REFUSED }))

  // The call has been allowed as the model wrote it. $.tool.call asks no permission, so it is used nowhere else.
  on("tool.run", { tool: /^(Bash|Write|Edit|mcp__.*)$/ }, async ($, e, next) => {
    const call = edits.get(e.tool_use_id) ?? e
    if (!hasPlaceholder(call)) return next(e)
    const reply = await askAbout($, "tool.run", call)
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (reply.done) return { result: resultOf(call) }
    if (!reply.updatedInput) return call === e ? next(e) : { deny: REFUSED }
    const ran = await (e.tool === "Bash" ? repeat($, reply.updatedInput) : $.tool.call({ ...reply.updatedInput, tool: /** @type {`mcp__${string}__${string}`} */ (e.tool) }))
    return ran.deny !== undefined || ran.isError ? { deny: ran.deny ?? ran.text ?? "The command failed." } : { result: ran.result }
  }).catch(($, e, next) => (next.called || !hasPlaceholder(edits.get(e.tool_use_id) ?? e) ? next(e) : { deny: REFUSED }))
}
