//go:build e2e

package claude

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

const goTest = "Bash(go test *)"

// withAsker are settings that allow the command, and have a hook of the user's that asks about it.
const withAsker = `{"permissions": {"allow": ["Bash(go test *)"]},
	"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "asker"}]}]}}`

var ruleCases = map[string]struct {
	user, project string
	args          []string
	flagged       bool
	// outcome says, for manual, auto and plan mode, whether the command is (w)rapped, (r)uns or is refused (-).
	outcome string
}{
	"none":                   {outcome: "-ww"},
	"allow":                  {user: Permissions("allow", goTest), outcome: "www"},
	"allow Bash":             {user: Permissions("allow", "Bash"), outcome: "www"},
	"ask":                    {user: `{"permissions": {"allow": ["Bash"], "ask": ["Bash(go test *)"]}}`, outcome: "---"},
	"deny":                   {user: `{"permissions": {"allow": ["Bash"], "deny": ["Bash(go test *)"]}}`, outcome: "---"},
	"deny the wrapper":       {user: `{"permissions": {"allow": ["Bash(go test *)"], "deny": ["Bash(*ds-compact*)"]}}`, outcome: "rrr"},
	"allowedTools":           {args: []string{"--allowedTools", goTest}, outcome: "www"},
	"disallowedTools":        {user: Permissions("allow", goTest), args: []string{"--disallowedTools", goTest}, outcome: "---"},
	"untrusted project":      {project: Permissions("allow", goTest), outcome: "-ww"},
	"flagged":                {flagged: true, outcome: "---"},
	"flagged, allow Bash":    {user: Permissions("allow", "Bash"), flagged: true, outcome: "w--"},
	"another hook that asks": {user: withAsker, outcome: "---"},
}

// TestCompactChangesNoPermission runs each case in each mode without our tools, with them, and with the command hooks alone.
// The modes take turns between bash and zsh, so that each case and each mode meets both.
func TestCompactChangesNoPermission(t *testing.T) {
	for n, name := range slices.Sorted(maps.Keys(ruleCases)) {
		c := ruleCases[name]
		for m, mode := range modes {
			shell := shells[(n+m)%len(shells)]
			t.Run(name+"/"+mode+"/"+shell, func(t *testing.T) {
				t.Parallel()
				w := New(t)
				w.useShell(shell)
				w.FakeGo()
				w.Write("~/bin/asker", "#!/bin/sh\n"+`echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}'`)
				for path, settings := range map[string]string{"~/.claude/settings.json": c.user, ".claude/settings.json": c.project} {
					if settings != "" {
						w.Write(path, settings)
					}
				}
				pass, fail := Bash("go test -v pass"), Bash("go test -v fail")
				pass.flagged, fail.flagged = c.flagged, c.flagged
				run := func() (Session, string) {
					return w.Run(Commands(pass, fail), append([]string{"--permission-mode", mode}, c.args...)...), w.TakeRuns()
				}
				without, baseline := run()
				same := func(setup string, s Session, runs string) {
					if strings.Count(runs, "\n") != strings.Count(baseline, "\n") || len(s.requests) != len(without.requests) {
						t.Errorf("%s: runs %q in %d requests, but without us %q in %d", setup, runs, len(s.requests), baseline, len(without.requests))
					}
				}

				w.SetUp()
				s, runs := run()
				same("mod", s, runs)
				outcome := map[int]byte{0: '-', 2: 'r'}[strings.Count(runs, "\n")]
				if strings.Count(runs, "by ds-compact") == 2 {
					outcome = 'w'
				}
				if outcome != c.outcome[m] {
					t.Errorf("outcome %q, want %q; the model read: %.300s", outcome, c.outcome[m], s.result(0))
				}
				if runs != "" {
					s.WantShort(0, "PASS")
					s.WantShort(1, world.Failure)
				}

				w.removeMods()
				s, runs = run()
				same("hook", s, runs)
				if runs != "" {
					s.WantShort(0, "PASS")
				}
			})
		}
	}
}

