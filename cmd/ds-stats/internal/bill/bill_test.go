package bill

import (
	"math"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

func request(minute int, read, write, output int64) history.Request {
	return history.Request{
		Usage:  catalog.Usage{Model: "m", Requests: 1, CacheRead: read, CacheWrite5m: write, Output: output},
		Time:   time.Unix(int64(minute)*60, 0),
		Counts: true,
	}
}

// billOf prices a token at 1 to read, 20 to write and 50 as output.
func billOf(s *history.Session) *Bill {
	prices := &replay.Prices{Catalog: catalog.Catalog{"m": {Price: &catalog.Price{CacheRead: 1e6, CacheWrite5m: 20e6, Output: 50e6}}}}
	b := New(prices, "", nil)
	b.Add(s, carry.Steps(s.Main, prices))
	b.Close(replay.Summary{})
	return b
}

func TestEachTokenHasOneCause(t *testing.T) {
	advisor, unlisted := request(1, 0, 0, 2), request(1, 0, 0, 3)
	advisor.Advisor = true
	unlisted.Requests = 0
	b := billOf(&history.Session{
		Main: &history.Agent{
			Requests: []history.Request{
				request(0, 0, 10_000, 100),
				request(1, 10_000, 1100, 0),
				request(30, 0, 11_900, 0), // after a break
				request(31, 0, 11_900, 0),
			},
			Texts: []history.Text{
				{Kind: history.Prompt, Size: 400},
				{Kind: history.Attached, Size: 4000},
				{Kind: history.FileRead, Size: 1500, Next: 1},
				{Kind: history.CommandOutput, Size: 900, Next: 1},
				{Kind: history.OtherResult, Size: 600, Next: 1},
				{Kind: history.Attached, Size: 600, Next: 2},
				{Kind: history.FileRead, Size: 9000, Next: 4},
			},
			Extra: []history.Request{advisor, unlisted},
		},
		Children: []*history.Agent{{Requests: []history.Request{request(1, 7, 0, 0)}}},
	})
	want := map[Cause]float64{
		StandingPrompt: 9900 * 23, UserPrompts: 100 * 23,
		ModelOutput: 100 * (50 + 22), FilesRead: 500 * 22, CommandOutput: 300 * 22, OtherResults: 200 * 22,
		Attached: 300 * 21, UnlistedInput: 500 * 21,
		RewriteAfterBreak: 11_100 * 19, OtherRewrites: 11_900 * 19,
		AdvisorCalls: 100, UnlistedRequests: 150, Subagents: 7,
	}
	sum := 0.0
	for cause, usd := range b.Causes {
		sum += usd
		if math.Abs(usd-want[cause]) > 1e-6 {
			t.Errorf("%s cost %v, want %v", cause, usd, want[cause])
		}
	}
	if math.Abs(sum-b.CostUSD) > 1e-6 || b.CostUSD != b.Main.CostUSD+7 {
		t.Errorf("the causes cost %v, the main agent %v and all %v", sum, b.Main.CostUSD, b.CostUSD)
	}
}

func TestWhatATotalCoversIsNotMissing(t *testing.T) {
	compacted := request(10, 0, 1, 0)
	compacted.Compacted = true
	for _, c := range []struct {
		name   string
		totals []history.Total
		want   Missing
	}{
		{"no total", nil, Missing{Spawns: 1, Partial: 1, Compactions: 1}},
		{"a total at the end", []history.Total{{After: 2}}, Missing{}},
		{"a total before the compaction", []history.Total{{After: 1}}, Missing{Compactions: 1}},
		{"a total that starts anew", []history.Total{{Lineage: "a", After: 1}, {Lineage: "b", After: 2}}, Missing{Spawns: 1, Partial: 1}},
	} {
		b := billOf(&history.Session{
			Main:     &history.Agent{Requests: []history.Request{request(0, 0, 1, 0), compacted}},
			Children: []*history.Agent{{Call: "a", Partial: true, Requests: []history.Request{request(1, 0, 1, 0)}}, {Call: "b"}},
			Spawns: []history.Spawn{
				{Call: "a", Time: time.Unix(0, 0), Counts: true},
				{Call: "b", Time: time.Unix(0, 0), Counts: true},
				{Call: "a fork's copy"},
			},
			Totals: c.totals,
		})
		if b.Missing != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, b.Missing, c.want)
		}
	}
}
