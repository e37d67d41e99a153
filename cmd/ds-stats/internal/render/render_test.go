package render

import (
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/measure"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

func sample(t *testing.T) *export.Export {
	t.Helper()
	e, err := export.Merge([]string{"../../testdata/v1/export.json"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func rendered(t *testing.T, format string, e *export.Export) string {
	t.Helper()
	var out strings.Builder
	if err := Named(format)(&out, report.Of(e), false); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func withOddNames(e *export.Export) *export.Export {
	e.Escalations.ByCause = map[string]int64{}
	for _, name := range []string{
		"\x1b[2J\u202e\nx", `<script>alert("1")</script>`, "a|b`c\\", "[x](y) @z", `"} 1`, "", strings.Repeat("w", 500),
	} {
		e.Models.Subagents[name] = export.Model{Cost: 1000}
		e.Compaction.Agents[name] = export.Runs{Runs: 1, Before: 1e9}
		e.Spawns.HeldBy[name] = 1
		e.Escalations.ByCause[name] = 1
	}
	e.Cache = export.Cache{Pings: 2, MissedPings: 1, Pauses: 1, PingCost: 1}
	e.Tidy()
	for name := range e.Models.Subagents {
		e.Parts = append(e.Parts, export.Part{Name: name, SameAs: name, Export: &export.Export{To: e.From, Faults: 1, Cache: e.Cache}})
	}
	return e
}

func TestTypicalDataFitsOneScreen(t *testing.T) {
	e := sample(t)
	e.Faults, e.Lines.Damaged, e.Lines.Unknown, e.Compaction.People = 0, 0, 0, nil
	e.Redaction, e.Stash, e.Guard = export.Redaction{}, export.Stash{}, export.Guard{}
	e.TextSavings.Compaction = export.TextSaving{Priced: 20, NoUsage: 1, Saved: 0.95}
	if screen := rendered(t, "text", e); strings.Count(screen, "\n") > 24 {
		t.Errorf("too long:\n%s", screen)
	}
	for line := range strings.SplitSeq(rendered(t, "text", withOddNames(sample(t))), "\n") {
		if utf8.RuneCountInString(line) > screenWidth {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for format, markup := range map[string][]string{
		"text":       {},
		"markdown":   {"<script", "a|b", "](", "@z", "c\\"},
		"html":       {"<script", "ZgotmplZ", "://", "NaN"},
		"prometheus": {`""} 1`, `c\"`},
	} {
		out := rendered(t, format, withOddNames(sample(t)))
		for _, text := range append(markup, "\x1b", "\u202e", "\nx", strings.Repeat("w", 100)) {
			if strings.Contains(out, text) {
				t.Errorf("%s has %q", format, text)
			}
		}
	}
}

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil {
		t.Skip(err)
	}
	for _, e := range []*export.Export{export.New(), withOddNames(sample(t))} {
		cmd := exec.Command("promtool", "check", "metrics")
		cmd.Stdin = strings.NewReader(rendered(t, "prometheus", e))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}

func TestOnlyAMeasuredSavingIsAYes(t *testing.T) {
	for want, change := range map[string]func(*export.Export){
		"Worth having.":         func(*export.Export) {},
		"Not proven.":           func(e *export.Export) { e.Groups.Moved = e.Groups.Control },
		"Routing does not pay.": func(e *export.Export) { e.Groups.Moved, e.Groups.Control = e.Groups.Control, e.Groups.Moved },
		"Mixed.":                func(e *export.Export) { e.Estimate.Up.Cost = 100 },
		"Too early to measure.": func(e *export.Export) { e.Groups.Control = measure.Histogram{} },
		"Shorter results pay.":  func(e *export.Export) { e.Groups, e.Estimate = export.Groups{}, export.Estimate{} },
	} {
		e := sample(t)
		change(e)
		for _, format := range []string{"text", "markdown", "html"} {
			out := rendered(t, format, e)
			if !strings.Contains(out, want) || want == "Not proven." && strings.Contains(out, "saved per subagent") {
				t.Errorf("want %q in:\n%s", want, out)
			}
		}
	}
}

func TestTextInMoneyIsCalledAnEstimateInEveryFormat(t *testing.T) {
	e := sample(t)
	e.TextSavings.Compaction = export.TextSaving{Priced: 20, NoUsage: 1, Unpriced: 2, Saved: 0.95}
	e.TextSavings.Stash = export.TextSaving{Priced: 1, Saved: -0.25}
	e.SecondHand = 1
	words := []string{
		"estimated $0.95 saved", "estimated $0.25 lost", "1 session without logged usage and 2 unpriced", "second-hand", "4 bytes",
	}
	for format, wanted := range map[string][]string{
		"text": words, "markdown": words, "html": words,
		"prometheus": {`estimated_text_saving_usd{tool="ds-stash"} -0.25`, `state="unpriced"} 2`, "second_hand_prices 1"},
	} {
		out := strings.NewReplacer(`\$`, "$", "\n", " ").Replace(rendered(t, format, e))
		for _, want := range wanted {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestTheVerdictWeighsTheCache(t *testing.T) {
	for want, change := range map[string]func(*export.Export){
		"$0.38 less. ds-cache has lost a measured $1.00.":               func(*export.Export) {},
		"Mixed. Routing saves money, but ds-cache may lose as much.":    func(e *export.Export) { e.Cache.PingCost = 100 },
		"lost a measured $1.00. Routing has saved an estimated $19.18.": func(e *export.Export) { e.Groups.Control = nil },
	} {
		e := sample(t)
		e.Cache = export.Cache{Pings: 9, PingCost: 3, Avoided: 2}
		change(e)
		if v := verdictOf(report.Of(e)); !strings.Contains(v.Answer+" "+v.Reason, want) {
			t.Errorf("got %+v, want %q", v, want)
		}
	}
}

func TestALongPeriodSharesBarsAndKeepsItsTotal(t *testing.T) {
	e := sample(t)
	e.From, e.Daily["2020-01-01"] = "1990-01-01", export.Day{Spawns: 1}
	all := charts(report.Of(e))
	var total float64
	for _, v := range all[2].values {
		total += v
	}
	if len(all[2].values) > maxBars || int64(total) != e.Spawns.Total+1 {
		t.Errorf("got %+v", all[2])
	}
}

func TestUnits(t *testing.T) {
	for _, c := range [][2]string{
		{console.USD(1234567.891), "$1,234,567.89"}, {console.USD(-0.00031), "-$0.00031"},
		{console.USD(-1e-12), "$0.00"}, {console.USD(0.0999), "$0.10"},
		{size(999), "999 B"}, {size(999_960), "1.0 MB"}, {size(-1500), "-1.5 kB"},
		{words.Percent(0.999), "99%"}, {words.Percent(0.004), "0.4%"}, {words.Percent(-1.5), "-150%"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
