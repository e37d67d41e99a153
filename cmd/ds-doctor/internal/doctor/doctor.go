// Package doctor examines an installation. [Examine] runs every check, and each failure names its fix.
//
// This package checks what belongs to no client: the binaries, the state directory, the settings and the policy,
// ds-redact's key and vault, the floors by path, and the recent activity in the log.
//
// Each client's checks are in the doctor package of its folder under pkg/harness. Most compare our part of each file
// with what ds-setup would write, run the samples, and check what is special, such as Codex's trust in a hook.
// Claude Code's read every settings layer and enabled plugin, and also cover the mods, ds-cache, other hooks that rewrite
// the same call, settings that override us, and allow rules. They read the git root's settings.local.json even when
// another user owns the repository, although the client then leaves it out.
//
// The samples run without a shell and in a temporary home. Only "ds-cache status", which writes nothing, gets the user's
// state directory.
package doctor

import (
	"fmt"
	"io"
	"os"
	"slices"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/install/checkup"
	"downshift/pkg/tools"
)

// Report is all findings. Its JSON form is that of --json.
type Report struct {
	OK       bool              `json:"ok"`
	Findings []checkup.Finding `json:"findings"`
}

// A checker has the checks of one client.
type checker interface{ Check(*checkup.Exam) }

// An exam has the checks that are about no client.
type exam struct{ *checkup.Exam }

// Examine checks the installation as an agent that is started in the current directory would meet it.
func Examine() (Report, error) {
	x := exam{&checkup.Exam{Active: map[tools.Tool]bool{}}}
	var err error
	if x.Dir, err = os.Getwd(); err != nil {
		return Report{}, err
	}
	if x.Scratch, err = os.MkdirTemp("", "ds-doctor"); err != nil {
		return Report{}, fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	defer func() { _ = os.RemoveAll(x.Scratch) }()

	x.binaries()
	x.state()
	x.settings()
	for _, client := range clients() {
		client.Check(x.Exam)
	}
	if len(x.Active) == 0 {
		x.Topic = "Setup"
		x.Fail("Run: ds-setup", "no hook is set up in any agent client")
	} else {
		x.redaction()
		x.pathFloors(seesSubagents(x.Dir))
		x.activity()
	}
	failed := slices.ContainsFunc(x.Findings, func(f checkup.Finding) bool { return f.Status == checkup.Failure })
	return Report{OK: !failed, Findings: x.Findings}, nil
}

// Print writes the report for a person.
func (r Report) Print(w io.Writer) {
	style, topic, counts := console.StyleOf(w), "", map[checkup.Status]int{}
	marks := map[checkup.Status]string{
		checkup.OK: style.Green("ok  "), checkup.Warning: style.Yellow("warn"), checkup.Failure: style.Red("FAIL"),
	}
	for _, f := range r.Findings {
		counts[f.Status]++
		if f.Topic != topic {
			topic = f.Topic
			fmt.Fprintln(w, style.Bold(topic))
		}
		fmt.Fprintf(w, "  %s  %s\n", marks[f.Status], console.Plain(f.Text))
		if f.Fix != "" {
			fmt.Fprintf(w, "        Fix: %s\n", console.Plain(f.Fix))
		}
	}
	fmt.Fprintf(w, "\n%s, %s.\n", checkup.Count(counts[checkup.Failure], "failure"), checkup.Count(counts[checkup.Warning], "warning"))
}
