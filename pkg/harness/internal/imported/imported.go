// Package imported serves a client that also runs the hooks which are registered for other clients.
package imported

import (
	"slices"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
)

// ClaudeCode is the client whose hooks are registered without its name.
const ClaudeCode = "claude-code"

// Files are the files in which ds-setup registers hooks for one client. Either path may be "".
type Files struct{ Harness, User, Project string }

// Of returns the Files of a client that has its hooks at the same path under the home directory and a project's root.
func Of(harness, root string, path ...string) Files {
	return Files{Harness: harness, User: paths.UnderHome(path...), Project: paths.Under(root, path...)}
}

// Lineup implements [wire.Importer]. Sources lists whose hooks the client runs, its own first, and a hook gives way to
// one from an earlier entry. Matchers are not looked at, because an importing client translates the names of tools.
func Lineup(registeredFor string, sources ...Files) (hookline.Lineup, bool) {
	own := slices.IndexFunc(sources, func(f Files) bool { return f.Harness == registeredFor })
	lineup := hookline.Lineup{OwnRank: own, Unmatched: true}
	for rank, f := range sources[:own+1] {
		// A line that names no client takes itself for one of Claude Code's, wherever it is registered.
		names := []string{f.Harness}
		if f.Harness == ClaudeCode {
			names = append(names, "")
		}
		for _, path := range []string{f.User, f.Project} {
			for _, h := range hooksBeforeTool(path) {
				lineup.Hooks = append(lineup.Hooks, hookline.Hook{Line: h.Line, Harnesses: names, InProject: path != f.User, Rank: rank})
			}
		}
	}
	return lineup, own >= 0
}

func hooksBeforeTool(path string) []hookline.Listed {
	file := jsonfile.Read(path)
	if file.Get("disableAllHooks").True() {
		return nil
	}
	events := file.Get("hooks").Object()
	return append(hookline.List(events.Get("preToolUse")), hookline.List(events.Get("PreToolUse"))...)
}
