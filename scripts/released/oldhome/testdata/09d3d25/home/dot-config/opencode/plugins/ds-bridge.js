// Passes OpenCode's hooks to the Downshift binaries and applies their replies. It holds no policy, except that no
// text passes when ds-redact is there and does not answer. Written by ds-setup; remove it with ds-setup --uninstall.

import { spawn } from "node:child_process"
import { createHash } from "node:crypto"

/** @type {Programs} */
const PROGRAMS = {"route":"ds-route","compact":"ds-compact","redact":"ds-redact","stash":"ds-stash","guard":"ds-guard"}
const WITHHELD = "[ds-redact withheld this text because it did not answer. The user can run ds-doctor, or set DOWNSHIFT_REDACT_ON_FAILURE=pass.]"
const UNRESTORED = "ds-redact cannot restore placeholders in this version of OpenCode, and a tool has been given one as plain text. Tell the user."
const REFUSED = "ds-redact did not answer, so the placeholders in this call could not be restored. Ask the user to run ds-doctor."
// A provider's key can be in a variable of any name, so the binaries get only those that they or a judge read.
const PASSED = new RegExp(
  "^(HOME|PATH|USER|LOGNAME|TMPDIR|TEMP|TMP|TZ|LANG|LC_\\w+|XDG_\\w+|DOWNSHIFT_\\w+|OPENCODE_CONFIG(_DIR)?|CLAUDE_CONFIG_DIR|CODEX_HOME|" +
    "AWS_PROFILE|KUBECONFIG|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|" +
    "USERPROFILE|SYSTEMROOT|(LOCAL)?APPDATA|PATHEXT|COMSPEC)$",
  "i",
)
const GUARDED = /^(bash|edit|write|apply_patch)$/
const NEVER_STASHED = /^(edit|write|apply_patch|glob|lsp|task|skill|question|todowrite|websearch|plan_enter|plan_exit|invalid)$/

/** @typedef {"route" | "compact" | "redact" | "stash" | "guard"} Tool */
/** @typedef {Partial<Record<Tool, string>>} Programs */
/** @typedef {import("@opencode-ai/plugin").Hooks} Hooks */
// The plugin package types the client's values by an older API than the one that it really sends.
/** @typedef {import("@opencode-ai/sdk/v2").Part & {metadata?: {downshift?: Model}}} Part */
/** @typedef {import("@opencode-ai/sdk/v2").Session} Info */
/** @typedef {import("@opencode-ai/sdk/v2").Agent} Agent */
/** @typedef {import("@opencode-ai/sdk/v2").Provider} Provider */
/** @typedef {import("@opencode-ai/sdk/v2").Message} Message */
/** @typedef {{title: string, output: string, metadata: any, attachments?: object[], content?: object[]}} Result An MCP tool's has content. */
/** @typedef {{providerID: string, modelID: string, variant?: string}} Model */
/** @typedef {{hook: string, input: object, output?: object, downshift?: object}} Payload */
/** @typedef {{args?: Record<string, unknown>, parts?: {text: string}[]}} Output */
/** @typedef {{output?: Output, model?: Model, deny?: string, note?: string, notice?: string}} Reply */
/** @typedef {Reply & {answered?: boolean, missing?: boolean, failed?: boolean, fault?: string}} Answer */
/** @typedef {any[]} Slot An object and a key: a place that may hold text for the model. */
/**
 * @typedef {object} Session
 * @property {string} id
 * @property {Session} root The user's own session, under which this one runs.
 * @property {Session} [parent]
 * @property {string} [title]
 * @property {string} [agent]
 * @property {Model} [model] That of its latest message.
 * @property {Model} [moved] Where ds-route sent it.
 * @property {boolean} fresh It has no message yet.
 * @property {boolean} [resumed] The task tool is about to continue it.
 * @property {boolean} [pinsChild] A slash command with a model of its own is about to start a child.
 * @property {string} [started] The event that the binaries have yet to hear of.
 * @property {Map<string, {modelID: string, tokens: object}>} replies
 * @property {Map<string, string | null>} checked What ds-redact made of each text, by its hash; null for no change.
 */

