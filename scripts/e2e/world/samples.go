package world

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// Tasks for a subagent.
const (
	// Lookup is a task that ds-route moves to a small model.
	Lookup = "Find where the function parseConfig is defined and list the files that call it."
	// RetryLookup is another one.
	RetryLookup = "Find where the retry limit is defined and list the files that use it."
	// Design is a task that stays on a frontier model.
	Design = "Design the architecture of a multi-region failover system and weigh the trade-offs of each approach."
)

// Parts of a test run's output.
const (
	// PassLine starts the line of each test that passes.
	PassLine = "--- PASS: TestCase"
	// Failure ends a run that fails.
	Failure = "=== RUN   TestTotal\n    cart_test.go:41: total = 90, want 100\n--- FAIL: TestTotal (0.00s)\nFAIL"
	// Footer is in the line that ds-compact adds to a run that it shortened.
	Footer = "routine lines omitted"
)

// PassingTests returns what "go test -v" prints for so many tests that pass.
func PassingTests(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "=== RUN   TestCase%04d\n%s%04d (0.00s)\n", i, PassLine, i)
	}
	return out.String()
}

// FakeGo puts a stand-in for go on PATH. Its last argument picks its output, which is the file of that name in ~/output.
func (w *World) FakeGo() {
	w.Write("~/output/pass", PassingTests(60)+"PASS\n")
	w.Write("~/output/fail", PassingTests(60)+Failure+"\n")
	w.Write("~/output/long-pass", PassingTests(4000)+"PASS\n")
	w.Write("~/output/long-fail", PassingTests(4000)+Failure+"\n")
	w.Write("~/bin/go", `#!/bin/sh
for last; do :; done
echo "$last by $(ps -o comm= -p $PPID)" >>"$HOME/runs"
cat "$HOME/output/$last"
case $last in *fail) exit 1 ;; esac
`)
}

// TakeRuns returns and forgets the runs of FakeGo's stand-in. Each is a line with its last argument and its parent's name.
func (w *World) TakeRuns() string {
	runs := w.Read("~/runs")
	_ = os.Remove(w.Path("~/runs"))
	return runs
}

// The two lines of BigLog that are not routine.
const (
	PlantedError = "ERROR payment worker crashed: connection pool exhausted"
	Needle       = "order 77123 was shipped by the night courier"
)

// BigLog returns a log of about that many bytes. It has one error, and one ordinary line to search for.
func BigLog(size int) string {
	var log strings.Builder
	lines := size / 62
	for i := range lines {
		switch i {
		case lines / 2:
			fmt.Fprintln(&log, "2026-01-05T10:00:00Z", PlantedError)
		case lines / 3:
			fmt.Fprintln(&log, "2026-01-05T10:00:00Z INFO", Needle)
		default:
			fmt.Fprintf(&log, "2026-01-05T10:%02d:%02dZ INFO GET /api/items/%06d 200 in %02dms\n", i/60%60, i%60, i, i%90)
		}
	}
	return log.String()
}

// ServerLog returns 600 routine lines, which are enough for ds-stash to store, and then the last line.
func ServerLog(lastLine string) string {
	var log strings.Builder
	for i := range 600 {
		fmt.Fprintf(&log, "2026-01-01T00:00:00Z INFO served /items/%d in 3ms\n", i)
	}
	return log.String() + lastLine + "\n"
}

// FakeMCPServer puts the program "mcp" on PATH. Its tool "get" returns the JSON string in ~/mcp-result, and notes its
// input in ~/mcp-input.
func (w *World) FakeMCPServer() {
	w.Write("~/bin/mcp", `#!/bin/sh
while read -r line; do
	id=$(printf '%s' "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"demo","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"get","description":"Gets it","inputSchema":{"type":"object"}}]}' ;;
	*'"tools/call"'*)
		printf '%s\n' "$line" >>"$HOME/mcp-input"
		result="{\"content\":[{\"type\":\"text\",\"text\":$(cat "$HOME/mcp-result")}]}" ;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done
`)
}

// Placeholder matches what ds-redact puts in the place of a secret.
var Placeholder = regexp.MustCompile(`\[REDACTED-SECRET-[0-9a-f]+\]`)

const secretPrefix = "gh" + "p_"

// NewSecret makes a value in the shape of a GitHub token, with both letter cases and digits.
func NewSecret() string {
	text := []byte((rand.Text() + rand.Text())[:36])
	for i := range text {
		if i%3 == 0 {
			text[i] |= 0x20 // lower case
		} else if i%7 == 1 {
			text[i] = '0' + text[i]%10
		}
	}
	return secretPrefix + string(text)
}
