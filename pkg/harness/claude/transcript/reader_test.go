package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
)

const (
	opus     = "claude-opus-5-6"
	haiku    = "claude-haiku-5-5"
	boundary = `{"type":"system","subtype":"compact_boundary"}`
)

// answer returns a line of the model's, at a minute. usage is the inside of its usage object.
func answer(minute int, id, model, stop, usage string) string {
	const line = `{"message":{"id":%q,"model":%q,"content":[],"stop_reason":%q,"usage":{%s}},` +
		`"type":"assistant","timestamp":"2026-12-01T00:%02d:00.000Z","cwd":"/project"}`
	return fmt.Sprintf(line, id, model, stop, usage, minute)
}

// step returns a request of 100 input tokens that ends its turn.
func step(minute int, id string) string {
	return answer(minute, id, opus, "end_turn", `"input_tokens":100`)
}

func costState(input int) string {
	return fmt.Sprintf(`{"type":"cost-state","startTime":1796083200000,"modelUsage":{%q:{"inputTokens":%d}}}`, opus, input)
}

func progress(child, line string) string {
	const wrapper = `{"type":"progress","parentToolUseID":"call-%s","data":{"type":"agent_progress","agentId":%q,"message":%s}}`
	return fmt.Sprintf(wrapper, child, child, line)
}

func write(t *testing.T, dir, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func admitted(path string) *history.Session {
	s := Source{}.Read(path)
	new(history.Ledger).Admit(s)
	return s
}

func wantUsage(t *testing.T, agent *history.Agent, want ...catalog.Usage) {
	t.Helper()
	var got []catalog.Usage
	for r := range agent.Counted() {
		got = append(got, r.Usage)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestUsageOfLines(t *testing.T) {
	const full = `"input_tokens":1,"output_tokens":2,"cache_read_input_tokens":3,"cache_creation_input_tokens":9,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":5},"server_tool_use":{"web_search_requests":6},"speed":"fast","inference_geo":"us"`
	const advised = `"input_tokens":100,"iterations":[{"type":"message","input_tokens":100},` +
		`{"type":"advisor_message","model":"fable","input_tokens":90000}]`
	all := catalog.Usage{
		Model: opus, Requests: 1, Input: 1, Output: 2, CacheRead: 3, CacheWrite5m: 4, CacheWrite1h: 5, Searches: 6, Fast: true, US: true,
	}
	plain := catalog.Usage{Model: opus, Requests: 1, Input: 100}
	advice := catalog.Usage{Model: "fable", Requests: 1, Input: 90000, Advisor: true}
	whole := answer(1, "a", opus, "end_turn", full)
	empty := answer(1, "a", opus, "", `"input_tokens":0`)
	withAdvice := answer(1, "a", opus, "", advised)
	for name, c := range map[string]struct {
		lines []string
		want  []catalog.Usage
	}{
		"a line for each block":      {[]string{whole, whole}, []catalog.Usage{all}},
		"a first line with no usage": {[]string{empty, whole}, []catalog.Usage{all}},
		"a compaction's copy":        {[]string{whole, boundary, empty}, []catalog.Usage{all}},
		"no ids":                     {[]string{step(1, ""), step(2, "")}, []catalog.Usage{plain, plain}},
		"the client's own note":      {[]string{answer(1, "a", "<synthetic>", "", full)}, nil},
		"a negative count":           {[]string{answer(1, "a", opus, "", `"input_tokens":100,"output_tokens":-5`)}, []catalog.Usage{plain}},
		"an advisor":                 {[]string{withAdvice, withAdvice}, []catalog.Usage{plain, advice}},
		"an id like an advisor's":    {[]string{step(1, "a advisor 1"), withAdvice}, []catalog.Usage{plain, plain}},
		"a total": {
			[]string{step(1, "a"), `{"type":"cost-state","startTime":1,"modelUsage":{"haiku":{"inputTokens":101,"outputTokens":2,` +
				`"cacheReadInputTokens":3,"cacheCreationInputTokens":9,"cacheCreationEphemeral1hInputTokens":5,"webSearchRequests":6}}}`},
			[]catalog.Usage{plain, {Model: "haiku", Input: 1, Output: 2, CacheRead: 3, CacheWrite5m: 4, CacheWrite1h: 5, Searches: 6}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantUsage(t, admitted(write(t, t.TempDir(), "s.jsonl", c.lines...)).Main, c.want...)
		})
	}
}

func TestOnlyTheFirstRequestAfterACompactionIsMarked(t *testing.T) {
	s := admitted(write(t, t.TempDir(), "s.jsonl", step(1, "a"), boundary, step(1, "a"), step(2, "b"), step(3, "c")))
	var got []bool
	for _, r := range s.Main.Requests {
		got = append(got, r.Compacted)
	}
	if !slices.Equal(got, []bool{false, true, false}) || s.ID != "s" || s.Project != "/project" {
		t.Errorf("%v in %+v", got, s)
	}
}

func TestAChildsOwnFileComesBeforeProgressLines(t *testing.T) {
	dir := t.TempDir()
	early := func(id string) string { return answer(1, id, haiku, "", `"input_tokens":10`) }
	write(t, dir, "s/subagents/agent-own.jsonl", answer(1, "a", haiku, "end_turn", `"input_tokens":10,"output_tokens":7`))
	write(t, dir, "s/subagents/agent-own.meta.json", `{"agentType":"Explore","toolUseId":"call-own"}`)
	s := admitted(write(t, dir, "s.jsonl", progress("own", early("a")), progress("gone", early("b")), progress("gone", early("b"))))
	if len(s.Children) != 2 || s.Files != 2 {
		t.Fatalf("%+v", s)
	}
	own, gone := s.Children[0], s.Children[1]
	wantUsage(t, s.Main)
	wantUsage(t, own, catalog.Usage{Model: haiku, Requests: 1, Input: 10, Output: 7})
	wantUsage(t, gone, catalog.Usage{Model: haiku, Requests: 1, Input: 10})
	if own.Partial || !own.Finished || own.Type != "Explore" || own.Call != "call-own" {
		t.Errorf("%+v", own)
	}
	if !gone.Partial || gone.Call != "call-gone" {
		t.Errorf("%+v", gone)
	}
}

func TestTheMarkOfAStartedCallIsNoUnknownLine(t *testing.T) {
	s := admitted(write(t, t.TempDir(), "s.jsonl", step(1, "a"), `{"type":"call-started","toolUseId":"call","name":"Bash"}`))
	if s.Skipped != (history.Skipped{}) {
		t.Errorf("%+v", s.Skipped)
	}
}

func TestAWorkflowsJournalIsNoSubagent(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "s/subagents/workflows/run/journal.jsonl", `{"type":"launched"}`)
	write(t, dir, "s/subagents/workflows/run/agent-a.jsonl", step(1, "a"))
	write(t, dir, "s/subagents/workflows/run/agent-a.meta.json", `{"description":"Look around"}`)
	s := admitted(write(t, dir, "s.jsonl", step(1, "b")))
	if len(s.Children) != 1 || s.Children[0].Description != "Look around" || s.Skipped.UnknownLines != 0 {
		t.Errorf("%+v", s)
	}
}

func TestAnOlderClientsSpawnAndChild(t *testing.T) {
	s := admitted(write(t, t.TempDir(), "s.jsonl",
		`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"call","name":"Task","input":{"prompt":"Look."}}]}}`,
		`{"isSidechain":true,"agentId":"child",`+step(1, "a")[1:],
		`{"type":"user","toolUseResult":{"agentId":"child","resolvedModel":"opus"},"message":{"content":[{"tool_use_id":"call"}]}}`))
	if len(s.Spawns) != 1 || len(s.Children) != 1 {
		t.Fatalf("%+v", s)
	}
	spawn, child := s.Spawns[0], s.Children[0]
	if got := string(spawn.Payload.Get("tool_input")); got != `{"prompt":"Look."}` || spawn.Call != "call" {
		t.Errorf("%s in %+v", got, spawn)
	}
	if child.Call != "call" || child.Started != "opus" {
		t.Errorf("%+v", child)
	}
	wantUsage(t, child, catalog.Usage{Model: opus, Requests: 1, Input: 100})
}

func TestBadLinesAreCountedAndTheRestIsRead(t *testing.T) {
	whole := step(1, "torn")
	s := admitted(write(t, t.TempDir(), "s.jsonl",
		whole[:40], whole[:len(whole)-1], "not JSON", "", strings.Repeat("x", lineLimit),
		`{"type":"new-kind"}`, `{"type":"mode"}`, `{"type":"api-request-route"}`, step(2, "a")))
	if want := (history.Skipped{TornLines: 3, HugeLines: 1, UnknownLines: 1}); s.Skipped != want {
		t.Errorf("got %+v", s.Skipped)
	}
	wantUsage(t, s.Main, catalog.Usage{Model: opus, Requests: 1, Input: 100})
}

func TestAnUnreadableFileIsCounted(t *testing.T) {
	loop := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.Symlink(loop, loop); err != nil {
		t.Skip(err)
	}
	if s := admitted(loop); s.Skipped.Files != 1 {
		t.Errorf("%+v", s.Skipped)
	}
}

func find(dir string, since time.Time) (names []string) {
	paths, _ := Source{}.Find(dir, since)
	for _, path := range paths {
		names = append(names, filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path))
	}
	return names
}

func changedAgo(t *testing.T, hours time.Duration, path string) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-hours*time.Hour)); err != nil {
		t.Fatal(err)
	}
}

