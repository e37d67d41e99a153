// This plugin passes OpenCode's hooks to the Downshift binaries and applies their replies. It chooses which binaries
// hear of which tool call. It withholds text when ds-redact does not answer, stops a call when ds-guard does not, and
// sends a moved subagent back when ds-route does not. The binaries decide all else.
// Written by ds-setup; remove it with ds-setup --uninstall.
//
// From top to bottom: constants and types, running a binary, restored arguments, texts for the model, the class Bridge
// with what it knows of sessions and what it does at each hook, and the function that OpenCode calls.

import { spawn } from "node:child_process"
import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"

/** @type {Programs} */
const PROGRAMS = {}
/** @type {Programs} How to start the protectors and ds-redact's chain when PROGRAMS does not lead to them. */
const FALLBACKS = {}
// Teammates get a project's copy of this file, and may lack the binaries.
const IN_PROJECT = false

const WITHHELD =
  "[ds-redact withheld this text because it is missing or did not answer. The user can install it again or run ds-doctor, " +
  "or start OpenCode with DOWNSHIFT_REDACT_ON_FAILURE=pass.]"
const UNGUARDED =
  "ds-guard is missing or has crashed, so it cannot check this. In another terminal, the user can install it again and run ds-setup, " +
  'or run ds-setup --without guard and restart OpenCode, or set "guard": {"on_failure": "pass"} in ~/.downshift/config.json.'
const UNRESTORED =
  "ds-redact cannot restore placeholders in this version of OpenCode, and a tool has been given one as plain text. Tell the user."
const REFUSED = "ds-redact did not answer, so the placeholders in this call could not be restored. Ask the user to run ds-doctor."
const RAISED = "ds-route has moved this task to a stronger model. Go on with it."
const NOT_RUN = "This call was not run, because ds-route is moving the task to a stronger model. If it is the right call, make it again."
const PLACEHOLDER_START = "[REDACTED-"
// This matches a placeholder however its brackets and hyphens are escaped. ds-redact decides whether it really is one.
const ANY_PLACEHOLDER = /\[REDACTED-|REDACTED.{0,60}(SECRET|EMAIL|IP).{0,60}[0-9a-f]{8}/i

// A provider's key can be in a variable of any name, so the binaries get only those that they or a judge read.
const PASSED_VARIABLES = new RegExp(
  "^(HOME|PATH|USER|LOGNAME|TMPDIR|TEMP|TMP|TZ|LANG|LC_\\w+|XDG_\\w+|DOWNSHIFT_\\w+|OPENCODE_CONFIG(_DIR)?|CLAUDE_CONFIG_DIR|CODEX_HOME|" +
    "AWS_PROFILE|KUBECONFIG|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|" +
    "USERPROFILE|SYSTEMROOT|(LOCAL)?APPDATA|PATHEXT|COMSPEC)$",
  "i",
)

// These are OpenCode's tools whose calls go to ds-guard, and those whose results never go to ds-stash.
const GUARDED = /^(bash|edit|write|apply_patch)$/
const NEVER_STASHED = /^(edit|write|apply_patch|glob|lsp|task|skill|question|todowrite|websearch|plan_enter|plan_exit|invalid)$/

// A binary keeps its own, shorter deadlines. These end one that hangs. A protector has longer deadlines than the others.
const TIMEOUT_MS = 10_000
const PROTECTOR_TIMEOUT_MS = 30_000

// The plugin package describes the client's values by version 1 of the SDK, but the client sends those of version 2.
/** @typedef {Required<import("@opencode-ai/plugin").Hooks>} Hooks */
/** @typedef {import("@opencode-ai/plugin").PluginInput["client"]} Client */
/** @typedef {import("@opencode-ai/sdk/v2").Agent} Agent */
/** @typedef {import("@opencode-ai/sdk/v2").Event} ClientEvent */
/** @typedef {import("@opencode-ai/sdk/v2").Message} Message */
/** @typedef {import("@opencode-ai/sdk/v2").Part} Part */
/** @typedef {import("@opencode-ai/sdk/v2").PermissionRuleset} Rules */
/** @typedef {import("@opencode-ai/sdk/v2").Provider} Provider */
/** @typedef {import("@opencode-ai/sdk/v2").Session} SessionInfo */
/** @typedef {{info: Message, parts: Part[]}} MessageWithParts */
/** @typedef {Parameters<Hooks["chat.message"]>[0]} MessageInput */
/** @typedef {{message: import("@opencode-ai/sdk/v2").UserMessage, parts: Part[]}} NewMessage */
/** @typedef {Parameters<Hooks["tool.execute.before"]>[0]} Call */
/** @typedef {Record<string, unknown>} Args */
/**
 * @typedef {object} Result
 * @property {unknown} [title]
 * @property {string} [output] The text of a built-in tool.
 * @property {object[]} [content] The blocks of an MCP tool.
 * @property {unknown} [structuredContent]
 * @property {{sessionId?: string}} [metadata]
 * @property {object[]} [attachments]
 */

/** @typedef {"route" | "compact" | "redact" | "stash" | "guard"} Tool */
/** @typedef {Partial<Record<Tool, string>>} Programs */
/** @typedef {{providerID: string, modelID: string, variant?: string}} Model */
/** @typedef {{model: string, original?: string}} Watch It has more, which only ds-route reads. */
/** @typedef {{downshift?: Model, downshiftWatch?: Watch, downshiftPin?: string}} Stored A Session's movedTo, watch and pin. */
/** @typedef {{hook: string, input: object, output?: object, downshift?: object}} Payload What a binary reads on stdin. */
/**
 * @typedef {object} Reply What a binary prints.
 * @property {{args?: Args, parts?: {text: string}[]}} [output] The fields of the hook's output that are to change.
 * @property {Model} [model]
 * @property {Watch} [watch] What to send with each call of a subagent.
 * @property {string} [raise] The id of the model for a subagent's later requests.
 * @property {boolean} [redo] The call must not run.
 * @property {string} [deny]
 * @property {string} [note] A text for the model.
 * @property {string} [notice] A text for the user.
 */
/** @typedef {{status: "answered" | "failed" | "missing", reply: Reply, stderr: string}} Run */
/**
 * @typedef {object} Answer
 * @property {Reply} reply It is empty if no binary answered.
 * @property {boolean} [answered]
 * @property {boolean} [redactFailed] ds-redact is set up and did not answer.
 * @property {boolean} [guardFailed] The user's own ds-guard did not answer.
 * @property {boolean} [warned] The binary answered, but also reported a fault.
 */
/** @typedef {{text: string, replace: (text: string) => void}} Slot A text for the model, and the way to change it in place. */
/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} rootID The user's own session, under which this one runs.
 * @property {Session} [parent]
 * @property {string} [title]
 * @property {string} [agent]
 * @property {Model} [model] The model of its latest message.
 * @property {Model} [firstModel] The model of its first message.
 * @property {Model} [movedTo] The model to which ds-route last sent it.
 * @property {Watch} [watch]
 * @property {string} [pin] The model that its agent's definition named when ds-route was asked.
 * @property {Progress} [progress] It is there once the task tool has started or resumed it in this process.
 * @property {boolean} requestFailed One of its requests has failed, and ds-route has not been told yet.
 * @property {string[]} failures In the user's session, the model of each subagent's request that failed after a move.
 * @property {boolean} isNew It has no message yet.
 * @property {boolean} [isResuming] The task tool is about to continue it.
 * @property {boolean} [pinsChild] A slash command with a model of its own is about to start a child.
 * @property {"session.created" | "session.compacted"} [unreported] An event of which the binaries have not been told yet.
 * @property {Map<string, {modelID: string, tokens: object}>} usage What each of the model's replies has used, by its id.
 * @property {Map<string, string | null>} redacted What ds-redact made of each text, by its hash; null for no change.
 */
