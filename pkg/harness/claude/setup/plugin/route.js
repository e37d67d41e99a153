// This mod passes each subagent spawn to ds-route and applies its reply. It then reports what a moved subagent is about
// to do, so that ds-route can send it back up.
//
// A command hook can only rewrite the call, which in auto and plan mode costs an extra model request. It also
// cannot see rules and settings from the command line, by which the client may refuse the rewritten call.

import { Claims } from "./claims.js"
import { leaveProof } from "./proof.js"

const PROGRAM = "ds-route"
const TIMEOUT_MS = 5000
const SIGN_OF_LIFE_MS = 1000
const MODELS = ["haiku", "sonnet", "opus"]
const EFFORTS = ["low", "medium", "high", "xhigh", "max"]

/** @type {Record<string, string>} The user's words for each reason that ds-route gives for a move or an escalation. */
const REASONS = {
  TRIVIAL: "a trivial task",
  SIMPLE: "a simple task",
  MEDIUM: "a task of medium size",
  COMPLEX: "a complex task",
  rule: "a rule or a floor in the settings asks for it",
  api: "the request failed",
  floor: "it was about to change a file that has a higher floor",
  path: "it was about to change a risky file",
  command: "it was about to run a destructive command",
  edit: "the lookup was about to change a file",
  failures: "several calls in a row failed",
  length: "it ran far longer than such tasks do",
}

/** @type {Set<string>} What ds-route has complained of in this session. */
const complaints = new Set()

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").AgentSpawnInput} Spawn */
/** @typedef {import("claude-code").TurnStepInput} Step */
/** @typedef {"low" | "medium" | "high" | "xhigh" | "max"} Effort */
/** @typedef {{effort?: Effort, isolation?: string}} Call The fields of an Agent call that agent.spawn does not repeat. */
/** @typedef {{model: string, original?: string, lookup?: boolean}} Watch It has more, which only ds-route reads. */
/** @typedef {{model?: string, unmoved?: string, redo?: boolean, defer?: boolean, watch?: Watch, why?: string}} Orders */
/** @typedef {Orders & {move?: {model: string, effort?: Effort}, notice?: string}} Reply */

/**
 * @typedef {object} Child A subagent whose requests this mod changes or watches.
 * @property {string} cwd
 * @property {string} task Its description, by which the user knows it.
 * @property {string} [model] It is set on each request, after an escalation or a move that came too late for agent.spawn.
 * @property {string} [unmoved] The model that it would have had, if the client gave it another because of ds-route.
 * @property {Effort} [effort]
 * @property {boolean} mayHaveOwnEffort An effort that we cannot see may have been asked for, so ours only lowers it.
 * @property {Watch} [watch]
 * @property {number} failedCalls Its last tool calls in a row that failed.
 * @property {number} cached The tokens that its last executed request left in the cache.
 */

/**
 * @typedef {object} Session
 * @property {Map<string, string>} agentSources Where each agent type was defined. Only agent.offer says that.
 * @property {Map<string | undefined, Step["effort"]>} lastEfforts The effort of each agent's last request.
 * @property {Map<string | undefined, Promise<Child>>} children
 * @property {string[]} failures The model of each request that failed after a move.
 */

/**
 * Sends ds-route an event in the format of a command hook. It throws when there is no answer.
 * @param {Engine} $
 * @param {object} event
 * @returns {Promise<Reply>}
 */
async function ask($, event) {
  const [session, root] = await Promise.all([$.session.id(), $.session.root()])
  const options = { stdin: JSON.stringify({ session_id: session, ...event }), env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: TIMEOUT_MS }
  const run = await $.process.run([PROGRAM, "hook"], options)
  if (run.exitCode !== 0) throw new Error(run.stderr)
  // A setting that cannot be read is reported at every spawn.
  const complaint = run.stderr.trim().replace(/^ds-route: /, "")
  if (complaint && !complaints.has(complaint)) {
    complaints.add(complaint)
    $.ui.log(complaint)
  }
  /** @type {{hookSpecificOutput?: {updatedInput?: Reply["move"]}, downshift_mod?: Orders, systemMessage?: string}} */
  const reply = JSON.parse(run.stdout)
  return { ...reply.downshift_mod, move: reply.hookSpecificOutput?.updatedInput, notice: reply.systemMessage }
}

