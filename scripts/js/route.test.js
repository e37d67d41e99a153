import assert from "node:assert/strict"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/route.js"
import { FAILURES, FakeClaude, fail, printed, reply } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */

/** @type {import("./fake-claude.js").Binary} */
const movesToHaiku = () => reply({ updatedInput: { model: "haiku", effort: "low" } })

/**
 * Sends an Agent call through its command hooks and spawns it.
 * @param {FakeClaude} claude
 * @param {Fields} [hooksSay]
 * @returns {Promise<{claimed: boolean, model: unknown}>}
 */
async function spawn(claude, hooksSay = {}) {
  let claimed = false
  const { model } = await claude.fire("tool.call", { tool: "Agent", tool_use_id: "call" }, async (call) => {
    const { deny } = await claude.fire("classic.PreToolUse", call, () => {
      claimed = claude.env.get("DOWNSHIFT_CLAIMED_ROUTE") === "call"
      return hooksSay
    })
    return deny ? { deny } : claude.fire("agent.spawn", { tool_use_id: "call", prompt: "Find it", subagentType: "Explore" }, started)
  })
  return { claimed, model }
}

/**
 * @param {Fields} e
 * @returns {Fields}
 */
const started = (e) => ({ model: e.model, agentId: "child" })

test("a spawn is claimed and moved, and ds-route sees no key from the settings", async () => {
  const claude = new FakeClaude(movesToHaiku, register)
  claude.settings = { availableModels: ["haiku"], env: { ANTHROPIC_API_KEY: "made-up" } }
  assert.deepEqual(await spawn(claude), { claimed: true, model: "haiku" })
  assert.deepEqual(claude.sent[0]?.downshift_mod, { rules: [], settings: { availableModels: ["haiku"] }, watches: true, failures: [] })
})

for (const [how, binary] of FAILURES) {
  test(`a spawn goes on unmoved when ds-route ${how}`, async () => {
    assert.deepEqual(await spawn(new FakeClaude(binary, register)), { claimed: true, model: undefined })
  })
}

test("the command hook keeps a spawn when the mod cannot start ds-route", async () => {
  const claude = new FakeClaude(movesToHaiku, register)
  claude.version = () => fail("ENOENT")
  assert.deepEqual(await spawn(claude), { claimed: false, model: undefined })
})

for (const envSet of /** @type {const} */ (["refuses", "throws"])) {
  test(`the command hook keeps a spawn when env.set ${envSet}`, async () => {
    const claude = new FakeClaude(movesToHaiku, register)
    claude.envSet = envSet
    assert.deepEqual(await spawn(claude), { claimed: false, model: undefined })
  })
}

test("a call that a hook denies gets no decision", async () => {
  const claude = new FakeClaude(movesToHaiku, register)
  await spawn(claude, { deny: "no" })
  assert.deepEqual(claude.sent, [])
})

test("two copies of the mod make one decision", async () => {
  const claude = new FakeClaude(movesToHaiku, register, register)
  assert.deepEqual(await spawn(claude), { claimed: true, model: "haiku" })
  assert.equal(claude.sent.length, 1)
})

const watch = { model: "haiku", original: "opus" }
const edit = { name: "Write", input: { file_path: "a.go", content: "private words" } }
const usage = { cache_read_input_tokens: 5, cache_creation_input_tokens: 2 }

/**
 * Starts a child that ds-route has moved and wants watched.
 * @param {import("./fake-claude.js").Binary} atStep
 * @returns {Promise<FakeClaude>}
 */
async function watched(atStep) {
  const moves = printed(JSON.stringify({ hookSpecificOutput: { updatedInput: { model: "haiku" } }, downshift_mod: { watch } }))
  const claude = new FakeClaude((event) => (event.hook_event_name === "turn.step" ? atStep(event) : moves), register)
  await spawn(claude)
  return claude
}

/**
 * Runs one request of the child. Each response streams the name of its model.
 * @param {FakeClaude} claude
 * @param {Fields} [onHaiku]
 * @returns {Promise<{asked: unknown[], shown: unknown[]}>}
 */
async function step(claude, onHaiku = {}) {
  /** @type {unknown[]} */
  const asked = []
  const { chunks } = await claude.step({ agentId: "child", model: "haiku", index: 0 }, ({ model }) => {
    asked.push(model)
    return { chunks: [model], usage, stopReason: "tool_use", toolUses: [edit], ...(model === "haiku" ? onHaiku : {}) }
  })
  return { asked, shown: chunks }
}

/**
 * @param {Fields} orders
 * @returns {import("./fake-claude.js").Binary}
 */
const ordering = (orders) => () => printed(JSON.stringify({ downshift_mod: orders }))

test("an ordinary step passes, and ds-route gets no content of a file", async () => {
  const claude = await watched(ordering({ watch }))
  assert.deepEqual(await step(claude), { asked: ["haiku"], shown: ["haiku"] })
  assert.match(JSON.stringify(claude.sent[1]), /"calls":\[\{"name":"Write","file_path":"a.go"\}\]/)
})

test("a dropped response is never passed on, and the child stays up unwatched", async () => {
  const claude = await watched(ordering({ model: "opus", redo: true }))
  assert.deepEqual(await step(claude), { asked: ["haiku", "opus"], shown: ["opus"] })
  assert.deepEqual(await step(claude), { asked: ["opus"], shown: ["opus"] })
  assert.equal(claude.sent.length, 2)
})

test("an escalation without a redo starts at the next request", async () => {
  const claude = await watched(ordering({ model: "opus" }))
  assert.deepEqual([(await step(claude)).asked, (await step(claude)).asked], [["haiku"], ["opus"]])
})

test("a binary that always wants a redo cannot make a loop", async () => {
  const claude = await watched(ordering({ model: "opus", redo: true, watch }))
  assert.equal((await step(claude)).asked.length, 4)
})

test("an interrupted request is not repeated", async () => {
  const claude = await watched(ordering({ model: "opus", redo: true }))
  claude.interrupt.abort()
  assert.deepEqual((await step(claude, { usage: null })).asked, ["haiku"])
})

test("failed calls in a row are reported before the next request", async () => {
  const claude = await watched(ordering({ watch }))
  for (const result of [{ isError: true }, {}, { isError: true }, { deny: "no" }]) {
    await claude.fire("tool.call", { tool: "Bash", agentId: "child" }, () => result)
  }
  await step(claude)
  assert.deepEqual(claude.sent[1]?.downshift_mod, { watch, requests: 0, failed_calls: 2, cached: 0 })
})

test("a failed request is named at later spawns", async () => {
  const claude = await watched(ordering({ model: "opus", redo: true }))
  await step(claude, { usage: null, stopReason: null })
  await spawn(claude)
  assert.deepEqual(Object(claude.sent.at(-1)?.downshift_mod).failures, ["haiku"])
})

for (const [how, binary] of [...FAILURES, /** @type {const} */ (["gives the reply to a fault", () => printed("{}")])]) {
  test(`a moved child goes back up when ds-route ${how}`, async () => {
    assert.deepEqual(await step(await watched(binary), { usage: null }), { asked: ["haiku", "opus"], shown: ["opus"] })
  })
}
