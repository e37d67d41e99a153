import assert from "node:assert/strict"
import { randomUUID } from "node:crypto"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/redact.js"
import { FAILURES, FakeClaude, fail, printed, reply } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */
/** @typedef {import("./fake-claude.js").Binary} Binary */

const SECRET = randomUUID()
const PLACEHOLDER = "[REDACTED-1]"
const BASH = { tool: "Bash", tool_use_id: "call", command: `login ${PLACEHOLDER}` }
const WRITE = { tool: "Write", tool_use_id: "call", file_path: "/project/.env", content: PLACEHOLDER }
const EDIT = { tool: "Edit", tool_use_id: "call", file_path: "/project/.env", old_string: `A=${PLACEHOLDER}`, new_string: "A=" }

/** @type {[string, Binary][]} */
const REDACT_FAILURES = [...FAILURES, ["cannot read the event", () => ({ ...printed("{}"), stderr: "ds-redact: too big" })]]

/** @type {[string, Fields][]} The events that carry text to the model. */
const TEXTS = [
  ["prompt.submit", { text: SECRET }],
  ["session.compact", { instructions: SECRET }],
  ["session.append", { message: { role: "user", content: [{ type: "text", text: SECRET }] } }],
  ["session.append", { message: { role: "user", content: [{ type: "tool_result", content: [{ type: "text", text: SECRET }] }] } }],
]

/**
 * @param {FakeClaude} claude
 * @returns {Promise<void>}
 */
async function assertWithholds(claude) {
  for (const [name, event] of TEXTS) {
    const passedOn = JSON.stringify(await claude.fire(name, event))
    assert.ok(passedOn.includes("ds-redact withheld") && !passedOn.includes(SECRET), `${name}: ${passedOn}`)
  }
}

/**
 * @param {FakeClaude} claude
 * @returns {Promise<void>}
 */
async function assertRefusesPlaceholders(claude) {
  /** @type {[string, Fields][]} */
  const calls = [["tool.call", EDIT], ["classic.PreToolUse", BASH], ["tool.run", BASH], ["tool.run", WRITE]]
  for (const [name, call] of calls) assert.match(String((await claude.fire(name, call)).deny), /did not answer/, name)
  assert.deepEqual(claude.called, [])
}

test("ds-redact's texts replace the raw ones", async () => {
  /** @type {Binary} */
  const redact = (event) => reply({ updatedToolOutput: JSON.parse(JSON.stringify(event.tool_response).replace(SECRET, PLACEHOLDER)) })
  const claude = new FakeClaude(redact, register)
  for (const [name, event] of TEXTS) {
    assert.equal(JSON.stringify(await claude.fire(name, event)), JSON.stringify(event).replace(SECRET, PLACEHOLDER))
  }
})

test("an empty reply changes nothing", async () => {
  const claude = new FakeClaude(() => printed("{}\n"), register)
  for (const [name, event] of TEXTS) assert.deepEqual(await claude.fire(name, event), event)
})

for (const [how, binary] of REDACT_FAILURES) {
  test(`text is withheld and placeholders are refused when ds-redact ${how}`, async () => {
    const claude = new FakeClaude(binary, register)
    await assertWithholds(claude)
    await assertRefusesPlaceholders(claude)
    const plain = { ...BASH, command: "ls" }
    for (const name of ["classic.PreToolUse", "tool.run"]) assert.equal(await claude.fire(name, plain), plain)
  })
}

for (const value of ["pass", "PASS", " Pass\n"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} lets text pass, but no placeholder`, async () => {
    const claude = new FakeClaude(() => fail("ENOENT"), register)
    claude.env.set("DOWNSHIFT_REDACT_ON_FAILURE", value)
    for (const [name, event] of TEXTS) assert.deepEqual(await claude.fire(name, event), event)
    await assertRefusesPlaceholders(claude)
  })
}

for (const value of ["", "withhold", "passed", "1"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} withholds`, async () => {
    const claude = new FakeClaude(() => fail("ENOENT"), register)
    claude.env.set("DOWNSHIFT_REDACT_ON_FAILURE", value)
    await assertWithholds(claude)
  })
}

test("text is withheld when the setting cannot be read either", async () => {
  const claude = new FakeClaude(() => fail("ENOENT"), register)
  claude.$.env.get = async () => fail("cannot read")
  await assertWithholds(claude)
})

