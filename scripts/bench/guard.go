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

	b.guardFind("10,000")
	for i := 10_000; i < 200_000; i++ {
		b.write(fmt.Sprintf("src/project/pkg%d/s%d/file%d.go", i/500, i/50%10, i), "")
	}
	time.Sleep(time.Second)
	for _, args := range [][]string{{"add", "."}, {"commit", "-qm", "More"}} {
		b.once(job{argv: slices.Concat(git, args)})
	}
	b.guardFind("200,000")
}

// guardFind reports the time for removals across the whole project, as a multiple of that of git status. One file has an
// edit, so the first line must be stopped for it.
func (b *bench) guardFind(files string) {
	b.write("src/project/pkg7/file7.go", "package edited\n")
	status := job{argv: []string{"git", "-C", "src/project", "status", "--porcelain"}}
	for _, c := range []struct{ line, want string }{
		{"find . -name '*.go' -delete", "pkg7/file7.go"},
		{"find . -name '*.orig' -delete", "{}"},
		{"rm pkg*/s3/file*3.go", "{}"},
	} {
		times := b.medians(7, status, job{argv: b.tool("ds-guard", "hook"), stdin: b.before(c.line), want: c.want})
		name := "ds-guard: " + c.line + ", among " + files
		b.atMost(name, float64(times[1])/float64(times[0]), 3, "x", against(times[1], times[0])+" for git status")
	}
}
