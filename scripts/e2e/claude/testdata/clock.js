// This mod gives all other mods the test's clock in place of the real one. See virtualClock in clock_test.go.

const CLOCK = "CLOCK_URL"
const LONGEST_FETCH_MS = 600_000

export const register = (on) => {
  let timers = 0

  on("clock.now", async ($) => {
    const response = await $.http.fetch(`${CLOCK}/now`)
    return { value: Number(response.text) }
  })

  // The client does not count the time of a fetch against a hook, and aborts the hook when its timer is cancelled.
  on("clock.after", async ($, e, next) => {
    const id = ++timers
    next.signal.addEventListener("abort", () => void $.http.fetch(`${CLOCK}/cancelled?id=${id}`))
    await $.http.fetch(`${CLOCK}/after?id=${id}&ms=${e.ms}`, { timeoutMs: LONGEST_FETCH_MS })
    return { value: undefined }
  })

  // The test hears of each reply of ds-cache before its mod does. The binary gets ample time, for a busy machine.
  on("process.run", async ($, e, next) => {
    if (!e.argv[0].endsWith("ds-cache")) return next(e)
    let result
    try {
      result = await next({ ...e, init: { ...e.init, timeoutMs: 60_000 } })
      return result
    } finally {
      const event = JSON.parse(e.init.stdin).cache_event
      await $.http.fetch(`${CLOCK}/replied?event=${event}`, { method: "POST", body: result?.value?.stdout ?? "" })
    }
  })
}
