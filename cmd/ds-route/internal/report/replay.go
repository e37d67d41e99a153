package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// Replay is what ds-route would have done with past spawns. Its JSON form is that of "replay --json".
type Replay struct {
	replay.Summary
	// Enabled is false when routing is turned off. The figures are then what it would do otherwise.
	Enabled bool `json:"enabled"`
	Spawns  int  `json:"spawns"`
	// Routed counts the spawns that the log has a decision for. They are in no other figure.
	Routed int `json:"already_routed"`
	// Outcome compares with the models on which the subagents really ran.
	Outcome
	// Forecast compares with the models on which today's client would start them. There most inherit their parent's.
	// Older clients ran Explore on Haiku, so such a subagent saves nothing in Outcome and may save here.
	Forecast Outcome `json:"forecast"`
	// ControlShare of the spawns would stay where they are, which the savings leave out of account.
	ControlShare float64 `json:"control_share"`
	// NoUsage counts the spawns whose usage is in no transcript, and Partial those that lack most of their output.
	NoUsage int `json:"without_usage"`
	Partial int `json:"partial_usage"`

	DamagedLines    int    `json:"unreadable_lines"`
	UnreadableFiles int    `json:"unreadable_files"`
	Tasks           []Task `json:"tasks,omitempty"`
}

// Outcome is the moves and their saving, against one choice of the models that the subagents would otherwise run on.
type Outcome struct {
	Moved int `json:"moved"`
	// MovedTo is by target, and Held by the first guardrail hit, or "none".
	MovedTo map[string]int `json:"moved_to"`
	Held    map[string]int `json:"held"`
	// Escalated counts the subagents that would go up as they run, by the first cause. EscalationUSD is what that would
	// cost, and has been taken off SavingUSD.
	Escalated     map[string]int `json:"escalated"`
	EscalationUSD float64        `json:"escalation_cost_usd"`
	// CostUSD is of the spawns whose usage was found and priced. SavingUSD is the moved ones' cost less that of the
	// same tokens on the target, and Share is that as a part of the whole bill.
	CostUSD   float64 `json:"cost_usd"`
	SavingUSD float64 `json:"estimated_saving_usd"`
	Share     float64 `json:"share_of_bill"`
	Unpriced  int     `json:"unpriced"`
}

// Task is one spawn, for --list.
type Task struct {
	Time        time.Time `json:"time"`
	Description string    `json:"description"`
	Ran         string    `json:"ran"`
	Verdict     string    `json:"verdict"`
	Escalation  string    `json:"escalation,omitempty"` // its cause
	SavingUSD   float64   `json:"saving_usd"`
}

// ReplayHistory decides on every spawn in a history, with today's settings, agent files and policies. It writes nothing.
//
// It prices each subagent's real tokens on the target. A subagent whose usage is in no transcript is counted and adds no
// money, so on an old history the savings are low. A Workflow's agents are left out. An agent whose file is gone stays,
// unless a rule matches it, or route.lower_inherit is on and it ran on its parent's model.
func ReplayHistory(q replay.Query, settings routing.Settings, list bool) (r Replay, err error) {
	r.Outcome = Outcome{MovedTo: map[string]int{}, Held: map[string]int{}, Escalated: map[string]int{}}
	r.Forecast = Outcome{MovedTo: map[string]int{}, Held: map[string]int{}, Escalated: map[string]int{}}
	r.Enabled, r.ControlShare = settings.Enabled, settings.ControlShare
	// Run from inside an agent, this would otherwise stand for the project of every past spawn.
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR")
	routed := loggedSpawns()
	source := transcript.Source{Home: claude.Dir(), Watch: transcript.WatchCalls}
	r.Summary, err = replay.Read(source, q, func(s *history.Session) {
		for _, spawn := range s.Spawns {
			past := pastRun{Agent: childOf(s, spawn), parent: spawn.Payload.Get("model").Text(), project: s.Project, prices: q.Prices}
			if q.Prices.As != "" {
				spawn.Payload = spawn.Payload.With("model", rawjson.String(q.Prices.As))
			}
			e, err := claude.Client{}.Decode(spawn.Payload)
			if !spawn.Counts || err != nil {
				continue
			}
			r.Spawns++
			if routed[logfile.Hash(e.Session, e.Call)] {
				r.Routed++
				continue
			}
			task := r.judge(route.Gather(e, settings, classify.Classify(route.Task(e.Spawn))), past)
			task.Time, task.Description = spawn.Time, short(cmp.Or(e.Spawn.Description, e.Spawn.Prompt))
			if list {
				r.Tasks = append(r.Tasks, task)
			}
		}
	})
	r.Outcome.Share = r.Summary.Share(r.SavingUSD)
	// On today's client the subagents would cost something else, and so would the whole.
	r.Forecast.Share = replay.Summary{BillUSD: r.BillUSD - r.CostUSD + r.Forecast.CostUSD}.Share(r.Forecast.SavingUSD)
	r.DamagedLines, r.UnreadableFiles = r.Skipped.TornLines+r.Skipped.HugeLines, r.Skipped.Files
	return r, err
}

func childOf(s *history.Session, spawn history.Spawn) *history.Agent {
	for _, child := range s.Children {
		if child.Call == spawn.Call {
			return child
		}
	}
	return &history.Agent{}
}