/**
 * @typedef {object} Progress One run of a subagent.
 * @property {Model} unmoved The model and variant that the client chose for it.
 * @property {number} requests
 * @property {number} failedCalls Its last tool calls in a row that failed.
 * @property {boolean} isRising It has been sent up, and its calls still come from the old model.
 * @property {Promise<unknown>} lastCheck The calls of one response run at once, so each check waits for the one before.
 */

// Running a binary

/**
 * Runs one binary. It never throws.
 * @param {string} program
 * @param {string[]} laterPrograms The binaries to which it passes a result on.
 * @param {Payload} payload
 * @param {number} timeoutMs
 * @returns {Promise<Run>}
 */
async function run(program, laterPrograms, payload, timeoutMs) {
  try {
    const args = ["hook", "--harness", "opencode", ...laterPrograms.flatMap((later) => ["--then", later])]
    const { exitCode, stdout, stderr } = await execute(program, args, JSON.stringify(payload), timeoutMs)
    const reply = parseReply(stdout)
    if (!reply) return { status: "failed", reply: {}, stderr }
    // For an event that it cannot read, such as one past the size limit, a binary prints an empty reply and an error.
    const readNoEvent = stderr !== "" && Object.keys(reply).length === 0
    return { status: exitCode !== 0 || readNoEvent ? "failed" : "answered", reply, stderr }
  } catch (error) {
    const missing = /** @type {{code?: string} | undefined} */ (error)?.code === "ENOENT"
    return { status: missing ? "missing" : "failed", reply: {}, stderr: "" }
  }
}

/**
 * Runs a program to its end. It throws if the program cannot be started or takes too long.
 * @param {string} program
 * @param {string[]} args
 * @param {string} stdin
 * @param {number} timeoutMs
 * @returns {Promise<{exitCode: number | null, stdout: string, stderr: string}>}
 */
function execute(program, args, stdin, timeoutMs) {
  return new Promise((resolve, reject) => {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name)))
    const child = spawn(program, args, { env, windowsHide: true })
    const timer = setTimeout(() => {
      child.kill("SIGKILL")
      reject(new Error(`${program} took too long`))
    }, timeoutMs)
    let stdout = ""
    let stderr = ""
    child.on("error", (error) => {
      clearTimeout(timer)
      reject(error)
    })
    child.on("close", (exitCode) => {
      clearTimeout(timer)
      resolve({ exitCode, stdout, stderr })
    })
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text))
    child.stdin.on("error", () => {}) // A binary may exit before it has read everything.
    child.stdin.end(stdin)
  })
}

/**
 * @param {string} stdout
 * @returns {Reply | undefined} Nothing, unless the text is a JSON object.
 */
