// This mod passes Bash calls and their failed results to ds-compact and applies its replies. It changes no call and
// grants nothing. To wrap a command it sets the client's shell prefix, through which a permitted command is run.
//
// A command hook can only rewrite the call, which the client then judges anew. It also cannot replace a failure's text.

import { Claims } from "./claims.js"
import { leaveProof } from "./proof.js"

const PROGRAM = "ds-compact"
const TIMEOUT_MS = 5000

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {{command: string, run_in_background?: boolean}} Call */
/**
 * @typedef {object} Reply
 * @property {Call} [updatedInput] The call, with ds-compact in front of its command.
 * @property {string} [prefix] The script that makes that change, when it is given the order.
 * @property {string} [order]
 * @property {string} [judgeAs] The command behind a ds-compact that the agent typed itself.
 * @property {string} [updatedToolOutput]
 */

/**
 * Asks ds-compact, in the format of a command hook. A failure is an empty reply.
 * @param {Engine} $
 * @param {{hook_event_name: string, tool_use_id?: string, tool_input: Call, error?: string}} fields
 * @param {{can_substitute?: boolean, substituted?: boolean}} [facts]
 * @returns {Promise<Reply>}
 */
async function ask($, fields, facts) {
  try {
    // The settings may hold API keys, so only these are passed on.
    const [session, cwd, { sandbox, permissions }] = await Promise.all([$.session.id(), $.session.cwd(), $.settings.read()])
    const mod = { ...facts, settings: { sandbox, permissions } }
    const event = { ...fields, session_id: session, cwd, tool_name: "Bash", downshift_mod: mod }
    const env = { CLAUDE_PROJECT_DIR: await $.session.root() } // It picks the user's choices for the project.
    const run = await $.process.run([PROGRAM, "hook"], { stdin: JSON.stringify(event), env, timeoutMs: TIMEOUT_MS })
    /** @type {{hookSpecificOutput?: Reply, systemMessage?: string}} */
    const reply = JSON.parse(run.stdout)
    if (reply.systemMessage) $.ui.log(reply.systemMessage.replace(/^ds-compact /, ""))
    return reply.hookSpecificOutput ?? {}
  } catch {
    return {}
  }
}

/**
 * @typedef {object} Programs What ds-compact has said about the programs whose output it may shorten.
 * @property {RegExp} pattern It matches their names.
 * @property {string} config The user's settings file, which may name more of them.
 * @property {string} stamp The state of that file and the directory for which the answer holds.
 */

/**
 * Returns ds-compact's programs, which are the last ones unless the settings or the directory have changed. It returns
 * nothing if ds-compact is missing, or too old to list them.
 * @param {Engine} $
 * @param {Programs | undefined} last
 * @returns {Promise<Programs | undefined>}
 */
async function currentPrograms($, last) {
  try {
    const [cwd, file] = await Promise.all([$.session.cwd(), last && $.fs.stat(last.config).catch(() => undefined)])
    if (last?.stamp === `${Math.floor(file?.mtimeMs ?? 0)} ${file?.size ?? 0} ${cwd}`) return last
    const run = await $.process.run([PROGRAM, "--programs"], { cwd, timeoutMs: TIMEOUT_MS })
    /** @type {{names: string[], config: string, mtimeMs: number, size: number}} */
    const { names, config, mtimeMs, size } = JSON.parse(run.stdout)
    const choices = names.map((name) => name.replace(/\W/g, "\\$&")).join("|")
    return { pattern: new RegExp(`(?<!\\w)(${choices})(?!\\w)`), config, stamp: `${mtimeMs} ${size} ${cwd}` }
  } catch {
    return undefined
  }
}

/**
 * Reports whether a line may run one of the programs. Quotes and backslashes may stand inside a name, so the line is
 * also searched without them. With no list, any line may.
 * @param {Programs | undefined} programs
 * @param {string} line
 * @returns {boolean}
 */
