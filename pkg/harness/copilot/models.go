package copilot

import (
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/copilot/transcript"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/hook"
)

// pastEndSize is how much is read of each earlier session's log.
const pastEndSize = 256 << 10

// targetsFor returns the models to which a spawn in dir may move from the given one: those that the user has named, and then
// those of GitHub's that have lately answered an agent. The client keeps its list of the account's models in memory only.
func targetsFor(dir, from string, customProvider bool, present transcript.Log) []hook.Target {
	served := ServedRequests(present, customProvider)
	targets := named.Targets("copilot", dir)
	if !customProvider {
		targets = append(targets, provenTargets(served, from)...)
	}
	// The client passes on any effort, and a model that takes none may refuse the request.
	for i, t := range targets {
		targets[i].Efforts = []catalog.Effort{}
		if slices.ContainsFunc(served, func(r transcript.Request) bool { return r.Usage.Model == t.Name && r.Effort != "" }) {
			targets[i].Efforts = []catalog.Effort{catalog.Low, catalog.Medium, catalog.High}
		}
	}
	return targets
}

// ServedRequests returns recent requests of agents to one kind of provider, the latest first. It leaves out those under
// Auto, which also picks models that cannot be asked for.
func ServedRequests(present transcript.Log, customProvider bool) (served []transcript.Request) {
	logs := []transcript.Log{present}
	for _, session := range Sessions().Recent() {
		logs = append(logs, transcript.ReadEnd(Sessions().Path(session), pastEndSize))
	}
	for _, log := range logs {
		for _, r := range slices.Backward(log.Requests) {
			if r.Custom == customProvider && !r.Side && !r.Auto {
				served = append(served, r)
			}
		}
	}
	return served
}

// provenTargets returns each model of the requests once. Nobody has chosen these for the job and they are of several
// vendors, so a tier alone is no proof of a saving: both prices must be known.
func provenTargets(served []transcript.Request, from string) (targets []hook.Target) {
	prices := routing.UserCatalog()
	_, fromPriced := prices.Price(from)
	for _, r := range served {
		if !slices.ContainsFunc(targets, func(t hook.Target) bool { return t.Name == r.Usage.Model }) {
			_, priced := prices.Price(r.Usage.Model)
			targets = append(targets, hook.Target{Name: r.Usage.Model, NoSaving: !priced || !fromPriced})
		}
	}
	return targets
}
