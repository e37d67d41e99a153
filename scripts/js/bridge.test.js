import assert from "node:assert/strict"
import { randomUUID } from "node:crypto"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { beforeEach, test } from "node:test"
import { setImmediate } from "node:timers/promises"
import { FakeOpenCode, prints } from "./fake-opencode.js"

/** @typedef {import("./fake-opencode.js").Fields} Fields */

const SECRET = randomUUID()
const PLACEHOLDER = "[REDACTED-1]"
const WRITTEN = { command: `login ${PLACEHOLDER}`, timeout: 5 }
const RESTORED = { command: `login ${SECRET}`, timeout: 5 }
const RESTORES = prints({ output: { args: RESTORED } })

/** @type {[string, string][]} The ways in which a binary that is there gives no answer. */
const FAILURES = [
  ["crashes", "echo panic >&2; exit 2"],
  ["crashes after an empty reply", "echo {}; exit 2"],
  ["is killed", "kill -KILL $$"],
  ["cannot read the event", "echo {}; echo too big >&2"],
  ["prints nothing", ""],
  ["prints half a reply", "echo '{\"output\":'"],
  ["prints prose", "echo Segmentation fault"],
  ["prints null", "echo null"],
  ["prints a number", "echo 42"],
  ["prints a list", "echo []"],
]

beforeEach(() => {
  delete process.env.DOWNSHIFT_REDACT_ON_FAILURE
  process.env.DOWNSHIFT_STATE_DIR = "/nonexistent" // The developer's own config.json must not count.
})

/**
 * @param {string} role
 * @param {Fields} part
 * @returns {[string, Fields, Fields]}
 */
function history(role, part) {
  return ["experimental.chat.messages.transform", {}, { messages: [{ info: { role, sessionID: "session" }, parts: [part] }] }]
}

/** @type {[string, Fields, Fields][]} The hooks that carry text to the model, each with its input and output. */
const TEXTS = [
  ["chat.message", {}, { message: {}, parts: [{ type: "text", text: SECRET }] }],
  ["chat.message", {}, { message: {}, parts: [{ type: "subtask", prompt: SECRET, description: SECRET }] }],
  ["experimental.chat.system.transform", {}, { system: [SECRET] }],
  ["tool.execute.after", { tool: "bash", args: {} }, { output: SECRET, metadata: { output: SECRET } }],
  ["tool.execute.after", { tool: "mcp_get", args: {} }, { content: [{ type: "text", text: SECRET }], structuredContent: { SECRET } }],
  history("user", { type: "text", text: SECRET }),
  history("assistant", { type: "tool", state: { status: "error", input: {}, error: SECRET, metadata: { output: SECRET } } }),
  history("assistant", { type: "tool", state: { status: "completed", input: { command: SECRET }, output: SECRET } }),
]

/**
 * @param {FakeOpenCode} openCode
 * @returns {Promise<void>}
 */
async function assertWithholds(openCode) {
  for (const [name, input, output] of TEXTS) {
    const passedOn = JSON.stringify(await openCode.fire(name, input, structuredClone(output)))
    assert.ok(passedOn.includes("ds-redact withheld") && !passedOn.includes(SECRET), `${name}: ${passedOn}`)
  }
}

/**
 * @param {FakeOpenCode} openCode
 * @returns {Promise<void>}
 */
async function assertPasses(openCode) {
  for (const [name, input, output] of TEXTS) assert.deepEqual(await openCode.fire(name, input, structuredClone(output)), output)
}

/**
 * @param {FakeOpenCode} openCode
 * @param {Fields} [written]
 * @returns {Promise<Fields>} The arguments, as the tool and the history share them.
 */
async function beforeBash(openCode, written = WRITTEN) {
  const { args } = await openCode.fire("tool.execute.before", { tool: "bash" }, { args: { ...written } })
  return args
}

/**
 * @param {FakeOpenCode} openCode
 * @param {string} text
 * @returns {Promise<string | undefined>}
 */
