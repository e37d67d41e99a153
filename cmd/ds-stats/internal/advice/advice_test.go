package advice

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

// conversation returns requests that each add 10,000 tokens, a pause apart, on a cache with a lifetime.
func conversation(requests int64, pause, lifetime time.Duration) *history.Agent {
	agent := &history.Agent{}
	for i := range requests {
		u := catalog.Usage{Model: "claude-opus-5-6", Requests: 1, CacheRead: i * 10_000, CacheWrite5m: 10_000}
		if pause > lifetime {
			u.CacheRead, u.CacheWrite5m = 0, (i+1)*10_000
		}
		if lifetime == time.Hour {
			u.CacheWrite5m, u.CacheWrite1h = 0, u.CacheWrite5m
		}
		agent.Requests = append(agent.Requests, history.Request{Usage: u, Time: time.Unix(0, 0).Add(time.Duration(i) * pause), Counts: true})
	}
	return agent
}

func replayed(agent *history.Agent) (*bill.Bill, *Settings) {
	prices := &replay.Prices{}
	b, settings := bill.New(prices, "", nil), NewSettings(prices)
	steps := carry.Steps(agent, prices)
	b.Add(&history.Session{Main: agent}, steps)
	b.Close(replay.Summary{})
	settings.Add(steps)
	return b, settings
}

func TestALifetimeIsAdvisedOnlyAgainstWhatRan(t *testing.T) {
	const short, long = 5 * time.Minute, time.Hour
	for _, c := range []struct {
		pause, ran time.Duration
		want       string
		usd        float64
	}{
		// Ten requests write 100,000 new tokens, and carry 450,000 old ones.
		{10 * time.Minute, short, "--cache-ttl 1h", 0.55*5 - 0.1*8 - 0.45*0.2},
		{time.Minute, long, "--cache-ttl 5m", 0.1 * (8 - 5)},
		{10 * time.Minute, long, "", 0},
		{time.Minute, short, "", 0},
	} {
		b, settings := replayed(conversation(10, c.pause, c.ran))
		plan := Rank(b, settings, nil, Configured{})
		if math.Abs(plan.SavingUSD-c.usd) > 1e-9 || c.want != "" && !strings.Contains(plan.Advice[0].Command, c.want) {
			t.Errorf("pauses of %v on %v: %+v", c.pause, c.ran, plan)
		}
	}
}

func TestAWindowPaysForItsSummaryAndANewCache(t *testing.T) {
	// The 17th request would pass 167,000 tokens.
	_, settings := replayed(conversation(20, time.Minute, 5*time.Minute))
	summary, newCache, threeShorterReads := 8000*20.0, 40_000*5.0, 3*130_000*0.2
	want := (threeShorterReads - summary - newCache) / 1e6
	if got := settings.saving(change{window: 200_000}); math.Abs(got-want) > 1e-9 || settings.compactions[200_000] != 1 {
		t.Errorf("it saves %v with %v, want %v with one compaction", got, settings.compactions, want)
	}
	if found := settings.candidates(1, change{}); len(found) != 0 {
		t.Errorf("a loss is advised: %+v", found)
	}
}

func TestTwoSettingsSaveWhatBothWouldTogether(t *testing.T) {
	b, settings := replayed(conversation(90, 10*time.Minute, 5*time.Minute))
	plan := Rank(b, settings, nil, Configured{})
	if len(plan.Advice) != 2 || plan.Advice[1].Name != "compaction window" {
		t.Fatalf("%+v", plan)
	}
	window := plan.Advice[1]
	if window.SavingUSD >= window.AloneUSD || window.Forecast.SavingUSD >= window.AloneUSD {
		t.Errorf("%+v, with the forecast %+v", window, window.Forecast)
	}
	if both := settings.saving(change{time.Hour, 200_000}); math.Abs(plan.SavingUSD-both) > 1e-9 || both > b.CostUSD {
		t.Errorf("the advice saves %v of %v, and both settings %v", plan.SavingUSD, b.CostUSD, both)
	}
}

