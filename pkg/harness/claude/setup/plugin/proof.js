// A client can leave a mod out without a word. So each mod writes a small file at the first turn of a session, and
// ds-doctor compares that file with the sessions that have run. It takes no process.

/**
 * Writes loaded/NAME.json in the state directory. It does not create that directory, which has to be private.
 * @param {import("claude-code").EngineInterface} $
 * @param {{session: string, restricted: boolean}} facts
 * @returns {Promise<void>}
 */
async function writeProof($, facts) {
  const home = (await $.env.get("HOME")) || (await $.env.get("USERPROFILE"))
  const directory = (await $.env.get("DOWNSHIFT_STATE_DIR")) || `${home}/.downshift`
  if (!(await $.fs.exists(directory))) return
  const time = new Date(await $.clock.now()).toISOString()
  await $.fs.write(`${directory}/loaded/${$.plugin.name}.json`, `${JSON.stringify({ time, ...facts })}\n`)
}

/**
 * Has a mod leave its proof. The proof says whether the mod is restricted: under managed settings, and for a Team or
 * Enterprise log-in, the client takes the classic.* events past a user's mods, together with attached context.
 *
 * The client refuses a second handler of one event unless it has a matcher, so the handlers have an empty one.
 * @param {import("claude-code").On} on
 * @param {{session: string, restricted: boolean}} [facts] It is kept up to date. The client lets no mod use this function's result.
 * @returns {void}
 */
export function leaveProof(on, facts = { session: "", restricted: true }) {
  on("classic.SessionStart", {}, ($, e, next) => {
    facts.restricted = false
    return next(e)
  })

  // A mod that is loaded in the midst of a session has missed its start.
  on("classic.UserPromptSubmit", {}, ($, e, next) => {
    facts.restricted = false
    return next(e)
  })

  on("turn.start", {}, async ($, e, next) => {
    const session = await $.session.id()
    if (session !== facts.session) {
      facts.session = session
      await writeProof($, facts).catch(() => {}) // ds-doctor reports a state directory that cannot be written.
    }
    return next(e)
  })
}