function parseReply(stdout) {
  try {
    return stdout.trimStart().startsWith("{") ? JSON.parse(stdout) : undefined
  } catch {
    return undefined
  }
}

// Restored arguments

const COPY_MARKER = "downshift"

/** @type {WeakSet<object>} The arguments of which no tool has read a restored value yet. */
const unreadArgs = new WeakSet()

/**
 * Makes a tool see restored arguments, while the history keeps those that the model wrote.
 *
 * The client uses one object for both. A tool reads its arguments by name, whereas the history gets a copy, which
 * reads every key in order. So the object is given a first key, COPY_MARKER, that only a copy reads. After that key has
 * been read, the next read of each other key gives the written value. Every other read gives the restored one.
 * @param {Args} args
 * @param {Args} restored
 * @returns {void}
 */
function restoreForToolOnly(args, restored) {
  const written = { ...args }
  // A key that is a number always comes first, so a copy would read it before the marker. No tool has such an argument.
  const keys = Object.keys(written).filter((key) => key !== COPY_MARKER && !/^\d+$/.test(key))
  /** @type {Set<string>} The keys that a copy has yet to read. */
  let leftToCopy = new Set()

  for (const key of keys) delete args[key]
  Object.defineProperty(args, COPY_MARKER, {
    enumerable: true,
    configurable: true,
    get: () => {
      leftToCopy = new Set(keys)
      return written[COPY_MARKER]
    },
  })
  for (const key of keys) {
    Object.defineProperty(args, key, {
      enumerable: true,
      configurable: true,
      get: () => {
        if (leftToCopy.delete(key)) return written[key]
        unreadArgs.delete(args)
        return restored[key]
      },
      set: (value) => {
        restored[key] = value
      },
    })
  }
  unreadArgs.add(args)
}

// Texts for the model

/**
 * @param {object} holder
 * @param {string | number} key
 * @returns {Slot[]} One slot if the key holds a text, and otherwise none.
 */
function slotAt(holder, key) {
  const fields = /** @type {Record<string, unknown>} */ (holder)
  const text = fields[key]
  if (typeof text !== "string" || text === "") return []
  return [{ text, replace: (changed) => (fields[key] = changed) }]
}

/**
 * @param {Part} part
 * @returns {Slot[]}
 */
function slotsOfUserPart(part) {
  if (part.type === "text") return slotAt(part, "text")
  if (part.type === "subtask") return [...slotAt(part, "prompt"), ...slotAt(part, "description")]
  return []
}

/**
 * Returns the texts of a message in the history. Those of tools are among them, because tool.execute.after does not fire
 * for an error, for an interrupted command, or for a command that the user ran.
 * @param {MessageWithParts} message
 * @returns {Slot[]}
 */
function slotsOfMessage({ info, parts }) {
  if (info.role === "user") return parts.flatMap(slotsOfUserPart)
  const calls = parts.filter((part) => part.type === "tool").map((part) => part.state)
  const results = calls.flatMap((call) => {
    const partialOutput = call.status === "error" ? slotAt(call.metadata ?? {}, "output") : []
    return [...slotAt(call, "output"), ...slotAt(call, "error"), ...partialOutput]
  })
  // The client stores a command that the user ran as a reply of the model that has no step.
  const ranByUser = !parts.some((part) => part.type === "step-start")
  const commands = ranByUser ? calls.flatMap((call) => slotAt(call.input, "command")) : []
  return [...results, ...commands]
}

/**
 * @param {string} text
 * @returns {string}
 */
function hash(text) {
  return createHash("sha256").update(text).digest("base64")
}

/**
 * Reports whether the user wants text to pass when ds-redact fails. Letter case and spaces do not count, as in ds-redact.
 * @returns {boolean}
 */
function passesOnFailure() {
  const variable = process.env.DOWNSHIFT_REDACT_ON_FAILURE
  return variable ? variable.trim().toLowerCase() === "pass" : configSaysPass("redact")
}

/**
 * Reports whether config.json sets a tool's on_failure to "pass", in any spelling and outside comments. The binary that
 * reads the file in full has just failed.
 * @param {string} tool
 * @returns {boolean}
 */
