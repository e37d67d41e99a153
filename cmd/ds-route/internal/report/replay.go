package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog"
	"downshift/pkg/harness/claude"
	"downshift/pkg/hook"
	"downshift/pkg/smallfile"
)

// Replay is what ds-route would have done with past spawns. Its JSON form is that of "replay --json".
type Replay struct {
	Transcripts int `json:"transcripts"`
	Spawns      int `json:"spawns"`
	// Routed counts the spawns that the log has a decision for. They are in no other figure.
	Routed int `json:"already_routed"`
	Moved  int `json:"moved"`
	// MovedTo counts spawns by their new model. Held counts them by the code of the first guardrail that applied, or "none".
	MovedTo map[string]int `json:"moved_to"`
	Held    map[string]int `json:"held"`

	// CostUSD is the cost of the spawns whose transcript was found and priced. SavingUSD is how much less the moved ones
	// would have cost with the same tokens on their new model.
	CostUSD    float64 `json:"cost_usd"`
	SavingUSD  float64 `json:"estimated_saving_usd"`
	PricesAsOf string  `json:"prices_as_of"`
	NoUsage    int     `json:"without_usage"`
	Unpriced   int     `json:"unpriced"`

	DamagedLines    int `json:"unreadable_lines"`
	UnreadableFiles int `json:"unreadable_files"`
}

// ReplayHistory decides on every spawn in the transcripts under dir, with today's settings. It writes nothing.
func ReplayHistory(dir string) (Replay, error) {
	r := Replay{MovedTo: map[string]int{}, Held: map[string]int{}, PricesAsOf: catalog.PricesAsOf}
	settings, err := route.Settings()
	if err != nil {
		return r, err
	}
	// An agent that runs the replay sets this variable, and its project would be taken for that of every past spawn.
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR")
	type spawn struct{ call, target string }
	var spawns []spawn
	routed := loggedSpawns()
	where := cmp.Or(dir, filepath.Join(claude.Dir(), "projects"))
	history, err := claude.ReadHistory(where, func(e hook.Event) {
		r.Spawns++
		if routed[eventlog.Hash(e.Session, e.Call)] {
			r.Routed++
			return
		}
		d := route.Decide(route.Gather(e, settings, classify.Classify(route.Task(e.Spawn))))
		spawns = append(spawns, spawn{e.Call, r.count(d)})
	}, progress(os.Stderr))
	if smallfile.Missing(err) && dir != "" {
		return r, errors.New(dir + " does not exist; name a folder of Claude Code transcripts, such as ~/.claude/projects")
	} else if err != nil && !smallfile.Missing(err) {
		return r, err
	}
	r.Transcripts, r.DamagedLines, r.UnreadableFiles = history.Files, history.Damaged, history.Closed
	for _, s := range spawns {
		r.price(settings.Catalog, history.Spent[s.call], s.target)
	}
	return r, nil
}

// loggedSpawns lists the spawns that ds-route has seen. Only the log can tell, because a transcript shows a call as
// it was before any hook changed it.
func loggedSpawns() map[string]bool {
	spawns := map[string]bool{}
	if dir, err := configfile.StateDir(); err == nil {
		_, _ = eventlog.Read(dir, time.Time{}, func(r eventlog.Record) {
			if d, ok := r.(*eventlog.Decision); ok && d.Spawn != "" {
				spawns[d.Spawn] = true
			}
		})
	}
	return spawns
}

func (r *Replay) count(d route.Decision) (target string) {
	switch {
	case d.Move != nil:
		r.Moved++
		r.MovedTo[d.Move.Model]++
		return d.Move.Model
	case d.Hits == nil:
		r.Held["none"]++
	default:
		r.Held[d.Hits[0].Code]++
	}
	return ""
}

func (r *Replay) price(c catalog.Catalog, used []catalog.Usage, target string) {
	cost, priced := c.Cost(used, "")
	moved, targetPriced := c.Cost(used, target)
	switch {
	case used == nil:
		r.NoUsage++
	case !priced || !targetPriced:
		r.Unpriced++
	default:
		r.CostUSD += cost
		r.SavingUSD += cost - moved
	}
}

func progress(w *os.File) func(done, total int) {
	if !console.IsTerminal(w) {
		return func(int, int) {}
	}
	return func(done, total int) {
		fmt.Fprintf(w, "\rReading transcripts: %d of %d", done, total)
		if done == total {
			fmt.Fprint(w, "\r\x1b[K")
		}
	}
}

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	row := func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-17s %s\n", label, fmt.Sprintf(format, args...))
	}
	rows := func(counts map[string]int, name func(string) string) {
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			row("", "%5d  %s", counts[key], name(key))
		}
	}
	row("Past spawns", "%d, in %d transcripts", r.Spawns, r.Transcripts)
	if r.Routed > 0 {
		row("Already routed", "%d, left out here; ds-stats reports on them", r.Routed)
	}
	if judged := r.Spawns - r.Routed; judged > 0 {
		row("Would move", "%d (%.0f%%)", r.Moved, 100*float64(r.Moved)/float64(judged))
		rows(r.MovedTo, func(model string) string { return "to " + model })
		row("Would stay", "%d", judged-r.Moved)
		rows(r.Held, func(code string) string {
			if code == "none" {
				return "already on the right tier"
			}
			return code + " " + eventlog.RuleName(code)
		})
		r.printSaving(row)
	} else if r.Spawns == 0 {
		fmt.Fprintln(w, "There is nothing to judge yet. To try a task of your own: ds-route explain \"TASK\"")
	}
	if r.DamagedLines+r.UnreadableFiles > 0 {
		row("Skipped", "%d lines and %d files that could not be read", r.DamagedLines, r.UnreadableFiles)
	}
}

func (r Replay) printSaving(row func(label, format string, args ...any)) {
	if r.CostUSD == 0 {
		row("Estimated saving", "unknown")
	} else {
		row("Estimated saving", "%s of the %s that these subagents cost (%.0f%%)",
			console.USD(r.SavingUSD), console.USD(r.CostUSD), 100*r.SavingUSD/r.CostUSD)
		row("", "The same tokens on the new model, at list prices of %s.", r.PricesAsOf)
		row("", "A cheaper model may need more, and the control group stays put.")
	}
	if r.NoUsage+r.Unpriced > 0 {
		row("Not in that", "%d spawns without a transcript, %d on unpriced models", r.NoUsage, r.Unpriced)
	}
}