/**
 * @param {string | undefined} model
 * @returns {string | undefined}
 */
function shortName(model) {
  return MODELS.find((family) => model?.includes(family)) ?? model
}

/**
 * Returns the line that tells the user of a change of model.
 * @param {string} task
 * @param {string | undefined} from
 * @param {string} to
 * @param {string} reason
 * @returns {string}
 */
function changeLine(task, from, to, reason) {
  // The model wrote the description, so it gets one short line and no control characters.
  const name = task.replace(/[\p{C}\s]+/gu, " ").trim().slice(0, 60)
  return `${shortName(to)} instead of ${shortName(from)}: ${reason}${name && ` (${name})`}`
}

/**
 * The agents of one Workflow share its call's id.
 * @param {Spawn} e
 * @returns {string}
 */
function idOf(e) {
  return e.workflow ? `${e.workflow.runId}#${e.workflow.agentIndex}` : e.tool_use_id
}

/**
 * Asks about a spawn. Without an answer the spawn stays as it is.
 * @param {Engine} $
 * @param {Session} session
 * @param {Spawn} e
 * @param {Call} call
 * @param {string} [resolvedModel] The model on which the client has started the child.
 * @returns {Promise<Reply>}
 */
async function askAboutSpawn($, session, e, call, resolvedModel) {
  try {
    const [cwd, { availableModels, deniedModels, permissions }] = await Promise.all([$.session.cwd(), $.settings.read()])
    const input = { ...call, description: e.description, prompt: e.prompt, subagent_type: e.fork ? "fork" : e.subagentType }
    const verdicts = await Promise.all(MODELS.map((model) => $.tool.check({ tool: "Agent", input: { ...input, model } })))
    return await ask($, {
      hook_event_name: "PreToolUse",
      cwd: e.cwd ?? cwd,
      model: e.parentModel,
      effort: { level: session.lastEfforts.get(e.parentAgentId) },
      tool_name: "Agent",
      tool_use_id: idOf(e),
      tool_input: { ...input, model: e.model },
      downshift_mod: {
        agent_source: session.agentSources.get(e.subagentType),
        teammate: e.isTeammate,
        rules: verdicts.filter((v) => v.decision !== "allow").map((v) => v.rule),
        // The settings may hold API keys, so only these are passed on.
        settings: { availableModels, deniedModels, permissions },
        watches: true,
        failures: session.failures,
        resolved_model: resolvedModel,
      },
    })
  } catch {
    return {}
  }
}

/**
 * Starts a subagent on the model that ds-route names.
 * @param {Engine} $
 * @param {Session} session
 * @param {Spawn} e
 * @param {Call} call
 * @param {(e: Spawn) => Promise<import("claude-code").AgentSpawnResult>} start
 * @returns {Promise<import("claude-code").AgentSpawnResult>}
 */
