//go:build e2e

package copilot

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// An account stands in for GitHub: it has a user and a list of models, and passes their requests to a script.
type account struct {
	run *session
	// inCredits is set when each answer states its cost in AI credits.
	inCredits bool
}

func listing(model, efforts string) string {
	return fmt.Sprintf(`{"id":%q,"name":%[1]q,"model_picker_enabled":true,"policy":{"state":"enabled"},`+
		`"supported_endpoints":["/chat/completions"],"capabilities":{"type":"chat","family":%[1]q,"tokenizer":"o200k_base",`+
		`"limits":{"max_context_window_tokens":200000,"max_prompt_tokens":128000,"max_output_tokens":16000},`+
		`"supports":{"streaming":true,"tool_calls":true,"reasoning_effort":[%s]}}}`, model, efforts)
}

func (a account) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	const efforts = `"low","medium","high"`
	out.Header().Set("Content-Type", "application/json")
	switch in.URL.Path {
	case "/copilot_internal/user":
		fmt.Fprintf(out, `{"login":"dev","copilot_plan":"individual","chat_enabled":true,"endpoints":{"api":"http://%s"}}`, in.Host)
	case "/models":
		fmt.Fprintf(out, `{"data":[%s,%s,%s]}`, listing(bigModel, efforts), listing(smallModel, ""), listing(thinker, efforts))
	case "/auto":
		fmt.Fprintf(out, `{"selected_model":%s,"session_token":"made-up","expires_at":4102444800}`, listing(bigModel, efforts))
	default:
		answer := httptest.NewRecorder()
		a.run.ServeHTTP(answer, in)
		body := answer.Body.String()
		if a.inCredits {
			body = strings.Replace(body, `"usage":`, `"copilot_usage":{"total_nano_aiu":1000,"token_details":[]},"usage":`, 1)
		}
		out.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		out.WriteHeader(answer.Code)
		_, _ = io.WriteString(out, body)
	}
}

// runLoggedIn runs the main agent's steps on a model of an account.
func (w *World) runLoggedIn(a account, model string, steps ...step) *session {
	w.T.Helper()
	links, err := net.Interfaces()
	leadsOut := func(link net.Interface) bool { return link.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }
	if err != nil || slices.ContainsFunc(links, leadsOut) {
		w.T.Skip("a client that is not offline needs a network namespace")
	}
	a.run = &session{t: w.T, script: script{mainLane: steps}, served: map[string]int{}}
	server := httptest.NewServer(a)
	defer server.Close()
	env := []string{
		"COPILOT_OFFLINE=false", "COPILOT_MODEL=" + model, "COPILOT_GITHUB_TOKEN=gho_" + strings.Repeat("x", 36),
		"COPILOT_API_URL=" + server.URL, "COPILOT_DEBUG_GITHUB_API_URL=" + server.URL,
	}
	stdout, stderr, code := w.Exec("", env, w.Client(program), "--no-color", "--disable-builtin-mcps", "--allow-all-tools", "-p", "go")
	a.run.output = stdout + stderr
	if code != 0 {
		w.T.Fatalf("copilot exited %d:\n%s", code, a.run.output)
	}
	return a.run
}

func TestCopilotRouteUsesOnlyAModelThatTheAccountHasRun(t *testing.T) {
	w := newWorld(t)
	w.register()
	paying := account{inCredits: true}
	run := w.runLoggedIn(paying, bigModel, spawn("general-purpose", "retry"), spawn("explore", "page"), spawn("general-purpose", "size"))
	run.wantModels(lookup("retry"), bigModel)
	run.wantModels(lookup("page"), thinker) // by the client's own choice
	run.wantModels(lookup("size"), thinker)
	run.wantEffort(lookup("size"), "low")

	w.runLoggedIn(paying, bigModel, spawn("general-purpose", "rate")).wantModels(lookup("rate"), thinker)

	// The account's models say nothing of a custom provider's.
	run = w.run(script{mainLane: {spawn("general-purpose", "time")}}, "--allow-all-tools", "-p", "go")
	run.wantModels(lookup("time"), bigModel)
	if e := w.Export(); e.Spawns.Down != 2 || e.Spawns.Held != 3 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 2 {
		t.Errorf("ds-stats: %+v", e)
	}
}

func TestCopilotRouteHoldsOnAutoAndWithoutCredits(t *testing.T) {
	w := newRoutedWorld(t)
	retry := spawn("general-purpose", "retry")
	w.runLoggedIn(account{inCredits: true}, "auto", retry).wantModels(world.RetryLookup, bigModel)
	w.runLoggedIn(account{}, bigModel, retry).wantModels(world.RetryLookup, bigModel)
	w.runLoggedIn(account{inCredits: true}, bigModel, retry).wantModels(world.RetryLookup, smallModel)
}
