package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// bill times "ds-stats bill" on copies of the corpus's sample of real sessions, beside ccusage.
func (b *bench) bill() {
	archive := filepath.Join(b.corpus, "sessions", "sample.tar.xz")
	if _, err := os.Stat(archive); err != nil {
		fmt.Printf("ds-stats bill: skipped, because there is no %s; name the corpus with CORPUS=DIR\n", archive)
		return
	}
	check(exec.Command("tar", "-xJf", archive, "-C", b.home).Run())
	sample, copies := filepath.Join(b.home, "projects"), filepath.Join(b.home, "copies", "projects")
	for n := range 10 {
		copySessions(sample, copies, fmt.Sprintf("c%dx", n))
	}

	billOf := func(args ...string) job {
		return job{argv: b.tool("ds-stats", append([]string{"bill", "--json"}, args...)...)}
	}
	one, ten, advised := billOf("--no-advice", sample), billOf("--no-advice", copies), billOf(copies)
	advised.want = "ds-route"
	if growth := b.billUSD(ten) / b.billUSD(one); math.Abs(growth-10) > 0.001 {
		log.Fatalf("ten copies of the sample cost %v times as much as one", growth)
	}
	peer := job{
		argv: []string{b.installCcusage(), "claude", "daily", "--offline", "--json"},
		env:  []string{"CLAUDE_CONFIG_DIR=" + filepath.Dir(copies)},
		want: `"cacheReadTokens"`,
	}

	times := b.medians(3, one, ten, advised, peer)
	ratio := func(name string, took, other, limit float64, unit string) {
		b.atMost(name, took/other, limit, "x", fmt.Sprintf("%.2f %s against %.2f %s", took, unit, other, unit))
	}
	ratio("ds-stats bill against ccusage: time", times[1].Seconds(), times[3].Seconds(), 1, "s")
	ratio("ds-stats bill against ccusage: memory", b.peakMB(ten), b.peakMB(peer), 1, "MB")
	ratio("ds-stats bill with advice against without", times[2].Seconds(), times[1].Seconds(), 3, "s")
	ratio("ds-stats bill, ten times the sessions", times[1].Seconds(), times[0].Seconds(), 12, "s")
}

func (b *bench) billUSD(j job) float64 {
	var bill struct {
		CostUSD float64 `json:"cost_usd"`
	}
	check(json.Unmarshal(must(b.command(j).Output()), &bill))
	return bill.CostUSD
}

// copySessions copies the transcripts with a mark in every id, so that no reader takes one copy for a fork of another.
func copySessions(from, to, mark string) {
	var pairs []string
	for _, start := range []string{`"msg_`, `"toolu_`, `"sessionId":"`, `"requestId":"`, `"agentId":"`, `"uuid":"`, `"parentUuid":"`} {
		pairs = append(pairs, start, start+mark)
	}
	fresh := strings.NewReplacer(pairs...)
	for _, path := range must(filepath.Glob(filepath.Join(from, "*", "*.jsonl"))) {
		project := filepath.Join(to, filepath.Base(filepath.Dir(path)))
		check(os.MkdirAll(project, 0o700))
		text := fresh.Replace(string(must(os.ReadFile(path))))
		check(os.WriteFile(filepath.Join(project, mark+filepath.Base(path)), []byte(text), 0o600))
	}
}

// installCcusage returns a copy of ccusage's native program. Its npm command would add the start of Node to its time.
func (b *bench) installCcusage() string {
	found := must(filepath.Glob(filepath.Join(b.ccusage, "node_modules", "@ccusage", "*", "bin", "ccusage")))
	if len(found) == 0 {
		log.Fatalf("npm has put no native ccusage into %s", b.ccusage)
	}
	return b.write("peer/ccusage", string(must(os.ReadFile(found[0]))))
}
