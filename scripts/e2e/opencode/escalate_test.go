//go:build e2e

package opencode

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/eventlog/logfile"
	"downshift/scripts/e2e/world"
)

const (
	down   = smallModel + " low"
	up     = bigModel + " high"
	notRun = "This call was not run"
)

// lookup returns a task that ds-route moves to the small model, with a name that tells it from the others.
func lookup(name string) string {
	return "Find where the function " + name + " is defined and list the files that call it."
}

func write(path, text string) step {
	return step{"write", arguments{Path: path, Content: text}}
}

func together(s step) step {
	s.tool = "&" + s.tool
	return s
}

// resume continues the task that the main agent's nth result names.
func (s *session) resume(n int, agent string) step {
	again := task(agent, "Go on.")
	again.args.Task = regexp.MustCompile(`ses_\w+`).FindString(s.result(mainLane, n))
	return again
}

// wantModels checks the model and effort of each request in a lane.
func (s *session) wantModels(lane string, want ...string) {
	s.t.Helper()
	var got []string
	for _, r := range s.lane(lane) {
		got = append(got, strings.TrimSpace(r.Model+" "+r.Effort))
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("%q ran on %q, want %q", lane, got, want)
	}
}

// wantEscalations checks the log's causes, and that it claims no dropped response. It returns the records.
func (w *World) wantEscalations(want ...string) (records []logfile.Escalation) {
	w.T.Helper()
	var causes []string
	for path, text := range w.Files("~/.downshift") {
		for line := range strings.Lines(text) {
			if !strings.Contains(path, "events-") || !strings.Contains(line, `"escalation"`) {
				continue
			}
			var r logfile.Escalation
			if err := json.Unmarshal([]byte(line), &r); err != nil || r.Dropped != nil || r.From != smallModel || r.To != bigModel {
				w.T.Errorf("%s: %v", line, err)
			}
			records = append(records, r)
			causes = append(causes, r.Cause)
		}
	}
	if !slices.Equal(causes, want) {
		w.T.Errorf("escalations: %q, want %q", causes, want)
	}
	return records
}

func TestOpenCodeEscalatesByDeeds(t *testing.T) {
	w := newWorld(t, "")
	w.Write("work/notes.txt", "unsaved")
	w.SetUp("--harness", "opencode", "--with", "redact")
	calm, risky, destructive, edits := lookup("parseA"), lookup("parseB"), lookup("parseC"), lookup("parseD")
	s := w.run(script{
		mainLane:    {task("general", calm), task("general", risky), task("general", destructive), task("general", edits)},
		calm:        {bash("ls"), bash("grep -r 'rm -rf' .")},
		risky:       {write("auth/a.go", "weak"), together(write("auth/b.go", "weak")), write("auth/c.go", "strong")},
		destructive: {bash("ls"), bash("rm -rf work")},
		edits:       {{"edit", arguments{Path: "work/notes.txt", Old: "unsaved", New: "changed"}}},
	}, "--variant", "high", "Go")
	s.wantModel(mainLane, bigModel, "high")
	s.wantModels(calm, down, down, down)
	s.wantModels(risky, down, up, up)
	s.wantModels(destructive, down, down, up)
	s.wantModels(edits, down, up)
	world.Want(t, "the refusal", s.result(destructive, 1), notRun)
	if w.Exists("auth/a.go") || w.Exists("auth/b.go") || w.Read("auth/c.go") != "strong" || w.Read("work/notes.txt") != "unsaved" {
		t.Errorf("files: %q", w.Files("."))
	}
	for n := range 4 {
		s.want(n, "Done.", "!ds-route")
	}
	if records := w.wantEscalations(logfile.RiskyPath, logfile.RiskyCommand, logfile.LookupEdits); records[1].Carried != 1000 {
		t.Errorf("%+v", records[1])
	}

	// Each reply is counted once, for the model that wrote it. The refused ones are among them.
	e := w.Export()
	if e.Spawns.Down != 4 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 4 {
		t.Errorf("%+v", e)
	}
	small, big := (600*0.1+400*0.01+200*0.5)/1e6, (600*4+400*0.2+200*20)/1e6
	for model, want := range map[string]float64{smallModel: 7 * small, bigModel: 4 * big} {
		if got := e.Models.Subagents[model].Cost; math.Abs(got-want) > 1e-6 {
			t.Errorf("%s cost %v, want %v", model, got, want)
		}
	}

	// In a new process, a task that went up stays up, and one that stayed down is still watched.
	s = w.run(script{
		mainLane: {s.resume(1, "general"), s.resume(0, "general")},
		calm:     {write("new.txt", "weak")},
	}, "--continue", "--variant", "high", "Go on")
	s.wantModels(risky, up)
	s.wantModels(calm, down, up)
}

func TestOpenCodeEscalatesAChildThatFailsOrRunsLong(t *testing.T) {
	w := newWorld(t, "")
	w.SetUp("--harness", "opencode")
	fails, recovers, long := lookup("parseA"), lookup("parseB"), lookup("parseC")
	missing := step{"read", arguments{Path: "missing.txt"}}
	var many []step
	for i := range 35 {
		many = append(many, bash(fmt.Sprint("echo ", i)))
	}
	s := w.run(script{
		mainLane: {task("explore", fails), task("explore", recovers), task("explore", long)},
		fails:    {missing, bash("exit 1"), missing, bash("exit 2"), bash("echo fifth")},
		recovers: {missing, bash("exit 1"), missing, bash("true"), missing, bash("true")},
		long:     many,
	}, "--variant", "high", "Go")
	s.wantModels(fails, down, down, down, down, down, up)
	s.wantModel(recovers, smallModel, "low")
	s.wantModels(long, append(slices.Repeat([]string{down}, 35), up)...)
	world.Want(t, "the call at which it went up", s.result(fails, 4), "fifth")
	w.wantEscalations(logfile.CallsFailed, logfile.RanLong)
}