async function systemPrompt(openCode, text) {
  const { system } = await openCode.fire("experimental.chat.system.transform", {}, { system: [text] })
  return system[0]
}

for (const [how, script] of FAILURES) {
  test(`text is withheld and placeholders are refused when ds-redact ${how}`, async (t) => {
    const openCode = await FakeOpenCode.start(t, { redact: script, compact: prints({}), stash: prints({}) })
    await assertWithholds(openCode)
    await assert.rejects(beforeBash(openCode), /did not answer/)
    assert.deepEqual(await beforeBash(openCode, { command: "ls" }), { command: "ls" })
    assert.equal(openCode.lastSent("compact"), undefined)
    assert.ok(!openCode.lastSent("stash")?.includes(SECRET))
  })

  test(`nothing changes when any other binary ${how}`, async (t) => {
    const openCode = await FakeOpenCode.start(t, { route: script, compact: script, stash: script })
    await assertPasses(openCode)
    assert.deepEqual(await beforeBash(openCode), WRITTEN)
  })

  test(`a call is stopped when ds-guard ${how}`, async (t) => {
    const openCode = await FakeOpenCode.start(t, { guard: script })
    await assertPasses(openCode)
    await assert.rejects(beforeBash(openCode), /ds-setup --without guard/)
  })
}

test("text is withheld when ds-redact hangs", { timeout: 20_000 }, async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: "exec sleep 30" })
  t.mock.timers.enable({ apis: ["setTimeout"] })
  const text = systemPrompt(openCode, SECRET)
  while (!openCode.lastSent("redact")) await setImmediate(undefined, { signal: t.signal })
  t.mock.timers.tick(30_000)
  assert.match(String(await text), /ds-redact withheld/)
})

test("text is withheld when ds-redact returns too few texts", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: prints({ output: { parts: [] } }) })
  assert.match(String(await systemPrompt(openCode, SECRET)), /ds-redact withheld/)
})

