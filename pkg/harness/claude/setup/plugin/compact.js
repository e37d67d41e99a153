// This mod passes Bash calls and their failed results to ds-compact and applies its replies. It allows a wrapped
// command only if the client would have run the original without asking.
//
// A command hook cannot do these three things: learn the client's own verdict on a command, keep that verdict for
// a rewritten one, and replace the text of a failure.

import { Claims } from "./claims.js"

const PROGRAM = "ds-compact"
const TIMEOUT_MS = 5000

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {{command: string, run_in_background?: boolean}} Call */
/**
 * @typedef {object} Reply
 * @property {Call} [updatedInput] The call, with ds-compact in front of its command.
 * @property {string} [judgeAs] The command behind a ds-compact that the agent typed itself.
 * @property {string} [updatedToolOutput]
 */

/**
 * Asks ds-compact, in the format of a command hook. A failure is an empty reply.
 * @param {Engine} $
 * @param {{hook_event_name: string, tool_use_id?: string, tool_input: Call, error?: string}} fields
 * @returns {Promise<Reply>}
 */
async function ask($, fields) {
  try {
    const [session, cwd, sandbox] = await Promise.all([$.session.id(), $.session.cwd(), $.settings.read({ key: "sandbox" })])
    const event = { ...fields, session_id: session, cwd, tool_name: "Bash", downshift_mod: { settings: { sandbox } } }
    const run = await $.process.run([PROGRAM, "hook"], { stdin: JSON.stringify(event), timeoutMs: TIMEOUT_MS })
    /** @type {{hookSpecificOutput?: Reply}} */
    const reply = JSON.parse(run.stdout)
    return reply.hookSpecificOutput ?? {}
  } catch {
    return {}
  }
}

/**
 * Reports whether a verdict comes from a rule that says no, and not merely from the lack of one that says yes.
 * @param {import("claude-code").ToolCheckResult} verdict
 * @returns {boolean}
 */
function isObjection(verdict) {
  return verdict.decision === "deny" || (verdict.decision === "ask" && Boolean(verdict.rule))
}

/**
 * Returns the wrapped call, if the client would run the original unasked and has no rule against the wrapped one.
 * @param {Engine} $
 * @param {Call} call
 * @returns {Promise<Call | undefined>}
 */
async function wrap($, call) {
  const { updatedInput: wrapped } = await ask($, { hook_event_name: "PreToolUse", tool_input: call })
  if (!wrapped) return undefined
  const mode = await $.state.get({ plugin: "engine", key: "mode" })
  if (mode.value === "plan") return undefined
  const onOriginal = await $.tool.check({ tool: "Bash", input: call })
  if (onOriginal.decision !== "allow") return undefined
  const onWrapped = await $.tool.check({ tool: "Bash", input: wrapped })
  return isObjection(onWrapped) ? undefined : wrapped
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  const claims = new Claims()
  /** @type {Map<string | undefined, Call>} The calls that run unwrapped, until their results arrive. */
  const unwrapped = new Map()

  // The command hooks run first, so that the user's own hooks see the original command.
  on("classic.PreToolUse", { tool: "Bash" }, async ($, e, next) => {
    const { tool, tool_use_id: id, ...call } = e
    if (!(await claims.binaryStarts(() => $.process.run([PROGRAM, "--version"], { timeoutMs: TIMEOUT_MS })))) return next(e)
    const { result, handler } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_COMPACT"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_COMPACT", ids) },
      id,
      () => next(e),
    )
    if (handler === "another copy") return result

    const hooksLeftItAlone = result.deny === undefined && result.ask === undefined && !result.updatedInput
    const wrapped = hooksLeftItAlone ? await wrap($, call).catch(() => undefined) : undefined
    if (wrapped) return { allow: true, updatedInput: wrapped, additionalContext: result.additionalContext }
    unwrapped.set(id, /** @type {Call} */ (result.updatedInput ?? call))
    return result
  })

  // A ds-compact that the agent typed must not hide the command behind it from the user's rules. This handler can only
  // make a verdict stricter.
  on("tool.check", { tool: "Bash", input: { command: /ds-compact/ } }, async ($, e, next) => {
    const verdict = await next(e)
    const isQuery = !e.tool_use_id // A mod is asking, as wrap does, and nothing is about to run.
    if (verdict.decision === "deny" || isQuery) return verdict
    const call = /** @type {Call} */ (e.input)
    const { judgeAs } = await ask($, { hook_event_name: "PreToolUse", tool_input: call })
    if (!judgeAs) return verdict
    const onInner = await $.tool.check({ tool: "Bash", input: { ...call, command: judgeAs } })
    return isObjection(onInner) ? onInner : verdict
  })

  // A failed result does not name its command, so that is looked up by the call's id.
  on("session.append", { door: "tool-result" }, async ($, e, next) => {
    const content = await Promise.all(e.message.content.map(async (block) => {
      const id = /** @type {string | undefined} */ (block.tool_use_id)
      const call = unwrapped.get(id)
      unwrapped.delete(id)
      if (!call || !block.is_error || typeof block.content !== "string") return block
      const reply = await ask($, { hook_event_name: "PostToolUseFailure", tool_use_id: id, tool_input: call, error: block.content })
      return { ...block, content: reply.updatedToolOutput ?? block.content }
    }))
    return next({ ...e, message: { ...e.message, content } })
  })
}
