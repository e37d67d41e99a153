// A mod and a command hook of the same tool both see each call, and only one of them may handle it. The mod claims
// the call: while the command hooks run, it lists the call's id in an environment variable. The binary, when started
// as a command hook, does nothing for a call that is listed.
//
// Nothing here takes the engine, $. Claude Code 2.1.287 refuses a mod that passes it to an imported function, and
// every version wants a variable's name as a literal where it is read or set. So the mods pass small functions.

/**
 * @typedef {object} Variable The environment variable in which one tool's mod lists its calls.
 * @property {() => Promise<string | undefined>} get
 * @property {(value: string | undefined) => Promise<{deny?: string} | undefined>} set
 */

/** @typedef {"this mod" | "another copy" | "command hook"} Handler Who is to handle a call. */

/** Claims holds the calls that one mod has claimed. */
export class Claims {
  /** @type {Set<string>} */
  #ids = new Set()
  #binaryStarts = false

  /**
   * Reports whether the mod's binary can be started, and remembers a yes. If it cannot, the call is better left to a
   * command hook, which may name the binary by another path.
   * @param {() => Promise<{exitCode: number}>} start
   * @returns {Promise<boolean>}
   */
  async binaryStarts(start) {
    this.#binaryStarts ||= await start().then((run) => run.exitCode === 0, () => false)
    return this.#binaryStarts
  }

  /**
   * Runs a call's command hooks with the call claimed, and says who is to handle it. That is another copy of the mod
   * if one has listed the call already, as when ds-setup and the plugin are both in use. It is the command hook if
   * the client refuses to set the variable.
   * @template Result
   * @param {Variable} variable
   * @param {string} id
   * @param {(handler: Handler) => Promise<Result>} runHooks
   * @returns {Promise<{result: Result, handler: Handler}>}
   */
  async during(variable, id, runHooks) {
    const listed = (await variable.get()) ?? ""
    if (listed.split(" ").includes(id)) return { result: await runHooks("another copy"), handler: "another copy" }

    this.#ids.add(id)
    try {
      const outcome = await variable.set([...this.#ids].join(" "))
      const handler = outcome?.deny ? "command hook" : "this mod"
      return { result: await runHooks(handler), handler }
    } finally {
      this.#ids.delete(id)
      await variable.set([...this.#ids].join(" ") || undefined).catch(() => {})
    }
  }
}