test("a message is withheld when the handler itself fails", async () => {
  const claude = new FakeClaude(() => fail("ENOENT"), register)
  claude.$.env.get = () => fail("the engine is gone")
  const passedOn = await claude.fire("session.append", { message: { role: "user", content: [{ type: "text", text: SECRET }] } })
  assert.match(JSON.stringify(passedOn), /"text":"\[ds-redact withheld/)
})

test("a restored command goes only to the tool, and not to the checks or the history", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), register)
  claude.tool = (call) => {
    assert.equal(call.command, `login ${SECRET}\n${claude.env.get("DOWNSHIFT_REPEATED")}`)
    return { result: "ran", ref: 1 }
  }
  assert.deepEqual(await claude.fire("classic.PreToolUse", BASH), BASH)
  assert.deepEqual(await claude.fire("tool.run", BASH), { result: "ran" })
  assert.equal(claude.called.length, 1)
  assert.equal(claude.env.get("DOWNSHIFT_REPEATED"), undefined)
})

test("a restored command that fails or is denied is not reported as done", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), register)
  claude.tool = () => ({ isError: true, text: "exit 1" })
  assert.deepEqual(await claude.fire("tool.run", BASH), { deny: "exit 1" })
  claude.tool = () => ({ deny: "a hook said no" })
  assert.deepEqual(await claude.fire("tool.run", BASH), { deny: "a hook said no" })
})

test("a file that ds-redact has written is not written again, and its result keeps the placeholder", async () => {
  const claude = new FakeClaude(() => reply({ done: true }), register)
  const result = { type: "update", filePath: WRITE.file_path, content: PLACEHOLDER, structuredPatch: [], originalFile: null }
  assert.deepEqual(await claude.fire("tool.run", WRITE), { result })
})

test("the substitute for an edit is never applied", async () => {
  /** @type {Binary[]} */
  const atToolRun = [() => printed("{}"), () => fail("timed out")]
  for (const binary of atToolRun) {
    const claude = new FakeClaude(() => reply({ updatedInput: { old_string: "A=" } }), register)
    const outcome = await claude.fire("tool.call", EDIT, (substitute) => {
      claude.binary = binary
      return claude.fire("tool.run", substitute)
    })
    assert.match(String(outcome.deny), /did not answer/)
    assert.match(JSON.stringify(claude.sent.at(-1)), /"old_string":"A=\[REDACTED-1\]"/)
  }
})

test("ds-redact's refusal stands at every step", async () => {
  const claude = new FakeClaude(() => reply({ permissionDecision: "deny", permissionDecisionReason: "unknown" }), register)
  for (const name of ["tool.call", "classic.PreToolUse", "tool.run"]) assert.deepEqual(await claude.fire(name, EDIT), { deny: "unknown" })
})

for (const envSet of /** @type {const} */ (["works", "refuses"])) {
  test(`ds-redact's question overrides a hook's allow, but not its denial, when env.set ${envSet}`, async () => {
    const claude = new FakeClaude(() => reply({ permissionDecision: "ask", permissionDecisionReason: "send it?" }), register)
    claude.envSet = envSet
    const asked = await claude.fire("classic.PreToolUse", BASH, () => ({ allow: true }))
    assert.deepEqual(asked, { ask: "send it?", updatedInput: undefined, additionalContext: undefined })
    assert.deepEqual(await claude.fire("classic.PreToolUse", BASH, () => ({ deny: "no" })), { deny: "no" })
  })
}

test("a call with a placeholder is refused when env.set throws", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), register)
  claude.envSet = "throws"
  for (const name of ["classic.PreToolUse", "tool.run"]) assert.match(String((await claude.fire(name, BASH)).deny), /did not answer/)
  assert.deepEqual(claude.called, [])
})

test("a call that another copy has claimed is still checked, and stays listed", async () => {
  const claude = new FakeClaude(() => reply({ permissionDecision: "ask", permissionDecisionReason: "send it?" }), register)
  claude.env.set("DOWNSHIFT_CLAIMED_REDACT", "other call")
  assert.equal((await claude.fire("classic.PreToolUse", BASH, () => ({}))).ask, "send it?")
  assert.equal(claude.env.get("DOWNSHIFT_CLAIMED_REDACT"), "other call")
})
