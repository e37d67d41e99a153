package compact

import (
	"fmt"
	"strings"

	"downshift/cmd/ds-compact/internal/sieve"
	"downshift/cmd/ds-compact/internal/wrapper"
)

// longestRepeated is the length of the longest command line that a notice repeats.
const longestRepeated = 300

// withLastLine returns a result with one line of ours at its end.
func withLastLine(text, line string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + strings.TrimSuffix(line, "\n")
}

// cutNotice is the last line of a failure from which the harness has cut a part. The harness cuts only failures: the
// output of a command that succeeds is shown whole, or saved in a file, which the hook then filters.
func cutNotice(omitted sieve.Omitted, command string) string {
	notice := "[ds-compact: "
	if omitted.Lines > 0 {
		notice += wrapper.Omission(omitted) + "; "
	}
	notice += "the client cut this output, so the failure may be missing. "
	command = strings.TrimRight(command, " \t\n;")
	if len(command) > longestRepeated || strings.ContainsAny(command, "#\n") {
		return notice + `To get all of it, put "|| true" after the command that failed]`
	}
	return notice + fmt.Sprintf("To get all of it, run: %s || true]", command)
}
