package wire

import (
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// Duplicator is a Client that may start two different hooks of ours for one job.
type Duplicator interface {
	// Lineup returns the hooks with which a running one should compare itself. With none, that hook acts.
	Lineup(payload rawjson.Object, self hookline.Self) hookline.Lineup
}

// Importer is a Client that also runs the hooks which are registered for other clients.
type Importer interface {
	Client
	// HookFiles lists whose hooks it runs, its own first. A hook gives way to one from an earlier entry.
	HookFiles(payload rawjson.Object) []HookFiles
}

// HookFiles are the files in which ds-setup registers hooks for one client. Either path may be "".
type HookFiles struct{ Harness, User, Project string }

// WithoutDuplicates extends a Picker in two ways. A hook that another client has imported answers that client in its
// own format. And a hook that stands back for a duplicate is shown an event with nothing to do.
func (clients Clients) WithoutDuplicates(self hookline.Self, pick Picker) Picker {
	registeredFor := cmp.Or(strings.ToLower(self.Harness), clients[0].Name())
	return func(payload rawjson.Object) hook.Wire {
		sender := clients.Detect(payload)
		if sender == (foreign{}) && registeredFor == clients[0].Name() {
			return sender
		}
		if d, ok := sender.(Duplicator); ok && !Chained(payload) && self.StandsBack(d.Lineup(payload, self)) {
			return standingBack{sender}
		}
		importer, ok := sender.(Importer)
		if !ok || importer.Name() == registeredFor {
			return pick(payload)
		}
		files := importer.HookFiles(payload)
		own := slices.IndexFunc(files, func(f HookFiles) bool { return f.Harness == registeredFor })
		switch {
		case own < 0:
			return pick(payload)
		case self.StandsBack(clients.imported(files[:own+1])):
			return standingBack{sender}
		}
		return sender
	}
}

// imported returns the hooks that files have for the event before a tool. The running hook is from the last of them.
// Matchers are not looked at, because an importing client translates the names of tools.
func (clients Clients) imported(files []HookFiles) hookline.Lineup {
	lineup := hookline.Lineup{OwnRank: len(files) - 1, Unmatched: true}
	for rank, f := range files {
		// A line that names no client takes itself for one of the first client's, wherever it is registered.
		names := []string{f.Harness}
		if f.Harness == clients[0].Name() {
			names = append(names, "")
		}
		for _, path := range []string{f.User, f.Project} {
			for _, h := range hooksBeforeTool(path) {
				lineup.Hooks = append(lineup.Hooks, hookline.Hook{Line: h.Line, Harnesses: names, InProject: path != f.User, Rank: rank})
			}
		}
	}
	return lineup
}

func hooksBeforeTool(path string) []hookline.Listed {
	file := jsonfile.Read(path)
	if file.Get("disableAllHooks").True() {
		return nil
	}
	events := file.Get("hooks").Object()
	return append(hookline.List(events.Get("preToolUse")), hookline.List(events.Get("PreToolUse"))...)
}

// standingBack answers in the sender's format, and shows no binary anything to do.
type standingBack struct{ hook.Wire }

func (standingBack) Decode(p rawjson.Object) (hook.Event, error) { return foreign{}.Decode(p) }