func TestOpenCodeKeepsPermissionsAfterAnEscalation(t *testing.T) {
	w := newWorld(t, `"agent": {"finder": {"mode": "subagent", "description": "Finds",
		"permission": {"edit": "deny", "bash": {"*": "allow", "touch *": "deny"}}}},`)
	w.SetUp("--harness", "opencode")
	s := w.run(script{
		mainLane:     {task("finder", world.Lookup)},
		world.Lookup: {bash("git reset --hard"), bash("touch made")},
	}, "--variant", "high", "Go")
	s.wantModels(world.Lookup, down, up, up)
	world.Want(t, "a denied call", s.result(world.Lookup, 1), "rule which prevents you")
	requests := s.lane(world.Lookup)
	if before, after := world.JSON(requests[0].Tools), world.JSON(requests[1].Tools); before != after || w.Exists("made") {
		t.Errorf("tools before:\n%s\nafter:\n%s", before, after)
	}
}

// A floor for a folder holds for a child that was never moved, and also when the other escalations are off.
func TestOpenCodeHoldsAFloorForAFolder(t *testing.T) {
	w := newWorld(t, `"agent": {"cheap": {"mode": "subagent", "description": "Writes", "model": "mock/`+smallModel+`"}},`)
	w.Write(".downshift/policy.json", `{"min_tier_by_path": {"ledger/**": "frontier"}}`)
	w.Write("~/.downshift/config.json", `{"route": {"escalate": false}}`)
	w.SetUp("--harness", "opencode")
	const job = "Add a comment to each file."
	s := w.run(script{
		mainLane:     {task("cheap", job), task("general", world.Lookup)},
		job:          {write("notes.txt", "weak"), write("ledger/a.txt", "weak"), write("ledger/b.txt", "strong")},
		world.Lookup: {write("auth/a.go", "weak")},
	}, "--variant", "high", "Go")
	s.wantModels(job, smallModel, smallModel, up, up)
	s.wantModels(world.Lookup, down, down)
	if !w.Exists("notes.txt") || w.Exists("ledger/a.txt") || !w.Exists("ledger/b.txt") || !w.Exists("auth/a.go") {
		t.Errorf("files: %q", w.Files("."))
	}
	w.wantEscalations(logfile.UnderFloor)
	w.run(script{mainLane: {s.resume(0, "cheap")}}, "--continue", "--variant", "high", "Go on").wantModels(job, up)
}

// The client ends a task at an error that it does not retry, and no hook can repeat the request.
func TestOpenCodeAfterAFailedRequest(t *testing.T) {
	w := newWorld(t, "")
	w.SetUp("--harness", "opencode")
	busy, tooLong, refused, later := lookup("parseA"), lookup("parseB"), lookup("parseC"), lookup("parseD")
	s := w.run(script{
		mainLane: {task("explore", busy), task("explore", refused), task("explore", tooLong), task("explore", later)},
		busy:     {apiError(http.StatusServiceUnavailable, "Overloaded"), bash("ls")},
		refused:  {apiError(http.StatusForbidden, "No access to this model")},
		tooLong:  {bash("ls"), apiError(http.StatusBadRequest, "prompt is too long: 250000 tokens > 200000 maximum")},
		// After a compaction the task's text is gone from the child's first message.
		"What did we do so far?": {bash("ls")},
		later:                    nil,
	}, "--variant", "high", "Go")
	s.wantModels(busy, down, down, down)
	s.wantModels(refused, down)
	s.want(1, "Subagent failed (task_id: ses_", "No access to this model")
	s.wantModels(tooLong, down, down)
	s.wantModels("What did we do so far?", down, up)
	s.want(2, "Done.")
	s.wantModels(later, up)
	w.wantEscalations(logfile.RequestFailed)

	again := w.run(script{mainLane: {s.resume(1, "explore")}, refused: nil}, "--continue", "--variant", "high", "Go on")
	again.wantModels(refused, up)
	again.want(0, "Done.")
	w.wantEscalations(logfile.RequestFailed, logfile.RequestFailed)
}

func TestOpenCodeFollowsRulesAndWindows(t *testing.T) {
	w := newWorld(t, `"agent": {"scribe": {"mode": "subagent", "description": "Writes"}},`)
	w.Write("~/.downshift/config.json", `{"models": {"`+smallModel+`": {"window": 64000}},
		"route": {"rules": [{"agent": "scribe", "tier": "haiku"}, {"agent": "explore", "tier": "keep"}]}}`)
	w.SetUp("--harness", "opencode")
	const design, long = "Design the architecture of a new scheduler.", "Shorten this text."
	s := w.run(script{
		mainLane: {task("scribe", design), task("explore", world.Lookup), task("scribe", long+strings.Repeat(" And so on.", 2000))},
		long:     nil,
	}, "--variant", "high", "Go")
	s.wantModels(design, down)
	s.wantModels(world.Lookup, up)
	s.wantModels(long, up)
	var codes []string
	for _, d := range w.Decisions() {
		codes = append(codes, d.Verdict+" "+strings.Join(d.Rules, " "))
	}
	if want := []string{"down R11", "hold R11", "hold R4 R11"}; !slices.Equal(codes, want) {
		t.Errorf("decisions: %q, want %q", codes, want)
	}
}
