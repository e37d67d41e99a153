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
// there until the session's next hook, which runs outside the sandbox, moves it to the log. If the temporary
// directory cannot be written either, the run is not counted. In Claude Code without the mod, no hook of ds-compact
// follows a failure, so a session's last run stays parked if it failed.

const parkedLimit = 1 << 20

// parkedFile returns a session's file in a directory. No other user can guess its name.
func parkedFile(dir, session string) string {
	return filepath.Join(dir, "ds-compact-"+eventlog.Hash("parked", session))
}

func park(session string, r *eventlog.Compaction) {
	path := parkedFile(os.TempDir(), session)
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600); err == nil {
		_, _ = fmt.Fprintln(f, r.Family, r.Exit, r.Before, r.After, r.Unmeasured)
		_ = f.Close()
	}
}

// Collect logs the runs that a session has parked.
func Collect(harness, session string) {
	if session == "" {
		return
	}
	collectFile(parkedFile(os.TempDir(), session), harness, session)
	// Claude Code's sandbox has a temporary directory of its own, which the client names to hooks in this variable.
	if dir := os.Getenv("CLAUDE_TMPDIR"); dir != "" {
		collectFile(parkedFile(dir, session), harness, session)
	}
}

// collectFile takes only counts and a short name from a file, because any command could have written it.
func collectFile(path, harness, session string) {
	taken := fmt.Sprintf("%s.%d", path, os.Getpid())
	if os.Rename(path, taken) != nil { // If several hooks run at once, only one can rename the file.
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
