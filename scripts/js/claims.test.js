import assert from "node:assert/strict"
import { test } from "node:test"
import { Claims } from "../../pkg/harness/claude/setup/plugin/claims.js"
import { fail } from "./fake-claude.js"

/** @returns {import("../../pkg/harness/claude/setup/plugin/claims.js").Variable} */
function newVariable() {
  /** @type {string | undefined} */
  let value
  return {
    get: async () => value,
    set: async (ids) => {
      value = ids
      return {}
    },
  }
}

test("each call is listed for as long as its hooks run", async () => {
  const claims = new Claims()
  const variable = newVariable()
  const outer = await claims.during(variable, "ab", async () => {
    assert.deepEqual(await claims.during(variable, "a", variable.get), { result: "ab a", handler: "this mod" })
    return variable.get()
  })
  assert.deepEqual(outer, { result: "ab", handler: "this mod" })
  assert.equal(await variable.get(), undefined)
})

test("a claim ends when the hooks throw", async () => {
  const variable = newVariable()
  await assert.rejects(new Claims().during(variable, "a", async () => fail("aborted")), /aborted/)
  assert.equal(await variable.get(), undefined)
})

test("another copy's list is left as it is", async () => {
  const variable = newVariable()
  await variable.set("a b")
  assert.deepEqual(await new Claims().during(variable, "b", variable.get), { result: "a b", handler: "another copy" })
  assert.equal(await variable.get(), "a b")
})

test("a binary is tried until it has started once", async () => {
  const claims = new Claims()
  assert.equal(await claims.binaryStarts(async () => fail("ENOENT")), false)
  assert.equal(await claims.binaryStarts(async () => ({ exitCode: 1 })), false)
  assert.equal(await claims.binaryStarts(async () => ({ exitCode: 0 })), true)
  assert.equal(await claims.binaryStarts(async () => fail("tried again")), true)
})
