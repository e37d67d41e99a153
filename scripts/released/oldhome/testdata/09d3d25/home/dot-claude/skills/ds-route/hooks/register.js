// Passes each subagent spawn to ds-route and applies its reply. It holds no policy.
//
// A command hook can only rewrite the call, which in auto and plan mode costs an extra model request. It also
// cannot see rules and settings from the command line, by which the client may refuse the rewritten call.

const PROGRAM = "ds-route"
const MODELS = ["haiku", "sonnet", "opus"]

/** @typedef {"low" | "medium" | "high" | "xhigh" | "max"} Effort */
/** @typedef {{effort?: Effort, isolation?: string}} Call What the Agent call said that agent.spawn does not repeat. */
/** @typedef {{model: string, effort?: Effort}} Move */

/** @type {Map<string, string>} Where each agent type was defined, which only its offer says. */
const sources = new Map()

/**
 * Asks ds-route, in the format of a PreToolUse command hook.
 * @param {import("claude-code").EngineInterface} $
 * @param {import("claude-code").AgentSpawnInput} e
 * @param {Call} call
 * @param {Effort | number | undefined} parentEffort
 * @returns {Promise<Move | undefined>}
 */
async function ask($, e, call, parentEffort) {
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
      agent_source: sources.get(e.subagentType),
      teammate: e.isTeammate,
      rules: verdicts.filter((v) => v.decision !== "allow").map((v) => v.rule),
      // Only these two: the settings may also hold keys.
      settings: { availableModels: settings.availableModels, permissions: settings.permissions },
    },
  }
  const run = await $.process.run([PROGRAM, "hook"], { stdin: JSON.stringify(event), env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: 5000 })
  return JSON.parse(run.stdout).hookSpecificOutput?.updatedInput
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
  /** @type {Map<string, Call>} Claimed calls that have not spawned yet. */
  const calls = new Map()
  /** @type {Map<string | undefined, Effort | number | undefined>} The effort of each agent's last request. */
  const efforts = new Map()
  /** @type {Map<string | undefined, Effort | undefined>} The effort that each moved agent should use. */
  const moved = new Map()

  on("agent.offer", ($, e, next) => {
    sources.set(e.agent, e.source)
    return next(e)
  })

  on("classic.PreToolUse", { tool: "Agent" }, async ($, e, next) => {
    const id = e.tool_use_id
    if (!(await starts($))) return next(e)
    const listed = (await $.env.get("DOWNSHIFT_CLAIMED_ROUTE")) ?? ""
    if (listed.split(" ").includes(id)) return next(e) // another copy of this mod has it
    claims.add(id)
    try {
      const refusal = await $.env.set("DOWNSHIFT_CLAIMED_ROUTE", [...claims].join(" "))
      const result = await next(e)
      const input = /** @type {Call} */ (result.updatedInput ?? e)
      if (!refusal?.deny && !result.deny) calls.set(id, { effort: input.effort, isolation: input.isolation })
      return result
    } finally {
      claims.delete(id)
      await $.env.set("DOWNSHIFT_CLAIMED_ROUTE", [...claims].join(" ") || undefined).catch(() => {})
    }
  })

  on("agent.spawn", async ($, e, next) => {
    const call = calls.get(e.tool_use_id)
    calls.delete(e.tool_use_id)
    const move = call && !e.resume && (await ask($, e, call, efforts.get(e.parentAgentId)).catch(() => undefined))
    if (!move) return next(e)
    const started = await next({ ...e, model: move.model })
    if (started.agentId) moved.set(started.agentId, move.effort)
    return started
  })

  // agent.spawn ignores an effort, so it is set on each of the child's requests. A model that takes none has none here.
  on("turn.step", async function* ($, e, next) {
    const effort = (e.effort && moved.get(e.agentId)) || e.effort
    efforts.set(e.agentId, effort)
    return yield* next(effort === e.effort ? e : { ...e, effort })
  })
}
