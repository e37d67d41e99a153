// This mod passes all text on its way to the model to ds-redact and applies its replies. When ds-redact does not answer,
// the text is withheld, or refused if the user typed it.
//
// A command hook cannot change a prompt, attached context or a failed result. Restoring is in a mod of its own.

import { leaveProof } from "./proof.js"
import { instructionsWarning, withoutSecretFiles } from "./redact-context.js"
import { ask, hasPlaceholder, REFUSED } from "./redact-shared.js"

// ds-redact's own notice starts with these words too.
const WITHHELD_START = "[ds-redact withheld this text"
const WITHHELD = `${WITHHELD_START} because it did not answer. The user can run ds-doctor, or set DOWNSHIFT_REDACT_ON_FAILURE=pass.]`
const NOT_SENT =
  "Nothing was sent, because ds-redact could not check it for secrets. Run ds-doctor in another terminal to see why. " +
  "If ds-redact is missing, install it again, or run ds-setup --without redact. " +
  "To work without redaction, start Claude Code with DOWNSHIFT_REDACT_ON_FAILURE=pass in its environment."
const HOW_TO_GO_ON = "Take it out and start a new session, or send your prompt again to go on with it."

// A prompt from anywhere else, such as a background task's report, has nobody who could send it again.
const USER_ORIGINS = ["composer", "bridge", "sdk", "unclassified"]

/** @typedef {import("claude-code").EngineInterface} Engine */
/** @typedef {import("claude-code").ApiContentBlock} Block */
/** @typedef {import("claude-code").SessionAppendInput} Append */

/**
 * Reports whether the user wants text to pass when ds-redact fails. Letter case and spaces do not count, as in ds-redact.
 * @param {Engine} $
 * @returns {Promise<boolean>}
 */
async function passesOnFailure($) {
  const setting = await $.env.get("DOWNSHIFT_REDACT_ON_FAILURE").catch(() => undefined)
  return setting ? setting.trim().toLowerCase() === "pass" : configSaysPass($)
}

/**
 * Reports whether config.json sets redact's onFailure to "pass", in any spelling and outside comments. ds-redact, which
 * reads the file in full, has just failed.
 * @param {Engine} $
 * @returns {Promise<boolean>}
 */
