package main

import (
	"fmt"
	"slices"
	"time"
)

func (b *bench) guard() {
	hook := b.tool("ds-guard", "hook")
	routine := b.before("go build ./... && git status --short | head -20")
	b.startUp("ds-guard: a routine command", job{argv: hook, stdin: routine, want: "{}"})

	for i := range 10_000 {
		b.write(fmt.Sprintf("src/project/pkg%d/file%d.go", i%200, i), "package p\n")
	}
	b.write("src/project/.gitignore", "dist/\n")
	b.write("src/project/dist/app.js", "")
	time.Sleep(time.Second) // git reads the whole of any file that is as new as its index
	git := []string{"git", "-C", "src/project", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "All"}} {
		b.once(job{argv: slices.Concat(git, args)})
	}
	// These lines are only text for the hook, and none of them is run.
	for _, line := range []string{"rm -rf dist", "rm -rf pkg7", "git checkout -- ."} {
		j := job{argv: hook, stdin: b.before(line), want: "{}"}
		b.atMost("ds-guard: "+line+", among 10,000 files", ms(b.medians(31, j)[0]), 30, "ms", "")
	}
}
