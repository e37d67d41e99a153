// This is a stand-in for OpenCode, for the tests of its plugin. The plugin starts real processes: small shell scripts.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"

/** @typedef {Record<string, unknown>} Fields */

const BRIDGE = readFileSync(join(import.meta.dirname, "../../pkg/harness/opencode/setup/bridge.js"), "utf8")

/**
 * @param {Fields} reply
 * @returns {string} A script that prints the reply.
 */
export function prints(reply) {
  return `printf %s '${JSON.stringify(reply)}'`
}

export class FakeOpenCode {
  /** @type {Record<string, (input: Fields, output: unknown) => Promise<void>>} */
  #hooks = {}
  #dir = mkdtempSync(join(tmpdir(), "ds-bridge-"))
  /** @type {Fields[]} The messages that the plugin has added to a session. */
  added = []
  takesMessages = true

  /**
   * Installs the plugin as ds-setup does, and loads it.
   * @param {import("node:test").TestContext} t
   * @param {Record<string, string | undefined>} scripts The script of each tool that is set up; undefined for a missing binary.
   * @returns {Promise<FakeOpenCode>}
   */
  static async start(t, scripts) {
    const openCode = new FakeOpenCode()
    const dir = openCode.#dir
    t.after(() => rmSync(dir, { recursive: true }))
    for (const [tool, script] of Object.entries(scripts)) openCode.install(tool, script)
    const programs = Object.fromEntries(Object.keys(scripts).map((tool) => [tool, join(dir, tool)]))
    const file = join(dir, "ds-bridge.mjs")
    writeFileSync(file, BRIDGE.replace("const PROGRAMS = {}", `const PROGRAMS = ${JSON.stringify(programs)}`))

    const client = {
      session: {
        get: async (/** @type {{path: {id: string}}} */ { path }) => ({ data: path.id === "child" ? { parentID: "session" } : {} }),
        messages: async () => ({ data: [] }),
        prompt: (/** @type {{path: {id: string}, body: Fields}} */ { path, body }) => openCode.#addMessage(path.id, body),
      },
      config: { providers: async () => ({ data: { providers: [{ id: "mock", models: { small: { id: "small" } } }] } }) },
      app: { agents: async () => ({ data: [] }), log: async () => ({}) },
    }
    const { Downshift } = await import(pathToFileURL(file).href)
    openCode.#hooks = await Downshift({ client, directory: dir })
    return openCode
  }

  /**
   * The client passes a plugin's message through chat.message too.
   * @param {string} sessionID
   * @param {Fields} body
   * @returns {Promise<{data?: Fields}>}
   */
  async #addMessage(sessionID, body) {
    if (!this.takesMessages) return {}
    await this.fire("chat.message", { sessionID }, { message: { agent: body.agent, model: body.model }, parts: body.parts })
    this.added.push(body)
    return { data: body }
  }

  /**
   * Replaces or removes a tool's binary.
   * @param {string} tool
   * @param {string | undefined} script
   * @returns {void}
   */
  install(tool, script) {
    const path = join(this.#dir, tool)
    rmSync(path, { force: true })
    if (script !== undefined) writeFileSync(path, `#!/bin/sh\ncat >"$0.stdin"\n${script}\n`, { mode: 0o755 })
  }

  /**
   * @param {string} tool
   * @returns {string | undefined} The last event that a tool's binary was sent.
   */
  lastSent(tool) {
    const path = join(this.#dir, `${tool}.stdin`)
    return existsSync(path) ? readFileSync(path, "utf8") : undefined
  }

  /**
   * Calls one of the plugin's hooks.
   * @template Output
   * @param {string} name
   * @param {Fields} input
   * @param {Output} output
   * @returns {Promise<Output>} The output, which the hook has changed in place.
   */
  async fire(name, input, output) {
    const hook = this.#hooks[name]
    if (!hook) throw new Error(`the plugin has no hook ${name}`)
    await hook({ sessionID: "session", ...input }, output)
    return output
  }
}
