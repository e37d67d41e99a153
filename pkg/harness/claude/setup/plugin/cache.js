// This mod tells ds-cache of each main request, waits as long as it says, and has the client ping when it says so.
// The client sends the ping with its own credentials. If ds-cache gives no answer, there is no ping.

import { leaveProof } from "./proof.js"

const PROGRAM = "ds-cache"
const TIMEOUT_MS = 3000
/** The client gives its mods 1.5 s at the end of a session. */
const PATIENCE_AT_END_MS = 700

/** @typedef {{prompt: string, timeout_ms: number}} Order */
/** @typedef {{memory?: object, wait_ms?: number, ping?: Order, notice?: string}} Reply */
/** @typedef {{cache_event: "request" | "due" | "pinged" | "changed", request?: object, ping?: object}} Report */

/**
 * @typedef {object} Watch
 * @property {Promise<void>} queue ds-cache gets one event at a time, because each carries the memory of the last reply.
 * @property {object} [memory]
 * @property {import("claude-code").Timer} [timer]
 * @property {Promise<void>} [ping] The last ping, up to its report.
 * @property {AbortController} [cutPing]
 * @property {number} upsets Counts the moments after which an earlier order no longer holds.
 * @property {boolean} inRequest
 */

/**
 * @param {Watch} watch
 * @returns {void}
 */
function upset(watch) {
  watch.upsets++
  watch.timer?.cancel()
}

/**
 * Sends an event to ds-cache, after those before it. It never rejects.
 * @param {import("claude-code").EngineInterface} $
 * @param {Watch} watch
 * @param {Report} report
 * @returns {Promise<void>}
 */
function tell($, watch, report) {
  const upsets = watch.upsets
  watch.queue = watch.queue.then(async () => {
    watch.timer?.cancel()
    const reply = await ask($, watch, report)
    watch.memory = reply.memory ?? watch.memory
    if (reply.notice) $.ui.log(reply.notice)
    if (watch.inRequest || watch.upsets !== upsets) return
    if (reply.ping) watch.ping = ping($, watch, reply.ping).catch(() => {})
    else if (reply.wait_ms) watch.timer = $.clock.after(reply.wait_ms, () => void tell($, watch, { cache_event: "due" }))
  }).catch(() => {})
  return watch.queue
}

/**
 * Runs ds-cache on one event. It throws when there is no answer.
 * @param {import("claude-code").EngineInterface} $
 * @param {Watch} watch
 * @param {Report} report
 * @returns {Promise<Reply>}
 */
async function ask($, watch, report) {
  const [session, model, turns, info, usage, settings, now] = await Promise.all([
    $.session.id(), $.session.model(), $.session.turns(), $.session.info(), $.session.usage(), $.config.list(), $.clock.now(),
  ])
  const client = {
    model,
    turns,
    fast: settings.some(({ key, value }) => key === "fast" && value === true),
    thinking: settings.some(({ key, value }) => key === "thinking" && value === true),
    status: info.state?.status,
    ttl: usage.promptCache?.ttl,
    expires_at: usage.promptCache?.expiresAt,
    rewritten: usage.promptCache?.recacheTokens === undefined,
    miss_causes: usage.promptCache?.lastMissCauses,
    limits_used: usage.rateLimits.map((limit) => limit.percentUsed),
  }
  const stdin = JSON.stringify({ ...report, session, now, client, memory: watch.memory })
  const run = await $.process.run([PROGRAM, "hook"], { stdin, timeoutMs: TIMEOUT_MS })
  if (run.exitCode !== 0) throw new Error(run.stderr)
  return JSON.parse(run.stdout)
}

/**
 * Has the client repeat its last request, for one token of output, and reports how that went.
 * @param {import("claude-code").EngineInterface} $
 * @param {Watch} watch
 * @param {Order} order
 * @returns {Promise<void>}
 */
async function ping($, watch, order) {
  const sentAt = await $.clock.now()
  watch.cutPing = new AbortController()
  const { signal } = watch.cutPing
  const outcome = await $.model.complete({ from: {}, prompt: order.prompt, maxTokens: 1, timeoutMs: order.timeout_ms }, { signal }).then(
    (result) => ({ reason: result.isAnswered ? "" : result.reason, usage: result.usage, cut: signal.aborted }),
    () => ({ reason: "refused" }),
  )
  await tell($, watch, { cache_event: "pinged", ping: { ...outcome, sent_at: sentAt } })
}

/**
 * @param {import("claude-code").EngineInterface} $
 * @param {Watch} watch
 * @returns {void}
 */
function changed($, watch) {
  upset(watch)
  void tell($, watch, { cache_event: "changed" })
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  leaveProof(on)
  /** @type {Watch} */
  const watch = { queue: Promise.resolve(), upsets: 0, inRequest: false }

  on("turn.step", async function* ($, e, next) {
    if (e.agentId) return yield* next(e)
    upset(watch)
    const [sentAt, before] = await Promise.all([$.clock.now(), $.session.usage()])
    let response
    try {
      watch.inRequest = true
      response = yield* next(e)
    } finally {
      watch.inRequest = false
      // After a request that failed or was interrupted, nobody knows what the cache holds.
      if (!response?.usage) changed($, watch)
    }
    if (!response.usage) return response
    const request = {
      sent_at: sentAt,
      expires_at: before.promptCache?.expiresAt,
      model: e.model,
      effort: String(e.effort ?? ""),
      messages: e.messageCount,
      has_text: response.answer.trim() !== "",
      usage: response.usage,
    }
    void tell($, watch, { cache_event: "request", request })
    return response
  })

  // No call reads the session's effort, so the commands that may change it are reported. The model picker is one.
  on("command.run", { command: /^(model|effort)$/ }, ($, e, next) => {
    changed($, watch)
    return next(e)
  })

  on("config.set", { key: /^model$|effort/i }, ($, e, next) => {
    changed($, watch)
    return next(e)
  })

  on("session.compact", ($, e, next) => {
    if (!e.agentId && e.trigger !== "precompute") changed($, watch)
    return next(e)
  })

  // This also fires for /clear. What is under way must still be logged, so a slow ping is cut short.
  on("session.end", async ($, e, next) => {
    upset(watch)
    const patience = $.clock.after(PATIENCE_AT_END_MS, () => watch.cutPing?.abort())
    await watch.ping
    patience.cancel()
    await watch.queue
    return next(e)
  })
}
