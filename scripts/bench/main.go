// Command bench times whole processes beside an empty Go program in the same run, and exits 1 on a missed target.
// Run it with "make bench".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A bench holds what the measurements share.
type bench struct {
	bin, empty, home string
	corpus, ccusage  string
	clients          string
	missed           bool
}

// A suite has the measurements of one binary or command, whose name it has without "ds-".
type suite struct {
	name string
	run  func(*bench)
}

var suites = []suite{
	{"route", (*bench).route},
	{"compact", (*bench).compact},
	{"redact", (*bench).redact},
	{"guard", (*bench).guard},
	{"stash", (*bench).stash},
	{"stats", (*bench).stats},
	{"bill", (*bench).bill},
	{"call", (*bench).call},
}

// suitesWith returns the suites, and for each hook binary that has none, one that times its start-up.
func suitesWith(hooks []string) []suite {
	all := slices.Clone(suites)
	for _, hook := range hooks {
		name := strings.TrimPrefix(hook, "ds-")
		if slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			continue
		}
		all = append(all, suite{name, func(b *bench) {
			b.startUp(hook+": a routine command", job{argv: b.tool(hook, "hook"), stdin: b.before("git status"), want: "{}"})
		}})
	}
	return all
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == peakFlag {
		reportPeak(os.Args[2:])
		return
	}
	bin := flag.String("bin", "", "directory of the built binaries")
	empty := flag.String("empty", "", "the built empty program")
	hooks := flag.String("hooks", "", "the names of the hook binaries, with spaces between them")
	corpus := flag.String("corpus", "", "the folder that has sessions/sample.tar.xz")
	ccusage := flag.String("ccusage", "", "the folder in which npm has installed ccusage")
	clients := flag.String("clients", "", "the folder in which npm has installed the agent clients")
	only := flag.String("only", "", "run only the suites whose name has this text")
	flag.Parse()
	if *bin == "" {
		log.Fatal("run make bench, which builds the binaries first")
	}

	b := &bench{corpus: *corpus, ccusage: *ccusage, clients: *clients}
	for _, suite := range suitesWith(strings.Fields(*hooks)) {
		if strings.Contains(suite.name, *only) {
			b.home = must(os.MkdirTemp("", "bench"))
			b.install(*bin, *empty)
			suite.run(b)
			check(os.RemoveAll(b.home))
		}
	}
	if b.missed {
		log.Fatal("a target was missed")
	}
}

// install makes fresh copies of the programs. How a file came into the page cache changes its start-up time by as
// much as a fifth, so the empty program and the tools must get there in the same way.
func (b *bench) install(bin, empty string) {
	b.empty = b.write("bin/empty", string(must(os.ReadFile(empty))))
	b.bin = filepath.Dir(b.empty)
	for _, tool := range must(filepath.Glob(filepath.Join(bin, "ds-*"))) {
		b.write("bin/"+filepath.Base(tool), string(must(os.ReadFile(tool))))
	}
}

// atMost prints a figure beside its upper limit.
func (b *bench) atMost(name string, value, limit float64, unit, detail string) {
	b.report(name, value, unit, fmt.Sprintf("at most %g", limit), value <= limit, detail)
}

// atLeast prints a figure beside its lower limit.
func (b *bench) atLeast(name string, value, limit float64, unit string) {
	b.report(name, value, unit, fmt.Sprintf("at least %g", limit), value >= limit, "")
}

func (b *bench) report(name string, value float64, unit, target string, met bool, detail string) {
	verdict := "ok"
	if !met {
		verdict = "MISSED"
		b.missed = true
	}
	fmt.Printf("%-52s %8.2f %-5s %-13s %-6s %s\n", name, value, unit, target, verdict, detail)
}

func (b *bench) write(name, text string) string {
	path := filepath.Join(b.home, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o700))
	return path
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