function configSaysPass(tool) {
  try {
    const text = readFileSync(join(process.env.DOWNSHIFT_STATE_DIR || join(homedir(), ".downshift"), "config.json"), "utf8")
    const bare = text.replace(/(^|[^:a-z\d])\/[/*].*/gim, "$1").replace(/[\s_-]/g, "")
    return new RegExp(`"${tool}":[{]((?!"(guard|redact)":[{]).)*"onfailure":"pass"`, "i").test(bare)
  } catch {
    return false
  }
}

// The bridge

/**
 * Makes a request to the client. It never throws.
 * @param {() => Promise<{data?: unknown}>} request
 * @returns {Promise<unknown>} The response's data, or nothing.
 */
async function callClient(request) {
  try {
    return (await request()).data
  } catch {
    return undefined
  }
}

/** A Bridge serves one instance of the client. */
class Bridge {
  /** @type {{command?: Record<string, {model?: string}>, tool_output?: object}} The client's settings. */
  config = {}
  /** @type {Map<string, Promise<Session>>} */
  sessions = new Map()
  /** @type {Set<Promise<void>>} The events that are being handled. The client does not wait for them, so dispose does. */
  pendingEvents = new Set()
  /** No tool has yet been given placeholders in spite of restoreForToolOnly. */
  restoringWorks = true

  /**
   * @param {Client} client
   * @param {string} directory
   * @param {Programs} programs
   */
  constructor(client, directory, programs) {
    this.client = client
    this.directory = directory
    this.programs = programs
  }

  // What the client knows

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  session(id) {
    const session = this.sessions.get(id) ?? this.loadSession(id)
    this.sessions.set(id, session)
    return session
  }

  /**
   * Reads a session from the client. It may have begun before the client was last started.
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async loadSession(id) {
    const [info, messages] = await Promise.all([this.sessionInfo(id), this.messages(id)])
    const parent = info?.parentID ? await this.session(info.parentID) : undefined
    const isNew = messages?.length === 0
    const first = messages?.[0]?.info
    const last = messages?.at(-1)?.info
    const stored = lastStored(messages ?? [])
    /** @type {Session} */
    const session = {
      id,
      rootID: parent?.rootID ?? id,
      parent,
      title: info?.title,
      agent: info?.agent,
      firstModel: first?.role === "user" ? first.model : undefined,
      movedTo: stored.downshift,
      watch: stored.downshiftWatch,
      pin: stored.downshiftPin,
      requestFailed: last?.role === "assistant" && isFailure(last.error),
      failures: parent?.failures ?? [],
      isNew,
      unreported: isNew && !parent ? "session.created" : undefined,
      usage: new Map(),
      redacted: new Map(),
    }
    for (const message of messages ?? []) recordUsage(session, message.info)
    return session
  }

  /**
   * @param {string} id
   * @returns {Promise<SessionInfo | undefined>}
   */
  async sessionInfo(id) {
    return /** @type {SessionInfo | undefined} */ (await callClient(() => this.client.session.get({ path: { id } })))
  }

  /**
   * @param {string} id
   * @returns {Promise<MessageWithParts[] | undefined>}
   */
  async messages(id) {
    return /** @type {MessageWithParts[] | undefined} */ (await callClient(() => this.client.session.messages({ path: { id } })))
  }

  /**
   * @param {Session} session
   * @returns {Promise<Agent | undefined>}
   */
  async agent(session) {
    const agents = /** @type {Agent[] | undefined} */ (await callClient(() => this.client.app.agents()))
    return agents?.find((agent) => agent.name === session.agent)
  }

  /**
   * @param {Session} session
   * @returns {Promise<Rules | undefined>} The permission rules of a session, or nothing if the client does not give them.
   */
  async rules(session) {
    try {
      const [agent, info] = await Promise.all([this.agent(session), this.sessionInfo(session.id)])
      return agent && info ? [...agent.permission, ...(info.permission ?? [])] : undefined
    } catch {
      return undefined
    }
  }

  /**
   * Lists a provider's models for ds-route. The client's listing has API keys and headers, so each fact is picked by name.
   * @param {string} providerID
   * @returns {Promise<{id: string}[]>}
   */
  async models(providerID) {
    const listing = /** @type {{providers: Provider[]} | undefined} */ (await callClient(() => this.client.config.providers()))
    const provider = listing?.providers.find(({ id }) => id === providerID)
    return Object.values(provider?.models ?? {}).map((model) => ({
      id: model.id,
      input: model.cost?.input,
      output: model.cost?.output,
      cacheRead: model.cost?.cache?.read,
      cacheWrite: model.cost?.cache?.write,
      released: model.release_date,
      status: model.status,
      tools: model.capabilities?.toolcall,
      variants: Object.keys(model.variants ?? {}),
    }))
  }

  /**
   * A model that the client does not know fails the task.
   * @param {Model} model
   * @returns {Promise<boolean>}
   */
  async isListed({ providerID, modelID }) {
    return (await this.models(providerID)).some(({ id }) => id === modelID)
  }

  // Asking the binaries

  /**
   * Asks a chain of tools. The first that is installed is started, and passes a result on to the others.
   * @param {Tool[]} chain
   * @param {Session} session
   * @param {Payload} payload
   * @returns {Promise<Answer>}
   */
  async ask(chain, session, payload) {
    const [tool, ...laterTools] = chain
    if (!tool) return { reply: {} }
    const program = this.programs[tool]
    if (!program) return this.ask(laterTools, session, payload)

    const facts = { directory: this.directory, pid: process.pid, root: session.rootID, model: session.model?.modelID }
    const event = { ...payload, downshift: { ...facts, ...payload.downshift } }
    const isProtector = tool === "guard" || tool === "redact"
    const timeoutMs = isProtector ? PROTECTOR_TIMEOUT_MS : TIMEOUT_MS
    let result = await run(program, laterTools.flatMap((later) => this.programs[later] ?? []), event, timeoutMs)
    const fallback = FALLBACKS[tool]
    if (result.status === "missing" && fallback) {
      result = await run(fallback, laterTools.flatMap((later) => FALLBACKS[later] ?? this.programs[later] ?? []), event, timeoutMs)
    }
    const { status, reply, stderr } = result
    // The user's copy of this file also serves the tools of the project's, which are not among its own PROGRAMS.
    const isRequired = isProtector && !IN_PROJECT && tool in PROGRAMS
    if (status === "missing" && !isRequired) return this.ask(laterTools, session, payload)

    const { notice } = reply
    if (stderr) callClient(() => this.client.app.log({ body: { service: "downshift", level: "warn", message: stderr.trim() } }))
    if (notice) callClient(() => this.client.tui.showToast({ body: { message: notice, variant: "info" } }))
    if (status !== "answered") return { reply: {}, redactFailed: tool === "redact", guardFailed: tool === "guard" && isRequired }
    return { reply, answered: true, warned: stderr !== "" }
  }

  /**
   * Redacts texts in place. The client offers the whole history before each request, so only new texts go to ds-redact.
   * @param {Session} session
   * @param {string} hook
   * @param {Slot[]} slots
   * @returns {Promise<string | undefined>} ds-redact's note for the model, for the caller to add to a new message. At the
   *   other hooks there is no new message, so the note is added to the first text that has a placeholder.
   */
  async redact(session, hook, slots) {
    /** @type {Slot[]} */
    const unseen = []
    for (const slot of slots) {
      const known = session.redacted.get(hash(slot.text))
      if (known === undefined) unseen.push(slot)
      else slot.replace(known ?? slot.text)
    }
    if (unseen.length === 0) return undefined

    const parts = unseen.map(({ text }) => ({ type: "text", text }))
    const answer = await this.ask(["redact"], session, { hook, input: { sessionID: session.id }, output: { parts } })
    const changed = answer.reply.output?.parts ?? parts
    const failed = answer.redactFailed || changed.length !== parts.length
    if (failed) {
      if (!passesOnFailure()) unseen.forEach((slot) => slot.replace(WITHHELD))
      return undefined
    }

    let note = answer.reply.note
    for (const [i, slot] of unseen.entries()) {
      let text = changed[i]?.text ?? slot.text
      if (note && hook !== "chat.message" && text.includes(PLACEHOLDER_START)) {
        text += `\n\n${note}`
        note = undefined
      }
      slot.replace(text)
      if (answer.warned) continue // After a fault, ds-redact is asked about the text again.
      session.redacted.set(hash(slot.text), text)
      session.redacted.set(hash(text), null)
    }
    return note
  }

  /**
   * Tells the binaries that a session has started or been compacted, if they have not been told. This waits for the next
   * message or result, because ds-stash may reply with a note and that needs a text to be added to.
   * @param {Session} session
   * @returns {Promise<string | undefined>} ds-stash's note.
   */
  async reportStart(session) {
    const type = session.unreported
    session.unreported = undefined
    if (!type) return undefined
    const payload = { hook: "event", input: { type, properties: { sessionID: session.id } } }
    if (type === "session.compacted") await this.ask(["redact"], session, payload)
    if (!this.programs.stash || session.parent) return undefined
    const { reply } = await this.ask(["stash"], session, { ...payload, downshift: { rules: await this.rules(session) } })
    return reply.note
  }

  /**
   * Asks ds-route for a new subagent's model, and keeps a resumed subagent on the model to which it was moved.
   * @param {Session} session
   * @param {MessageInput} input
   * @param {NewMessage} output
   * @returns {Promise<void>}
   */
  async route(session, input, { message, parts }) {
    const { isNew, parent } = session
    const resumesRouted = session.isResuming && (session.movedTo || session.watch)
    if (!parent || !(isNew || resumesRouted)) return
    session.progress = { unmoved: message.model, requests: 0, failedCalls: 0, isRising: false, lastCheck: Promise.resolve() }
    const pinnedByCommand = parent.pinsChild
    parent.pinsChild = false

    const agent = await this.agent(session)
    const taskParts = parts.filter((part) => part.type === "text").filter((part) => !part.synthetic)
    const [firstPart] = taskParts
    if (isNew && firstPart) {
      const models = await this.models(message.model.providerID)
      const pinned = agent && Boolean(pinnedByCommand || agent.model)
      const task = { title: session.title, native: agent?.native, pinned, effort: agent?.options?.reasoningEffort, models }
      const downshift = { model: parent.model?.modelID, task, watches: true, failures: session.failures }
      const { reply } = await this.ask(["route"], session, { hook: "chat.message", input, output: { parts: taskParts }, downshift })
      session.movedTo = reply.model
      session.watch = reply.watch
      session.pin = agent?.model?.modelID
      if (reply.model || reply.watch) firstPart.metadata = { ...firstPart.metadata, ...toStored(session) }
    } else if (session.requestFailed && firstPart) {
      // The client has ended the task at the failure, so only now can the request be made again.
      const { target, watch } = await this.reportStep(session, session.progress)
      if (target) {
        session.movedTo = target
        session.watch = watch
        firstPart.metadata = { ...firstPart.metadata, ...toStored(session) }
      }
    }

    const target = session.movedTo
    if (!target) return
    const pin = agent?.model?.modelID
    const userHasChosenAnew = pin ? pin !== session.pin : target.providerID !== message.model.providerID
    if (!userHasChosenAnew && (await this.isListed(target))) message.model = { ...target }
  }

  /**
   * Tells ds-route how a watched subagent is doing, and what it is about to call.
   * @param {Session} session
   * @param {Progress} progress
   * @param {object} [call]
   * @returns {Promise<{target?: Model, watch?: Watch, redo?: boolean}>} It has a target if the subagent is to go up.
   */
  async reportStep(session, { unmoved, requests, failedCalls }, call) {
    const { watch, requestFailed } = session
    session.requestFailed = false
    const step = { watch, requests, failedCalls, requestFailed, call }
    const payload = { hook: "step", input: { sessionID: session.id }, downshift: { step, ...usageOf(session) } }
    const { reply: answer } = await this.ask(["route"], session, payload)
    const hasFailed = !answer.raise && !answer.watch // A ds-route that has decided names a model or repeats the watch.
    // If ds-route fails, nobody checks what the cheaper model does, so the subagent goes back to the one that it would have had.
    const reply = hasFailed ? { raise: watch?.original, redo: true } : answer
    if (!reply.raise) return {}

    // A name alone has no provider and no variant. The user may also have changed models since the task began.
    const inUse = [unmoved, session.parent?.model].find((model) => model?.modelID === reply.raise)
    const named = { providerID: unmoved.providerID, modelID: reply.raise }
    const target = inUse ?? ((await this.isListed(named)) ? named : unmoved)
    return { target, watch: reply.watch, redo: reply.redo }
  }

  /**
   * Reports a watched subagent's call, and sends the subagent up if ds-route says so. The client takes each request's
   * model from the session's last user message, so one is added, as when a user types while an agent works.
   * @param {Session} session
   * @param {Progress} progress
   * @param {string} tool
   * @param {Args} args
   * @returns {Promise<boolean>} Whether the call may run.
   */
  async checkCall(session, progress, tool, { filePath, patchText, command }) {
    if (progress.isRising) return false
    if (!isWatched(session)) return true
    const { target, watch, redo } = await this.reportStep(session, progress, { tool, filePath, patchText, command })
    if (!target) return true

    const { providerID, modelID, variant } = target
    const metadata = toStored({ movedTo: target, watch, pin: session.pin })
    const note = { type: /** @type {const} */ ("text"), synthetic: true, text: RAISED, metadata }
    // Without its agent, the message would give the session the default agent and that agent's permissions.
    const body = { noReply: true, agent: session.agent, model: { providerID, modelID }, variant, parts: [note] }
    const added = await callClient(() => this.client.session.prompt({ path: { id: session.id }, body }))
    if (added) {
      progress.isRising = true
      session.movedTo = target
      session.watch = watch
    }
    return !redo
  }

  /**
   * Has ds-redact restore the placeholders in a call. It throws to refuse the call.
   * @param {Session} session
   * @param {Payload} payload
   * @param {Args} args
   * @returns {Promise<void>}
   */
  async restore(session, payload, args) {
    const { reply, redactFailed } = await this.ask(["redact"], session, { ...payload, downshift: { rules: await this.rules(session) } })
    // A tool must not write placeholders over the real values.
    if (redactFailed) throw new Error(REFUSED)
    if (reply.deny) throw new Error(reply.deny)
    if (!reply.output?.args) return
    if (!this.restoringWorks) throw new Error(UNRESTORED)
    restoreForToolOnly(args, reply.output.args)
  }

  // The hooks

  /**
   * @param {MessageInput} input
   * @param {NewMessage} output
   * @returns {Promise<void>}
   */
  async onMessage(input, output) {
    const { message, parts } = output
    const session = await this.session(input.sessionID)
    session.agent = message.agent
    const redactNote = this.programs.redact && (await this.redact(session, "chat.message", parts.flatMap(slotsOfUserPart)))
    if (this.programs.route) await this.route(session, input, output).catch(() => {})
    session.model = message.model
    session.firstModel ??= message.model
    session.isNew = false
    session.isResuming = false
    session.pinsChild = parts.some((part) => part.type === "subtask" && part.command && this.config.command?.[part.command]?.model)

    const hasText = parts.some((part) => part.type === "text")
    const stashNote = hasText && (await this.reportStart(session))
    const text = [redactNote, stashNote].filter(Boolean).join("\n\n")
    if (!text) return
    const id = `${parts.at(-1)?.id}n` // The client sorts parts by id, and this one is to come last.
    parts.push({ id, sessionID: session.id, messageID: message.id, type: "text", synthetic: true, text })
    session.redacted.set(hash(text), null)
  }

  /**
   * It throws to refuse the call. The model reads the error's message.
   * @param {Call} call
   * @param {{args?: Args}} output
   * @returns {Promise<void>}
   */
  async beforeTool(call, output) {
    const session = await this.session(call.sessionID)
    const args = output.args ?? {}
    const { progress } = session
    if (progress) {
      progress.lastCheck = progress.lastCheck.then(() => this.checkCall(session, progress, call.tool, args)).catch(() => true)
      if (!(await progress.lastCheck)) throw new Error(NOT_RUN)
    }
    if (call.tool === "task") {
      if (!this.programs.route || typeof args.task_id !== "string") return
      const child = await this.session(args.task_id)
      child.isResuming = true
      return // A subagent is given the placeholders as they are.
    }

    const payload = { hook: "tool.execute.before", input: call, output }
    if (GUARDED.test(call.tool)) {
      const { reply, guardFailed } = await this.ask(["guard"], session, payload)
      if (guardFailed && !configSaysPass("guard")) throw new Error(UNGUARDED)
      if (reply.deny) throw new Error(reply.deny)
    }
    if (this.programs.redact && ANY_PLACEHOLDER.test(JSON.stringify(args))) await this.restore(session, payload, args)
  }

  /**
   * @param {Call & {args: Args}} call
   * @param {Result | undefined} result There is none when a slash command's task has failed.
   * @returns {Promise<void>}
   */
  async afterTool(call, result) {
    if (!result) return
    const session = await this.session(call.sessionID)
    const gotPlaceholders = unreadArgs.delete(call.args)
    if (gotPlaceholders) this.restoringWorks = false
    if (call.tool === "task") await this.reportTask(session, call, result)

    const fromServer = Array.isArray(result.content)
    await this.filterResult(session, call, result)
    // The client stores the command that ran as the result's title. A copy of the arguments has the one that the model wrote.
    if (call.tool === "bash" && COPY_MARKER in call.args) result.title = { ...call.args }.command
    if (gotPlaceholders) addNote(result, UNRESTORED)
    addNote(result, await this.reportStart(session))
    if (this.programs.redact && typeof result.output === "string" && !fromServer) session.redacted.set(hash(result.output), null)
  }

  /**
   * Tells ds-route on which model a subagent really started. It is not sent the task's text or its result.
   * @param {Session} session
   * @param {Call} call
   * @param {Result} result
   * @returns {Promise<void>}
   */
  async reportTask(session, call, { metadata }) {
    const child = await this.sessions.get(metadata?.sessionId ?? "")
    const downshift = { childModel: child?.firstModel?.modelID }
    await this.ask(["route"], session, { hook: "tool.execute.after", input: { ...call, args: {} }, output: { metadata }, downshift })
  }

  /**
   * Changes a result in place. ds-redact comes first, so that the other binaries see and store no secret.
   * @param {Session} session
   * @param {Call} call
   * @param {Result} result
   * @returns {Promise<void>}
   */
  async filterResult(session, call, result) {
    const mayStash = this.programs.stash && !NEVER_STASHED.test(call.tool)
    /** @type {Tool[]} */
    const chain = ["redact"]
    if (call.tool === "bash") chain.push("compact")
    if (mayStash) chain.push("stash")

    const { attachments, title, ...output } = result
    const downshift = { rules: mayStash ? await this.rules(session) : undefined, limits: this.config.tool_output }
    const { reply, redactFailed } = await this.ask(chain, session, { hook: "tool.execute.after", input: call, output, downshift })
    Object.assign(result, reply.output)
    if (redactFailed && !passesOnFailure()) withholdResult(result)
    addNote(result, reply.note)
  }

  /**
   * @param {MessageWithParts[]} messages
   * @returns {Promise<void>}
   */
  async onHistory(messages) {
    const [first] = messages
    if (!first) return
    const session = await this.session(first.info.sessionID)
    if (session.progress) {
      session.progress.requests++
      session.progress.failedCalls = countFailedCalls(messages)
    }
    if (this.programs.redact) await this.redact(session, "experimental.chat.messages.transform", messages.flatMap(slotsOfMessage))
  }

  /**
   * @param {string} sessionID
   * @param {NewMessage["message"]} message The user message that the request answers.
   * @returns {Promise<void>}
   */
  async beforeRequest(sessionID, message) {
    const session = await this.session(sessionID)
    session.agent = message.agent // The agent can also change with no new message, as when a plan is accepted.
    // The client's own retry of a request still goes to the old model.
    if (session.progress && message.model.modelID === session.model?.modelID) session.progress.isRising = false
  }

  /**
   * @param {string | undefined} sessionID
   * @param {string[]} texts
   * @returns {Promise<void>}
   */
  async redactSystemPrompt(sessionID, texts) {
    if (!this.programs.redact || !sessionID) return
    const session = await this.session(sessionID)
    await this.redact(session, "experimental.chat.system.transform", texts.flatMap((_, i) => slotAt(texts, i)))
  }

  /**
   * @param {{sessionID: string}} input
   * @returns {Promise<void>}
   */
  async beforeCompaction(input) {
    const session = await this.session(input.sessionID)
    if (!session.parent) await this.ask(["stash"], session, { hook: "experimental.session.compacting", input })
  }

  /**
   * @param {ClientEvent} event
   * @returns {Promise<void>}
   */
  async onEvent({ type, properties }) {
    const sessionID = /** @type {{sessionID?: string} | undefined} */ (properties)?.sessionID
    const session = await this.sessions.get(sessionID ?? "")
    if (!session) return
    if (type === "message.updated") {
      recordUsage(session, properties.info)
    } else if (type === "session.error" && isFailure(properties.error) && isWatched(session) && session.watch?.original) {
      session.requestFailed = true
      session.failures.push(session.watch.model)
    } else if (type === "session.compacted") {
      session.unreported = type
    } else if (type === "session.idle" && session.parent) {
      await this.ask(["route"], session, { hook: "event", input: { type, properties }, downshift: usageOf(session) })
    }
  }

  /**
   * Tells the binaries that the user's sessions have ended. ds-stash is told only once.
   * @returns {Promise<void>}
   */
  async dispose() {
    await Promise.all(this.pendingEvents)
    const sessions = await Promise.all(this.sessions.values())
    const ended = sessions.filter((session) => !session.parent && session.model)
    await Promise.all(ended.flatMap((session, i) => {
      /** @type {Tool[]} */
      const tools = i === 0 ? ["route", "redact", "stash"] : ["route", "redact"]
      const payload = { hook: "dispose", input: { sessionID: session.id }, downshift: usageOf(session) }
      return tools.map((tool) => this.ask([tool], session, payload))
    }))
  }
}

