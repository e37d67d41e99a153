import assert from "node:assert/strict"
import { randomUUID } from "node:crypto"
import { test } from "node:test"
import { patch } from "../../pkg/harness/claude/setup/plugin/patch.js"
import { register as restoring } from "../../pkg/harness/claude/setup/plugin/redact-restore.js"
import { register as hiding } from "../../pkg/harness/claude/setup/plugin/redact.js"
import { FAILURES, FakeClaude, fail, printed, reply } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */
/** @typedef {import("./fake-claude.js").Binary} Binary */

const SECRET = randomUUID()
const PLACEHOLDER = "[REDACTED-1]"
const BASH = { tool: "Bash", tool_use_id: "call", command: `login ${PLACEHOLDER}` }
const WRITE = { tool: "Write", tool_use_id: "call", file_path: "/project/.env", content: PLACEHOLDER }
const EDIT = { tool: "Edit", tool_use_id: "call", file_path: "/project/.env", old_string: `A=${PLACEHOLDER}`, new_string: "A=" }

/**
 * Sends a call as far as its check.
 * @param {FakeClaude} claude
 * @param {Fields} call
 * @param {Fields} [verdict] That of the client's hooks and rules.
 * @returns {Promise<Fields>}
 */
function check(claude, call, verdict = { decision: "allow" }) {
  return claude.fire("tool.call", call, ({ tool, tool_use_id, ...input }) => {
    return claude.fire("tool.check", { tool, tool_use_id, input }, () => verdict)
  })
}

/** @type {[string, Binary][]} */
const REDACT_FAILURES = [...FAILURES, ["cannot read the event", () => ({ ...printed("{}"), stderr: "ds-redact: too big" })]]

/** @type {[string, Fields][]} The events that carry text to the model. */
const TEXTS = [
  ["prompt.submit", { text: SECRET, origin: { kind: "composer" } }],
  ["prompt.submit", { text: SECRET, origin: { kind: "task-notification" } }],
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
    const isTyped = name === "session.compact" || Object(event.origin).kind === "composer"
    assert.match(passedOn, isTyped ? /^{"(drop|skip)":"Nothing was sent/ : /ds-redact withheld/, name)
    assert.ok(!passedOn.includes(SECRET), `${name}: ${passedOn}`)
  }
}

/**
 * @param {FakeClaude} claude
 * @returns {Promise<void>}
 */
async function assertRefusesPlaceholders(claude) {
  /** @type {[string, Fields][]} */
  const calls = [["tool.call", EDIT], ["tool.run", BASH], ["tool.run", WRITE]]
  for (const [name, call] of calls) assert.match(String((await claude.fire(name, call)).deny), /did not answer/, name)
  assert.match(JSON.stringify(await check(claude, BASH)), /"deny".*did not answer/)
  assert.deepEqual(claude.called, [])
}

test("ds-redact's texts replace the raw ones", async () => {
  /** @type {Binary} */
  const redact = (event) => reply({ updatedToolOutput: JSON.parse(JSON.stringify(event.tool_response).replace(SECRET, PLACEHOLDER)) })
  const claude = new FakeClaude(redact, hiding, restoring)
  for (const [name, event] of TEXTS) {
    assert.equal(JSON.stringify(await claude.fire(name, event)), JSON.stringify(event).replace(SECRET, PLACEHOLDER))
  }
})

test("an empty reply changes nothing", async () => {
  const claude = new FakeClaude(() => printed("{}\n"), hiding, restoring)
  for (const [name, event] of TEXTS) assert.deepEqual(await claude.fire(name, event), event)
})

for (const [how, binary] of REDACT_FAILURES) {
  test(`text is withheld and placeholders are refused when ds-redact ${how}`, async () => {
    const claude = new FakeClaude(binary, hiding, restoring)
    await assertWithholds(claude)
    await assertRefusesPlaceholders(claude)
    const plain = { ...BASH, command: "ls" }
    assert.deepEqual(await check(claude, plain), { decision: "allow" })
    assert.equal(await claude.fire("tool.run", plain), plain)
  })
}

for (const value of ["pass", "PASS", " Pass\n"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} lets text pass, but no placeholder`, async () => {
    const claude = new FakeClaude(() => fail("ENOENT"), hiding, restoring)
    claude.env.set("DOWNSHIFT_REDACT_ON_FAILURE", value)
    for (const [name, event] of TEXTS) assert.deepEqual(await claude.fire(name, event), event)
    await assertRefusesPlaceholders(claude)
  })
}

for (const value of ["", "withhold", "passed", "1"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} withholds`, async () => {
    const claude = new FakeClaude(() => fail("ENOENT"), hiding, restoring)
    claude.env.set("DOWNSHIFT_REDACT_ON_FAILURE", value)
    await assertWithholds(claude)
  })
}