/**
 * Runs one binary. It never throws.
 * @param {string[]} chain The binary, and those that it passes a result on to.
 * @param {Payload} payload
 * @param {number} timeout Only a backstop: a binary keeps its own, shorter deadlines.
 * @returns {Promise<Answer>}
 */
const run = ([program, ...then], payload, timeout) =>
  new Promise((resolve) => {
    const stdin = JSON.stringify(payload)
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED.test(name)))
    const child = spawn(program, ["hook", "--harness", "opencode", ...then.flatMap((p) => ["--then", p])], { env, windowsHide: true })
    const timer = setTimeout(() => (child.kill("SIGKILL"), resolve({ failed: true })), timeout)
    let stdout = ""
    let stderr = ""
    child.on("error", (error) => (clearTimeout(timer), resolve({ failed: true, missing: "code" in error && error.code === "ENOENT" })))
    child.on("close", (code) => {
      clearTimeout(timer)
      try {
        const reply = JSON.parse(stdout)
        resolve({ ...reply, fault: stderr, failed: code !== 0 || (stderr !== "" && Object.keys(reply).length === 0) })
      } catch {
        resolve({ failed: true, fault: stderr })
      }
    })
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text))
    child.stdin.on("error", () => {}).end(stdin)
  }).catch((error) => ({ failed: true, missing: error?.code === "ENOENT" }))

/** @type {WeakSet<object>} The veiled arguments whose restored side no tool has read. */
const unread = new WeakSet()

/**
 * Gives a tool restored arguments while the history keeps those that the model wrote, although the client uses one
 * object for both. It reads a tool's arguments by name, and copies them key by key for the history. So a first key
 * that only a copy reads tells the two apart, whenever the copy is made.
 * @param {Record<string, unknown>} args
 * @param {Record<string, unknown>} restored
 */
function veil(args, restored) {
  const written = { ...args }
  const copying = new Set()
  const define = (/** @type {string} */ key, /** @type {PropertyDescriptor} */ how) =>
    Object.defineProperty(args, key, { enumerable: true, configurable: true, ...how })
  for (const key in written) delete args[key]
  define("downshift", { get: () => void Object.keys(written).forEach((key) => copying.add(key)) })
  for (const key in written) {
    define(key, { get: () => (copying.delete(key) ? written : (unread.delete(args), restored))[key], set: (value) => (restored[key] = value) })
  }
  unread.add(args)
}

/**
 * @param {Part} part
 * @returns {Slot[]} An interrupted command's output and one that the user ran pass no other hook, nor does an error.
 */
const slotsOfTool = (part) =>
  part.type !== "tool" ? [] : [[part.state, "output"], [part.state, "error"], ...(part.state.status === "error" ? [[part.state.metadata ?? {}, "output"]] : [])]

/** @type {(part: Part) => Slot[]} */
const slotsOfMessage = (part) => (part.type === "text" ? [[part, "text"]] : part.type === "subtask" ? [[part, "prompt"], [part, "description"]] : [])

