package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func passingTests(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "=== RUN   TestCase%04d\n--- PASS: TestCase%04d (0.00s)\n", i, i)
	}
	return out.String()
}

func (b *bench) before(command string) string {
	return b.event("before.json", `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s}`, quoted(command))
}

func (b *bench) after(command, output string) string {
	return b.event("after.json", `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":%s},`+
		`"tool_response":{"stdout":%s,"stderr":"","interrupted":false}`, quoted(command), quoted(output))
}

// wrapped returns the job of wrapping "program test". It first checks that a run is logged, because ds-compact passes
// an unknown command through, which would look fast.
func (b *bench) wrapped(program string) job {
	j := job{argv: b.tool("ds-compact", "--", program, "test")}
	state := filepath.Join(b.home, ".downshift")
	check(os.RemoveAll(state))
	b.once(j)
	must(os.Stat(state))
	return j
}

func (b *bench) compact() {
	hook := b.tool("ds-compact", "hook")
	b.write(".claude/settings.json", `{"permissions": {"allow": ["Bash"], "deny": ["Bash(git push *)"]}}`)
	b.startUp("ds-compact hook: another command", job{argv: hook, stdin: b.before("git status"), want: "{}"})
	testCommand := b.before("cd api && go test ./... 2>&1 | tail -20")
	b.startUp("ds-compact hook: wrapping", job{argv: hook, stdin: testCommand, want: "updatedInput"})
	testResult := b.after("go test -v", passingTests(100)+"PASS")
	b.startUp("ds-compact hook: filtering 5 KB, logged", job{argv: hook, stdin: testResult, want: "omitted"})

	// The empty program stands in for the command too.
	command := filepath.Join(b.home, "go")
	check(os.Symlink(b.empty, command))
	times := b.medians(1000, job{argv: []string{b.empty}}, b.wrapped(command))
	bare, wrapped := times[0], times[1]
	b.atMost("ds-compact: time added to a command", float64(wrapped-bare)/float64(bare), 3, "x", against(wrapped, bare))

	for _, c := range []struct {
		name, program, chunk string
		megabytes            int
	}{
		{"500 MB of passing tests", "go", passingTests(1000), 500},
		{"500 MB of unknown lines", "go", "    server_test.go:88: handled a request for /api/orders in 12ms\n", 500},
		{"500 MB through npm", "npm", "      ✓ adds an item to the cart (3 ms)\nlistening on port 3000\n", 500},
		{"500 MB through make", "make", "cc -O2 -c -o build/cart.o src/cart.c\nlinking is next\n", 500},
		{"one line of 100 MB", "go", "x", 100},
	} {
		const size = 10e6
		data := b.write("data", strings.Repeat(c.chunk, size/len(c.chunk)+1))
		program := b.write("fake/"+c.program, "#!/bin/sh\nexec cat"+strings.Repeat(" '"+data+"'", c.megabytes*1e6/size)+"\n")
		j := b.wrapped(program)
		b.atLeast("ds-compact: "+c.name, float64(c.megabytes)/b.medians(3, j)[0].Seconds(), 150, "MB/s")
		b.atMost("ds-compact: "+c.name, b.peakMB(j), 30, "MB", "")
	}
}
