// This makes the patch that the client draws under an edit. A mod cannot import a library.

const CONTEXT_LINES = 3

/** @typedef {{oldStart: number, oldLines: number, newStart: number, newLines: number, lines: string[]}} Hunk */

/**
 * Returns the lines of both texts, each behind a mark: " " for one that stays, "-" or "+". Where the texts differ, it
 * goes on at the nearest line that both have. The result is always right, but may not be the shortest.
 * @param {string[]} from
 * @param {string[]} to
 * @returns {string[]}
 */
function markLines(from, to) {
  const marked = []
  let i = 0
  let j = 0
  while (i < from.length || j < to.length) {
    let removed = from.length - i
    let added = to.length - j
    for (let skipped = 0; i + skipped < from.length && skipped < removed + added; skipped++) {
      const found = to.indexOf(from[i + skipped] ?? "", j)
      if (found < 0 || skipped + found - j >= removed + added) continue
      removed = skipped
      added = found - j
    }
    for (; removed > 0; removed--) marked.push(`-${from[i++]}`)
    for (; added > 0; added--) marked.push(`+${to[j++]}`)
    if (i < from.length) marked.push(` ${from[i]}`)
    i++
    j++
  }
  return marked
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function linesOf(text) {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/)
}

/**
 * Returns the changes between two texts, each with the lines around it.
 * @param {string} before
 * @param {string} after
 * @returns {Hunk[]}
 */
export function patch(before, after) {
  const marked = markLines(linesOf(before), linesOf(after))
  const hunks = []
  /** @type {Hunk | undefined} */
  let hunk
  let oldStart = 1
  let newStart = 1
  for (const [n, line] of marked.entries()) {
    const inOld = Number(!line.startsWith("+"))
    const inNew = Number(!line.startsWith("-"))
    const around = marked.slice(Math.max(0, n - CONTEXT_LINES), n + CONTEXT_LINES + 1)
    if (around.every((other) => other.startsWith(" "))) {
      hunk = undefined
    } else {
      hunk ??= { oldStart, oldLines: 0, newStart, newLines: 0, lines: [] }
      if (hunk.lines.length === 0) hunks.push(hunk)
      hunk.lines.push(line)
      hunk.oldLines += inOld
      hunk.newLines += inNew
    }
    oldStart += inOld
    newStart += inNew
  }
  return hunks
}