/**
 * A watch holds only for its model. The user can give a subagent's session another.
 * @param {Session} session
 * @returns {boolean}
 */
function isWatched({ watch, model }) {
  return watch !== undefined && watch.model === model?.modelID
}

/**
 * A move and a watch are stored in the metadata of a user message's text, where lastStored finds them after a restart.
 * @param {Pick<Session, "movedTo" | "watch" | "pin">} session
 * @returns {Stored}
 */
function toStored({ movedTo, watch, pin }) {
  return { downshift: movedTo, downshiftWatch: watch, downshiftPin: pin }
}

/**
 * @param {MessageWithParts[]} messages
 * @returns {Stored}
 */
function lastStored(messages) {
  const texts = messages.flatMap(({ parts }) => parts).filter((part) => part.type === "text")
  return texts.findLast(({ metadata }) => metadata?.downshift || metadata?.downshiftWatch)?.metadata ?? {}
}

/**
 * @param {{name: string} | undefined} error The error of a request.
 * @returns {boolean} It is false if the user interrupted the request.
 */
function isFailure(error) {
  return error !== undefined && error.name !== "MessageAbortedError"
}

/**
 * Counts the tool calls in a row that failed, at the end of a history and since its last user message.
 * @param {MessageWithParts[]} messages
 * @returns {number}
 */
