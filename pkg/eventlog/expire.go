package eventlog

import (
	"os"
	"path/filepath"
	"time"
)

// claimMonths is for how many months before the current one ds-route reads its lists of logged requests.
const claimMonths = 2

// Expire deletes the log's files of the months that ended keepMonths or more before now. With 0 it deletes nothing.
// A file that cannot be deleted stays for the next call.
func Expire(dir string, keepMonths int, now time.Time) {
	if keepMonths < 1 {
		return
	}
	removeMonths(dir, "events-2006-01.jsonl", keepMonths, now.UTC())
	removeMonths(dir, "requests-2006-01.txt", max(keepMonths, claimMonths), now.UTC())
}

// removeMonths deletes the files whose name fits a time layout, apart from those of this month and of some before it.
func removeMonths(dir, layout string, keep int, now time.Time) {
	oldestKept := time.Date(now.Year(), now.Month()-time.Month(keep), 1, 0, 0, 0, 0, time.UTC)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		month, err := time.Parse(layout, entry.Name())
		if err == nil && month.Before(oldestKept) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
