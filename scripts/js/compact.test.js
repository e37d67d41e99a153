import assert from "node:assert/strict"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/compact.js"
import { FAILURES, FakeClaude, fail, reply } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */

const ORIGINAL = "go test ./..."
const WRAPPED = "ds-compact -- go test ./..."
const ALLOWED = { allow: true, updatedInput: { command: WRAPPED }, additionalContext: undefined }

const ALLOW = { decision: "allow" }
const NO_RULE = { decision: "ask" }
const ASK_RULE = { decision: "ask", rule: "Bash(*)" }
const DENY = { decision: "deny", rule: "Bash(*)" }
const VERDICTS = [ALLOW, NO_RULE, ASK_RULE, DENY]

/** @type {import("./fake-claude.js").Binary} */
const compact = () => reply({ updatedInput: { command: WRAPPED }, judgeAs: ORIGINAL, updatedToolOutput: "short" })

/**
 * @param {FakeClaude} claude
 * @param {Fields} [hooksSay]
 * @returns {Promise<Fields>}
 */
function beforeBash(claude, hooksSay = {}) {
  return claude.fire("classic.PreToolUse", { tool: "Bash", tool_use_id: "call", command: ORIGINAL }, (e) => {
    assert.equal(e.command, ORIGINAL)
    return hooksSay
  })
}

/**
 * @param {FakeClaude} claude
 * @returns {Promise<unknown>} The text that the model gets for a failed command.
 */
async function failedResult(claude) {
  const content = [{ type: "tool_result", tool_use_id: "call", is_error: true, content: "long" }]
  const { message } = await claude.fire("session.append", { door: "tool-result", message: { content } })
  return /** @type {{content: Fields[]}} */ (message).content[0]?.content
}

/**
 * @param {FakeClaude} claude
 * @param {Fields} verdict The client's verdict on the whole line.
 * @returns {Promise<Fields>}
 */
function checkTypedPrefix(claude, verdict) {
  return claude.fire("tool.check", { tool: "Bash", tool_use_id: "call", input: { command: WRAPPED } }, () => verdict)
}

test("allow is answered only for a command that the client allows without the prefix", async () => {
  const hookReplies = [{}, { deny: "no" }, { deny: "" }, { ask: "sure?" }, { ask: "" }, { updatedInput: { command: "make" } }]
  const allowed = []
  for (const mode of ["default", "auto", "plan"]) {
    for (const hooksSay of hookReplies) {
      for (const [original, wrapped] of VERDICTS.flatMap((a) => VERDICTS.map((b) => /** @type {const} */ ([a, b])))) {
        const claude = new FakeClaude(compact, register)
        claude.mode = mode
        claude.check = ({ command }) => (command === ORIGINAL ? original : wrapped)
        const result = await beforeBash(claude, hooksSay)
        if (result.allow) allowed.push({ mode, hooksSay, original, wrapped })
        assert.deepEqual(result, result.allow ? ALLOWED : hooksSay)
      }
    }
  }
  assert.deepEqual(allowed, [
    { mode: "default", hooksSay: {}, original: ALLOW, wrapped: ALLOW },
    { mode: "default", hooksSay: {}, original: ALLOW, wrapped: NO_RULE },
    { mode: "auto", hooksSay: {}, original: ALLOW, wrapped: ALLOW },
    { mode: "auto", hooksSay: {}, original: ALLOW, wrapped: NO_RULE },
  ])
})

for (const unjudged of [ORIGINAL, WRAPPED]) {
  test(`nothing is allowed when the client gives no verdict on ${unjudged}`, async () => {
    const claude = new FakeClaude(compact, register)
    claude.check = ({ command }) => (command === unjudged ? fail("no verdict") : ALLOW)
    assert.deepEqual(await beforeBash(claude), {})
    assert.equal(await failedResult(claude), "short")
  })
}

test("an allow from ds-compact itself counts for nothing", async () => {
  const claude = new FakeClaude(() => reply({ permissionDecision: "allow", allow: true, updatedInput: { command: WRAPPED } }), register)
  claude.check = () => NO_RULE
  assert.deepEqual(await beforeBash(claude), {})
})

for (const [how, binary] of FAILURES) {
  test(`a call, its verdict and its result stay as they are when ds-compact ${how}`, async () => {
    const claude = new FakeClaude(binary, register)
    assert.deepEqual(await beforeBash(claude), {})
    assert.equal(await checkTypedPrefix(claude, NO_RULE), NO_RULE)
    assert.equal(await failedResult(claude), "long")
  })
}

test("the command hook keeps a call when the mod cannot start ds-compact", async () => {
  const claude = new FakeClaude(compact, register)
  claude.version = () => fail("ENOENT")
  assert.deepEqual(await beforeBash(claude), {})
  assert.equal(claude.env.size, 0)
})

for (const envSet of /** @type {const} */ (["refuses", "throws"])) {
  test(`the command hook's rewrite stands, and is not allowed, when env.set ${envSet}`, async () => {
    const claude = new FakeClaude(compact, register)
    claude.envSet = envSet
    const rewrite = { updatedInput: { command: WRAPPED } }
    assert.deepEqual(await beforeBash(claude, rewrite), rewrite)
  })
}

test("two copies of the mod make one decision", async () => {
  const claude = new FakeClaude(compact, register, register)
  claude.check = () => NO_RULE
  await beforeBash(claude)
  assert.equal(claude.sent.length, 1)
})

test("a prefix that the agent typed only ever makes a verdict stricter", async () => {
  for (const outer of VERDICTS) {
    for (const inner of VERDICTS) {
      const claude = new FakeClaude(compact, register)
      claude.check = ({ command }) => (command === ORIGINAL ? inner : ALLOW)
      const innerWins = outer !== DENY && [ASK_RULE, DENY].some((verdict) => verdict === inner)
      assert.equal(await checkTypedPrefix(claude, outer), innerWins ? inner : outer)
    }
  }
})