async function route($, session, e, call, start) {
  const cwd = e.cwd ?? (await $.session.cwd())
  // The client would let a moved subagent's own subagents inherit its cheaper model. They are judged, and if they are not
  // moved they run, as if it had not been moved.
  const parent = await session.children.get(e.parentAgentId)
  const judged = { ...e, parentModel: parent?.unmoved ?? e.parentModel }
  const first = await askAboutSpawn($, session, judged, call)
  const started = await start(first.move ? { ...e, model: first.move.model } : e)
  if (!started.agentId) return started

  // The child's first request is about to be made, and waits for this promise.
  const resolvedModel = started.model === e.parentModel ? judged.parentModel : started.model
  const final = first.defer ? askAboutSpawn($, session, judged, call, resolvedModel) : Promise.resolve(first)
  const task = e.description ?? ""
  session.children.set(started.agentId, final.then(({ move, watch, unmoved }) => ({
    cwd,
    task,
    model: first.move ? undefined : (move?.model ?? (parent?.unmoved && unmoved)),
    unmoved: move || parent?.unmoved ? unmoved : undefined,
    effort: move?.effort,
    mayHaveOwnEffort: Boolean(first.defer || e.workflow),
    watch,
    failedCalls: 0,
    cached: 0,
  })))
  const { move, why, watch, unmoved } = await final
  const runsOn = first.move ? started.model : move?.model // The client may have passed over the model that it was given.
  if (why && runsOn && shortName(runsOn) !== shortName(unmoved)) {
    const isLookup = watch?.lookup && why !== "rule"
    $.ui.log(changeLine(task, unmoved, runsOn, isLookup ? "a lookup" : (REASONS[why] ?? why)))
  }
  if (e.workflow) { // No command hook hears of its start.
    const launch = { hook_event_name: "PostToolUse", tool_name: "Agent", tool_use_id: idOf(e), model: e.parentModel, downshift_mod: {} }
    const reply = await ask($, { ...launch, tool_response: { agentId: started.agentId, resolvedModel: started.model } }).catch(() => {})
    if (reply?.notice) $.ui.log(reply.notice.replace(/^ds-route: /, ""))
  }
  return started
}

/**
 * Returns a child's request with its model and effort. agent.spawn ignores an effort, so that is set on each request.
 * One to a model that takes no effort has none, and is given none.
 * @param {Step} e
 * @param {Child} child
 * @returns {Step}
 */
function adjusted(e, { model, effort, mayHaveOwnEffort }) {
  const raises = EFFORTS.indexOf(String(effort)) > EFFORTS.indexOf(String(e.effort))
  const keepsEffort = !e.effort || !effort || (mayHaveOwnEffort && raises)
  return { ...e, model: model ?? e.model, ...(keepsEffort ? {} : { effort }) }
}

/**
 * Reports a watched child's state and any response, and applies the reply. It returns whether to drop the response.
 * @param {Engine} $
 * @param {Session} session
 * @param {Child} child
 * @param {Step} e
 * @param {import("claude-code").TurnStepResult & {brokeOff: boolean}} [response]
 * @returns {Promise<boolean>}
 */
async function report($, session, child, e, response) {
  const { watch } = child
  const failed = response !== undefined && (!response.usage || response.brokeOff)
  if (failed && watch?.original) session.failures.push(watch.model)
  const calls = response?.toolUses.map(({ name, input }) => {
    const { file_path, notebook_path, command } = Object(input)
    return { name, file_path, notebook_path, command }
  })
  const reply = await ask($, {
    hook_event_name: "turn.step",
    agent_id: e.agentId,
    cwd: child.cwd,
    downshift_mod: {
      watch,
      requests: e.index + (response ? 1 : 0),
      failed_calls: child.failedCalls,
      cached: child.cached,
      response: response && { usage: response.usage, stop_reason: response.stopReason, broke_off: response.brokeOff, calls },
    },
  }).catch(() => /** @type {Orders} */ ({}))
  // If ds-route fails, nobody checks what the cheaper model does, so the child goes back to the one that it would have had.
  const orders = reply.model || reply.watch ? reply : { model: watch?.original, redo: true }
  if (!orders.model) return false
  if (reply.why) $.ui.log(`escalated to ${changeLine(child.task, watch?.model, orders.model, REASONS[reply.why] ?? reply.why)}`)
  child.model = orders.model
  child.watch = orders.watch
  return orders.redo === true
}

/**
 * Reads a response to its end. Until its chunks are passed on, none of its calls runs and nothing of it is recorded.
 *
 * The client ends a Workflow's or a background agent as stalled if it passes nothing on for some minutes. So while
 * chunks arrive, this yields empty thinking, which counts as progress and is not recorded.
 * @template Chunk, Result
 * @param {AsyncIterator<Chunk, Result>} stream
 * @returns {AsyncGenerator<import("claude-code").TurnStepThinkingChunk, {chunks: Chunk[], response: Result}>}
 */
