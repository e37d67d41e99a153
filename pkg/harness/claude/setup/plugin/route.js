// This mod passes each subagent spawn to ds-route and applies its reply.
//
// A command hook can only rewrite the call, which in auto and plan mode costs an extra model request. It also
// cannot see rules and settings from the command line, by which the client may refuse the rewritten call.

import { Claims } from "./claims.js"

const PROGRAM = "ds-route"
const TIMEOUT_MS = 5000
const MODELS = ["haiku", "sonnet", "opus"]

/** @typedef {"low" | "medium" | "high" | "xhigh" | "max"} Effort */
/** @typedef {{effort?: Effort, isolation?: string}} Call The fields of an Agent call that agent.spawn does not repeat. */
/** @typedef {{model: string, effort?: Effort}} Move */

/**
 * Asks ds-route, in the format of a PreToolUse command hook. It throws when there is no answer.
 * @param {import("claude-code").EngineInterface} $
 * @param {import("claude-code").AgentSpawnInput} e
 * @param {Call} call
 * @param {Effort | number | undefined} parentEffort
 * @param {string | undefined} agentSource
 * @returns {Promise<Move | undefined>}
 */
async function ask($, e, call, parentEffort, agentSource) {
  const [session, cwd, root, settings] = await Promise.all([$.session.id(), $.session.cwd(), $.session.root(), $.settings.read()])
  const input = { ...call, description: e.description, prompt: e.prompt, subagent_type: e.fork ? "fork" : e.subagentType }
  const verdicts = await Promise.all(MODELS.map((model) => $.tool.check({ tool: "Agent", input: { ...input, model } })))
  const event = {
    hook_event_name: "PreToolUse",
    session_id: session,
    cwd: e.cwd ?? cwd,
    model: e.parentModel,
    effort: { level: parentEffort },
    tool_name: "Agent",
    tool_use_id: e.tool_use_id,
    tool_input: { ...input, model: e.model },
    downshift_mod: {
      agent_source: agentSource,
      teammate: e.isTeammate,
      rules: verdicts.filter((v) => v.decision !== "allow").map((v) => v.rule),
      // The settings may hold API keys, so only these two are passed on.
      settings: { availableModels: settings.availableModels, permissions: settings.permissions },
    },
  }
  const options = { stdin: JSON.stringify(event), env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: TIMEOUT_MS }
  const run = await $.process.run([PROGRAM, "hook"], options)
  /** @type {{hookSpecificOutput?: {updatedInput?: Move}}} */
  const reply = JSON.parse(run.stdout)
  return reply.hookSpecificOutput?.updatedInput
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  const claims = new Claims()
  /** @type {Map<string, string>} Where each agent type was defined. Only agent.offer says that. */
  const agentSources = new Map()
  /** @type {Map<string, Call>} The claimed calls that have not spawned yet. */
  const waitingCalls = new Map()
  /** @type {Map<string | undefined, Effort | number | undefined>} The effort of each agent's last request. */
  const lastEfforts = new Map()
  /** @type {Map<string | undefined, Effort | undefined>} The effort that each moved agent should use. */
  const movedEfforts = new Map()

  on("agent.offer", ($, e, next) => {
    agentSources.set(e.agent, e.source)
    return next(e)
  })

  on("classic.PreToolUse", { tool: "Agent" }, async ($, e, next) => {
    if (!(await claims.binaryStarts(() => $.process.run([PROGRAM, "--version"], { timeoutMs: TIMEOUT_MS })))) return next(e)
    const { result, handler } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_ROUTE"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_ROUTE", ids) },
      e.tool_use_id,
      () => next(e),
    )
    if (handler === "this mod" && !result.deny) {
      const { effort, isolation } = /** @type {Call} */ (result.updatedInput ?? e)
      waitingCalls.set(e.tool_use_id, { effort, isolation })
    }
    return result
  })

  on("agent.spawn", async ($, e, next) => {
    const call = waitingCalls.get(e.tool_use_id)
    waitingCalls.delete(e.tool_use_id)
    if (!call || e.resume) return next(e)
    const move = await ask($, e, call, lastEfforts.get(e.parentAgentId), agentSources.get(e.subagentType)).catch(() => undefined)
    if (!move) return next(e)
    const child = await next({ ...e, model: move.model })
    if (child.agentId) movedEfforts.set(child.agentId, move.effort)
    return child
  })

  // agent.spawn ignores an effort, so it is set on each of the child's requests. A request to a model that takes no
  // effort has none, and is given none.
  on("turn.step", async function* ($, e, next) {
    const effort = e.effort ? movedEfforts.get(e.agentId) || e.effort : e.effort
    lastEfforts.set(e.agentId, effort)
    return yield* next(effort === e.effort ? e : { ...e, effort })
  })
}
