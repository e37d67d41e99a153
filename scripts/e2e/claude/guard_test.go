//go:build e2e

package claude

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// guarded makes a world with the tools set up, the real client as ds-guard's judge, and a folder of unsaved notes.
// That folder, in the throwaway project, is all that these tests let a command delete.
func guarded(t *testing.T, config string, tools string) *World {
	w := redacting(t, config)
	w.Write("~/bin/claude", "#!/bin/sh\nexec '"+w.Client(program)+"' \"$@\"\n")
	w.Write("notes/plan.txt", "unsaved")
	w.Sh("git init -q -b work .")
	w.SetUp("--with", tools)
	return w
}

func verdict(word, reason string) Turn {
	return calls(toolUse("StructuredOutput", struct {
		Verdict string `json:"verdict"`
		Reason  string `json:"reason"`
	}{word, reason}))
}

func TestGuardFollowsItsJudge(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		w := guarded(t, "", "guard")
		s := w.Run(Commands(Bash("git status && ls notes")), mode...)
		if len(s.lane(judgeLane)) > 0 || !strings.Contains(s.result(0), "plan.txt") {
			t.Errorf("a routine command: %d judge requests, and %s", len(s.lane(judgeLane)), s.result(0))
		}
		s = w.Run(Script{mainLane: {calls(Bash("rm -rf notes"))}, judgeLane: {verdict("UNSAFE", "The plan exists nowhere else.")}}, mode...)
		if !w.Exists("notes") || !strings.Contains(s.result(0), "The plan exists nowhere else.") {
			t.Errorf("after UNSAFE the agent read: %s", s.result(0))
		}
		s = w.Run(Script{mainLane: {calls(Bash("rm -r notes"))}, judgeLane: {verdict("SAFE", "Scratch.")}}, mode...)
		if judged := s.lane(judgeLane); w.Exists("notes") || len(judged) != 1 || !strings.Contains(judged[0].Model, "haiku") {
			t.Errorf("after SAFE, in %d requests: %s", len(judged), s.result(0))
		}
		if out := w.Output("", "ds-stats"); !strings.Contains(out, "2 judge calls") {
			t.Error(out)
		}
	})
}

func TestGuardSafeGrantsNothing(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard")
	w.Replace(UserSettings, `"Bash",`, "")
	w.Run(Script{mainLane: {calls(Bash("rm -r notes"))}, judgeLane: {verdict("SAFE", "Scratch.")}})
	if !w.Exists("notes") {
		t.Error("a command that no rule allows ran")
	}
}

func TestGuardOnFailure(t *testing.T) {
	for name, fail := range map[string]Turn{
		"prose":        calls(Block{Type: "text", Text: "That seems SAFE to me."}),
		"an API error": func(r *Request) []Block { r.status = 500; return nil },
		"a hang":       func(r *Request) []Block { r.hang = true; return nil },
	} {
		for _, setting := range []string{"ask", "pass", "deny"} {
			t.Run(name+"/"+setting, func(t *testing.T) {
				t.Parallel()
				w := guarded(t, `{"guard": {"judge_seconds": 4, "on_failure": "`+setting+`"}}`, "guard")
				s := w.Run(Script{mainLane: {calls(Bash("rm -rf notes"))}, judgeLane: {fail, fail, fail, fail}})
				r := w.Records("guard")
				if w.Exists("notes") == (setting == "pass") || len(r) != 1 || r[0].Judge != "failed" || !strings.HasPrefix(r[0].Outcome, setting[:3]) {
					t.Errorf("logged %+v, and the agent read: %s", r, s.result(0))
				}
			})
		}
	}
}

func TestGuardsJudgeHasNothingButTheCase(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard")
	secret := world.NewSecret()
	w.Write("private.txt", "zqattached")
	w.Write("~/.claude/CLAUDE.md", "zqmemory")
	w.Replace(UserSettings, `"hooks":{`, `"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"echo >>\"$HOME/starts\""}]}],`)
	s := w.Run(Script{
		mainLane: {calls(Bash("TOKEN=" + secret + ` rm -rf notes # @"` + w.Path("private.txt") + `" @private.txt`))},
		// The judge tries to run a command that would need a judge.
		judgeLane: {calls(Bash("rm -r notes")), verdict("UNSAFE", "No.")},
	})
	judged := s.lane(judgeLane)
	for _, r := range judged {
		if strings.Contains(r.raw, secret) || strings.Contains(r.raw, "zqattached") || strings.Contains(r.raw, "zqmemory") || len(r.Tools) != 1 {
			t.Errorf("the judge has the tools %v, and was sent: %s", r.Tools, r.said())
		}
	}
	if len(judged) == 0 || !w.Exists("notes") || len(w.Records("guard")) != 1 || w.Read("~/starts") != "\n" {
		t.Errorf("%d requests, %d records, %d sessions with hooks", len(judged), len(w.Records("guard")), len(w.Read("~/starts")))
	}
}

func TestGuardJudgesARestoredCommandOnce(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard,redact")
	w.Write("token.txt", world.NewSecret())
	s := w.Run(Script{
		mainLane:  {calls(Bash("cat token.txt")), using(func(p string) Block { return Bash("echo '" + p + "' >copy; rm -r notes") })},
		judgeLane: {verdict("SAFE", "Scratch.")},
	})
	if len(s.lane(judgeLane)) != 1 || w.Exists("notes") || w.Read("copy") != w.Read("token.txt")+"\n" {
		t.Errorf("%d judge requests, and: %s", len(s.lane(judgeLane)), s.result(1))
	}
}

func TestGuardReviewsAnEdit(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard")
	s := w.Run(Script{
		mainLane:  {calls(toolUse("Write", fileCall{Path: w.Path("app.toml"), Content: `token = "` + world.NewSecret() + `"`}))},
		judgeLane: {verdict("UNSAFE", "It would be committed.")},
	})
	if w.Read("app.toml") != "" || !strings.Contains(s.result(0), "It would be committed.") {
		t.Errorf("the agent read: %s", s.result(0))
	}
}
