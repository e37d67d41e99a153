package eventlog

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"downshift/pkg/eventlog/logfile"
)

func TestReadSessionFindsEachRecordOnceAcrossBlocksAndMonths(t *testing.T) {
	const perMonth = 2000
	dir := t.TempDir()
	var written int64
	for _, name := range []string{"events-2026-01.jsonl", "events-2026-02.jsonl"} {
		text := append(bytes.Repeat([]byte("x"), 2*logfile.LineLimit), '\n')
		for range perMonth {
			written++
			for _, session := range []string{"theirs", "mine"} {
				header := Header{Time: "2026-01-01T00:00:00Z", Session: Hash(session)}
				text = append(text, Encode(&Stash{Header: header, Action: session, Before: written})...)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, name), bytes.TrimSpace(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	records, err := ReadSession(dir, "mine", time.Time{})
	if err != nil || len(records) != 2*perMonth {
		t.Fatalf("%d records, %v", len(records), err)
	}
	for i, record := range records {
		if r := record.(*Stash); r.Action != "mine" || r.Before != int64(i+1) {
			t.Fatalf("record %d is %+v", i, r)
		}
	}
}
