// This is what ds-redact's two mods share. ds-setup puts it in place of their import, so it may take the engine, $.

const PROGRAM = "ds-redact"
// ds-setup writes here how to start ds-redact when PROGRAM does not lead to it.
const FALLBACK = ""
// Teammates get a project's copy of the mod, and may lack ds-redact.
const IN_PROJECT = false
const TIMEOUT_MS = 30000
export const REFUSED = "ds-redact did not answer, so the placeholders in this call could not be restored. Ask the user to run ds-doctor."

// This matches a placeholder however its brackets and hyphens are escaped. ds-redact decides whether it really is one.
const PLACEHOLDER = /\[REDACTED-|REDACTED.{0,60}(SECRET|EMAIL|IP).{0,60}[0-9a-f]{8}/i

/**
 * @typedef {object} Reply
 * @property {"ask" | "deny"} [permissionDecision]
 * @property {string} [permissionDecisionReason]
 * @property {Record<string, unknown>} [updatedInput]
 * @property {import("claude-code").ApiContentBlock[]} [updatedToolOutput]
 * @property {string} [additionalContext]
 * @property {boolean} [done] ds-redact has written the file itself, so the tool must not run.
 * @property {string} [originalFile] What that file held before, with placeholders for its values.
 */

/**
 * Runs ds-redact from the first place that has it. It returns nothing if none has, and throws if ds-redact hangs.
 * @param {import("claude-code").EngineInterface} $
 * @param {import("claude-code").ProcessRunInit} init
 * @param {"hook" | "filter"} [command]
 * @returns {Promise<import("claude-code").ProcessRunResult | undefined>}
 */
export async function runRedact($, init, command = "hook") {
  for (const program of [PROGRAM, FALLBACK].filter(Boolean)) {
    try {
      return await $.process.run([program, command], init)
    } catch (error) {
      if (!/ENOENT|not found/i.test(String(error))) throw error
    }
  }
  return undefined
}

/**
 * Asks ds-redact, in the format of a command hook. It throws when there is no answer.
 * @param {import("claude-code").EngineInterface} $
 * @param {object} fields
 * @returns {Promise<Reply>}
 */
export async function ask($, fields) {
  const [session, cwd, root] = await Promise.all([$.session.id(), $.session.cwd(), $.session.root()])
  const stdin = JSON.stringify({ session_id: session, cwd, downshift_mod: {}, ...fields })
  const run = await runRedact($, { stdin, env: { CLAUDE_PROJECT_DIR: root }, timeoutMs: TIMEOUT_MS })
  if (!run && IN_PROJECT) return {}
  if (run?.exitCode !== 0) throw new Error("ds-redact failed")
  if (!run.stdout.trimStart().startsWith("{")) throw new Error("ds-redact printed no JSON object")
  /** @type {{hookSpecificOutput?: Reply, systemMessage?: string}} */
  const reply = JSON.parse(run.stdout)
  // For an event that it cannot read, such as one past the size limit, ds-redact prints an empty reply and an error.
  if (Object.keys(reply).length === 0 && run.stderr.startsWith("ds-redact: ")) throw new Error("ds-redact read no event")
  // The client puts the mod's name in front of a message.
  if (reply.systemMessage) $.ui.log(reply.systemMessage.replace(/^ds-redact:? /, ""))
  return reply.hookSpecificOutput ?? {}
}

/**
 * @param {unknown} input
 * @returns {boolean}
 */
export function hasPlaceholder(input) {
  return PLACEHOLDER.test(JSON.stringify(input))
}
