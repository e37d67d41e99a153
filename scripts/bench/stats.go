package main

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/eventlog"
)

const million = 1_000_000

func (b *bench) stats() {
	b.statusLine()
	tenth := b.report30Days(million/10, (*history).mixed)
	whole := b.report30Days(million, (*history).mixed)
	times := b.medians(3, tenth, whole)
	b.reportCost("ds-stats, a million events", whole, times[1])
	b.atMost("ds-stats, ten times the events", float64(times[1])/float64(times[0]), 12, "x",
		fmt.Sprintf("%.0f ms against %.0f ms", ms(times[1]), ms(times[0])))

	decisions := b.report30Days(million, func(h *history) { h.decision() })
	b.reportCost("ds-stats, a million decisions", decisions, b.medians(3, decisions)[0])
	usages := b.report30Days(million, func(h *history) { h.usage(h.random.Uint64(), h.random.Uint64(), "claude-haiku-5-5") })
	b.reportCost("ds-stats, a million usage records", usages, b.medians(3, usages)[0])
}

// statusLine times the line with a year of log. Each month is full, and the session has 500 records in the last one.
func (b *bench) statusLine() {
	const months, eventsPerMonth, session = 12, 365_000 / 12, "the-session"
	dir := must(os.MkdirTemp(b.home, "state"))
	now := time.Now().UTC()
	random := rand.New(rand.NewPCG(1, 2))
	for ago := range months {
		month := now.AddDate(0, -ago, 1-now.Day())
		f := must(os.Create(filepath.Join(dir, month.Format("events-2006-01.jsonl"))))
		h := &history{out: bufio.NewWriter(f), random: random}
		for h.events < eventsPerMonth {
			id := fmt.Sprint(ago, "-", h.events/50)
			if ago == 0 && h.events >= eventsPerMonth-500 {
				id = session
			}
			h.header = fmt.Sprintf(`"time":%q,"harness":"claude-code","session":%q`, month.Format(time.RFC3339), eventlog.Hash(id))
			h.mixed()
		}
		check(h.out.Flush())
		check(f.Close())
	}
	input := filepath.Join(dir, "input.json")
	check(os.WriteFile(input, fmt.Appendf(nil, `{"session_id":%q}`, session), 0o600))
	j := job{argv: b.tool("ds-stats", "statusline"), stdin: input, env: []string{"DOWNSHIFT_STATE_DIR=" + dir}, want: " moved, est. "}
	b.atMost("ds-stats statusline, a year of log", ms(b.medians(51, j)[0]), 20, "ms", "")
}

func (b *bench) reportCost(name string, j job, took time.Duration) {
	b.atMost(name+": time", took.Seconds(), 3, "s", "")
	b.atMost(name+": memory", b.peakMB(j), 100, "MB", "")
}

// report30Days writes a log of at least so many events by calling step, and returns the job that reports on all of them.
func (b *bench) report30Days(events int, step func(*history)) job {
	dir := must(os.MkdirTemp(b.home, "state"))
	now := time.Now().UTC()
	f := must(os.Create(filepath.Join(dir, "events-"+now.Format("2006-01")+".jsonl")))
	h := &history{out: bufio.NewWriter(f), random: rand.New(rand.NewPCG(1, 2))}
	const eventsPerSession = 50
	nextSession := 0
	for h.events < events {
		if h.events >= nextSession {
			age := time.Duration(float64(28*24*time.Hour) * (1 - float64(h.events)/float64(events)))
			at := now.Add(-age).Format(time.RFC3339)
			h.header = fmt.Sprintf(`"time":%q,"harness":"claude-code","session":"%016x"`, at, h.random.Uint64())
			nextSession += eventsPerSession
		}
		step(h)
	}
	check(h.out.Flush())
	check(f.Close())
	return job{argv: b.tool("ds-stats", "--json"), env: []string{"DOWNSHIFT_STATE_DIR=" + dir}, want: fmt.Sprintf(`"records": %d,`, h.events)}
}

// A history writes records as the hooks do.
type history struct {
	out    *bufio.Writer
	random *rand.Rand
	header string
	events int
}

func (h *history) record(kind, format string, args ...any) {
	fmt.Fprintf(h.out, `{"v":1,"kind":%q,%s,%s}`+"\n", kind, h.header, fmt.Sprintf(format, args...))
	h.events++
}

// mixed writes a spawn, a test run and the end of a turn.
func (h *history) mixed() {
	spawn, model := h.decision()
	child := h.random.Uint64()
	h.record("launch", `"spawn":"%016x","child":"%016x","model":%q`, spawn, child, model)
	h.usage(spawn, child, model)
	h.record("compaction", `"call":"%016x","family":%q,"how":"filtered","before":%d,"after":%d`,
		h.random.Uint64(), [...]string{"gotest", "jest", "pytest"}[h.random.IntN(3)], h.around(9000), h.around(400))
	h.record("session", `"models":[%s]`, h.tokens("claude-opus-5-6"))
}

func (h *history) decision() (spawn uint64, model string) {
	outcome := `"rules":["R1","R2"],"verdict":"hold","from":"claude-opus-5-6"`
	model = "claude-opus-5-6"
	switch n := h.random.IntN(20); {
	case n == 0:
		outcome = `"verdict":"down","control":true,"from":"claude-opus-5-6","to":"haiku","effort":"low"`
	case n < 10:
		outcome = `"verdict":"down","from":"claude-opus-5-6","to":"haiku","effort":"low"`
		model = "claude-haiku-5-5"
	}
	spawn = h.random.Uint64()
	h.record("decision", `"spawn":"%016x","agent":"general-purpose","bridged":true,"class":"SIMPLE","confidence":91,%s`, spawn, outcome)
	return spawn, model
}

func (h *history) usage(spawn, child uint64, model string) {
	h.record("usage", `"spawn":"%016x","child":"%016x","models":[%s]`, spawn, child, h.tokens(model))
}

func (h *history) tokens(model string) string {
	return fmt.Sprintf(`{"model":%q,"requests":%d,"input":%d,"output":%d,"cache_read":%d,"cache_write_5m":%d}`,
		model, h.around(12), h.around(300), h.around(4000), h.around(250_000), h.around(30_000))
}

// around returns a random count. Like real sizes, the counts are log-normal.
func (h *history) around(median float64) int { return 1 + int(median*math.Exp(h.random.NormFloat64())) }
