//go:build e2e

package opencode

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func (s *session) wantModel(lane, model, effort string) {
	s.t.Helper()
	for _, r := range s.lane(lane) {
		if r.Model != model || r.Effort != effort {
			s.t.Errorf("%q ran on %s with effort %q, want %s and %q", lane, r.Model, r.Effort, model, effort)
		}
	}
}

func TestOpenCodeRoutes(t *testing.T) {
	const (
		pinned  = "List the files in docs."
		risky   = "Change how refunds are charged in the payments service."
		command = "List the files in src."
	)
	w := newWorld(t, `"agent": {"pinned": {"mode": "subagent", "description": "Finds", "model": "mock/`+bigModel+`"}},
		"command": {"look": {"template": "`+command+`", "agent": "explore", "model": "mock/`+bigModel+`"}},`)
	w.spy("ds-route", "ds-compact")
	w.register("")
	w.register("--scope project")
	s := w.run(script{
		mainLane:     {task("explore", world.Lookup), task("pinned", pinned), task("general", risky)},
		world.Lookup: {{"read", arguments{Path: w.Project}}},
	}, "--variant", "high", "Go")
	s.wantModel(mainLane, bigModel, "high")
	s.wantModel(world.Lookup, smallModel, "low")
	s.wantModel(pinned, bigModel, "")
	s.wantModel(risky, bigModel, "high")
	if want := 4 + 2 + 1 + 1 + 1; len(s.requests) != want { // the agents' own, and the title
		t.Errorf("%d requests, want %d", len(s.requests), want)
	}
	// Though both scopes are set up, each child starts three processes: for its decision, its launch and its usage.
	// One more is for the moved child's call, and one for the session's end. Files also lists the directory and its .keep.
	if spied := w.Files("~/spied"); len(spied)-2 != 3*3+2 || strings.Contains(fmt.Sprint(spied), "ds-compact.") {
		t.Errorf("%d processes were started", len(spied)-2)
	}

	// In a new process, a resumed task stays where it was sent.
	resume := task("explore", risky)
	resume.args.Task = regexp.MustCompile(`ses_\w+`).FindString(s.result(mainLane, 0))
	w.run(script{mainLane: {resume}}, "--continue", "--variant", "high", "Go on").wantModel(world.Lookup, smallModel, "low")

	e := w.Export()
	if e.Spawns.Total != 3 || e.Spawns.Down != 1 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 1 {
		t.Errorf("%+v", e)
	}
	// Each reply has 600 new, 400 cached and 200 output tokens, of which 50 are reasoning.
	small, big := (600*0.1+400*0.01+200*0.5)/1e6, (600*4+400*0.2+200*20)/1e6
	for i, c := range [][2]float64{
		{e.Models.Subagents[smallModel].Cost, 3 * small}, {e.Models.Subagents[bigModel].Cost, 2 * big}, {e.Models.Main[bigModel].Cost, 6 * big},
	} {
		if math.Abs(c[0]-c[1]) > 1e-6 {
			t.Errorf("cost %d is %v, want %v", i, c[0], c[1])
		}
	}

	w.run(nil, "--command", "look").wantModel(command, bigModel, "")
	var held []string
	for _, d := range w.Decisions() {
		held = append(held, d.Verdict+strings.Join(d.Rules, ""))
	}
	if !regexp.MustCompile(`^down holdR3 hold\S*R5 holdR3$`).MatchString(strings.Join(held, " ")) {
		t.Errorf("decisions: %q", held)
	}
	w.wantNoKey()
}

func (w *World) wantNoKey() {
	w.T.Helper()
	for path, text := range w.Files("~/spied") {
		if strings.Contains(text, providerKey) {
			w.T.Errorf("a provider's key reached %s", path)
		}
	}
}

// linger ends a command with much output. The client stops reading when a command exits, and so can lose the
// end of such an output before any hook sees it.
const linger = "; sleep 2"

func TestOpenCodeCompactsAndStashes(t *testing.T) {
	w := newWorld(t, `"mcp": {"demo": {"type": "local", "command": ["mcp"]}},
		"agent": {"careful": {"mode": "subagent", "description": "Asks", "permission": {"bash": {"*ds-stash*": "ask"}}}},`)
	w.FakeGo()
	w.FakeMCPServer()
	w.Write("~/mcp-result", world.JSON(world.BigLog(30_000)))
	w.Write("app.log", world.BigLog(30_000))
	w.Write("huge.log", world.BigLog(300_000))
	w.Setenv("OPENCODE_CONFIG_DIR=" + w.Path("~/more settings"))
	w.SetUp("--harness", "opencode", "--with", "stash")
	const routine = "/api/items/000100 "
	stash := "'" + w.Built("ds-stash") + "'"
	s := w.run(script{mainLane: {
		bash("go test -v pass"), bash("go test -v fail"), bash("go test -v long-fail" + linger),
		bash("cat huge.log" + linger + "; exit 3"),
		bash(stash + " get $(" + stash + " list | grep -o 'ds_[0-9a-z]*' | head -1) --lines 101-101"),
		{"read", arguments{Path: w.Path("app.log")}},
		{"demo_get", arguments{}},
		{"bash", arguments{Command: "cat app.log; sleep 60", Timeout: 2000}},
		task("careful", "Read the log."),
	}, "Read the log.": {bash("cat app.log")}}, "Go")
	s.want(0, world.Footer, "!TestCase0030")
	s.want(1, world.Footer, "want 100", "!TestCase0030")
	s.want(2, world.Footer, "want 100", "!TestCase3999", "!Full output saved")
	s.want(3, "ds_", world.PlantedError, "!Full output saved")
	s.want(4, routine) // from the start of the overflow file
	s.want(5, "ds_", world.PlantedError, "End of file", "!"+routine)
	s.want(6, "ds_", world.PlantedError, "!"+routine)
	s.want(7, "ds_", "exceeding timeout")
	if result := s.result("Read the log.", 0); !strings.Contains(result, routine) {
		t.Errorf("an agent that must ask before ds-stash got:\n%.500s", result)
	}
	if runs := w.TakeRuns(); strings.Contains(runs, "ds-compact") || strings.Count(runs, "\n") != 3 {
		t.Errorf("runs: %s", runs)
	}
	const guidance = "Big tool results are replaced"
	again := w.run(nil, "--continue", "Go on")
	for _, r := range append(s.lane(mainLane), again.lane(mainLane)...) {
		if n := strings.Count(r.body, guidance); n != 1 {
			t.Fatalf("a request has the guidance %d times", n)
		}
	}
}