func TestFindInAnEmptyFolder(t *testing.T) {
	if paths, skipped := (Source{}).Find(t.TempDir(), time.Time{}); len(paths) != 0 || skipped != (history.Skipped{}) {
		t.Errorf("%v, %+v", paths, skipped)
	}
}

func TestFindListsEachChangedSessionOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".", "p/both.jsonl")
	write(t, ".", "p/both/subagents/agent-a.jsonl")
	write(t, ".", "p/both/tool-results/a.txt")
	write(t, ".", "p/orphan/subagents/workflow/agent-b.jsonl")
	changedAgo(t, 2, write(t, ".", "p/old.jsonl"))
	got := find(".", time.Now().Add(-time.Hour))
	slices.Sort(got)
	if !slices.Equal(got, []string{"p/both.jsonl", "p/orphan.jsonl"}) {
		t.Errorf("got %v", got)
	}
}

// In a terminal, --fork-session copies its parent's first time, and /branch starts with a slightly earlier one.
func TestFindPutsAResumedParentBeforeItsForks(t *testing.T) {
	dir := t.TempDir()
	changedAgo(t, 1, write(t, dir, "p/parent.jsonl", step(2, "a")))
	changedAgo(t, 4, write(t, dir, "p/parent/subagents/agent-a.jsonl"))
	changedAgo(t, 3, write(t, dir, "p/fork.jsonl", step(2, "a")))
	changedAgo(t, 2, write(t, dir, "p/branch.jsonl", `{"forkedFrom":{"sessionId":"parent"},`+step(1, "a")[1:]))
	changedAgo(t, 5, write(t, dir, "p/later.jsonl", step(3, "b")))
	if got := find(dir, time.Time{}); !slices.Equal(got, []string{"p/parent.jsonl", "p/fork.jsonl", "p/later.jsonl", "p/branch.jsonl"}) {
		t.Errorf("got %v", got)
	}
}