async function* hold(stream) {
  const chunks = []
  let lastSign = Date.now()
  for (;;) {
    const item = await stream.next()
    if (item.done) return { chunks, response: item.value }
    chunks.push(item.value)
    if (Date.now() - lastSign >= SIGN_OF_LIFE_MS) {
      lastSign = Date.now()
      yield { kind: "thinking", index: 0, text: "" }
    }
  }
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  leaveProof(on)
  const claims = new Claims()
  /** @type {Map<string, Call>} The claimed calls that have not spawned yet. */
  const waitingCalls = new Map()
  /** @type {Session} */
  const session = { agentSources: new Map(), lastEfforts: new Map(), children: new Map(), failures: [] }

  on("agent.offer", ($, e, next) => {
    session.agentSources.set(e.agent, e.source)
    return next(e)
  })

  // The claim is made here, because managed settings take the classic.* events away from a user's mods.
  on("tool.call", { tool: "Agent" }, async ($, e, next) => {
    if (!(await claims.binaryStarts(() => $.process.run([PROGRAM, "--version"], { timeoutMs: TIMEOUT_MS })))) return next(e)
    const { effort, isolation } = /** @type {Call} */ (e)
    const { result } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_ROUTE"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_ROUTE", ids) },
      e.tool_use_id,
      async (handler) => {
        if (handler === "this mod") waitingCalls.set(e.tool_use_id, { effort, isolation })
        return next(e)
      },
    ).finally(() => waitingCalls.delete(e.tool_use_id))
    return result
  })

  // A user's hook may rewrite the call.
  on("classic.PreToolUse", { tool: "Agent" }, async ($, e, next) => {
    const result = await next(e)
    const { effort, isolation } = /** @type {Call} */ (result.updatedInput ?? e)
    if (waitingCalls.has(e.tool_use_id)) waitingCalls.set(e.tool_use_id, { effort, isolation })
    return result
  })

  on("agent.spawn", async ($, e, next) => {
    if (e.resume) return next(e)
    if (!e.workflow) {
      const call = waitingCalls.get(e.tool_use_id)
      waitingCalls.delete(e.tool_use_id)
      return call ? route($, session, e, call, next) : next(e)
    }
    // No command hook sees a Workflow's agents, but another copy of this mod does.
    const { result } = await claims.during(
      { get: () => $.env.get("DOWNSHIFT_CLAIMED_ROUTE"), set: (ids) => $.env.set("DOWNSHIFT_CLAIMED_ROUTE", ids) },
      idOf(e),
      (handler) => (handler === "another copy" ? next(e) : route($, session, e, {}, next)),
    )
    return result
  })

  on("tool.call", async ($, e, next) => {
    const result = await next(e)
    const child = await session.children.get(e.agentId)
    if (child) child.failedCalls = result.isError || result.deny !== undefined ? child.failedCalls + 1 : 0
    return result
  })

  on("turn.step", async function* ($, e, next) {
    const child = await session.children.get(e.agentId)
    session.lastEfforts.set(e.agentId, child ? adjusted(e, child).effort : e.effort)
    if (!child) return yield* next(e)
    if (child.watch?.original && child.failedCalls > 0) await report($, session, child, e)

    // A child rises at most through every tier.
    for (let tries = MODELS.length; child.watch && tries > 0; tries--) {
      const { chunks, response } = yield* hold(next(adjusted(e, child)))
      // After an error in the midst of a text the client makes up an "end_turn", and ends the agent. The stop chunk is then missing.
      const ends = response.stopReason === "end_turn" && response.toolUses.length === 0
      const brokeOff = ends && chunks.some((c) => c.kind === "text") && !chunks.some((c) => c.kind === "stop")
      const endsWell = ends && !brokeOff
      if (endsWell || next.signal.aborted || !(await report($, session, child, e, { ...response, brokeOff }))) {
        child.cached = (response.usage?.cache_read_input_tokens ?? 0) + (response.usage?.cache_creation_input_tokens ?? 0)
        yield* chunks
        return response
      }
    }
    return yield* next(adjusted(e, child))
  })

  // After /clear another session begins.
  on("session.end", ($, e, next) => {
    session.failures = []
    complaints.clear()
    return next(e)
  })
}
