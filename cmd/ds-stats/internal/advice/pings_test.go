package advice

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/pkg/history/cachesim"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
	"downshift/pkg/tools"
)

// pings returns a replay of ds-cache, with what pings save on the lifetime that ran, on five minutes and on an hour.
func pings(verdict, ttl string, asRan, onShort, onLong float64) Replay {
	cache := savers[slices.IndexFunc(savers, func(s saver) bool { return s.tool == tools.Cache })]
	figures := pingFigures{PingsAddUSD: map[string]float64{"5m": onShort, "1h": onLong}, Verdict: verdict, BestTTL: ttl}
	return Replay{saver: cache, Figures: Figures{SavingUSD: asRan}, pingFigures: figures}
}

func TestPingsAndTheLifetimeCountOnce(t *testing.T) {
	off := pings("pings", "5m", 20, 20, 1)
	off.Enabled = new(false)
	for _, c := range []struct {
		name string
		// short and long are what each lifetime saves alone, of a bill of $100.
		short, long float64
		replay      Replay
		setUp       bool
		want        string
	}{
		{"pings beat the setting", 0, 7, pings("pings", "5m", 14, 14, 2), false, "--with cache 14"},
		{"pings add to the setting", 0, 15, pings("pings", "1h", 10, 10, 5), false, "--cache-ttl 1h 15, --with cache 5"},
		{"the setting adds to pings", 0, 15, pings("pings", "1h", 16, 16, 4), false, "--with cache 16, --cache-ttl 1h 3"},
		{"pings add little", 0, 15, pings("setting", "1h", 16, 16, 2), false, "--cache-ttl 1h 15"},
		{"the better lifetime ran", -9, 0, pings("nothing", "1h", 2, 10, 2), false, ""},
		{"a lifetime pays only with pings", -9, 0, pings("pings", "5m", 0.5, 15, 0.5), false, "--with cache --cache-ttl 5m 6"},
		{"set up", 0, 15, pings("setting", "1h", 14, 14, 2), true, "--cache-ttl 1h 3"},
		{"set up but off", 0, 15, off, true, "--cache-ttl 1h 15"},
	} {
		settings := NewSettings(nil)
		settings.cost[change{lifetime: 5 * time.Minute}] = -c.short
		settings.cost[change{lifetime: time.Hour}] = -c.long
		for _, window := range windows[1:] {
			settings.cost[change{window: window}] = 1 // a loss
		}
		var configured Configured
		if c.setUp {
			configured.tools = []tools.Tool{tools.Cache}
		}
		var advised []string
		for _, a := range Rank(&bill.Bill{CostUSD: 100}, settings, []Replay{c.replay}, configured).Advice {
			if a.Worthwhile {
				advised = append(advised, fmt.Sprintf("%s %v", strings.TrimPrefix(a.Command, "ds-setup "), a.SavingUSD))
			} else if a.Name == "ds-cache" && a.WhyNot == "" {
				t.Errorf("%s: no reason is given against ds-cache", c.name)
			}
		}
		if got := strings.Join(advised, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAWindowLeavesPingsLessToSave(t *testing.T) {
	const short = 5 * time.Minute
	agent := conversation(90, 10*time.Minute, short)
	saved := func(steps []carry.Step) float64 {
		return costOf(steps) - cachesim.Run(steps, cachesim.Policy{Lifetime: short, Pings: 4}, true).CostUSD
	}
	_, settings := replayed(agent)
	ran := carry.Steps(agent, &replay.Prices{})
	r := pings("pings", "5m", saved(ran), saved(ran), 0)
	agent.Requests, _ = compactAt(ran, 200_000)
	want := saved(carry.Steps(agent, &replay.Prices{}))
	if got := settings.pingSaving(&r, change{window: 200_000}); math.Abs(got/want-1) > 0.02 || got > r.SavingUSD/2 {
		t.Errorf("got %v, want %v; without the window it is %v", got, want, r.SavingUSD)
	}
}
