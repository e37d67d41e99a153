// This mod passes all text on its way to the model, and tool calls that have placeholders, to ds-redact and applies
// its replies. When ds-redact does not answer, the text is withheld and the call is refused.
//
// A command hook cannot change a prompt, attached context or a failed result. And what it restores is seen by
// rules, prompts and auto mode's review, which sends it to the API.

import { Claims } from "./claims.js"

const PROGRAM = "ds-redact"
const TIMEOUT_MS = 8000
const WITHHELD =
  "[ds-redact withheld this text because it did not answer. The user can run ds-doctor, or set DOWNSHIFT_REDACT_ON_FAILURE=pass.]"
const REFUSED = "ds-redact did not answer, so the placeholders in this call could not be restored. Ask the user to run ds-doctor."

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").ApiContentBlock} Block */
/** @typedef {import("claude-code").SessionAppendInput} Append */
/** @typedef {{tool: string, tool_use_id?: string, agentId?: string, [field: string]: unknown}} Call */
/**
 * @typedef {object} Reply
 * @property {"ask" | "deny"} [permissionDecision]
 * @property {string} [permissionDecisionReason]
 * @property {Record<string, unknown>} [updatedInput]
 * @property {Block[]} [updatedToolOutput]
 * @property {string} [additionalContext]
 * @property {boolean} [done] ds-redact has written the file itself, so the tool must not run.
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
  const run = await $.process.run([PROGRAM, "hook"], { stdin, env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: TIMEOUT_MS })
  if (run.exitCode !== 0) throw new Error("ds-redact failed")
  if (!run.stdout.trimStart().startsWith("{")) throw new Error("ds-redact printed no JSON object")
  /** @type {{hookSpecificOutput?: Reply, systemMessage?: string}} */
  const reply = JSON.parse(run.stdout)
  // For an event that it cannot read, such as one past the size limit, ds-redact prints an empty reply and an error.
  if (Object.keys(reply).length === 0 && run.stderr.startsWith("ds-redact: ")) throw new Error("ds-redact read no event")
  // The client puts the mod's name in front of a message.
  if (reply.systemMessage) $.ui.log(reply.systemMessage.replace(/^ds-redact:? /, ""))
  return reply.hookSpecificOutput ?? {}
}

/**
 * Asks ds-redact about a tool call. It throws when there is no answer.
 * @param {Engine} $
 * @param {string} eventName
 * @param {Call} call
 * @returns {Promise<Reply>}
 */
async function askAboutCall($, eventName, call) {
  const { tool, tool_use_id, agentId, ...input } = call
  const mode = (await $.state.get({ plugin: "engine", key: "mode" })).value
  return ask($, { hook_event_name: eventName, permission_mode: mode, agent_id: agentId, tool_name: tool, tool_use_id, tool_input: input })
}

/**
 * Reports whether the user wants text to pass when ds-redact fails. Letter case and spaces do not count, as in ds-redact.
 * @param {Engine} $
 * @returns {Promise<boolean>}
 */
async function passesOnFailure($) {
  const setting = await $.env.get("DOWNSHIFT_REDACT_ON_FAILURE").catch(() => undefined)
  return setting?.trim().toLowerCase() === "pass"
}

/**
 * Returns a text that the user typed, redacted or withheld.
 * @param {Engine} $
 * @param {string} text
 * @returns {Promise<string>}
 */
async function redactTyped($, text) {
  try {
    const blocks = [{ type: "text", text }]
    const reply = await ask($, { hook_event_name: "session.append", tool_response: blocks, downshift_mod: { quiet: true } })
    return String(reply.updatedToolOutput?.[0]?.text ?? text)
  } catch {
    return (await passesOnFailure($)) ? text : WITHHELD
  }
}

/**
 * Returns a message on its way to the model, redacted or withheld.
 * @param {Engine} $
 * @param {Append} e
 * @param {boolean} opening The message is context that the client attaches before the agent's first answer.
 * @returns {Promise<Append>}
 */
async function redactMessage($, e, opening) {
  const blocks = e.message.content
  try {
    const event = { hook_event_name: "session.append", agent_id: e.agentId, tool_response: blocks, downshift_mod: { opening } }
    const reply = await ask($, event)
    const content = [...(reply.updatedToolOutput ?? blocks)]
    if (reply.additionalContext) content.push({ type: "text", text: reply.additionalContext })
    return { ...e, message: { ...e.message, content } }
  } catch {
    return (await passesOnFailure($)) ? e : withhold(e)
  }
}

/**
 * Returns a message with a notice in place of each of its texts.
 * @param {Append} e
 * @returns {Append}
 */
function withhold(e) {
  const content = e.message.content.map((block) => {
    if (block.type === "text") return { ...block, text: WITHHELD }
    if (block.type === "tool_result") return { ...block, content: WITHHELD }
    return block
  })
  return { ...e, message: { ...e.message, content } }
}

