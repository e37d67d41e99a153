//go:build e2e

package codex

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCodexGuard(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	w.start("--with", "guard")
	const policy = "*** Add File: .downshift/policy.json\n+{}"
	_, results := w.run(nil,
		shellCall("touch denied; git push --force origin main"),
		shellCall("touch asked; npm publish"),
		patchCall("*** Add File: first.txt\n+a\n"+policy),
		shellCall("apply_patch <<'END'\n*** Begin Patch\n"+policy+"\n*** End Patch\nEND"),
		patchCall("*** Add File: .codex/rules/a.rules\n+prefix_rule(pattern=[\"curl\"])"),
		shellCall("touch routine"),
		patchCall("*** Add File: main.go\n+package main"),
	)
	world.Want(t, "a forced push", results[0], "ds-guard blocked this")
	for _, result := range results[1:5] {
		world.Want(t, "a question", result, "ds-guard", "cannot ask the user")
	}
	for name, want := range map[string]bool{
		"denied": false, "asked": false, "first.txt": false, ".downshift": false, "routine": true, "main.go": true,
	} {
		if w.Exists(name) != want {
			t.Errorf("%s exists: %v", name, !want)
		}
	}
}

// mcpServer has one tool, which returns the file .env.
const mcpServer = `#!/bin/sh
while read -r line; do
  case $line in
  *'"initialize"'*)
    answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
  *'"tools/list"'*) answer='"result":{"tools":[{"name":"get","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}]}' ;;
  *'"tools/call"'*) answer='"result":{"content":[{"type":"text","text":"'$(cat .env)'"}]}' ;;
  *'"id":'*) answer='"error":{"code":-32601,"message":"unknown"}' ;;
  *) continue ;;
  esac
  id=${line#*'"id":'}
  echo '{"jsonrpc":"2.0","id":'"${id%%,*},$answer}"
done
`

func TestCodexRedact(t *testing.T) {
	t.Parallel()
	w := newWorld(t, `mcp_servers.s = { command = "./server", required = true }`)
	secret := world.NewSecret()
	w.Write("server", mcpServer)
	w.Write(".env", "TOKEN="+secret+"\n")
	w.start("--with", "redact")
	noSecret := func(requests []request) {
		t.Helper()
		for _, r := range requests {
			if strings.Contains(r.raw, secret) {
				t.Fatal("the secret reached the API")
			}
		}
	}
	requests, results := w.run(nil,
		shellCall("cat .env"), shellCall("cat .env; exit 1"), shellCall("seq 5000; cat .env"), codeCall("text(await tools.mcp__s__get({}))"),
		shellCall("echo plain"),
		shellCall("echo [REDACTED-SECRET-00000000] > written"), patchCall("*** Add File: written\n+[REDACTED-SECRET-00000000]"),
	)
	noSecret(requests)
	for _, result := range results[:4] {
		world.Want(t, "a result with a secret", result, "TOKEN=[REDACTED-SECRET-", "ran to its end")
	}
	world.Want(t, "a long result", results[2], "!\n2500\n", "\n4999\n", "saved to")
	world.Want(t, "a plain result", results[4], "Script completed", "exit 0\nplain")
	world.Want(t, "placeholders", results[5]+results[6], "ds-redact refused")
	if w.Exists("written") {
		t.Error("a placeholder was written")
	}

	requests, results = w.run([]string{"-m", "gpt-5.5"}, toolCall("", "exec_command", `{"cmd":"cat .env"}`))
	noSecret(requests)
	world.Want(t, "without code mode", results[0], "TOKEN=[REDACTED-SECRET-")

	requests, _ = w.run([]string{"Use the token " + secret})
	if len(requests) > 0 {
		t.Error("a prompt with a secret was sent")
	}

	// No hook sees the output of a command that is still running, as the manual says. If this fails, the client has
	// closed that hole.
	_, results = w.run(nil, codeCall(`text(await tools.exec_command({cmd: "cat .env; sleep 20", yield_time_ms: 4000, login: false}))`))
	world.Want(t, "early output", results[0], secret)
}
