package report

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/history/replay"
)

const (
	lookup  = `"prompt":"List the TODO comments in src"`
	read    = `"name":"Read","input":{"file_path":"/auth/project/auth/login.go"}`
	failing = `"name":"Bash","input":{"command":"false"}`
	// These two stand for a request without a call. The second has 300,000 cached tokens.
	answer  = "answer"
	tooLong = "too long"
)

func edit(file string) string {
	return `"name":"Edit","input":{"file_path":"/auth/project/` + file + `"}`
}

// replayOf replays one spawn under Opus. Its subagent makes a request for each call, and each reads 10,000 cached tokens
// and writes 100 of output.
func replayOf(t *testing.T, routeSettings, input, model string, calls ...string) Replay {
	t.Helper()
	const parent = `{"type":"assistant","sessionId":"s","cwd":"/auth/project","message":{"id":"p","model":"claude-opus-5-6",` +
		`"content":[{"type":"tool_use","id":"spawn","name":"Agent","input":{%s}}]}}`
	const request = `{"type":"assistant","message":{"id":"m%d","model":%q,` +
		`"usage":{"cache_read_input_tokens":%d,"output_tokens":100},"content":[%s]}}` + "\n"
	const result = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c%d","is_error":%t}]}}` + "\n"
	var child strings.Builder
	for i, call := range calls {
		switch call {
		case answer:
			fmt.Fprintf(&child, request, i, model, 10_000, "")
		case tooLong:
			fmt.Fprintf(&child, request, i, model, 300_000, "")
		default:
			fmt.Fprintf(&child, request, i, model, 10_000, fmt.Sprintf(`{"type":"tool_use","id":"c%d",%s}`, i, call))
			fmt.Fprintf(&child, result, i, call == failing)
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	t.Setenv("DOWNSHIFT_STATE_DIR", home)
	for name, text := range map[string]string{
		"config.json":                              "{" + routeSettings + "}",
		"projects/p/s.jsonl":                       fmt.Sprintf(parent, input),
		"projects/p/s/subagents/agent-a.jsonl":     child.String(),
		"projects/p/s/subagents/agent-a.meta.json": `{"toolUseId":"spawn"}`,
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	settings, err := route.Settings("")
	if err != nil {
		t.Fatal(err)
	}
	r, err := ReplayHistory(replay.Query{Prices: &replay.Prices{Catalog: settings.Catalog}}, settings, true)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAReplayChargesWhatAnEscalationCosts(t *testing.T) {
	// These are the prices of one request in millionths of a USD. A cold one writes its 10,000 tokens to the cache.
	const (
		haiku      = 10_000*0.01 + 100*0.5
		sonnet     = 10_000*0.1 + 100*10
		sonnetCold = 10_000*2.5 + 100*10
		opus       = 10_000*0.2 + 100*20
		opusCold   = 10_000*5 + 100*20
	)
	const (
		floor    = `"route":{"min_tier_by_path":{"lib/**":"opus"}}`
		off      = `"route":{"escalate":false}`
		ruled    = `"route":{"rules":[{"phrase":"failover","tier":"haiku"}]}`
		design   = `"prompt":"Design the failover architecture and implement it"`
		destroys = `"name":"Bash","input":{"command":"git reset --hard"}`
	)
	for name, c := range map[string]struct {
		settings, input, model string
		calls                  []string
		cause                  string
		cost                   float64
	}{
		"nothing unusual": {"", lookup, "opus", []string{read, failing, answer}, "", 3 * haiku},
		"a lookup edits":  {"", lookup, "opus", []string{read, edit("a.go"), answer}, "edit", 2*haiku + opusCold + opus},
		"turned off":      {off, lookup, "opus", []string{read, edit("a.go"), answer}, "", 3 * haiku},
		"a risky path":    {ruled, design, "opus", []string{edit("a.go"), edit("auth/a.go"), answer}, "path", 2*haiku + opusCold + opus},
		"a risky command": {"", lookup, "opus", []string{destroys, answer}, "command", haiku + opusCold + opus},
		"four failures":   {"", lookup, "opus", []string{failing, failing, failing, failing, answer}, "failures", 4*haiku + opusCold},
		"not in a row":    {"", lookup, "opus", []string{failing, failing, read, failing, failing, answer}, "", 6 * haiku},
		"a long run":      {"", lookup, "opus", append(slices.Repeat([]string{read}, 36), answer), "length", 35*haiku + opusCold + opus},
		"a late answer":   {"", lookup, "opus", append(slices.Repeat([]string{read}, 34), answer), "", 35 * haiku},
		"too long":        {"", lookup, "opus", []string{read, tooLong}, "api", haiku + 300_000*5 + 100*20},
		"a floor without a move": {
			floor, lookup + `,"model":"sonnet"`, "sonnet", []string{read, edit("lib/a.go"), answer}, "floor", 2*sonnet + opusCold + opus,
		},
		"back up, and then to a floor": {
			floor, lookup, "sonnet", []string{edit("a.go"), edit("lib/a.go"), answer}, "edit", haiku + sonnetCold + sonnet + opusCold + opus,
		},
	} {
		r := replayOf(t, c.settings, c.input, c.model, c.calls...)
		want := map[string]int{c.cause: 1}
		delete(want, "")
		if cost := 1e6 * (r.CostUSD - r.SavingUSD); !maps.Equal(r.Escalated, want) || math.Abs(cost-c.cost) > 0.01 {
			t.Errorf("%s: escalated %v at a cost of %.0f, want %v at %.0f", name, r.Escalated, cost, want, c.cost)
		}
	}
}

func TestAReplayTakesAnAgentWithoutAFileAsTheModDoes(t *testing.T) {
	const inherit = `"route":{"lower_inherit":true}`
	for _, c := range []struct{ settings, model, verdict string }{
		{"", "claude-opus-5-6", "R10 no agent file"},
		{inherit, "claude-opus-5-6", "to haiku"},
		{inherit, "claude-sonnet-5-6", "R10 no agent file"},
		{`"route":{"rules":[{"agent":"scout","tier":"haiku"}]}`, "claude-sonnet-5-6", "to haiku"},
		{`"route":{"lower_inherit":true,"rules":[{"agent":"scout","tier":"keep"}]}`, "claude-opus-5-6", "R11 your rule"},
	} {
		r := replayOf(t, c.settings, lookup+`,"subagent_type":"scout"`, c.model, answer)
		if got := r.Tasks[0].Verdict; got != c.verdict || r.Forecast.Moved != r.Moved {
			t.Errorf("%s on %s: %q, and %d move in the forecast; want %q in both", c.settings, c.model, got, r.Forecast.Moved, c.verdict)
		}
	}
}
