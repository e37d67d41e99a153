import assert from "node:assert/strict"
import { once } from "node:events"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/cache.js"
import { FAILURES, FakeClaude, fail, printed } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */

const response = { answer: "private words", usage: { cache_read_input_tokens: 7 }, chunks: ["a", "b"] }

/** @type {import("./fake-claude.js").Binary} It asks for a wait after everything but a wait. */
const alwaysPings = (event) => {
  const next = event.cache_event === "due" ? { ping: { prompt: "ping", timeout_ms: 5 } } : { wait_ms: 10 }
  return printed(JSON.stringify({ ...(event.cache_event === "changed" ? {} : next), memory: { last: event.cache_event } }))
}

/**
 * @param {FakeClaude} claude
 * @returns {unknown[]}
 */
const kinds = (claude) => claude.sent.map((event) => event.cache_event)

/** @returns {Promise<FakeClaude>} A session in the pause after a request. */
async function paused() {
  const claude = new FakeClaude(alwaysPings, register)
  await claude.step({ model: "opus" }, () => response)
  return claude
}

test("a request passes unchanged, and ds-cache gets no text of it", async () => {
  const claude = new FakeClaude(alwaysPings, register)
  assert.deepEqual(await claude.step({ model: "opus" }, () => response), { chunks: ["a", "b"], response })
  assert.deepEqual(kinds(claude), ["request"])
  assert.match(JSON.stringify(claude.sent), /"fast":true,"thinking":false/)
  assert.doesNotMatch(JSON.stringify(claude.sent), /private/)
})

test("a ping is one token, is reported with the last memory, and is followed by the next wait", async () => {
  const claude = await paused()
  await claude.tick()
  assert.deepEqual(claude.completions, [{ from: {}, prompt: "ping", maxTokens: 1, timeoutMs: 5 }])
  assert.deepEqual(kinds(claude), ["request", "due", "pinged"])
  assert.deepEqual(claude.sent[2]?.memory, { last: "due" })
  assert.deepEqual(claude.sent[2]?.ping, { reason: "", usage: { cache_read_input_tokens: 7 }, cut: false, sent_at: 1 })
  assert.equal(claude.timers.size, 1)
})

test("a ping that the client refuses is reported", async () => {
  const claude = await paused()
  claude.completion = async () => fail("refused")
  await claude.tick()
  assert.deepEqual(claude.sent[2]?.ping, { reason: "refused", sent_at: 1 })
})

test("a subagent's request starts no process and keeps the timer", async () => {
  const claude = await paused()
  await claude.step({ agentId: "child" }, () => response)
  assert.deepEqual([claude.sent.length, claude.timers.size], [1, 1])
})

test("a request that starts while ds-cache decides cancels the ping", async () => {
  const claude = await paused()
  await Promise.all([claude.tick(), claude.step({ model: "opus" }, () => response)])
  assert.deepEqual([claude.completions.length, claude.timers.size], [0, 1])
})

test("a slow ping does not hold up the next request", async () => {
  const claude = await paused()
  claude.completion = () => new Promise(() => {})
  await claude.tick()
  await claude.step({ model: "opus" }, () => response)
  assert.deepEqual(kinds(claude), ["request", "due", "request"])
})

test("the end of a session cuts a slow ping short, and reports it", async () => {
  const claude = await paused()
  claude.completion = (signal) => once(signal, "abort").then(() => ({ reason: "aborted" }))
  await claude.tick()
  await Promise.all([claude.fire("session.end", {}), claude.tick()])
  assert.deepEqual(claude.sent[2]?.ping, { reason: "aborted", cut: true, sent_at: 1 })
})

test("a request does not wait for ds-cache", async () => {
  const claude = new FakeClaude(() => /** @type {never} */ (new Promise(() => {})), register)
  assert.deepEqual((await claude.step({}, () => response)).response, response)
})

/** @type {[string, (claude: FakeClaude) => Promise<unknown>][]} */
const changes = [
  ["/effort", (claude) => claude.fire("command.run", { command: "effort" })],
  ["the model picker", (claude) => claude.fire("config.set", { key: "model" })],
  ["a compaction", (claude) => claude.fire("session.compact", { trigger: "auto" })],
  ["/clear", (claude) => claude.fire("session.end", { reason: "clear" })],
  ["a failed request", (claude) => claude.step({}, () => ({ usage: null }))],
  ["a request that throws", (claude) => assert.rejects(claude.step({}, () => fail("gone")))],
]
for (const [name, change] of changes) {
  test(`no ping follows ${name}`, async () => {
    const claude = await paused()
    await change(claude)
    await claude.tick()
    assert.deepEqual([claude.completions.length, claude.timers.size], [0, 0])
  })
}

test("other commands, and a subagent's compaction, keep the timer", async () => {
  const claude = await paused()
  await claude.fire("command.run", { command: "cost" })
  await claude.fire("session.compact", { trigger: "auto", agentId: "child" })
  assert.deepEqual([claude.sent.length, claude.timers.size], [1, 1])
})

test("a notice is shown", async () => {
  const claude = new FakeClaude(() => printed('{"notice":"expired"}'), register)
  await claude.step({}, () => response)
  assert.deepEqual(claude.shown, ["expired"])
})

for (const [how, binary] of FAILURES) {
  test(`there is no ping, and requests go on, when ds-cache ${how}`, async () => {
    const claude = await paused()
    claude.binary = binary
    await claude.tick()
    assert.deepEqual((await claude.step({}, () => response)).response, response)
    assert.deepEqual([claude.completions.length, claude.timers.size], [0, 0])
  })
}
