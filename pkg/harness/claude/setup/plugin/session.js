// This mod serves the /downshift command, and shows a line for each result that was much shortened or stashed. It goes
// with whichever tools are set up. All that it says goes through $.ui.log, which no request carries.

import { parseJSONC } from "./jsonc.js"
import { leaveProof } from "./proof.js"

const PROGRAM = "ds-stats"
const TIMEOUT_MS = 10000
const TOOLS = ["route", "compact", "redact", "stash", "guard", "cache"]
const USAGE = `Usage: /downshift, /downshift off [TOOL...] or /downshift on [TOOL...]. The tools are ${TOOLS.join(", ")}.`

/** The origins of a command that the user typed: in the terminal, by Remote Control, or in an editor or another SDK host. */
const USER_ORIGINS = ["composer", "bridge", "sdk"]

/** A shortened result gets a line if it has lost this many lines, and more than it has kept. */
const FEWEST_OMITTED = 30
const COMPACT_FOOTER = /^\[ds-compact: (\d+) routine lines? omitted.*$/gm
/** The client puts a line number in front of what Read returns. */
const STASH_HEADER = /^[\s\d]*\[ds-stash\] Stored whole as (ds_\w+)/

/** @typedef {import("claude-code").EngineInterface} Engine */

/**
 * @typedef {object} State
 * @property {boolean} serves The client gives the command to one copy of this mod, and the others stay silent.
 * @property {number} shortened
 * @property {number} stashed
 * @property {boolean} pauseEnded The user has yet to be told that a pause ended with its session.
 */

/**
 * Returns the tools that are off. The variable counts only for the session that it names.
 * @param {Engine} $
 * @returns {Promise<string[]>}
 */
async function pausedTools($) {
  const [session, tools = ""] = ((await $.env.get("DOWNSHIFT_OFF")) ?? "").split(":")
  return session === (await $.session.id()) ? TOOLS.filter((tool) => tools.split(",").includes(tool)) : []
}

/**
 * @param {string[]} paused
 * @returns {string}
 */
function describePause(paused) {
  if (paused.length === 0) return "Nothing is paused in this session."
  return `Off in this session: ${paused.join(", ")}. /downshift on ends that, and so do /clear and /resume.`
}

/**
 * Turns tools off or on, and returns the answer for the user.
 * @param {Engine} $
 * @param {boolean} off
 * @param {string[]} tools
 * @returns {Promise<string>}
 */
async function pause($, off, tools) {
  const before = await pausedTools($)
  const wanted = TOOLS.filter((tool) => (tools.includes(tool) ? off : before.includes(tool)))
  const outcome = await $.env.set("DOWNSHIFT_OFF", wanted.length > 0 ? `${await $.session.id()}:${wanted.join(",")}` : undefined)
  if (outcome?.deny) return `Nothing has changed, because the client refused to set DOWNSHIFT_OFF: ${outcome.deny}`
  return describePause(wanted)
}

/**
 * Returns ds-stats's account of the session, or else what this mod has seen of it.
 * @param {Engine} $
 * @param {State} state
 * @returns {Promise<string>}
 */
async function account($, state) {
  const run = await $.process.run([PROGRAM, "session", await $.session.id()], { timeoutMs: TIMEOUT_MS }).catch(() => undefined)
  if (run?.exitCode === 0) return run.stdout.trim()
  const cause = run ? `failed: ${run.stderr.trim().split("\n")[0]}` : "is missing or gave no answer. Install it with make install."
  return `Results shortened: ${state.shortened}. Results stashed: ${state.stashed}.\nDecisions and savings need ds-stats, which ${cause}`
}

/**
 * Carries out the command, and returns the answer for the user.
 * @param {Engine} $
 * @param {State} state
 * @param {import("claude-code").CommandRunInput} e
 * @returns {Promise<string>}
 */
async function answer($, state, e) {
  const [action, ...names] = e.args.toLowerCase().split(/[\s,]+/).filter(Boolean)
  if (!action) return `${await account($, state)}\n${describePause(await pausedTools($))}`

  const tools = names.length > 0 ? names.map((name) => name.replace(/^ds-/, "")) : TOOLS
  const understood = ["off", "on"].includes(action) && tools.every((tool) => TOOLS.includes(tool))
  if (!understood) return USAGE
  // The model can schedule a prompt or send one to another session, and a plugin can run a command.
  if (!USER_ORIGINS.includes(e.origin?.kind)) return `Nothing has changed: /downshift ${action} counts only when you type it.`
  return pause($, action === "off", tools)
}

/**
 * Reports whether config.json leaves the lines on. A file that cannot be read does. The user's choice for the nearest
 * project folder wins.
 * @param {Engine} $
 * @returns {Promise<boolean>}
 */
async function wantsNotices($) {
  const home = (await $.env.get("HOME")) ?? (await $.env.get("USERPROFILE"))
  const dir = (await $.env.get("DOWNSHIFT_STATE_DIR")) || `${home}/.downshift`
  try {
    const config = Object(parseJSONC(await $.fs.read(`${dir}/config.json`)))
    const root = await $.session.root()
    let { notices } = config
    for (const folder of Object.keys(config.projects ?? {}).sort()) {
      const holdsRoot = root === folder || root.startsWith(`${folder}/`) || root.startsWith(`${folder}\\`)
      if (holdsRoot) notices = config.projects[folder].notices ?? notices
    }
    return !/^(false|off|no|0)$/i.test(String(notices))
  } catch {
    return true
  }
}

/**
 * @param {unknown} content That of a tool's result: a text, or a list of blocks.
 * @returns {string}
 */
function textOf(content) {
  return Array.isArray(content) ? content.map((block) => block.text ?? "").join("\n") : String(content ?? "")
}

/**
 * Counts a result that one of our tools has changed, and returns its line if it deserves one. The marks in the text are
 * the only sign that wrapped, filtered and stashed results share, and reading them needs no process.
 * @param {State} state
 * @param {string} tool
 * @param {string} text
 * @returns {string | undefined}
 */
function noteResult(state, tool, text) {
  const handle = STASH_HEADER.exec(text)?.[1]
  if (handle) {
    state.stashed++
    return `stashed a long ${tool} result as ${handle}; the model got a summary`
  }
  if (tool !== "Bash") return undefined
  const footers = [...text.matchAll(COMPACT_FOOTER)]
  if (footers.length === 0) return undefined
  state.shortened++
  const omitted = footers.reduce((sum, footer) => sum + Number(footer[1]), 0)
  const kept = text.trimEnd().split("\n").length - footers.length
  if (omitted < FEWEST_OMITTED || omitted <= kept) return undefined
  return `shortened a command's output: ${omitted.toLocaleString("en-US")} routine lines left out, ${kept} kept`
}

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  leaveProof(on)
  /** @type {State} */
  const state = { serves: false, shortened: 0, stashed: 0, pauseEnded: false }

  // The plugin joins this mod with others, and the client refuses a second handler of one event unless it has a matcher.
  on("session.start", {}, async ($, e, next) => {
    const description = "Show what Downshift did in this session, or turn its tools off or on"
    const registered = $.command.register({ name: "downshift", description, argumentHint: "[off|on] [tool]", immediate: true })
    state.serves = await registered.then(() => true, () => false)
    return next(e)
  })

  // A text that is returned here would reach the model on version 2.1.287, and on any version during a turn.
  on("command.run", { command: "downshift" }, async ($, e, next) => {
    if (!state.serves) return next(e)
    for (const line of (await answer($, state, e)).split("\n")) {
      if (line.trim()) $.ui.log(line)
    }
    return {}
  })

  on("session.append", { door: "tool-result" }, async ($, e, next) => {
    const stored = await next(e) // Another mod may yet shorten the result.
    if (!state.serves || e.origin.kind !== "tool") return stored
    for (const block of stored.message?.content ?? []) {
      const line = noteResult(state, e.origin.tool, textOf(block.content))
      if (line && (await wantsNotices($))) $.ui.log(e.agentId ? `in a subagent, ${line}` : line)
    }
    return stored
  })

  // After /clear or /resume the process goes on with another session. A return to this one must not revive its pause.
  on("session.end", {}, async ($, e, next) => {
    if (state.serves && (await $.env.get("DOWNSHIFT_OFF"))?.startsWith(`${e.sessionId}:`)) {
      await $.env.set("DOWNSHIFT_OFF", undefined)
      state.pauseEnded = true
    }
    state.shortened = 0
    state.stashed = 0
    return next(e)
  })

  // /clear wipes the screen, so this waits for the next turn.
  on("turn.start", {}, async ($, e, next) => {
    if (state.pauseEnded && (await pausedTools($)).length === 0) $.ui.log("The pause ended with the last session: the tools are on again.")
    state.pauseEnded = false
    return next(e)
  })
}
