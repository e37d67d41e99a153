package report

import (
	"bytes"
	"encoding/json"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/lines"
)

// loggedSpawns lists the spawns that ds-route has seen. Only the log can tell, because a transcript shows a call as
// it was before any hook changed it. A file that cannot be read is passed over.
func loggedSpawns() map[string]bool {
	dir, err := configfile.StateDir()
	if err != nil {
		return nil
	}
	spawns := map[string]bool{}
	paths, _ := logfile.Files(dir, time.Time{})
	for _, path := range paths {
		_ = lines.Each(path, logfile.LineLimit, func(line []byte) {
			if spawn := decidedSpawn(line); spawn != "" {
				spawns[spawn] = true
			}
		})
	}
	return spawns
}

// decidedSpawn returns the spawn's hash if a line of the log is a decision, and otherwise "".
func decidedSpawn(line []byte) string {
	// A write that a full disk cut short has no newline, so the next record follows on the same line.
	start := max(bytes.LastIndex(line, []byte(`{"v":`)), 0)
	var record struct {
		Version int    `json:"v"`
		Kind    string `json:"kind"`
		logfile.Decision
	}
	err := json.Unmarshal(line[start:], &record)
	isDecision := record.Version == logfile.Version && record.Kind == "decision"
	if err != nil || !isDecision || record.At().IsZero() {
		return ""
	}
	return record.Spawn
}
