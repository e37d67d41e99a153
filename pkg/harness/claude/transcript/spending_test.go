package transcript

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/hook"
)

func newState(t *testing.T) (dir string) {
	dir = t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	return dir
}

// wantRecords logs each spending as ds-route does. It compares each one's child, or "main", and input tokens.
func wantRecords(t *testing.T, spendings iter.Seq[hook.Spending], want ...string) {
	t.Helper()
	var got []string
	for spent := range spendings {
		var input int64
		for _, u := range spent.Models {
			input += u.Input
		}
		name := spent.Child
		if spent.Main {
			name = "main"
		}
		got = append(got, fmt.Sprint(name, " ", input))
		if spent.Logged != nil {
			spent.Logged()
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAForkLeavesOutWhatItsParentHasLogged(t *testing.T) {
	dir := newState(t)
	parent := []string{step(1, "request-a"), costState(130)}
	wantRecords(t, OfSession(write(t, dir, "parent.jsonl", parent...)), "main 100", "main 130")

	fork := []string{step(1, "request-a"), step(2, "request-b"), costState(230)}
	wantRecords(t, OfSession(write(t, dir, "fork.jsonl", fork...)), "main 100")
	fork = append(fork, boundary, costState(237))
	wantRecords(t, OfSession(write(t, dir, "fork.jsonl", fork...)), "main 100", "main 107")

	parent = append(parent, step(3, "request-c"), costState(230))
	wantRecords(t, OfSession(write(t, dir, "parent.jsonl", parent...)), "main 200", "main 230")

	claimed, err := os.ReadFile(claimsFile(0))
	if err != nil || strings.Contains(string(claimed), "request-") || strings.Contains(string(claimed), "parent") {
		t.Errorf("the claims are not only hashes: %q, %v", claimed, err)
	}
}

func TestAParentLeavesOutWhatItsForkHasLogged(t *testing.T) {
	dir := newState(t)
	wantRecords(t, OfSession(write(t, dir, "fork.jsonl", step(1, "a"), step(2, "b"), step(3, "c"), costState(300))), "main 300")
	parent := write(t, dir, "parent.jsonl", step(1, "a"), costState(100), step(2, "b"), costState(200), step(4, "d"), costState(300))
	wantRecords(t, OfSession(parent), "main 100")
}

func TestRequestsThatWereNotLoggedAreNotClaimed(t *testing.T) {
	dir := newState(t)
	if got := slices.Collect(OfSession(write(t, dir, "parent.jsonl", step(1, "a")))); len(got) != 1 {
		t.Fatalf("%+v", got)
	}
	wantRecords(t, OfSession(write(t, dir, "fork.jsonl", step(1, "a"), step(2, "b"))), "main 200")
}

func TestClaimsLastThreeMonths(t *testing.T) {
	for monthsAgo, want := range map[int]string{2: "main 100", 3: "main 200"} {
		dir := newState(t)
		wantRecords(t, OfSession(write(t, dir, "parent.jsonl", step(1, "a"))), "main 100")
		if err := os.Rename(claimsFile(0), claimsFile(monthsAgo)); err != nil {
			t.Fatal(err)
		}
		wantRecords(t, OfSession(write(t, dir, "fork.jsonl", step(1, "a"), step(2, "b"))), want)
	}
}

func TestTheMainAgentComesBeforeTheChildrenThatDidNotFinish(t *testing.T) {
	dir := newState(t)
	write(t, dir, "s/subagents/agent-done.jsonl", step(2, "b"))
	write(t, dir, "s/subagents/agent-stopped.jsonl", answer(2, "c", opus, "tool_use", `"input_tokens":50`))
	wantRecords(t, OfSession(write(t, dir, "s.jsonl", step(1, "a"), costState(257))), "main 100", "stopped 50", "main 107")
}

func TestAChildInTheSessionsOwnFileIsLoggedWithIt(t *testing.T) {
	path := write(t, newState(t), "s.jsonl", step(1, "a"), `{"isSidechain":true,"agentId":"child",`+step(2, "b")[1:])
	wantRecords(t, OfSession(path), "main 200")
}

func TestAForkedChildLeavesOutItsParentsMessage(t *testing.T) {
	path := write(t, newState(t), "agent-a.jsonl", `{"type":"fork-context-ref"}`, step(1, "parent's"), `{"type":"user"}`, step(2, "own"))
	wantRecords(t, OfChild(path, "a"), "a 100")
}

func TestAnAdvisorOnTheAgentsOwnModelIsSummedApart(t *testing.T) {
	const usage = `"input_tokens":1,"iterations":[{"type":"advisor_message","model":"` + opus + `","input_tokens":9}]`
	path := write(t, newState(t), "agent-a.jsonl", answer(1, "a", opus, "", usage), answer(2, "b", opus, "", usage))
	got := slices.Collect(OfChild(path, "a"))[0].Models
	if len(got) != 2 || got[0].Input != 2 || got[1].Input != 18 || !got[1].Advisor {
		t.Errorf("%+v", got)
	}
}
