// Under an organisation the client lets no mod of the user's change attached context. This code looks at the files
// before the client attaches them. It leaves the organisation's own instructions alone.

import { runRedact } from "./redact-shared.js"

// The client attaches @path and @"a path", each with an optional range of lines.
const MENTION = /(?<![\w@])@(?:"([^"]+)"|(\S+)\b)/g
const NOT_TEXT = /\.(png|jpe?g|gif|webp|pdf)$/i
const INSTRUCTION_NAMES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]

/**
 * Returns a text as ds-redact would show it in this session, and logs nothing. It throws when ds-redact fails.
 * @param {import("claude-code").EngineInterface} $
 * @param {string} text
 * @returns {Promise<string>}
 */
async function filtered($, text) {
  const env = { DOWNSHIFT_FILTER_SESSION: await $.session.id(), DOWNSHIFT_FILTER_ROOT: await $.session.root() }
  const run = await runRedact($, { stdin: text, env, timeoutMs: 30000 }, "filter")
  if (run && run.exitCode !== 0) throw new Error("ds-redact failed")
  return run?.stdout ?? text
}

/**
 * Reports whether a mentioned file has a value to hide, or could not be checked.
 * @param {import("claude-code").EngineInterface} $
 * @param {string} mention
 * @returns {Promise<boolean>}
 */
async function needsHiding($, mention) {
  const home = (await $.env.get("HOME")) || (await $.env.get("USERPROFILE"))
  const path = mention.replace(/#.*/, "").replace(/^~(?=[/\\])/, () => home ?? "~")
  const text = NOT_TEXT.test(path) ? "" : await $.fs.read(path).catch(() => "")
  return text !== "" && filtered($, text).then((shown) => shown !== text, () => true)
}

/**
 * Returns a prompt without the @ of each file that has a value to hide. The model then has to read that file with a
 * tool, whose result is redacted.
 * @param {import("claude-code").EngineInterface} $
 * @param {string} prompt
 * @returns {Promise<string>}
 */
export async function withoutSecretFiles($, prompt) {
  const detached = new Set()
  for (const [whole, quoted, bare] of prompt.matchAll(MENTION)) {
    if (detached.has(whole) || !(await needsHiding($, quoted ?? bare ?? ""))) continue
    detached.add(whole)
    $.ui.log(`${whole} is not attached, because your organisation's setup allows no redaction there. The model can read the file.`)
  }
  return prompt.replace(MENTION, (whole) => (detached.has(whole) ? whole.slice(1) : whole))
}

/**
 * Returns a warning that names the instruction files which hold a secret, or "" if none does.
 * @param {import("claude-code").EngineInterface} $
 * @returns {Promise<string>}
 */
export async function instructionsWarning($) {
  const home = (await $.env.get("HOME")) || (await $.env.get("USERPROFILE"))
  const usersFile = `${(await $.env.get("CLAUDE_CONFIG_DIR")) || `${home}/.claude`}/CLAUDE.md`
  const texts = new Map([[usersFile, await $.fs.read(usersFile).catch(() => "")]])
  for (const file of await $.fs.ancestors({ names: INSTRUCTION_NAMES })) {
    for (const part of file.parts) texts.set(part.path, part.content)
  }
  const paths = []
  for (const [path, text] of texts) {
    const shown = text && (await filtered($, text))
    if (shown !== text && shown.includes("[REDACTED-SECRET-")) paths.push(path)
  }
  if (paths.length === 0) return ""
  return `There is a secret in ${paths.join(" and ")}, and your organisation's setup keeps ds-redact from hiding it.`
}