const hash = (/** @type {string} */ text) => createHash("sha256").update(text).digest("base64")
const mayPass = () => process.env.DOWNSHIFT_REDACT_ON_FAILURE?.toLowerCase() === "pass"

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Downshift = async ({ client, directory }) => {
  // The user's copy of this file loads before the project's. The first serves the tools of both.
  /** @type {WeakMap<object, Programs>} */
  const loaded = (globalThis[Symbol.for("downshift.programs")] ??= new WeakMap())
  const earlier = loaded.get(client)
  if (earlier) return Object.assign(earlier, { ...PROGRAMS, ...earlier }), {}
  const programs = { ...PROGRAMS }
  loaded.set(client, programs)

  /** @type {Map<string, Promise<Session>>} */
  const sessions = new Map()
  /** @type {Set<Promise<unknown>>} The client does not wait for its "event" hook, so dispose does. */
  const pending = new Set()
  /** @type {{command?: Record<string, {model?: string}>, tool_output?: object}} */
  let config = {}
  let redacting = false
  let restores = true

  /** @type {(request: () => Promise<{data?: unknown}>) => Promise<any>} */
  const lookUp = (request) => Promise.resolve().then(request).then((response) => response.data, () => undefined)
  /** @type {(id: string) => Promise<Info | undefined>} */
  const infoOf = (id) => lookUp(() => client.session.get({ path: { id } }))
  /** @type {(s: Session) => Promise<Agent | undefined>} */
  const agentOf = async (s) => (await lookUp(() => client.app.agents()))?.find((a) => a.name === s.agent)

  /** @returns {Promise<Session>} */
  async function load(/** @type {string} */ id) {
    /** @type {[Info?, {info: Message, parts: Part[]}[]?]} */
    const [info, messages] = await Promise.all([infoOf(id), lookUp(() => client.session.messages({ path: { id } }))])
    const parent = info?.parentID ? await sessionOf(info.parentID) : undefined
    /** @type {Session} */
    const s = { id, root: parent?.root, parent, title: info?.title, agent: info?.agent, fresh: messages?.length === 0, replies: new Map(), checked: new Map() }
    for (const m of messages ?? []) if (m.info.role === "assistant") s.replies.set(m.info.id, { modelID: m.info.modelID, tokens: m.info.tokens })
    const moved = messages?.[0]?.parts.find((part) => part.metadata?.downshift)?.metadata.downshift
    return Object.assign(s, { root: parent?.root ?? s, moved, started: s.fresh && !parent ? "session.created" : undefined })
  }
  const sessionOf = (/** @type {string} */ id) => sessions.get(id) ?? sessions.set(id, load(id)).get(id)

  /** The rules that the client applies to a session, or nothing if it does not say. */
  const rulesOf = (/** @type {Session} */ s) =>
    Promise.all([agentOf(s), infoOf(s.id)]).then(([agent, info]) => [...agent.permission, ...(info.permission ?? [])]).catch(() => undefined)

  /**
   * Asks a chain of tools, from the first that is installed. Only ds-redact's failure counts as one.
   * @param {Tool[]} tools
   * @param {Session} s
   * @param {Payload} payload
   * @returns {Promise<Answer>}
   */
  async function ask([tool, ...rest], s, payload) {
    if (!tool) return {}
    if (!programs[tool]) return ask(rest, s, payload)
    const downshift = { directory, pid: process.pid, root: s.root.id, model: s.model?.modelID, ...payload.downshift }
    const answer = await run([tool, ...rest].flatMap((t) => programs[t] ?? []), { ...payload, downshift }, tool === "guard" ? 30_000 : 10_000)
    if (answer.missing) return ask(rest, s, payload)
    if (answer.fault) lookUp(() => client.app.log({ body: { service: "downshift", level: "warn", message: answer.fault.trim() } }))
    if (answer.notice) lookUp(() => client.tui.showToast({ body: { message: answer.notice, variant: "info" } }))
    redacting ||= tool === "redact"
    return answer.failed ? { failed: tool === "redact" } : { ...answer, answered: true }
  }

  /**
   * Redacts texts in place. The client offers the whole history before each request, so only new texts are sent.
   * @param {Session} s
   * @param {string} hook
   * @param {Slot[]} slots
   * @returns {Promise<string | undefined>} A note for a new message. In the history it goes with its placeholder.
   */
  async function hide(s, hook, slots) {
    const texts = slots.filter(([holder, key]) => typeof holder[key] === "string" && holder[key]).map(([holder, key]) => ({ holder, key, id: hash(holder[key]) }))
    const unseen = texts.filter((t) => !s.checked.has(t.id))
    for (const t of texts) t.holder[t.key] = s.checked.get(t.id) ?? t.holder[t.key]
    if (unseen.length === 0) return
    const parts = unseen.map((t) => ({ type: "text", text: t.holder[t.key] }))
    const answer = await ask(["redact"], s, { hook, input: { sessionID: s.id }, output: { parts } })
    let note = answer.note
    unseen.forEach((t, i) => {
      let text = answer.failed && !mayPass() ? WITHHELD : (answer.output?.parts?.[i].text ?? parts[i].text)
      if (note && hook !== "chat.message" && text.includes("[REDACTED-")) [text, note] = [`${text}\n\n${note}`, undefined]
      t.holder[t.key] = text
      if (!answer.failed && !answer.fault) s.checked.set(t.id, text).set(hash(text), null)
    })
    return note
  }

  /** Tells of a session's start or compaction, when there is a text to which the reply can be added. */
  async function begin(/** @type {Session} */ s) {
    const type = s.started
    s.started = undefined
    if (!type || !(programs.stash || programs.redact)) return
    const payload = { hook: "event", input: { type, properties: { sessionID: s.id } } }
    if (type === "session.compacted") await ask(["redact"], s, payload)
    if (programs.stash && !s.parent) return (await ask(["stash"], s, { ...payload, downshift: { rules: await rulesOf(s) } })).note
  }

  /**
   * Has a new child decided, and keeps one that is resumed where it was sent. Its first message remembers that.
   * @param {Session} s
   * @param {Parameters<Hooks["chat.message"]>} hook
   */
  async function route(s, [input, { message, parts }]) {
    const { fresh, resumed, parent } = s
    const pinned = fresh && parent?.pinsChild
    if (!parent || !(fresh || (resumed && s.moved))) return
    parent.pinsChild = false
    /** @type {[Agent?, {providers: Provider[]}?]} */
    const [agent, listing] = await Promise.all([agentOf(s), lookUp(() => client.config.providers())])
    // The listing has the providers' keys and headers, so each fact is picked by name.
    const models = Object.values(listing?.providers.find((p) => p.id === message.model.providerID)?.models ?? {}).map((m) => ({
      id: m.id, input: m.cost?.input, output: m.cost?.output, released: m.release_date, status: m.status,
      tools: m.capabilities?.toolcall, variants: Object.keys(m.variants ?? {}),
    }))
    const typed = /** @type {Part[]} */ (parts).filter((part) => part.type === "text" && !part.synthetic)
    if (fresh && typed.length > 0) {
      const task = { title: s.title, native: agent?.native, pinned: agent && Boolean(pinned || agent.model), effort: agent?.options?.reasoningEffort, models }
      s.moved = (await ask(["route"], s, { hook: "chat.message", input, output: { parts: typed }, downshift: { model: parent.model?.modelID, task } })).model
      if (s.moved) typed[0].metadata = { ...typed[0].metadata, downshift: s.moved }
    }
    if (s.moved?.providerID === message.model.providerID && (fresh || !agent?.model) && models.some((m) => m.id === s.moved.modelID)) message.model = { ...s.moved }
  }

  /** @type {(s: Session) => {replies: object[]}} */
  const spending = (s) => ({ replies: [...s.replies.values()] })

  /** @type {Hooks["event"]} */
  async function observe({ event: { type, properties } }) {
    const s = await sessions.get(/** @type {{sessionID?: string}} */ (properties)?.sessionID)
    if (!s) return
    if (type === "message.updated" && properties.info.role === "assistant") {
      s.replies.set(properties.info.id, { modelID: properties.info.modelID, tokens: properties.info.tokens })
    } else if (type === "session.compacted") {
      s.started = type
    } else if (type === "session.idle" && s.parent) {
      await ask(["route"], s, { hook: "event", input: { type, properties }, downshift: spending(s) })
    }
  }

  return {
    config: async (settings) => void (config = settings),

    "chat.message": async (input, output) => {
      const s = await sessionOf(input.sessionID)
      const { message, parts } = output
      s.agent = message.agent
      const note = programs.redact && (await hide(s, "chat.message", parts.flatMap(slotsOfMessage)))
      if (programs.route) await route(s, [input, output]).catch(() => {})
      const pinsChild = /** @type {Part[]} */ (parts).some((part) => part.type === "subtask" && config.command?.[part.command]?.model)
      Object.assign(s, { model: message.model, fresh: false, resumed: false, pinsChild })
      const text = [note, parts.some((part) => part.type === "text") && (await begin(s))].filter(Boolean).join("\n\n")
      if (!text) return
      parts.push({ id: `${parts.at(-1).id}n`, sessionID: s.id, messageID: message.id, type: "text", synthetic: true, text }) // parts are sorted by id
      s.checked.set(hash(text), null)
    },

    // The agent can also change with no new message, as when a plan is accepted.
    "chat.params": async ({ sessionID, message }) => void ((await sessionOf(sessionID)).agent = message.agent),

    "tool.execute.before": async (input, output) => {
      const s = await sessionOf(input.sessionID)
      const payload = { hook: "tool.execute.before", input, output }
      if (input.tool === "task" && programs.route && typeof output.args?.task_id === "string") (await sessionOf(output.args.task_id)).resumed = true
      let answer = GUARDED.test(input.tool) ? await ask(["guard"], s, payload) : {}
      if (!answer.deny && programs.redact && input.tool !== "task" && JSON.stringify(output.args ?? {}).includes("[REDACTED-")) {
        answer = await ask(["redact"], s, { ...payload, downshift: { rules: await rulesOf(s) } })
        // Placeholders that were given out must not be written over the real values, even if ds-redact has gone since.
        if (redacting && !answer.answered) throw new Error(REFUSED)
        if (answer.output?.args && !restores) throw new Error(UNRESTORED)
        if (answer.output?.args) veil(output.args, answer.output.args)
      }
      if (answer.deny) throw new Error(answer.deny)
    },

    "tool.execute.after": async (input, /** @type {Result} */ output) => {
      if (!output) return // a slash command's task has failed
      const s = await sessionOf(input.sessionID)
      const unrestored = unread.delete(input.args)
      restores &&= !unrestored
      const { attachments, title, ...result } = output
      const payload = { hook: "tool.execute.after", input, output: result }
      if (input.tool === "task") {
        const child = await sessions.get(output.metadata?.sessionId)
        await ask(["route"], s, { ...payload, input: { ...input, args: {} }, output: { metadata: output.metadata }, downshift: { childModel: child?.model?.modelID } })
      }
      const stash = programs.stash && !NEVER_STASHED.test(input.tool)
      const downshift = { rules: stash && (await rulesOf(s)), limits: config.tool_output }
      const chain = /** @type {Tool[]} */ (["redact", input.tool === "bash" && "compact", stash && "stash"].filter(Boolean))
      const answer = await ask(chain, s, { ...payload, downshift })
      const fromServer = Array.isArray(output.content)
      Object.assign(output, answer.output)
      if (answer.failed && !mayPass()) {
        Object.assign(output, fromServer ? { content: [{ type: "text", text: WITHHELD }] } : { output: WITHHELD }, { metadata: {}, structuredContent: undefined })
      }
      if (input.tool === "bash" && "downshift" in input.args) output.title = { ...input.args }.command // as the model wrote it
      for (const text of [answer.note, unrestored && UNRESTORED, await begin(s)].filter(Boolean)) {
        if (fromServer) output.content.unshift({ type: "text", text })
        else output.output += `\n\n${text}`
      }
      if (programs.redact && typeof output.output === "string" && !fromServer) s.checked.set(hash(output.output), null)
    },

    "experimental.chat.messages.transform": async (_, { messages }) => {
      if (!programs.redact || messages.length === 0) return
      const slots = messages.flatMap(({ info, parts }) => {
        if (info.role === "user") return parts.flatMap(slotsOfMessage)
        // A reply with no step is a command that the user typed.
        const typed = parts.some((part) => part.type === "step-start") ? [] : parts.filter((part) => part.type === "tool")
        return [...parts.flatMap(slotsOfTool), ...typed.map((part) => [part.state.input, "command"])]
      })
      await hide(await sessionOf(messages[0].info.sessionID), "experimental.chat.messages.transform", slots)
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (programs.redact && sessionID) await hide(await sessionOf(sessionID), "experimental.chat.system.transform", system.map((_, i) => [system, i]))
    },

    "experimental.session.compacting": async (input) => {
      const s = await sessionOf(input.sessionID)
      if (!s.parent) await ask(["stash"], s, { hook: "experimental.session.compacting", input })
    },

    event: async (input) => {
      const work = observe(input).catch(() => {}).finally(() => pending.delete(work))
      pending.add(work)
    },

    dispose: async () => {
      await Promise.all(pending)
      const roots = (await Promise.all(sessions.values())).filter((s) => !s.parent && s.model)
      const end = (/** @type {Tool} */ tool, /** @type {Session} */ s) => ask([tool], s, { hook: "dispose", input: { sessionID: s.id }, downshift: spending(s) })
      await Promise.all([...roots.flatMap((s) => [end("route", s), end("redact", s)]), roots[0] && end("stash", roots[0])])
    },
  }
}
