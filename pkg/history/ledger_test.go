package history

import (
	"slices"
	"testing"
	"time"

	"downshift/pkg/catalog"
)

func minute(n int) time.Time { return time.Date(2026, 12, 1, 0, n, 0, 0, time.UTC) }

// steps returns a request of 100 input tokens for each letter, which is its id. "a" is made at minute 1, and so on.
func steps(letters string) (requests []Request) {
	for _, letter := range letters {
		used := catalog.Usage{Model: "opus", Requests: 1, Input: 100}
		requests = append(requests, Request{Usage: used, ID: string(letter), Time: minute(int(letter-'a') + 1)})
	}
	return requests
}

func total(after int, input int64) Total {
	return Total{Lineage: "first", Start: minute(0), After: after, Models: []catalog.Usage{{Model: "opus", Input: input}}}
}

func session(letters string, totals ...Total) *Session {
	return &Session{Main: &Agent{Requests: steps(letters)}, Totals: totals}
}

func withChild(s *Session, letters string) *Session {
	s.Children = append(s.Children, &Agent{ID: letters, Requests: steps(letters)})
	return s
}

// compacted makes a session's first row the copy that a compaction leaves.
func compacted(s *Session) *Session {
	s.Main.Requests[0].Input = 0
	s.Main.Requests[0].Compacted = true
	return s
}

// anew makes a total one that the client began to count at a minute.
func anew(start int, t Total) Total {
	t.Lineage = "second"
	t.Start = minute(start)
	return t
}

func countedInput(s *Session) (input int64) {
	for _, agent := range s.Agents() {
		for r := range agent.Counted() {
			input += r.Input
		}
	}
	return input
}

func TestEachRequestCountsOnce(t *testing.T) {
	for _, c := range []struct {
		name     string
		sessions []*Session
		want     []int64 // the input tokens that count for each
	}{
		{"a fork", []*Session{session("ab"), session("abc")}, []int64{200, 100}},
		{"a fork with no work of its own", []*Session{session("a", total(1, 130)), session("a", total(1, 130))}, []int64{130, 0}},
		{"a subagent in two sessions", []*Session{withChild(session("a"), "b"), withChild(session("c"), "b")}, []int64{200, 100}},
		{"a compaction's copy before its original", []*Session{compacted(session("bc")), session("ab")}, []int64{100, 200}},
		{"what only a total shows", []*Session{withChild(session("ac", total(2, 330)), "b")}, []int64{330}},
		{"a resume", []*Session{session("ab", total(1, 110), total(2, 230))}, []int64{230}},
		{"a run that has no total yet", []*Session{withChild(session("abd", total(1, 130)), "c")}, []int64{430}},
		{"a total that lacks a request", []*Session{session("ab", total(2, 100))}, []int64{200}},
		{"a resume that counts anew", []*Session{session("ab", total(1, 100), anew(1, total(2, 130)))}, []int64{230}},
		{"an empty row in the middle", []*Session{emptyRow(session("abc", total(3, 230)), 1)}, []int64{230}},
		{
			"a fork goes on from its parent's total",
			[]*Session{withChild(session("a", total(1, 230)), "b"), session("ac", total(2, 337))}, []int64{230, 107},
		},
		{
			"a parent that went on after the fork",
			[]*Session{session("ac", total(1, 130), total(2, 250)), session("ab", total(2, 237))}, []int64{250, 107},
		},
		{
			"sibling forks",
			[]*Session{session("a", total(1, 130)), session("ab", total(2, 237)), session("ac", total(2, 239))}, []int64{130, 107, 109},
		},
		{
			"a fork of a fork",
			[]*Session{session("a", total(1, 130)), session("ab", total(2, 237)), session("abc", total(3, 346))}, []int64{130, 107, 109},
		},
		{
			"a fork that is read before its parent",
			[]*Session{session("abc", total(3, 330)), session("abd", total(1, 110), total(2, 230), total(3, 337))}, []int64{330, 107},
		},
		{
			"an older copy of the same file",
			[]*Session{session("ab", total(1, 110), total(2, 230)), session("abc", total(1, 110), total(2, 230), total(3, 337))},
			[]int64{230, 107},
		},
		{"a branch that counts anew", []*Session{session("a", total(1, 130)), session("ac", anew(2, total(2, 107)))}, []int64{130, 107}},
		{"a missing parent", []*Session{compacted(session("ef", total(2, 900), total(2, 907)))}, []int64{107}},
		{"a parent with no total", []*Session{session("a"), session("ab", total(2, 900))}, []int64{100, 100}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var ledger Ledger
			var got []int64
			for _, s := range c.sessions {
				ledger.Admit(s)
				got = append(got, countedInput(s))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func emptyRow(s *Session, index int) *Session {
	s.Main.Requests[index].Input = 0
	return s
}

func TestRequestsWithoutAnIDAllCount(t *testing.T) {
	s := session("ab")
	for i := range s.Main.Requests {
		s.Main.Requests[i].ID = ""
	}
	new(Ledger).Admit(s)
	if got := countedInput(s); got != 200 {
		t.Errorf("got %d", got)
	}
}

func TestThePeriodHasItsStartAndNotItsEnd(t *testing.T) {
	for _, c := range []struct {
		since, until int
		want         int64
	}{{2, 3, 100}, {1, 3, 200}, {3, 4, 130}, {4, 9, 0}} {
		s := session("abc", total(3, 330))
		(&Ledger{Since: minute(c.since), Until: minute(c.until)}).Admit(s)
		if got := countedInput(s); got != c.want {
			t.Errorf("minutes %d to %d: got %d, want %d", c.since, c.until, got, c.want)
		}
	}
}

func TestAForkInThePeriodLeavesOutItsOlderParent(t *testing.T) {
	ledger := Ledger{Since: minute(3)}
	parent := session("a", total(1, 130))
	fork := session("ac", total(2, 237))
	ledger.Admit(parent)
	ledger.Admit(fork)
	if countedInput(parent) != 0 || countedInput(fork) != 107 {
		t.Errorf("got %d and %d", countedInput(parent), countedInput(fork))
	}
}

func TestASpawnCountsOnceAndInThePeriod(t *testing.T) {
	s := session("")
	s.Spawns = []Spawn{{Call: "old", Time: minute(1)}, {Call: "new", Time: minute(2)}, {Call: "new", Time: minute(2)}, {Time: minute(2)}}
	(&Ledger{Since: minute(2)}).Admit(s)
	for i, want := range []bool{false, true, false, true} {
		if s.Spawns[i].Counts != want {
			t.Errorf("spawn %d: want %v", i, want)
		}
	}
}

func TestRemainder(t *testing.T) {
	type usages = []catalog.Usage
	for name, c := range map[string]struct{ total, known, want usages }{
		"each model has its own": {
			usages{{Model: "haiku", Output: 9}, {Model: "opus[1m]", Output: 5}}, usages{{Model: "opus", Output: 5}},
			usages{{Model: "haiku", Output: 9}},
		},
		"a gateway's name": {usages{{Model: "opus", Input: 9}}, usages{{Model: "glm", Input: 5}}, usages{{Model: "opus", Input: 4}}},
		"no cache lifetimes": {
			usages{{Model: "opus", CacheWrite5m: 9}}, usages{{Model: "opus", CacheWrite1h: 9}}, nil,
		},
		"searches": {
			usages{{Model: "opus", Input: 9, Searches: 3}}, usages{{Model: "opus", Input: 5, Searches: 1}},
			usages{{Model: "opus", Input: 4, Searches: 2}},
		},
	} {
		if got := remainder(c.total, c.known); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