test("config.json counts in any spelling, but not by ds-guard's setting", async () => {
  const claude = new FakeClaude(() => fail("ENOENT"), hiding, restoring)
  let config = '{"redact": {}, "guard": {"onFailure": "pass"}}'
  Object.assign(claude.$, { fs: { read: async () => config } })
  await assertWithholds(claude)
  config = '{"Redact": {"on_failure": "PASS"}}'
  for (const [name, event] of TEXTS) assert.deepEqual(await claude.fire(name, event), event)
})

test("text is withheld when the setting cannot be read either", async () => {
  const claude = new FakeClaude(() => fail("ENOENT"), hiding, restoring)
  claude.$.env.get = async () => fail("cannot read")
  await assertWithholds(claude)
})

test("a message is withheld when the handler itself fails", async () => {
  const claude = new FakeClaude(() => fail("ENOENT"), hiding, restoring)
  claude.$.env.get = () => fail("the engine is gone")
  const passedOn = await claude.fire("session.append", { message: { role: "user", content: [{ type: "text", text: SECRET }] } })
  assert.match(JSON.stringify(passedOn), /"text":"<local-command-stdout>\[ds-redact withheld/)
})

test("a restored command goes only to the tool, and not to the checks or the history", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), hiding, restoring)
  claude.tool = (call) => {
    assert.equal(call.command, `login ${SECRET}\n${claude.env.get("DOWNSHIFT_REPEATED")}`)
    return { result: "ran", ref: 1 }
  }
  assert.deepEqual(await check(claude, BASH), { decision: "allow" })
  assert.deepEqual(await claude.fire("tool.run", BASH), { result: "ran" })
  assert.equal(claude.called.length, 1)
  assert.equal(claude.env.get("DOWNSHIFT_REPEATED"), undefined)
})

test("a restored command that fails or is denied is not reported as done", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), hiding, restoring)
  claude.tool = () => ({ isError: true, text: "exit 1" })
  assert.deepEqual(await claude.fire("tool.run", BASH), { deny: "exit 1" })
  claude.tool = () => ({ deny: "a hook said no" })
  assert.deepEqual(await claude.fire("tool.run", BASH), { deny: "a hook said no" })
})

test("a file that ds-redact has written is not written again, and its result keeps the placeholder", async () => {
  const claude = new FakeClaude(() => reply({ done: true }), hiding, restoring)
  const result = { type: "update", filePath: WRITE.file_path, content: PLACEHOLDER, structuredPatch: [], originalFile: null }
  assert.deepEqual(await claude.fire("tool.run", WRITE), { result })
})

test("the substitute for an edit is never applied", async () => {
  /** @type {Binary[]} */
  const atToolRun = [() => printed("{}"), () => fail("timed out")]
  for (const binary of atToolRun) {
    const claude = new FakeClaude(() => reply({ updatedInput: { old_string: "A=" } }), hiding, restoring)
    const outcome = await claude.fire("tool.call", EDIT, (substitute) => {
      claude.binary = binary
      return claude.fire("tool.run", substitute)
    })
    assert.match(String(outcome.deny), /did not answer/)
    assert.match(JSON.stringify(claude.sent.at(-1)), /"old_string":"A=\[REDACTED-1\]"/)
  }
})

test("ds-redact's refusal stands at every step", async () => {
  const claude = new FakeClaude(() => reply({ permissionDecision: "deny", permissionDecisionReason: "unknown" }), hiding, restoring)
  for (const name of ["tool.call", "tool.run"]) assert.deepEqual(await claude.fire(name, EDIT), { deny: "unknown" })
  assert.deepEqual(await check(claude, BASH), { decision: "deny", reason: "unknown" })
})

/** @type {Binary} */
const asks = () => reply({ permissionDecision: "ask", permissionDecisionReason: "send it?" })

for (const envSet of /** @type {const} */ (["works", "refuses"])) {
  test(`ds-redact's question overrides an allow, but not a denial, when env.set ${envSet}`, async () => {
    const claude = new FakeClaude(asks, restoring)
    claude.envSet = envSet
    assert.deepEqual(await check(claude, BASH), { decision: "ask", reason: "send it?" })
    assert.deepEqual(await check(claude, BASH, { decision: "deny" }), { decision: "deny" })
  })
}