async function configSaysPass($) {
  try {
    const home = (await $.env.get("HOME")) || (await $.env.get("USERPROFILE"))
    const stateDir = (await $.env.get("DOWNSHIFT_STATE_DIR")) || `${home}/.downshift`
    const text = await $.fs.read(`${stateDir}/config.json`)
    const bare = text.replace(/(^|[^:a-z\d])\/[/*].*/gim, "$1").replace(/[\s_-]/g, "")
    return /"redact":[{]((?!"guard":[{]).)*"onfailure":"pass"/i.test(bare)
  } catch {
    return false
  }
}

/**
 * Returns a text that the user typed, redacted, and any note for the model. It returns nothing if the text must not be sent.
 * @param {Engine} $
 * @param {string} text
 * @param {{quiet: boolean}} facts Quiet means that there is no place for a note.
 * @returns {Promise<{text: string, note?: string} | undefined>}
 */
async function redactTyped($, text, facts) {
  const event = { hook_event_name: "session.append", tool_response: [{ type: "text", text }], downshift_mod: facts }
  const reply = await ask($, event).catch(() => undefined)
  const redacted = String(reply?.updatedToolOutput?.[0]?.text ?? text)
  const withheld = redacted !== text && redacted.startsWith(WITHHELD_START)
  if (reply && !withheld) return { text: redacted, note: reply.additionalContext }
  return (await passesOnFailure($)) ? { text } : undefined
}

/**
 * Reports whether a note can be added to a message. The client draws a plain prompt as the user's own words, but of a
 * text in tags, such as the output of a "!" command, it draws only what is inside them. No model reads the queue.
 * @param {Append} e
 * @returns {boolean}
 */
function canCarryNote(e) {
  const isEchoOfCommand = e.door === "note" && !e.message.isMeta
  if (e.door === "queue" || isEchoOfCommand) return false
  const isUsersPrompt = e.door === "prompt" && !e.agentId && !e.message.isMeta
  return !isUsersPrompt || String(e.message.content.at(-1)?.text).startsWith("<bash-")
}

/**
 * Returns blocks with a note at the end of the last text or result. As a block of its own it would be drawn as a prompt.
 * @param {readonly Block[]} blocks
 * @param {string} note
 * @returns {Block[]}
 */
function withNote(blocks, note) {
  const text = `\n\n<system-reminder>\n${note}\n</system-reminder>`
  const last = blocks.findLast((block) => block.type === "text" || block.type === "tool_result")
  return blocks.map((block) => {
    if (block !== last) return block
    if (block.type === "text") return { ...block, text: block.text + text }
    if (Array.isArray(block.content)) return { ...block, content: [...block.content, { type: "text", text }] }
    return { ...block, content: (block.content ?? "") + text }
  })
}

/**
 * Returns a message on its way to the model, redacted or withheld.
 * @param {Engine} $
 * @param {Append} e
 * @param {boolean} opening The message is context that the client attaches before the agent's first answer.
 * @param {string} [command] The command line whose failure the message reports. It may give away a secret that stands bare.
 * @returns {Promise<Append>}
 */
async function redactMessage($, e, opening, command) {
  try {
    const facts = { opening, quiet: !canCarryNote(e) }
    const event = { hook_event_name: "session.append", agent_id: e.agentId, tool_response: e.message.content, downshift_mod: facts }
    const reply = await ask($, command ? { ...event, tool_name: "Bash", tool_input: { command } } : event)
    const blocks = reply.updatedToolOutput ?? e.message.content
    return withContent(e, reply.additionalContext ? withNote(blocks, reply.additionalContext) : blocks)
  } catch {
    return (await passesOnFailure($)) ? e : withhold(e)
  }
}

/**
 * Returns a message with a notice in place of each of its texts.
 * @param {Append} e
 * @returns {Append}
 */
function withhold(e) {
  return withContent(e, e.message.content.map((block) => {
    if (block.type === "text") return { ...block, text: WITHHELD }
    if (block.type === "tool_result") return { ...block, content: WITHHELD }
    return block
  }))
}

/**
 * Returns a message with other blocks. A notice in place of a prompt or a command is marked as output, or it would be
 * drawn as the user's words.
 * @param {Append} e
 * @param {Block[]} blocks
 * @returns {Append}
 */
function withContent(e, blocks) {
  const isUsersRow = e.message.type !== "attachment" && !e.message.isMeta
  const content = blocks.map((block) => {
    const isNotice = String(block.text).startsWith(WITHHELD_START)
    return isUsersRow && isNotice ? { ...block, text: `<local-command-stdout>${block.text}</local-command-stdout>` } : block
  })
  return { ...e, message: { ...e.message, content } }
}

/**
 * The client skips a handler that throws or takes too long, and goes on with the raw text or call. So the handlers
 * have a catch that withholds or refuses, unless the handler had passed the event on already.
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  const proof = { session: "", restricted: true }
  leaveProof(on, proof)
  /** @type {Set<string | undefined>} The agents that have answered at least once. */
  const answeredAgents = new Set()
  /** @type {Map<unknown, string>} The command lines of Bash calls, by id, until their results arrive. */
  const commands = new Map()
  let instructionsChecked = false

  // This keeps a typed secret out of the client's history file. The prompt then passes session.append like all text.
  on("prompt.submit", async ($, e, next) => {
    const redacted = await redactTyped($, e.text, { quiet: Boolean(e.command) })
    if (!redacted) return USER_ORIGINS.includes(e.origin.kind) ? { drop: NOT_SENT } : next({ ...e, text: WITHHELD })
    if (proof.restricted && !instructionsChecked && !e.command) {
      instructionsChecked = true
      const warning = await instructionsWarning($).catch(() => "")
      // Only a person at the terminal can choose to go on, so a script's prompt is not held.
      if (warning && e.origin.kind === "composer") return { drop: `Nothing was sent. ${warning} ${HOW_TO_GO_ON}` }
      if (warning) $.ui.log(warning)
    }
    const prompt = { ...e, text: proof.restricted ? await withoutSecretFiles($, redacted.text) : redacted.text }
    return next(redacted.note ? { ...prompt, context: [...(e.context ?? []), redacted.note] } : prompt)
  }).catch(($, e, next) => (next.called ? next(e) : { drop: NOT_SENT }))

  on("session.compact", async ($, e, next) => {
    if (!e.instructions) return next(e)
    const redacted = await redactTyped($, e.instructions, { quiet: true })
    if (redacted) return next({ ...e, instructions: redacted.text })
    $.ui.log(NOT_SENT) // The client puts the reason into the command's output, which is withheld too.
    return { skip: NOT_SENT }
  }).catch(($, e, next) => (next.called ? next(e) : { skip: NOT_SENT }))

  on("tool.call", { tool: "Bash" }, ($, e, next) => {
    commands.set(e.tool_use_id, e.command)
    return next(e)
  })

  on("session.append", async ($, e, next) => {
    if (e.message.role === "assistant") answeredAgents.add(e.agentId)
    if (e.message.role !== "user" || e.message.content.length === 0) return next(e)
    const opening = e.door === "attachment" && !answeredAgents.has(e.agentId)
    const [first] = e.message.content
    const failedCommand = first?.is_error ? commands.get(first.tool_use_id) : undefined
    commands.delete(first?.tool_use_id)
    return next(await redactMessage($, e, opening, failedCommand))
  }).catch(($, e, next) => next(next.called || e.message.role !== "user" ? e : withhold(e)))

  // The command hooks have run by now. Unless the restoring mod has claimed the call, nothing will restore a placeholder
  // that is still in it: the client has not loaded that mod, and the command hook has failed.
  on("tool.check", async ($, e, next) => {
    if (!e.tool_use_id || !hasPlaceholder(e.input)) return next(e)
    const claimed = (await $.env.get("DOWNSHIFT_CLAIMED_REDACT")) ?? ""
    if (claimed.split(" ").includes(e.tool_use_id)) return next(e)
    const event = { hook_event_name: "PreToolUse", tool_name: e.tool, tool_input: e.input, downshift_mod: { cannot_restore: true } }
    const reply = await ask($, event)
    return reply.permissionDecision ? { decision: "deny", reason: reply.permissionDecisionReason } : next(e)
  }).catch(($, e, next) => (next.called ? next(e) : { decision: "deny", reason: REFUSED }))
}