function countFailedCalls(messages) {
  const replies = messages.slice(messages.findLastIndex(({ info }) => info.role === "user") + 1)
  const calls = replies.flatMap(({ parts }) => parts).filter((part) => part.type === "tool")
  // A command that exits with an error counts as completed, and so does a malformed call, which goes to the tool "invalid".
  const lastGood = calls.findLastIndex(({ tool, state }) => state.status === "completed" && !state.metadata?.exit && tool !== "invalid")
  return calls.length - (lastGood + 1)
}

/**
 * @param {Session} session
 * @param {Message} message
 * @returns {void}
 */
function recordUsage(session, message) {
  if (message.role === "assistant") session.usage.set(message.id, { modelID: message.modelID, tokens: message.tokens })
}

/**
 * @param {Session} session
 * @returns {{replies: object[]}}
 */
function usageOf(session) {
  return { replies: [...session.usage.values()] }
}

/**
 * Replaces a result's text, and removes the fields that hold copies of it.
 * @param {Result} result
 * @returns {void}
 */
function withholdResult(result) {
  if (Array.isArray(result.content)) result.content = [{ type: "text", text: WITHHELD }]
  else result.output = WITHHELD
  result.metadata = {}
  result.structuredContent = undefined
}

/**
 * @param {Result} result
 * @param {string | undefined} text
 * @returns {void}
 */
