// Package doctor examines an installation. [Examine] runs every check, and each failure names its fix.
package doctor

import (
	"fmt"
	"io"
	"os"
	"slices"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/install"
)

// Status is how a check came out.
type Status string

// Only a Failure makes ds-doctor exit 1.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failure Status = "failure"
)

// Finding is the outcome of one check.
type Finding struct {
	Topic  string `json:"topic"`
	Status Status `json:"status"`
	Text   string `json:"text"`
	Fix    string `json:"fix,omitempty"`
}

// Report is all findings. Its JSON form is that of --json.
type Report struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// An exam is a report in the making.
type exam struct {
	Report
	topic string
	dir   string // where the user starts the agent
	// scratch is a temporary home for the programs that we run, so that they can change nothing.
	scratch string
	// active is the tools that some client has registered.
	active map[install.Tool]bool
}

// harnesses has one check for each client, which says nothing when the client has none of our hooks and is not installed.
var harnesses = []func(*exam){
	(*exam).claudeCode,
	(*exam).codex,
	(*exam).openCode,
	(*exam).geminiCLI,
	(*exam).cursor,
	(*exam).kiroCrew,
	(*exam).grok,
}

// Examine checks the installation as an agent that is started in the current directory would meet it.
func Examine() (Report, error) {
	x := &exam{active: map[install.Tool]bool{}}
	var err error
	if x.dir, err = os.Getwd(); err != nil {
		return x.Report, err
	}
	if x.scratch, err = os.MkdirTemp("", "ds-doctor"); err != nil {
		return x.Report, fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	defer func() { _ = os.RemoveAll(x.scratch) }()

	x.binaries()
	x.state()
	x.settings()
	for _, check := range harnesses {
		check(x)
	}
	if len(x.active) == 0 {
		x.topic = "Setup"
		x.fail("Run: ds-setup", "no hook is set up in any agent client")
	} else {
		x.activity()
	}
	x.OK = !slices.ContainsFunc(x.Findings, func(f Finding) bool { return f.Status == Failure })
	return x.Report, nil
}

func (x *exam) add(status Status, fix, format string, args ...any) {
	if f := (Finding{x.topic, status, fmt.Sprintf(format, args...), fix}); !slices.Contains(x.Findings, f) {
		x.Findings = append(x.Findings, f)
	}
}

func (x *exam) ok(format string, args ...any)        { x.add(OK, "", format, args...) }
func (x *exam) warn(fix, format string, args ...any) { x.add(Warning, fix, format, args...) }
func (x *exam) fail(fix, format string, args ...any) { x.add(Failure, fix, format, args...) }

// Print writes the report for a person.
func (r Report) Print(w io.Writer) {
	style, topic, counts := console.StyleOf(w), "", map[Status]int{}
	marks := map[Status]string{OK: style.Green("ok  "), Warning: style.Yellow("warn"), Failure: style.Red("FAIL")}
	for _, f := range r.Findings {
		if counts[f.Status]++; f.Topic != topic {
			topic = f.Topic
			fmt.Fprintln(w, style.Bold(topic))
		}
		fmt.Fprintf(w, "  %s  %s\n", marks[f.Status], console.Plain(f.Text))
		if f.Fix != "" {
			fmt.Fprintf(w, "        Fix: %s\n", console.Plain(f.Fix))
		}
	}
	fmt.Fprintf(w, "\n%s, %s.\n", count(counts[Failure], "failure"), count(counts[Warning], "warning"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
