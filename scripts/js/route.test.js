import assert from "node:assert/strict"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/route.js"
import { FAILURES, FakeClaude, fail, reply } from "./fake-claude.js"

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
  await claude.fire("classic.PreToolUse", { tool: "Agent", tool_use_id: "call" }, () => {
    claimed = claude.env.get("DOWNSHIFT_CLAIMED_ROUTE") === "call"
    return hooksSay
  })
  const { model } = await claude.fire("agent.spawn", { tool_use_id: "call", prompt: "Find it", subagentType: "Explore" })
  return { claimed, model }
}

test("a spawn is claimed and moved, and ds-route sees no key from the settings", async () => {
  const claude = new FakeClaude(movesToHaiku, register)
  claude.settings = { availableModels: ["haiku"], env: { ANTHROPIC_API_KEY: "made-up" } }
  assert.deepEqual(await spawn(claude), { claimed: true, model: "haiku" })
  assert.deepEqual(claude.sent[0]?.downshift_mod, { rules: [], settings: { availableModels: ["haiku"] } })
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