func TestASettingThatTheUserHasIsNotAdvised(t *testing.T) {
	b, settings := replayed(conversation(90, 10*time.Minute, 5*time.Minute))
	both := settings.saving(change{time.Hour, 200_000})
	for has, want := range map[change]float64{
		{window: 150_000}:     both - settings.saving(change{window: 200_000}),
		{lifetime: time.Hour}: both - settings.saving(change{lifetime: time.Hour}),
		{time.Hour, 200_000}:  0,
		{window: 300_000}:     both,
	} {
		if plan := Rank(b, settings, nil, Configured{change: has}); math.Abs(plan.SavingUSD-want) > 1e-9 || len(plan.Advice) != 2 {
			t.Errorf("with %+v: got %+v, want a saving of %v", has, plan, want)
		}
	}
}

func TestALifetimeThatTheLatestSessionHadIsNotAdvised(t *testing.T) {
	b, settings := replayed(conversation(10, 10*time.Minute, 5*time.Minute))
	settings.Add(carry.Steps(conversation(12, 10*time.Minute, time.Hour), settings.prices))
	if plan := Rank(b, settings, nil, Configured{}); plan.SavingUSD != 0 || !strings.Contains(plan.Advice[0].WhyNot, "latest session") {
		t.Errorf("%+v", plan)
	}
	if plan := Rank(b, settings, nil, Configured{change: change{lifetime: 5 * time.Minute}}); plan.SavingUSD == 0 {
		t.Errorf("the settings have gone back to five minutes since: %+v", plan)
	}
}

func TestAForecastIsAgainstTheWindowThatIsSet(t *testing.T) {
	b, settings := replayed(conversation(90, time.Minute, 5*time.Minute))
	best := change{window: 200_000}
	for configured, against := range map[int64]int64{0: todaysWindow, 350_000: 300_000} {
		got := settings.windowAdvice(best, configured, b.CostUSD).Forecast
		if want := settings.saving(best) - settings.saving(change{window: against}); got == nil || got.SavingUSD != want {
			t.Errorf("with %d: got %+v, want %v", configured, got, want)
		}
	}
	if got := settings.windowAdvice(best, 1_000_000, b.CostUSD).Forecast; got != nil {
		t.Errorf("the client's own window does not apply, but the forecast is %+v", got)
	}
}

func TestToolsAreRankedByWhatTheyAdd(t *testing.T) {
	tool := func(i int, usd, control, overlap float64) Replay {
		return Replay{saver: savers[i], Figures: Figures{SavingUSD: usd}, ControlShare: control, OverlapUSD: overlap}
	}
	share := 0.05
	forecast := tool(0, 0, 0.1, 0)
	forecast.Forecast = &Figures{5, &share}
	for want, replays := range map[string][]Replay{
		"ds-route 9.00 true = 9.00":                         {tool(0, 10, 0.1, 0)},
		"ds-route 0.00 true = 0.00":                         {forecast},
		"ds-route -2.00 false = 0.00":                       {tool(0, -2, 0, 0)},
		"ds-route 40.00 true ds-stash 5.00 true = 45.00":    {tool(2, 10, 0, 0), tool(0, 40, 0, 0)},
		"ds-compact 12.00 true ds-stash 6.00 true = 18.00":  {tool(1, 12, 0, 0), tool(2, 10, 0, 4)},
		"ds-stash 10.00 true ds-compact 0.00 false = 10.00": {tool(1, 2, 0, 0), tool(2, 10, 0, 4)},
		"ds-compact 0.75 false ds-stash 0.25 false = 0.00":  {tool(1, 0.75, 0, 0), tool(2, 0.5, 0, 0.25)},
		"ds-compact 0.50 false = 0.00":                      {tool(1, 0.5, 0, 0)},
	} {
		plan := Rank(&bill.Bill{CostUSD: 100, InputUSD: 80}, NewSettings(nil), replays, Configured{})
		got := ""
		for _, a := range plan.Advice {
			got += fmt.Sprintf("%s %.2f %v ", a.Name, a.SavingUSD, a.Worthwhile)
		}
		got += fmt.Sprintf("= %.2f", plan.SavingUSD)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAToolThatHangsIsEnded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ds-route"), []byte("#!/bin/sh\nexec /bin/sleep 600\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if got := Start(nil).Wait(50 * time.Millisecond)[0].Failure; got == nil || got.Reason != "took too long" {
		t.Errorf("got %+v", got)
	}
}
