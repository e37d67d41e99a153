// This mod passes tool calls that have placeholders to ds-redact and applies its replies. When ds-redact does not answer,
// the call is refused.
//
// What a command hook restores is seen by rules, prompts and auto mode's review, which sends it to the API. This mod
// restores at tool.run, after all of those. A client before 2.1.326 refuses any mod that names that event, so the
// hiding is in another mod.

import { Claims } from "./claims.js"
import { patch } from "./patch.js"
import { leaveProof } from "./proof.js"
import { ask, hasPlaceholder, REFUSED } from "./redact-shared.js"

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {{tool: string, tool_use_id?: string, agentId?: string, [field: string]: unknown}} Call */

/**
 * Asks ds-redact about a tool call. It throws when there is no answer.
 * @param {Engine} $
 * @param {string} eventName
 * @param {Call} call
 * @returns {ReturnType<typeof ask>}
 */
async function askAboutCall($, eventName, call) {
  const { tool, tool_use_id, agentId, ...input } = call
  const mode = (await $.state.get({ plugin: "engine", key: "mode" })).value
  return ask($, { hook_event_name: eventName, permission_mode: mode, agent_id: agentId, tool_name: tool, tool_use_id, tool_input: input })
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
 * Returns the result that Write or Edit would have given, with the placeholders still in it. The client draws its patch.
 * @param {Call} call
 * @param {string | undefined} before The file's old text, with placeholders. ds-redact leaves out that of a big file.
 * @returns {object}
 */
function fileToolResult(call, before) {
  const common = { filePath: call.file_path, originalFile: null }
  if (call.tool === "Write") {
    const content = String(call.content)
    return { ...common, type: before === "" ? "create" : "update", content, structuredPatch: before ? patch(before, content) : [] }
  }
  const oldString = String(call.old_string)
  const newString = String(call.new_string)
  const replaceAll = Boolean(call.replace_all)
  const shown = before?.includes(oldString) ? before : oldString
  const after = replaceAll ? shown.replaceAll(oldString, () => newString) : shown.replace(oldString, () => newString)
  return { ...common, oldString, newString, replaceAll, userModified: false, structuredPatch: patch(shown, after) }
}

/**
 * The client skips a handler that throws or takes too long, and goes on with the call as it is. So the handlers have a
 * catch that refuses, unless the handler had passed the event on already. Managed settings leave all three events to a
 * user's mods.
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  leaveProof(on)
  const claims = new Claims()
  /** @type {Map<string | undefined, Call>} The edits as the model wrote them, while their substitutes are being checked. */
  const originalEdits = new Map()
  /** @type {Set<string>} */
  const marks = new Set()

  // This event spans the hooks, the permission and the run.
  on("tool.call", async ($, e, next) => {
    if (!hasPlaceholder(e)) return next(e)
    // Edit looks for old_string in the file before any other event, and would not find a placeholder there. So ds-redact
    // gives a substitute edit, with a piece of old_string that holds no secret. The real edit is made at tool.run.
    const needsSubstitute = e.tool === "Edit" && hasPlaceholder(e.old_string)
    const reply = needsSubstitute ? await askAboutCall($, "tool.call", e) : {}
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (reply.updatedInput) originalEdits.set(e.tool_use_id, e)
    try {
      const { result } = await claims.during(
        { get: () => $.env.get("DOWNSHIFT_CLAIMED_REDACT"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_REDACT", ids) },
        e.tool_use_id,
        () => next({ ...e, ...reply.updatedInput }),
      )
      return result
    } finally {
      originalEdits.delete(e.tool_use_id)
    }
  }).catch(($, e, next) => (next.called ? next(e) : { deny: REFUSED }))

  // Here ds-redact may refuse the call or have the user asked. Nothing is restored yet. It is asked even if another copy
  // of this mod has claimed the call, because a protection must not depend on that copy.
  on("tool.check", async ($, e, next) => {
    const { tool, tool_use_id, agentId } = e
    const call = originalEdits.get(tool_use_id) ?? { .../** @type {object} */ (e.input), tool, tool_use_id, agentId }
    const isQuery = !tool_use_id // A mod is asking, and nothing is about to run.
    if (isQuery || !hasPlaceholder(call)) return next(e)
    const { permissionDecision: decision, permissionDecisionReason: reason } = await askAboutCall($, "PreToolUse", call)
    if (decision === "deny") return { decision, reason }
    const verdict = await next(e)
    if (decision !== "ask" || verdict.decision === "deny") return verdict
    if (reason) $.ui.log(reason.replace(/^ds-redact: /, "")) // The dialog does not always show it.
    return { decision, reason }
  }).catch(($, e, next) => (next.called ? next(e) : { decision: "deny", reason: REFUSED }))

  // By now the call has been allowed as the model wrote it. $.tool.call asks no permission, so only this handler uses it.
  on("tool.run", { tool: /^(Bash|Write|Edit|mcp__.*)$/ }, async ($, e, next) => {
    const call = originalEdits.get(e.tool_use_id) ?? e
    if (!hasPlaceholder(call)) return next(e)
    const reply = await askAboutCall($, "tool.run", call)
    if (reply.permissionDecision) return { deny: reply.permissionDecisionReason ?? REFUSED }
    if (reply.done) return { result: fileToolResult(call, reply.originalFile) }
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
    if (next.called || !hasPlaceholder(call)) return next(e)
    const writesFile = e.tool === "Write" || e.tool === "Edit" // ds-redact may have died just after it wrote the file.
    return { deny: writesFile ? `${REFUSED} Read the file before you try again: it may have been changed.` : REFUSED }
  })
}
