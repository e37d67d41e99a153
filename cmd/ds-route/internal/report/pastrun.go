package report

import (
	"path/filepath"

	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
)

// A pastRun is what a subagent really did. A replay assumes that it would have done the same on any model.
type pastRun struct {
	*history.Agent
	parent  string // the model on which its parent really ran
	project string
	prices  *replay.Prices
}

// A rise is an escalation, with the index of the first request that the stronger model answers.
type rise struct {
	route.Escalation
	request int
}

// escalations shows each of the run's responses to route.Escalate, as the mod would.
//
// The count is a lower bound, because a replay cannot see:
//   - what a cheaper model would have done differently, or an API error other than a prompt that is too long for its window;
//   - any call of a subagent without usage, or the failed calls of one that only its parent's progress lines show;
//   - links and nested checkouts. A path is matched as written, from the directory in which the session started.
func (p pastRun) escalations(in route.Input, d route.Decision) (rises []rise) {
	watched := route.WatchOf(in, d, "")
	if watched == nil {
		return nil
	}
	watch, models := *watched, in.Settings.Catalog
	calls := p.Calls
	var failedCalls int64
	for i, request := range p.Requests {
		tooLong := watch.Original != "" && request.Prompt() > models.Window(watch.Model)
		if isLast := i == len(p.Requests)-1; isLast && len(calls) == 0 && !tooLong {
			break // The mod does not report a final answer.
		}
		step := hook.Step{Watch: watch, Requests: int64(i + 1), Failed: tooLong}
		var files []route.File
		for ; len(calls) > 0 && calls[0].Request == i; calls = calls[1:] {
			step.Commands = append(step.Commands, calls[0].Command)
			if calls[0].File != "" {
				files = append(files, p.file(calls[0].File, in))
			}
			failedCalls++
			if !calls[0].Failed {
				failedCalls = 0
			}
		}
		step.FailedCalls = failedCalls
		up := route.Escalate(step, files, models)
		if up.Model == "" {
			continue
		}
		first := i + 1
		if up.Redo {
			first = i
		}
		rises = append(rises, rise{up, first})
		watch = hook.Watch{Tier: models.Tier(up.Model), Parent: in.Parent, Targets: watch.Targets} // a floor may yet send it higher
	}
	return rises
}

// file describes a path by its text alone, because the folders of a past session may be gone.
func (p pastRun) file(path string, in route.Input) route.File {
	name, err := filepath.Rel(p.project, path)
	if err != nil || !filepath.IsLocal(name) {
		return route.File{Name: filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))}
	}
	return route.File{Name: name, Floor: max(in.Floors.ByPath.For(name), in.Settings.MinTierByPath.For(name))}
}

// cost prices the run from its start on a model, or with "" on the one that it really used. An advisor's cost is left
// out, because it is the same after a move.
func (p pastRun) cost(model string, rises []rise) (usd float64, priced bool) {
	priced = true
	charge := func(request history.Request) {
		cost, ok := p.prices.Cost(request, model)
		priced = priced && ok
		if request.Counts {
			usd += cost
		}
	}
	for i, request := range p.Requests {
		for ; len(rises) > 0 && rises[0].request == i; rises = rises[1:] {
			if rises[0].Redo && rises[0].Cause != logfile.RequestFailed {
				charge(request) // the response that is dropped
			}
			model, request = rises[0].Model, uncached(request)
		}
		charge(request)
	}
	return usd, priced
}

// uncached returns a request as a model would bill it that has nothing in its cache yet.
func uncached(r history.Request) history.Request {
	if r.CacheWrite1h > 0 {
		r.CacheWrite1h += r.CacheRead
	} else {
		r.CacheWrite5m += r.CacheRead
	}
	r.CacheRead = 0
	return r
}
