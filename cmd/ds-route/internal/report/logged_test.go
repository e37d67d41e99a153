package report

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"downshift/pkg/eventlog"
)

func TestLoggedSpawnsAreThoseThatTheLogsReaderFinds(t *testing.T) {
	const stamp = `"time":"2026-03-10T10:00:00Z"`
	decision := func(spawn string) string { return `{"v":1,"kind":"decision",` + stamp + `,"spawn":"` + spawn + `"}` }
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	for name, text := range map[string]string{
		"events-2026-01.jsonl": decision("plain") + "\r\n" + decision("") + "\nnot JSON\n",
		"events-2026-02.jsonl": decision("torn")[:70] + decision("behind a torn one") + "\n",
		"events-2026-03.jsonl": `{"v":1,"kind":"launch",` + stamp + `,"spawn":"another kind"}`,
		"events-2026-04.jsonl": `{"v":2,"kind":"decision",` + stamp + `,"spawn":"another version"}`,
		"events-2026-05.jsonl": `{"v":1,"kind":"decision","spawn":"no time"}`,
		"events-2026-06.jsonl": `{"v":1,"kind":"decision",` + stamp + `,"spawn":"damaged","confidence":"high"}`,
		"notes.jsonl":          decision("another file"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	read := map[string]bool{}
	_, err := eventlog.Read(dir, time.Time{}, func(r eventlog.Record) {
		if d, ok := r.(*eventlog.Decision); ok && d.Spawn != "" {
			read[d.Spawn] = true
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	got := loggedSpawns()
	want := []string{"behind a torn one", "plain"}
	if !slices.Equal(slices.Sorted(maps.Keys(got)), want) || !maps.Equal(got, read) {
		t.Errorf("got %v, and the reader %v; want %q", got, read, want)
	}
}
