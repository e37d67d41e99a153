package advice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// A saver is one of our tools that has a replay.
type saver struct {
	tool tools.Tool
	// effect, quality and worth are those of its Advice.
	effect, quality, worth string
	// shortens is set for a tool that saves by leaving text out, and not by paying less for the same tokens.
	shortens bool
}

var savers = []saver{{
	tool:    tools.Route,
	effect:  "Easy subagent tasks get a cheaper model.",
	quality: "It may need more turns.",
}, {
	tool:     tools.Compact,
	effect:   "Test and build output loses its noise.",
	quality:  "It may need a rerun.",
	worth:    "it keeps failures in view",
	shortens: true,
}, {
	tool:     tools.Stash,
	effect:   "Big results become summaries.",
	quality:  "Reading them back is not counted.",
	worth:    "it summarises big results",
	shortens: true,
}, {
	tool:    tools.Cache,
	effect:  "Pings keep the cache warm.",
	quality: "They may use up a subscription's limits.",
}}

// Replay is the answer of a tool's "replay --json", or the reason why there is none.
type Replay struct {
	saver
	Failure *Failure `json:"-"`
	Figures
	// ControlShare of the work would stay as it is, so that the saving can be measured.
	ControlShare float64 `json:"control_share"`
	// These count the spawns, results and sessions on which the tool has already acted.
	Routed    int `json:"already_routed"`
	Shortened int `json:"already_shortened"`
	Stored    int `json:"already_stored"`
	Guided    int `json:"already_guided"`
	// NoUsage counts those of the Subagents whose usage is in no transcript.
	Spawns  int `json:"spawns"`
	NoUsage int `json:"without_usage"`
	// A tool that is turned off says so in one of these two.
	Enabled  *bool    `json:"enabled"`
	OffBy    []string `json:"off_by"`
	Forecast *Figures `json:"forecast"`
	// OverlapUSD is the part of the saving on results that another tool might shorten too.
	OverlapUSD float64 `json:"overlap_usd"`
	pingFigures
}

// Figures are a replay's saving. An old release gives no Share.
type Figures struct {
	SavingUSD float64  `json:"estimated_saving_usd"`
	Share     *float64 `json:"share_of_bill"`
}

// Failure says why a tool gave no replay.
type Failure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

func (r *Replay) saving() float64 { return r.SavingUSD * (1 - r.ControlShare) }

func (r *Replay) isOff() bool { return r.Enabled != nil && !*r.Enabled }

func (r *Replay) advice(isSetUp bool) Advice {
	a := Advice{
		Name: r.tool.Binary(), AloneUSD: r.saving(), Command: "ds-setup --with " + string(r.tool),
		Effect: r.effect, Quality: r.quality, Worth: r.worth,
	}
	hasActed := r.Routed+r.Shortened+r.Stored+r.Guided > 0
	a.AtWork = hasActed || isSetUp
	switch {
	case r.isOff():
		a.WhyNot = a.Name + " is turned off."
	case hasActed:
		a.WhyNot = a.Name + " is already at work, and ds-stats shows what it saved."
	case isSetUp:
		a.WhyNot = a.Name + " is already set up."
	case len(r.OffBy) > 0:
		a.WhyNot = fmt.Sprintf("%s cannot be judged where it is turned off: see %[1]s replay.", a.Name)
	case r.NoUsage > r.Spawns/2:
		a.WhyNot = fmt.Sprintf("%s cannot be judged: no transcript has the usage of most subagents.", a.Name)
	}
	if f := r.Forecast; f != nil && f.Share != nil {
		a.Forecast = &Forecast{f.SavingUSD * (1 - r.ControlShare), *f.Share * (1 - r.ControlShare)}
	}
	return a
}

// Running is the replays of our tools, while they run side by side.
type Running struct {
	replays []Replay
	done    sync.WaitGroup
	stop    context.CancelFunc
}

// Start starts the replay of each tool that is installed, beside ds-stats or on PATH. args choose the history and its
// prices. A tool that is missing, too old, failing or slow gets a Failure, and the bill stands without it.
func Start(args []string) *Running {
	ctx, stop := context.WithCancel(context.Background())
	r := &Running{replays: make([]Replay, len(savers)), stop: stop}
	for i, s := range savers {
		r.done.Go(func() {
			answer, err := ask(ctx, s.tool, args)
			if err != nil {
				answer = Replay{Failure: &Failure{s.tool.Binary(), err.Error()}}
			}
			answer.saver = s
			r.replays[i] = answer
		})
	}
	return r
}

// Wait returns the replays. It ends those that take longer than the limit from now.
func (r *Running) Wait(limit time.Duration) []Replay {
	timer := time.AfterFunc(limit, r.stop)
	defer timer.Stop()
	defer r.stop()
	r.done.Wait()
	return r.replays
}

var errTooOld = errors.New("too old: update it")

func ask(ctx context.Context, tool tools.Tool, args []string) (answer Replay, err error) {
	path := program.Find(tool, "")
	if path == "" {
		return answer, errors.New("not installed")
	}
	// A ds-compact that has no replay would take that word for a command to run.
	help, err := output(ctx, path, "--help")
	if err != nil {
		return answer, err
	}
	if !regexp.MustCompile(`(?m)^\s+replay\s`).Match(help) {
		return answer, errTooOld
	}
	printed, err := output(ctx, path, append([]string{"replay", "--json"}, args...)...)
	if err != nil {
		return answer, err
	}
	if json.Unmarshal(printed, &answer) != nil {
		return answer, errors.New("failed: its answer is not the expected JSON")
	}
	if answer.Share == nil {
		return answer, errTooOld
	}
	return answer, nil
}

// output runs a program and returns what it printed. Its error has words for the user.
func output(ctx context.Context, path string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.WaitDelay = time.Second
	printed, err := cmd.Output()
	if err == nil {
		return printed, nil
	}
	if ctx.Err() != nil {
		return nil, errors.New("took too long")
	}
	reason := err.Error()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		reason, _, _ = strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
	}
	if strings.Contains(reason, "flag provided but not defined") {
		return nil, errTooOld
	}
	return nil, errors.New("failed: " + reason)
}
