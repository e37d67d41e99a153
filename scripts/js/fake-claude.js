// This is a stand-in for Claude Code's engine, for the tests of the mods. The tests in scripts/e2e run the real one.

import { setImmediate } from "node:timers/promises"

/** @typedef {Record<string, unknown>} Fields */
/** @typedef {{exitCode: number, stdout: string, stderr: string}} Run */
/** @typedef {(event: Fields) => Run} Binary It gets the event on its stdin, or no fields for --version. */
/** @typedef {((e: Fields) => unknown) & {called: boolean}} Next */
/** @typedef {($: unknown, e: Fields, next: Next) => unknown} Handler */

/**
 * @param {Fields} hookSpecificOutput
 * @returns {Run}
 */
export function reply(hookSpecificOutput) {
  return printed(JSON.stringify({ hookSpecificOutput }))
}

/**
 * @param {string} stdout
 * @returns {Run}
 */
export function printed(stdout) {
  return { exitCode: 0, stdout, stderr: "" }
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  throw new Error(message)
}

/** @type {[string, Binary][]} The ways in which a binary gives no answer. $.process.run throws for the first two. */
export const FAILURES = [
  ["is missing", () => fail("ENOENT")],
  ["times out", () => fail("timed out")],
  ["crashes", () => ({ exitCode: 2, stdout: "", stderr: "panic" })],
  ["crashes after an empty reply", () => ({ exitCode: 2, stdout: "{}", stderr: "" })],
  ["prints nothing", () => printed("")],
  ["prints half a reply", () => printed('{"hookSpecificOutput":')],
  ["prints prose", () => printed("Segmentation fault")],
  ["prints null", () => printed("null")],
  ["prints a number", () => printed("42")],
  ["prints a list", () => printed("[]")],
]

export class FakeClaude {
  /** @type {Map<string, string | undefined>} */
  env = new Map()
  /** @type {"works" | "refuses" | "throws"} What $.env.set does. */
  envSet = "works"
  mode = "default"
  /** The user's Esc. */
  interrupt = new AbortController()
  /** @type {Fields} */
  settings = {}
  /** @type {(input: Fields) => Fields} The client's verdict on a tool's input. */
  check = () => ({ decision: "allow" })
  /** @type {Binary} */
  version = () => printed("1.0")
  /** @type {Binary} The answer of ds-compact to --programs. */
  programs = () => ({ exitCode: 2, stdout: "", stderr: "unknown flag" })
  /** @type {Fields | undefined} What $.fs.stat says of any file. */
  stat = undefined
  /** @type {(call: Fields) => Fields} The outcome of a tool that a mod calls. */
  tool = () => ({ result: "ran" })
  /** @type {Fields[]} The events that the binary was sent. */
  sent = []
  /** @type {Fields[]} The tool calls that a mod made. */
  called = []
  /** @type {string[]} The lines that a mod showed the user. */
  shown = []
  /** @type {Set<() => void>} */
  timers = new Set()
  /** @type {Fields[]} The model requests that a mod made. */
  completions = []
  /** @type {(signal: AbortSignal) => Promise<Fields>} */
  completion = async () => ({ isAnswered: true, usage: { cache_read_input_tokens: 7 } })
  /** @type {{name: string, matcher: Fields, handler: Handler, onError?: Handler}[]} */
  #hooks = []

  $ = {
    session: {
      id: async () => "session",
      cwd: async () => "/project",
      root: async () => "/project",
      model: async () => "opus",
      turns: async () => 1,
      info: async () => ({ state: { status: "idle" } }),
      usage: async () => ({ rateLimits: [{ percentUsed: 12 }], promptCache: { ttl: "5m", expiresAt: 9, recacheTokens: 7 } }),
    },
    config: { list: async () => [{ key: "fast", value: true }, { key: "thinking", value: false }] },
    clock: {
      now: async () => 1,
      after: (/** @type {number} */ _, /** @type {() => void} */ callback) => {
        this.timers.add(callback)
        return { cancel: () => this.timers.delete(callback) }
      },
    },
    model: {
      complete: (/** @type {Fields} */ request, /** @type {{signal: AbortSignal}} */ { signal }) => {
        this.completions.push(request)
        return this.completion(signal)
      },
    },
    fs: { stat: async () => this.stat ?? fail("ENOENT") },
    settings: { read: async () => this.settings },
    state: { get: async () => ({ value: this.mode }) },
    ui: { log: (/** @type {string} */ line) => void this.shown.push(line) },
    env: {
      get: async (/** @type {string} */ name) => this.env.get(name),
      set: async (/** @type {string} */ name, /** @type {string | undefined} */ value) => {
        if (this.envSet === "throws") fail("cannot set")
        if (this.envSet === "refuses") return { deny: "not allowed" }
        this.env.set(name, value)
        return {}
      },
    },
    tool: {
      check: async (/** @type {{input: Fields}} */ { input }) => this.check(input),
      call: async (/** @type {Fields} */ call) => {
        this.called.push(call)
        return this.tool(call)
      },
    },
    process: {
      run: async (/** @type {string[]} */ argv, /** @type {{stdin: string, timeoutMs?: number}} */ { stdin, timeoutMs }) => {
        if (!timeoutMs) fail("a binary that hangs would hold up the client")
        if (argv[1] === "--version") return this.version({})
        if (argv[1] === "--programs") return this.programs({})
        this.sent.push(JSON.parse(stdin))
        return this.binary(JSON.parse(stdin))
      },
    },
  }