// judge adds a spawn to both outcomes. Where its model is not known, it is taken to have run as it would today.
func (r *Replay) judge(in route.Input, past pastRun) Task {
	ran := past.Started
	if len(past.Requests) == 0 {
		r.NoUsage++
	} else {
		ran = past.Requests[0].Model
	}
	if past.Partial {
		r.Partial++
	}
	asItRan := in
	if ran != "" {
		asItRan.Placement.Model = cmp.Or(past.prices.As, ran)
	}
	// The mod learns the model of an agent without a file when that agent starts. Here the transcript tells it.
	if ran != "" && in.Placement.ChosenIn == hook.Unseen {
		asItRan.Placement.Inherits = catalog.Canonical(ran) == catalog.Canonical(past.parent)
		in = asItRan
	}
	r.Forecast.add(in, past, in.Placement.Model)
	return r.add(asItRan, past, "")
}

// add decides on a subagent that would otherwise run on a model, or with "" on the one that it really used.
func (o *Outcome) add(in route.Input, past pastRun, model string) Task {
	d := route.Decide(in)
	task, target := Task{Ran: in.Placement.Model}, model
	if d.Move != nil {
		target, task.Verdict = d.Move.Model, "to "+d.Move.Model
		o.Moved++
		o.MovedTo[target]++
	} else {
		task.Verdict = heldName(heldBy(d.Hits))
		o.Held[heldBy(d.Hits)]++
	}
	before, priced := past.cost(model, nil)
	moved, targetPriced := past.cost(target, nil)
	rises := past.escalations(in, d)
	after, risesPriced := past.cost(target, rises)
	if len(rises) > 0 {
		task.Escalation = rises[0].Cause
		o.Escalated[task.Escalation]++
	}
	if !priced || !targetPriced || !risesPriced {
		o.Unpriced++
		return task
	}
	task.SavingUSD = before - after
	o.CostUSD += before
	o.SavingUSD += task.SavingUSD
	o.EscalationUSD += after - moved
	return task
}

// heldBy returns the code of the first guardrail that forbids a move, or else of the floor or rule that set the tier.
func heldBy(hits []route.Hit) string {
	if len(hits) == 0 {
		return "none"
	}
	return hits[max(0, slices.IndexFunc(hits, func(h route.Hit) bool { return h.Holds }))].Code
}

func heldName(code string) string {
	if code == "none" {
		return "already on the right tier"
	}
	return ruleInWords(code)
}

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	for _, t := range r.Tasks {
		if t.Escalation != "" {
			t.Verdict += ", then up"
		}
		fmt.Fprintln(w, console.Plain(fmt.Sprintf("%s  %-26s %-26s %s", t.Time.Format(time.DateOnly), t.Ran, t.Verdict, t.Description)))
	}
	console.Figure(w, "Subagents", "%d, in %s", r.Spawns, console.Counted(r.Transcripts, "transcript"))
	if r.Routed > 0 {
		console.Figure(w, "Already routed", "%d, left out here; ds-stats reports on them", r.Routed)
	}
	if judged := r.Spawns - r.Routed; judged > 0 {
		console.Figure(w, "Would move", "%d (%.0f%%)", r.Moved, 100*float64(r.Moved)/float64(judged))
		for _, model := range slices.Sorted(maps.Keys(r.MovedTo)) {
			console.Figure(w, "", "%5d  to %s", r.MovedTo[model], model)
		}
		console.Figure(w, "Would stay", "%d", judged-r.Moved)
		for _, code := range slices.Sorted(maps.Keys(r.Held)) {
			console.Figure(w, "", "%5d  %s", r.Held[code], heldName(code))
		}
		r.printEscalations(w)
		console.Figure(w, "Estimated saving", "%s", r.saving())
		console.Figure(w, "On today's client", "%s", r.Forecast.saving())
		console.Figure(w, "", "There most subagents inherit their parent's model; %d would move.", r.Forecast.Moved)
		console.Figure(w, "Method", "The same tokens on the new model, at list prices of %s.", r.PricesAsOf)
		console.Figure(w, "", "A cheaper model may need more, and the control group stays put.")
		console.Figure(w, "", "It may also fail, or do other things, and so go back up more often.")
		console.Figure(w, "Left out", "subagents without usage: %d; unpriced: %d; without their output: %d", r.NoUsage, r.Unpriced, r.Partial)
	} else if r.Spawns == 0 {
		fmt.Fprintln(w, "There is nothing to judge yet. To try a task of your own: ds-route explain \"TASK\"")
	}
	if !r.Enabled {
		fmt.Fprintln(w, "Routing is turned off. These figures are what it would do otherwise.")
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(w, note)
	}
}

func (o Outcome) printEscalations(w io.Writer) {
	total := 0
	for _, n := range o.Escalated {
		total += n
	}
	console.Figure(w, "Would escalate", "%d, at a cost of %s that is taken off the saving", total, console.USD(o.EscalationUSD))
	for _, cause := range slices.Sorted(maps.Keys(o.Escalated)) {
		console.Figure(w, "", "%5d  %s", o.Escalated[cause], causeInWords(cause))
	}
}

func (o Outcome) saving() string {
	if o.CostUSD == 0 {
		return "unknown: no subagent has usage with a price"
	}
	return fmt.Sprintf("%s of the subagents' %s, %.1f%% of the whole bill", console.USD(o.SavingUSD), console.USD(o.CostUSD), 100*o.Share)
}