function addNote(result, text) {
  if (!text) return
  if (Array.isArray(result.content)) result.content.unshift({ type: "text", text })
  else result.output += `\n\n${text}`
}

/**
 * OpenCode calls every export of a plugin as a plugin, so this is the only one.
 * @type {import("@opencode-ai/plugin").Plugin}
 */
export const Downshift = async ({ client, directory }) => {
  // The user and the project may each have a copy of this file. The user's loads first, and serves the tools of both.
  const shared = /** @type {Record<symbol, WeakMap<Client, Programs> | undefined>} */ (globalThis)
  const programsByClient = (shared[Symbol.for("downshift.programs")] ??= new WeakMap())
  const programsOfFirstCopy = programsByClient.get(client)
  if (programsOfFirstCopy) {
    Object.assign(programsOfFirstCopy, { ...PROGRAMS, ...programsOfFirstCopy })
    return {}
  }
  const bridge = new Bridge(client, directory, { ...PROGRAMS })
  programsByClient.set(client, bridge.programs)

  return {
    config: async (config) => {
      bridge.config = config
    },
    "chat.message": (input, output) => bridge.onMessage(input, /** @type {NewMessage} */ (output)),
    "chat.params": ({ sessionID, message }) => bridge.beforeRequest(sessionID, /** @type {NewMessage["message"]} */ (message)),
    "tool.execute.before": (call, output) => bridge.beforeTool(call, output),
    "tool.execute.after": (call, result) => bridge.afterTool(call, result),
    "experimental.chat.messages.transform": (_, { messages }) => bridge.onHistory(/** @type {MessageWithParts[]} */ (messages)),
    "experimental.chat.system.transform": ({ sessionID }, { system }) => bridge.redactSystemPrompt(sessionID, system),
    "experimental.session.compacting": (input) => bridge.beforeCompaction(input),
    event: async ({ event }) => {
      const work = bridge.onEvent(/** @type {ClientEvent} */ (event)).catch(() => {})
      bridge.pendingEvents.add(work)
      work.then(() => bridge.pendingEvents.delete(work))
    },
    dispose: () => bridge.dispose(),
  }
}
