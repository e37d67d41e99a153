// Passes Bash calls and their failed results to ds-compact and applies its replies. It holds no policy.
//
// A command hook cannot do these three things: learn the client's own verdict on a command, keep that verdict for
// a rewritten one, and replace the text of a failure.

const PROGRAM = "ds-compact"

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {{command: string, run_in_background?: boolean}} Call */
/** @typedef {{updatedInput?: Call, judgeAs?: string, updatedToolOutput?: string}} Reply */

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
    const run = await $.process.run([PROGRAM, "hook"], { stdin: JSON.stringify(event), timeoutMs: 5000 })
    return JSON.parse(run.stdout).hookSpecificOutput ?? {}
  } catch {
    return {}
  }
}

/**
 * Whether a verdict comes from a rule that says no, and not merely from the lack of one that says yes.
 * @param {import("claude-code").ToolCheckResult} verdict
 */
const objects = (verdict) => verdict.decision === "deny" || (verdict.decision === "ask" && Boolean(verdict.rule))

/**
 * Returns the wrapped call, if the client would run the original unasked and has no rule against the wrapped one.
 * @param {Engine} $
 * @param {Call} call
 */
async function wrap($, call) {
  const { updatedInput } = await ask($, { hook_event_name: "PreToolUse", tool_input: call })
  if (!updatedInput || (await $.state.get({ plugin: "engine", key: "mode" })).value === "plan") return undefined
  if ((await $.tool.check({ tool: "Bash", input: call })).decision !== "allow") return undefined
  return objects(await $.tool.check({ tool: "Bash", input: updatedInput })) ? undefined : updatedInput
}

let started = false

/**
 * Whether the binary can be started. If not, a command hook that names it by another path keeps the call.
 * @param {import("claude-code").EngineInterface} $
 */
async function starts($) {
  started ||= await $.process.run([PROGRAM, "--version"], { timeoutMs: 5000 }).then((run) => run.exitCode === 0, () => false)
  return started
}

/** @param {import("claude-code").On} on */
export const register = (on) => {
  /** @type {Set<string>} Calls whose command hooks are running. Ours sees its call listed and stands back. */
  const claims = new Set()
  /** @type {Map<string | undefined, Call>} The calls that run unwrapped, until their results arrive. */
  const unwrapped = new Map()

  on("classic.PreToolUse", { tool: "Bash" }, async ($, e, next) => {
    const { tool, tool_use_id: id, ...call } = e
    if (!(await starts($))) return next(e)
    const listed = (await $.env.get("DOWNSHIFT_CLAIMED_COMPACT")) ?? ""
    if (listed.split(" ").includes(id)) return next(e) // another copy of this mod has it
    claims.add(id)
    let result
    try {
      await $.env.set("DOWNSHIFT_CLAIMED_COMPACT", [...claims].join(" "))
      result = await next(e) // the user's own hooks see the original
    } finally {
      claims.delete(id)
      await $.env.set("DOWNSHIFT_CLAIMED_COMPACT", [...claims].join(" ") || undefined).catch(() => {})
    }
    const undisputed = result.deny === undefined && result.ask === undefined && !result.updatedInput
    const wrapped = undisputed && (await wrap($, call).catch(() => undefined))
    if (wrapped) return { allow: true, updatedInput: wrapped, additionalContext: result.additionalContext }
    unwrapped.set(id, /** @type {Call} */ (result.updatedInput ?? call))
    return result
  })

  // A prefix that the agent typed must not hide a command from the user's rules. This only ever tightens.
  on("tool.check", { tool: "Bash", input: { command: /ds-compact/ } }, async ($, e, next) => {
    const verdict = await next(e)
    if (verdict.decision === "deny" || !e.tool_use_id) return verdict // without an id it is a query, such as ours
    const call = /** @type {Call} */ (e.input)
    const { judgeAs } = await ask($, { hook_event_name: "PreToolUse", tool_input: call })
    const inner = judgeAs && (await $.tool.check({ tool: "Bash", input: { ...call, command: judgeAs } }))
    return inner && objects(inner) ? inner : verdict
  })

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
