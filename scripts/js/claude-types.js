// Usage: node claude-types.js OUTPUT CLAUDE
//
// This program saves Claude Code's own declarations of the module "claude-code". No package has them. The client unpacks
// them into its temporary folder when its plugin-authoring skill is loaded, which happens before the first request.
// So the client is run with that skill, in a throwaway home, against an API on loopback that refuses every request.

import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { text } from "node:stream/consumers"

const [output, claude] = process.argv.slice(2)
if (!output || !claude) throw new Error("usage: node claude-types.js OUTPUT CLAUDE")

const home = await mkdtemp(join(tmpdir(), "claude-types-"))
const api = createServer((_, response) => response.writeHead(400).end("{}"))
try {
  await once(api.listen(0, "127.0.0.1"), "listening")
  const { port } = /** @type {import("node:net").AddressInfo} */ (api.address())
  const env = {
    HOME: home,
    TMPDIR: home,
    CLAUDE_CODE_TMPDIR: home,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
    ANTHROPIC_API_KEY: "made-up-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  }
  const args = ["-p", "/plugin-authoring"]
  const client = spawn(resolve(claude), args, { cwd: home, env, stdio: ["ignore", "pipe", "inherit"], timeout: 120_000 })
  const [printed] = await Promise.all([text(client.stdout), once(client, "close")])

  const files = await readdir(home, { recursive: true })
  const types = files.find((file) => basename(file) === "claude-code.d.ts")
  if (!types) throw new Error(`${claude} wrote no claude-code.d.ts. It printed: ${printed}`)
  await writeFile(output, await readFile(join(home, types)))
} finally {
  api.close()
  await rm(home, { recursive: true, force: true })
}