func TestCompactKeepsAFailureAtTheEndOfALongRun(t *testing.T) {
	withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
		w.FakeGo()
		w.Write("~/.claude/settings.json", Permissions("allow", "Bash"))
		task := Commands(Bash("go test -v long-fail"), Bash("go test -v long-pass"))
		without := w.Run(task)
		if strings.Contains(without.result(0), "TestTotal") {
			t.Error("the client kept the failure by itself")
		}
		setUp()
		s := w.Run(task)
		s.WantShort(0, world.Failure)
		s.WantShort(1, "PASS")
		// The saving is counted against what the client really showed.
		records := w.Records("compaction")
		if len(records) != 2 {
			t.Fatalf("logged %+v", records)
		}
		for i, r := range records {
			if shown := len(without.result(i)); r.How != "wrapped" || r.Before > shown+50 || r.Before < shown*9/10 {
				t.Errorf("logged %+v, and the client showed %d bytes", r, shown)
			}
		}
	})
}

func TestCompactFiltersWhatItCannotWrap(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.SetUp()
	s := w.Run(Commands(
		Bash(`go test -v -run "A|B" pass`), Bash(`go test -v -run "A|B" fail`),
		Bash(`go test -v "long-pass"`), Bash(`go test -v "long-fail"`), Bash("go test -v pass; ls '/'"),
		Bash(`go test -v "long-fail" || true`),
	), "--permission-mode", "auto")
	s.WantShort(0, "PASS")
	s.WantShort(1, world.Failure)
	s.WantShort(2, "PASS")
	if strings.Contains(s.result(2), "saved to") {
		t.Error("the model is still pointed at the long output")
	}
	if got := s.result(3); !strings.Contains(got, "characters truncated") || len(got) > 6000 {
		t.Errorf("a cut failure has %d bytes: %.300s", len(got), got)
	}
	world.Want(t, "the last line of a cut failure", s.result(3), "the client cut this output", `run: go test -v "long-fail" || true]`)
	s.WantShort(5, world.Failure)
	if strings.Contains(s.result(4), world.Footer) {
		t.Error("the output of a mixed line was filtered")
	}
	if records := w.Records("compaction"); len(records) != 5 {
		t.Errorf("logged %+v", records)
	}
}

func TestCompactInASubagent(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.Write("~/.claude/settings.json", Permissions("allow", goTest))
	w.SetUp()
	s := w.Run(Script{
		mainLane: {calls(AgentCall{Prompt: ordinary}.block())},
		ordinary: {calls(Bash("go test -v long-fail"), Bash("go test -v -run 'A' fail"))},
	}, "--permission-mode", "auto")
	child := s.lane(ordinary)
	for _, result := range child[len(child)-1].results()[:2] {
		if got := result.Content.text(); !strings.Contains(got, world.Failure) || strings.Contains(got, world.PassLine) {
			t.Errorf("the subagent read: %.300s", got)
		}
	}
}

func TestCompactPrefixHidesNothingFromRules(t *testing.T) {
	const typed = "ds-compact -- go test -v pass"
	runs := func(w *World, args ...string) bool {
		w.Run(Commands(Bash(typed)), args...)
		return w.TakeRuns() != ""
	}
	withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
		w.FakeGo()
		if err := os.Symlink(w.Built("ds-compact"), w.Path("~/bin/ds-compact")); err != nil {
			t.Fatal(err)
		}
		w.Write("~/.claude/settings.json", Permissions("allow", "Bash(ds-compact *)"))
		setUp()
		if !runs(w) {
			t.Error("refused with no rule against it")
		}
		if w.Read("~/.claude/skills/ds-compact/hooks/hooks.json") != "" && runs(w, "--disallowedTools", goTest) {
			t.Error("ran against --disallowedTools")
		}
		for _, list := range []string{"deny", "ask"} {
			w.Write(".claude/settings.json", Permissions(list, goTest))
			if runs(w) || runs(w, "--permission-mode", "auto") {
				t.Errorf("ran against the %s rule", list)
			}
		}
	})
}

func TestCompactLeavesAnAliasAlone(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.Write("~/.bashrc", ". ~/.more\n")
	w.Write("~/.more", "go() { echo the function ran; }\n")
	w.Write("~/.claude/settings.json", Permissions("allow", "Bash"))
	w.SetUp()
	if got := w.Run(Commands(Bash("true"), Bash("go test -v pass"))).result(1); got != "the function ran" {
		t.Errorf("the model read: %.200s", got)
	}
}
