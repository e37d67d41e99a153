package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const stashNeedle = "lease=k7p2x9m4"

// serviceLog returns about size bytes of a log, with stashNeedle in the middle.
func serviceLog(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var out strings.Builder
	planted := false
	for i := 0; out.Len() < size; i++ {
		if !planted && out.Len() > size/2 {
			out.WriteString("2025-03-04T06:00:00Z ERROR [pool-2] pool reset after ERR_CONN-42 " + stashNeedle + "\n")
			planted = true
		}
		fmt.Fprintf(&out, "2025-03-04T%02d:%02d:%02dZ INFO  [http-%d] %s order ok request=%016x took=%dms\n",
			i/3600%24, i/60%60, i%60, random.IntN(9), []string{"load", "merge", "export"}[random.IntN(3)], random.Uint64(), random.IntN(90))
	}
	return out.String()
}

// overflowed returns the job of a Bash result that the client has moved to a file.
func (b *bench) overflowed(output string) job {
	path := b.write(".claude/projects/bench/session/tool-results/output.txt", output)
	return job{argv: b.tool("ds-stash", "hook"), want: "ds_", stdin: b.event("overflow.json",
		`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"kubectl logs api"},`+
			`"tool_response":{"stdout":%s,"stderr":"","interrupted":false,"persistedOutputPath":%s,"persistedOutputSize":%d}`,
		quoted(output[:30_000]), quoted(path), len(output))}
}

func (b *bench) stash() {
	hook := b.tool("ds-stash", "hook")
	b.startUp("ds-stash hook: a small result", job{argv: hook, stdin: b.after("kubectl logs api", serviceLog(1000)), want: "{}"})

	for _, c := range []struct {
		megabytes int
		limitMS   float64
	}{{2, 300}, {20, 1500}} {
		name := fmt.Sprintf("%d MB", c.megabytes)
		output := serviceLog(c.megabytes * 1e6)
		state := filepath.Join(b.home, ".downshift")
		check(os.RemoveAll(state))
		j := b.overflowed(output)

		first := b.command(j)
		first.Stdin = strings.NewReader(string(must(os.ReadFile(j.stdin))))
		handle := regexp.MustCompile(`ds_[0-9a-z]+`).FindString(string(must(first.Output())))
		search := job{argv: b.tool("ds-stash", "search", handle, "reset ERR_CONN-42"), want: stashNeedle}
		b.atMost("ds-stash search: "+name, ms(b.medians(5, search)[0]), c.limitMS, "ms", "")
		stored := sizeOfDir(filepath.Join(state, "stash"))
		b.atMost("ds-stash: store over input, "+name+", searched", float64(stored)/float64(len(output)), 2, "x", "")

		b.cost("ds-stash hook: "+name+" from Bash", j, c.limitMS, 150)
		inline := b.event("inline.json", `"hook_event_name":"PostToolUse","tool_name":"mcp__logs__tail","tool_input":{},`+
			`"tool_response":[{"type":"text","text":%s}]`, quoted(output))
		b.cost("ds-stash hook: "+name+" from an MCP tool", job{argv: hook, stdin: inline, want: "ds_"}, c.limitMS, 150)
	}
}

func sizeOfDir(dir string) (size int64) {
	check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			size += must(entry.Info()).Size()
		}
		return err
	}))
	return size
}
