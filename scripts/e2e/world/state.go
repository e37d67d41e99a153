package world

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// A Record is the part of a log record that the tests look at.
type Record struct {
	Kind, Verdict, To           string
	Rules                       []string
	Bridged, Control            bool
	How, Action, Judge, Outcome string
	Before, After               int
	Spawn, Child                string
	Rechecked, Late             bool
	Cause                       string
}

// Decisions returns what ds-route logged of each spawn.
func (w *World) Decisions() []Record { return w.Records("decision") }

// Records returns the log's records of one kind, oldest first.
func (w *World) Records(kind string) []Record {
	w.T.Helper()
	var records []Record
	files, _ := filepath.Glob(w.Path("~/.downshift/events-*.jsonl"))
	for _, file := range files {
		for line := range strings.Lines(w.Read(file)) {
			var r Record
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				w.T.Fatalf("log line %q: %v", line, err)
			}
			if r.Kind == kind {
				records = append(records, r)
			}
		}
	}
	return records
}

// An Export is the part of "ds-stats --export" that the tests look at.
type Export struct {
	Spawns struct {
		Total, Down, Held, Control int
		NoUsage                    int `json:"no_usage"`
	}
	Rewrites struct{ Honoured int }
	Models   struct {
		Subagents, Main map[string]struct {
			Cost float64 `json:"cost_usd"`
		}
	}
	Compaction struct{ Agents map[string]sizes }
	Stash      sizes
}

type sizes struct {
	Before int `json:"bytes_before"`
	After  int `json:"bytes_after"`
}

// Export runs "ds-stats --export".
func (w *World) Export() (e Export) {
	w.T.Helper()
	if err := json.Unmarshal([]byte(w.Output("", "ds-stats", "--export")), &e); err != nil {
		w.T.Fatal(err)
	}
	return e
}

// SavedBytes returns what ds-stats credits to ds-compact and ds-stash together.
func (e Export) SavedBytes() int {
	saved := e.Stash.Before - e.Stash.After
	for _, family := range e.Compaction.Agents {
		saved += family.Before - family.After
	}
	return saved
}

// KeepVaults sets XDG_RUNTIME_DIR, so that ds-redact keeps its vaults inside the world, where Vaults finds them.
func (w *World) KeepVaults() { w.Setenv("XDG_RUNTIME_DIR=" + filepath.Dir(w.Home)) }

// Vaults returns the paths of ds-redact's vaults.
func (w *World) Vaults() []string {
	found, _ := filepath.Glob(filepath.Join(filepath.Dir(w.Home), "downshift-*", "*"))
	return found
}
