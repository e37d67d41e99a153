import assert from "node:assert/strict"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/compact.js"
import { FAILURES, FakeClaude, fail, printed, reply } from "./fake-claude.js"

/** @typedef {import("./fake-claude.js").Fields} Fields */

const ORIGINAL = "go test ./..."
const WRAPPED = "ds-compact -- go test ./..."

const ALLOW = { decision: "allow" }
const NO_RULE = { decision: "ask" }
const ASK_RULE = { decision: "ask", rule: "Bash(*)" }
const DENY = { decision: "deny", rule: "Bash(*)" }
const VERDICTS = [ALLOW, NO_RULE, ASK_RULE, DENY]

/** @type {import("./fake-claude.js").Binary} */
const compact = () => reply({
  updatedInput: { command: WRAPPED }, prefix: "/script", order: "order", judgeAs: ORIGINAL, updatedToolOutput: "short",
})

const PREFIX = "CLAUDE_CODE_SHELL_PREFIX"

/**
 * Runs a call, which must reach the client unchanged.
 * @param {FakeClaude} claude
 * @param {string} [id]
 * @param {() => unknown} [meanwhile]
 * @returns {Promise<unknown>} The shell prefix that was set at its end.
 */
async function runBash(claude, id = "call", meanwhile = () => {}) {
  const call = { tool: "Bash", tool_use_id: id, command: ORIGINAL }
  const { prefix } = await claude.fire("tool.call", call, async (e) => {
    assert.deepEqual(e, call)
    await meanwhile()
    return { prefix: claude.env.get(PREFIX) }
  })
  return prefix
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

test("the prefix is set for the length of a call, and ds-compact sees no key from the settings", async () => {
  const claude = new FakeClaude(compact, register)
  claude.settings = { env: { ANTHROPIC_API_KEY: "made-up" } }
  assert.equal(await runBash(claude), "/script")
  assert.deepEqual([claude.env.get(PREFIX), claude.env.get("DOWNSHIFT_WRAP")], [undefined, undefined])
  assert.doesNotMatch(JSON.stringify(claude.sent), /made-up/)
})

test("the prefix stays until the last of several calls has ended, and goes when one throws", async () => {
  const claude = new FakeClaude(compact, register)
  assert.equal(await runBash(claude, "outer", () => runBash(claude, "inner")), "/script")
  await assert.rejects(runBash(claude, "call", () => fail("gone")))
  assert.equal(claude.env.get(PREFIX), undefined)
})

test("only a rule that is against the wrapper alone keeps a command unwrapped", async () => {
  for (const [original, wrapped, prefix] of /** @type {const} */ ([
    [NO_RULE, NO_RULE, "/script"], [ASK_RULE, ASK_RULE, "/script"], [ALLOW, DENY, undefined], [NO_RULE, ASK_RULE, undefined],
  ])) {
    const claude = new FakeClaude(compact, register)
    claude.check = ({ command }) => (command === ORIGINAL ? original : wrapped)
    assert.equal(await runBash(claude), prefix)
  }
})

test("nothing is wrapped when the client gives no verdict", async () => {
  const claude = new FakeClaude(compact, register)
  claude.check = () => fail("no verdict")
  assert.equal(await runBash(claude), undefined)
  assert.equal(await failedResult(claude), "short")
})

test("a user's own prefix stays", async () => {
  const claude = new FakeClaude(compact, register)
  claude.env.set(PREFIX, "/theirs")
  assert.deepEqual([await runBash(claude), claude.env.get(PREFIX)], ["/theirs", "/theirs"])
})

test("a failure is reported with the command that really ran", async () => {
  const claude = new FakeClaude(compact, register)
  await runBash(claude, "call", () => claude.fire("tool.check", { tool: "Bash", tool_use_id: "call", input: { command: "make" } }))
  await failedResult(claude)
  assert.match(JSON.stringify(claude.sent.at(-1)), /"command":"make".*"substituted":false/)
})

for (const [how, binary] of FAILURES) {
  test(`a call, its verdict and its result stay as they are when ds-compact ${how}`, async () => {
    const claude = new FakeClaude(binary, register)
    assert.equal(await runBash(claude), undefined)
    assert.equal(await checkTypedPrefix(claude, NO_RULE), NO_RULE)
    assert.equal(await failedResult(claude), "long")
  })
}

test("the command hook keeps a call when the mod cannot start ds-compact", async () => {
  const claude = new FakeClaude(compact, register)
  claude.version = () => fail("ENOENT")
  await runBash(claude)
  assert.equal(claude.env.size, 0)
})

for (const envSet of /** @type {const} */ (["refuses", "throws"])) {
  test(`the command hook keeps a call when env.set ${envSet}`, async () => {
    const claude = new FakeClaude(compact, register)
    claude.envSet = envSet
    assert.equal(await runBash(claude), undefined)
    assert.deepEqual(claude.sent, [])
  })
}

test("two copies of the mod make one decision", async () => {
  const claude = new FakeClaude(compact, register, register)
  assert.equal(await runBash(claude), "/script")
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

/**
 * @param {string[]} names
 * @param {number} size That of the settings file.
 * @returns {import("./fake-claude.js").Binary}
 */
function listing(names, size) {
  return () => printed(JSON.stringify({ names, config: "/config.json", mtimeMs: 0, size }))
}

test("ds-compact hears only of the lines that name one of its programs", async () => {
  for (const [command, events] of /** @type {const} */ ([
    ["echo good cargo", 0], ["./checkXsh", 0], ["go test", 2], ["cd a&&/usr/bin/go test", 2], ["'g'o test", 2],
    ["C:\\bin\\go.exe test", 2],
    ["./check.sh", 2], ["t++ all", 2],
  ])) {
    const claude = new FakeClaude(compact, register)
    claude.programs = listing(["go", "check.sh", "t++"], 0)
    await claude.fire("tool.call", { tool: "Bash", tool_use_id: "call", command })
    await failedResult(claude)
    assert.equal(claude.sent.length, events, command)
  }
})

test("the programs are asked for again only when the settings change", async () => {
  const claude = new FakeClaude(compact, register)
  claude.programs = listing(["make"], 0)
  assert.equal(await runBash(claude), undefined)
  claude.programs = listing(["make", "go"], 20)
  assert.equal(await runBash(claude), undefined)
  claude.stat = { mtimeMs: 0.5, size: 20 }
  assert.equal(await runBash(claude), "/script")
})

test("a failure is shortened when a user's hook has made a test of another command", async () => {
  const claude = new FakeClaude(compact, register)
  claude.programs = listing(["make"], 0)
  await runBash(claude, "call", () => claude.fire("tool.check", { tool: "Bash", tool_use_id: "call", input: { command: "make" } }))
  assert.equal(await failedResult(claude), "short")
})
