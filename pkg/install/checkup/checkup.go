// Package checkup is what ds-doctor's checks share, in terms that name no client.
//
// The doctor package in a client's folder gets an [Exam] and adds its findings. Most hand a [Client] to
// [Exam.CheckClient], and add only what is special about theirs.
package checkup

import (
	"fmt"
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/tools"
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

// Exam is a list of findings in the making.
type Exam struct {
	Findings []Finding
	// Topic is the heading of the findings that are added next.
	Topic string
	// Dir is where the user starts the agent.
	Dir string
	// Scratch is a temporary home for the programs that we run, so that they can change nothing.
	Scratch string
	// Active is the tools that some client has registered.
	Active map[tools.Tool]bool
	// Located has the path of each registered program that [Exam.Locate] has found fit to run.
	Located tools.Programs
}

// Add adds a finding, unless the same one is there already.
func (x *Exam) Add(status Status, fix, format string, args ...any) {
	if f := (Finding{x.Topic, status, fmt.Sprintf(format, args...), fix}); !slices.Contains(x.Findings, f) {
		x.Findings = append(x.Findings, f)
	}
}

// Pass reports something that works.
func (x *Exam) Pass(format string, args ...any) { x.Add(OK, "", format, args...) }

// Warn reports something that costs the user a saving, or that may be as they want it.
func (x *Exam) Warn(fix, format string, args ...any) { x.Add(Warning, fix, format, args...) }

// Fail reports something that keeps a tool from working.
func (x *Exam) Fail(fix, format string, args ...any) { x.Add(Failure, fix, format, args...) }

// Unconfirmed reports that our tests cannot run the client. That is no warning, as the user can do nothing about it.
func (x *Exam) Unconfirmed() {
	x.Pass("unconfirmed: the samples follow %s's documents, and were not taken from the client", x.Topic)
}

// UserTier returns a model's tier with the user's overrides. A fault in those is reported elsewhere.
func UserTier(model string) catalog.Tier {
	c, _ := config.Load()
	overrides, _ := c.Catalog()
	return overrides.Tier(model)
}
