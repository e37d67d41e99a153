package wrapper

import (
	"os"
	"testing"
	"time"

	"downshift/pkg/eventlog"
)

func TestParkedRunsAreLoggedOnceAndNothingElseIs(t *testing.T) {
	state := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", state)
	t.Setenv("TMPDIR", t.TempDir())
	planted := []byte("/home/me/secret 0 9 1 false\ngotest 0 -9 1 false\nnonsense\n")
	if err := os.WriteFile(parkedFile(os.TempDir(), "s"), planted, 0o600); err != nil {
		t.Fatal(err)
	}
	park("s", &eventlog.Compaction{Family: "gotest", Exit: 3, Before: 900, After: 80})
	park("other", &eventlog.Compaction{Family: "pytest"})
	Collect("client", "s")
	Collect("client", "s")

	var logged []eventlog.Compaction
	collect := func(r eventlog.Record) { logged = append(logged, *r.(*eventlog.Compaction)) }
	if _, err := eventlog.Read(state, time.Time{}, collect); err != nil {
		t.Fatal(err)
	}
	if len(logged) != 1 {
		t.Fatalf("logged %+v", logged)
	}
	if r := logged[0]; r.Family != "gotest" || r.Exit != 3 || r.Before != 900 || r.After != 80 || r.Harness != "client" {
		t.Errorf("logged %+v", r)
	}
}