test("a call with a placeholder is refused when env.set throws", async () => {
  const claude = new FakeClaude(() => reply({ updatedInput: { command: `login ${SECRET}` } }), hiding, restoring)
  claude.envSet = "throws"
  for (const name of ["tool.call", "tool.run"]) assert.match(String((await claude.fire(name, BASH)).deny), /did not answer/)
  assert.deepEqual(claude.called, [])
})

test("a call that another copy has claimed is still checked, and stays listed", async () => {
  const claude = new FakeClaude(asks, hiding, restoring)
  claude.env.set("DOWNSHIFT_CLAIMED_REDACT", "other call")
  assert.equal((await check(claude, BASH)).reason, "send it?")
  assert.equal(claude.env.get("DOWNSHIFT_CLAIMED_REDACT"), "other call")
})

test("without the restoring mod, a placeholder that the command hook has left is refused", async () => {
  /** @type {Binary} */
  const refuses = (event) => reply(Object(event.downshift_mod).cannot_restore ? { permissionDecision: "deny" } : {})
  for (const binary of [refuses, () => fail("ENOENT")]) assert.equal((await check(new FakeClaude(binary, hiding), WRITE)).decision, "deny")
  assert.equal((await check(new FakeClaude(refuses, hiding, restoring), WRITE)).decision, "allow")
})

test("ds-redact is asked about every spelling of a placeholder", async () => {
  const spellings = [
    "\\[REDACTED-SECRET-0a1b2c3d\\]", "REDACTED\\-SECRET\\-0a1b2c3d", "%5BREDACTED%2DEMAIL%2D0a1b2c3d%5D",
    "redacted-ip-0a1b2c3d", "REDACTED_SECRET_0a1b2c3d",
    "&#91;REDACTED&#45;SECRET&#45;0a1b2c3d&#93;", "REDACTED\\u002dSECRET\\u002d0a1b2c3d",
  ]
  for (const content of spellings) {
    assert.equal((await check(new FakeClaude(asks, hiding, restoring), { ...WRITE, content })).decision, "ask", content)
  }
})

test("a prompt that ds-redact withholds is refused", async () => {
  /** @type {Binary} */
  const withholds = () => reply({ updatedToolOutput: [{ type: "text", text: "[ds-redact withheld this text because of its key]" }] })
  const outcome = await new FakeClaude(withholds, hiding).fire("prompt.submit", { text: SECRET, origin: { kind: "composer" } })
  assert.match(String(outcome.drop), /Nothing was sent/)
})

test("the note is never a block of its own", async () => {
  const claude = new FakeClaude(() => reply({ additionalContext: "NOTE" }), hiding)
  const blocks = [{ type: "text", text: "a" }, { type: "tool_result", content: "a" }, { type: "tool_result", content: [] }]
  for (const block of blocks) {
    const { content } = Object((await claude.fire("session.append", { message: { role: "user", content: [block] } })).message)
    assert.equal(content.length, 1)
    assert.match(JSON.stringify(content), /NOTE/)
  }
  assert.deepEqual(await claude.fire("prompt.submit", { text: "a" }), { text: "a", context: ["NOTE"] })
})

test("a patch has a hunk for each change, with its lines of context", () => {
  const lines = [..."abcdefghijklmn"]
  assert.deepEqual(patch(lines.join("\n"), ["A", ...lines.slice(1), "o"].join("\n")), [
    { oldStart: 1, oldLines: 4, newStart: 1, newLines: 4, lines: ["-a", "+A", " b", " c", " d"] },
    { oldStart: 12, oldLines: 3, newStart: 12, newLines: 4, lines: [" l", " m", " n", "+o"] },
  ])
})

test("a patch turns the old text into the new", () => {
  /** @type {() => string[]} */
  const random = () => Array.from({ length: Math.random() * 20 }, () => String(Math.floor(Math.random() * 4)))
  for (let n = 0; n < 2000; n++) {
    const from = random()
    const to = random()
    const patched = [...from]
    for (const hunk of patch(from.join("\n"), to.join("\n")).toReversed()) {
      const kept = hunk.lines.filter((line) => !line.startsWith("-")).map((line) => line.slice(1))
      patched.splice(hunk.oldStart - 1, hunk.oldLines, ...kept)
    }
    assert.deepEqual(patched, to, `from ${from.join()}`)
  }
})
