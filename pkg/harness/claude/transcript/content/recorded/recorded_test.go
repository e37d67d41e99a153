package recorded

import (
	"testing"

	"downshift/pkg/history"
	"downshift/pkg/hook"
)

func resultOf(t history.Text) *hook.Result {
	return Event(&history.Session{}, &history.Agent{}, t).Result()
}

func TestAFileLosesItsLineNumbers(t *testing.T) {
	r := resultOf(history.Text{Kind: history.FileRead, Tool: "Read", Of: "a.log", Ranged: true, Body: "     1→a\n2\t3\tb\n4 c"})
	if r.Text != "a\n3\tb\n4 c" || r.File != "a.log" || !r.Ranged {
		t.Errorf("got %+v", r)
	}
}

func TestAFailedCommandHasItsExitCode(t *testing.T) {
	r := resultOf(history.Text{Kind: history.CommandOutput, Tool: "Bash", Of: "make", Failed: true, Body: "Exit code 3\nno rule"})
	if r.Text != "no rule" || r.ExitCode != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestAPreviewOverflows(t *testing.T) {
	if r := resultOf(history.Text{Kind: history.OtherResult, Tool: "Grep", Preview: true, Body: "start"}); r.Overflow == "" {
		t.Errorf("got %+v", r)
	}
}

func TestASubagentsReportIsNoResultToReplace(t *testing.T) {
	if r := resultOf(history.Text{Kind: history.OtherResult, Tool: "Agent", Body: "done"}); r != nil {
		t.Errorf("got %+v", r)
	}
}