func TestOpenCodeGuards(t *testing.T) {
	w := newWorld(t, "")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
	w.Write("~/bin/npm", "#!/bin/sh\necho published")
	w.Write("work/notes.txt", "unsaved")
	w.Write("opencode.json", `{"permission": {"webfetch": "deny"}}`)
	w.Sh("git init -q")
	w.SetUp("--harness", "opencode") // the user's plugin serves the project's tools too
	w.Install("~/bin", "ds-guard")   // a project's files find a binary only on PATH
	w.SetUp("--harness", "opencode", "--with", "guard", "--scope", "project")
	s := w.run(script{mainLane: {
		bash("git push --force origin main"), bash("npm publish"),
		{"bash", arguments{Command: "rm -r ../work", Workdir: "work"}},
		{"edit", arguments{Path: "opencode.json", Old: "deny", New: "allow"}},
		{"write", arguments{Path: ".opencode/plugins/x.js", Content: "1"}},
		{"write", arguments{Path: "main.go", Content: "package main\n"}},
	}}, "Go")
	s.want(0, "ds-guard blocked")
	s.want(1, "ds-guard", "cannot ask", "!published")
	for n := 2; n <= 4; n++ {
		s.want(n, "ds-guard")
	}
	s.want(5, "Wrote file")
	patch := func(body string) step {
		return step{"apply_patch", arguments{Patch: "*** Begin Patch\n" + body + "*** End Patch"}}
	}
	s = w.run(script{mainLane: {
		patch("*** Delete File: opencode.json\n"), patch("*** Add File: a.txt\n+a\n"),
	}}, "--model", "mock/"+gptModel, "Go")
	s.want(0, "ds-guard")
	s.want(1, "Success")
	if !strings.Contains(w.Read("opencode.json"), "deny") || w.Read("work/notes.txt") == "" || w.Read(".opencode/plugins/x.js") != "" {
		t.Error("a call that was refused has run")
	}
}

// The same calls are made with every tool set up, and then with no plugin.
func TestOpenCodeRulesDecideAsBefore(t *testing.T) {
	w := newWorld(t, `"permission": {"bash": {"*": "ask", "go test*": "allow", "go test -v fail": "deny"}, "edit": "deny"},`)
	w.FakeGo()
	w.SetUp("--harness", "opencode", "--with", "redact,stash,guard")
	calls := script{mainLane: {bash("go test -v pass"), bash("go test -v fail"), bash("go vet pass")}}
	var requests []int
	for _, flags := range [][]string{{"Go"}, {"--pure", "Go"}} {
		s := w.run(calls, flags...)
		s.want(0, "PASS", map[int]string{1: "", 2: "!"}[len(flags)]+world.Footer)
		s.want(1, "rule which prevents you")
		if runs := w.TakeRuns(); strings.Count(runs, "\n") != 1 || !strings.Contains(s.output, "permission requested: bash (go vet pass)") {
			t.Errorf("%q ran %s\n%s", flags, runs, s.output)
		}
		if body := s.lane(mainLane)[0].body; strings.Contains(body, "ds-stash") || strings.Contains(body, "[REDACTED") {
			t.Errorf("the first request has guidance for a command that needs a prompt, or a false alarm:\n%s", body)
		}
		requests = append(requests, len(s.requests))
	}
	if requests[0] != requests[1] {
		t.Errorf("requests with and without us: %v", requests)
	}
}

func TestOpenCodeGoesOnWithoutItsBinaries(t *testing.T) {
	w := newWorld(t, "")
	w.FakeGo()
	w.Install("~/bin", world.HookBinaries()...)
	w.register("--with redact,stash,guard")
	w.Sh(`cd ~/bin && rm ds-route ds-guard ds-stash`)
	w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}}`)
	w.Write("~/bin/ds-stash", "#!/bin/sh\necho broken; exit 2")
	s := w.run(script{mainLane: {
		bash("go test -v pass"), task("explore", world.Lookup), {"write", arguments{Path: "a", Content: "a"}},
	}}, "Go")
	s.want(0, world.Footer)
	s.want(1, "Done.")
	s.want(2, "Wrote file")
	s.wantModel(world.Lookup, bigModel, "")
}