for (const value of ["pass", "PASS", " Pass\n"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} lets text pass, but no placeholder`, async (t) => {
    process.env.DOWNSHIFT_REDACT_ON_FAILURE = value
    const openCode = await FakeOpenCode.start(t, { redact: "exit 2" })
    await assertPasses(openCode)
    await assert.rejects(beforeBash(openCode), /did not answer/)
  })
}

for (const value of ["", "withhold", "passed", "1"]) {
  test(`DOWNSHIFT_REDACT_ON_FAILURE=${JSON.stringify(value)} withholds`, async (t) => {
    process.env.DOWNSHIFT_REDACT_ON_FAILURE = value
    await assertWithholds(await FakeOpenCode.start(t, { redact: "exit 2" }))
  })
}

test("config.json counts in any spelling, but not by ds-guard's setting", async (t) => {
  const state = mkdtempSync(join(tmpdir(), "state-"))
  t.after(() => rmSync(state, { recursive: true }))
  process.env.DOWNSHIFT_STATE_DIR = state
  writeFileSync(join(state, "config.json"), '{"redact": {}, "guard": {"onFailure": "pass"}}')
  await assertWithholds(await FakeOpenCode.start(t, { redact: "exit 2" }))
  writeFileSync(join(state, "config.json"), '{"Redact": {"on_failure": "PASS"}}')
  await assertPasses(await FakeOpenCode.start(t, { redact: "exit 2" }))
})

test("an answer is remembered, but not a failure or an answer with a fault", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: "exit 2" })
  assert.match(String(await systemPrompt(openCode, SECRET)), /ds-redact withheld/)
  openCode.install("redact", `${prints({ output: { parts: [{ text: "gone" }] } })}; echo no vault >&2`)
  assert.equal(await systemPrompt(openCode, SECRET), "gone")
  openCode.install("redact", prints({ output: { parts: [{ text: PLACEHOLDER }] } }))
  assert.equal(await systemPrompt(openCode, SECRET), PLACEHOLDER)
  openCode.install("redact", "exit 2")
  assert.equal(await systemPrompt(openCode, SECRET), PLACEHOLDER)
})

test("text is withheld and placeholders are refused when ds-redact is missing", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: undefined, compact: prints({}) })
  await assertWithholds(openCode)
  await assert.rejects(beforeBash(openCode), /did not answer/)
  assert.equal(openCode.lastSent("compact"), undefined)
})

test("other missing binaries are skipped, and the next in the chain is asked", async (t) => {
  const openCode = await FakeOpenCode.start(t, { compact: undefined, stash: undefined })
  await assertPasses(openCode)
  assert.deepEqual(await beforeBash(openCode), WRITTEN)
  openCode.install("stash", prints({ output: { output: "short" } }))
  assert.deepEqual(await openCode.fire("tool.execute.after", { tool: "bash", args: {} }, { output: "long" }), { output: "short" })
})

test("placeholders are refused when ds-redact has been removed since it ran", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: prints({ output: { parts: [{ text: PLACEHOLDER }] } }) })
  await systemPrompt(openCode, SECRET)
  openCode.install("redact", undefined)
  await assert.rejects(beforeBash(openCode), /did not answer/)
})

test("a denial refuses the call, and nothing is restored after ds-guard's", async (t) => {
  const openCode = await FakeOpenCode.start(t, { guard: prints({ deny: "destructive" }), redact: prints({ deny: "unknown" }) })
  await assert.rejects(beforeBash(openCode), /destructive/)
  assert.equal(openCode.lastSent("redact"), undefined)
  openCode.install("guard", prints({}))
  await assert.rejects(beforeBash(openCode), /unknown/)
})

test("a binary does not get a provider's key", async (t) => {
  process.env.SOME_PROVIDER_KEY = SECRET
  const openCode = await FakeOpenCode.start(t, { guard: "printf '{\"deny\":\"key=%s.\"}' \"$SOME_PROVIDER_KEY\"" })
  await assert.rejects(beforeBash(openCode), { message: "key=." })
})

test("the tool reads restored values, and every copy for the history has the written ones", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: RESTORES })
  const args = await beforeBash(openCode)
  for (let round = 0; round < 2; round++) {
    for (const copy of [args, { ...args }, structuredClone(args), Object.fromEntries(Object.entries(args))]) {
      assert.equal(JSON.stringify(copy), JSON.stringify(WRITTEN))
    }
    assert.equal(args.command, RESTORED.command)
  }

  openCode.install("redact", prints({}))
  const result = await openCode.fire("tool.execute.after", { tool: "bash", args }, { title: args.command, output: "ok" })
  assert.deepEqual(result, { title: WRITTEN.command, output: "ok" })
  assert.ok(!openCode.lastSent("redact")?.includes(SECRET))
  openCode.install("redact", RESTORES)
  assert.equal((await beforeBash(openCode)).command, RESTORED.command)
})

for (const key of ["downshift", "0"]) {
  test(`an argument named ${key} brings no restored value into the history`, async (t) => {
    const openCode = await FakeOpenCode.start(t, { redact: prints({ output: { args: { ...RESTORED, [key]: SECRET } } }) })
    const written = { ...WRITTEN, [key]: PLACEHOLDER }
    const args = await beforeBash(openCode, written)
    assert.deepEqual(JSON.parse(JSON.stringify(args)), written)
    assert.equal(args.command, RESTORED.command)
  })
}

test("once a tool has been given a copy of its arguments, the model is told and no more is restored", async (t) => {
  const openCode = await FakeOpenCode.start(t, { redact: RESTORES })
  const args = await beforeBash(openCode)
  assert.equal({ ...args }.command, WRITTEN.command)

  openCode.install("redact", prints({}))
  const { output } = await openCode.fire("tool.execute.after", { tool: "bash", args }, { output: "ok" })
  assert.match(output, /^ok\n\nds-redact cannot restore placeholders/)

  openCode.install("redact", RESTORES)
  await assert.rejects(beforeBash(openCode), /cannot restore placeholders/)
  assert.deepEqual(await beforeBash(openCode, { command: "ls" }), { command: "ls" })
})

const BIG = { providerID: "mock", modelID: "big", variant: "high" }
const SMALL = { providerID: "mock", modelID: "small" }
const WATCH = { model: "small", original: "big" }

/**
 * Starts a subagent that ds-route moves down.
 * @param {import("node:test").TestContext} t
 * @param {Fields} [watch]
 * @returns {Promise<FakeOpenCode>}
 */
async function startMovedChild(t, watch) {
  const openCode = await FakeOpenCode.start(t, { route: prints({ model: SMALL, watch }) })
  const first = { message: { agent: "explore", model: BIG }, parts: [{ type: "text", text: "Find it." }] }
  const { message } = await openCode.fire("chat.message", { sessionID: "child" }, first)
  assert.deepEqual(message.model, SMALL)
  return openCode
}

/**
 * @param {FakeOpenCode} openCode
 * @returns {Promise<unknown>}
 */
function childWrites(openCode) {
  return openCode.fire("tool.execute.before", { sessionID: "child", tool: "write" }, { args: { filePath: "a.go", content: SECRET } })
}

/**
 * @param {FakeOpenCode} openCode
 * @param {Fields} model
 * @returns {Promise<unknown>}
 */
function childRequests(openCode, model) {
  return openCode.fire("chat.params", { sessionID: "child", message: { agent: "explore", model } }, {})
}

test("a subagent goes up once, as its own agent, and no call of the old model runs after that", async (t) => {
  const openCode = await startMovedChild(t, WATCH)
  openCode.install("route", prints({ raise: "big", redo: true }))
  await Promise.all([assert.rejects(childWrites(openCode), /was not run/), assert.rejects(childWrites(openCode), /was not run/)])
  const added = openCode.added.map(({ noReply, agent, model, variant }) => ({ noReply, agent, model, variant }))
  assert.deepEqual(added, [{ noReply: true, agent: "explore", model: { providerID: "mock", modelID: "big" }, variant: "high" }])
  assert.ok(!openCode.lastSent("route")?.includes(SECRET))

  await childRequests(openCode, SMALL)
  await assert.rejects(childWrites(openCode), /was not run/)
  await childRequests(openCode, BIG)
  await childWrites(openCode)
  assert.equal(openCode.added.length, 1)
})

test("a subagent stays down while ds-route repeats its watch, and one without a watch is not reported", async (t) => {
  for (const watch of [WATCH, undefined]) {
    const openCode = await startMovedChild(t, watch)
    await childWrites(openCode)
    assert.deepEqual(openCode.added, [])
    assert.equal(JSON.parse(String(openCode.lastSent("route"))).hook, watch ? "step" : "chat.message")
  }
})

for (const [how, script] of [...FAILURES, ["runs out of time", prints({})], ["is missing", undefined]]) {
  test(`a moved subagent goes back when ds-route ${how}`, async (t) => {
    const openCode = await startMovedChild(t, WATCH)
    openCode.install("route", script)
    await assert.rejects(childWrites(openCode), /was not run/)
    assert.deepEqual(openCode.added.map(({ model }) => model), [{ providerID: "mock", modelID: "big" }])
  })
}

test("a subagent that the client will not send up stays watched", async (t) => {
  const openCode = await startMovedChild(t, WATCH)
  openCode.takesMessages = false
  openCode.install("route", prints({ raise: "big", redo: true }))
  await assert.rejects(childWrites(openCode), /was not run/)
  await childRequests(openCode, SMALL)
  await assert.rejects(childWrites(openCode), /was not run/)
  openCode.install("route", prints({ watch: WATCH }))
  await childWrites(openCode)
})

test("a request that the user interrupts is no failure", async (t) => {
  const openCode = await startMovedChild(t, WATCH)
  for (const [name, failed] of [["MessageAbortedError", false], ["APIError", true]]) {
    await openCode.fire("event", { event: { type: "session.error", properties: { sessionID: "child", error: { name } } } }, {})
    await childWrites(openCode)
    assert.equal(JSON.parse(String(openCode.lastSent("route"))).downshift.step.requestFailed, failed)
  }
})