/**
 * Runs a restored command as a second Bash call. The command hooks fire again for that call. So it ends in a random
 * comment that is listed in DOWNSHIFT_REPEATED, by which our hooks know that they have passed it already.
 * @param {Engine} $
 * @param {Record<string, unknown>} input
 * @param {Set<string>} marks The comments of the restored commands that are running.
 * @returns {Promise<import("claude-code").ToolCallResult>}
 */
async function runRestoredCommand($, input, marks) {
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

/**
 * @param {object} call
 * @returns {boolean}
 */
function hasPlaceholder(call) {
  return JSON.stringify(call).includes("[REDACTED-")
}

/**
 * Returns the result that Write or Edit would have given, with the placeholders still in it.
 * @param {Call} call
 * @returns {object}
 */
function fileToolResult(call) {
  const common = { filePath: call.file_path, structuredPatch: [], originalFile: null }
  if (call.tool === "Write") return { ...common, type: "update", content: call.content }
  return { ...common, oldString: call.old_string, newString: call.new_string, userModified: false, replaceAll: call.replace_all ?? false }
}

/**
 * The client skips a handler that throws or takes too long, and goes on with the raw text or call. So the handlers
 * have a catch that withholds or refuses, unless the handler had passed the event on already.
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  const claims = new Claims()
  /** @type {Set<string | undefined>} The agents that have answered at least once. */
  const answeredAgents = new Set()
  /** @type {Map<string | undefined, Call>} The edits as the model wrote them, while their substitutes are being checked. */
  const originalEdits = new Map()
  /** @type {Set<string>} */
  const marks = new Set()

  // This keeps a typed secret out of the client's history file. The prompt then passes session.append like all text.
  on("prompt.submit", async ($, e, next) => next({ ...e, text: await redactTyped($, e.text) }))

  on("session.compact", async ($, e, next) => {
    if (!e.instructions) return next(e)
    return next({ ...e, instructions: await redactTyped($, e.instructions) })
  })

  on("session.append", async ($, e, next) => {
    if (e.message.role === "assistant") answeredAgents.add(e.agentId)
    if (e.message.role !== "user" || e.message.content.length === 0) return next(e)
    const opening = e.door === "attachment" && !answeredAgents.has(e.agentId)
    return next(await redactMessage($, e, opening))
  }).catch(($, e, next) => next(next.called || e.message.role !== "user" ? e : withhold(e)))

  // Edit looks for old_string in the file before any other event, and would not find a placeholder there. So ds-redact
  // gives a substitute edit, with a piece of old_string that holds no secret. The real edit is made at tool.run.
  on("tool.call", { tool: "Edit", old_string: /\[REDACTED-/ }, async ($, e, next) => {
    const reply = await askAboutCall($, "tool.call", e)
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (!reply.updatedInput) return next(e)
    originalEdits.set(e.tool_use_id, e)
    try {
      return await next({ ...e, ...reply.updatedInput })
    } finally {
      originalEdits.delete(e.tool_use_id)
    }
  }).catch(($, e, next) => (next.called ? next(e) : { deny: REFUSED }))

  // Here ds-redact may refuse the call or have the user asked. Nothing is restored yet. It is asked even if another copy
  // of this mod has claimed the call, because a protection must not depend on that copy.
  on("classic.PreToolUse", async ($, e, next) => {
    if (!hasPlaceholder(e)) return next(e)
    const reply = await askAboutCall($, "PreToolUse", e)
    if (reply.permissionDecision === "deny") return { deny: reply.permissionDecisionReason ?? REFUSED }
    const { result } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_REDACT"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_REDACT", ids) },
      e.tool_use_id,
      () => next(e),
    )
    if (reply.permissionDecision !== "ask" || result.deny !== undefined) return result
    return { ask: reply.permissionDecisionReason ?? "", updatedInput: result.updatedInput, additionalContext: result.additionalContext }
  }).catch(($, e, next) => (next.called || !hasPlaceholder(e) ? next(e) : { deny: REFUSED }))

  // By now the call has been allowed as the model wrote it. $.tool.call asks no permission, so only this handler uses it.
  on("tool.run", { tool: /^(Bash|Write|Edit|mcp__.*)$/ }, async ($, e, next) => {
    const call = originalEdits.get(e.tool_use_id) ?? e
    if (!hasPlaceholder(call)) return next(e)
    const reply = await askAboutCall($, "tool.run", call)
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (reply.done) return { result: fileToolResult(call) }
    if (!reply.updatedInput) {
      const isSubstitute = call !== e // It was made only to pass the checks, and must never be applied.
      return isSubstitute ? { deny: REFUSED } : next(e)
    }
    const ran = e.tool === "Bash"
      ? await runRestoredCommand($, reply.updatedInput, marks)
      : await $.tool.call({ ...reply.updatedInput, tool: /** @type {`mcp__${string}__${string}`} */ (e.tool) })
    if (ran.deny !== undefined) return { deny: ran.deny }
    if (ran.isError) return { deny: ran.text ?? "The command failed." }
    return { result: ran.result }
  }).catch(($, e, next) => {
    const call = originalEdits.get(e.tool_use_id) ?? e
    return next.called || !hasPlaceholder(call) ? next(e) : { deny: REFUSED }
  })
}
