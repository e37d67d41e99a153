package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// sourceText returns at least the given number of bytes of Go's own source.
func sourceText(size int) string {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	var text strings.Builder
	for _, path := range must(filepath.Glob(filepath.Join(root, "src", "*", "*", "*.go"))) {
		if text.Len() < size {
			text.Write(must(os.ReadFile(path)))
		}
	}
	return text.String()
}

func (b *bench) redact() {
	source := sourceText(16e6)
	hook := job{argv: b.tool("ds-redact", "hook"), env: []string{"XDG_RUNTIME_DIR=" + b.home}}
	hook.stdin, hook.want = b.after("cat main.go", source[1000:3000]), "{}"
	b.startUp("ds-redact hook: 2 KB with nothing to hide", hook)
	hook.stdin, hook.want = b.after("cat .env", source[1000:2900]+"\nAPI_KEY=a1"+rand.Text()), "REDACTED"
	b.startUp("ds-redact hook: 2 KB with a secret, logged", hook)
	b.fullVault(hook.argv, source[1000:5000])

	filter := func(text string) job { return job{argv: b.tool("ds-redact", "filter"), stdin: b.write("input", text)} }
	b.atLeast("ds-redact filter: source text", float64(len(source))/1e6/b.medians(5, filter(source))[0].Seconds(), 50, "MB/s")
	// A run takes the secrets out of the overflow file, so the file is written again for the timed run.
	hook.stdin, hook.want = b.overflowed(source).stdin, "ds-redact hid"
	b.verify(hook)
	b.overflowed(source)
	b.atMost("ds-redact hook: 16 MB of source in an overflow file", ms(b.once(hook)), 1500, "ms", "")
	for _, unit := range []string{"aB3", "token=", "a@b.", "-----BEGIN ", "1.2.3.", "[REDACTED-"} {
		small := b.medians(5, filter(strings.Repeat(unit, 2e6/len(unit))))[0]
		large := b.medians(5, filter(strings.Repeat(unit, 20e6/len(unit))))[0]
		b.atMost("ds-redact filter: ten times as much of "+unit, float64(large)/float64(small), 13, "x", "")
	}
}

// fullVault compares the time for a clean text in a session that has met many secrets with that in a new session.
func (b *bench) fullVault(hook []string, clean string) {
	withVault := func(name string) job {
		return job{argv: hook, env: []string{"XDG_RUNTIME_DIR=" + filepath.Dir(b.write(name+"/.keep", ""))}, want: "{}"}
	}
	empty, full := withVault("empty"), withVault("full")
	const batch = 10_000
	for count := batch; count <= 10*batch; count += batch {
		var tokens strings.Builder
		for range batch {
			tokens.WriteString("gh" + "p_a1" + rand.Text() + rand.Text()[:8] + "\n")
		}
		b.verify(job{argv: hook, env: full.env, stdin: b.after("cat tokens", tokens.String()), want: "REDACTED"})
		if count == batch || count == 10*batch {
			empty.stdin = b.after("cat main.go", clean)
			full.stdin = empty.stdin
			times := b.medians(300, empty, full)
			name := fmt.Sprintf("ds-redact hook: 4 KB after %d secrets", count)
			b.atMost(name, float64(times[1])/float64(times[0]), 1.5, "x", against(times[1], times[0]))
		}
	}
}
