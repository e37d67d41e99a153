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

	b.besideGitStatus("10,000", "find . -name '*.go' -delete", true)
	for i := 10_000; i < 200_000; i++ {
		b.write(fmt.Sprintf("src/project/pkg%d/s%d/f%d.go", i/200, i/20%10, i%20), "")
	}
	time.Sleep(time.Second)
	for _, args := range [][]string{{"add", "."}, {"commit", "-qm", "More"}} {
		b.once(job{argv: slices.Concat(git, args)})
	}
	b.besideGitStatus("200,000", "find . -name '*.go' -delete", true)
	b.besideGitStatus("200,000", "find . -name '*.orig' -delete", false)
	b.besideGitStatus("200,000", "rm pkg*/s3/f3.go", false)
}

// besideGitStatus reports the time for a line as a multiple of that of git status. It first edits one file, and checks
// that the line is stopped for that file if it takes it, and otherwise passes.
func (b *bench) besideGitStatus(files, line string, takesEdit bool) {
	b.write("src/project/pkg7/file7.go", "package p // edited among "+files+"\n")
	hook := job{argv: b.tool("ds-guard", "hook"), stdin: b.before(line), want: "{}"}
	if takesEdit {
		hook.want = "pkg7/file7.go"
	}
	times := b.medians(7, job{argv: []string{"git", "-C", "src/project", "status", "--porcelain"}}, hook)
	status, took := times[0], times[1]
	b.atMost("ds-guard: "+line+", "+files+" files", float64(took)/float64(status), 3, "x", against(took, status)+" for git status")
}
