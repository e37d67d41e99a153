package wrapper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"downshift/pkg/eventlog"
	"downshift/pkg/smallfile"
)

// A client's sandbox keeps the wrapper out of the state directory, but not out of the temporary one. A run is parked
// there until the session's next hook, which runs outside the sandbox, moves it to the log.

const parkedLimit = 1 << 20

// parkedFile returns a session's file. No other user can guess its name.
func parkedFile(session string) string {
	return filepath.Join(os.TempDir(), "ds-compact-"+eventlog.Hash("parked", session))
}

func park(session string, r *eventlog.Compaction) {
	if f, err := os.OpenFile(parkedFile(session), os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600); err == nil {
		_, _ = fmt.Fprintln(f, r.Family, r.Exit, r.Before, r.After, r.Unmeasured)
		_ = f.Close()
	}
}

// Collect logs the runs that a session has parked. Any command could have written the file, so only counts and a
// short name are taken from it.
func Collect(harness, session string) {
	taken := fmt.Sprintf("%s.%d", parkedFile(session), os.Getpid())
	if session == "" || os.Rename(parkedFile(session), taken) != nil { // If several hooks run at once, only one can rename the file.
		return
	}
	text, _ := smallfile.Head(taken, parkedLimit)
	_ = os.Remove(taken)
	for line := range strings.Lines(string(text)) {
		r := &eventlog.Compaction{Header: eventlog.HeaderOf(harness, session), How: eventlog.Wrapped}
		_, err := fmt.Sscanln(line, &r.Family, &r.Exit, &r.Before, &r.After, &r.Unmeasured)
		shortName := len(r.Family) <= 12 && strings.Trim(r.Family, "abcdefghijklmnopqrstuvwxyz") == ""
		if err == nil && shortName && min(r.Before, r.After) >= 0 {
			_ = eventlog.Append(r)
		}
	}
}