function mayRun(programs, line) {
  return !programs || programs.pattern.test(line) || programs.pattern.test(line.replace(/["'\\]/g, ""))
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
 * @typedef {object} Prefix This mod's use of the client's shell prefix. No other mod of ours sets it.
 * @property {string} [script]
 * @property {Map<string | undefined, string>} orders By the id of each call that is to be wrapped.
 */

/**
 * Orders the wrapping of a call, unless a rule is against the wrapper or the user has a prefix of their own.
 * @param {Engine} $
 * @param {Prefix} prefix
 * @param {string} id
 * @param {Call} call
 * @returns {Promise<void>}
 */
async function wrap($, prefix, id, call) {
  const reply = await ask($, { hook_event_name: "PreToolUse", tool_use_id: id, tool_input: call }, { can_substitute: true })
  if (!reply.prefix || !reply.order) return
  // The client never holds its rules against a prefix. One that also matches the original has been heeded by then.
  const [onOriginal, onWrapped] = await Promise.all([call, reply.updatedInput].map((input) => $.tool.check({ tool: "Bash", input })))
  if (!onWrapped || (onWrapped.decision !== "allow" && onWrapped.rule && onWrapped.rule !== onOriginal?.rule)) return
  const present = await $.env.get("CLAUDE_CODE_SHELL_PREFIX")
  if (present && present !== reply.prefix) return
  prefix.script = reply.prefix
  prefix.orders.set(id, reply.order)
  await publish($, prefix)
}

/**
 * Sets the variables for the orders that stand. They hold for the whole process, so they go with the last order.
 * @param {Engine} $
 * @param {Prefix} prefix
 * @returns {Promise<void>}
 */
async function publish($, { script, orders }) {
  const outcomes = await Promise.all([
    $.env.set("DOWNSHIFT_WRAP", [...orders.values()].join("\n") || undefined),
    $.env.set("CLAUDE_CODE_SHELL_PREFIX", orders.size > 0 ? script : undefined),
  ])
  if (outcomes.some((outcome) => outcome?.deny)) throw new Error("the client refused a variable")
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  leaveProof(on)
  const claims = new Claims()
  /** @type {Prefix} */
  const prefix = { orders: new Map() }
  /** @type {Map<string | undefined, {call: Call, substituted: boolean}>} This mod's calls, until their results arrive. */
  const running = new Map()
  /** @type {Programs | undefined} Most lines run none of these, and ds-compact is not started for them. */
  let programs

  // This event spans the hooks, the permission and the run. Every version of the client has it, and managed settings
  // leave it to a user's mods.
  on("tool.call", { tool: "Bash" }, async ($, e, next) => {
    const { tool, tool_use_id: id, agentId, ...call } = e
    programs = await currentPrograms($, programs)
    const starts = programs || (await claims.binaryStarts(() => $.process.run([PROGRAM, "--version"], { timeoutMs: TIMEOUT_MS })))
    if (!starts) return next(e)
    const { result } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_COMPACT"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_COMPACT", ids) },
      id,
      async (handler) => {
        if (handler === "another copy") return next(e)
        const mayWrap = handler === "this mod" && mayRun(programs, call.command)
        const failed = mayWrap && (await wrap($, prefix, id, call).then(() => false, () => true))
        running.set(id, { call, substituted: prefix.orders.has(id) && !failed })
        try {
          return await next(e)
        } finally {
          if (prefix.orders.delete(id)) await publish($, prefix).catch(() => {})
        }
      },
    )
    return result
  })

  on("tool.check", { tool: "Bash" }, async ($, e, next) => {
    const call = /** @type {Call} */ (e.input)
    const verdict = await next(e)
    const isQuery = !e.tool_use_id // A mod is asking, as wrap does, and nothing is about to run.
    if (verdict.decision === "deny" || isQuery) return verdict

    // A hook of the user's may have replaced the command.
    const known = running.get(e.tool_use_id)
    if (known && known.call.command !== call.command) running.set(e.tool_use_id, { call, substituted: false })

    // A ds-compact that the agent typed must not hide the command behind it from the user's rules. This can only make a
    // verdict stricter.
    if (!call.command.includes("ds-compact")) return verdict
    const { judgeAs } = await ask($, { hook_event_name: "PreToolUse", tool_input: call })
    if (!judgeAs) return verdict
    const onInner = await $.tool.check({ tool: "Bash", input: { ...call, command: judgeAs } })
    return isObjection(onInner) ? onInner : verdict
  })

  // A failed result does not name its command, so that is looked up by the call's id.
  on("session.append", { door: "tool-result" }, async ($, e, next) => {
    const content = await Promise.all(e.message.content.map(async (block) => {
      const id = /** @type {string | undefined} */ (block.tool_use_id)
      const known = running.get(id)
      running.delete(id)
      if (!known || !block.is_error || typeof block.content !== "string") return block
      if (!mayRun(programs, known.call.command)) return block
      const failure = { hook_event_name: "PostToolUseFailure", tool_use_id: id, tool_input: known.call, error: block.content }
      const reply = await ask($, failure, { substituted: known.substituted })
      return { ...block, content: reply.updatedToolOutput ?? block.content }
    }))
    return next({ ...e, message: { ...e.message, content } })
  })
}