  /**
   * @param {Binary} binary
   * @param {((on: import("claude-code").On) => void)[]} mods The outermost comes first.
   */
  constructor(binary, ...mods) {
    this.binary = binary
    for (const register of mods) register(/** @type {import("claude-code").On} */ (/** @type {unknown} */ (this.#on.bind(this))))
  }

  /**
   * @param {string} name
   * @param {[Handler] | [Fields, Handler]} rest
   * @returns {{catch: (onError: Handler) => void}}
   */
  #on(name, ...rest) {
    const hook = rest.length === 1 ? { name, matcher: {}, handler: rest[0] } : { name, matcher: rest[0], handler: rest[1] }
    this.#hooks.push(hook)
    return { catch: (onError) => Object.assign(hook, { onError }) }
  }

  /**
   * Sends an event through the mods. As in the client, a handler that throws and has no catch is skipped.
   * @param {string} name
   * @param {Fields} event
   * @param {(e: Fields) => unknown} [client] What the client does beneath the mods. By default it returns the event.
   * @returns {Promise<Fields>}
   */
  async fire(name, event, client = (e) => e) {
    let run = client
    for (const hook of this.#hooks.filter((h) => h.name === name).toReversed()) {
      const beneath = run
      run = async (e) => {
        if (!matches(hook.matcher, e)) return beneath(e)
        /** @type {unknown} */
        let outcome
        const next = Object.assign((/** @type {Fields} */ passed) => {
          if (!next.called) outcome = beneath(passed)
          next.called = true
          return outcome
        }, { called: false })
        try {
          return await hook.handler(this.$, e, next)
        } catch {
          return hook.onError ? hook.onError(this.$, e, next) : next(e)
        }
      }
    }
    return /** @type {Fields} */ (await run(event))
  }

  /**
   * Sends one model request through the mods' handlers of turn.step, which are generators.
   * @param {Fields} event
   * @param {(e: Fields) => Fields | Promise<Fields>} respond It gives a response, whose "chunks" are streamed first.
   * @returns {Promise<{chunks: unknown[], response: Fields}>}
   */
  async step(event, respond) {
    /** @typedef {(e: Fields) => AsyncGenerator<unknown, Fields>} Stream */
    /** @type {Stream} */
    let run = async function* (e) {
      const response = await respond(e)
      yield* /** @type {unknown[]} */ (response.chunks ?? [])
      return response
    }
    for (const hook of this.#hooks.filter((h) => h.name === "turn.step").toReversed()) {
      const next = Object.assign(run, { called: false, signal: this.interrupt.signal })
      run = (e) => /** @type {ReturnType<Stream>} */ (hook.handler(this.$, e, next))
    }
    const chunks = []
    for (const stream = run(event); ;) {
      const { done, value } = await stream.next()
      if (done) return setImmediate({ chunks, response: value }) // after what the mods have left to do
      chunks.push(value)
    }
  }

  /**
   * Fires the timers that are set, and waits for all that follows from them.
   * @returns {Promise<void>}
   */
  async tick() {
    const due = [...this.timers]
    this.timers.clear()
    for (const callback of due) callback()
    await setImmediate()
  }
}

/**
 * @param {unknown} matcher
 * @param {unknown} value
 * @returns {boolean}
 */
function matches(matcher, value) {
  if (matcher instanceof RegExp) return matcher.test(String(value))
  if (typeof matcher !== "object" || matcher === null) return matcher === value
  return Object.entries(matcher).every(([key, inner]) => matches(inner, Object(value)[key]))
}
