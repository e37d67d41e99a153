package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/lines"
	"downshift/pkg/smallfile"
)

// A record is a decision, a launch or an escalation from the log. The keys that they share mean the same in each.
// The package eventlog has a reader for every kind, which would be several times as much for an auditor to read.
type record struct {
	Version int    `json:"v"`
	Kind    string `json:"kind"`
	logfile.Decision
	Child string `json:"child"`
	Cause string `json:"cause"`
}

// readLog returns the log's records in order. It reads back a month at a time, until it has the wanted number of
// decisions. With an error it still returns what could be read.
func readLog(wanted int) (records []record, err error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return nil, err
	}
	paths, err := logfile.Files(dir, time.Time{})
	if smallfile.Missing(err) {
		return nil, nil
	}
	for i := len(paths) - 1; i >= 0 && wanted > 0; i-- {
		var month []record
		err = errors.Join(err, lines.Each(paths[i], logfile.LineLimit, func(line []byte) {
			r, ok := decode(line)
			if !ok {
				return
			}
			month = append(month, r)
			if r.Kind == "decision" {
				wanted--
			}
		}))
		records = append(month, records...)
	}
	return records, err
}

func decode(line []byte) (r record, ok bool) {
	// A write that a full disk cut short has no newline, so the next record follows on the same line.
	line = line[max(bytes.LastIndex(line, []byte(`{"v":`)), 0):]
	// Most lines are of other kinds, and a search is much faster than decoding them.
	kinds := []string{"decision", "launch", "escalation"}
	if !slices.ContainsFunc(kinds, func(kind string) bool { return bytes.Contains(line, []byte(kind)) }) {
		return r, false
	}
	err := json.Unmarshal(line, &r)
	return r, err == nil && r.Version == logfile.Version && !r.At().IsZero()
}

// loggedSpawns lists the spawns that ds-route has seen. Only the log can tell, because a transcript shows a call as
// it was before any hook changed it. A file that cannot be read is passed over.
func loggedSpawns() map[string]bool {
	spawns := map[string]bool{}
	records, _ := readLog(math.MaxInt)
	for _, r := range records {
		if r.Kind == "decision" && r.Spawn != "" {
			spawns[r.Spawn] = true
		}
	}
	return spawns
}
