import assert from "node:assert/strict"
import { test } from "node:test"
import { register } from "../../pkg/harness/claude/setup/plugin/session.js"
import { FakeClaude, printed } from "./fake-claude.js"

/**
 * @param {string} config The text of config.json.
 * @returns {Promise<FakeClaude>}
 */
async function started(config = "{}") {
  const claude = new FakeClaude(() => printed("{}"), register)
  Object.assign(claude.$, { command: { register: async () => ({}) }, fs: { read: async () => config } })
  await claude.fire("session.start", { cwd: "/project" })
  return claude
}

/**
 * @param {FakeClaude} claude
 * @param {string} args
 * @param {string} kind
 * @returns {Promise<unknown>}
 */
const run = (claude, args, kind = "composer") => claude.fire("command.run", { command: "downshift", args, origin: { kind } })

/**
 * @param {FakeClaude} claude
 * @param {string} tool
 * @param {unknown} content
 * @returns {Promise<unknown>}
 */
function result(claude, tool, content) {
  return claude.fire("session.append", { door: "tool-result", origin: { kind: "tool", tool }, message: { content: [{ content }] } })
}

/**
 * @param {number} lines
 * @returns {string}
 */
const footer = (lines) => `[ds-compact: ${lines} routine lines omitted; DOWNSHIFT_EXEC=0 shows them]`

test("off and on change only the tools that they name", async () => {
  const claude = await started()
  for (const [args, want] of [
    ["off guard", "session:guard"],
    ["OFF ds-route, cache", "session:route,guard,cache"],
    ["off stash nonsense", "session:route,guard,cache"],
    ["on guard", "session:route,cache"],
    ["on", undefined],
  ]) {
    await run(claude, String(args))
    assert.equal(claude.env.get("DOWNSHIFT_OFF"), want)
  }
})

for (const kind of ["plugin", "scheduled-trigger", "peer", "peer-send-message", "task-notification", "channel", "unclassified"]) {
  test(`a command from ${kind} turns nothing off`, async () => {
    const claude = await started()
    await run(claude, "off", kind)
    assert.equal(claude.env.get("DOWNSHIFT_OFF"), undefined)
    assert.match(claude.shown.join(), /only when you type it/)
  })
}

test("another session's pause is not taken over", async () => {
  const claude = await started()
  claude.env.set("DOWNSHIFT_OFF", "another:guard")
  await run(claude, "off route")
  assert.equal(claude.env.get("DOWNSHIFT_OFF"), "session:route")
})

test("a pause that the client refuses is not reported as made", async () => {
  const claude = await started()
  claude.envSet = "refuses"
  await run(claude, "off")
  assert.match(claude.shown.join(), /^Nothing has changed/)
})

test("only a large saving or a stashed result gets a line", async () => {
  const claude = await started()
  await result(claude, "Bash", `ok\n${footer(29)}`)
  await result(claude, "Bash", "kept\n".repeat(50) + footer(40))
  await result(claude, "Grep", footer(400))
  await result(claude, "Bash", `ok\n${footer(1200)}`)
  await result(claude, "mcp__a", [{ type: "text", text: "[ds-stash] Stored whole as ds_abc. Summary:" }])
  assert.deepEqual(claude.shown, [
    "shortened a command's output: 1,200 routine lines left out, 1 kept",
    "stashed a long mcp__a result as ds_abc; the model got a summary",
  ])
})

for (const [config, lines] of Object.entries({
  '{"notices": false, /* a comment */ "url": "http://a,}",}': 0,
  '{// "notices": false\n}': 1,
  '{"notices": nope': 1,
  '{"projects": {"/project": {"notices": false}}}': 0,
  '{"projects": {"/pro": {"notices": false}}}': 1,
  '{"notices": false, "projects": {"/project": {"notices": true}}}': 1,
})) {
  test(`${JSON.stringify(config)} gives ${lines} lines`, async () => {
    const claude = await started(config)
    await result(claude, "Bash", footer(400))
    assert.equal(claude.shown.length, lines)
  })
}
